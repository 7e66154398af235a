# For add_subdirectory and FetchContent: builds the library with Cargo, and defines Opcode::Opcode and Opcode::Static.
cmake_minimum_required(VERSION 3.16)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(Opcode VERSION ${version} LANGUAGES NONE)

if(WIN32 OR APPLE)
    message(FATAL_ERROR "This file is for ELF systems such as Linux. For others, see docs/installing.md.")
endif()
find_program(OPCODE_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT OPCODE_CARGO)
    message(FATAL_ERROR "Building Opcode needs Cargo. Install Rust, or use a binary archive with find_package.")
endif()
set(OPCODE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(OPCODE_RUST_TARGET "" CACHE STRING "Rust's name of the target, when cross-compiling")
if(CMAKE_CROSSCOMPILING AND NOT OPCODE_RUST_TARGET)
    message(FATAL_ERROR "To cross-compile Opcode, set OPCODE_RUST_TARGET, such as aarch64-unknown-linux-gnu.")
endif()

set(target_option "")
if(OPCODE_RUST_TARGET)
    set(target_option --target ${OPCODE_RUST_TARGET})
    if(CMAKE_C_COMPILER)
        list(APPEND target_option --config "target.${OPCODE_RUST_TARGET}.linker='${CMAKE_C_COMPILER}'")
    endif()
endif()
get_filename_component(library_dir "${OPCODE_CARGO_TARGET_DIR}/${OPCODE_RUST_TARGET}/release" ABSOLUTE)
file(STRINGS build.rs abi_version REGEX "^const ABI_VERSION")
string(REGEX REPLACE ".*= ([0-9]+).*" "libopcode.so.\\1" soname "${abi_version}")
file(STRINGS tools/packaging/static-libs.txt static_libs)

# Cargo knows what is out of date, so it always runs. The library is optimised in every configuration.
add_custom_target(opcode_cargo ALL
    COMMAND "${OPCODE_CARGO}" build --release --locked --target-dir "${OPCODE_CARGO_TARGET_DIR}" ${target_option}
    COMMAND "${CMAKE_COMMAND}" -E create_symlink libopcode.so "${library_dir}/${soname}"
    BYPRODUCTS "${library_dir}/${soname}" "${library_dir}/libopcode.a"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

include(tools/packaging/OpcodeTargets.cmake)
opcode_import_targets("${library_dir}" "${PROJECT_SOURCE_DIR}/include" "${soname}" "${static_libs}" GLOBAL)
add_dependencies(Opcode::Opcode opcode_cargo)
add_dependencies(Opcode::Static opcode_cargo)
