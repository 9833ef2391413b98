"""Files that rasterio, trimesh and NumPy write, read back."""

import numpy as np
import pytest
import rasterio
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from rasterio.transform import Affine, xy
from scenes import assert_same_bits, in_space, rough, scatter, triangulate
from scipy.ndimage import map_coordinates

import groundline

# Float32 cannot tell these northings apart to better than two cells.
SURVEY = Affine(0.25, 0, 465_000.3, 0, -0.25, 5_012_000.7)


def write_map(path, heights, transform=SURVEY, crs="EPSG:32632", **more):
    rows, columns = heights.shape
    with rasterio.open(path, "w", "GTiff", columns, rows, 1, crs, transform, heights.dtype, **more) as file:
        file.write(heights, 1)
    return path


def write_mesh(path):
    vertices, faces = triangulate(rough(5, 6), (1, 2), lambda row, column: True, "z")
    trimesh.Trimesh(vertices, faces, process=False).export(path)
    return vertices, faces


@pytest.mark.parametrize("flip_rows", [None, False, True])
def test_map_coordinates_match_rasterio(tmp_path, up, flip_rows):
    path = write_map(tmp_path / "survey.tif", rough(), compress="deflate")
    dem = groundline.load(path, up=up, flip_rows=flip_rows)
    pixels = np.indices((23, 31)).reshape(2, -1)
    between = scatter([0, 0], [22, 30]).T.astype(float)
    with rasterio.open(path) as file:
        centres, places = (np.column_stack(xy(file.transform, *at)) for at in (pixels, between))
        sampled = np.concatenate(list(file.sample(centres)))
    assert_allclose(dem.height(dem.map.to_ground(centres)), sampled, atol=1e-6)
    assert_allclose(
        dem.height(dem.map.to_ground(places)), map_coordinates(rough(), between, order=1), atol=1e-5
    )
    assert_allclose(dem.map.to_map(dem.map.to_ground(places)), places, rtol=0, atol=1e-6)
    assert_allclose(dem.map.extent, [centres.min(axis=0), centres.max(axis=0)], rtol=0, atol=1e-6)


def test_a_map_is_never_mirrored(tmp_path, up):
    dem = groundline.load(write_map(tmp_path / "survey.tif", rough()), up=up)
    corner, east, north = in_space(dem.map.to_ground(dem.map.extent[0] + [[0, 0], [1, 0], [0, 1]]), 0, up)
    assert_allclose(east - corner, [1, 0, 0], atol=1e-6)
    assert_allclose(np.cross(east - corner, north - corner), in_space([0, 0], 1, up), atol=1e-6)
    assert (
        repr(dem.map) == "<MapFrame: easting 465000.425 to 465007.925, northing 5011995.075 to 5012000.575>"
    )


def test_guessed_degrees_give_a_warning_and_no_data_gives_holes(tmp_path):
    heights = np.array([[10, 20, 30], [40, 50, 60], [70, 80, -1]], np.int16)
    path = write_map(tmp_path / "tile.tif", heights, Affine(0.01, 0, 8, 0, -0.01, 46), None, nodata=-1)
    with pytest.warns(groundline.FileWarning, match=r"tile\.tif: .*degrees") as caught:
        dem = groundline.load(path)
    assert caught[0].filename == __file__
    assert dem.map.is_geographic
    assert_allclose(dem.height(dem.map.to_ground([[8.01, 45.99], [8.02, 45.98]])), [30, np.nan], atol=1e-4)


@pytest.mark.parametrize("name", ["heights.npy", "heights.bin"])
def test_an_array_loads_as_the_constructor_takes_it(tmp_path, up, name):
    with open(tmp_path / name, "wb") as file:
        np.save(file, rough())
    settings = dict(spacing=(0.5, 2), origin=(1, 2, 3), surface="rows", outside="clamp", up=up)
    loaded, points = groundline.load(tmp_path / name, **settings), scatter([0, 0], [20, 50])
    assert_same_bits(loaded.sample(points), groundline.HeightGrid(rough(), **settings).sample(points))
    assert loaded.map is None


def test_a_file_with_no_header_takes_its_options(tmp_path):
    path, stored = tmp_path / "dunes.dat", np.array([[0, 100, 200], [300, 65535, 7]])
    stored.astype(">u2").tofile(path)
    options = dict(format="r16", size=(3, 2), byte_order="big", nodata=7)
    expected = np.where(stored == 7, np.nan, stored)
    assert_allclose(groundline.load(path, height_scale=2, **options).heights, expected * 2)
    assert_allclose(
        groundline.load(path, height_range=(0, 1), **options).heights, expected / 65535, atol=1e-7
    )


def test_an_encoding_picks_a_channel_or_a_band(tmp_path):
    path, bands = tmp_path / "bands.tif", np.arange(12, dtype=np.uint8).reshape(3, 2, 2)
    with rasterio.open(path, "w", "GTiff", 2, 2, 3, "EPSG:32632", SURVEY, "uint8") as file:
        file.write(bands)
    assert_array_equal(groundline.load(path, encoding="blue").heights, bands[2])
    assert_array_equal(groundline.load(path, encoding=2).heights, bands[1])


@pytest.mark.parametrize("name", ["hill.obj", "hill.stl", "hill.ply"])
def test_a_z_up_mesh_keeps_its_coordinates(tmp_path, name):
    vertices, faces = write_mesh(tmp_path / name)
    points = scatter([0, 0], [5, 8])
    expected = groundline.TriangleMesh(vertices, faces, up="z").height(points)
    loaded = groundline.load(tmp_path / name, up="z", floor_winding="counterclockwise")
    assert_allclose(loaded.height(points), expected, atol=1e-6)
    assert "became" not in str(loaded.assumptions)
    turned = groundline.load(tmp_path / name, file_up="z")
    assert_allclose(turned.height(points * [1, -1]), expected, atol=1e-6)


def test_gltf_is_turned_from_y_up(tmp_path):
    vertices, _ = write_mesh(tmp_path / "hill.glb")
    for options, expected in [
        (dict(), vertices),
        (dict(up="z"), vertices[:, [0, 2, 1]] * [1, -1, 1]),
        (dict(up="z", file_up="z"), vertices),
    ]:
        bounds = groundline.load(tmp_path / "hill.glb", **options).bounds
        assert_allclose(bounds, [expected.min(axis=0), expected.max(axis=0)])


def test_a_meshs_options_are_in_the_callers_axes(tmp_path, up):
    vertices, _ = write_mesh(tmp_path / "hill.ply")
    mesh = groundline.load(tmp_path / "hill.ply", mirror=True, scale=(2, 3, 4), offset=(10, 20, 30), up=up)
    expected = vertices * in_space([1, -1], 1, up) * [2, 3, 4] + [10, 20, 30]
    assert_allclose(mesh.bounds, [expected.min(axis=0), expected.max(axis=0)], rtol=1e-6)


def test_objects_keep_their_names(tmp_path):
    path = tmp_path / "house.obj"
    path.write_text(
        "o floor\nv 0 0 0\nv 0 0 4\nv 4 0 0\nf 1 2 3\no roof\nv 0 3 0\nv 0 3 4\nv 4 3 0\nf 4 5 6\n"
    )
    house = groundline.load(path, floor_objects_containing=["floor"])
    assert (house.object_names, house.height([1, 1])) == (("floor", "roof"), 0)
    assert any("(option: file_up)" in note for note in house.assumptions)


def test_a_bad_file_raises_with_its_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.tif"):
        groundline.load(tmp_path / "absent.tif")
    (tmp_path / "bad.obj").write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match=r"bad\.obj, line 2"):
        groundline.load(tmp_path / "bad.obj")
    path = write_map(tmp_path / "cut.tif", rough())
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(ValueError, match=r"cut\.tif"):
        groundline.load(path)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.tif", dict(max_samples=10), r"\(option: max_samples\)"),
        ("a.tif", dict(max_bytes=10), r"\(option: max_bytes\)"),
        ("a.tif", dict(file_up="z"), r"only for meshes \(option: file_up\)"),
        ("a.tif", dict(mirror=True), r"only for meshes \(option: mirror\)"),
        ("a.tif", dict(floor_winding="either"), "only for meshes"),
        ("a.tif", dict(format="doc"), "format must be"),
        ("a.tif", dict(encoding="pink"), "must be one of 'terrain-rgb'"),
        ("a.obj", dict(max_triangles=3), r"\(option: max_triangles\)"),
        ("a.obj", dict(spacing=2), "only for heightmaps"),
        ("a.obj", dict(surface="main"), "only for heightmaps"),
        ("a.obj", dict(floor_objects_containing="lawn"), r"a\.obj: .*lawn"),
    ],
)
def test_an_option_that_does_not_fit_is_named(tmp_path, name, options, message):
    write_map(tmp_path / "a.tif", rough())
    write_mesh(tmp_path / "a.obj")
    with pytest.raises(ValueError, match=message):
        groundline.load(tmp_path / name, **options)
