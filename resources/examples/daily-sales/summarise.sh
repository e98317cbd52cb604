#!/bin/sh
# Each parameter arrives as TICKWELL_<NAME>. A late run still gets the day that it was due for.
set -eu
mkdir -p reports
units=$(awk -F, '$1 == ENVIRON["TICKWELL_REGION"] { sum += $3 } END { print sum + 0 }' sales.csv)
printf '%s: %s units sold in %s\n' "$TICKWELL_DAY" "$units" "$TICKWELL_REGION" |
  tee "reports/sales-$TICKWELL_DAY.txt"
