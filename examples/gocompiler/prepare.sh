#!/bin/sh
# prepare.sh GO DIR PACKAGES...
#
# Writes to DIR a file of compiler arguments for each package, and what compile.sh needs to run that Go's compiler alone.
set -eu
go=$1 dir=$2
shift 2
export CGO_ENABLED=0
mkdir -p "$dir/.symbols"
: >"$dir/.symbols/go_asm.h"
find "$dir" -name '*.args' -exec rm {} +

asm=$("$go" tool -n asm)
root=$("$go" env GOROOT)
defines="-D GOOS_$("$go" env GOOS) -D GOARCH_$("$go" env GOARCH)"
"$go" tool -n compile >"$dir/.compiler"
"$go" list -deps -export -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}
{{range $from, $to := .ImportMap}}importmap {{$from}}={{$to}}
{{end}}' "$@" >"$dir/.importcfg"

"$go" list -f '{{if and .GoFiles (not .EmbedFiles) (ne .ImportPath "unsafe")}}{{.ImportPath}} {{join .GoFiles " "}}
{{.Dir}}
{{join .SFiles " "}} {{end}}' "$@" |
	while read -r package files && read -r folder && read -r assembly; do
		mkdir -p "$dir/$(dirname "$package")"
		{
			if [ -n "$assembly" ]; then # the compiler must know which functions are written in assembly
				symbols=$dir/.symbols/$(echo "$package" | tr / _)
				(cd "$folder" && "$asm" -p "$package" -I "$dir/.symbols" -I "$root/pkg/include" $defines -gensymabis -o "$symbols" $assembly)
				echo "-symabis=$symbols"
			fi
			# The checksum makes an edit of the package an edit of this file.
			printf '%s\n' -std "-p=$package" "-buildid=$(cd "$folder" && cat $files | cksum | tr ' ' -)"
			for file in $files; do printf '%s\n' "$folder/$file"; done
		} >"$dir/$package.args"
	done
