"""Heights, poses and scans on grids, against SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import assert_same_bits, in_space, rough, scatter
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import map_coordinates
from scipy.spatial.transform import Rotation

from groundline import Footprint, HeightGrid, Status, Terrain


def interpolator(heights, spacing, corner):
    lines = [corner[axis] + spacing[axis] * np.arange(heights.shape[1 - axis]) for axis in (0, 1)]
    return RegularGridInterpolator(lines, heights.T.astype(float), bounds_error=False)


def test_heights_match_scipy_on_and_off_the_grid(up):
    grid = HeightGrid(rough(), (0.5, 0.25), in_space([-3, 2], 10, up), up=up)
    points = scatter([-4, 1], [13, 8], 10_000)
    expected = interpolator(rough(), (0.5, 0.25), (-3, 2))(points) + 10
    assert 1000 < np.isnan(expected).sum() < 9000
    assert_allclose(grid.height(points), expected, rtol=0, atol=1e-5)


def test_clamping_matches_scipy(up):
    points = scatter([-9, -9], [40, 40])
    found = HeightGrid(rough(), outside="clamp", up=up).sample(points)
    assert_allclose(
        found.height, map_coordinates(rough(), points.T[::-1], order=1, mode="nearest"), atol=1e-5
    )
    inside = ((points >= 0) & (points <= [30, 22])).all(axis=1)
    assert_array_equal(found.status, np.where(inside, Status.HIT, Status.CLAMPED))


def test_normals_match_scipys_slopes(up):
    points = np.floor(scatter([0, 0], [30, 22])) + scatter([0.1, 0.1], [0.9, 0.9], seed=2)
    surface = interpolator(rough(), (1, 1), (0, 0))
    slopes = np.column_stack([(surface(points + h) - surface(points - h)) / 0.02 for h in np.eye(2) * 0.01])
    normals = in_space(-slopes, 1, up)
    found = HeightGrid(rough(), up=up).sample(points)
    assert_allclose(found.normal, normals / np.linalg.norm(normals, axis=1, keepdims=True), atol=1e-5)
    assert_allclose(found.slope, np.arctan(np.hypot(*slopes.T)), atol=1e-5)


@pytest.mark.parametrize("footprint", [None, Footprint(2, 1), Footprint(2, 1, wheels=True)])
def test_poses_are_scipys_euler_angles(up, footprint):
    points, yaw = scatter([2, 2], [28, 20], 5000), scatter([-3], [3], 5000, seed=2)[:, 0]
    found = HeightGrid(rough(), up=up).sample(points, yaw, footprint=footprint)
    pose = Rotation.from_euler("YXZ" if up == "y" else "ZYX", np.column_stack([yaw, found.pitch, found.roll]))
    assert_allclose(Rotation.from_quat(found.rotation).as_matrix(), pose.as_matrix(), atol=1e-5)
    assert_allclose(pose.apply(in_space([0, 0], 1, up)), found.normal, atol=1e-5)


def test_a_footprint_bridges_a_pit_and_lifts_clear_of_it():
    heights = np.zeros((5, 5))
    heights[2, 2], heights[2, 3] = -1, 0.5
    grid = HeightGrid(heights, up="z")
    rigid = grid.sample([2, 2], footprint=Footprint(2, 2, slope_limit=np.inf, lift=True))
    assert_allclose([rigid.pitch, rigid.roll, rigid.height], [-np.arctan(0.25), 0, 0.25], atol=1e-6)
    assert grid.sample([2, 2], footprint=Footprint(2, 2, wheels=True)).pitch == 0


def test_smooth_normals_do_not_jump_at_an_edge():
    ridge, sides = HeightGrid([[0, 1, 0]] * 2, up="z"), [[0.999, 0.5], [1.001, 0.5]]
    assert np.ptp(ridge.sample(sides).normal[:, 0]) > 1.4
    assert np.ptp(ridge.sample(sides, normals="smooth").normal[:, 0]) < 0.01


def test_scans_match_scipy(up):
    points, yaw = scatter([0, 0], [30, 22], 5000), scatter([-3], [3], 5000, seed=2)[:, 0]
    offsets = scatter([-2, -1], [2, 1], 7, seed=3)
    turns = Rotation.from_euler(up, yaw[:, None].astype(float)).as_matrix()
    turned = np.einsum("nij,kj->nki", turns, in_space(offsets, 0, up))
    places = points[:, None] + np.delete(turned, "xyz".index(up), axis=2)
    expected = interpolator(rough(), (1, 1), (0, 0))(places)
    grid = HeightGrid(rough(), up=up)
    assert_allclose(grid.scan(points, yaw, offsets), expected, atol=2e-5)
    assert_allclose(grid.scan(points, yaw, offsets, fallback=-7), np.nan_to_num(expected, nan=-7), atol=2e-5)


def test_z_up_has_the_bits_of_y_up():
    points, yaw = scatter([-1, -1], [16, 6]), scatter([-3], [3], seed=2)[:, 0]
    z_up = HeightGrid(rough(), (0.5, 0.3), (1, 2, 3), up="z").sample(points, yaw)
    y_up = HeightGrid(rough().T, (0.3, 0.5), (2, 3, 1)).sample(points[:, ::-1], yaw)
    y_up.normal, y_up.rotation = y_up.normal[:, [2, 0, 1]], y_up.rotation[:, [2, 0, 1, 3]]
    assert_same_bits(z_up, y_up)


def test_cells_have_their_own_cuts_materials_and_numbers(up):
    materials = np.arange(12).reshape(3, 4)
    cut = materials == 6
    grid = HeightGrid(np.zeros((4, 5)), cut=cut, materials=materials, up=up)
    found = grid.sample(np.stack(np.meshgrid(np.arange(4), np.arange(3)), axis=-1) + 0.5)
    assert_array_equal(found.status, np.where(cut, Status.MISS, Status.HIT))
    assert_array_equal(found.material, np.where(cut, 0, materials))
    numbers = np.arange(12).reshape(3, 4, order="C" if up == "y" else "F")
    assert_array_equal(found.triangle, np.where(cut, -1, 2 * numbers))


def test_nan_and_masked_samples_are_holes():
    heights = np.arange(16).reshape(4, 4)
    for holed in (np.where(heights == 0, np.nan, heights), np.ma.masked_equal(heights, 0)):
        assert_array_equal(HeightGrid(holed).height([[0.5, 0.5], [2, 2]]), [np.nan, 10])


def test_an_edit_answers_as_a_fresh_build(up):
    heights, points = rough(), scatter([0, 0], [30, 22])
    grid = HeightGrid(heights, up=up)
    heights[3:8, 20:31] = patch = rough(5, 11, seed=5)
    grid.set_heights(3, 20, patch)
    assert_array_equal(grid.heights, heights)
    assert_same_bits(grid.sample(points), HeightGrid(heights, up=up).sample(points))


def test_a_grid_describes_itself():
    grid = HeightGrid([[0, 1, 2], [3, 4, 5]], (2, 0.5), (1, 2, 3), up="z")
    assert (grid.shape, grid.spacing, grid.origin, grid.up, grid.map) == (
        (2, 3),
        (2, 0.5),
        (1, 2, 3),
        "z",
        None,
    )
    assert_array_equal(grid.bounds, [[1, 2, 3], [5, 2.5, 8]])
    assert repr(grid) == (
        "<HeightGrid: 2 rows by 3 columns, spacing (2, 0.5), bilinear, z up, from (1, 2, 3) to (5, 2.5, 8)>"
    )
    assert "height=array([3.], dtype=float32)" in repr(grid.sample([[1, 2]]))


@pytest.mark.parametrize("fallback", [np.nan, -7])
def test_a_scan_of_a_grid_has_the_bits_of_one_of_its_terrain(fallback):
    grid, world = HeightGrid(np.where(rough() > 0.9, np.nan, rough()), 0.1), Terrain()
    world.add(grid)
    points = scatter([-1, -1], [4, 3], 700)
    points[5] = np.nan
    for count in (1, 187, 600):
        query = points, points[::-1, 0], scatter([-1, -1], [1, 1], count)
        assert_same_bits(grid.scan(*query, fallback=fallback), world.scan(*query, fallback=fallback))
