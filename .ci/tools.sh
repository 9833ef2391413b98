# shellcheck shell=bash
# What the steps share: installing tools, and facts read from cargo.

CI_TOOLS=${CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/groundline-ci}
TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

# The crates that stand outside the workspace, because they need more than Rust or their dependencies are heavy.
# They have one dev profile, so that they can share builds of their dependencies.
# shellcheck disable=SC2034
SIDE_MANIFESTS=({python,capi,js/wasm,fuzz,benches/peers}/Cargo.toml examples/*/Cargo.toml)

# The exit status of a step that could check nothing.
export NOTHING_RAN=77

# Names a check that could not be made, here and in the summary.
not_run() {
    echo "    NOT RUN: $*" | tee -a "${scratch:?}/not-run"
}

show() {
    echo "+ $*"
    "$@"
}

# Runs an installer. They take turns, since apt-get fails when another is running.
install_with() {
    mkdir -p "$CI_TOOLS"
    flock "$CI_TOOLS/lock" "$@"
}

# need_debian COMMAND PACKAGE...
need_debian() {
    command -v "$1" >/dev/null && return
    shift
    install_with apt-get update -qq
    DEBIAN_FRONTEND=noninteractive install_with apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

# need_conda FOLDER ARGUMENT...
need_conda() {
    local prefix=$CI_TOOLS/$1
    shift
    [[ -e $prefix/complete ]] && return
    install_with micromamba create -q -y -p "$prefix" -c conda-forge "$@"
    touch "$prefix/complete"
}

# need_crate NAME VERSION
need_crate() {
    PATH=$CI_TOOLS/bin:$PATH
    command -v "$1" >/dev/null || cargo install --quiet --debug --locked --root "$CI_TOOLS" "$1@$2"
}

# need_npm FOLDER PACKAGE...
need_npm() {
    local prefix=$CI_TOOLS/$1
    shift
    [[ -e $prefix/complete ]] && return
    need_debian npm npm
    install_with npm install --silent --prefix "$prefix" "$@"
    touch "$prefix/complete"
}

# from_manifest EXPRESSION [PACKAGE]
# Prints a Python expression of `package`, which is an entry in `cargo metadata`: groundline's by default.
from_manifest() {
    cargo metadata --no-deps --format-version 1 | python3 -c "
import json, sys
package = next(p for p in json.load(sys.stdin)['packages'] if p['name'] == '${2:-groundline}')
print($1)"
}

# library_flags CARGO_ARGUMENT...
# Runs cargo, and prints the flags, one a line, that let rustc compile a program against the groundline of that build,
# and its rayon if it has that.
library_flags() {
    echo "+ cargo $*" >&2
    cargo "$@" --message-format json-render-diagnostics | python3 -c "
import json, pathlib, sys
built = [message for message in map(json.loads, sys.stdin) if message['reason'] == 'compiler-artifact']
[library] = (crate for crate in built if crate['target']['name'] == 'groundline' and not crate['executable'])
print('--edition=2024', '--extern=groundline=' + library['filenames'][0], sep='\n')
for crate in built:
    if crate['target']['name'] == 'rayon':
        print('--extern=rayon=' + crate['filenames'][0])
for feature in library['features']:
    print(f'--cfg=feature=\"{feature}\"')
for folder in {pathlib.Path(file).parent for crate in built for file in crate['filenames']}:
    print(f'-Ldependency={folder}')"
}

# Switches this step to the declared rust-version, with the standard libraries of the other platforms.
use_oldest_rust() {
    local version
    version=$(from_manifest "package['rust_version']")
    need_conda "rust-$version" --no-deps \
        {rust,rust-std-{x86_64-unknown-linux-gnu,aarch64-unknown-linux-gnu,wasm32-unknown-unknown}}"=$version"
    export PATH=$CI_TOOLS/rust-$version/bin:$PATH CARGO_TARGET_DIR=$TARGET_DIR/rust-$version
    rustc --version | grep -F "rustc $version"
}
