"""Queries that fill a map: viewsheds, passability and air surfaces."""

from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Up,
    amount,
    check_numbers,
    check_optional_numbers,
    corners,
    integers,
    numbers,
    optional_per_unit,
    places,
)
from ._grid import HeightGrid
from ._ground import Ground, handle_of
from ._outputs import deliver, writable
from ._patch import in_library_order, library_order


@dataclass(frozen=True, init=False)
class Raster:
    """A lattice of points in plan, each of which stands for the cell around it. It need not match any grid.

    A map on it is an array of its shape, with rows and columns as a grid's. With z up, a map in Fortran order
    is written where it lies, and any other through a copy.

    Args:
        shape: The counts of rows and columns, at least 2 each.
        spacing: The distance between columns and between rows, or one number for both.
        origin: The first point, in plan. It may be in map coordinates.
    """

    shape: tuple[int, ...]
    spacing: tuple[float, ...]
    origin: tuple[float, ...]

    def __init__(self, shape: ArrayLike, spacing: ArrayLike = 1.0, origin: ArrayLike = (0.0, 0.0)) -> None:
        counts = integers("shape", shape, np.uint32)
        if counts.shape != (2,) or counts.min() < 2:
            raise ValueError(f"shape must be (rows, columns), at least 2 by 2, not {shape!r}")
        vars(self).update(
            shape=tuple(counts.tolist()),
            spacing=numbers("spacing", spacing, 2, or_one=True),
            origin=numbers("origin", origin, 2),
        )

    @classmethod
    def of_samples(cls, grid: HeightGrid) -> Self:
        """A point on each of a grid's samples."""
        return cls(grid.shape, grid.spacing, np.delete(grid.origin, "xyz".index(grid.up)))

    @classmethod
    def of_cells(cls, grid: HeightGrid) -> Self:
        """A point in the middle of each of a grid's cells."""
        samples = cls.of_samples(grid)
        return cls(
            np.subtract(samples.shape, 1), samples.spacing, np.divide(samples.spacing, 2) + samples.origin
        )


class Viewsheds:
    """Finds what observers see on a raster, for fog of war. It keeps scratch memory, and remembers nothing.

    The ground is its highest surface at the raster's points, so props block the view as solid columns do,
    unless they are masked out. It serves one thread at a time.
    """

    def __init__(self, raster: Raster) -> None:
        self._raster, self._scratch = _checked(raster), _native.ViewshedScratch()

    def add(
        self,
        ground: Ground,
        points: ArrayLike,
        radius: ArrayLike,
        eye: ArrayLike,
        *,
        above: ArrayLike | None = None,
        target: float = 0.0,
        planet_radius: float | None = None,
        to: NDArray[np.uint8] | None = None,
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """Gives a map of how many observers see each point, up to 255; and each observer's `Status`.

        One that is off the raster or over no ground is a `MISS`, and sees nothing.

        Args:
            ground: What hides and is seen.
            points: (..., 2): the observers, in plan.
            radius: How far all see in plan, or each. It may be infinite.
            eye: The height of all eyes above the ground, or of each.
            above: The height that each eye is above in place of the ground, as for aircraft.
            target: A point is seen if something this high above its ground would be.
            planet_radius: As for `Ground.cast`.
            to: A map of uint8 to add to, in place of a new one of zeros.
        """
        handle, plan = handle_of(ground), places("points", points, 2)
        shape = plan.shape[:-1]
        check_numbers(target=target)
        check_optional_numbers(planet_radius=planet_radius)
        sizes = amount("radius", radius, shape), amount("eye", eye, shape)
        observers = (
            plan.reshape(-1, 2),
            optional_per_unit("above", above, shape),
            *sizes,
            target,
            planet_radius,
        )
        seen, status = _to_update("to", to, self._raster, ground.up), np.empty(shape, np.uint8)
        self._scratch.add(handle, self._raster, observers, in_library_order(seen, ground.up), status)
        return deliver(seen, to), status

    def __reduce__(self) -> tuple[Any, ...]:
        return Viewsheds, (self._raster,)


class Passage(IntEnum):
    """The values of a map of `Passability`: whether a unit can be in a cell, or the first reason why not."""

    OPEN = 0
    """It can."""
    NO_GROUND = 1
    """Some of the cell is a hole, or off the map."""
    DEEP = 2
    """Some of it is too far under the water."""
    STEEP = 3
    """Some of it is too steep."""
    BLOCKED = 4
    """A prop stands in it."""
    LEDGE = 5
    """It is the edge of a floor that an open cell beside it is too far below."""


@dataclass(frozen=True)
class Passability:
    """What a kind of unit can cross. It makes a path finder's map, with a `Passage` for each cell."""

    max_slope: float
    """The steepest ground that it climbs, in radians."""
    step: float
    """The highest ledge that it climbs."""
    height: float
    """The headroom that it needs, which must be above the step."""
    _: KW_ONLY
    water_level: float | None = None
    """The height of the sea, if there is one. If that is a layer, mask it out of the ground."""
    water_depth: float = 0.0
    """How deep it wades."""

    def __post_init__(self) -> None:
        check_numbers(
            max_slope=self.max_slope, step=self.step, height=self.height, water_depth=self.water_depth
        )
        check_optional_numbers(water_level=self.water_level)

    def fill(self, ground: Ground, raster: Raster) -> NDArray[np.uint8]:
        """A new map of the whole raster."""
        handle, passages = (
            handle_of(ground),
            np.empty(_checked(raster).shape, np.uint8, library_order(ground.up)),
        )
        _native.passages(handle, self, raster, None, in_library_order(passages, ground.up))
        return passages

    def refill(
        self, ground: Ground, raster: Raster, low: ArrayLike, high: ArrayLike, passages: NDArray[np.uint8]
    ) -> tuple[slice, slice]:
        """Brings a map up to date after a change between two corners in plan, and gives the part written."""
        handle, filled = handle_of(ground), _to_update("passages", passages, _checked(raster), ground.up)
        rows, columns = _native.passages(
            handle, self, raster, corners(low, high), in_library_order(filled, ground.up)
        )
        deliver(filled, passages)
        return slice(*rows), slice(*columns)


def air_surface(ground: Ground, raster: Raster, radius: float, *, clearance: float = 0.0) -> HeightGrid:
    """A smooth grid that is nowhere below the ground, props included, for aircraft and cameras.

    Args:
        ground: What it clears.
        raster: Where its samples are. It has no holes, and clamps beyond them.
        radius: It starts to rise about twice this far from a hill.
        clearance: Its least height above the ground.
    """
    check_numbers(radius=radius, clearance=clearance)
    handle, heights = (
        handle_of(ground),
        np.empty(_checked(raster).shape, np.float32, library_order(ground.up)),
    )
    _native.air_surface(handle, raster, radius, clearance, in_library_order(heights, ground.up))
    origin = np.insert(raster.origin, "xyz".index(ground.up), 0)
    return HeightGrid(heights, raster.spacing, origin, outside="clamp", up=ground.up)


def _checked(raster: Raster) -> Raster:
    if not isinstance(raster, Raster):
        raise TypeError(f"raster must be a groundline.Raster, not {type(raster).__name__}")
    return raster


def _to_update(name: str, given: NDArray[np.uint8] | None, raster: Raster, up: Up) -> NDArray[np.uint8]:
    """The caller's map or a copy of it, laid out for the compiled module; or else zeros."""
    if given is None:
        return np.zeros(raster.shape, np.uint8, library_order(up))
    return np.asarray(writable(name, given, raster.shape, np.dtype(np.uint8)), order=library_order(up))
