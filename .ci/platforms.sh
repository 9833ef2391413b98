# shellcheck shell=bash
# The same bits everywhere: the golden hashes under each build, CPU and platform.

# golden CARGO_ARGUMENT...
golden() {
    show cargo test --test golden "$@" -- --nocapture
}

# For a build of its own. The test tools are most of its time, and the golden test calls none of them.
lean_golden() {
    golden --package groundline --release --config 'profile.release.package."*".opt-level = 0' "$@"
}

# The test step runs the golden test in a debug build.
step_golden() {
    golden --all-features --release
    show cargo test --all-features --release --test stack
    report_missing_backends
}

step_native() {
    RUSTFLAGS='-C target-cpu=native' lean_golden --target-dir "$TARGET_DIR/native"
}

# Dispatch on older CPUs: Nehalem has no AVX, and Haswell no AVX-512.
step_qemu() {
    need_debian qemu-x86_64 qemu-user
    for cpu in Nehalem Haswell; do
        golden --all-features --release --config "target.'cfg(all())'.runner = 'qemu-x86_64 -cpu $cpu,check=off'"
    done
}

step_aarch64() {
    need_debian qemu-aarch64 qemu-user
    need_debian aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    use_oldest_rust
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
    lean_golden --target aarch64-unknown-linux-gnu
}

step_wasm() {
    local target=wasm32-unknown-unknown runner=$PWD/.ci/run-wasm.mjs
    need_debian node nodejs
    use_oldest_rust

    # Tests print nothing on this target, so first see that a failure would be noticed.
    echo '#[test] fn fails() { panic!() }' | rustc --test --target $target -o "${scratch:?}/fails.wasm" -
    if node "$runner" "$scratch/fails.wasm" 2>/dev/null; then
        echo "A failing test passed under $runner" >&2
        return 1
    fi

    export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node $runner"
    for simd in -simd128 +simd128; do
        echo "With $simd:"
        RUSTFLAGS="-C target-feature=$simd" golden --package groundline --release --no-default-features --target $target
    done
}
