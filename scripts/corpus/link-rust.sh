#!/bin/sh
# Links objects that were made from rustc's IR against its standard library.
#
#   link-rust.sh OBJECT... -o PROGRAM
set -eu
libraries=$(rustc --print target-libdir)
exec cc "$@" "$libraries"/libstd-*.so -Wl,-rpath,"$libraries" -lm
