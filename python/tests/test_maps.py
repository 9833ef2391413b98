"""Arrays on a map, true slopes, mosaics and saving."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import rasterio
from numpy.testing import assert_allclose, assert_array_equal
from rasterio.transform import Affine
from scenes import assert_same_bits, flat, in_space, rough, scatter
from test_files import SURVEY, write_map

from groundline import HeightGrid, Status, load, load_array

POINTS = scatter([0, 0], [7.5, 5.5])
SURFACES = ["bilinear", "main", "checkerboard", "rows-anti", "columns"]


@pytest.mark.parametrize("crs", ["EPSG:32632", "EPSG:2263+6360"])
def test_an_array_is_the_ground_that_its_geotiff_is(tmp_path, up, crs):
    heights = np.ma.masked_greater(rough(), 0.9)
    path = write_map(tmp_path / "survey.tif", heights.filled(np.nan), crs=crs)
    with rasterio.open(path) as file:
        own = [
            load_array(heights, SURVEY.to_gdal(), crs, up=up),
            load_array(heights, SURVEY, file.crs, up=up),
        ]
    expected = load(path, up=up)
    for ground in own:
        assert_allclose(ground.heights, expected.heights, rtol=1e-6)
        assert_array_equal(ground.map.to_map(POINTS), expected.map.to_map(POINTS))
        assert ground.map.unit == pytest.approx(1 if crs == "EPSG:32632" else 1200 / 3937)


@pytest.mark.parametrize("flip_rows", [False, True])
def test_slopes_and_steps_are_true_on_a_tall_map(up, flip_rows):
    # It rises by 1000 m with each degree to the east, and by 2000 m with each to the north.
    heights = np.add.outer(np.arange(20, -1, -1) * 2000, [0, 1000])
    ground = load_array(heights, (0, 1, 0, 70.5, 0, -1), "EPSG:4326", up=up, flip_rows=flip_rows)
    points, north = [[1, 50], [1, 70], [9, 60]], 1 if up == "z" else -1
    degrees = np.array([[71_695.75, 111_229.1], [38_186.54, 111_562.0]])
    found = ground.sample_on_map(points)
    assert_allclose(found.height, [500, 40_500, np.nan])
    assert_array_equal(found.status, [Status.HIT, Status.HIT, Status.MISS])
    normal = in_space(-np.divide([1000, 2000 * north], degrees), 1, up)
    assert_allclose(found.normal[:2], normal / np.linalg.norm(normal, axis=1, keepdims=True), rtol=1e-4)
    cells = ground.map.to_ground([2, 61]) - ground.map.to_ground([1, 60])
    assert_allclose(ground.map.step_on_ground(points[:2], degrees * [1, north]), [cells] * 2, rtol=1e-4)


def test_a_folder_or_a_list_is_one_ground(tmp_path, up):
    whole = load(write_map(tmp_path / "whole.tif", rough()), up=up)
    (tmp_path / "tiles").mkdir()
    tiles = [
        write_map(tmp_path / f"tiles/{top}.tif", part, Affine(*SURVEY[:5], SURVEY.f + top * SURVEY.e))
        for top, part in [(0, rough()[:9]), (9, rough()[9:])]
    ]
    for source in (tmp_path / "tiles", tiles, (tmp_path / "tiles").glob("*.tif")):
        mosaic = load(source, up=up)
        assert_same_bits(mosaic.heights, whole.heights)
        assert_allclose(mosaic.map.to_map(POINTS), whole.map.to_map(POINTS), rtol=0, atol=1e-6)
    with pytest.raises(ValueError, match="no heightmap"):
        load([])


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("rows", [23, 24])
@pytest.mark.parametrize("corner", [(0, 0), (-3.5, 1.25), (465_000.3, 5_012_000.7)])
def test_a_saved_grid_loads_with_its_coordinates(tmp_path, up, surface, rows, corner):
    grid = HeightGrid(rough(rows), 0.25, in_space(corner, 2, up), surface=surface, up=up)
    grid.set_heights(3, 4, [[np.nan]])
    grid.save(tmp_path / "saved.tif")
    loaded, points = load(tmp_path / "saved.tif", up=up), POINTS + np.array(corner)
    assert_allclose(loaded.height(points), grid.height(points), atol=1e-6)
    assert loaded.map is None
    turned = load(tmp_path / "saved.tif", up="y" if up == "z" else "z")
    assert_allclose(turned.height(points * [1, -1]), grid.height(points), atol=1e-4)
    with rasterio.open(tmp_path / "saved.tif") as file:
        place = np.add(corner, [1.5, 0.5])
        assert next(file.sample([place * [1, 1 if up == "z" else -1]])) == grid.heights[2, 6]


@pytest.mark.parametrize("name", ["saved.tif", "saved.r32", "saved.png"])
@pytest.mark.parametrize("corner", [(3, 1), (465_000.3, 5_012_000.7), (-3.5, -5_012_000.7)])
def test_a_saved_map_is_the_same_ground_here_and_in_gdal(tmp_path, up, name, corner):
    ground = load_array(rough(), SURVEY, "EPSG:32632", up=up, surface="main", origin=in_space(corner, 0, up))
    pickle.loads(pickle.dumps(ground)).save(tmp_path / name)
    loaded, points = load(tmp_path / name, up=up), POINTS + np.array(corner)
    assert loaded.origin == ground.origin
    assert np.isfinite(ground.height(points)).any()
    assert_allclose(loaded.height(points), ground.height(points), atol=1e-4)
    assert_allclose(loaded.map.to_map(points), ground.map.to_map(points), rtol=0, atol=1e-6)
    assert load(tmp_path / name, up=up, origin=(0, 0, 0)).origin == (0, 0, 0)
    with rasterio.open(tmp_path / name) as file:
        assert file.crs.to_epsg() == 32632
        assert file.transform.almost_equals(SURVEY)
        assert_allclose(file.read(1) * file.scales[0] + file.offsets[0], rough(), atol=1e-4)


@pytest.mark.parametrize("crs", ["EPSG:3035", "EPSG:4326", "+proj=merc +lat_ts=30 +ellps=WGS84"])
def test_a_pickled_map_needs_no_file(tmp_path, up, crs):
    path = write_map(tmp_path / "map.tif", rough(), Affine(0.4, 0.1, 8, 0.1, -0.4, 46), crs)
    ground = load(path, up=up, height_scale=1)
    path.unlink()
    twin, points = pickle.loads(pickle.dumps(ground)), ground.map.to_map(POINTS * ground.spacing)
    assert_same_bits(twin.sample_on_map(points), ground.sample_on_map(points))
    assert repr(twin.map) == repr(ground.map)


def test_a_map_from_version_0_1_0_notices_that_its_file_has_moved(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("pickles"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    cases = pickle.loads(Path("0.1.0.pickle").read_bytes())
    assert cases["map, z up"][0].sample_on_map([465_010, 5_012_010]).normal[1] > 0
    Path("site.asc").write_text(Path("site.asc").read_text().replace("465000", "400000"))
    with pytest.raises(ValueError, match=r"site\.asc no longer lies"):
        cases["map, y up"][0].map.to_ground([0, 0])


def test_what_does_not_fit_is_named(tmp_path):
    with pytest.raises(ValueError, match="has no map"):
        flat().sample_on_map([0, 0])
    with pytest.raises(ValueError, match="geotransform must be 6 finite numbers"):
        load_array(rough(), (1, 2, 3), "EPSG:32632")
    with pytest.raises(ValueError, match=r"not understood.*\(option: spacing\)"):
        load_array(rough(), SURVEY, "Atlantis")
    with pytest.raises(ValueError, match=r"saved as \.tif"):
        flat().save(tmp_path / "flat.obj")
    with pytest.raises(FileNotFoundError):
        flat().save(tmp_path / "absent/flat.tif")


def test_an_affines_numbers_are_not_taken_for_gdals():
    with pytest.raises(ValueError, match="is in an Affine's"):
        load_array(rough(), tuple(SURVEY)[:6], "EPSG:32632")
