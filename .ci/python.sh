# shellcheck shell=bash
# The Python package: its lints and tests, and the four ways to install it.

# The linters are pinned, since a new version brings new rules.
PYTHON_TOOLS=('maturin[zig]' mypy==2.5.0 pillow pyproj ruff==0.17.8)

# Switches this step to an environment with the tools and all the package's extras, but not the package.
use_python_tools() {
    local venv=$CI_TOOLS/python wanted
    wanted=$(python3 -c "
import sys, tomllib
project = tomllib.load(open('python/pyproject.toml', 'rb'))['project']
print(*sum(project['optional-dependencies'].values(), project['dependencies'] + sys.argv[1:]), sep='\n')
" "${PYTHON_TOOLS[@]}")
    if [[ ! -e $venv/complete || $(<"$venv/complete") != "$wanted" ]]; then
        install_with python3 -m venv "$venv"
        install_with "$venv/bin/pip" install --quiet --no-compile --requirement <(echo "$wanted")
        echo "$wanted" >"$venv/complete"
    fi
    export PATH=$venv/bin:$PATH
}

# Builds a wheel in $scratch/wheel, and lets this step's Python import it from $scratch/site.
build_wheel() {
    # The folder of the other side crates, so that their dependencies are built once.
    export CARGO_TARGET_DIR=$TARGET_DIR/side
    show maturin build --locked --profile dev --manifest-path python/Cargo.toml --out "${scratch:?}/wheel"
    pip install --quiet --no-deps --target "$scratch/site" "$scratch"/wheel/*.whl
    export PYTHONPATH=$scratch/site
}

step_python() {
    use_python_tools
    show ruff check --no-cache
    show ruff format --no-cache --check
    build_wheel
    export MYPY_CACHE_DIR=$TARGET_DIR/mypy
    show mypy --config-file python/pyproject.toml python/package/groundline
    (cd "$scratch" && show python -m mypy.stubtest groundline._native)
    show pytest --quiet -p no:cacheprovider python/tests
    check_release python
}

step_python_installs() {
    local checkout=$PWD
    use_python_tools
    build_wheel
    show maturin sdist --manifest-path python/Cargo.toml --out "$scratch/sdist"
    (
        cd "$scratch" || exit
        show python "$checkout/python/examples/mujoco_scan.py"
        show python "$checkout/python/examples/track_profile.py"
        # Only to see that it runs and that both sides agree: this build is not optimised.
        show python "$checkout/python/benches/peers.py" --rounds 1
    )

    unset PYTHONPATH
    awk '/^```python/ { inside = 1; next } inside && /^```/ { exit } inside' README.md docs/python.md \
        >"$scratch/first.py"
    grep -q groundline "$scratch/first.py"
    # maturin refuses this tag for a library that needs a later glibc.
    show maturin build --locked --profile dev --zig --compatibility manylinux2014 \
        --manifest-path python/Cargo.toml --out "$scratch/manylinux"
    use_from_pip "$scratch"/manylinux/*manylinux2014*.whl
    use_from_pip ./python
    use_from_pip "$scratch"/sdist/*.tar.gz
    use_from_pip "git+file://$checkout#subdirectory=python"
}

# use_from_pip REQUIREMENT
# Runs the first example in a clean environment outside the checkout.
use_from_pip() {
    local venv=${scratch:?}/venv status=0
    python3 -m venv --clear "$venv"
    MATURIN_PEP517_ARGS='--profile dev' show "$venv/bin/pip" install --quiet --no-cache-dir --no-compile "$1" ||
        status=$?
    # Every copy of the crate writes its library to one path, where cargo would take it for another copy's.
    cargo clean --quiet --manifest-path python/Cargo.toml --package groundline-python
    ((status == 0))
    (cd "$scratch" && show "$venv/bin/python" first.py)
}
