"""Compact grids, read-back, sites, arcs, viewsheds, passability and air surfaces, near zero and on a map."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import assert_same_bits, deck, flat, in_space, rough, scatter

from groundline import (
    Areas,
    HeightGrid,
    Passability,
    Passage,
    Raster,
    Status,
    Terrain,
    TriangleMesh,
    Viewsheds,
    air_surface,
    load,
    load_array,
)

POINTS = scatter([0, 0], [30, 22])


@pytest.fixture(params=[(0, 0), (465_000.3, 5_012_000.7)])
def corner(request):
    return np.array(request.param, float)


def ridge(up, corner):
    """9 rows by 12 columns, level but for a wall of 9 along column 7."""
    heights = np.zeros((9, 12))
    heights[:, 7] = 9
    return HeightGrid(heights, (1, 2), in_space(corner, 0, up), up=up)


@pytest.mark.parametrize("compact", [True, (0.125, -8)])
def test_a_compact_grid_answers_as_its_stored_heights_do(up, compact):
    grid = HeightGrid(rough(), origin=in_space([0, 0], 3.3, up), compact=compact, up=up)
    scale, offset = grid.compact_levels
    assert compact in (True, (scale, offset))
    assert 0 < abs(grid.heights - (rough() + np.float32(3.3))).max() <= scale / 2 + 1e-6
    grid.set_heights(2, 3, [[np.nan, 3.01]])
    twin = pickle.loads(pickle.dumps(grid))
    assert (twin.compact_levels, flat().compact_levels) == ((scale, offset), None)
    for ground in (twin, HeightGrid(grid.heights, up=up)):
        assert_same_bits(ground.sample(POINTS), grid.sample(POINTS))
    with pytest.raises(ValueError, match=r"column 2, row 1 .* holds only"):
        twin.set_heights(1, 2, [[1e6]])


def test_a_compact_file_keeps_its_own_levels(tmp_path):
    stored = (rough() * 20_000 + 30_000).astype(np.uint16)
    np.save(tmp_path / "hills.npy", stored)
    for grid in (
        load(tmp_path / "hills.npy", height_scale=0.3, compact=True),
        load_array(stored, (0, 1, 0, 0, 0, -1), "EPSG:3857", height_scale=0.3, compact=True),
    ):
        assert grid.compact_levels[0] == np.float32(0.3)
        assert_allclose(grid.heights, stored * 0.3, atol=0.004)


def test_edits_are_read_back_restored_and_pickled(up, corner):
    world, tile = Terrain(up=up), HeightGrid(rough(), up=up)
    for x in (0, 30):
        world.add(tile, in_space(np.add(corner, [x, 0]), 0, up))
    low, high, points = np.add(corner, [27, 4]), np.add(corner, [32, 6]), POINTS + np.add(corner, [15, 0])
    before, answers = world.read(low, high), world.sample(points)
    assert before.keys() == {0, 1}
    for patch in before.values():
        rows, columns = patch.heights.shape
        assert_array_equal(patch.heights, rough()[patch.row :, patch.column :][:rows, :columns])

    world.edit_heights(low, high, lambda plan, old: old - 1)
    world.set_cut(0, 4, 27, [[True, False]])
    world.set_materials(1, 5, 0, [[7, 8]])
    twin = pickle.loads(pickle.dumps(world))
    found = twin.sample(np.add(corner, [[27.5, 4.5], [28.5, 4.5], [31.5, 5.5]]))
    assert_array_equal([found.status, found.material], [[Status.MISS, Status.HIT, Status.HIT], [0, 0, 8]])
    assert twin.layers[1].ground.read(5, 0, (2, 4)).materials.tolist() == [[7, 8, 0]]
    assert np.argwhere(twin.layers[0].ground.read().cut).tolist() == [[4, 27]]

    for layer, patch in before.items():
        world.set_heights(layer, patch.row, patch.column, patch.heights)
        world.set_cut(layer, patch.row, patch.column, patch.cut)
        world.set_materials(layer, patch.row, patch.column, patch.materials)
    assert_same_bits(world.sample(points), answers)
    with pytest.raises(ValueError, match=r"must fit cells of shape \(22, 30\)"):
        tile.set_materials(21, 29, [[1, 2]])


def test_a_terrain_shifts_far_and_back(up):
    world, by = Terrain(up=up), in_space([3e6, -4e6], 2, up)
    world.add(HeightGrid(rough(), up=up), (0.25, 0, 0), yaw=0.1)
    before = world.height(POINTS)
    world.shift(by)
    assert_allclose(world.height(POINTS + np.array([3e6, -4e6])), before + 2, atol=1e-5)
    world.shift(-by)
    assert_same_bits(world.height(POINTS), before)


def test_sites_are_surveyed(up, corner):
    ground, centres = ridge(up, corner), np.add(corner, [[3.5, 8], [3.5, 8], [0, 8], [-9, 0], [np.nan, 0]])
    along_x = 0 if up == "z" else np.pi / 2
    found = ground.survey(centres, along_x + np.array([0, np.pi / 2, 0, 0, 0]), length=6, width=1)
    assert_array_equal([found.lowest, found.highest], [[0, 0, 0, np.nan, np.nan], [9, 0, 0, np.nan, np.nan]])
    assert_allclose(found.slope[:2], [np.arctan(9), 0], atol=1e-6)
    assert_array_equal(found.hole, [False, False, True, True, True])
    assert_array_equal(found.status, [Status.HIT] * 3 + [Status.MISS, Status.INVALID])
    for sizes in (dict(radius=[3, 2]), dict(length=[6, 4], width=1)):
        only = Areas(highest=np.empty(2, np.float32))
        assert_array_equal(ground.survey(centres[:2], along_x, out=only, **sizes).highest, [9, 0])
    with pytest.raises(ValueError, match="length and width, or radius"):
        ground.survey(centres, length=1, radius=1)


def test_boxes_touch_layers(up, corner):
    world = Terrain(up=up)
    world.add(ridge(up, corner))
    world.add(TriangleMesh(*deck(3, up), up=up), in_space(corner, 0, up))
    status, sites, layers = world.touching(
        np.add(corner, [[2, 2]] * 4), [-1, 2, 1, 5], [4, 4, 2, 1], radius=0.5
    )
    assert_array_equal(status, [Status.HIT, Status.HIT, Status.MISS, Status.INVALID])
    assert_array_equal([sites, layers], [[0, 0, 1], [0, 1, 1]])


def test_arcs_fall_and_a_planet_hides_what_is_far(up, corner):
    sea = HeightGrid(np.zeros((2, 2)), 1e4, in_space(corner, 0, up), up=up)
    hit = sea.cast(in_space(corner + 1, 15, up), in_space([20, 5], 10, up), gravity=10)
    assert hit.distance == 3
    assert_allclose(hit.point, in_space(np.add(corner, [61, 16]), 0, up), rtol=0, atol=1e-4)
    eye, far = in_space(corner + 1, 1, up), in_space(np.add(corner, [[6000, 1], [9000, 1]]), 1, up)
    radius = load_array(rough(), (8, 1, 0, 46, 0, -1), "EPSG:4326").map.planet_radius
    assert radius == pytest.approx(6_371_008.8)
    assert_array_equal([sea.blocked(eye, far), sea.blocked(eye, far, planet_radius=radius)], [[0, 0], [0, 1]])
    assert sea.cast(eye, far[1] - eye, planet_radius=radius).status == Status.MISS
    with pytest.raises(ValueError, match="not both"):
        sea.cast(eye, [1, 0, 0], gravity=1, planet_radius=1)


@pytest.mark.parametrize("order", ["C", "F"])
def test_viewsheds_add_up(up, corner, order):
    ground = ridge(up, corner)
    viewsheds = pickle.loads(pickle.dumps(Viewsheds(Raster.of_samples(ground))))
    seen, status = viewsheds.add(ground, np.add(corner, [[2, 8], [-50, 0]]), np.inf, 2)
    assert_array_equal(seen, np.broadcast_to(np.arange(12) <= 7, (9, 12)))
    assert_array_equal(status, [Status.HIT, Status.MISS])
    total = seen.copy(order)
    assert viewsheds.add(ground, np.add(corner, [[2, 8]]), [np.inf], 2, above=[99], to=total)[0] is total
    assert_array_equal(total, seen + 1)
    near, _ = viewsheds.add(ground, np.add(corner, [6, 8]), 2.1, 2, target=50)
    assert_array_equal(near[4], abs(np.arange(12) - 6) <= 2)


@pytest.mark.parametrize("order", ["C", "F"])
def test_passages_follow_an_edit(up, corner, order):
    ground, unit = ridge(up, corner), Passability(0.6, 0.3, 2, water_level=0, water_depth=0.1)
    raster = Raster.of_cells(ground)
    passages = unit.fill(ground, raster).copy(order)
    assert_array_equal(passages, [[Passage.OPEN] * 6 + [Passage.STEEP] * 2 + [Passage.OPEN] * 3] * 8)
    ground.set_heights(6, 1, [[-0.2]])
    rows, columns = unit.refill(ground, raster, np.add(corner, [1, 12]), np.add(corner, [1, 12]), passages)
    assert_array_equal(passages, unit.fill(ground, raster))
    assert (passages[5:7, :2] == Passage.DEEP).all()
    assert (passages[rows, columns] == Passage.DEEP).sum() == 4 < passages[rows, columns].size < passages.size


def test_an_air_surface_is_smooth_and_clears_the_ground(up, corner):
    ground, points = ridge(up, corner), scatter([0, 0], [11, 16]) + corner
    air = air_surface(ground, Raster((5, 12), (1, 4), corner), 2, clearance=1)
    assert (air.height(points) >= ground.height(points) + 1 - 1e-4).all()
    assert air.sample(points).slope.max() < ground.sample(points).slope.max()
    assert air.height(corner - 100) < 2


def test_a_map_that_does_not_fit_is_named():
    viewsheds = Viewsheds(Raster((3, 4)))
    with pytest.raises(ValueError, match=r"to must have shape \(3, 4\)"):
        viewsheds.add(flat(), [1, 1], 1, 1, to=np.zeros((4, 3), np.uint8))
    with pytest.raises(ValueError, match="at least 2 by 2"):
        Raster((1, 4))
    with pytest.raises(TypeError, match=r"raster must be a groundline\.Raster"):
        Passability(1, 1, 2).fill(flat(), (3, 4))
