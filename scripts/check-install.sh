#!/usr/bin/env bash
# Installs the committed tree as a user would, and runs it in an empty folder:
# from a clone with the default config, from a git URL, and without cgo.
set -euo pipefail
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
module=$(cd "$root" && go list -m)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

git clone -q "$root" "$scratch/clone"
in_empty_folder() { cd "$(mktemp -d "$scratch/empty.XXXXXX")"; }

echo "-- From a folder"
(cd "$root" && GOBIN=$scratch/folder go install ./cmd/optbench)
(in_empty_folder && "$scratch/folder/optbench" init && "$scratch/folder/optbench" run && test -s results/report/index.html)

echo "-- From a git URL"
(
  in_empty_folder
  GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$scratch/clone.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
    GIT_ALLOW_PROTOCOL=file GOPRIVATE=$module GOBIN=$scratch/url \
    go install "$module/cmd/optbench@$(git -C "$scratch/clone" rev-parse HEAD)"
  "$scratch/url/optbench" init
  OPTBENCH_WORKLOADS='[{name: small, go: [sort]}]' "$scratch/url/optbench" run
)

echo "-- Without cgo"
(cd "$root" && CGO_ENABLED=0 GOBIN=$scratch/pure go install ./cmd/optbench)
(
  in_empty_folder
  status=0
  "$scratch/pure/optbench" run 2>message || status=$?
  cat message
  ((status == 2)) && grep -q cgo message
)
