#!/usr/bin/env bash
# Posts the summary on the pull request, or edits the comment that an earlier run posted.
# It never fails the job: the token of a fork's pull request can only read.
set -euo pipefail
marker="<!-- optbench: $INPUT_NAME -->"
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
summary=$FOLDER/summary.md
reply=$FOLDER/reply.json
most_bytes=64000 # a comment holds 65,535 characters, with the lines around the summary
per_page=100

give_up() {
  echo "::$1 title=optbench::No comment was posted: $2. The job's summary has the verdict."
  exit 0
}
trap '(($? == 0)) || give_up warning "a command failed"' EXIT

# request METHOD URL [flags for curl] leaves the answer in $reply.
request() {
  local code
  # By standard input, since other processes can read arguments.
  code=$(curl --silent --show-error --max-time 60 --output "$reply" --write-out '%{http_code}' \
    --header @- --header 'Accept: application/vnd.github+json' --request "$@" <<<"Authorization: Bearer $TOKEN" || true)
  case $code in
  2??) ;;
  403) give_up notice "GitHub refused the token, as it does for a fork, or without the permission pull-requests: write" ;;
  *) give_up warning "the request to GitHub ended with status $code" ;;
  esac
}

# Sets id. Anyone can copy the marker, so the author must match too.
find_comment() {
  local page count
  for ((page = 1; ; page++)); do
    request GET "$issues/$PULL_REQUEST/comments?per_page=$per_page&page=$page"
    id=$(jq --arg marker "$marker" 'first(.[] | select(.user.login == "github-actions[bot]" and (.body | startswith($marker)))).id' "$reply")
    count=$(jq length "$reply")
    if [[ -n $id ]] || ((count < per_page)); then
      return
    fi
  done
}

body() {
  echo "$marker"
  # Before the summary, which may be cut inside a code block.
  echo "[$INPUT_NAME]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID) at $COMMIT"
  echo
  if [[ ! -s $summary ]]; then
    echo "**The job failed before the gate ran.** Its log has the cause."
  elif (($(wc -c <"$summary") > most_bytes)); then
    head -c "$most_bytes" "$summary"
    printf '\n\n%s\n' "The rest is in the job's summary."
  else
    cat "$summary"
  fi
}

for tool in curl jq; do
  command -v "$tool" >/dev/null || give_up warning "$tool is not on PATH"
done

body | jq --raw-input --slurp '{body: .}' >"$FOLDER/comment.json"
payload=(--header 'Content-Type: application/json' --data-binary "@$FOLDER/comment.json")
find_comment
if [[ -n $id ]]; then
  request PATCH "$issues/comments/$id" "${payload[@]}"
else
  request POST "$issues/$PULL_REQUEST/comments" "${payload[@]}"
fi
