"""The GIL, edits during queries, and forks."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scenes import assert_same_bits, flat, rough, scatter

from groundline import HeightGrid, Terrain

POINTS = scatter([0, 0], [8, 8], 50_000)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")


def test_a_query_releases_the_gil():
    """Nothing but the query writes `out`, so to see it half written is to run during the query."""
    grid, out, seen = flat(1), np.zeros(len(POINTS), np.float32), threading.Event()

    def query():
        for _ in range(2000):
            if not seen.is_set():
                out[0] = out[-1] = 0
                grid.height(POINTS, out=out)

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(query)
        while not running.done():
            if out[:: len(out) - 1].tolist() == [1, 0]:
                seen.set()
        running.result()
    assert seen.is_set()


@pytest.mark.parametrize("change", ["grid", "layer", "region", "placement"])
def test_a_query_never_sees_half_an_edit(change):
    grid, world = flat(), Terrain(up="z")
    layer = world.add(grid)
    ground = grid if change == "grid" else world
    edit = {
        "grid": lambda level: grid.set_heights(0, 0, np.full((9, 9), level)),
        "layer": lambda level: world.set_heights(layer, 0, 0, np.full((9, 9), level)),
        "region": lambda level: world.edit_heights((0, 0), (8, 8), lambda plan, old: level),
        "placement": lambda level: world.update(layer, offset=(0, 0, level)),
    }[change]

    def query():
        levels = set()
        while len(levels) < 4:
            (level,) = np.unique(ground.height(POINTS))
            levels.add(level)

    with ThreadPoolExecutor(2) as pool:
        queries, level = [pool.submit(query) for _ in range(2)], 0
        while not all(running.done() for running in queries):
            level += 1
            edit(level)
        for running in queries:
            running.result()
    assert ground.height([4, 4]) == level


def test_threads_can_fill_parts_of_one_array():
    grid, out = HeightGrid(rough()), np.empty(len(POINTS), np.float32)
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda points, part: grid.height(points, out=part), np.split(POINTS, 8), np.split(out, 8)
            )
        )
    assert_same_bits(out, grid.height(POINTS))


@linux_only
def test_no_call_starts_a_thread():
    script = """
import os, numpy as np, groundline
before = os.listdir("/proc/self/task")
corners = np.arange(30_000)
mesh = groundline.TriangleMesh(np.column_stack([corners, corners % 7, corners % 3]), corners.reshape(-1, 3))
mesh.sample(np.ones((100_000, 2)))
assert os.listdir("/proc/self/task") == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_forks_during_a_query_can_edit_and_query():
    grid, stop = flat(), threading.Event()

    def query():
        while not stop.is_set():
            grid.height(POINTS)

    def child():
        grid.set_heights(1, 1, [[5]])
        assert grid.height([1, 1]) == 5

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(query)
        process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
        process.start()
        stop.set()
        running.result()
    process.join(120)
    assert (process.exitcode, grid.height([1, 1])) == (0, 0)
