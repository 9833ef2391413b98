"""Fails if the crate in NOW lacks anything that the crate in RELEASED offers to Rust code.

usage: rust.py RELEASED NOW TARGET_DIR

Each side becomes a set of facts, one a line. Every released fact must still hold, and new ones are welcome.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# These come and go with nightlies, and stable code cannot name them.
UNSTABLE_TRAITS = re.compile(r"core::marker::(Freeze|UnsafeUnpin|StructuralPartialEq) for")
OWN_PATH = re.compile(r"\b(groundline(?:::[a-z_][a-z_0-9]*)*)::[A-Z]\w*")


def cargo(folder: Path, *arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments], cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def signatures(listing: str) -> Iterator[str]:
    """The lines of cargo-public-api, less what no caller can see."""
    modules = set(re.findall(r"^pub mod (\S+)", listing, re.MULTILINE))
    for line in listing.splitlines():
        if UNSTABLE_TRAITS.search(line):
            continue
        # A sealed trait's supertraits lie in private modules, and may be moved, renamed or split.
        line = OWN_PATH.sub(lambda path: path[0] if path[1] in modules else "(private)", line)
        line = re.sub(r"( \+ \(private\))+", "", line)
        # A tuple struct whose fields are all private.
        line = re.sub(r"^(.*pub struct .*)\(_(, _)*\)$", r"\1", line)
        yield line
        # A function may become const.
        yield line.replace("pub const fn ", "pub fn ")


def shapes(listing: str, index: dict[str, Any]) -> Iterator[str]:
    """What a signature does not show: discriminants, dyn compatibility, and lists that must not grow."""

    def items(ids: list[int]) -> list[dict[str, Any]]:
        return [index[str(id)] for id in ids]

    def closed_fields(name: str, item: dict[str, Any], kind: dict[str, Any] | str) -> Iterator[str]:
        fields = kind.get("plain") or kind.get("struct") if isinstance(kind, dict) else None
        if fields and not fields["has_stripped_fields"] and "non_exhaustive" not in item["attrs"]:
            yield f"{name} has only the fields {sorted(field['name'] for field in items(fields['fields']))}"

    # The index also has the types that only a sealed trait mentions.
    public = set(re.findall(r"pub (?:struct|enum|trait) groundline(?:::\w+)*::(\w+)", listing))
    for item in index.values():
        name, ((kind, inner),) = item["name"], item["inner"].items()
        if item["crate_id"] != 0 or name not in public:
            continue
        if kind == "trait" and inner["is_dyn_compatible"]:
            yield f"dyn {name} is a type"
        elif kind == "struct":
            yield from closed_fields(name, item, inner["kind"])
        elif kind == "enum":
            variants = [(variant, variant["inner"]["variant"]) for variant in items(inner["variants"])]
            if "non_exhaustive" not in item["attrs"]:
                yield f"{name} has only the variants {sorted(variant['name'] for variant, _ in variants)}"
            can_be_cast, value = all(body["kind"] == "plain" for _, body in variants), -1
            for variant, body in variants:
                value = int(body["discriminant"]["value"]) if body["discriminant"] else value + 1
                if can_be_cast:
                    yield f"{name}::{variant['name']} as isize == {value}"
                yield from closed_fields(f"{name}::{variant['name']}", variant, body["kind"])


def features(folder: Path) -> Iterator[str]:
    packages = json.loads(cargo(folder, "metadata", "--no-deps", "--format-version=1"))["packages"]
    table = next(package["features"] for package in packages if package["name"] == "groundline")

    def turned_on_by(feature: str) -> set[str]:
        return {feature}.union(*(turned_on_by(other) for other in table[feature] if other in table))

    for feature in table:
        yield from (f"feature {feature} turns on {other}" for other in turned_on_by(feature))


def facts(folder: Path, target_dir: Path) -> set[str]:
    found = set(features(folder))
    # Both sides write this file, so one left from before could be the other side's.
    rustdoc = target_dir / "doc/groundline.json"
    # The listing with no features shows an item that has moved behind one.
    for selection in ["--all-features", "--no-default-features"]:
        rustdoc.unlink(missing_ok=True)
        # Blanket impls are left out: they follow from the others, and come and go with dependencies.
        options = ["--package=groundline", selection, "--omit=blanket-impls", f"--target-dir={target_dir}"]
        listing = cargo(folder, "+nightly", "public-api", *options)
        lines = [*signatures(listing), *shapes(listing, json.loads(rustdoc.read_text())["index"])]
        found.update(f"{line}    [{selection}]" for line in lines)
    return found


def main() -> None:
    released_folder, folder, target_dir = (Path(argument).resolve() for argument in sys.argv[1:])
    released, now = facts(released_folder, target_dir), facts(folder, target_dir)
    if not any("pub trait groundline::Ground" in fact for fact in released):
        sys.exit("The release's API was not listed.")
    if lost := sorted(released - now):
        sys.exit("\n    ".join(["The release offered these, which are gone or changed:", *lost]))
    print(f"All {len(released)} facts about the released Rust API hold; {len(now - released)} are new.")


main()
