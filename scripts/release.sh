#!/usr/bin/env bash
# Builds the release archive for this kind of machine and its checksum, and prints the archive's path.
#
#   scripts/release.sh DIR [flags for go build]
#
# Go takes the version from git: the tag at HEAD, or else the commit, with +dirty after an edit.
set -euo pipefail
destination=${1:?usage: scripts/release.sh DIR [flags for go build]}
shift
mkdir -p -- "$destination"
destination=$(realpath -- "$destination")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
staged=$scratch/staged

# On Linux it is static, so that it needs no particular C library. The linker then warns of
# dlopen and getaddrinfo, but optbench loads no SQLite extension and looks up no host.
link=-w
if [[ $(uname -s) == Linux ]]; then
  link+=" -linkmode=external -extldflags=-static"
fi
scripts/build.sh "$staged/optbench" -buildvcs=true -ldflags="$link" "$@"

git archive HEAD README.md CHANGELOG.md LICENSE docs examples 'configs/*.yaml' | tar -x -C "$staged"

# The licences of what is linked in ask to go with it.
copy_licences() {
  mkdir -p "$staged/licences/$1"
  find "$2/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) \
    -exec install -m 644 {} "$staged/licences/$1" \;
}
copy_licences go "$(go env GOROOT)"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/optbench | sort -u |
  while read -r module folder; do
    copy_licences "$module" "$folder"
  done

stamp=$("$staged/optbench" version)
read -r _ version _ platform <<<"$stamp"
name=optbench-${version//[()]/}-${platform/\//-}
mv "$staged" "$scratch/$name"
tar -czf "$destination/$name.tar.gz" --owner=0 --group=0 -C "$scratch" "$name"
cd "$destination"
sha256sum "$name.tar.gz" >"$name.tar.gz.sha256"
echo "$destination/$name.tar.gz"
