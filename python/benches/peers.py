"""Times groundline beside what Python users have without it. Needs the `test` extra and a release build.

usage: peers.py [--rounds N]

Both sides of a row run in turns on one thread, on the same batches, and must agree before they are timed.
Each allocates its result. Each side's best call counts, as in the Rust benchmarks.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import rasterio
import trimesh
from numpy.typing import NDArray
from scipy import ndimage
from trimesh.ray.ray_pyembree import RayMeshIntersector

import groundline

Floats = NDArray[np.float32]
BATCH, BATCHES = 16_384, 32
RANDOM = np.random.default_rng(0)


@dataclass
class Row:
    """Each side takes the number of a batch, and returns its heights."""

    work: str
    peer: str
    batches: int
    ours: Callable[[int], Floats]
    theirs: Callable[[int], NDArray[np.floating]]


def fractal(side: int) -> Floats:
    """Seven octaves of value noise."""
    heights = np.zeros((side, side))
    for octave in range(7):
        wavelength, amplitude = 128 >> octave, 16 / 2**octave
        knots = RANDOM.uniform(-amplitude, amplitude, [side // wavelength + 1] * 2)
        heights += ndimage.zoom(knots, side / len(knots), order=1, mode="nearest")
    return heights.astype(np.float32)


def scatter(low: float, high: float, *shape: int) -> Floats:
    return RANDOM.uniform(low, high, shape).astype(np.float32)


def grid_row(work: str, heights: Floats, batches: int, count: int) -> Row:
    grid, points = (
        groundline.HeightGrid(heights, up="z"),
        list(scatter(0, len(heights) - 1, batches, count, 2)),
    )
    # SciPy is given its own layout and type, so that it converts nothing.
    places = [np.array(batch.T[::-1], np.float64, order="C") for batch in points]
    return Row(
        work,
        "SciPy's map_coordinates, order 1",
        batches,
        lambda batch: grid.height(points[batch]),
        lambda batch: ndimage.map_coordinates(heights, places[batch], order=1, prefilter=False),
    )


def mesh_row(heights: Floats) -> Row:
    side = len(heights)
    plan = np.stack(np.meshgrid(np.arange(side), np.arange(side)), axis=-1).astype(np.float32)
    plan[1:-1, 1:-1] += scatter(-0.24, 0.24, side - 2, side - 2, 2)
    vertices = np.column_stack([plan.reshape(-1, 2), heights.ravel()])
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = np.add(corners, [0, 1, side + 1, 0, side + 1, side]).reshape(-1, 3)
    mesh = groundline.TriangleMesh(vertices, faces, up="z")
    embree = RayMeshIntersector(trimesh.Trimesh(vertices, faces, process=False))
    points = scatter(0, side - 1, BATCHES, BATCH, 2)
    origins = np.insert(points.astype(np.float64), 2, heights.max() + 1, axis=-1)
    down = np.tile([0.0, 0.0, -1.0], (BATCH, 1))

    def theirs(batch: int) -> NDArray[np.float64]:
        places, rays, _ = embree.intersects_location(origins[batch], down, multiple_hits=False)
        found = np.full(BATCH, np.nan)
        found[rays] = places[:, 2]
        return found

    return Row(
        "heights on a mesh", "trimesh with Embree", BATCHES, lambda batch: mesh.height(points[batch]), theirs
    )


def numpy_scan(heights: Floats, per_cell: float, robots: Floats, yaws: Floats, offsets: Floats) -> Floats:
    """A bilinear scan in float32 with flat indices. It trusts that every point is on the grid."""
    cos, sin, (ahead, left) = np.cos(yaws)[:, None], np.sin(yaws)[:, None], offsets.T * per_cell
    x = robots[:, :1] * per_cell + cos * ahead - sin * left
    y = robots[:, 1:] * per_cell + sin * ahead + cos * left
    column, row = np.floor(x), np.floor(y)
    x -= column
    y -= row
    flat, width = heights.ravel(), heights.shape[1]
    index = (row * width + column).astype(np.intp)
    near, near_right, far, far_right = (flat[skip:].take(index) for skip in (0, 1, width, width + 1))
    near += (near_right - near) * x
    far += (far_right - far) * x
    near += (far - near) * y
    return near


def scan_row(heights: Floats) -> Row:
    """Cells of 0.1, and a pattern of 17 by 11 points that are 0.1 apart."""
    heights = heights / 10
    grid = groundline.HeightGrid(heights, 0.1, up="z")
    robots, yaws = scatter(1, (len(heights) - 1) / 10 - 1, 8, 4096, 2), scatter(-np.pi, np.pi, 8, 4096)
    offsets = (np.mgrid[-8:9, -5:6].reshape(2, -1).T / 10).astype(np.float32)
    return Row(
        "a scan of 4,096 by 187",
        "NumPy",
        len(robots),
        lambda batch: grid.scan(robots[batch], yaws[batch], offsets),
        lambda batch: numpy_scan(heights, 10.0, robots[batch], yaws[batch], offsets),
    )


def file_row(heights: Floats, folder: Path) -> Row:
    """Ours also builds its grid, and then copies the heights out of it."""
    path, place = folder / "dem.tif", rasterio.Affine(10, 0, 465_000, 0, -10, 5_012_000)
    layout = {"compress": "deflate", "predictor": 3, "tiled": True}
    with rasterio.open(
        path, "w", "GTiff", *heights.shape, 1, "EPSG:32632", place, "float32", **layout
    ) as file:
        file.write(heights, 1)

    def read(_: int) -> Floats:
        with rasterio.open(path) as file:
            return file.read(1)

    return Row(
        "loading a Deflate GeoTIFF", "rasterio", 1, lambda _: groundline.load(path, up="y").heights, read
    )


def rows() -> Iterator[Row]:
    heights = fractal(1025)
    yield grid_row("heights on a grid", heights, BATCHES, BATCH)
    yield mesh_row(fractal(257))
    yield scan_row(heights)
    yield grid_row("a call with one point", heights, 2000, 1)
    with tempfile.TemporaryDirectory() as folder:
        yield file_row(fractal(2049), Path(folder))


def seconds(side: Callable[[int], object], batch: int) -> float:
    start = time.perf_counter()
    side(batch)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description="Times groundline beside SciPy, trimesh and NumPy.")
    parser.add_argument("--rounds", type=int, default=11, help="how often each side runs all its batches")
    rounds = parser.parse_args().rounds
    print("| Work | A call | A point | Beside | Its call | Times faster |\n|---|--:|--:|---|--:|--:|")
    for row in rows():
        heights = row.ours(0)
        np.testing.assert_allclose(heights, row.theirs(0), rtol=0, atol=1e-3, equal_nan=False)
        turns = (row.ours, row.theirs) * rounds
        times = [min(seconds(side, batch) for batch in range(row.batches)) for side in turns]
        ours, theirs = min(times[::2]), min(times[1::2])
        print(
            f"| {row.work} | {ours * 1e6:,.1f} µs | {ours / heights.size * 1e9:,.1f} ns "
            f"| {row.peer} | {theirs * 1e6:,.1f} µs | {theirs / ours:.1f} |"
        )


if __name__ == "__main__":
    main()
