#!/usr/bin/env bash
# Builds optbench from the checkout that holds this script, for this machine.
#
#   scripts/build.sh OUTPUT [flags for go build]
#
# It runs in other projects' CI, so it ignores their settings for Go and C. It takes any Go from
# 1.21 on, which fetches a newer toolchain for this one command if it must. The same source and
# tools give the same file, as they must for a stored run to serve as a baseline.
set -euo pipefail
output=${1:?usage: scripts/build.sh OUTPUT [flags for go build]}
shift
[[ $output == /* ]] || output=$PWD/$output
cd "$(dirname "$0")/.."

unset GOROOT GOOS GOARCH GOAMD64 GOARM64 GOEXPERIMENT GO111MODULE CC CXX CGO_CFLAGS CGO_CPPFLAGS CGO_LDFLAGS
export GOTOOLCHAIN=auto GOWORK=off GOFLAGS=-mod=readonly CGO_ENABLED=1

toolchain=$(go env GOTOOLCHAIN) # older versions have no such setting
if [[ -z $toolchain ]]; then
  echo "Building optbench needs Go 1.21 or later on PATH, and this is $(go version)." >&2
  exit 2
fi
go build -trimpath -buildvcs=false "$@" -o "$output" ./cmd/optbench
