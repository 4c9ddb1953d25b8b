#!/bin/sh
# Stands in for a tool on PATH, and runs the real one through wv.
wv=@WV@
tool=${0##*/}
set -f
IFS=:
for folder in $PATH; do
    real=${folder:-.}/$tool
    [ -f "$real" ] && [ -x "$real" ] && [ ! -e "$folder/.wv-shim" ] || continue
    [ -x "$wv" ] && exec "$wv" -- "$real" "$@"
    exec "$real" "$@"
done
echo "$tool: command not found" >&2
exit 127
