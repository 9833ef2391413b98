"""Scans and rays, against MuJoCo's own rays on its height field."""

import mujoco
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scenes import rough, scatter

from groundline import HeightGrid

MODEL = """
<mujoco>
  <asset><hfield name="ground" nrow="23" ncol="31" size="6 4 0.5 0.1"/></asset>
  <worldbody><geom type="hfield" hfield="ground" pos="1 2 3"/></worldbody>
</mujoco>
"""
HEIGHTS = (rough() + 1) / 2


@pytest.fixture(scope="module")
def distance():
    model = mujoco.MjModel.from_xml_string(MODEL)
    model.hfield_data[:] = HEIGHTS.ravel()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return lambda origin, direction: mujoco.mj_ray(model, data, origin, direction, None, 1, -1, None)


@pytest.fixture(scope="module")
def grid():
    return HeightGrid(HEIGHTS * 0.5, (12 / 30, 8 / 22), (1 - 6, 2 - 4, 3), surface="main", up="z")


def test_a_scan_matches_downward_rays(grid, distance):
    robots, yaws = scatter([-3, 0], [5, 4], 30), scatter([-3], [3], 30, seed=2)[:, 0]
    offsets = scatter([-0.8, -0.5], [0.8, 0.5], 20, seed=3)
    expected = np.empty((30, 20))
    for robot, point in np.ndindex(expected.shape):
        turn, offset = np.empty(4), np.empty(3)
        mujoco.mju_axisAngle2Quat(turn, [0, 0, 1], yaws[robot])
        mujoco.mju_rotVecQuat(offset, [*offsets[point], 0], turn)
        expected[robot, point] = 9 - distance(np.add([*robots[robot], 9], offset), [0, 0, -1])
    assert_allclose(grid.scan(robots, yaws, offsets), expected, rtol=0, atol=1e-5)


def test_slanted_rays_match(grid, distance):
    origins = scatter([-2, 1, 4], [4, 3, 5]).astype(float)
    directions = scatter([-1, -1, -1], [1, 1, -1], seed=2).astype(float)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    expected = [distance(*ray) for ray in zip(origins, directions, strict=True)]
    assert_allclose(grid.cast(origins, directions).distance, expected, rtol=0, atol=1e-5)
