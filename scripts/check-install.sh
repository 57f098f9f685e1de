#!/usr/bin/env bash
# Installs optbench in each way that docs/install.md gives, and runs it in an empty folder.
set -euo pipefail
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
module=$(cd "$root" && go list -m)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

# Trimming paths would compile every package again, which takes minutes.
from_cache=-trimpath=false

step() {
  echo "-- $1 (${SECONDS}s)"
  cd "$(mktemp -d "$scratch/empty.XXXXXX")"
}

step "From a git URL"
git clone -q "$root" "$scratch/clone"
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$scratch/clone.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
  GIT_ALLOW_PROTOCOL=file GOPRIVATE=$module GOBIN=$scratch/url \
  go install "$module/cmd/optbench@$(git -C "$scratch/clone" rev-parse HEAD)"
"$scratch/url/optbench" init
"$scratch/url/optbench" run | tee summary
grep -q go-std summary
test -s results/report/index.html

step "From the release archive, with no Go and no other program"
archive=$("$root/scripts/release.sh" "$scratch/release" $from_cache)
(cd "$scratch/release" && sha256sum --check ./*.sha256)
mkdir "$scratch/unpacked"
tar -xzf "$archive" --strip-components=1 -C "$scratch/unpacked"
env -i HOME="$scratch/home" PATH="$scratch/unpacked" optbench run 2>&1 | tee summary
grep -q 'Go is not on PATH' summary
test -s results/report/index.html

step "As the action does, in a job that has set Go up for another project"
GOFLAGS=-mod=vendor GOOS=windows CGO_ENABLED=0 CC=false GOWORK=$PWD/go.work "$root/scripts/build.sh" bin/optbench $from_cache
OPTBENCH_WORKLOADS='[{name: small, go: [sort]}]' bin/optbench run --no-report

step "From a folder, without cgo"
CGO_ENABLED=0 GOBIN=$scratch/pure go -C "$root" install ./cmd/optbench
status=0
"$scratch/pure/optbench" run 2>message || status=$?
cat message
test "$status" -eq 2
grep -q cgo message
