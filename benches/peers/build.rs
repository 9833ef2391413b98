//! Tells the linker where Embree is, and the program which flags groundline was given.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=EMBREE_DIR");
    if let Ok(prefix) = env::var("EMBREE_DIR") {
        println!("cargo::rustc-link-search=native={prefix}/lib");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{prefix}/lib");
    }
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().replace('\x1f', " ");
    println!("cargo::rustc-env=GROUNDLINE_RUSTFLAGS={flags}");
}
