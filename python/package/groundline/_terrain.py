"""Several grids and meshes as one ground."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    FLOAT64,
    Floats,
    Positions,
    Shape,
    Up,
    array_of,
    corners,
    floats,
    integer,
    integers,
    numbers,
    spread,
    vector_per_unit,
)
from ._grid import GridSettings, HeightGrid
from ._ground import Ground
from ._mesh import TriangleMesh
from ._patch import Patch, cell_values, fitted, read_whole


@dataclass(frozen=True)
class Layer:
    """One layer, as it was when `Terrain.layers` was read. `Terrain.add` explains the fields."""

    ground: HeightGrid | TriangleMesh
    """In its own coordinates, with the terrain's edits. To edit it does not change the terrain."""
    name: str
    offset: tuple[float, ...]
    yaw: float | None
    """None if it was given a rotation."""
    rotation: tuple[float, ...]
    """As it was given, or the quaternion of its yaw."""
    scale: float | tuple[float, ...]
    """One number, unless the axes differ."""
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
        yaw: float | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike = 1.0,
        name: str = "",
        mask: int = 1,
    ) -> int:
        """Adds a layer and gives its number, which is never given out again.

        Args:
            ground: Any number of layers can share it, with no copy. Later edits of it do not reach the
                terrain.
            offset, yaw, scale: The ground is scaled about its own origin, turned about the up axis, then
                moved. The offset may be in map coordinates. A mesh takes a scale for each of its axes, and a
                negative one mirrors it.
            rotation: In place of a yaw, a quaternion (x, y, z, w). It may tilt a mesh, but not a grid.
            name: For your own use.
            mask: 32 bits for `masked`.
        """
        if not isinstance(ground, HeightGrid | TriangleMesh):
            raise TypeError(f"ground must be a HeightGrid or a TriangleMesh, not {type(ground).__name__}")
        if ground.up != self.up:
            raise ValueError(f"ground must have up={self.up!r}, as the terrain has, not up={ground.up!r}")
        placement = _placements((), offset, yaw, rotation, scale)
        layer = _native.add_layer(self._handle, ground._handle, name, placement, _mask(mask))
        self._sources[layer] = ground._settings if isinstance(ground, HeightGrid) else ground
        self._next_number = max(self._next_number, layer + 1)
        return layer

    def remove(self, layer: int) -> None:
        """Takes a layer out. The others keep their numbers."""
        number = _number(layer)
        _native.remove_layer(self._handle, number)
        del self._sources[number]

    def update(
        self,
        layer: ArrayLike,
        *,
        offset: ArrayLike | None = None,
        yaw: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        enabled: ArrayLike | None = None,
    ) -> None:
        """Changes the given settings of a layer, or of many. The cost does not grow with a ground's size.

        Args:
            layer: A number, or an array of them. If one layer's change is refused, none is made.
            offset, yaw, rotation, mask, enabled: As for `add`: one value for all, or one for each layer.
            scale: The same. For n layers, (n,) is one scale each, and (n, 3) or (1, 3) one for each axis.
        """
        layers = integers("layer", layer, np.int32)
        shape, masks, flags = layers.shape, None, None
        if mask is not None:
            masks = spread("mask", integers("mask", mask, np.uint32), shape).ravel()
        if enabled is not None:
            flags = spread(
                "enabled", array_of("enabled", enabled, "b", "bools") != 0, shape, "a bool"
            ).ravel()
        placements = _placements(shape, offset, yaw, rotation, scale)
        _native.update_layers(self._handle, layers.ravel(), placements, masks, flags)

    def shift(self, by: ArrayLike) -> None:
        """Moves every layer. Offsets are float64, so tiles that go far away and come back still meet."""
        offsets = {number: placement[0] for number, _, placement, _ in _native.layers(self._handle)}
        self.update(list(offsets), offset=np.reshape(list(offsets.values()), (-1, 3)) + numbers("by", by, 3))

    @property
    def layers(self) -> dict[int, Layer]:
        """A new dict of all layers by their numbers, in the order of adding."""
        layers: dict[int, Layer] = {}
        grids: dict[int, HeightGrid] = {}
        for number, (name, mask, enabled), (offset, yaw, rotation, scales), grid in _native.layers(
            self._handle
        ):
            scale = scales[0] if len(set(scales)) == 1 else tuple(scales)
            settings = name, tuple(offset), yaw, tuple(rotation), scale, mask, enabled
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
        _native.set_heights(
            self._handle, layer, *fitted("heights", row, column, heights, self._shape(layer), self.up)
        )

    def set_cut(self, layer: int, row: int, column: int, cut: ArrayLike) -> None:
        """`HeightGrid.set_cut` on one layer."""
        _native.set_cut_cells(
            self._handle, layer, *fitted("cut", row, column, cut, self._shape(layer), self.up)
        )

    def set_materials(self, layer: int, row: int, column: int, materials: ArrayLike) -> None:
        """`HeightGrid.set_materials` on one layer."""
        patch = fitted("materials", row, column, materials, self._shape(layer), self.up)
        _native.set_materials(self._handle, layer, *patch)

    def _shape(self, layer: int) -> Shape:
        source = self._sources.get(_number(layer))
        if not isinstance(source, GridSettings):
            found = "the terrain has no such layer" if source is None else "it is a mesh"
            raise ValueError(f"layer {layer} must be a grid, but {found}")
        return source.shape

    def read(self, low: ArrayLike, high: ArrayLike, *, mask: int | None = None) -> dict[int, Patch]:
        """By layer, a copy of all that such an `edit_heights` may change: to draw, save or send."""
        found = _native.samples_in(self._handle, corners(low, high), None if mask is None else _mask(mask))
        return {layer: read_whole(grid, self.up, rows, columns) for layer, grid, rows, columns in found}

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
        self._edit(_native.edit_heights, (low, high), mask, "heights", new_heights)

    def edit_cut(
        self,
        low: ArrayLike,
        high: ArrayLike,
        new_cut: Callable[[Positions, NDArray[np.bool_]], ArrayLike],
        *,
        mask: int | None = None,
    ) -> None:
        """`edit_heights` for the cells whose centres are in a rectangle: true makes one a hole."""
        self._edit(_native.edit_cut, (low, high), mask, "cut", new_cut)

    def edit_materials(
        self,
        low: ArrayLike,
        high: ArrayLike,
        new_materials: Callable[[Positions, NDArray[np.uint8]], ArrayLike],
        *,
        mask: int | None = None,
    ) -> None:
        """`edit_heights` for the materials of the cells whose centres are in a rectangle."""
        self._edit(_native.edit_materials, (low, high), mask, "materials", new_materials)

    def _edit(
        self,
        edit: Callable[..., None],
        rectangle: tuple[ArrayLike, ArrayLike],
        mask: int | None,
        field: str,
        new_values: Callable[[Positions, NDArray[Any]], ArrayLike],
    ) -> None:
        def checked(points: NDArray[np.float64], old: NDArray[Any]) -> NDArray[Any]:
            name, shape = f"the result of new_{field}", old.shape
            new = new_values(points.astype(self._position_dtype, copy=False), old)
            return spread(name, floats(name, new) if field == "heights" else cell_values(field, new), shape)

        edit(self._handle, corners(*rectangle), None if mask is None else _mask(mask), checked)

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
                rotation = layer.rotation if layer.yaw is None else None
                self.add(
                    layer.ground,
                    layer.offset,
                    yaw=layer.yaw,
                    rotation=rotation,
                    scale=layer.scale,
                    name=layer.name,
                )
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


def _placements(
    shape: Shape,
    offset: ArrayLike | None,
    yaw: ArrayLike | None,
    rotation: ArrayLike | None,
    scale: ArrayLike | None,
) -> tuple[NDArray[np.float64] | None, ...]:
    """Each setting that is given, with a row for each layer."""
    if yaw is not None and rotation is not None:
        raise ValueError("give yaw or rotation, not both")
    if yaw is not None:
        yaw = spread("yaw", floats("yaw", yaw, FLOAT64), shape)[..., None]
    if scale is not None:
        scale = floats("scale", scale, FLOAT64)
        if scale.ndim <= len(shape):
            scale = spread("scale", scale, shape)[..., None].repeat(3, -1)
    settings = ("offset", offset, 3), ("yaw", yaw, 1), ("rotation", rotation, 4), ("scale", scale, 3)
    return tuple(
        None if value is None else vector_per_unit(name, value, shape, width, FLOAT64)
        for name, value, width in settings
    )


def _mask(mask: int) -> int:
    return integer("mask", mask, 0, 2**32 - 1)


def _number(layer: int) -> int:
    return integer("layer", layer, -(2**31), 2**31 - 1)
