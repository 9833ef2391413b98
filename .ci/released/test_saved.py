"""Heightmaps and normal maps that the first release saved give the answers that it gave. See saved/write."""

import csv
from pathlib import Path

import pytest
from programs import shell

SAVED = Path(__file__).with_name("saved")
CASES = dict(line.split("\t") for line in (SAVED / "cases.tsv").read_text("utf-8").splitlines())
NUMBERS = ("x", "z", "height", "nx", "ny", "nz", "pitch", "roll")
# A version may change the last bits. One step of a 16-bit file is over ten times this.
TOLERANCE = 2e-6


def answers(table):
    rows = list(csv.DictReader(table.splitlines()))
    return [row["status"] for row in rows], [float(row[name]) for row in rows for name in NUMBERS]


@pytest.mark.parametrize("name", CASES)
def test_file_is_the_same_ground(name, monkeypatch):
    monkeypatch.chdir(SAVED)
    statuses, numbers = answers(shell(f"groundline sample {CASES[name]} points.csv"))
    released_statuses, released_numbers = answers(Path(f"{name}.csv").read_text("utf-8"))
    assert statuses == released_statuses
    assert numbers == pytest.approx(released_numbers, abs=TOLERANCE, nan_ok=True)
