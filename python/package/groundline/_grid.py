"""Heights on a regular lattice."""

import os
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Floats, Shape, Up, array_of, floats, integer, integers, numbers
from ._ground import Ground
from ._patch import Patch, cell_values, fitted, read, read_whole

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
    """A grid's arguments, all but its heights. It keeps `cut` and `materials` only in a pickle."""

    shape: Shape
    spacing: tuple[float, ...]
    origin: tuple[float, ...]
    surface: Surface
    outside: Outside
    diagonals: NDArray[np.bool_] | None
    cut: NDArray[np.bool_] | None
    materials: NDArray[np.uint8] | None
    compact: bool = False
    levels: tuple[float, ...] | None = None

    def site(self, up: Up) -> _native.Site:
        low = [self.origin[0], self.origin[2 if up == "y" else 1]]
        high = [low[axis] + self.spacing[axis] * (self.shape[1 - axis] - 1) for axis in (0, 1)]
        return _native.Site(low, high, min(self.spacing), up)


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
        compact: Rounds each height to one of 65,536 levels, which takes a third of the memory. True fits
            them to the heights, and (scale, offset) gives them. An edit must keep within them. Give all
            tiles of a world the same, so that their borders meet.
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
        compact: bool | tuple[float, float] = False,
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
            _cells("diagonals", diagonals, cells),
            _cells("cut", cut, cells),
            _cells("materials", materials, cells),
            compact is not False,
            None if isinstance(compact, bool) else numbers("compact, if not a bool,", compact, 2),
        )
        values = floats("heights", heights if isinstance(heights, np.ndarray) else samples)
        self._handle = _native.grid(np.ascontiguousarray(values), settings, settings.site(up))
        self._settings, self._up = replace(settings, cut=None, materials=None), up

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
    def compact_levels(self) -> tuple[float, float] | None:
        """The scale and the offset of a compact grid's levels."""
        return _native.compact_levels(self._handle)

    @property
    def heights(self) -> Floats:
        """A read-only copy of the samples, with the origin's height added. `set_heights` changes them."""
        (heights,) = read(self._handle, self.up, (0, self.shape[0]), (0, self.shape[1]), "heights")
        heights.flags.writeable = False
        return heights

    def set_heights(self, row: int, column: int, heights: ArrayLike) -> None:
        """Replaces the rectangle of samples that starts at [row, column]. NaN makes a hole.

        The values are as `heights` gives them: the origin's height is not added again. A query that is
        running on another thread goes on with the old heights, and so does a terrain that holds this grid.
        """
        _native.set_heights(self._handle, None, *fitted("heights", row, column, heights, self.shape, self.up))

    def set_cut(self, row: int, column: int, cut: ArrayLike) -> None:
        """`set_heights` for a rectangle of cells: True makes a hole of one, and False restores it."""
        _native.set_cut_cells(self._handle, None, *fitted("cut", row, column, cut, self.shape, self.up))

    def set_materials(self, row: int, column: int, materials: ArrayLike) -> None:
        """`set_heights` for the materials of a rectangle of cells."""
        _native.set_materials(
            self._handle, None, *fitted("materials", row, column, materials, self.shape, self.up)
        )

    def read(self, row: int = 0, column: int = 0, shape: ArrayLike | None = None) -> Patch:
        """A copy of so many (rows, columns) of samples from [row, column], by default up to the border."""
        rows, columns = self.shape
        row, column = integer("row", row, 0, rows - 1), integer("column", column, 0, columns - 1)
        counts = integers("shape", (rows - row, columns - column) if shape is None else shape, np.int64)
        if counts.shape != (2,):
            raise ValueError(f"shape must be (rows, columns), not {shape!r}")
        down, across = (
            integer("shape's rows", counts[0], 1, rows - row),
            integer("shape's columns", counts[1], 1, columns - column),
        )
        return read_whole(self._handle, self.up, (row, row + down), (column, column + across))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves a heightmap that GDAL reads, and that `load` with the same `up` reads as the same ground.

        A ".tif" or ".r32" is exact, and a ".png", ".r16" or ".raw" has 16 bits. All but ".tif" get GDAL's
        sidecars. The file keeps the heights, holes, spacing, surface and `map`; with no map, the ground's own
        coordinates place it. It does not keep `outside`, `diagonals`, `cut` or `materials`.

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
        whole = self.read()
        cut = whole.cut if whole.cut.any() else None
        materials = whole.materials if whole.materials.any() else None
        settings = replace(self._settings, cut=cut, materials=materials, levels=self.compact_levels)
        return {**vars(self), "_handle": whole.heights, "_settings": settings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # The heights hold the origin's already. To take it off and add it again would round them.
        x, y, z = self.origin
        settings = replace(self._settings, origin=(x, 0.0, z) if self.up == "y" else (x, y, 0.0))
        cells = (self.shape[0] - 1, self.shape[1] - 1)
        cut, materials = _cells("cut", settings.cut, cells), _cells("materials", settings.materials, cells)
        heights = np.require(state["_handle"], np.float32, ["C", "A"])
        self._handle = _native.grid(
            heights, replace(settings, cut=cut, materials=materials), settings.site(self.up)
        )
        self._settings = replace(self._settings, cut=None, materials=None)


def _cells(name: str, value: ArrayLike | None, shape: Shape) -> NDArray[Any] | None:
    array = None if value is None else cell_values(name, value)
    if array is not None and array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, one for each cell, not {array.shape}")
    return array
