#!/usr/bin/env bash
# Gets Godot 4, and checks our GDScript with it.
set -euo pipefail
cd "$(dirname "$0")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/reeve
root=$cache/forky
projects=(recorders/godot bench/link_games/godot)

usage() {
    cat <<'TEXT'
tools/godot.sh setup    print the path of a program that runs Godot 4, and install one if there is none
tools/godot.sh lint     type-check all GDScript, with Godot's warnings as errors
TEXT
}

say() { printf '== %s\n' "$*" >&2; }

# The addon needs 4.4, for typed dictionaries.
godot_on_path() {
    local name program
    for name in godot godot4; do
        program=$(command -v "$name") || continue
        if [[ $("$program" --headless --version 2>/dev/null) =~ ^4\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 4)); then
            echo "$program"
            return
        fi
    done
    return 1
}

# Debian 12 has only Godot 3, so Godot 4 comes in a small Debian forky of its own.
make_root() {
    local as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "Put Godot 4.4 or later on the PATH as godot, or run this as root"
            exit 1
        fi
        as_root=(sudo)
    fi
    if [[ ! -x /usr/sbin/debootstrap ]]; then
        say "Put Godot 4.4 or later on the PATH as godot, or install debootstrap"
        exit 1
    fi
    say "Installing Godot in $root"
    # An interrupted install may have left /proc mounted in it.
    "${as_root[@]}" rm -rf --one-file-system "$root.new"
    # An older debootstrap has no script for forky. The empty argument keeps its default mirror.
    if ! "${as_root[@]}" /usr/sbin/debootstrap --variant=minbase --include=godot forky "$root.new" "" \
        /usr/share/debootstrap/scripts/sid >"$cache/debootstrap.log" 2>&1; then
        tail "$cache/debootstrap.log" >&2
        say "That failed: see $cache/debootstrap.log"
        exit 1
    fi
    "${as_root[@]}" rm -f "$root.new"/var/cache/apt/archives/*.deb
    "${as_root[@]}" mv -T "$root.new" "$root"
}

# The root's own loader runs Godot with the root's libraries. Unlike chroot, that needs no rights and keeps all paths.
write_launcher() {
    local libraries loader
    libraries=$(dirname "$root"/usr/lib/*-linux-*/libc.so.6)
    loader=("$libraries"/ld-linux*.so.*)
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
        "${loader[0]}" "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" >"$cache/godot.new"
    chmod +x "$cache/godot.new"
    mv "$cache/godot.new" "$cache/godot"
}

setup() {
    godot_on_path && return
    mkdir -p "$cache"
    # Two runs at once would install over each other.
    exec 9>"$cache/godot.lock"
    flock 9
    [[ -x $root/usr/bin/godot ]] || make_root
    write_launcher
    exec 9>&-
    echo "$cache/godot"
}

lint() {
    local godot project output status=0
    godot=$("$PWD/tools/godot.sh" setup)
    for project in "${projects[@]}"; do
        say "Checking $project"
        # Godot exits with 0 after some errors, so its words count too.
        if ! output=$("$godot" --headless --no-header --path "$project" --script "$PWD/recorders/godot/check.gd" 2>&1) ||
            [[ $output == *ERROR* ]]; then
            status=1
        fi
        echo "$output"
    done
    return "$status"
}

case ${1:-} in
setup) setup ;;
lint) lint ;;
*)
    usage >&2
    exit 2
    ;;
esac
