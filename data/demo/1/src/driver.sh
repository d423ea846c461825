#!/bin/sh
# toycc is the system's C compiler with layout rules and a library of its own.
home=$(dirname "$0")
exec "$(cat "$home/src/backend")" $(cat "$home/src/abi") -I "$home/lib" "$@"
