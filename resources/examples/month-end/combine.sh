#!/bin/sh
# This starts once both extracts have succeeded.
set -eu
mkdir -p reports
{ echo region,product,units; cat parts/north.csv parts/south.csv; } > "reports/$TICKWELL_MONTH.csv"
echo "Wrote the report for $TICKWELL_MONTH"
