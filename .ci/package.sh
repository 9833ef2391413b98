# shellcheck shell=bash
# The crate as a user gets it: from its package, and from a git URL.

PACKAGE_LIMIT_KIB=1024

step_package() {
    local version archive unpacked
    version=$(from_manifest "package['version']")
    archive=$TARGET_DIR/package/groundline-$version.crate
    unpacked=${scratch:?}/groundline-$version

    show cargo package --locked
    if (($(stat --format %s "$archive") > PACKAGE_LIMIT_KIB * 1024)); then
        echo "The package is over $PACKAGE_LIMIT_KIB KiB. Its largest files:" >&2
        tar -tvf "$archive" | sort -k3,3nr | sed -n 1,10p >&2
        return 1
    fi
    tar -xf "$archive" -C "$scratch"

    export CARGO_TARGET_DIR=$TARGET_DIR
    use_as_library --path "$unpacked"
    use_as_command --path "$unpacked"
    use_as_library --git "file://$PWD"
    use_as_command --git "file://$PWD" groundline
}

# Runs the main job in a new crate outside the checkout. The arguments say where groundline comes from.
use_as_library() {
    local crate
    crate=$(mktemp -d -p "${scratch:?}")/game
    cargo new --quiet --vcs none "$crate"
    cp .ci/user.rs "$crate/src/main.rs"
    show cargo add --quiet --manifest-path "$crate/Cargo.toml" groundline "$@"
    show cargo run --manifest-path "$crate/Cargo.toml"
}

use_as_command() {
    local root height
    root=$(mktemp -d -p "${scratch:?}")
    show cargo install --debug --features cli --root "$root" "$@"
    printf 'v 0 0 0\nv 0 0 4\nv 4 4 0\nf 1 2 3\n' >"$root/ramp.obj"
    height=$(printf 'x,z\n1,1\n' | "$root/bin/groundline" sample "$root/ramp.obj" | tail -n 1 | cut -d, -f3,4)
    if [[ ! $height =~ ^hit,1(\.0)?$ ]]; then
        echo "The installed command answered '$height' on a ramp whose height there is 1." >&2
        return 1
    fi
}
