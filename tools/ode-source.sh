#!/bin/sh
# Prints the folder that holds ODE's source, and with it the original OPCODE: $ODE_SRC if that is set, or else Debian's
# source package `ode`, which is fetched once into target/ode-source. It needs no root.
set -eu

give_up() {
    echo "$1" >&2
    echo "Unpack ODE 0.16 from https://www.ode.org, and set ODE_SRC to its folder." >&2
    exit 1
}

if [ -n "${ODE_SRC:-}" ]; then
    [ -f "$ODE_SRC/OPCODE/Opcode.h" ] || give_up "ODE_SRC is $ODE_SRC, which has no OPCODE/Opcode.h."
    CDPATH='' cd -- "$ODE_SRC" && pwd
    exit
fi

target=${CARGO_TARGET_DIR:-$(dirname "$0")/../target}
mkdir -p "$target"
source=$(CDPATH='' cd -- "$target" && pwd)/ode-source

# Works in a folder of its own and renames the result, so that an interrupted fetch leaves nothing behind.
fetch() {
    command -v apt-get >/dev/null || give_up "ODE's source cannot be fetched without apt-get."
    command -v dpkg-source >/dev/null || give_up "Fetching ODE's source needs dpkg-source: apt-get install dpkg-dev."
    scratch=$(mktemp -d "$source.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 1' HUP INT TERM
    cd "$scratch"
    mkdir -p parts lists/partial cache

    # A private copy of the machine's package sources, asking for source packages instead of binary ones.
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
        [ ! -f "$list" ] || sed -e '/^deb-src/d' -e 's/^deb[[:space:]]/deb-src /' -e 's/^Types:.*/Types: deb-src/' \
            "$list" >"parts/$(basename "$list")"
    done
    set -- -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$scratch/parts" \
        -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache"

    echo "Fetching ODE's source into $source" >&2
    # Some repositories offer no sources, which matters only if the next step fails.
    apt-get "$@" update >log 2>&1 || true
    apt-get "$@" source ode >>log 2>&1 || give_up "apt-get could not fetch ODE's source: $(tail -n 3 log)"
    # Another run may have finished meanwhile.
    mv -T ode-*/ "$source" 2>/dev/null || [ -f "$source/OPCODE/Opcode.h" ] || give_up "Cannot replace $source."
}

[ -f "$source/OPCODE/Opcode.h" ] || (fetch)
echo "$source"
