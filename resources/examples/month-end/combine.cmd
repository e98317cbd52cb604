@echo off
rem This starts once both extracts have succeeded.
setlocal enabledelayedexpansion
if not exist reports mkdir reports
> "reports\!TICKWELL_MONTH!.csv" echo region,product,units
type parts\north.csv >> "reports\!TICKWELL_MONTH!.csv"
type parts\south.csv >> "reports\!TICKWELL_MONTH!.csv"
echo Wrote the report for !TICKWELL_MONTH!
