# shellcheck shell=bash
# The commands on the README's first screen, read from it and run as they stand.

# Prints the README's first block of commands.
first_screen() {
    awk '/^```sh$/ { inside = 1; next } inside && /^```/ { exit } inside' README.md
}

as_typed() {
    echo "+ $1"
    bash -euo pipefail -c "$1"
}

step_readme() {
    local commands command
    mapfile -t commands < <(first_screen)
    ((${#commands[@]} > 0))
    for command in "${commands[@]}"; do
        case $command in
            'cargo test '*) echo "The test step runs: $command" ;;
            'cargo add '*)
                in_new_crate bash -c "${command//CHECKOUT/${PWD@Q}}"
                in_crate cargo run
                ;;
            *) as_typed "$command" ;;
        esac
    done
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
