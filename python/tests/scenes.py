"""Grounds for the tests, and ways to compare results."""

import numpy as np

import groundline


def rough(rows=23, columns=31, seed=0):
    """Heights that differ in every cell, on a grid that is not square, so that any mix-up of axes shows."""
    return np.random.default_rng(seed).uniform(-1, 1, (rows, columns)).astype(np.float32)


def scatter(low, high, count=500, seed=1):
    return np.random.default_rng(seed).uniform(low, high, (count, len(low))).astype(np.float32)


def in_space(plan, height, up):
    """Vectors from their parts in plan and along the up axis."""
    return np.insert(np.asarray(plan, float), 1 if up == "y" else 2, height, axis=-1)


def triangulate(heights, spacing, is_main, up):
    """A grid's vertices and faces. `is_main(row, column)` picks each cell's diagonal."""
    rows, columns = heights.shape
    row, column = np.divmod(np.arange(heights.size), columns)
    vertices = in_space(np.column_stack([column, row]) * spacing, heights.ravel(), up)
    faces = []
    for cell in np.ndindex(rows - 1, columns - 1):
        a, b, c, d = cell[0] * columns + cell[1] + np.array([0, 1, columns + 1, columns])
        faces += [[a, b, c], [a, c, d]] if is_main(*cell) else [[a, b, d], [b, c, d]]
    return vertices, np.array(faces)


def deck(height, up="z", side=4):
    """The vertices and faces of a level square, with a corner at the origin in plan."""
    return in_space(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * side, height, up), [[0, 1, 2], [0, 2, 3]]


def flat(height=0.0, side=9, up="z"):
    return groundline.HeightGrid(np.full((side, side), height), up=up)


def assert_same_bits(found, expected):
    """Compares two arrays, or every field of two results."""
    if not isinstance(expected, np.ndarray):
        assert vars(found).keys() == vars(expected).keys()
        for name, array in vars(expected).items():
            assert_same_bits(getattr(found, name), array)
        return
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(found.view(f"u{found.itemsize}"), expected.view(f"u{found.itemsize}"))
