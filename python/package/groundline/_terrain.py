"""Several grids and meshes as one ground."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Floats,
    Positions,
    Up,
    check_numbers,
    check_optional_numbers,
    integer,
    numbers,
    per_unit,
)
from ._grid import GridSettings, HeightGrid
from ._ground import Ground
from ._mesh import TriangleMesh


@dataclass(frozen=True)
class Layer:
    """One layer, as it was when `Terrain.layers` was read. `Terrain.add` explains the fields."""

    ground: HeightGrid | TriangleMesh
    """In its own coordinates, with the terrain's edits. To edit it does not change the terrain."""
    name: str
    offset: tuple[float, ...]
    yaw: float
    scale: float
    mask: int
    enabled: bool


class Terrain(Ground):
    """Several grids and meshes as one ground: tiles, props and moving platforms.

    A query takes the best answer of all enabled layers, and reports the layer's number. Grids that adjoin
    answer as one. A change that is refused changes nothing. A query that is running on another thread goes on
    with the terrain as it was.

    Args:
        up: The axis that points up, here and in every layer.
    """

    def __init__(self, *, up: Up = "y") -> None:
        self._handle, self._up = _native.terrain(up), up
        # For each layer, what the library cannot give back.
        self._sources: dict[int, GridSettings | TriangleMesh] = {}
        self._next_number = 0

    def add(
        self,
        ground: HeightGrid | TriangleMesh,
        offset: ArrayLike = (0.0, 0.0, 0.0),
        *,
        yaw: float = 0.0,
        scale: float = 1.0,
        name: str = "",
        mask: int = 1,
    ) -> int:
        """Adds a layer and gives its number, which is never given out again.

        Args:
            ground: Any number of layers can share it, with no copy. Later edits of it do not reach the
                terrain.
            offset, yaw, scale: The ground is scaled about its own origin, turned about the up axis, then
                moved. The offset may be in map coordinates.
            name: For your own use.
            mask: 32 bits for `masked`.
        """
        if not isinstance(ground, HeightGrid | TriangleMesh):
            raise TypeError(f"ground must be a HeightGrid or a TriangleMesh, not {type(ground).__name__}")
        if ground.up != self.up:
            raise ValueError(f"ground must have up={self.up!r}, as the terrain has, not up={ground.up!r}")
        check_numbers(yaw=yaw, scale=scale)
        place = numbers("offset", offset, 3)
        layer = _native.add_layer(self._handle, ground._handle, name, place, yaw, scale, _mask(mask))
        self._sources[layer] = ground._settings if isinstance(ground, HeightGrid) else ground
        self._next_number = max(self._next_number, layer + 1)
        return layer

    def remove(self, layer: int) -> None:
        """Takes a layer out. The others keep their numbers."""
        _native.remove_layer(self._handle, _number(layer))
        del self._sources[layer]

    def update(
        self,
        layer: int,
        *,
        offset: ArrayLike | None = None,
        yaw: float | None = None,
        scale: float | None = None,
        mask: int | None = None,
        enabled: bool | None = None,
    ) -> None:
        """Changes the given settings of a layer. The cost does not grow with its size, so lifts can move."""
        check_optional_numbers(yaw=yaw, scale=scale)
        place = None if offset is None else numbers("offset", offset, 3)
        bits = None if mask is None else _mask(mask)
        _native.update_layer(self._handle, _number(layer), place, yaw, scale, bits, enabled)

    @property
    def layers(self) -> dict[int, Layer]:
        """A new dict of all layers by their numbers, in the order of adding."""
        layers: dict[int, Layer] = {}
        grids: dict[int, HeightGrid] = {}
        for number, (name, offset, yaw, scale, mask, enabled), grid in _native.layers(self._handle):
            settings = name, tuple(offset), yaw, scale, mask, enabled
            # Another thread may be midway through adding or removing it.
            source = self._sources.get(number)
            if isinstance(source, TriangleMesh):
                layers[number] = Layer(source, *settings)
            elif source is not None and grid is not None:
                address, handle = grid
                shared = grids.setdefault(address, HeightGrid._wrap(handle, source, self.up))
                layers[number] = Layer(shared, *settings)
        return layers

    def masked(self, mask: int) -> Ground:
        """The enabled layers whose masks share a bit with this one, as a live view."""
        return LayerSelection(self, _mask(mask))

    def set_heights(self, layer: int, row: int, column: int, heights: ArrayLike) -> None:
        """`HeightGrid.set_heights` on one layer, in its grid's own heights. A shared grid is copied first."""
        source = self._sources.get(_number(layer))
        if not isinstance(source, GridSettings):
            found = "the terrain has no such layer" if source is None else "it is a mesh"
            raise ValueError(f"layer {layer} must be a grid, but {found}")
        _native.set_heights(self._handle, layer, *source.patch(row, column, heights))

    def edit_heights(
        self,
        low: ArrayLike,
        high: ArrayLike,
        new_heights: Callable[[Positions, Floats], ArrayLike],
        *,
        mask: int | None = None,
    ) -> None:
        """Replaces the samples of all grids in a rectangle, enabled or not. Shared borders stay equal.

        Args:
            low, high: The rectangle's least and greatest corner in plan. Its edges belong to it.
            new_heights: Is called once with the samples' places in plan, (n, 2), and their heights, (n,), and
                returns their new heights. All are in the world's coordinates, and NaN is a hole.
            mask: Edits only the grids whose masks share a bit with it, apart from their seams with others.

        Raises:
            RuntimeError: The rectangle's samples changed while `new_heights` ran.
        """
        corners = numbers("low", low, 2), numbers("high", high, 2)
        if np.greater(*corners).any():
            raise ValueError(f"low must not exceed high, but they are {corners[0]} and {corners[1]}")

        def checked(points: NDArray[np.float64], old: Floats) -> Floats:
            shape, plan = old.shape, points.astype(self._position_dtype, copy=False)
            return per_unit("the result of new_heights", new_heights(plan, old), shape)[:, 0]

        _native.edit_heights(self._handle, corners, None if mask is None else _mask(mask), checked)

    def __repr__(self) -> str:
        count = len(self._sources)
        return self._describe(f"{count} layer{'' if count == 1 else 's'}")

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_handle": self.layers, "_sources": None, "anchor": self._handle.anchor()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        anchor = vars(self).pop("anchor", None)
        self._handle, self._sources = _native.terrain(self.up), {}
        # Numbers are given out in order, so a stand-in uses up the number of each layer that was removed.
        stand_in = TriangleMesh([], [], up=self.up)
        for number in range(self._next_number):
            layer: Layer | None = state["_handle"].get(number)
            if layer is None:
                self.remove(self.add(stand_in))
            else:
                self.add(layer.ground, layer.offset, yaw=layer.yaw, scale=layer.scale, name=layer.name)
                self.update(number, mask=layer.mask, enabled=layer.enabled)
        # A pickle from version 0.1.0 has none, and keeps the one that its layers gave it.
        if anchor is not None:
            _native.set_anchor(self._handle, anchor)


class LayerSelection(Ground):
    """What `Terrain.masked` returns."""

    def __init__(self, terrain: Terrain, mask: int) -> None:
        self._handle, self._up = terrain._handle.masked(mask), terrain.up
        self._terrain, self._mask = terrain, mask

    def __repr__(self) -> str:
        return self._describe(f"mask {self._mask:#b}")

    def __reduce__(self) -> tuple[Any, ...]:
        return Terrain.masked, (self._terrain, self._mask)


def _mask(mask: int) -> int:
    return integer("mask", mask, 0, 2**32 - 1)


def _number(layer: int) -> int:
    return integer("layer", layer, -(2**31), 2**31 - 1)
