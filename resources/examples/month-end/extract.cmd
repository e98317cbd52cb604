@echo off
rem One script serves two jobs, which run side by side. The region is its argument.
mkdir parts 2> nul
> "parts\%~1.csv" (for /f "tokens=1,* delims=," %%a in (sales.csv) do if "%%a"=="%~1" echo %%a,%%b)
type "parts\%~1.csv"
