"""Each program runs in a folder of its own, with the files that the released docs name."""

import shutil

import numpy as np
import pytest
import rasterio
import trimesh
from PIL import Image

SIDE = 11


def hills(up):
    """Spans -8 to 72 along both axes of the ground."""
    a, b = (np.mgrid[:SIDE, :SIDE] * 8.0 - 8).reshape(2, -1)
    height = 3 + np.sin(a / 9) + np.cos(b / 7)
    corners = np.arange(SIDE**2).reshape(SIDE, SIDE)[:-1, :-1].reshape(-1, 1, 1)
    faces = (corners + np.array([[0, 1, SIDE], [1, SIDE + 1, SIDE]])).reshape(-1, 3)
    return trimesh.Trimesh(np.transpose([a, height, b] if up == "y" else [b, a, height]), faces)


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    scene = trimesh.Scene({"Ground_road": hills("y")})
    for name in ("level.glb", "island.glb", "level.obj"):
        scene.export(folder / name)
    hills("z").export(folder / "site.stl")

    heights = np.arange(SIDE**2, dtype=np.uint16).reshape(SIDE, SIDE)
    Image.fromarray(heights).save(folder / "hills.png")
    Image.new("RGB", (SIDE, SIDE), (128, 128, 255)).save(folder / "normals.png")
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 465_000, 0, -10, 5_012_000)}
    with rasterio.open(folder / "dem.tif", "w", "GTiff", SIDE, SIDE, 1, dtype="uint16", **place) as dem:
        dem.write(heights, 1)

    (folder / "points.csv").write_text("x,z\n12.5,40\n")
    (folder / "cars.csv").write_text("x,z,yaw\n12.5,40,90\n")
    (folder / "robots.csv").write_text("x,y\n12.5,40\n")
    (folder / "wells.csv").write_text("easting,northing,name\n465020,5011970,north well\n")
    return folder


@pytest.fixture(autouse=True)
def in_own_folder(inputs, tmp_path, monkeypatch):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
