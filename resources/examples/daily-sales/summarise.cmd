@echo off
rem Each parameter arrives as TICKWELL_NAME. A late run still gets the day that it was due for.
setlocal enabledelayedexpansion
if not exist reports mkdir reports
set units=0
for /f "skip=1 tokens=1,3 delims=," %%a in (sales.csv) do if "%%a"=="!TICKWELL_REGION!" set /a units+=%%b
> "reports\sales-%TICKWELL_DAY%.txt" echo %TICKWELL_DAY%: %units% units sold in !TICKWELL_REGION!
type "reports\sales-%TICKWELL_DAY%.txt"
