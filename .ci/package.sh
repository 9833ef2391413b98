# shellcheck shell=bash
# The crates as a user gets them: from their packages, and from a git URL.

PACKAGE_LIMIT_KIB=1024

step_package() {
    local patch
    # Verifying would build the packages, as what follows does.
    show cargo package --locked --no-verify --package groundline-formats --package groundline
    unpack groundline-formats
    unpack groundline
    # The packaged groundline asks the registry for groundline-formats.
    patch=(--config "patch.crates-io.groundline-formats.path = '${scratch:?}/groundline-formats'")

    use_as_command --path "$scratch/groundline" "${patch[@]}"
    # Cargo would take an earlier commit's build from the same URL for this one's.
    show cargo clean --target-dir "$TARGET_DIR/user" --package groundline --package groundline-formats
    use_as_command --git "file://$PWD" groundline

    # The command has run each copy's library, and the readme step runs this program, so a check is enough.
    in_new_crate cargo add groundline --path "$scratch/groundline" "${patch[@]}"
    in_crate cargo check "${patch[@]}"
    in_new_crate cargo add groundline --git "file://$PWD"
    in_crate cargo check
}

# unpack PACKAGE
unpack() {
    local archive
    archive=$TARGET_DIR/package/$1-$(from_manifest "package['version']" "$1").crate
    if (($(stat --format %s "$archive") > PACKAGE_LIMIT_KIB * 1024)); then
        echo "$1 is over $PACKAGE_LIMIT_KIB KiB. Its largest files:" >&2
        tar -tvf "$archive" | sort -k3,3nr | sed -n 1,10p >&2
        return 1
    fi
    mkdir "${scratch:?}/$1"
    # With the archive's own dates, cargo would take an earlier run's build for this one's.
    tar --extract --touch --strip-components 1 --file "$archive" --directory "$scratch/$1"
}

# in_new_crate COMMAND...
# Makes a crate outside the checkout, whose program is user.rs, and runs a command there.
in_new_crate() {
    crate=$(mktemp -d -p "${scratch:?}")/game
    cargo new --quiet --vcs none "$crate"
    cp .ci/user.rs "$crate/src/main.rs"
    in_crate "$@"
}

# in_crate COMMAND...
in_crate() {
    (cd "$crate" && CARGO_TARGET_DIR=$TARGET_DIR/user show "$@")
}

# Installs the command and runs it, outside the checkout. The arguments say where it comes from.
use_as_command() (
    cd "$(mktemp -d -p "${scratch:?}")" || exit
    show cargo install --locked --features cli --debug --target-dir "$TARGET_DIR/user" --root . "$@"
    printf 'v 0 0 0\nv 0 0 4\nv 4 4 0\nf 1 2 3\n' >ramp.obj
    height=$(printf 'x,z\n1,1\n' | bin/groundline sample ramp.obj | tail -n 1 | cut -d, -f3,4)
    if [[ ! $height =~ ^hit,1(\.0)?$ ]]; then
        echo "The installed command answered '$height' on a ramp whose height there is 1." >&2
        exit 1
    fi
)
