"""The plainest call gives the right answer."""

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_array_equal
from scenes import deck, flat, in_space, rough, scatter

from groundline import Character, Footing, Footprint, HeightGrid, Status, Terrain, TriangleMesh, load


def sheets(*heights, up):
    return TriangleMesh.from_objects([("", *deck(height, up)) for height in heights], up=up)


def spoiled(array, seed):
    """A copy with NaN or an infinity in about a fifth of its rows, and which those are."""
    random, rows = np.random.default_rng(seed), array.copy().reshape(len(array), -1)
    is_bad = random.random(len(rows)) < 0.2
    parts = random.integers(rows.shape[1], size=is_bad.sum())
    rows[is_bad, parts] = random.choice([np.nan, np.inf, -np.inf], is_bad.sum())
    return rows.reshape(array.shape), is_bad


def test_a_unit_steps_up_a_kerb(up):
    street, kerb = sheets(-2, 0.1, up=up), np.float32(0.1)
    assert street.height([1, 2], below=0) == kerb
    assert street.sample([1, 2], below=0).height == kerb
    assert street.scan([1, 2], 0, [[0.5, 0.5]], below=0) == kerb
    assert street.height([1, 2], below=0, step=0) == -2


def test_every_query_takes_the_storey_within_half_a_unit_of_the_feet(up):
    storeys = np.sort(scatter([-5], [5], 12)[:, 0])
    points, feet = scatter([1, 1], [3, 3], seed=2), scatter([storeys[0]], [6], seed=3)[:, 0]
    expected = storeys[np.searchsorted(storeys, feet + np.float32(0.5), "right") - 1]
    # A scan's points take a step of their own, from the ground under their unit.
    around = storeys[np.searchsorted(storeys, expected + np.float32(0.5), "right") - 1]
    world = Terrain(up=up)
    for storey in storeys:
        world.add(sheets(storey, up=up))
    for ground in (sheets(*storeys, up=up), world, world.masked(1)):
        assert_array_equal(ground.height(points, below=feet), expected)
        assert_array_equal(ground.sample(points, below=feet).height, expected)
        assert_array_equal(ground.scan(points, 0, [[0, 0]], below=feet)[:, 0], around)


def test_a_sight_line_with_a_nan_end_is_not_clear():
    assert_array_equal(flat().blocked([1, 1, 2], [[5, 5, 2], [5, np.nan, 2]]), [False, True])


@pytest.mark.parametrize("ground", [flat(), sheets(0, up="z"), Terrain(up="z")], ids=type)
def test_only_valid_sight_lines_are_clear(ground):
    lines = scatter([0, 0, 1] * 2, [9, 9, 3] * 2, 5000)
    lines[::7, 3:] = lines[::7, :3]
    lines, is_bad = spoiled(lines, seed=2)
    lines[0], is_bad[0] = np.inf, True
    assert_array_equal(ground.blocked(lines[:, :3], lines[:, 3:]), is_bad)
    is_bad = ~np.isfinite(lines[:, :3]).all(axis=1)
    assert_array_equal(ground.cast(lines[:, :3], [0, 0, 1]).distance, np.where(is_bad, np.nan, np.inf))


def test_a_sight_line_with_equal_ends_is_a_point(up):
    grid, plan, heights = HeightGrid(rough(), up=up), scatter([0, 0], [30, 22]), rough(500, 1, seed=2)[:, 0]
    points = in_space(plan, heights, up)
    assert_array_equal(grid.blocked(points, points), heights <= grid.height(plan))


def test_a_fallback_does_not_hide_an_invalid_unit():
    grid, (units, is_bad) = flat(2), spoiled(scatter([-2, -2, 0, 0], [10, 10, 3, 3], 5000), seed=2)
    points, yaw, feet = units[:, :2], units[:, 2], units[:, 3]
    status = grid.sample(points, yaw, below=feet).status
    assert_array_equal(status == Status.INVALID, is_bad)
    expected = np.select([is_bad, status == Status.MISS], [np.nan, -7], 2)
    assert_array_equal(grid.scan(points, yaw, [[0, 0]] * 2, below=feet, fallback=-7).T, [expected] * 2)
    has_yaw = np.isfinite(yaw)
    assert_array_equal(grid.height(points, below=feet, fallback=-7)[has_yaw], expected[has_yaw])


def test_a_bad_move_is_invalid():
    rows, is_bad = spoiled(scatter([2, 2, 0, -1, -1, 0], [6, 6, 0, 1, 1, 0]), seed=2)
    footing = Character(0.3, 1.8).advance(flat(), rows[:, :3], rows[:, 3:]).footing
    assert_array_equal(footing, np.where(is_bad, Footing.INVALID, Footing.GROUNDED))


@pytest.mark.parametrize("seed", range(4))
def test_an_underside_is_no_floor(tmp_path, up, seed):
    bottom = scatter([0.05], [0.45], 1, seed)[0, 0] if seed else np.float32(0.3)
    crate = trimesh.creation.box(bounds=in_space([[1, 1], [3, 3]], [bottom, 1.5], up))
    level = trimesh.Trimesh(*deck(0, up)) + crate
    level.export(tmp_path / "level.obj")
    points = scatter([1.1, 1.1], [2.9, 2.9], 50, seed)
    for make in (
        lambda **winding: TriangleMesh(level.vertices, level.faces, up=up, **winding),
        lambda **winding: TriangleMesh.from_objects([("", level.vertices, level.faces)], up=up, **winding),
        lambda **winding: load(tmp_path / "level.obj", up=up, **winding),
    ):
        assert_array_equal(make().height(points, below=0), 0)
        assert_array_equal(make().height(points), 1.5)
        assert make(floor_winding="either").height(points, below=0) == pytest.approx(bottom)


def test_wheels_do_not_sink(up):
    dip = HeightGrid([[1, 1, 1], [1, 0, 1], [1, 1, 1]], 4, up=up)
    assert dip.sample([4, 4], footprint=Footprint(4, 2, wheels=True)).height == 0.625
    assert dip.sample([4, 4], footprint=Footprint(4, 2, wheels=True, lift=False)).height == 0
    assert dip.sample([4, 4], footprint=Footprint(4, 2)).height == 0


def test_degrees_are_refused(tmp_path):
    trimesh.Trimesh(*deck(0, "y")).export(tmp_path / "deck.obj")
    for degrees in scatter([2], [90], 20)[:, 0]:
        for make in (
            lambda angle: Character(0.3, 1.8, max_slope=angle),
            lambda angle: TriangleMesh(*deck(0), floor_max_slope=angle),
            lambda angle: load(tmp_path / "deck.obj", floor_max_slope=angle),
        ):
            make(np.radians(degrees))
            with pytest.raises(ValueError, match="radians"):
                make(degrees)
