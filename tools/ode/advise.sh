#!/bin/sh
# advise.sh FOLDER: says how to use the ODE that build.sh has built there.
set -eu

folder=$1
prefix=$(sed -n 's/^CMAKE_INSTALL_PREFIX:PATH=//p' "$folder/build/CMakeCache.txt")

if [ "$prefix" != "$folder" ]; then
    echo "ODE is built on this library. To install it in $prefix:"
    echo "    cmake --install $folder/build"
    exit
fi
cat <<ADVICE
ODE is built on this library, in $folder. To build a program with it:
    c++ game.cpp \$($folder/bin/ode-config --cflags --libs) -Wl,-rpath,$folder/lib
For pkg-config and for CMake's find_package(ODE):
    export PKG_CONFIG_PATH=$folder/lib/pkgconfig CMAKE_PREFIX_PATH=$folder
To install it, run \`make ode\` again with -DCMAKE_INSTALL_PREFIX=/usr/local among the ODE_OPTIONS, and then:
    sudo cmake --install $folder/build
ADVICE
