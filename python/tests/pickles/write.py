"""Writes VERSION.pickle: grounds as the installed version pickles them, each with its answers.

Run it in this folder with each release, and keep the file. Later versions must load it as the same grounds.
"""

import pickle
from pathlib import Path
from unittest import mock

import numpy as np
import trimesh

import groundline
from groundline import Footprint, HeightGrid, Terrain, TriangleMesh

RANDOM = np.random.default_rng(0)


def grounds(up):
    heights, cells = RANDOM.uniform(-1, 1, (7, 9)), RANDOM.uniform(-1, 1, (6, 8))
    settings = dict(surface="per-cell", diagonals=cells > 0, cut=cells > 0.8, materials=cells < 0)
    grid = HeightGrid(heights, (1, 0.7), (0.1, 0.2, 0.3), outside="clamp", up=up, **settings)
    grid.set_heights(4, 5, [[np.nan, 1e-9]])
    # With the feet at -0.5, the answer is the crate's underside if that is a floor.
    box = trimesh.creation.box(bounds=[[0, 0, 0], [5, 5, 5]])
    objects = [("crate", box.vertices, box.faces), ("cellar", box.vertices * 2 - [1, 4, 4], box.faces)]
    mesh = TriangleMesh.from_objects(objects, materials=np.arange(24), floor_max_slope=1, up=up)

    world, tile = Terrain(up=up), HeightGrid(heights, up=up)
    for layer in range(6):
        world.add(mesh if layer == 2 else tile, (layer, 0.1, 1), yaw=layer / 9, scale=0.9, name=str(layer))
    world.remove(1)
    world.remove(5)
    world.update(0, enabled=False)
    world.update(3, mask=2)
    world.set_heights(4, 0, 0, [[4, 5]])
    far = Terrain(up=up)
    far.add(HeightGrid(heights, 16, np.insert([465_000, 5_012_000], "xyz".index(up), 0), up=up))
    # A map holds its file's path, which is kept relative here.
    with mock.patch("os.path.abspath", str):
        site = groundline.load("site.asc", up=up)
    return dict(grid=grid, mesh=mesh, terrain=world, masked=world.masked(2), far=far, map=site)


cases = {}
for up in "yz":
    for name, ground in grounds(up).items():
        low, high = np.delete(ground.bounds, "xyz".index(up), axis=1)
        points = RANDOM.uniform(low - 1, high + 1, (40, 2)).astype(np.float32)
        footprint = Footprint(1, 0.5, wheels=True) if name == "grid" else None
        query = dict(points=points, below=-0.5, step=1, footprint=footprint)
        cases[f"{name}, {up} up"] = ground, query, ground.sample(**query)
Path(f"{groundline.__version__}.pickle").write_bytes(pickle.dumps(cases))
