#!/bin/sh
# build.sh FOLDER LIBRARY [CMAKE_OPTION...]
#
# Builds ODE in FOLDER/build and installs it in FOLDER, unless an option names another prefix: then installing is left
# to the caller. LIBRARY is our libopcode, or "stock" for the OPCODE that ODE bundles. ODE's source is only read.
set -eu

tools=$(CDPATH='' cd -- "$(dirname "$0")" && pwd)
folder=$1 library=$2
shift 2
build=$folder/build log=$folder/build.log

fail() {
    echo "$1" >&2
    exit 1
}

logged() {
    "$@" >>"$log" 2>&1 || fail "$(tail -n 40 "$log")
Building ODE failed. All of the output is in $log."
}

# The original's classes have the same names as ours, so it is known by what only it has.
check_symbols() {
    symbols=$(nm -C "$1")
    if echo "$symbols" | grep -E 'Opcode::.*::(_Collide|_SegmentStab|Subdivide|_BuildHierarchy)\(' >&2; then
        fail "$1 still holds the original OPCODE."
    fi
    echo "$symbols" | grep -q 'opc_model_build' || fail "$1 does not call this library."
}

command -v cmake >/dev/null || fail "Building ODE needs cmake: apt-get install cmake."
source=$("$tools/../ode-source.sh")
[ "$library" = stock ] || set -- "-DCMAKE_PROJECT_ODE_INCLUDE=$tools/use-opcode.cmake" "-DOPCODE_LIBRARY=$library" "$@"
set -- -S "$source" -B "$build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DODE_WITH_DEMOS=OFF \
    -DODE_WITH_TESTS=OFF "-DCMAKE_INSTALL_PREFIX=$folder" -DCMAKE_INSTALL_LIBDIR=lib "$@"

mkdir -p "$folder"
: >"$log"
# CMake remembers an option that is no longer given, so other options start afresh.
if [ "$*" != "$(cat "$folder/options" 2>/dev/null)" ]; then
    echo "Building ODE in $folder" >&2
    rm -rf "$folder/options" "$build" "${folder:?}/bin" "${folder:?}/include" "${folder:?}/lib"
    logged cmake "$@"
    printf '%s\n' "$*" >"$folder/options"
fi
logged cmake --build "$build"

if [ "$library" != stock ]; then
    for built in "$build/libode.a" "$build/libode.so" "$build/libode.dylib"; do
        [ ! -f "$built" ] || check_symbols "$built"
    done
fi
if grep -qxF "CMAKE_INSTALL_PREFIX:PATH=$folder" "$build/CMakeCache.txt"; then
    logged cmake --install "$build"
fi
