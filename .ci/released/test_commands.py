"""The released docs' command lines and options, against the `groundline` on the PATH."""

import csv
import re
from pathlib import Path

import pytest
from programs import Program, check, command_lines, for_each, page, shell

# Lines that need a checkout and a build of their own, by how they start, and the step that does their work.
ELSEWHERE = {
    "cargo add": "readme",
    "cargo install": "package",
    "cargo run": "examples",
    "cargo test": "test",
    "cmake": "capi-example",
    "pip": "python-installs",
    "pytest": "python",
    "python -c": "python",
    "python python/examples/": "python-installs",
}
OPTION = r"--[a-z][a-z-]+"


def run(line):
    output = shell(line)
    if named := re.search(r" -o (\S+)", line):
        output = Path(named[1]).read_text("latin-1")
    assert output or " plot " in line
    if re.search("groundline (sample|cast) ", line):
        assert [row["status"] for row in csv.DictReader(output.splitlines())] == ["hit"]


@for_each(command_lines())
def test_line(program):
    for start, step in ELSEWHERE.items():
        if program.text.startswith(start):
            pytest.skip(f"{program.name}, `{start}`: left to `.ci/run {step}`")
    check(program, run)


def released_options():
    prose = re.sub(r"^cargo .*", "", page("docs/command-line.md"), flags=re.MULTILINE)
    return [Program(option, option) for option in sorted(set(re.findall(OPTION, prose)))]


@pytest.fixture(scope="module")
def options():
    commands = ("info", "plot", "sample", "cast", "convert", "normals", "bench")
    helps = "".join(shell(f"groundline help {command}") for command in commands)
    return re.findall(rf"^ +(?:-\w, )?({OPTION})", helps, re.MULTILINE)


@for_each(released_options())
def test_option(program, options):
    def is_offered(option):
        assert option in options

    check(program, is_offered)
