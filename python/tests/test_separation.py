"""Overlapping units are pushed apart."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scenes import assert_same_bits, in_space, scatter

from groundline import Separation

# Pushes are summed in fixed point, so that their order does not count.
QUANTUM = 2**-16


def test_a_pair_is_parted_by_its_weights_on_its_own_storey(up):
    feet = in_space([[0, 0], [0.3, 0.4], [0, 0.1], [np.nan, 0]], [0, 1, 5, 0], up)
    pushes = pickle.loads(pickle.dumps(Separation(up=up))).pushes(feet, 0.5, 2, weight=[1, 3, 1, 1])
    assert_allclose(pushes, in_space([[-0.225, -0.3], [0.075, 0.1], [0, 0], [0, 0]], 0, up), atol=QUANTUM)


def test_each_unit_may_have_its_own_size():
    feet, separation = [[0, 0, 0], [1, 1.5, 0]], Separation()
    assert_allclose(separation.pushes(feet, [0.25, 1.25], [2, 1])[:, 0], [-0.25, 0.25], atol=QUANTUM)
    assert not separation.pushes(feet, [0.25, 1.25], [1, 2]).any()


def test_the_pushes_do_not_hang_on_the_order_or_on_earlier_crowds():
    feet, separation = scatter([0, 0, 0], [60, 1, 60], 9000), Separation()
    assert separation.pushes([], 1, 1).shape == (0, 3)
    separation.pushes(feet[:10], 0.3, 1.8)
    pushes = separation.pushes(feet.reshape(90, 100, 3), 0.3, 1.8).reshape(-1, 3)
    assert pushes.any(axis=1).mean() > 0.5
    assert_same_bits(separation.pushes(feet[::-1], 0.3, 1.8)[::-1].copy(), pushes)


def test_a_crowd_on_a_map_keeps_its_detail(up):
    feet = in_space(np.add([[0, 0], [0, 0.1], [np.inf, 0]], [465_000.3, -5_012_000.7]), 0, up)
    expected = in_space([[0, -0.25], [0, 0.25], [0, 0]], 0, up)
    assert_allclose(Separation(up=up).pushes(feet, 0.3, 1.8), expected, atol=QUANTUM)


def test_a_bad_size_for_all_is_refused_before_anything_is_written():
    out = np.ones((1, 3), np.float32)
    with pytest.raises(ValueError, match=r"radius is -1\.0"):
        Separation().pushes([[0, 0, 0]], -1, 2, out=out)
    assert out.all()
