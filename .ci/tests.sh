# shellcheck shell=bash
# Steps that run the code on this machine.

step_test() {
    show cargo test --all-features
    report_missing_backends
}

# The tests cover the back ends that the CPU has.
report_missing_backends() {
    grep -qw avx512f /proc/cpuinfo || not_run "the AVX-512 back end, which this CPU lacks"
    grep -qw avx2 /proc/cpuinfo || not_run "the AVX2 back end on real hardware, which this CPU lacks"
}

# Real terrain files with independently computed answers. They are kept outside the repository.
step_terrains() {
    local check=${TERRAINS:-../shared/terrains}/check
    show cargo build --release --all-features
    if [[ ! -e $check ]]; then
        not_run "the check against real terrain files: there is no $check"
        return "$NOTHING_RAN"
    fi
    show python3 "$check" "$TARGET_DIR/release/groundline"
}

step_examples() {
    local examples
    examples=$(from_manifest "*(t['name'] for t in package['targets'] if t['kind'] == ['example'])")
    show cargo build --release --all-features --examples
    for example in $examples; do
        # Some examples write a file where they are run.
        show env --chdir "${scratch:?}" timeout 120 "$TARGET_DIR/release/examples/$example"
    done
    for manifest in $(side_manifests | grep ^examples/); do
        show cargo run --manifest-path "$manifest" --target-dir "$TARGET_DIR"
    done
}

step_fuzz() {
    local targets
    need_crate cargo-fuzz 0.13.2
    targets=$(cargo +nightly fuzz list)
    # cargo-fuzz's default of one codegen unit would leave all but one core idle.
    show cargo +nightly fuzz build --codegen-units 16
    for target in $targets; do
        show cargo +nightly fuzz run --codegen-units 16 "$target" -- -max_total_time=10 -timeout=20 -verbosity=0
    done
}

# Runs each benchmark once, untimed.
step_benches() {
    show cargo bench --all-features --bench '*' -- --test
}

# Fails if a peer disagrees with groundline. Times on a shared machine are only printed.
step_peers() {
    need_conda embree embree=4
    EMBREE_DIR=$CI_TOOLS/embree show benches/peers/run --quick G257 M1 pose small
}
