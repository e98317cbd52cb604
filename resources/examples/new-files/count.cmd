@echo off
rem Put a CSV file in the inbox folder beside this script. Its path arrives as TICKWELL_FILE.
set rows=0
for /f "usebackq skip=1" %%a in ("%TICKWELL_FILE%") do set /a rows+=1
echo %rows% rows in "%TICKWELL_FILE%"
