# shellcheck shell=bash
# The npm package and the playground.

# need_modules FOLDER...
need_modules() {
    local folder
    need_debian npm npm
    for folder in "$@"; do
        # npm keeps a record of its last install.
        if [[ $folder/package-lock.json -nt $folder/node_modules/.package-lock.json ]]; then
            install_with npm ci --silent --prefix "$folder"
        fi
    done
}

# wasm-bindgen's types are kept in js/src/wasm, so that this needs no build. The npm step holds them to the crates.
step_typescript() {
    need_modules js playground
    show js/node_modules/.bin/tsc --project js --noEmit
    show js/node_modules/.bin/tsc --project playground
}

step_npm() {
    local tarball
    need_modules js
    need_debian chromium chromium
    use_oldest_rust
    cp -r js/src/wasm "${scratch:?}/types"
    tarball=$(cd js && npm pack --silent --pack-destination "$scratch")
    show diff {"$scratch/types",js/src/wasm}/kernel.d.ts
    show diff {"$scratch/types",js/src/wasm}/readers.d.ts
    show npm test --prefix js
    TARBALL=$scratch/$tarball show node --test js/test/install/tarball.test.js
    show npm run bench --prefix js
}

# Runs the README's command, and then the tests of the page that it built.
step_playground() {
    local command server log=${scratch:?}/log address=
    need_modules js playground
    need_debian chromium chromium
    use_oldest_rust
    command=$(grep '^npm start' README.md)
    touch "$log"
    NO_COLOR=1 setsid bash -c "$command" >"$log" 2>&1 &
    server=$!
    until address=$(grep -om1 'http://localhost:[0-9]*/' "$log"); do
        kill -0 "$server" || { cat "$log" && return 1; }
        sleep 1
    done
    node --eval "fetch('$address').then((page) => page.text()).then(console.log)" >"$scratch/page" || true
    kill -- "-$server"
    show grep -q '<title>groundline playground' "$scratch/page"
    show npm test --prefix playground
}
