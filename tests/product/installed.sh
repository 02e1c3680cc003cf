#!/usr/bin/env bash
# Installs into a scratch folder, and uses that copy alone: the programs, and the library through its example.
# usage: installed.sh BUILD_FOLDER COMPILER
set -euxo pipefail
tools=$(cd "$(dirname "$0")/../../tools" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
cd "$scratch"
export PATH=$scratch/prefix/bin:$PATH HOME=$scratch
unset DISPLAY WAYLAND_DISPLAY XDG_CONFIG_HOME XDG_DATA_HOME

reeve why example:demo --agent ada --at 600 --json | tee why.json
grep -q '"verified": true' why.json
reeve test prefix/share/reeve/examples
"$tools/check_links.py" prefix/share/doc/reeve
prefix/share/doc/reeve/recorders/0ad/reeve-0ad --help

cmake -S prefix/share/doc/reeve/examples/embedding -B host -G Ninja "-DCMAKE_PREFIX_PATH=$scratch/prefix" \
    "-DCMAKE_CXX_COMPILER=$2"
cmake --build host
host/fishery fishery.trace.jsonl | tee fishery.txt
grep -q 'ada is idle (depleted)' fishery.txt
grep -q 'back at tick 50, ada is busy' fishery.txt
grep -Eq 'holds [4-9] fish' fishery.txt
reeve why fishery.trace.jsonl --agent ada --at 300 --json | tee why.json
grep -q '"reason": "depleted"' why.json

if [[ -e prefix/bin/reeve-editor ]]; then
    reeve-editor --at 600 --select ada --screenshot demo.png
    test -s demo.png
fi
