"""Keeps a crowd from standing inside itself."""

from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._arguments import FLOAT32, Floats, Up, amount, optional_per_unit, places
from ._outputs import deliver, target


class Separation:
    """Pushes overlapping units apart. It keeps scratch memory from frame to frame, and remembers nothing.

    It serves one thread at a time.

    Args:
        up: The axis that points up.
    """

    def __init__(self, *, up: Up = "y") -> None:
        self._scratch, self._up = _native.SeparationScratch(up), up

    def pushes(
        self,
        positions: ArrayLike,
        radius: ArrayLike,
        height: ArrayLike,
        *,
        weight: ArrayLike | None = None,
        out: Floats | None = None,
    ) -> Floats:
        """A level push for each upright cylinder, (..., 3), which is zero unless it overlaps another.

        Add them to the moves of `Character.advance`, and walls still win. Units on another storey are left
        alone. A unit with a NaN, or a size or a weight that is not above 0, neither pushes nor is pushed.

        Args:
            positions: (..., 3): the feet of the whole crowd. They may be in map coordinates.
            radius, height: For all, or for each.
            weight: For each. The lighter of two gives way more, and an infinite one only to another.
            out: As for `Ground.height`.
        """
        feet = places("positions", positions, 3)
        shape = feet.shape[:-1]
        common_radius, radii = amount("radius", radius, shape, 1.0)
        common_height, heights = amount("height", height, shape, 1.0)
        weights = optional_per_unit("weight", weight, shape)
        pushes = target("out", out, feet.shape, FLOAT32, (feet, radii, heights, weights))
        size = common_radius, common_height
        self._scratch.push_apart(feet.reshape(-1, 3), size, (radii, heights), weights, pushes)
        return deliver(pushes, out)

    def __repr__(self) -> str:
        return f"Separation(up={self._up!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {"up": self._up}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Separation.__init__(self, **state)
