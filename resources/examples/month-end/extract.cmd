@echo off
rem One script serves two jobs, which run side by side. The region is its argument.
mkdir parts 2> nul
%SystemRoot%\System32\find.exe "%~1," < sales.csv > "parts\%~1.csv"
type "parts\%~1.csv"
