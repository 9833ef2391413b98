"""The released docs' Python programs, against the groundline that `python` imports."""

from pathlib import Path

from programs import Program, blocks, check, command_lines, for_each, shell


def pages():
    """A page's blocks build on each other, so they are one program."""
    texts = {}
    for block in blocks("python"):
        path = block.name.partition(":")[0]
        texts[path] = texts.get(path, "") + block.text
    return [Program(*item) for item in texts.items()]


def run(text):
    Path("main.py").write_text(text, "utf-8")
    shell("python main.py")


@for_each(pages())
def test_page(program):
    check(program, run)


@for_each([line for line in command_lines() if line.text.startswith("python -c")])
def test_command_line(program):
    check(program, shell)
