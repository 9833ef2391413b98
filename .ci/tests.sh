# shellcheck shell=bash
# Steps that run the code on this machine.

# The build that the README's first command makes.
RELEASE_BUILD=(build --release --examples)

# Builds the library and target/debug/groundline as the tests do. `cargo build` would give their dependencies other
# features, and so compile them all again.
TESTED_BUILD=(test --all-features --test cli --no-run)

step_test() {
    local command
    command=$(first_screen | grep '^cargo test ')
    as_typed "$command"
    report_missing_backends
}

# build_test FILE RUSTC_ARGUMENT... <LIBRARY_FLAGS
# Compiles a test that needs only groundline to $scratch/test, against a build that is already made. `cargo test`
# would first build every test and benchmark tool, and with their features the kernel again.
build_test() {
    cat >"${scratch:?}/flags"
    show rustc --test "$@" "@$scratch/flags" -o "$scratch/test"
}

# The test profile optimises groundline a little. A game's debug build does not, and its frames are the largest.
step_stack() {
    library_flags "${CAPI_DEBUG_BUILD[@]}" | build_test tests/stack.rs
    show "$scratch/test"
}

step_release_stack() {
    library_flags "${RELEASE_BUILD[@]}" | build_test tests/stack.rs -O
    show "$scratch/test"
}

# The tests cover the back ends that the CPU has.
report_missing_backends() {
    grep -qw avx512f /proc/cpuinfo || not_run "the AVX-512 back end, which this CPU lacks"
    grep -qw avx2 /proc/cpuinfo || not_run "the AVX2 back end on real hardware, which this CPU lacks"
}

step_terrains() {
    show cargo "${TESTED_BUILD[@]}"
    check_terrains "$TARGET_DIR/debug/groundline"
}

# Coordinate systems against PROJ, and saved and packed files against GDAL.
step_maps() {
    show cargo "${TESTED_BUILD[@]}"
    cp "$TARGET_DIR/debug/groundline" "${scratch:?}"
    use_python_tools
    # -rP shows how many systems were refused.
    PATH=$scratch:$PATH PYTHONDONTWRITEBYTECODE=1 show pytest --quiet -rPfE --tb=short -p no:cacheprovider .ci/maps
}

step_release_terrains() {
    native_cargo test --test golden --no-run
    check_terrains "$TARGET_DIR/native/release/groundline"
}

# Real terrain files with independently computed answers. They are kept outside the repository.
check_terrains() {
    local terrains=${TERRAINS:-../shared/terrains} set status=$NOTHING_RAN
    for set in "$terrains" "$(dirname "$terrains")"/{more-terrains,maps}; do
        if [[ ! -e $terrains/check || ! -e $set/cases.tsv ]]; then
            not_run "the check against real terrain files: there is no $set, or no $terrains/check"
        elif ! show python3 "$terrains/check" "$1" --set "$set"; then
            status=1
        elif ((status != 1)); then
            status=0
        fi
    done
    return "$status"
}

# A character's properties on a million moves each; then characters wander through the real levels.
step_walks() {
    native_cargo test --test motion -- --ignored
    export TERRAINS=${TERRAINS:-../shared/terrains}
    if [[ ! -d $TERRAINS/files ]]; then
        not_run "the random walks through real levels: there is no $TERRAINS/files"
        return "$NOTHING_RAN"
    fi
    native_cargo test --test levels -- --ignored --nocapture
}

step_examples() {
    local examples
    examples=$(from_manifest "*(t['name'] for t in package['targets'])" groundline-examples)
    show cargo "${RELEASE_BUILD[@]}"
    for example in $examples; do
        # Some examples write a file where they are run.
        show env --chdir "${scratch:?}" timeout 120 "$TARGET_DIR/release/examples/$example"
    done
}

step_side_examples() {
    for manifest in examples/*/Cargo.toml; do
        # In side-clippy's folder, where their macros are built already.
        show cargo run --locked --manifest-path "$manifest" --target-dir "$TARGET_DIR/side"
    done
}

step_fuzz() {
    local targets
    need_crate cargo-fuzz 0.13.2
    targets=$(cargo +nightly fuzz list)
    # From an empty corpus, a reader's fuzzer would rarely get past a header.
    show cargo test --all-features --test io -- --ignored write_fuzz_seeds
    for target in $targets; do
        [[ $target != read_* ]] || compgen -G "fuzz/corpus/$target/*" >/dev/null || {
            echo "The fuzz target $target has no seeds." >&2
            return 1
        }
    done
    # cargo-fuzz's default of one codegen unit would leave all but one core idle.
    show cargo +nightly fuzz build --codegen-units 16
    # A fuzzer uses one core.
    show xargs --max-procs "$(nproc)" -I TARGET \
        cargo +nightly fuzz run --codegen-units 16 TARGET -- -max_total_time=10 -timeout=20 -verbosity=0 <<<"${targets:?}"
}

# Runs each benchmark once, untimed.
step_benches() {
    native_cargo bench --bench '*' -- --test
}

# Fails if a peer disagrees with groundline. The times are not checked, so link-time optimisation is left out:
# do not quote them.
step_peers() {
    need_conda embree embree=4
    need_conda jolt jolt-physics=5.5
    need_debian c++ g++
    export EMBREE_DIR=$CI_TOOLS/embree JOLT_DIR=$CI_TOOLS/jolt CARGO_PROFILE_RELEASE_LTO=off
    show benches/peers/run --quick G257 M1 pose whole small town valley/heights valley/sight build/G1025
}
