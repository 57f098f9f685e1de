name: optbench
description: Fails a pull request that makes a compiler worse, and keeps the history of the main branch.

inputs:
  config:
    description: The path of the config.
    default: configs/default.yaml
  branch:
    description: The main branch. Its commits are recorded, and pushes to other branches are gated against it.
    default: ${{ github.event.repository.default_branch }}
  comment:
    description: With true, keeps one comment on the pull request up to date. The job needs write permission for pull-requests.
    default: "false"
  name:
    description: Names the history, the artifact and the comment. Give each config, and each job of a matrix, its own.
    default: optbench
  results:
    description: The folder of the database and the report.
    default: results
  program:
    description: The path of an optbench to use in place of building one, such as a program with your own passes.
    default: ""
  install-only:
    description: With true, puts optbench on PATH and does nothing else.
    default: "false"

outputs:
  exit-code:
    description: That of `optbench gate` or `optbench run`. The action fails unless it is 0.
    value: ${{ steps.measure.outputs.exit-code }}

# Values reach the scripts as variables. An expression within `run` would be read as shell code.
runs:
  using: composite
  steps:
    - name: Check the inputs, and choose what to do
      id: plan
      shell: bash
      env:
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_PROGRAM: ${{ inputs.program }}
        INPUT_INSTALL_ONLY: ${{ inputs.install-only }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/plan.sh"

    # It changes PATH for the rest of the job, so it runs only where there is no Go to displace.
    - name: Set up Go
      if: steps.plan.outputs.missing-go != ''
      uses: actions/setup-go@v7
      with:
        go-version: ${{ steps.plan.outputs.missing-go }}
        cache: false

    - name: Restore optbench
      id: program
      if: inputs.program == ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.plan.outputs.folder }}/bin
        key: ${{ steps.plan.outputs.program-key }}

    - name: Install optbench
      shell: bash
      env:
        FOLDER: ${{ steps.plan.outputs.folder }}
        INPUT_PROGRAM: ${{ inputs.program }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/install.sh"

    - name: Save optbench
      if: inputs.program == '' && steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.folder }}/bin
        key: ${{ steps.plan.outputs.program-key }}

    # A cache entry never changes, so each recorded run saves a new one, and the newest is restored.
    - name: Restore the database and the corpus
      if: steps.plan.outputs.command != ''
      uses: actions/cache/restore@v6
      with:
        path: |
          ${{ inputs.results }}/optbench.db
          ~/.cache/optbench
        key: optbench-history/${{ inputs.name }}/${{ steps.plan.outputs.run }}
        restore-keys: optbench-history/${{ inputs.name }}/

    - name: Measure
      id: measure
      if: steps.plan.outputs.command != ''
      shell: bash
      env:
        # The user's build inherits these, so they have names that no build uses.
        PLANNED_FOLDER: ${{ steps.plan.outputs.folder }}
        PLANNED_COMMAND: ${{ steps.plan.outputs.command }}
        PLANNED_BASE: ${{ steps.plan.outputs.base }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_RESULTS: ${{ inputs.results }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/measure.sh"

    - name: Save the database and the corpus
      if: ${{ !cancelled() && steps.measure.outputs.recorded == 'true' }}
      uses: actions/cache/save@v6
      with:
        path: |
          ${{ inputs.results }}/optbench.db
          ~/.cache/optbench
        key: optbench-history/${{ inputs.name }}/${{ steps.plan.outputs.run }}

    - name: Upload the results
      if: ${{ !cancelled() && steps.measure.outputs.exit-code != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}-results
        path: ${{ inputs.results }}
        if-no-files-found: ignore

    - name: Comment on the pull request
      if: ${{ !cancelled() && steps.plan.outputs.comment == 'true' }}
      shell: bash
      env:
        FOLDER: ${{ steps.plan.outputs.folder }}
        INPUT_NAME: ${{ inputs.name }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        COMMIT: ${{ github.event.pull_request.head.sha }}
        TOKEN: ${{ github.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/comment.sh"
