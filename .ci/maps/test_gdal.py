"""GDAL reads what `convert` saves, and we read what GDAL packs."""

import numpy as np
import pyproj
import pytest
import rasterio
from command import run, sample, spacing

ROWS, COLUMNS = 37, 45
UTM = rasterio.Affine(10, 0, 465_000, 0, -10, 5_012_000)
ALBERS = "+proj=aea +lat_1=20 +lat_2=60 +lat_0=40 +lon_0=-96 +ellps=GRS80 +units=us-ft"
PLACES = {
    "utm": ("EPSG:32632", UTM),
    "degrees": ("EPSG:4326", rasterio.Affine(0.01, 0, 7, 0, -0.01, 61)),
    "feet and depths": ("EPSG:2263+6358", rasterio.Affine(10, 0, 980_000, 0, -10, 200_000)),
    "turned": ("EPSG:3413", UTM * rasterio.Affine.rotation(25)),
    "south up": ("EPSG:6933", rasterio.Affine(10, 0, 465_000, 0, 10, 5_012_000)),
    "no code": (ALBERS, UTM),
}


def hills(dtype="float32"):
    row, column = np.mgrid[:ROWS, :COLUMNS]
    heights = (100 + 40 * np.sin(row / 5) + 50 * np.cos(column / 7)).astype(dtype)
    heights[20:23, 5:9] = 0
    return heights


def write(path, heights, crs="EPSG:32632", transform=UTM, driver="GTiff", **options):
    place = {"crs": crs, "transform": transform}
    with rasterio.open(path, "w", driver, COLUMNS, ROWS, 1, dtype=heights.dtype, **place, **options) as file:
        file.write(heights, 1)
    return path


def centres(transform):
    row, column = np.mgrid[:ROWS, :COLUMNS].reshape(2, -1) + 0.5
    return np.transpose(transform * (column, row))


@pytest.mark.parametrize("extension", ["tif", "png", "r32", "r16", "raw"])
@pytest.mark.parametrize("driver", ["GTiff", "PNG"])
@pytest.mark.parametrize("place", PLACES)
def test_gdal_reads_what_is_saved_as_the_same_ground(place, driver, extension, tmp_path):
    crs, transform = PLACES[place]
    source = write(tmp_path / f"source.{driver}", hills("uint16"), crs, transform, driver, nodata=0)
    saved, names = tmp_path / f"saved.{extension}", "lon,lat" if place == "degrees" else "easting,northing"
    run("convert", source, "-o", saved)
    with rasterio.open(saved) as file:
        heights = (file.read(1, masked=True) * file.scales[0] + file.offsets[0]).filled(np.nan)
        points = centres(file.transform)
        plan = (pyproj.CRS(crs).sub_crs_list or [pyproj.CRS(crs)])[0]
        to_source = pyproj.Transformer.from_crs(file.crs, plan, always_xy=True)
    np.testing.assert_allclose(to_source.transform(*points[0]), points[0], rtol=1e-9)
    expected = sample(source, names, points)[:, 0]
    assert np.isnan(expected).sum() == 12
    np.testing.assert_allclose(heights.ravel(), expected, atol=0.002)
    np.testing.assert_allclose(sample(saved, names, points)[:, 0], expected, atol=0.002)
    np.testing.assert_array_equal(spacing(saved), spacing(source))


@pytest.mark.parametrize("extension", ["tif", "png", "r32"])
def test_gdal_finds_a_baked_mesh_at_its_own_coordinates(extension, tmp_path):
    mesh, saved = tmp_path / "ramp.obj", tmp_path / f"saved.{extension}"
    corners = ["465000 0 -5012008", "465000 0 -5012000", "465008 4 -5012000", "465008 4 -5012008"]
    mesh.write_text("".join(f"v {corner}\n" for corner in corners) + "f 1 2 3 4\n")
    run("convert", mesh, "--bake", 2, "-o", saved)
    with rasterio.open(saved) as file:
        assert file.xy(0, 0) == (465_000, 5_012_008)
        np.testing.assert_allclose(file.read(1)[0] * file.scales[0] + file.offsets[0], range(5), atol=1e-4)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint16", "int32", "float32", "float64"])
@pytest.mark.parametrize("compress", ["lerc", "lerc_deflate", "lerc_zstd"])
@pytest.mark.parametrize(("tiled", "max_z_error"), [(False, 0), (True, 0), (True, 0.5)])
def test_lerc_is_read_as_gdal_reads_it(dtype, compress, tiled, max_z_error, tmp_path):
    heights, is_float = hills(dtype), dtype.startswith("float")
    if is_float:
        heights[heights == 0] = np.nan
    layout = {"tiled": tiled, "blockxsize": 32, "blockysize": 16, "max_z_error": max_z_error}
    path = write(tmp_path / "a.tif", heights, compress=compress, nodata=None if is_float else 0, **layout)
    with rasterio.open(path) as file:
        assert file.compression.name == compress
        expected = file.read(1, masked=True).astype(np.float32).filled(np.nan)
    found = sample(path, "easting,northing", centres(UTM))[:, 0]
    np.testing.assert_allclose(found, expected.ravel(), rtol=1e-6)
