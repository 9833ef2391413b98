"""A ground in float64 map coordinates answers as the same ground does at zero."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import assert_same_bits, deck, flat, in_space, rough, scatter, triangulate
from scipy.spatial.transform import Rotation

import groundline
from groundline import Advanced, Character, Footprint, HeightGrid, Hits, Terrain, TriangleMesh

# Float32 has steps of 0.03 at this easting, and of 0.5 at this northing.
UTM = np.array([465_000.3, 5_012_000.7])
SPACING = 0.25
POINTS = scatter([0.5, 0.5], [7, 5]).astype(float)
KINDS = ["grid", "mesh", "offsets", "origins", "moved"]


def corners(seed):
    """Places far from zero along either axis or both, to either side."""
    random = np.random.default_rng(seed)
    far = 10 ** random.uniform(4.5, 8, 2) * random.choice([-1, 1], 2)
    return far * [(1, 1), (1, 1), (1, 0), (0, 1)][seed % 4]


def build(kind, corner, up):
    heights, origin = rough() / 20, in_space(corner, 0, up)
    if kind == "grid":
        return HeightGrid(heights, SPACING, origin, up=up)
    if kind == "mesh":
        vertices, faces = triangulate(heights, SPACING, lambda row, column: True, up)
        return TriangleMesh(np.vstack([vertices + origin, [0, 0, 0]]), faces, up=up)
    world = Terrain(up=up)
    for first in (15, 0):
        tile, place = heights[:, first : first + 16], origin + np.array([first * SPACING, 0, 0])
        if kind == "origins":
            world.add(HeightGrid(tile, SPACING, place, up=up))
        else:
            world.add(HeightGrid(tile, SPACING, up=up), place if kind == "offsets" else (0, 0, 0))
    if kind == "moved":
        world.update(0, offset=origin + np.array([15 * SPACING, 0, 0]))
        world.update(1, offset=origin)
    return world


def assert_close(found, expected):
    assert_allclose(found, expected, rtol=0, atol=2e-5)


def test_a_utm_grid_gives_the_right_heights():
    ramp = HeightGrid([[0, 0], [10, 10]], 10, (*UTM, 0), up="z")
    assert_close(ramp.height(UTM + np.array([[5, 0], [5, 0.1], [5, 3.33], [10, 10]])), [0, 0.1, 3.33, 10])
    assert_close(ramp.height([465_005, 5_012_001]), 0.3)
    assert_close(ramp.height(np.float32([465_005, 5_012_001])), 0.3)
    assert repr(ramp).endswith("from (465000.3, 5012000.7, 0) to (465010.3, 5012010.7, 10)>")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_every_query_answers_as_at_zero(kind, seed, up):
    corner = corners(seed)
    far, near, shift = build(kind, corner, up), build(kind, (0, 0), up), in_space(corner, 0, up)
    assert_close(far.bounds - shift, near.bounds)
    assert_close(far.height(POINTS + corner), near.height(POINTS))
    yaw, pattern, car = POINTS[:, 0], [[0.2, 0.1], [-0.3, 0]], Footprint(0.6, 0.3, wheels=True)
    assert_close(far.scan(POINTS + corner, yaw, pattern), near.scan(POINTS, yaw, pattern))
    assert_close(
        far.sample(POINTS + corner, yaw, footprint=car).pitch, near.sample(POINTS, yaw, footprint=car).pitch
    )

    eyes, ends = in_space(POINTS, 0.5, up), in_space(POINTS[::-1], 0, up)
    for radius in (0, 0.1):
        found, expected = (
            g.cast(at, ends - eyes, radius=radius) for g, at in [(far, eyes + shift), (near, eyes)]
        )
        assert_close(found.distance, expected.distance)
        assert_close(found.point - shift, expected.point)
    assert_array_equal(far.blocked(eyes + shift, ends + shift), near.blocked(eyes, ends))

    person, feet = Character(0.3, 1.8), in_space(POINTS[:50], near.height(POINTS[:50]), up)
    there, move = feet + shift, in_space([0.011, 0.007], -0.01, up)
    for _ in range(5):
        person.advance(far, there, move, out=Advanced(position=there))
        feet = person.advance(near, feet, move).position
    assert_close(there - shift, feet)
    assert_same_bits(
        pickle.loads(pickle.dumps(far)).cast(eyes + shift, ends - eyes), far.cast(eyes + shift, ends - eyes)
    )


@pytest.mark.parametrize("kind", ["offsets", "origins"])
@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_region_is_edited_in_map_coordinates(kind, is_hidden, up):
    far, near = build(kind, UTM, up), build(kind, (0, 0), up)
    low, high = np.array([1.1, 1.1]), np.array([5.9, 3.4])
    for layer in far.layers:
        far.update(layer, enabled=not is_hidden)
    far.edit_heights(low + UTM, high + UTM, lambda plan, old: old + (plan - UTM) @ [0.1, 0.2])
    for layer in far.layers:
        far.update(layer, enabled=True)
    near.edit_heights(low, high, lambda plan, old: old + plan @ [0.1, 0.2])
    assert near.height([3, 2]) > 0.6
    assert_close(far.height(POINTS + UTM), near.height(POINTS))


@pytest.mark.parametrize("seed", range(4))
def test_a_far_ground_is_turned_about_its_own_zero(seed, up):
    corner, offset = corners(seed), in_space(corners(seed + 4), 0, up)
    grid, world, (yaw, scale) = (
        build("grid", corner, up),
        Terrain(up=up),
        scatter([-3, 0.5], [3, 2], 1, seed)[0],
    )
    layer = world.add(grid, offset, yaw=yaw, scale=scale)
    own = in_space(POINTS + corner, grid.height(POINTS + corner), up)
    placed, axis = Rotation.from_euler(up, float(yaw)).apply(own * scale) + offset, "xyz".index(up)
    assert_close(world.height(np.delete(placed, axis, axis=1)), placed[:, axis])
    listed = world.layers[layer]
    assert_array_equal(listed.offset, offset)
    assert_same_bits(listed.ground.height(POINTS + corner), grid.height(POINTS + corner))


def test_degrees_keep_their_detail():
    corner, second = np.array([7.2501, 46.5003]), 1 / 3600
    grid = HeightGrid(rough(), second, (*corner, 0), up="z")
    assert_close(grid.height(corner + POINTS * second), HeightGrid(rough(), up="z").height(POINTS))


def test_a_terrain_that_streams_across_a_map_stays_exact():
    world, tile, random = Terrain(up="z"), build("grid", (0, 0), "z"), np.random.default_rng(0)
    layer = world.add(tile)
    for corner in np.cumsum(random.uniform(-1e6, 1e6, (40, 2)), axis=0):
        old, layer = layer, world.add(tile, (*corner, 0))
        world.remove(old) if layer % 2 else world.update(old, enabled=False)
        assert_close(world.height(POINTS + corner), tile.height(POINTS))


def test_a_layer_near_zero_keeps_its_bits_whatever_came_before():
    tile, world = build("grid", (0.1, 0.2), "z"), Terrain(up="z")
    world.add(tile, (50_000.3, -80_000.7, 0))
    world.add(tile)
    assert_same_bits(world.height(POINTS), tile.height(POINTS))
    assert world.cast([1, 1, 9], [0, 0, -1]).point.dtype == world.bounds.dtype == np.float32


def test_a_sea_that_spans_the_map_does_not_round_an_island():
    world, island = Terrain(up="z"), build("grid", UTM, "z")
    world.add(TriangleMesh(*deck(-5, side=1e7), up="z"))
    world.add(island)
    assert_close(world.height(POINTS + UTM), island.height(POINTS + UTM))
    assert world.height([3e6, 9e6]) == -5


def test_what_no_anchor_can_serve_is_refused():
    world, site = Terrain(up="z"), build("grid", UTM, "z")
    world.add(site)
    at_zero = world.add(flat(3))
    assert world.height([1.0, 1.0]) == 3
    with pytest.raises(ValueError, match="too far apart"):
        world.height(POINTS + UTM)
    with pytest.raises(ValueError, match="too far apart"):
        world.edit_heights(UTM, UTM + 5, lambda plan, old: old + 1)
    world.update(at_zero, enabled=False)
    assert_same_bits(world.height(POINTS + UTM), site.height(POINTS + UTM))


def test_out_does_not_round_what_came_in_whole():
    site, eye, point = build("grid", UTM, "z"), [465_002, 5_012_002, 9], np.zeros(3, np.float32)
    with pytest.raises(TypeError, match=r"out\.point must be an array of float64"):
        site.cast(eye, [0, 0, -1], out=Hits(point=point))
    site.cast(np.float32(eye), [0, 0, -1], out=Hits(point=point))
    assert_array_equal(point, [*eye[:2], site.height(eye[:2])])


@pytest.mark.parametrize("offset", [None, (10, 20, 30)])
def test_a_loaded_survey_keeps_its_detail(tmp_path, up, offset):
    vertices, faces = triangulate(rough(), SPACING, lambda row, column: True, up)
    lines = [("v", *vertex) for vertex in vertices + in_space(UTM, 0, up)] + [
        ("f", *face) for face in faces + 1
    ]
    (tmp_path / "survey.obj").write_text("\n".join(" ".join(map(str, line)) for line in lines))
    survey, moved = (
        groundline.load(tmp_path / "survey.obj", up=up, offset=offset),
        np.array(offset or (0, 0, 0)),
    )
    expected = TriangleMesh(vertices, faces, up=up).height(POINTS) + moved["xyz".index(up)]
    assert_close(survey.height(POINTS + UTM + np.delete(moved, "xyz".index(up))), expected)


def test_a_loaded_map_takes_an_origin_on_the_map(tmp_path, up):
    path, header = tmp_path / "site.asc", "ncols 31\nnrows 23\nxllcenter 100\nyllcenter 200\ncellsize 0.25"
    np.savetxt(path, rough(), header=header, comments="")
    far, near = groundline.load(path, up=up, origin=in_space(UTM, 0, up)), groundline.load(path, up=up)
    assert_close(far.height(POINTS + UTM), near.height(POINTS))
    on_map = POINTS + np.array([100, 200])
    for frame in (far.map, pickle.loads(pickle.dumps(far.map))):
        assert_close(frame.to_ground(on_map) - UTM, near.map.to_ground(on_map))
        assert_close(frame.to_map(frame.to_ground(on_map)), on_map)
