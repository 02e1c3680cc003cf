#!/usr/bin/env bash
# Packs the programs in BUILD, with the manual and the licences of all that is linked into them.
# Usage: zip.sh CACHE BUILD
set -euo pipefail
cache=$(realpath "$1")
build=$(realpath "$2")
cd "$(dirname "$0")/../.."
name=reeve-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")-windows
out=$build/zip/$name
rm -rf "$build/zip" "$build"/reeve-*-windows.zip
mkdir -p "$out/licences/common"

for program in reeve reeve-editor; do
    x86_64-w64-mingw32-strip -o "$out/$program.exe" "$build/bin/$program.exe"
done
cp -r README.md LICENSE LICENSE-GPL-3 docs examples include recorders resources "$out"
find "$out" \( -name .godot -o -name __pycache__ \) -prune -exec rm -r {} +
tools/check_links.py "$out" >&2

cp packaging/windows/NOTICE.txt "$out/licences"
for source in qt6-base qt6-svg qcustomplot fmtlib pugixml libzstd; do
    cp "$cache/src/$source/debian/copyright" "$out/licences/$source.txt"
    echo "  $source $(dpkg-parsechangelog -l "$cache/src/$source/debian/changelog" -S Version)"
done >>"$out/licences/NOTICE.txt"
boost=$(dpkg-query -S /usr/include/boost/version.hpp)
for package in "${boost%%:*}" libcli11-dev libexpected-dev libxxhash-dev rapidjson-dev libz-mingw-w64-dev \
    mingw-w64-common gcc-mingw-w64-base; do
    cp "/usr/share/doc/$package/copyright" "$out/licences/$package.txt"
    dpkg-query -W -f '  ${source:Package} ${source:Version}\n' "$package"
done >>"$out/licences/NOTICE.txt"
cp /usr/share/common-licenses/{Apache-2.0,BSD,CC0-1.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3,MPL-2.0} "$out/licences/common"

# Qt carries other people's code, and keeps their notices beside it.
mkdir -p "$out/licences/qt/svg"
(cd "$cache/src/qt6-base" && find LICENSES src/{3rdparty,corelib,gui} -type f \
    \( -path 'LICENSES/*' -o -iname '*licen[sc]e*' -o -iname 'copying*' -o -iname 'copyright*' -o -name qt_attribution.json \) \
    -exec cp --parents -t "$out/licences/qt" {} +)
cp "$cache/src/qt6-svg"/{LICENSES/*,src/svg/XSVG_LICENSE.txt,src/svg/qt_attribution.json} "$out/licences/qt/svg"

(cd "$build/zip" && cmake -E tar cf "../$name.zip" --format=zip "$name")
echo "$build/$name.zip"
