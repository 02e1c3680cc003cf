#!/usr/bin/env bash
# usage: acceptance.sh CHECKER PROGRAM [ARGUMENT...]
if [[ ! -x $1 ]]; then
    echo "Skipped: there are no acceptance cases at $1"
    exit 77
fi
exec "$1" --program "$2" "${@:3}"
