# shellcheck shell=bash
# The same bits everywhere: the golden hashes under each build, CPU and platform.

# native_cargo SUBCOMMAND ARGUMENT...
# The one optimised build that has the readers, the command and the test tools. It is tuned for this CPU, so that it
# serves the golden test too. Other people's crates would be most of its time, so they are not optimised.
native_cargo() {
    RUSTFLAGS='-C target-cpu=native' show cargo "$1" --profile release --all-features --target-dir "$TARGET_DIR/native" \
        --config 'profile.release.package."*".opt-level = 0' "${@:2}"
}

step_native() {
    native_cargo test --test golden -- --nocapture
}

# The test step runs the golden test in a debug build.
step_golden() {
    need_debian qemu-x86_64 qemu-user
    library_flags "${RELEASE_BUILD[@]}" | build_test tests/golden/main.rs -O
    show "${scratch:?}/test" --nocapture
    report_missing_backends
    # Dispatch on older CPUs: Nehalem has no AVX, and Haswell no AVX-512.
    for cpu in Nehalem Haswell; do
        show qemu-x86_64 -cpu "$cpu,check=off" "$scratch/test" --nocapture
    done
}

step_aarch64() {
    local target=aarch64-unknown-linux-gnu
    need_debian qemu-aarch64 qemu-user
    need_debian aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    use_oldest_rust
    library_flags build --release --package groundline --target $target |
        build_test tests/golden/main.rs -O --target $target -C linker=aarch64-linux-gnu-gcc
    show qemu-aarch64 -L /usr/aarch64-linux-gnu "${scratch:?}/test" --nocapture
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
        RUSTFLAGS="-C target-feature=$simd" show cargo test --test golden \
            --package groundline --release --no-default-features --target $target
    done
}
