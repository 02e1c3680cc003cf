#!/usr/bin/env bash
# Checks that the core, the command line and the code for games compile for Windows. It makes no code, and so needs no
# library to be built.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# /usr/include itself would bring in Linux's C library.
mkdir "$work/include" "$work/folders"
ln -s /usr/include/{boost,CLI,fmt,pugiconfig.hpp,pugixml.hpp,rapidjson,tl,xxhash.h,zstd.h,zstd_errors.h} "$work/include"
compile=(x86_64-w64-mingw32-g++-posix -std=c++20 -I. -Iinclude -isystem "$work/include" '-DREEVE_VERSION=""'
    -Wall -Wextra -Werror -Wno-missing-field-initializers -Wno-subobject-linkage)

# A game may have included windows.h, with all its macros, before Reeve's headers.
for game in examples/embedding/*.cpp recorders/cpp/*.cpp; do
    "${compile[@]}" -fsyntax-only -include windows.h "$game"
done

cp cmake/pch/core.h "$work"
"${compile[@]}" -x c++-header "$work/core.h"
find core app/cli app/reference -name '*.cpp' | sort | while read -r source; do
    folder=${source%/*}
    echo "#include \"$source\"" >>"$work/folders/${folder//\//_}.cpp"
done
find "$work/folders" -name '*.cpp' -print0 |
    xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "${compile[@]}" -fsyntax-only -include "$work/core.h"
