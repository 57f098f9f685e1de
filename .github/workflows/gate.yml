# Gates each pull request against its merge base, and keeps the history of main.
name: gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# Runs on main take turns, since each adds to the database that the last one left.
concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      GOFLAGS: -trimpath # so that Go's cache serves the base's checkout too
      OPTBENCH_GATE_COMPILE_INSTRUCTIONS: 0.2%
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the merge base must be in the clone
          persist-credentials: false

      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod

      - name: Install valgrind, which counts instructions
        run: sudo apt-get update && sudo apt-get install -y valgrind

      # In another project: go install github.com/optbench/optbench/cmd/optbench@VERSION
      - name: Install optbench
        run: go install ./cmd/optbench

      # A cache entry never changes, so each run on main saves a new one, and the newest is restored.
      - name: Restore the database and the corpus
        uses: actions/cache/restore@v4
        with:
          path: |
            results/optbench.db
            ~/.cache/optbench
          key: optbench-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: optbench-

      - name: Gate
        if: github.event_name == 'pull_request'
        env:
          BASE: origin/${{ github.base_ref }}
        run: optbench gate --base "$BASE" --junit results/gate.xml

      - name: Measure main
        if: github.event_name == 'push'
        run: optbench run --no-report

      - name: Write the report
        if: ${{ !cancelled() && hashFiles('results/optbench.db') != '' }} # a gate that cannot judge may have measured nothing
        run: optbench report

      - name: Save the database and the corpus
        if: ${{ !cancelled() && github.event_name == 'push' }}
        uses: actions/cache/save@v4
        with:
          path: |
            results/optbench.db
            ~/.cache/optbench
          key: optbench-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Upload the results
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: optbench-results
          path: results
