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
    show shellcheck --external-sources .ci/run .ci/*.sh .ci/released/saved/write \
        benches/peers/run benches/peers/rustc-native benches/peers/viewshed capi/tests/rustc-asan
}

step_javascript() {
    local modules=$CI_TOOLS/eslint-9-typescript/node_modules
    need_npm eslint-9-typescript eslint@9 @eslint/js@9 globals@16 typescript@6.0 typescript-eslint@8
    NODE_PATH=$modules show "$modules/.bin/eslint" --config .ci/eslint.config.cjs --max-warnings 0
}

step_clippy() {
    show cargo clippy --locked --all-targets --all-features -- -D warnings
}

step_side_clippy() {
    for manifest in "${SIDE_MANIFESTS[@]}"; do
        # One folder for all, so that what they have in common is checked once.
        show cargo clippy --locked --manifest-path "$manifest" --target-dir "$TARGET_DIR/side" \
            --workspace --all-targets --all-features -- -D warnings
    done
}

# document CARGO_ARGUMENT...
document() {
    RUSTDOCFLAGS='-D warnings' show cargo doc --package groundline --package groundline-formats --lib --no-deps "$@"
}

step_docs() {
    document --all-features
}

# lint_alone PACKAGE FEATURE
lint_alone() {
    show cargo clippy --package "$1" --no-default-features --features "$2" -- -D warnings
}

step_features() {
    local readers features feature
    readers=$(from_manifest "*package['features']['readers']" groundline-formats)
    for feature in '' ${readers:?}; do
        lint_alone groundline-formats "$feature"
    done

    # A feature that only passes a reader on leaves the kernel's code as it is with none.
    features=$(from_manifest "*package['features']")
    lint_alone groundline ''
    for feature in $features; do
        if [[ $feature == cli ]] || grep -rqF "feature = \"$feature\"" src; then
            lint_alone groundline "$feature"
        fi
    done
    for feature in $readers; do
        if ! cargo tree --package groundline --no-default-features --features "$feature" --edges normal --depth 1 \
            --format '{lib} ,{f},' | grep "groundline_formats .*,$feature," >/dev/null; then
            echo "groundline's feature $feature does not turn on that of groundline-formats." >&2
            return 1
        fi
    done
    document --no-default-features
}

step_msrv() {
    use_oldest_rust
    show cargo check --locked --all-features
}
