# shellcheck shell=bash
# Steps that read the code without running it.

step_format() {
    show rustfmt --check --edition 2024 .ci/user.rs
    for manifest in Cargo.toml "${SIDE_MANIFESTS[@]}"; do
        show cargo fmt --all --check --manifest-path "$manifest"
    done
}

step_shell() {
    need_debian shellcheck shellcheck
    need_debian node nodejs
    show shellcheck --external-sources .ci/run .ci/*.sh benches/peers/run benches/peers/rustc-native capi/tests/rustc-asan
    show node --check .ci/run-wasm.mjs
}

step_clippy() {
    show cargo clippy --locked --all-targets --all-features -- -D warnings
}

step_side_clippy() {
    for manifest in "${SIDE_MANIFESTS[@]}"; do
        # One folder for all, so that what they have in common is checked once.
        show cargo clippy --manifest-path "$manifest" --target-dir "$TARGET_DIR/side" \
            --workspace --all-targets --all-features -- -D warnings
    done
}

step_docs() {
    export RUSTDOCFLAGS='-D warnings'
    show cargo doc --package groundline --lib --no-deps --all-features
    show cargo doc --package groundline --lib --no-deps --no-default-features
}

step_features() {
    local features
    features=$(from_manifest "*package['features']")
    show cargo build --package groundline --no-default-features
    for feature in '' $features; do
        show cargo clippy --package groundline --no-default-features --features "$feature" -- -D warnings
    done
}

step_msrv() {
    use_oldest_rust
    show cargo check --locked --all-features
}
