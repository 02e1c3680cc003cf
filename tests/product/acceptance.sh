#!/usr/bin/env bash
# usage: acceptance.sh CHECKER PROGRAM TURN
if [[ ! -x $1 ]]; then
    echo "Skipped: there are no acceptance cases at $1"
    exit 77
fi
exec "$1" --program "$2" --turn "$3"
