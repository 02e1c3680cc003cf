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

# On Windows, a path that is made straight from UTF-8 text is garbled: it must go through utf8Path. So that none slips
# in, the rest is compiled with a copy of the standard header that forbids it.
mkdir -p "$work/strict/bits"
header=$(echo '#include <filesystem>' | "${compile[@]}" -x c++ -M - | grep -o '[^ ]*/fs_path\.h')
forbidden='path(const std::string\&) = delete; path(std::string_view) = delete;'
for operator in = /= +=; do
    forbidden+=" path\& operator$operator(const std::string\&) = delete;"
done
sed "s|^    ~path() = default;|& $forbidden|" "$header" >"$work/strict/bits/fs_path.h"
grep -q 'string_view) = delete' "$work/strict/bits/fs_path.h"
compile+=(-isystem "$work/strict")

cp cmake/pch/core.h "$work"
"${compile[@]}" -x c++-header "$work/core.h"
find core app/cli app/reference -name '*.cpp' | sort | while read -r source; do
    folder=${source%/*}
    echo "#include \"$source\"" >>"$work/folders/${folder//\//_}.cpp"
done
find "$work/folders" -name '*.cpp' -print0 |
    xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "${compile[@]}" -fsyntax-only -include "$work/core.h"
