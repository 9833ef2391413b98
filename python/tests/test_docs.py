"""The examples in the documentation run, and assert what they show."""

import doctest
import re
from pathlib import Path

import pytest

import groundline

ROOT = Path(__file__).parents[2]


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = (ROOT / "README.md").read_text("utf-8") + (ROOT / "docs/python.md").read_text("utf-8")
    examples, names = re.findall(r"^```python\n(.*?)^```", pages, re.DOTALL | re.MULTILINE), {}
    assert examples
    for example in examples:
        exec(example, names)


def test_the_packages_docstring_is_right():
    failed, attempted = doctest.testmod(groundline)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("name", groundline.__all__)
def test_all_that_is_public_has_a_docstring(name):
    public = getattr(groundline, name)
    members = [value for key, value in vars(public).items() if not key.startswith("_")]
    functions = [
        member for member in members if callable(member) or isinstance(member, property | classmethod)
    ]
    assert all(documented.__doc__ for documented in [public, *functions])
