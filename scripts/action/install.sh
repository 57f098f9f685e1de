#!/usr/bin/env bash
# Puts optbench on PATH: the user's program, the one from the cache, or a new build.
set -euo pipefail
program=$FOLDER/bin/optbench

if [[ -n $INPUT_PROGRAM ]]; then
  if [[ ! -f $INPUT_PROGRAM || ! -x $INPUT_PROGRAM ]]; then
    echo "::error title=optbench::The input program must be the path of an executable file."
    exit 2
  fi
  ln -s "$(realpath -- "$INPUT_PROGRAM")" "$program"
elif [[ ! -x $program ]]; then
  bash "$GITHUB_ACTION_PATH/scripts/build.sh" "$program"
fi

"$program" version
echo "$FOLDER/bin" >>"$GITHUB_PATH"
