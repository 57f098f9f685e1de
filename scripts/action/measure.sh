#!/usr/bin/env bash
# Gates or records the checkout, writes the job's summary, and exits as optbench did.
set -euo pipefail
summary=$PLANNED_FOLDER/summary.md # which is also the comment
results=--results=$INPUT_RESULTS
status=0

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

gate() {
  # The gate appends its Markdown to this file, and prints plain text for the log.
  GITHUB_STEP_SUMMARY=$summary optbench gate "$results" --base="$PLANNED_BASE" --junit="$INPUT_RESULTS/gate.xml" -- "$INPUT_CONFIG" || status=$?
  if ((status > 1)) && [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    printf '\n%s\n' "The clone is shallow. Give actions/checkout \`fetch-depth: 0\`, so that it has the merge base." | tee -a "$summary"
  fi
  if [[ -f $INPUT_RESULTS/optbench.db ]]; then
    optbench report "$results" || echo "::warning title=optbench::The report could not be written."
  fi
}

record() {
  optbench run "$results" -- "$INPUT_CONFIG" | tee "$PLANNED_FOLDER/run.txt" || status=$?
  sed 's/^/    /' "$PLANNED_FOLDER/run.txt" >>"$summary" # as a code block, which no text can end
  if ((status <= 1)); then # a run with failures is stored too
    output recorded true
  fi
}

case $PLANNED_COMMAND in
gate) gate ;;
run) record ;;
esac

case $PLANNED_COMMAND:$status in
*:0) problem= ;;
gate:1) problem="The gate failed." ;;
gate:3) problem="The gate could not judge this change." ;;
run:1) problem="The run is recorded, and has failures." ;;
*)
  problem="optbench stopped with exit code $status. The job's log has the cause."
  printf '\n**%s**\n' "$problem" >>"$summary"
  ;;
esac

output exit-code "$status"
cat "$summary" >>"$GITHUB_STEP_SUMMARY"
if [[ -n $problem ]]; then
  echo "::error title=optbench::$problem"
fi
exit "$status"
