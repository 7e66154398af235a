//! Gives the shared library its soname, and generates the C header into `OUT_DIR`.
//!
//! `make header` copies the generated header to `include/opcode_c.h`; `make lint` compares the two.

use std::env;

/// Changes only if a program linked against an earlier release would stop working.
const ABI_VERSION: u32 = 1;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    name_shared_library();
    #[cfg(feature = "capi")]
    generate_header();
}

/// Uses `rustc-link-arg`, because `rustc-cdylib-link-arg` would also rename the cdylibs of dependent crates.
fn name_shared_library() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("FAMILY") == "unix" && target("VENDOR") != "apple" {
        println!("cargo::rustc-link-arg=-Wl,-soname,libopcode.so.{ABI_VERSION}");
    }
}

#[cfg(feature = "capi")]
fn generate_header() {
    println!("cargo::rerun-if-changed=src/capi");
    let variable = |name: &str| env::var(name).expect("Cargo sets this variable");
    let mut config = cbindgen::Config::from_file("src/capi/cbindgen.toml").expect("cbindgen.toml is valid");
    let version = ["MAJOR", "MINOR", "PATCH"]
        .map(|part| format!("\n#define OPC_VERSION_{part} {}", variable(&format!("CARGO_PKG_VERSION_{part}"))));
    config.after_includes = Some(version.concat());
    match cbindgen::Builder::new().with_config(config).with_src("src/capi/mod.rs").generate() {
        Ok(header) => drop(header.write_to_file(format!("{}/opcode_c.h", variable("OUT_DIR")))),
        // The compiler explains a syntax error better, and is about to.
        Err(cbindgen::Error::ParseSyntaxError { .. }) => {}
        Err(error) => panic!("cannot generate opcode_c.h: {error}"),
    }
}
