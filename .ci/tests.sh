# shellcheck shell=bash
# Steps that run the code on this machine.

step_test() {
    show cargo test --all-features --no-fail-fast
    report_missing_backends
}

# The test profile optimises groundline a little. A game's debug build does not, and its frames are the largest.
step_stack() {
    show cargo test --all-features --profile dev --test stack
}

# The tests cover the back ends that the CPU has.
report_missing_backends() {
    grep -qw avx512f /proc/cpuinfo || not_run "the AVX-512 back end, which this CPU lacks"
    grep -qw avx2 /proc/cpuinfo || not_run "the AVX2 back end on real hardware, which this CPU lacks"
}

# The README's first command must not wait for the test and benchmark tools.
step_first_command() {
    local targets crates
    targets=$(from_manifest "*(t['name'] for t in package['targets'])" groundline-examples)
    crates=$(cargo tree --locked --package groundline-examples --prefix none)
    if ! grep -qw army <<<"$targets" || grep -E '^(criterion|proptest) ' <<<"$crates"; then
        echo "The army example must be in groundline-examples, which must need no test tool." >&2
        return 1
    fi
}

# Builds target/debug/groundline as the tests do. `cargo build` would give its dependencies other features,
# and so compile them all again.
build_tested_command() {
    show cargo test --all-features --test cli --no-run
}

# The one release build that the golden, benches and qemu steps share too.
build_release() {
    show cargo build --release --all-features --bins --examples
}

step_terrains() {
    build_tested_command
    check_terrains "$TARGET_DIR/debug/groundline"
}

step_release_terrains() {
    build_release
    check_terrains "$TARGET_DIR/release/groundline"
}

# Real terrain files with independently computed answers. They are kept outside the repository.
check_terrains() {
    local terrains=${TERRAINS:-../shared/terrains} set status=$NOTHING_RAN
    for set in "$terrains" "$(dirname "$terrains")/more-terrains"; do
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

# Characters wander through the real levels.
step_walks() {
    export TERRAINS=${TERRAINS:-../shared/terrains}
    if [[ ! -d $TERRAINS/files ]]; then
        not_run "the random walks through real levels: there is no $TERRAINS/files"
        return "$NOTHING_RAN"
    fi
    show cargo test --all-features --release --test levels -- --ignored --nocapture
}

step_examples() {
    local examples
    examples=$(from_manifest "*(t['name'] for t in package['targets'])" groundline-examples)
    build_release
    for example in $examples; do
        # Some examples write a file where they are run.
        show env --chdir "${scratch:?}" timeout 120 "$TARGET_DIR/release/examples/$example"
    done
}

step_side_examples() {
    for manifest in examples/*/Cargo.toml; do
        # In side-clippy's folder, where their macros are built already.
        show cargo run --manifest-path "$manifest" --target-dir "$TARGET_DIR/side"
    done
}

step_fuzz() {
    local targets
    need_crate cargo-fuzz 0.13.2
    targets=$(cargo +nightly fuzz list)
    # From an empty corpus, a reader's fuzzer would rarely get past a header.
    show cargo test --all-features --test io -- --ignored write_fuzz_seeds
    # cargo-fuzz's default of one codegen unit would leave all but one core idle.
    show cargo +nightly fuzz build --codegen-units 16
    # A fuzzer uses one core.
    show xargs --max-procs "$(nproc)" -I TARGET \
        cargo +nightly fuzz run --codegen-units 16 TARGET -- -max_total_time=10 -timeout=20 -verbosity=0 <<<"${targets:?}"
}

# Runs each benchmark once, untimed.
step_benches() {
    show cargo bench --all-features --bench '*' -- --test
}

# Fails if a peer disagrees with groundline. Times on a shared machine are only printed.
step_peers() {
    need_conda embree embree=4
    EMBREE_DIR=$CI_TOOLS/embree show benches/peers/run --quick G257 M1 pose whole small town build/G1025
}
