"""Another library's arrays, which offer nothing but DLPack."""

import tracemalloc

import numpy as np
import pytest
from scenes import assert_same_bits, deck, rough, scatter

from groundline import Advanced, Character, HeightGrid, Sample, Separation, Terrain, TriangleMesh

GRID, POINTS = HeightGrid(rough()), scatter([0, 0], [30, 22])
CAN_WRITE = np.from_dlpack(np.zeros(1)).flags.writeable


class Tensor:
    def __init__(self, array, device=1):
        self._array, self._device = np.asarray(array), device

    def __dlpack__(self, **request):
        return self._array.__dlpack__(**request)

    def __dlpack_device__(self):
        return self._device, 0


def test_every_input_may_be_a_tensor():
    yaw, feet = POINTS[:, 0], np.insert(POINTS, 1, 2, axis=1)
    assert_same_bits(
        HeightGrid(Tensor(rough())).sample(Tensor(POINTS), Tensor(yaw)), GRID.sample(POINTS, yaw)
    )
    assert_same_bits(GRID.scan(POINTS, 0, Tensor(POINTS[:3])), GRID.scan(POINTS, 0, POINTS[:3]))
    assert_same_bits(GRID.cast(Tensor(feet), Tensor([0, -1, 0])), GRID.cast(feet, [0, -1, 0]))
    assert_same_bits(Separation().pushes(Tensor(feet), Tensor(yaw), 1), Separation().pushes(feet, yaw, 1))
    world = Terrain(up="z")
    world.add(TriangleMesh(*map(Tensor, deck(1)), up="z"))
    world.update(Tensor([0]), offset=Tensor([[0, 0, 2]]))
    assert world.height([1, 1]) == 3


def test_float32_positions_are_not_copied():
    points, heights = Tensor(np.ones((1 << 18, 2), np.float32)), np.empty(1 << 18, np.float32)
    tracemalloc.start()
    GRID.height(points, out=heights)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < heights.nbytes / 4


@pytest.mark.skipif(not CAN_WRITE, reason="this NumPy takes every DLPack array as read-only")
def test_a_tensor_is_written_in_place():
    for heights in (np.zeros(500, np.float32), np.zeros((500, 2), np.float32)[:, 1]):
        out = Tensor(heights)
        assert GRID.height(POINTS, out=out) is out
        assert_same_bits(heights.copy(), GRID.height(POINTS))
    normals = np.zeros((500, 3), np.float32)
    GRID.sample(POINTS, out=Sample(normal=Tensor(normals)))
    assert_same_bits(normals, GRID.sample(POINTS).normal)
    feet = np.array([[3.0, 9.0, 4.0]])
    Character(0.3, 1.8).advance(GRID, Tensor(feet), [1, 0, 0], out=Advanced(position=Tensor(feet)))
    assert feet.tolist() == [[4, 9, 4]]


def test_a_tensor_that_cannot_be_shared_is_named():
    with pytest.raises(TypeError, match="points must be in the CPU's memory"):
        GRID.height(Tensor(POINTS, device=2))
    with pytest.raises(TypeError, match="yaw cannot be shared by DLPack"):
        GRID.sample(POINTS, Tensor(POINTS[:, 0].astype(">f4")))
