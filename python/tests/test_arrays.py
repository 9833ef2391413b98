"""Every kind of array gives the same answer, and results go where they are asked to."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scenes import assert_same_bits, rough, scatter

from groundline import Character, HeightGrid, Hits, Sample, Status, TriangleMesh

# More than the compiled module reads at once, and no multiple of it.
COUNT = 4096 + 37
GRID = HeightGrid(rough(), up="z")
POINTS, YAW = scatter([-1, -1], [31, 23], COUNT), scatter([-3], [3], COUNT, seed=2)[:, 0].copy()
ORIGINS, MOVES = scatter([0, 0, 4], [30, 22, 5], COUNT), scatter([-0.1] * 3, [0.1] * 3, COUNT, seed=3)
OFFSETS = scatter([-1, -1], [1, 1], 3)
LAWN = HeightGrid(rough() / 50, up="z")
FEET = np.column_stack([POINTS, LAWN.height(POINTS, fallback=0)])

QUERIES = {
    "height": (GRID.height, [POINTS]),
    "sample": (lambda points, yaw, **out: GRID.sample(points, yaw, below=yaw, **out), [POINTS, YAW]),
    "scan": (lambda points, yaw, **out: GRID.scan(points, yaw, OFFSETS, **out), [POINTS, YAW]),
    "cast": (lambda a, b, c, **out: GRID.cast(a, b, length=c, **out), [ORIGINS, MOVES, YAW + 6]),
    "blocked": (GRID.blocked, [ORIGINS, ORIGINS + 70 * MOVES]),
    "advance": (lambda a, b, **out: Character(0.3, 1.8).advance(LAWN, a, b, **out), [FEET, MOVES]),
}


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


def unaligned(array):
    records = np.zeros(array.shape, [("flag", np.uint8), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


VIEWS = {
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=0)[::2],
    "part of a row": lambda array: np.concatenate([array, array], axis=-1)[..., : array.shape[-1]],
    "reversed": lambda array: np.flip(np.flip(array).copy()),
    "read-only": read_only,
}
FORMS = {
    **VIEWS,
    "float64": lambda array: array.astype(np.float64 if array.dtype.kind == "f" else np.uint64),
    "swapped bytes": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": unaligned,
    "list": np.ndarray.tolist,
}


def each_field(result, change):
    if isinstance(result, np.ndarray):
        return change(result)
    return type(result)(**{name: change(array) for name, array in vars(result).items()})


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", QUERIES)
def test_any_form_of_input_gives_the_same_bits(name, form):
    query, inputs = QUERIES[name]
    assert_same_bits(query(*map(FORMS[form], inputs)), query(*inputs))


@pytest.mark.parametrize("form", FORMS)
def test_any_form_builds_the_same_ground(form):
    change, cut, faces = FORMS[form], (rough(22, 30) > 0.8).astype(int), np.arange(30).reshape(10, 3)
    grid = HeightGrid(change(rough()), cut=change(cut), materials=change(1 - cut), up="z")
    grid.set_heights(2, 3, change(rough()[2:5, 3:9]))
    assert_same_bits(
        grid.sample(POINTS), HeightGrid(rough(), cut=cut, materials=1 - cut, up="z").sample(POINTS)
    )
    mesh = TriangleMesh(change(ORIGINS), change(faces), up="z")
    assert_same_bits(mesh.sample(POINTS), TriangleMesh(ORIGINS, faces, up="z").sample(POINTS))
    assert_same_bits(GRID.scan(POINTS, YAW, change(OFFSETS)), GRID.scan(POINTS, YAW, OFFSETS))


@pytest.mark.parametrize("name", QUERIES)
def test_any_shape_of_batch_gives_the_same_bits(name):
    query, inputs = QUERIES[name]
    whole = query(*inputs)
    for pick in (-1, slice(0), slice(-40, None), np.arange(24).reshape(2, 3, 4)):
        expected = each_field(whole, lambda array, pick=pick: array[pick, ...])
        assert_same_bits(query(*(array[pick] for array in inputs)), expected)
    assert_same_bits(query(*[[]] * len(inputs)), each_field(whole, lambda array: array[:0]))


@pytest.mark.parametrize("form", [np.copy, unaligned, VIEWS["fortran"], VIEWS["strided"], VIEWS["reversed"]])
@pytest.mark.parametrize("name", QUERIES)
def test_results_go_into_out(name, form):
    query, inputs = QUERIES[name]
    expected = query(*inputs)
    out = each_field(expected, lambda array: form(np.ones_like(array)))
    assert query(*inputs, out=out) is out
    assert_same_bits(out, expected)


def test_only_the_fields_of_out_are_computed():
    normal, point = np.empty((COUNT, 3), np.float32), np.empty((COUNT, 3), np.float32)
    assert list(vars(GRID.sample(POINTS, out=Sample(normal=normal)))) == ["normal"]
    GRID.cast(ORIGINS, MOVES, out=Hits(point=point))
    assert_same_bits(normal, GRID.sample(POINTS).normal)
    assert_same_bits(point, GRID.cast(ORIGINS, MOVES).point)


def test_out_may_overlap_an_input():
    expected, positions = GRID.height(POINTS), np.column_stack([POINTS, YAW])
    GRID.height(positions[:, :2], below=positions[:, 2], out=positions[:, 2])
    assert_same_bits(positions[:, 2], expected)
    points = POINTS.copy()
    assert_same_bits(GRID.height(points, out=points.ravel()[COUNT:]), expected)
    memory = bytearray(POINTS.tobytes())
    points, out = np.frombuffer(memory, np.float32), np.frombuffer(memory, np.float32, offset=4 * COUNT)
    assert_same_bits(GRID.height(points.reshape(-1, 2), out=out), expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("view", VIEWS)
def test_numpy_copies_no_points(view, dtype):
    points, out = VIEWS[view](POINTS.astype(dtype)), np.empty(COUNT, np.float32)
    tracemalloc.start()
    GRID.height(points, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < out.nbytes / 4


def test_inputs_broadcast():
    assert_same_bits(GRID.sample(POINTS, 0.5), GRID.sample(POINTS, np.full(COUNT, 0.5)))
    fans = GRID.cast(ORIGINS[:5, None], MOVES[:7])
    assert_same_bits(fans.point[3], GRID.cast(np.tile(ORIGINS[3], (7, 1)), MOVES[:7]).point)
    assert GRID.scan(POINTS, YAW, []).shape == (COUNT, 0)


def test_a_bad_value_spoils_only_its_own_answer():
    found = GRID.sample([[1, 1], [np.nan, 1], [1, np.inf], [1, 1]], [0, 0, 0, np.nan])
    assert_array_equal(found.status, [Status.HIT] + [Status.INVALID] * 3)
    assert_array_equal(found.height, [rough()[1, 1], np.nan, np.nan, np.nan])
