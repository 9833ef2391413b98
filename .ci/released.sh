# shellcheck shell=bash
# What users of the release rely on: the programs in its docs, and the files that it saved.

# check_release PART...
# Runs .ci/released/test_PART.py. Each part is run by the step that builds what it needs.
check_release() {
    local files=("${@/#/.ci/released/test_}")
    use_python_tools
    # -rsx names each program that is not run here, or was broken on purpose.
    PYTHONDONTWRITEBYTECODE=1 show pytest --quiet -rsxfE --tb=short -p no:cacheprovider "${files[@]/%/.py}"
}

step_released() {
    export LIBRARY_FLAGS=${scratch:?}/flags PATH=$scratch:$PATH
    library_flags "${TESTED_BUILD[@]}" >"$LIBRARY_FLAGS"
    cp "$TARGET_DIR/debug/groundline" "$scratch"
    check_release rust commands saved
}
