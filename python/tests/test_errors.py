"""Bad arguments raise, and say what was expected."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scenes import deck, flat

from groundline import Character, Footprint, Ground, HeightGrid, Hits, Sample, Terrain, TriangleMesh

GRID, SQUARE, POINTS = flat(), np.zeros((2, 2)), np.ones((3, 2))
VERTICES, FACES = deck(0)
OUT = np.zeros(3, np.float32)
WORLD = Terrain(up="z")
WORLD.add(TriangleMesh(VERTICES, FACES, up="z"))

VALUE_ERRORS = {
    "points must have shape (..., 2), not (3, 3)": lambda: GRID.height(np.ones((3, 3))),
    "points must have shape (..., 2), not ()": lambda: GRID.height(1),
    "points must be a rectangular array": lambda: GRID.height([[1, 2], [3]]),
    "yaw must be a number or have shape (3,), not (2,)": lambda: GRID.sample(POINTS, [1, 2]),
    "offsets must have shape (n, 2), not (2,)": lambda: GRID.scan(POINTS, 0, [1, 2]),
    "offsets must be finite": lambda: GRID.scan(POINTS, 0, [[1, np.nan]]),
    "step needs below": lambda: GRID.height(POINTS, step=1),
    "step is -1.0, but must be zero or more": lambda: GRID.height([], below=0, step=-1),
    "normals must be one of 'face', 'smooth', not 'flat'": lambda: GRID.sample(POINTS, normals="flat"),
    "length is -1.0": lambda: GRID.sample(POINTS, footprint=Footprint(-1, 1)),
    "is -2.0, but must be zero or more": lambda: GRID.cast([0, 0, 1], [0, 0, -1], length=-2),
    "starts and ends must have shapes that broadcast": lambda: GRID.blocked(np.ones((2, 3)), np.ones((3, 3))),
    "out must have shape (3,), not (2,)": lambda: GRID.height(POINTS, out=OUT[:2]),
    "out must be writeable": lambda: GRID.height(POINTS, out=np.broadcast_to(OUT, 3)),
    "out.normal must have shape (3, 3)": lambda: GRID.sample(POINTS, out=Sample(normal=OUT)),
    "overlaps another output": lambda: GRID.sample(POINTS, out=Sample(pitch=OUT, roll=OUT)),
    "up must be one of 'y', 'z', not 'x'": lambda: HeightGrid(SQUARE, up="x"),
    "at least 2 by 2 and at most 2**30 in all, not (1, 2)": lambda: HeightGrid([[1, 2]]),
    "not (1000000, 1000000)": lambda: HeightGrid(np.broadcast_to(0.0, (10**6, 10**6))),
    "spacing must be one or 2 finite numbers": lambda: HeightGrid(SQUARE, (1, 2, 3)),
    "spacing z is -1.0": lambda: HeightGrid(SQUARE, (1, -1)),
    "spacing y is -1.0": lambda: HeightGrid(SQUARE, (1, -1), up="z"),
    "(origin x is 10000000000000.0)": lambda: HeightGrid(SQUARE, 1, (1e13, 0, 0), up="z"),
    "column 1, row 0 is inf": lambda: HeightGrid([[0, np.inf], [0, 0]], up="z"),
    "surface must be one of 'bilinear', 'main'": lambda: HeightGrid(SQUARE, surface="cubic"),
    "must be given together": lambda: HeightGrid(SQUARE, diagonals=[[True]]),
    "cut must have shape (1, 1)": lambda: HeightGrid(SQUARE, cut=SQUARE > 0),
    "materials must be from 0 to 255, not 256": lambda: HeightGrid(SQUARE, materials=[[256]]),
    "at row 8, column 0 must fit a grid of shape (9, 9)": lambda: GRID.set_heights(8, 0, SQUARE),
    "row must be from 0 to 8, not -1": lambda: GRID.set_heights(-1, 0, SQUARE),
    "column 3, row 1 is inf": lambda: GRID.set_heights(1, 2, [[1, np.inf]]),
    "vertices must have shape (n, 3)": lambda: TriangleMesh(SQUARE, FACES),
    "faces must be from 0 to 4294967295, not -1": lambda: TriangleMesh(VERTICES, [[0, 1, -1]]),
    "not 4294967296": lambda: TriangleMesh(VERTICES, [[0, 1, 2**32]]),
    "faces must number at most 2**26": lambda: TriangleMesh(VERTICES, np.broadcast_to(0, (10**11, 3))),
    "has index 4, but there are 4 vertices": lambda: TriangleMesh(VERTICES, [[0, 1, 4]]),
    "vertex 0 is [1.0, 2.0, inf]": lambda: TriangleMesh([[1, 2, np.inf]], [[0, 0, 0]], up="z"),
    "ground must have up='z'": lambda: WORLD.add(flat(up="y")),
    "mask must be from 0 to 4294967295": lambda: WORLD.masked(-1),
    "no layer -1": lambda: WORLD.update(-1, yaw=1),
    "layer 0 must be a grid, but it is a mesh": lambda: WORLD.set_heights(0, 0, 0, SQUARE),
    "low must not exceed high": lambda: WORLD.edit_heights((1, 1), (0, 2), lambda plan, old: old),
    "45.0, but must be from 0 to pi / 2 radians": lambda: TriangleMesh(VERTICES, FACES, floor_max_slope=45),
    "max slope is 45.0, but must be from 0 to pi / 2 radians": lambda: Character(0.3, 1.8, max_slope=45),
    "height is 0.1": lambda: Character(0.3, 0.1),
}
TYPE_ERRORS = {
    "points must hold real numbers, not str": lambda: GRID.height("here"),
    "points must hold real numbers, not NoneType": lambda: GRID.height(None),
    "not an array of complex128": lambda: GRID.height(POINTS + 1j),
    "out must be an array of float32, not an array of float64": lambda: GRID.height(POINTS, out=np.zeros(3)),
    "out must be an array of float32, not list": lambda: GRID.height(POINTS, out=[0, 0, 0]),
    "out must be a groundline.Sample, not Hits": lambda: GRID.sample(POINTS, out=Hits()),
    "Sample has no field 'hight'": lambda: Sample(hight=OUT),
    "step must be a real number, not str": lambda: GRID.height(POINTS, below=0, step="high"),
    "fallback must be a real number, not NoneType": lambda: GRID.height(POINTS, fallback=None),
    "radius must be a real number, not str": lambda: Character("wide", 2),
    "width must be a real number, not NoneType": lambda: Footprint(2, None),
    "floor_max_slope must be a real number": lambda: TriangleMesh(VERTICES, FACES, floor_max_slope="steep"),
    "yaw must hold real numbers, not str": lambda: WORLD.update(0, yaw="1"),
    "footprint must be a groundline.Footprint": lambda: GRID.sample(POINTS, footprint=(2, 1)),
    "faces must hold integers": lambda: TriangleMesh(VERTICES, [[0.0, 1.0, 2.0]]),
    "each object must be a tuple": lambda: TriangleMesh.from_objects([(VERTICES, FACES)]),
    "ground must be a HeightGrid or a TriangleMesh": lambda: WORLD.add(WORLD),
    "ground must be a groundline.Ground": lambda: Character(0.3, 2).advance(SQUARE, [], []),
    "Ground is a base class": Ground,
}


@pytest.mark.parametrize("message", [*VALUE_ERRORS, *TYPE_ERRORS])
def test_a_bad_argument_is_refused_and_changes_nothing(message):
    with pytest.raises(ValueError if message in VALUE_ERRORS else TypeError, match=re.escape(message)):
        (VALUE_ERRORS | TYPE_ERRORS)[message]()
    assert_array_equal(OUT, 0)
    assert_array_equal(GRID.heights, 0)
    assert len(WORLD.layers) == 1


def test_a_batch_beyond_any_memory_raises():
    with pytest.raises(MemoryError):
        GRID.height(np.broadcast_to(np.float32(1), (2**58, 2)))
