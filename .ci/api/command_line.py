"""Fails if the command NOW refuses a subcommand, flag or value that the command RELEASED takes.

usage: command_line.py RELEASED NOW

Subcommands, flags and defaults are read from the help. Values are tried on both commands, since many flags
have parsers of their own, whose values the help does not list.
"""

import re
import subprocess
import sys
from collections.abc import Iterator

Subcommand = tuple[str, ...]

# Tried for every flag, with the words of its released help and of its released error message.
COMMON_VALUES = "0 1 -1 0.5 100 8192 1,2 -1,2 1,2,3 -1,2,3 1,2,3,4 . , ; dot \\t"
NONSENSE = "no-such-value"
FLAG = re.compile(r"^ {2,6}(?:(-\w), )?(--[\w-]+)( <[^>]+>)?(.*(?:\n(?: {7,}.*)?$)*)", re.MULTILINE)


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)


def try_value(
    program: str, subcommand: Subcommand, flag: str, value: str
) -> subprocess.CompletedProcess[str]:
    """clap parses the value before it meets `--help`, which then ends the command with no work done."""
    return run(program, *subcommand, flag, value, "--help")


def helps(program: str) -> dict[Subcommand, str]:
    """The help of the command itself and of each subcommand."""
    top = run(program, "--help").stdout
    names = re.findall(r"^  (\w[\w-]*)", top.split("Commands:\n")[1].split("\n\n")[0], re.MULTILINE)
    return {(): top} | {(name,): run(program, name, "--help").stdout for name in names if name != "help"}


def facts(pages: dict[Subcommand, str]) -> Iterator[str]:
    for subcommand, page in pages.items():
        name = " ".join(["groundline", *subcommand])
        usage = re.search(r"^Usage: \S+(.*)", page, re.MULTILINE)[1].replace("[OPTIONS]", "")
        yield f"{name} needs only {re.findall(r'--[a-z-]+', usage)} and {usage.count('<')} values"
        for count in range(usage.count("[")):
            yield f"{name} takes optional argument {count + 1}"
        for short, long, value, text in FLAG.findall(page):
            yield f"{name} {long}{' VALUE' if value else ''}"
            if short:
                yield f"{name} {short} means {long}"
            # A default of several words is prose, which may be reworded.
            for default in re.findall(r"\[default:\s+(\S+)\]", text):
                yield f"{name} {long} defaults to {default}"


def released_values(program: str, pages: dict[Subcommand, str]) -> Iterator[tuple[Subcommand, str, str]]:
    """Each (subcommand, flag, value) that the release takes. A flag that subcommands share is tried once."""
    seen = set()
    for subcommand, page in pages.items():
        for _, flag, value_name, text in FLAG.findall(page):
            key = (flag, value_name, *text.split())
            if not value_name or key in seen:
                continue
            seen.add(key)
            refusal = try_value(program, subcommand, flag, NONSENSE)
            if refusal.returncode == 0:
                yield subcommand, flag, NONSENSE
                continue
            words = re.findall(r"\w[\w.-]*", f"{value_name} {text} {refusal.stderr.splitlines()[0]}")
            for value in sorted({*words, *COMMON_VALUES.split()}):
                if try_value(program, subcommand, flag, value).returncode == 0:
                    yield subcommand, flag, value
                    if (
                        value.islower()
                        and try_value(program, subcommand, flag, value.upper()).returncode == 0
                    ):
                        yield subcommand, flag, value.upper()


def main() -> None:
    released_program, program = sys.argv[1:]
    pages = helps(released_program)
    released, values = set(facts(pages)), list(released_values(released_program, pages))
    if not any(value == "terrarium" for _, _, value in values):
        sys.exit("The release's values were not found.")

    lost = sorted(released - set(facts(helps(program))))
    for subcommand, flag, value in values:
        if try_value(program, subcommand, flag, value).returncode != 0:
            lost.append(
                " ".join(["groundline", *subcommand, flag, "ANY TEXT" if value == NONSENSE else value])
            )
    if lost:
        sys.exit("\n    ".join(["The released command took these, which are gone or changed:", *lost]))
    print(
        f"All {len(released)} facts about the released command hold, and it takes all {len(values)} values."
    )


main()
