#!/bin/sh
# One script serves two jobs, which run side by side. The region is its argument.
set -eu
mkdir -p parts
grep "^$1," sales.csv | tee "parts/$1.csv"
