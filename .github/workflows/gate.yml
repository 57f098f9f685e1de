# Gates each pull request against its merge base, and keeps the history of main.
# docs/ci.md has the workflow for other projects.
name: gate

on:
  pull_request:
  push:
    branches: [main]

env:
  GOFLAGS: -trimpath # so that Go's cache serves the base's checkout too
  OPTBENCH_GATE_COMPILE_INSTRUCTIONS: 0.2%

jobs:
  gate:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write # for the comment
    concurrency:
      group: optbench-gate-${{ github.ref }}
      cancel-in-progress: true
    steps: &steps
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the merge base must be in the clone
          persist-credentials: false

      - uses: actions/setup-go@v7 # the gate builds the passes of each side
        with:
          go-version-file: go.mod

      - name: Install valgrind, which counts instructions
        run: sudo apt-get update && sudo apt-get install -y valgrind

      - uses: ./
        with:
          comment: true

  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    concurrency: # one at a time, since each run adds to the database of the one before
      group: optbench-history
      queue: max # or a new run would cancel the one that is waiting
    steps: *steps
