"""The released docs' Rust programs. $LIBRARY_FLAGS is a file of the flags that link to groundline."""

from pathlib import Path

from programs import blocks, check, for_each, shell


def build_and_run(text):
    # A block that only defines functions has no `main`.
    Path("main.rs").write_text(text if "fn main" in text else text + "fn main() {}", "utf-8")
    shell('rustc --cap-lints allow -C strip=debuginfo "@$LIBRARY_FLAGS" main.rs && ./main')


@for_each(blocks("rust"))
def test_program(program):
    check(program, build_and_run)
