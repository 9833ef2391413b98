# shellcheck shell=bash
# Steps that read the code without running it.

step_format() {
    show rustfmt --check --edition 2024 .ci/user.rs
    for manifest in Cargo.toml $(side_manifests); do
        show cargo fmt --all --check --manifest-path "$manifest"
    done
}

step_shell() {
    need_debian shellcheck shellcheck
    need_debian node nodejs
    show shellcheck --external-sources .ci/run .ci/*.sh benches/peers/run benches/peers/rustc-native
    show node --check .ci/run-wasm.mjs
}

step_clippy() {
    show cargo clippy --locked --all-targets --all-features -- -D warnings
    for manifest in $(side_manifests); do
        # One folder for all, so that what they have in common is checked once.
        show cargo clippy --manifest-path "$manifest" --target-dir "$TARGET_DIR" \
            --workspace --all-targets --all-features -- -D warnings
    done
}

step_docs() {
    export RUSTDOCFLAGS='-D warnings'
    show cargo doc --lib --no-deps --all-features
    show cargo doc --lib --no-deps --no-default-features
}

step_features() {
    local features
    features=$(from_manifest "*package['features']")
    show cargo build --no-default-features
    for feature in '' $features; do
        show cargo clippy --no-default-features --features "$feature" -- -D warnings
    done
}

step_msrv() {
    use_oldest_rust
    show cargo check --locked --all-features
}

# Leaves out blanket impls and unstable marker traits, which come and go with dependencies and nightlies.
list_api() {
    need_crate cargo-public-api 0.52.0
    cargo +nightly public-api --all-features --omit blanket-impls --target-dir "$TARGET_DIR/api" |
        grep -v -E 'core::marker::(Freeze|UnsafeUnpin|StructuralPartialEq) for'
}

step_api() {
    list_api >"${scratch:?}/public-api.txt"
    if ! diff -u .ci/public-api.txt "$scratch/public-api.txt"; then
        echo "The public API has changed. If that is meant and breaks no caller, run: .ci/run update-api" >&2
        return 1
    fi
}

step_update_api() {
    list_api >"${scratch:?}/public-api.txt"
    cp "$scratch/public-api.txt" .ci/public-api.txt
}
