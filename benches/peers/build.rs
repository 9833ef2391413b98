//! Compiles Jolt's side, tells the linker where Embree and Jolt are, and the program which flags groundline was given.

use std::env;
use std::process::Command;

const JOLT_SOURCE: &str = "rivals/src/jolt/world.cpp";
/// Those of conda-forge's build. Jolt stops with a message if they are not the library's own.
const JOLT_DEFINES: [&str; 4] =
    ["NDEBUG", "JPH_SHARED_LIBRARY", "JPH_CROSS_PLATFORM_DETERMINISTIC", "JPH_OBJECT_STREAM"];

fn main() {
    println!("cargo::rerun-if-env-changed=EMBREE_DIR");
    if let Ok(prefix) = env::var("EMBREE_DIR") {
        println!("cargo::rustc-link-search=native={prefix}/lib");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{prefix}/lib");
    }
    println!("cargo::rerun-if-env-changed=JOLT_DIR");
    println!("cargo::rerun-if-changed={JOLT_SOURCE}");
    if let Ok(prefix) = env::var("JOLT_DIR") {
        let object = format!("{}/jolt.o", env::var("OUT_DIR").expect("cargo sets it"));
        let compiled = Command::new("c++")
            .args([
                "-std=c++17",
                "-O3",
                "-fPIC",
                "-fno-rtti",
                "-march=haswell",
                "-ffp-contract=off",
                "-Wall",
                "-Wextra",
            ])
            .args(JOLT_DEFINES.map(|name| format!("-D{name}")))
            .args(["-isystem", &format!("{prefix}/include"), "-c", JOLT_SOURCE, "-o", &object])
            .status();
        assert!(compiled.is_ok_and(|status| status.success()), "c++ could not compile {JOLT_SOURCE}");
        for argument in [
            object,
            format!("{prefix}/lib/libJolt.so"),
            "-lstdc++".into(),
            format!("-Wl,-rpath,{prefix}/lib"),
        ] {
            println!("cargo::rustc-link-arg={argument}");
        }
    }
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().replace('\x1f', " ");
    println!("cargo::rustc-env=GROUNDLINE_RUSTFLAGS={flags}");
}
