"""Layers, placements, masks and edits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import assert_same_bits, deck, flat, in_space, rough, scatter, triangulate
from scipy.spatial.transform import Rotation

from groundline import HeightGrid, Terrain, TriangleMesh

CORNERS = [(0, 0), (8, 0), (0, 8), (8, 8)]


def tiles(heights, up="z"):
    world = Terrain(up=up)
    for x, y in CORNERS:
        world.add(HeightGrid(heights[y : y + 9, x : x + 9], up=up), in_space([x, y], 0, up))
    return world


def test_tiles_answer_as_one_grid(up):
    heights, points = rough(17, 17), scatter([0, 0], [16, 16])
    found = tiles(heights, up).sample(points)
    assert_same_bits(found.height, HeightGrid(heights, up=up).height(points))
    assert_array_equal(found.layer, (points > 8) @ [1, 2])


def test_a_placement_scales_turns_and_moves(up):
    grid, points, axis = HeightGrid(rough(), up=up), scatter([1, 1], [29, 21]), "xyz".index(up)
    own = in_space(points, grid.height(points), up)
    world = Terrain(up=up)
    layer = world.add(grid, (5, 6, 7), yaw=0.7, scale=2)
    for offset, yaw in [((5, 6, 7), 0.7), ((-1, 0, 3), 0.7), ((-1, 0, 3), -2)]:
        placed = Rotation.from_euler(up, yaw).apply(own * 2) + offset
        assert_allclose(world.height(np.delete(placed, axis, axis=1)), placed[:, axis], atol=1e-4)
        world.update(layer, **({"offset": (-1, 0, 3)} if offset[0] == 5 else {"yaw": -2}))


@pytest.mark.parametrize("corner", [(0, 0), (465_000.3, 5_012_000.7)])
def test_a_mesh_is_stretched_mirrored_and_tilted(up, corner):
    vertices, faces = triangulate(rough(5, 6) / 9, (1, 2), lambda row, column: True, up)
    vertices += in_space(corner, 0, up)
    turn, scale = Rotation.from_rotvec([0.2, 0.3, -0.25]), (-2, 1.5, 0.75)
    offset = np.array([5, 6, 7]) - turn.apply(vertices[0] * scale)
    world = Terrain(up=up)
    layer = world.add(TriangleMesh(vertices, faces, up=up), offset, rotation=turn.as_quat(), scale=scale)
    centres, axis = (turn.apply(vertices * scale) + offset)[faces].mean(axis=1), "xyz".index(up)
    assert_allclose(world.height(np.delete(centres, axis, axis=1)), centres[:, axis], atol=1e-4)

    listed = world.layers[layer]
    assert (listed.yaw, listed.rotation, listed.scale) == (None, tuple(turn.as_quat()), scale)
    world.update(layer, yaw=0.5, scale=2)
    listed = world.layers[layer]
    assert (listed.yaw, listed.scale) == (0.5, 2)
    assert_allclose(listed.rotation, Rotation.from_euler(up, 0.5).as_quat())


def test_many_layers_move_as_one_at_a_time_would(up):
    together, apart, slab = Terrain(up=up), Terrain(up=up), TriangleMesh(*deck(0, up), up=up)
    for world in (together, apart) * 3:
        world.add(slab)
    layers, points = [2, 0, 1], scatter([0, 0], [20, 20])
    offsets, scales = scatter([2, 2, 2], [9, 9, 9], 3), scatter([1, 1, 1], [3, 3, 3], 3, seed=2)
    for settings in [
        dict(offset=offsets, yaw=[0.1, 0.2, 0.3], scale=scales[0]),
        dict(rotation=Rotation.from_rotvec(offsets / 30).as_quat(), scale=scales),
        dict(mask=[1, 2, 3], enabled=[True, True, False]),
    ]:
        together.update(layers, **settings)
        for row, layer in enumerate(layers):
            apart.update(layer, **{name: values[row] for name, values in settings.items()})
        assert_same_bits(together.masked(1).sample(points), apart.masked(1).sample(points))
        assert together.layers == apart.layers
    together.update(layers, offset=in_space([465_000.3, 5_012_000.7], 1, up), yaw=0, scale=1)
    assert together.height([[465_000.31, 5_012_000.71], [465_000.29, 5_012_000.71]]) == pytest.approx(
        [1, np.nan], nan_ok=True
    )


@pytest.mark.parametrize(
    ("layers", "settings", "message"),
    [
        ([0, 1, 9], dict(), "no layer 9"),
        ([0, 0, 2], dict(scale=[2, 3, 0]), "layer 2: .*scale"),
        ([0, 1, 2], dict(rotation=[[0, 0, 0, 1], [0, 0, 1, 1], [1, 0, 0, 1]]), "layer 2: .*grid"),
        ([0, 1, 2], dict(mask=[1, 2, -1]), "mask must be from 0"),
        ([0, 1, 2], dict(yaw=[1, 2]), r"yaw must be a number or have shape \(3,\)"),
        ([0, 1, 2], dict(yaw=1, rotation=[0, 0, 0, 1]), "not both"),
    ],
)
def test_no_layer_moves_if_one_cannot(layers, settings, message):
    world, points = tiles(rough(17, 17)), scatter([0, 0], [16, 16])
    before = world.sample(points)
    with pytest.raises(ValueError, match=message):
        world.update(layers, offset=(1, 2, 3), enabled=False, **settings)
    assert_same_bits(world.sample(points), before)
    assert world.layers[0].offset == (0, 0, 0)


def test_layers_are_masked_switched_and_removed():
    world = Terrain(up="z")
    land = world.add(flat(0), name="land")
    bridge = world.add(TriangleMesh(*deck(0), up="z"), (0, 0, 5), name="bridge", mask=2)
    low = world.masked(1)
    assert (world.height([1, 1]), low.height([1, 1])) == (5, 0)
    assert_array_equal(world.cast([[1, 1, 9], [6, 6, 9], [20, 1, 9]], [0, 0, -1]).layer, [bridge, land, -1])
    world.update(bridge, mask=3)
    assert low.height([1, 1]) == 5
    world.update(bridge, enabled=False)
    assert world.height([1, 1]) == 0
    listed = world.layers[bridge]
    assert (listed.name, listed.offset, listed.mask, listed.enabled) == ("bridge", (0, 0, 5), 3, False)
    assert repr(world) == "<Terrain: 2 layers, z up, from (0, 0, 0) to (8, 8, 0)>"
    world.remove(world.cast([6, 6, 9], [0, 0, -1]).layer)
    assert (list(world.layers), world.bounds, world.add(flat())) == ([bridge], None, 2)
    with pytest.raises(ValueError, match="no layer 0"):
        world.remove(land)


def test_an_edit_of_a_shared_grid_reaches_only_its_holder(up):
    grid, world = flat(up=up), Terrain(up=up)
    first, _ = world.add(grid), world.add(grid, (20, 0, 0))
    world.set_heights(first, 1, 2, [[5, 6]])
    grid.set_heights(1, 2, [[7]])
    assert_array_equal(world.height([[2, 1], [3, 1], [22, 1]]), [5, 6, 0])
    assert (grid.height([2, 1]), world.layers[first].ground.heights[1, 3]) == (7, 6)


def test_a_region_edit_reaches_every_tile_under_it(up):
    heights, points = rough(17, 17), scatter([0, 0], [16, 16])
    world = tiles(heights, up)
    world.edit_heights((5, 6), (11, 9), lambda plan, old: old + plan[:, 0] - 2 * plan[:, 1])
    row, column = np.indices(heights.shape)
    heights[6:10, 5:12] += (column - 2 * row)[6:10, 5:12]
    assert_allclose(world.height(points), HeightGrid(heights, up=up).height(points), atol=1e-5)


def test_a_region_edit_reaches_the_cells_of_every_tile(up):
    world, centres = tiles(rough(17, 17), up), np.moveaxis(np.indices((16, 16))[::-1], 0, -1) + 0.5
    world.edit_materials((5, 6), (11, 9), lambda plan, old: old + plan[:, 0].astype(int))
    world.edit_materials((0, 0), (6, 7), lambda plan, old: old + 100)
    materials = np.zeros((16, 16), int)
    materials[6:9, 5:11] = np.arange(5, 11)
    materials[:7, :6] += 100
    assert_array_equal(world.sample(centres).material, materials)

    world.edit_cut((7, 2), (10, 12), lambda plan, old: True)
    world.edit_cut((0, 8), (16, 16), lambda plan, old: old & (plan[:, 0] < 8))
    holes = np.zeros((16, 16), bool)
    holes[2:8, 7:10] = holes[8:12, 7] = True
    assert_array_equal(np.isnan(world.height(centres)), holes)


def test_a_refused_edit_of_cells_changes_nothing():
    world = tiles(np.zeros((17, 17)))

    def overtaken(plan, old):
        world.set_materials(3, 4, 4, [[2]])
        return 1

    with pytest.raises(ValueError, match=r"materials.*255"):
        world.edit_materials((0, 0), (16, 16), lambda plan, old: np.where(plan.sum(axis=1) == 31, 256, 1))
    with pytest.raises(RuntimeError, match="region changed"):
        world.edit_materials((0, 0), (16, 16), overtaken)
    assert_array_equal(world.sample([[1.5, 1.5], [12.5, 12.5]]).material, [0, 2])


def test_a_random_edit_keeps_borders_equal():
    world = tiles(np.zeros((17, 17)))
    world.edit_heights((0, 0), (16, 16), lambda plan, old: np.random.default_rng(0).random(17 * 17))
    first, right, above, _ = (layer.ground.heights for layer in world.layers.values())
    assert len(np.unique(first)) == 81
    assert_array_equal(first[:, -1], right[:, 0])
    assert_array_equal(first[-1], above[0])


def test_a_region_edit_keeps_to_its_mask_and_fills_holes():
    world = Terrain(up="z")
    world.add(flat(np.nan))
    world.add(flat(1), mask=2)
    world.edit_heights((0, 0), (8, 8), lambda plan, old: -3, mask=1)
    world.edit_heights((50, 50), (60, 60), lambda plan, old: old + 1)
    assert (world.masked(1).height([4, 4]), world.masked(2).height([4, 4])) == (-3, 1)


def test_a_refused_change_changes_nothing():
    world, points = tiles(rough(17, 17)), scatter([0, 0], [16, 16])
    before = world.sample(points)
    with pytest.raises(ValueError, match="inf"):
        world.edit_heights((0, 0), (16, 16), lambda plan, old: np.where(plan.sum(axis=1) == 32, np.inf, 0))
    with pytest.raises(ValueError, match=r"result of new_heights must be a number or have shape \(289,\)"):
        world.edit_heights((0, 0), (16, 16), lambda plan, old: old[1:])
    with pytest.raises(ZeroDivisionError):
        world.edit_heights((0, 0), (16, 16), lambda plan, old: 1 / 0)
    with pytest.raises(ValueError, match="scale"):
        world.update(0, offset=(0, 0, 9), scale=0, enabled=False)
    with pytest.raises(ValueError, match="yaw"):
        world.add(flat(9), yaw=np.nan)
    assert_same_bits(world.sample(points), before)
    assert len(world.layers) == 4


def test_a_refused_placement_is_told_in_the_callers_axes():
    with pytest.raises(ValueError, match=r"scale is \[1.0, 2.0, 3.0\]"):
        Terrain(up="z").add(flat(), scale=(1, 2, 3))
    with pytest.raises(ValueError, match=r"rotation is \[0.6, 0.0, 0.0, 0.8\]"):
        Terrain(up="z").add(flat(), rotation=(0.6, 0, 0, 0.8))


def test_an_edit_that_another_overtakes_is_refused():
    world = tiles(np.zeros((17, 17)))

    def overtaken(plan, old):
        world.set_heights(3, 4, 4, [[2]])
        return old + 1

    with pytest.raises(RuntimeError, match="region changed"):
        world.edit_heights((0, 0), (16, 16), overtaken)
    assert_array_equal(world.height([[1, 1], [12, 12]]), [0, 2])
