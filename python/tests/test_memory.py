"""A call whose large allocation fails raises `MemoryError`, and changes nothing."""

import subprocess
import sys

import pytest

# The cap leaves room for what NumPy takes, and falls on the compiled module's own large allocation.
SCRIPT = """
import resource
import numpy as np
from groundline import *

zeros = np.zeros((2048, 2048), np.float32)
grid, world = HeightGrid(zeros), Terrain()
world.add(grid)
with open("/proc/self/statm") as sizes:
    mapped = int(sizes.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + {spare} * 2**20, resource.RLIM_INFINITY))
try:
    {call}
except MemoryError as error:
    print(error)
assert grid.height([0, 0]) == world.height([0, 0]) == 0
"""
# Each call, and the MiB that it is left. `zeros` has 16.
CALLS = {
    "HeightGrid(zeros)": 8,
    "grid.set_heights(0, 0, [[1]])": 8,
    "world.set_heights(0, 0, 0, [[1]])": 8,
    "world.edit_heights((0, 0), (1, 1), lambda plan, old: 1)": 8,
    "world.edit_heights((0, 0), (999, 999), lambda plan, old: 1)": 8,
    "TriangleMesh(zeros.ravel()[1:].reshape(-1, 3), [[0, 1, 2]])": 24,
    "grid.scan([], [], zeros.reshape(-1, 2))": 24,
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.parametrize("call", CALLS)
def test_too_little_memory_raises(call):
    script = SCRIPT.format(call=call, spare=CALLS[call])
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "free memory" in finished.stdout
