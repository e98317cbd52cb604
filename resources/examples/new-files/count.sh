#!/bin/sh
# Put a CSV file in the inbox folder beside this script. Its path arrives as TICKWELL_FILE.
set -eu
rows=$(awk 'END { print NR ? NR - 1 : 0 }' < "$TICKWELL_FILE")
printf '%s rows in %s\n' "$rows" "$TICKWELL_FILE"
