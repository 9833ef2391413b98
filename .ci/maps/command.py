"""Runs the `groundline` on the PATH."""

import csv
import subprocess

import numpy as np


class RefusedError(Exception):
    pass


def run(*arguments, table=""):
    done = subprocess.run(["groundline", *map(str, arguments)], input=table, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    if done.returncode:
        raise RefusedError(done.stderr)
    return done.stdout


def spacing(path):
    [line] = (line for line in run("info", path).splitlines() if line.startswith("spacing"))
    return np.array(line.removeprefix("spacing").split(","), float)


def sample(path, names, points):
    """For each point: the height and the normal."""
    table = "\n".join([names, *(f"{float(a)!r},{float(b)!r}" for a, b in points)])
    rows = csv.DictReader(run("sample", path, table=table).splitlines())
    return np.array([[row[name] for name in ("height", "nx", "ny", "nz")] for row in rows], float)
