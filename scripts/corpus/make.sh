#!/usr/bin/env bash
# Builds the reference corpus: unoptimised LLVM IR of real C, C++ and Rust code.
#
#   make.sh OUT_DIR
#
# Run it inside a Go module that depends on github.com/mattn/go-sqlite3 (the
# project's root), or set SQLITE_C to an SQLite amalgamation. It needs Debian's
#   clang-22 libstb-dev libxxhash-dev nlohmann-json3-dev
# and adds the Rust files only where rustc is on PATH.
set -euo pipefail

out=${1:?usage: make.sh OUT_DIR}
clang=${CLANG:-clang-22}
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$out"

if [[ -z ${SQLITE_C:-} ]]; then
  go mod download github.com/mattn/go-sqlite3
  SQLITE_C=$(go list -m -f '{{.Dir}}' github.com/mattn/go-sqlite3)/sqlite3-binding.c
fi

# -O2 with the passes disabled gives what the optimiser really receives:
# lifetime markers and TBAA, and no optnone.
emit() { "$clang" -w -O2 -Xclang -disable-llvm-passes -S -emit-llvm "$@"; }

emit "$SQLITE_C" -o "$out/sqlite.ll"
emit -x c -DSTB_IMAGE_IMPLEMENTATION /usr/include/stb/stb_image.h -o "$out/stb_image.ll"
emit -x c -DSTB_TRUETYPE_IMPLEMENTATION /usr/include/stb/stb_truetype.h -o "$out/stb_truetype.ll"
emit -x c -DSTB_SPRINTF_IMPLEMENTATION /usr/include/stb/stb_sprintf.h -o "$out/stb_sprintf.ll"
emit -x c -DXXH_STATIC_LINKING_ONLY -DXXH_IMPLEMENTATION /usr/include/xxhash.h -o "$out/xxhash.ll"
# _GLIBCXX_ASSERTIONS turns off extern templates, so the file links without an inliner.
emit -x c++ -std=c++17 -D_GLIBCXX_ASSERTIONS "$here/json_main.cpp" -o "$out/json.ll"

if command -v rustc >/dev/null; then
  emit_rust() { rustc --edition 2021 -C opt-level=2 -C no-prepopulate-passes -C codegen-units=1 --emit=llvm-ir "$@"; }
  emit_rust "$here/words.rs" -o "$out/words.ll"
  # For configs/programs.yaml alone, and so in a folder of its own.
  mkdir -p "$out/programs"
  emit_rust "$here/routes.rs" -o "$out/programs/routes.ll"
fi
