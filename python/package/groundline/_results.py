"""What queries return."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arguments import FLOAT32, Floats, Positions, Shape


class Status(IntEnum):
    """The values of a `status` array."""

    MISS = 0
    """Outside the ground or over a hole; for a ray, nothing was in its way."""
    HIT = 1
    """Ground was found."""
    CLAMPED = 2
    """Outside a grid with `outside="clamp"`, at the height of its border."""
    BURIED = 3
    """All the ground here is above `below + step`, and the answer is the lowest."""
    INVALID = 4
    """An input is NaN, infinite or out of range. The other fields are those of a miss, or NaN."""


class Footing(IntEnum):
    """The values of a `footing` array: what holds a character up."""

    AIRBORNE = 0
    """Nothing."""
    GROUNDED = 1
    """Ground that it can walk on. It may jump."""
    SLIDING = 2
    """Ground that is too steep, which turns its fall into a slide."""
    STUCK = 3
    """Something has moved into it, and no place nearby has room for it. It stays where it was."""
    INVALID = 4
    """Its position or a move is NaN or infinite, or its own size is out of range. It stays where it was."""


# Each field's dtype, and the shape of one unit's value. A position's dtype depends on the ground.
Layout: TypeAlias = dict[str, tuple[np.dtype[Any] | None, Shape]]

_POSITION = (None, (3,))
_NUMBER, _VECTOR, _QUATERNION = (FLOAT32, ()), (FLOAT32, (3,)), (FLOAT32, (4,))
_BYTE, _INDEX, _FLAG = (np.dtype(np.uint8), ()), (np.dtype(np.int32), ()), (np.dtype(np.bool_), ())


class Fields:
    """Named arrays with a value for each unit of a batch."""

    _LAYOUT: ClassVar[Layout]

    def __init__(self, **arrays: NDArray[Any]) -> None:
        """Names arrays of your own for a query's `out`. Only these fields are then computed."""
        for name in arrays:
            if name not in self._LAYOUT:
                raise TypeError(
                    f"{type(self).__name__} has no field {name!r}, only {', '.join(self._LAYOUT)}"
                )
        vars(self).update(arrays)

    @classmethod
    def _empty(cls, shape: Shape, names: Iterable[str], positions: np.dtype[Any] = FLOAT32) -> Self:
        fields = cls.__new__(cls)
        for name in names:
            dtype, parts = cls._LAYOUT[name]
            vars(fields)[name] = np.empty(shape + parts, positions if dtype is None else dtype)
        return fields

    def __repr__(self) -> str:
        with np.printoptions(threshold=12, edgeitems=2):
            lines = (
                f"{name}={array!r},".replace("\n", "\n" + " " * (len(name) + 5))
                for name, array in vars(self).items()
            )
            return "\n    ".join((f"{type(self).__name__}(", *lines)) + "\n)"


class Sample(Fields):
    """How a batch of units sits on the ground. A unit with no ground is level.

    A body's rotation is its yaw, then its pitch, then its roll: Y-X-Z Euler angles with y up, and Z-Y-X with
    z up.
    """

    height: Floats
    """The ground's height, or the fallback."""
    normal: Floats
    """(..., 3): the unit normal, which points up."""
    pitch: Floats
    """Radians about the body's left. Positive lowers its nose."""
    roll: Floats
    """Radians about the body's forward axis. Positive lifts its left side."""
    rotation: Floats
    """(..., 4): yaw, pitch and roll as one unit quaternion, in the order x, y, z, w."""
    slope: Floats
    """Radians between the normal and the up axis."""
    status: NDArray[np.uint8]
    """A `Status`."""
    layer: NDArray[np.int32]
    """The terrain's layer, or -1."""
    object: NDArray[np.int32]
    """The mesh's object, or -1."""
    triangle: NDArray[np.int32]
    """The mesh's face, or -1. On a grid, twice the cell's number, and one more for its second triangle.

    Cells are numbered in C order with y up, and in Fortran order with z up.
    """
    material: NDArray[np.uint8]
    """The material of the cell or face, or 0."""

    _LAYOUT: ClassVar[Layout] = {
        "height": _NUMBER,
        "normal": _VECTOR,
        "pitch": _NUMBER,
        "roll": _NUMBER,
        "rotation": _QUATERNION,
        "slope": _NUMBER,
        "status": _BYTE,
        "layer": _INDEX,
        "object": _INDEX,
        "triangle": _INDEX,
        "material": _BYTE,
    }


class Hits(Fields):
    """Where a batch of rays first meets the ground."""

    status: NDArray[np.uint8]
    """`Status.HIT`, `MISS` or `INVALID`."""
    distance: Floats
    """From the origin, whatever the length of the direction. Infinity for a miss, NaN if invalid."""
    point: Positions
    """(..., 3): the place on the ground, in float64 if that is far from zero. NaN without a hit."""
    normal: Floats
    """(..., 3): the surface's unit normal, on the side that the ray came from. Up without a hit."""
    layer: NDArray[np.int32]
    """The terrain's layer, or -1."""
    object: NDArray[np.int32]
    """The mesh's object, or -1."""
    triangle: NDArray[np.int32]
    """Numbered as `Sample.triangle` is, or -1."""
    material: NDArray[np.uint8]
    """The material of the cell or face, or 0."""

    _LAYOUT: ClassVar[Layout] = {
        "status": _BYTE,
        "distance": _NUMBER,
        "point": _POSITION,
        "normal": _VECTOR,
        "layer": _INDEX,
        "object": _INDEX,
        "triangle": _INDEX,
        "material": _BYTE,
    }


class Areas(Fields):
    """What the cells under a batch of sites hold. A site with no ground has NaNs, and a hole."""

    status: NDArray[np.uint8]
    """`Status.HIT` if the site has any ground, `MISS` or `INVALID`."""
    lowest: Floats
    """The lowest corner of its cells."""
    highest: Floats
    """The highest corner of its cells."""
    slope: Floats
    """The steepest slope in its cells, in radians."""
    hole: NDArray[np.bool_]
    """Whether any of it lacks ground: at a hole, beyond the border, or where a tile is missing."""

    _LAYOUT: ClassVar[Layout] = {
        "status": _BYTE,
        "lowest": _NUMBER,
        "highest": _NUMBER,
        "slope": _NUMBER,
        "hole": _FLAG,
    }


class Advanced(Fields):
    """How the moves of a batch of characters ended."""

    position: Positions
    """(..., 3): where the feet are now, in float64 if the ground is far from zero."""
    footing: NDArray[np.uint8]
    """A `Footing`."""
    normal: Floats
    """(..., 3): the unit normal of the ground that the feet are on, or else up."""
    layer: NDArray[np.int32]
    """That ground's layer, or -1."""
    material: NDArray[np.uint8]
    """That ground's material, or 0."""
    wall: NDArray[np.bool_]
    """Whether a wall, a ledge or steep ground turned, stopped or pushed the character."""
    ceiling: NDArray[np.bool_]
    """Whether a ceiling cut its rise short, or pushed it down."""
    contact_normal: Floats
    """(..., 3): the unit direction from the last such wall or ceiling to the character, or zero."""
    contact_layer: NDArray[np.int32]
    """Its layer, or -1."""
    contact_object: NDArray[np.int32]
    """Its object, or -1."""

    _LAYOUT: ClassVar[Layout] = {
        "position": _POSITION,
        "footing": _BYTE,
        "normal": _VECTOR,
        "layer": _INDEX,
        "material": _BYTE,
        "wall": _FLAG,
        "ceiling": _FLAG,
        "contact_normal": _VECTOR,
        "contact_layer": _INDEX,
        "contact_object": _INDEX,
    }
