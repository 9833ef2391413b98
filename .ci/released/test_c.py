"""The released docs' C programs. $C_LIBRARY is today's static library, built with AddressSanitizer."""

from pathlib import Path
from shlex import quote

from programs import ROOT, blocks, check, for_each, shell


def build_and_run(text):
    Path("main.c").write_text(text, "utf-8")
    include = quote(str(ROOT / "capi/include"))
    shell(f'cc -std=c99 -Werror -fsanitize=address -I{include} main.c "$C_LIBRARY" -pthread -ldl -lm')
    assert shell("./a.out") == "y 1 and 3, pitch -0.245 and -0.018\n"


@for_each(blocks("c"))
def test_program(program):
    check(program, build_and_run)
