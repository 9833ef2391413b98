"""Bodies that walk, slide and fall."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Floats,
    Shape,
    check_numbers,
    check_optional_numbers,
    integers,
    optional_per_unit,
    paired,
    places,
    spread,
    vector_per_unit,
    vectors,
)
from ._ground import Ground, handle_of
from ._outputs import deliver, fill_fields, target
from ._results import Advanced
from ._terrain import Terrain


@dataclass(frozen=True)
class Character:
    """A kind of body that slides along walls, climbs stairs, jumps and falls.

    It is an upright cylinder whose lower end is a cone, with its tip at the feet. It keeps no state:
    positions, velocities and gravity are yours. Characters do not meet each other: see `Separation`.
    """

    radius: float
    height: float
    """At least two radii."""
    _: KW_ONLY
    step: float | None = None
    """The highest ledge that it climbs. By default (height - 2 radius) / 3, and at least a radius."""
    snap: float | None = None
    """The deepest drop that it is held to the ground over, by default the step."""
    max_slope: float | None = None
    """The steepest ground that it stands on, in radians, by default pi / 4."""

    def __post_init__(self) -> None:
        check_numbers(radius=self.radius, height=self.height)
        check_optional_numbers(step=self.step, snap=self.snap, max_slope=self.max_slope)
        # The library checks a body when it moves.
        self.advance(Terrain(), [], [])

    def advance(
        self,
        ground: Ground,
        positions: ArrayLike,
        moves: ArrayLike,
        *,
        radius: ArrayLike | None = None,
        height: ArrayLike | None = None,
        platform: ArrayLike | None = None,
        carry: ArrayLike | None = None,
        out: Advanced | None = None,
    ) -> Advanced:
        """Moves a batch of such characters. None ends on the far side of a surface.

        One that begins on the ground and is not rising follows the ground. Any other goes up or down only as
        far as its move says.

        Args:
            ground: What they walk on, whose axes all vectors are in.
            positions: (..., 3): the feet.
            moves: (..., 3): how far each wishes to go in this frame. They broadcast with the positions.
            radius, height: Each one's own size. One that crouches keeps its step.
            platform, carry: The layer that each stood on, as its last move gave it, and (..., 3): how far
                that has moved under it since. The ride is swept like any move, so a wall scrapes a rider off.
            out: As for `Ground.sample`. `Advanced(position=positions)` moves positions in place.
        """
        handle = handle_of(ground)
        shape, feet, by = paired(
            positions=places("positions", positions, 3), moves=vectors("moves", moves, 3)
        )
        sizes, rides = _sizes(radius, height, shape), None
        if platform is not None and carry is not None:
            layers = spread("platform", integers("platform", platform, np.int32), shape).ravel()
            rides = layers, vector_per_unit("carry", carry, shape, 3)
        elif platform is not None or carry is not None:
            raise ValueError("platform and carry must be given together")
        return fill_fields(
            Advanced,
            out,
            shape,
            (feet, by, *sizes, *(rides or ())),
            lambda fields: _native.advance(handle, self, feet, by, sizes, rides, fields),
            (ground._position_dtype, feet.dtype),
        )

    def has_room(
        self,
        ground: Ground,
        positions: ArrayLike,
        *,
        radius: ArrayLike | None = None,
        height: ArrayLike | None = None,
        out: NDArray[np.bool_] | None = None,
    ) -> NDArray[np.bool_]:
        """Whether each would be clear of every wall and ceiling, as before standing up from a crouch.

        The arguments are as for `advance`, and `out` as for `Ground.blocked`. An invalid one has no room.
        """
        handle, feet = handle_of(ground), places("positions", positions, 3)
        sizes = _sizes(radius, height, feet.shape[:-1])
        room = target("out", out, feet.shape[:-1], np.dtype(np.bool_), (feet, *sizes))
        _native.has_room(handle, self, feet.reshape(-1, 3), sizes, room)
        return deliver(room, out)


def _sizes(radius: ArrayLike | None, height: ArrayLike | None, shape: Shape) -> tuple[Floats | None, ...]:
    return optional_per_unit("radius", radius, shape), optional_per_unit("height", height, shape)
