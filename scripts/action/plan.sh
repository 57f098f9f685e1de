#!/usr/bin/env bash
# Checks the action's inputs, and writes what the later steps are to do as outputs.
set -euo pipefail

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }
refuse() {
  echo "::error title=optbench::$1"
  exit 2
}

[[ $INPUT_NAME =~ ^[A-Za-z0-9._-]+$ ]] || refuse "The input name takes only letters, digits, dots, hyphens and underscores."
[[ $INPUT_COMMENT =~ ^(true|false)$ ]] || refuse "The input comment takes true or false."
[[ $INPUT_INSTALL_ONLY =~ ^(true|false)$ ]] || refuse "The input install-only takes true or false."

gate_against() {
  output command gate
  output base "$1"
}

choose_command() {
  case $GITHUB_EVENT_NAME in
  pull_request)
    gate_against "refs/remotes/origin/$GITHUB_BASE_REF"
    output comment "$INPUT_COMMENT"
    ;;
  merge_group)
    gate_against "$QUEUE_BASE"
    ;;
  push | schedule | workflow_dispatch)
    git check-ref-format "refs/heads/$INPUT_BRANCH" || refuse "The input branch must name the main branch."
    if [[ $GITHUB_REF == "refs/heads/$INPUT_BRANCH" ]]; then
      output command run
    else
      gate_against "refs/remotes/origin/$INPUT_BRANCH"
    fi
    ;;
  *)
    # Events such as pull_request_target check out the main branch, on which any change would pass.
    refuse "The action runs on pull_request, merge_group, push, schedule and workflow_dispatch, and not on $GITHUB_EVENT_NAME."
    ;;
  esac
}

# Prints all that decides what a build of optbench gives, and where that runs.
describe_build() {
  uname -sm
  getconf GNU_LIBC_VERSION 2>&1 || true
  GOTOOLCHAIN=local go version 2>&1 || true
  find . -name .git -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 cksum
}

folder=$RUNNER_TEMP/optbench/$INPUT_NAME.d # the suffix makes even ".." a name
rm -rf "$folder"
mkdir -p "$folder/bin"
output folder "$folder"
output run "$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"

if [[ $INPUT_INSTALL_ONLY == false ]]; then
  choose_command
fi

if [[ -z $INPUT_PROGRAM ]]; then
  cd "$GITHUB_ACTION_PATH"
  digest=$(describe_build | git hash-object --stdin)
  output program-key "optbench-program/$digest"
  if ! command -v go >/dev/null; then
    output missing-go "$(awk '$1 == "go" { print "~" $2 }' go.mod)" # with any later patch
  fi
fi
