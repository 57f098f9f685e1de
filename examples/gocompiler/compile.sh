#!/bin/sh
# compile.sh PACKAGE.args [FLAGS...]
set -eu
here=$(dirname "$0") args=$1
shift
read -r compiler <"$here/corpus/.compiler"
assembly=$TMPDIR/assembly # optbench gives each command a folder of its own
if ! "$compiler" -S -importcfg "$here/corpus/.importcfg" -o "$TMPDIR/package.a" "$@" "@$args" >"$assembly"; then
	cat "$assembly" >&2
	exit 1
fi
exec awk -f "$here/table.awk" "$assembly"
