# shellcheck shell=bash
# Whatever a release offered, it offers for ever. Both sides are built from source, so there is no list to update.

# The last release. Move it only when a new one is made.
RELEASED=99734ed

step_api() {
    local released=$TARGET_DIR/released-$RELEASED status=0
    need_crate cargo-public-api 0.52.0
    export CARGO_TARGET_DIR=$TARGET_DIR
    unpack_release "$released"

    # As build_tested_command, whose dependencies it shares, but with no time spent on optimising.
    show cargo test --manifest-path "$released/Cargo.toml" --all-features --test cli --no-run \
        --config profile.test.package.groundline.opt-level=0
    cp "$TARGET_DIR/debug/groundline" "${scratch:?}/released-groundline"
    build_tested_command

    show python3 .ci/api/rust.py "$released" . "$TARGET_DIR/api" || status=1
    show python3 .ci/api/command_line.py "$scratch/released-groundline" "$TARGET_DIR/debug/groundline" || status=1
    return "$status"
}

# unpack_release FOLDER
unpack_release() {
    if ! git cat-file -e "$RELEASED^{commit}"; then
        echo "The released commit $RELEASED is not in this clone. If it is shallow, run: git fetch --unshallow" >&2
        return 1
    fi
    mkdir -p "$1"
    # Cargo tells two copies of a package apart only by their versions. Under one version, it would take one
    # copy's build for the other's, and the check would compare a release with itself.
    git archive "$RELEASED" | tar -x -C "$1"
    sed -i '0,/^version = .*/s//version = "0.0.0-released"/' "$1/Cargo.toml"
    # Keeps cargo from looking for a workspace in the folders above.
    grep -q '^\[workspace\]' "$1/Cargo.toml" || echo '[workspace]' >>"$1/Cargo.toml"
}
