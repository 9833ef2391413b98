"""Heights on a regular lattice."""

import os
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Floats, Shape, Up, array_of, floats, integer, integers, numbers
from ._ground import Ground

Surface: TypeAlias = Literal[
    "bilinear",
    "main",
    "anti",
    "checkerboard",
    "checkerboard-anti",
    "rows",
    "rows-anti",
    "columns",
    "columns-anti",
    "per-cell",
]
Outside: TypeAlias = Literal["miss", "clamp"]

_MAX_SAMPLES = 2**30


@dataclass(frozen=True)
class GridSettings:
    """A grid's arguments, all but its heights. No edit changes them."""

    shape: Shape
    spacing: tuple[float, ...]
    origin: tuple[float, ...]
    surface: Surface
    outside: Outside
    diagonals: NDArray[np.bool_] | None
    cut: NDArray[np.bool_] | None
    materials: NDArray[np.uint8] | None

    def site(self, up: Up) -> _native.Site:
        low = [self.origin[0], self.origin[2 if up == "y" else 1]]
        high = [low[axis] + self.spacing[axis] * (self.shape[1 - axis] - 1) for axis in (0, 1)]
        return _native.Site(low, high, min(self.spacing), up)

    def patch(self, row: int, column: int, heights: ArrayLike) -> tuple[int, int, Floats]:
        """Checks that a rectangle of heights fits the grid."""
        patch, (rows, columns) = floats("heights", heights), self.shape
        if patch.ndim != 2:
            raise ValueError(f"heights must have shape (rows, columns), not {patch.shape}")
        row, column = integer("row", row, 0, rows - 1), integer("column", column, 0, columns - 1)
        if row + patch.shape[0] > rows or column + patch.shape[1] > columns:
            where = f"at row {row}, column {column}"
            raise ValueError(f"heights of shape {patch.shape} {where} must fit a grid of shape {self.shape}")
        return row, column, patch


class HeightGrid(Ground):
    """Heights on a regular lattice.

    Args:
        heights: (rows, columns), which are copied. Columns run along x. Rows run along z with y up, and along
            y with z up. A NaN or a masked value is a hole.
        spacing: The distance between columns and between rows, or one number for both.
        origin: Where `heights[0, 0]` lies if it is 0. It may be in map coordinates.
        surface: What lies between the samples: a curved "bilinear" patch, or two triangles. The "main"
            diagonal joins [row, column] to [row + 1, column + 1], as in MuJoCo, and "anti" is the other.
            "checkerboard", "rows" and "columns" alternate between them, starting with main, or with "-anti"
            with anti.
        outside: What height queries find beyond the border: nothing, or with "clamp" the border's height.
        diagonals: With `surface="per-cell"`, True for each cell that has the main diagonal.
        cut: True for each cell that is a hole.
        materials: A number from 0 to 255 for each cell, which queries report.
        up: The axis that points up, in all that goes in and comes out.

    Arrays of cells have the shape (rows - 1, columns - 1).
    """

    _settings: GridSettings

    def __init__(
        self,
        heights: ArrayLike,
        spacing: ArrayLike = 1.0,
        origin: ArrayLike = (0.0, 0.0, 0.0),
        *,
        surface: Surface = "bilinear",
        outside: Outside = "miss",
        diagonals: ArrayLike | None = None,
        cut: ArrayLike | None = None,
        materials: ArrayLike | None = None,
        up: Up = "y",
    ) -> None:
        # The size is checked before the copy, which for a huge view could take all the memory.
        samples = array_of("heights", heights)
        if samples.ndim != 2 or min(samples.shape) < 2 or samples.size > _MAX_SAMPLES:
            expected = "shape (rows, columns), at least 2 by 2 and at most 2**30 in all"
            raise ValueError(f"heights must have {expected}, not {samples.shape}")
        if (surface == "per-cell") != (diagonals is not None):
            raise ValueError("diagonals and surface='per-cell' must be given together")
        cells = (samples.shape[0] - 1, samples.shape[1] - 1)
        settings = GridSettings(
            samples.shape,
            numbers("spacing", spacing, 2, or_one=True),
            numbers("origin", origin, 3),
            surface,
            outside,
            None if diagonals is None else _flags("diagonals", diagonals, cells),
            None if cut is None else _flags("cut", cut, cells),
            None
            if materials is None
            else integers("materials", _cells("materials", materials, cells), np.uint8),
        )
        values = floats("heights", heights if isinstance(heights, np.ndarray) else samples)
        self._handle = _native.grid(np.ascontiguousarray(values), settings, settings.site(up))
        self._settings, self._up = settings, up

    @classmethod
    def _wrap(cls, handle: _native.Handle, settings: GridSettings, up: Up) -> Self:
        grid = cls.__new__(cls)
        grid._handle, grid._settings, grid._up = handle, settings, up
        return grid

    @property
    def shape(self) -> tuple[int, ...]:
        """The counts of rows and columns."""
        return self._settings.shape

    @property
    def spacing(self) -> tuple[float, ...]:
        """The distance between columns and between rows."""
        return self._settings.spacing

    @property
    def origin(self) -> tuple[float, ...]:
        """The origin that was given."""
        return self._settings.origin

    @property
    def heights(self) -> Floats:
        """A read-only copy of the samples, with the origin's height added. `set_heights` changes them."""
        heights = np.empty(self.shape, np.float32)
        _native.grid_heights(self._handle, heights)
        heights.flags.writeable = False
        return heights

    def set_heights(self, row: int, column: int, heights: ArrayLike) -> None:
        """Replaces the rectangle of samples that starts at [row, column]. NaN makes a hole.

        The values are as `heights` gives them: the origin's height is not added again. A query that is
        running on another thread goes on with the old heights, and so does a terrain that holds this grid.
        """
        _native.set_heights(self._handle, None, *self._settings.patch(row, column, heights))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves a heightmap that GDAL reads, and that `load` with the same `up` reads as the same ground.

        A ".tif" or ".r32" is exact, and a ".png", ".r16" or ".raw" has 16 bits. All but ".tif" get GDAL's
        sidecars. The file keeps the heights, holes, spacing, surface and `map`; with no map, the ground's own
        coordinates place it. It does not keep `outside`, `diagonals`, `cut` or `materials`, nor an `origin`
        far from zero that was given to a map.

        Raises:
            OSError: It cannot be written. A file that was there is then left whole.
        """
        surface = "bilinear" if self._settings.surface == "per-cell" else self._settings.surface
        _native.save(self._handle, os.fsdecode(path), surface, None if self.map is None else self.map._frame)

    def __repr__(self) -> str:
        (rows, columns), (across, along) = self.shape, self.spacing
        on_map = [] if self.map is None else ["with a map"]
        size, spacing = f"{rows} rows by {columns} columns", f"spacing ({across:g}, {along:g})"
        return self._describe(size, spacing, self._settings.surface, *on_map)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_handle": self.heights}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # The heights hold the origin's already. To take it off and add it again would round them.
        x, y, z = self.origin
        settings = replace(self._settings, origin=(x, 0.0, z) if self.up == "y" else (x, y, 0.0))
        heights = np.require(state["_handle"], np.float32, ["C", "A"])
        self._handle = _native.grid(heights, settings, settings.site(self.up))


def _cells(name: str, value: ArrayLike, shape: Shape) -> NDArray[Any]:
    array = array_of(name, value, "biu", "bools or integers")
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, one for each cell, not {array.shape}")
    return array.view(np.uint8) if array.dtype.kind == "b" else array


def _flags(name: str, value: ArrayLike, shape: Shape) -> NDArray[np.bool_]:
    return _cells(name, value, shape).astype(np.bool_, order="C")
