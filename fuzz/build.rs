//! Compiles the C side of the `c_calls` target.

fn main() {
    for path in ["c_calls", "../include/opcode_c.h", "../capi-tests/ledger.h"] {
        println!("cargo::rerun-if-changed={path}");
    }
    let mut build = cc::Build::new();
    build.file("c_calls/calls.c").includes(["../include", "../capi-tests"]).std("c99");
    build.warnings_into_errors(true).compile("c_calls");
}
