"""The programs in the released docs, read from the git history, and those that were broken on purpose."""

import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

# The last release. Move it, and empty BROKEN, when a new one is made.
RELEASE = "0eae498"
ROOT = Path(__file__).parents[2]


class Program(NamedTuple):
    name: str  # PAGE:LINE in the release
    text: str


class Upgrade(NamedTuple):
    """Words from an entry in CHANGELOG.md, and that entry's upgrade step as a replacement in the program."""

    entry: str
    old: str
    new: str


# By the name of the program.
BROKEN: dict[str, Upgrade] = {}


def git(*arguments: str) -> str:
    done = subprocess.run(["git", "-C", ROOT, *arguments], stdout=subprocess.PIPE, encoding="utf-8")
    assert done.returncode == 0, f"cannot read {RELEASE}; in a shallow clone, run `git fetch --unshallow`"
    return done.stdout


def page(path: str) -> str:
    return git("show", f"{RELEASE}:{path}")


def blocks(language: str) -> list[Program]:
    paths = git("ls-tree", "--name-only", RELEASE, "README.md", "docs/").split()
    pages = {path: page(path) for path in paths if path.endswith(".md")}
    found = [
        Program(f"{path}:{len(text[: block.start(1)].splitlines()) + 1}", block[1])
        for path, text in pages.items()
        for block in re.finditer(rf"^```{language}(?:,\w+)*\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    ]
    assert found, f"the release's docs have no block of {language}"
    return found


def command_lines() -> list[Program]:
    lines = []
    for block in blocks("sh"):
        path, start = block.name.split(":")
        for number, line in enumerate(block.text.splitlines(), int(start)):
            lines.append(Program(f"{path}:{number}", line))
    return [line for line in lines if line.text]


def for_each(programs: list[Program]) -> pytest.MarkDecorator:
    assert programs
    return pytest.mark.parametrize("program", programs, ids=[program.name for program in programs])


def shell(line: str) -> str:
    """Runs a line and gives its output."""
    command = ["bash", "-o", "pipefail", "-c", line]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", timeout=300).stdout


def check(program: Program, run: Callable[[str], object]) -> None:
    """A program must run. One that was broken on purpose must not, and must run after its upgrade step."""
    upgrade = BROKEN.get(program.name)
    if upgrade is None:
        run(program.text)
        return
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text("utf-8").split())
    assert upgrade.entry in changelog, f"CHANGELOG.md does not say: {upgrade.entry}"
    with pytest.raises((subprocess.CalledProcessError, AssertionError)):
        run(program.text)
    run(program.text.replace(upgrade.old, upgrade.new))
    pytest.xfail(f"broken on purpose; see CHANGELOG.md: {upgrade.entry}")
