#!/usr/bin/env bash
# Builds what Reeve needs on Windows from Debian's sources, as static libraries in CACHE/prefix.
# Usage: libraries.sh CACHE
# A finished step leaves a stamp and is not run again, unless its text here changes. A step that was cut short resumes.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cache=$(cd "$1" && pwd)
prefix=$cache/prefix
export REEVE_WINDOWS_PREFIX=$prefix
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# The small libraries are the versions that Linux builds use. Qt is always Debian 13's, so there is one to support.
own_suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
qt_suite=trixie

say() { printf '== %s\n' "$*" >&2; }

# apt-get with lists of its own, so that the system's are left alone and root is not needed.
private_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$cache/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o "Dir::State::Lists=$cache/apt/lists" -o "Dir::Cache=$cache/apt/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

list_sources() {
    local mirror suite
    # shellcheck disable=SC2016 # apt fills this in.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $own_suite" | sed -n 1p)
    if [[ -z $mirror ]]; then
        say "apt knows no Debian mirror. This needs Debian, after apt-get update."
        exit 1
    fi
    mkdir -p "$cache/apt/lists/partial" "$cache/apt/cache"
    for suite in "$own_suite" "$qt_suite"; do
        echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done | sort -u >"$cache/apt/sources.list"
    private_apt update --error-on=any
}

# fetch PACKAGE SUITE: unpacks it, with Debian's patches, as CACHE/src/PACKAGE. The archives stay in CACHE/archives.
fetch() {
    [[ ! -d $cache/src/$1 ]] || return 0
    [[ -n ${listed:-} ]] || list_sources
    listed=yes
    rm -rf "$cache/archives/$1" "$cache/src/$1.part"
    mkdir -p "$cache/archives/$1" "$cache/src"
    (cd "$cache/archives/$1" && private_apt source --download-only --only-source "$1/$2")
    dpkg-source --no-copy --extract "$cache/archives/$1"/*.dsc "$cache/src/$1.part"
    mv "$cache/src/$1.part" "$cache/src/$1"
}

# cross NAME SOURCE [CMAKE ARGS]: builds for Windows, and installs.
cross() {
    cmake -S "$2" -B "$cache/build/$1" -G Ninja --toolchain "$here/toolchain.cmake" --install-prefix "$prefix" \
        -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF "${@:3}"
    cmake --build "$cache/build/$1"
    cmake --install "$cache/build/$1"
}

# step NAME: runs the function make_NAME, with its output in a log.
step() {
    local stamp=$cache/stamps/$1 recipe
    log=$cache/logs/$1.log
    recipe=$(declare -f "make_$1")
    [[ ! -f $stamp || $(<"$stamp") != "$recipe" ]] || return 0
    say "Building $1 for Windows (log: $log)"
    mkdir -p "$cache/stamps" "$cache/logs"
    trap 'tail -n 30 "$log" >&3' EXIT
    "make_$1" >"$log" 2>&1
    trap - EXIT
    echo "$recipe" >"$stamp"
}

# describe PACKAGE TARGET: lets find_package find what has no description of its own in the prefix.
describe() {
    mkdir -p "$prefix/lib/cmake/$1"
    cat >"$prefix/lib/cmake/$1/$1Config.cmake" <<TEXT
add_library($2 INTERFACE IMPORTED)
target_include_directories($2 INTERFACE "$prefix/include")
TEXT
}

# These have only headers, which are the same on every system. /usr/include itself would bring in Linux's C library.
make_headers() {
    mkdir -p "$prefix/include"
    ln -sf /usr/include/{boost,CLI,rapidjson,tl,xxhash.h} "$prefix/include"
    describe Boost Boost::headers
    describe CLI11 CLI11::CLI11
    describe tl-expected tl::expected
}

make_fmt() {
    fetch fmtlib "$own_suite"
    cross fmt "$cache/src/fmtlib" -DFMT_DOC=OFF -DFMT_TEST=OFF
}

make_pugixml() {
    fetch pugixml "$own_suite"
    cross pugixml "$cache/src/pugixml"
}

make_zstd() {
    fetch libzstd "$own_suite"
    cross zstd "$cache/src/libzstd/build/cmake" -DZSTD_BUILD_{PROGRAMS,SHARED,TESTS}=OFF \
        -DZSTD_{LEGACY,MULTITHREAD}_SUPPORT=OFF "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG"
}

# moc and rcc run here, and must be of the same version as the Qt that they serve.
make_qt_tools() {
    fetch qt6-base "$qt_suite"
    cmake -S "$cache/src/qt6-base" -B "$cache/qt-tools" -G Ninja --install-prefix "$cache/qt-tools" \
        -DCMAKE_BUILD_TYPE=Release -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON -DCMAKE_{C,CXX}_FLAGS_RELEASE=-O0 \
        -DBUILD_SHARED_LIBS=OFF -DQT_UNITY_BUILD=ON -DQT_GENERATE_SBOM=OFF -DINPUT_opengl=no \
        -DFEATURE_{androiddeployqt,concurrent,dbus,glib,icu,network,pkg_config,printsupport,qmake,sql,testlib}=OFF \
        -DFEATURE_{egl,fontconfig,freetype,harfbuzz,vulkan,xcb,xlib,xml,zstd}=OFF
    cmake --build "$cache/qt-tools" --target host_tools
}

# Qt's bridge to screen readers needs newer declarations than Debian 12's MinGW-w64 has.
make_automation_headers() {
    fetch mingw-w64 "$qt_suite"
    mkdir -p "$cache/automation"
    cp "$cache/src/mingw-w64/mingw-w64-headers/include"/uiautomation*.h "$cache/automation"
}

# Debian's source lacks the Wintab headers, which are not free, so there are no tablet events.
# Fonts need direct2d; direct2d1_1 is only a platform plugin. The editor draws in Fusion, not in a native style.
# g++ 12 crashes on stack clash protection for Windows, which probes its stack anyway.
make_qt() {
    cross qt "$cache/src/qt6-base" "-DQT_HOST_PATH=$cache/qt-tools" "-DCMAKE_CXX_FLAGS=-isystem $cache/automation" \
        -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON "-DCMAKE_"{C,CXX}"_FLAGS_RELEASE=-O1 -DNDEBUG" \
        -DQT_UNITY_BUILD=ON -DQT_GENERATE_SBOM=OFF -DINPUT_opengl=no -DINPUT_openssl=no -DFEATURE_system_zlib=ON \
        -DQT_NO_FEATURE_AUTO_RESET=ON \
        -DFEATURE_{androiddeployqt,concurrent,dbus,icu,pkg_config,qmake,sql,testlib,windeployqt,xml,zstd}=OFF \
        -DFEATURE_{hijricalendar,islamiccivilcalendar,jalalicalendar,mimetype_database,permissions}=OFF \
        -DFEATURE_{direct2d1_1,gif,ico,movie,tabletevent,textmarkdownreader,textmarkdownwriter,textodfwriter}=OFF \
        -DFEATURE_{stack_clash_protection,systemtrayicon,tuiotouch,vkgen,vnc,vulkan}=OFF \
        -DFEATURE_{brotli,dnslookup,dtls,http,localserver,networkdiskcache,networklistmanager,networkproxy}=OFF \
        -DFEATURE_{ocsp,schannel,socks5,ssl,sspi,topleveldomain,udpsocket}=OFF \
        -DFEATURE_{columnview,datawidgetmapper,dial,fontcombobox,fontdialog,graphicseffect,graphicsview,lcdnumber}=OFF \
        -DFEATURE_{mdiarea,printdialog,printpreviewdialog,printpreviewwidget,splashscreen,wizard}=OFF \
        -DFEATURE_style_windows{vista,11}=OFF
}

make_qt_svg() {
    fetch qt6-svg "$qt_suite"
    cross qt_svg "$cache/src/qt6-svg" "-DQT_HOST_PATH=$cache/qt-tools" -DQT_UNITY_BUILD=ON -DQT_GENERATE_SBOM=OFF \
        -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG"
}

make_qcustomplot() {
    fetch qcustomplot "$qt_suite"
    cross qcustomplot "$here/qcustomplot" "-DSOURCE=$cache/src/qcustomplot" "-DQT_HOST_PATH=$cache/qt-tools" \
        "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG"
}

exec 3>&2
for name in headers fmt pugixml zstd automation_headers qt_tools qt qt_svg qcustomplot; do
    step "$name"
done
