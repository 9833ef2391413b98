"""Characters in scenes whose answers are known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import deck, flat, in_space

from groundline import Advanced, Character, Footing, HeightGrid, Terrain, TriangleMesh

PERSON = Character(0.3, 1.8, step=0.4)


@pytest.fixture
def room(up):
    """A floor of material 7, a wall at x = 6, and a roof at height 2 over the first corner."""
    world = Terrain(up=up)
    world.add(HeightGrid(np.zeros((2, 2)), 9, materials=[[7]], up=up))
    wall = in_space([[6, 0], [6, 9], [6, 9], [6, 0]], [0, 0, 5, 5], up)
    world.add(TriangleMesh(wall, [[0, 1, 2], [0, 2, 3]], up=up))
    world.add(TriangleMesh(*deck(2, up, side=2), up=up))
    return world


def test_characters_walk_slide_fall_and_jump(room, up):
    feet = in_space([[3, 3], [5, 3], [4, 7], [1, 1], [np.nan, 0]], [0, 0, 3, 0, 0], up)
    moves = in_space([[1, 2], [2, 1], [0, 0], [0, 0], [0, 0]], [0, 0, -1, 1, 0], up)
    moved = PERSON.advance(room, feet, moves)
    ends = in_space([[4, 5], [5.7, 4], [4, 7], [1, 1], [np.nan, 0]], [0, 0, 2, 0.2, 0], up)
    assert_allclose(moved.position, ends, atol=0.01)
    assert_array_equal(moved.footing, [Footing.GROUNDED] * 2 + [Footing.AIRBORNE] * 2 + [Footing.INVALID])
    assert_array_equal(moved.wall, [False, True, False, False, False])
    assert_array_equal(moved.ceiling, [False, False, False, True, False])
    assert_array_equal(moved.layer, [0, 0, -1, -1, -1])
    assert_array_equal(moved.material, [7, 7, 0, 0, 0])


def test_the_steepest_slope_is_a_setting(up):
    ramp, feet = HeightGrid([[0, 4], [0, 4]], 8, up=up), in_space([4, 4], 2, up)
    standing = PERSON.advance(ramp, feet, [0, 0, 0])
    assert standing.footing == Footing.GROUNDED
    assert_allclose(standing.normal, in_space([-1, 0], 2, up) / np.sqrt(5), atol=1e-6)
    falling = Character(0.3, 1.8, max_slope=0.3).advance(ramp, feet, in_space([0, 0], -0.1, up))
    assert falling.footing == Footing.SLIDING


def test_step_and_snap_are_settings():
    kerb = Terrain(up="z")
    kerb.add(flat())
    kerb.add(flat(0.3), (4, 0, 0))
    assert_allclose(PERSON.advance(kerb, [3, 4, 0], [2, 0, 0]).position, [5, 4, 0.3], atol=1e-4)
    assert Character(0.3, 1.8, step=0.1).advance(kerb, [3, 4, 0], [2, 0, 0]).wall
    assert PERSON.advance(kerb, [5, 4, 0.3], [-2, 0, 0]).footing == Footing.GROUNDED
    assert Character(0.3, 1.8, snap=0.1).advance(kerb, [5, 4, 0.3], [-2, 0, 0]).footing == Footing.AIRBORNE


def test_positions_can_be_moved_in_place():
    feet = np.array([[1, 1, 0], [2, 3, 0]], np.float32)
    PERSON.advance(flat(), feet, [1, 2, 0], out=Advanced(position=feet))
    assert_allclose(feet, [[2, 3, 0], [3, 5, 0]], atol=1e-4)


def test_a_contact_names_what_was_met(room, up):
    feet, moves = in_space([[5, 3], [1, 1], [3, 3]], 0, up), in_space([[2, 1], [0, 0], [1, 0]], [0, 1, 0], up)
    moved = PERSON.advance(room, feet, moves)
    assert_allclose(moved.contact_normal, in_space([[-1, 0], [0, 0], [0, 0]], [0, -1, 0], up), atol=1e-6)
    assert_array_equal([moved.contact_layer, moved.contact_object], [[1, 2, -1], [0, 0, -1]])


def test_each_may_have_its_own_size(room, up):
    feet, moves = in_space([[5, 3], [5, 3], [1, 1]], 0, up), in_space([[2, 0], [2, 0], [0, 0]], [0, 0, 2], up)
    moved = PERSON.advance(room, feet, moves, radius=[0.2, 0.8, 0.3], height=[1.8, 1.8, 1])
    assert_allclose(moved.position, in_space([[5.8, 3], [5.2, 3], [1, 1]], [0, 0, 1], up), atol=0.01)
    assert_array_equal(PERSON.has_room(room, feet), [True] * 3)
    assert_array_equal(PERSON.has_room(room, feet, radius=[0.3, 1.05, 0.3], height=2.2), [True, False, False])


def test_a_rider_is_carried_as_far_as_a_wall_lets_it(room, up):
    feet, carry = in_space([[3, 4], [5, 4]] * 3000, 0, up), in_space([1.5, 0], -2, up)
    last = PERSON.advance(room, feet, [0, 0, 0])
    room.update(0, offset=carry)
    room.update(1, offset=in_space([0, 0], -2, up))
    ends = in_space([[4.5, 4], [5.7, 4]] * 3000, -2, up)
    only = Advanced(position=np.empty_like(feet))
    assert_allclose(
        PERSON.advance(room, feet, [0, 0, 0], platform=0, carry=carry, out=only).position, ends, atol=0.01
    )
    moved = PERSON.advance(room, last.position, [0, 0, 0], platform=last.layer, carry=carry, out=last)
    assert_allclose(moved.position, ends, atol=0.01)
    assert (moved.footing == Footing.GROUNDED).all()
    with pytest.raises(ValueError, match="given together"):
        PERSON.advance(room, feet, [0, 0, 0], carry=carry)
