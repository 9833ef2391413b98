"""Bodies that walk, slide and fall."""

from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike

from . import _native
from ._arguments import check_numbers, check_optional_numbers, pairs_in_space, places, vectors
from ._ground import Ground
from ._outputs import fill_fields
from ._results import Advanced
from ._terrain import Terrain


@dataclass(frozen=True)
class Character:
    """A kind of body that slides along walls, climbs stairs, jumps and falls.

    It is an upright cylinder whose lower end is a cone, with its tip at the feet. It keeps no state:
    positions, velocities and gravity are yours. Characters do not meet each other.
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
        self, ground: Ground, positions: ArrayLike, moves: ArrayLike, *, out: Advanced | None = None
    ) -> Advanced:
        """Moves a batch of such characters. None ends on the far side of a surface.

        One that begins on the ground and is not rising follows the ground. Any other goes up or down only as
        far as its move says.

        Args:
            ground: What they walk on, whose axes all vectors are in.
            positions: (..., 3): the feet.
            moves: (..., 3): how far each wishes to go in this frame. They broadcast with the positions.
            out: As for `Ground.sample`. `Advanced(position=positions)` moves positions in place.
        """
        if not isinstance(ground, Ground):
            raise TypeError(f"ground must be a groundline.Ground, not {type(ground).__name__}")
        shape, feet, by = pairs_in_space(
            positions=places("positions", positions, 3), moves=vectors("moves", moves, 3)
        )
        return fill_fields(
            Advanced,
            out,
            shape,
            (feet, by),
            lambda fields: _native.advance(ground._handle, self, feet, by, fields),
            (ground._position_dtype, feet.dtype),
        )
