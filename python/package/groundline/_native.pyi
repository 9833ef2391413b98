from collections.abc import Callable, Sequence
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, Positions, Up
from ._character import Character
from ._grid import GridSettings
from ._ground import Footprint
from ._mesh import MeshSettings

__all__ = [
    "VERSION",
    "Handle",
    "MapFrame",
    "Site",
    "add_layer",
    "advance",
    "blocked",
    "cast",
    "edit_heights",
    "grid",
    "grid_heights",
    "height",
    "layers",
    "mesh",
    "read",
    "remove_layer",
    "sample",
    "scan",
    "set_anchor",
    "set_heights",
    "terrain",
    "update_layer",
]

_Units: TypeAlias = tuple[Positions, Floats | None, Floats | None, float, float]
_Amount: TypeAlias = tuple[float, Floats | None]
_Fields: TypeAlias = dict[str, NDArray[Any]]
_Listed: TypeAlias = tuple[int, tuple[str, list[float], float, float, int, bool], tuple[int, Handle] | None]

VERSION: str

@final
class Site:
    def __new__(cls, low: Sequence[float], high: Sequence[float], cell: float, up: Up) -> Self: ...
    @property
    def shift(self) -> list[float]: ...

@final
class Handle:
    def anchor(self) -> list[float]: ...
    def bounds(self) -> list[list[float]] | None: ...
    def masked(self, mask: int) -> Handle: ...

@final
class MapFrame:
    def to_ground(self, points: NDArray[np.float64], out: Floats) -> None: ...
    def to_map(self, points: Floats, out: NDArray[np.float64]) -> None: ...
    def extent(self) -> list[list[float]]: ...
    def is_geographic(self) -> bool: ...

def grid(heights: Floats, settings: GridSettings, site: Site) -> Handle: ...
def grid_heights(handle: Handle, out: Floats) -> None: ...
def set_heights(handle: Handle, layer: int | None, row: int, column: int, patch: Floats) -> None: ...
def mesh(settings: MeshSettings, site: Site) -> Handle: ...
def read(path: str, given: dict[str, Any], up: Up) -> dict[str, Any]: ...
def terrain(up: Up) -> Handle: ...
def add_layer(
    handle: Handle, ground: Handle, name: str, offset: Sequence[float], yaw: float, scale: float, mask: int
) -> int: ...
def remove_layer(handle: Handle, layer: int) -> None: ...
def update_layer(
    handle: Handle,
    layer: int,
    offset: Sequence[float] | None,
    yaw: float | None,
    scale: float | None,
    mask: int | None,
    enabled: bool | None,
) -> None: ...
def set_anchor(handle: Handle, anchor: Sequence[float]) -> None: ...
def layers(handle: Handle) -> list[_Listed]: ...
def edit_heights(
    handle: Handle,
    corners: Sequence[Sequence[float]],
    mask: int | None,
    new_heights: Callable[[NDArray[np.float64], Floats], Floats],
) -> None: ...
def height(handle: Handle, units: _Units, out: Floats) -> None: ...
def scan(handle: Handle, units: _Units, offsets: Floats, out: Floats) -> None: ...
def sample(
    handle: Handle, units: _Units, footprint: Footprint | None, normals: str, out: _Fields
) -> None: ...
def cast(
    handle: Handle, origins: Positions, directions: Floats, length: _Amount, radius: _Amount, out: _Fields
) -> None: ...
def blocked(handle: Handle, starts: Positions, ends: Positions, out: NDArray[np.bool_]) -> None: ...
def advance(
    handle: Handle, character: Character, positions: Positions, moves: Floats, out: _Fields
) -> None: ...
