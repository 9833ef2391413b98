# shellcheck shell=bash
# The C binding: its header, its tests, and its use from CMake.

C_WARNINGS=(-Wall -Wextra -pedantic -Werror)
FIRST_OUTPUT='y 1 and 3, pitch -0.245 and -0.018'

# Builds the `answers` program, and with it an unoptimised groundline.
CAPI_DEBUG_BUILD=(build --locked --manifest-path capi/Cargo.toml --target-dir "$TARGET_DIR/side" --example answers)

step_capi() {
    local manifest=(--locked --manifest-path capi/Cargo.toml) built=$TARGET_DIR/side/debug
    export CARGO_TARGET_DIR=$TARGET_DIR/side
    need_debian c++ g++
    check_header

    show cargo test "${manifest[@]}" --lib
    show cargo "${CAPI_DEBUG_BUILD[@]}"
    RUSTC_WORKSPACE_WRAPPER=$PWD/capi/tests/rustc-asan show cargo rustc "${manifest[@]}" --lib --crate-type staticlib
    if ! nm "$built/libgroundline_c.a" 2>/dev/null | grep __asan_report_store4 >/dev/null; then
        echo "The library was not built with AddressSanitizer." >&2
        return 1
    fi
    show cc -std=c99 "${C_WARNINGS[@]}" -g -fsanitize=address,undefined -fno-sanitize-recover=all -Icapi/include \
        capi/tests/*.c "$built/libgroundline_c.a" -Wl,--gc-sections -pthread -ldl -lm -o "${scratch:?}/tests"
    (cd "$scratch" && show "$built/examples/answers" && show ./tests)
    show c++ -std=c++17 "${C_WARNINGS[@]}" -fsanitize=address -Icapi/include -x c++ capi/examples/first/main.c \
        -x none "$built/libgroundline_c.a" -Wl,--gc-sections -pthread -ldl -lm -o "$scratch/first"
    "$scratch/first" | grep -Fx "$FIRST_OUTPUT"
    C_LIBRARY=$built/libgroundline_c.a check_release c
}

check_header() {
    local header=capi/include/groundline.h
    # Debian 12's plain cbindgen is too old for Rust 2024. Elsewhere, this builds the same version.
    if apt-cache show cbindgen-web 2>/dev/null | grep '^Version: 0\.29\.' >/dev/null; then
        need_debian cbindgen cbindgen-web
    fi
    need_crate cbindgen 0.29.4
    show cbindgen --quiet --config capi/cbindgen.toml --output "${scratch:?}/groundline.h" capi/src/lib.rs
    if ! diff -u "$header" "$scratch/groundline.h"; then
        echo "$header is stale. The first line of capi/cbindgen.toml makes it again." >&2
        return 1
    fi
    show cc -std=c99 "${C_WARNINGS[@]}" -fsyntax-only -x c "$header"
    show c++ -std=c++17 "${C_WARNINGS[@]}" -fsyntax-only -x c++ "$header"
    # The manual shows the first example whole.
    awk '/^```/ { shown = /c$/; next } shown' docs/c.md | show diff -u - capi/examples/first/main.c
}

# The commands of docs/c.md, and the tests again on what they install.
step_capi_example() {
    local build=${scratch:?}/build prefix=$scratch/prefix example
    export CARGO_TARGET_DIR=$TARGET_DIR/side CFLAGS=${C_WARNINGS[*]} CXXFLAGS=${C_WARNINGS[*]}
    need_debian c++ g++
    need_debian make make
    need_debian cmake cmake
    need_conda entt-3.16 --no-deps entt=3.16

    show cmake -S capi -B "$build"
    show cmake --build "$build"
    show cmake --install "$build" --prefix "$prefix"
    for example in first entt; do
        show cmake -S "capi/examples/$example" -B "$build/$example" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_PREFIX_PATH="$prefix;$CI_TOOLS/entt-3.16"
        show cmake --build "$build/$example"
    done

    "$build/first/first" | grep -Fx "$FIRST_OUTPUT"
    show cmake --build "$build/entt" --target compare | tee "$scratch/compare"
    # One sum of bits, seen twice.
    if [[ ! $(grep -o 'bits [0-9a-f]*$' "$scratch/compare" | uniq -c) =~ ^\ *2\ bits\ [0-9a-f]+$ ]]; then
        echo "The EnTT example and its Rust twin did not give the same bits." >&2
        return 1
    fi

    show cc -std=c99 -I"$prefix/include" capi/tests/*.c "$prefix"/lib*/libgroundline_c.so -pthread -lm -o "$scratch/tests"
    show cargo "${CAPI_DEBUG_BUILD[@]}"
    cd "$scratch" || return
    show "$CARGO_TARGET_DIR/debug/examples/answers"
    # The stack that the manual asks for, in KiB, for every thread.
    ulimit -s 192
    LD_LIBRARY_PATH=$(echo "$prefix"/lib*) show ./tests
}
