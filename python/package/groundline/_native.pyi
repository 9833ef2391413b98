from collections.abc import Callable, Sequence
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._arguments import Amount, Floats, Positions, Up
from ._character import Character
from ._grid import GridSettings
from ._ground import Footprint
from ._mesh import MeshSettings
from ._rasters import Passability, Raster

__all__ = [
    "VERSION",
    "Handle",
    "MapFrame",
    "SeparationScratch",
    "Site",
    "ViewshedScratch",
    "add_layer",
    "advance",
    "air_surface",
    "blocked",
    "cast",
    "compact_levels",
    "edit_cut",
    "edit_heights",
    "edit_materials",
    "grid",
    "has_room",
    "height",
    "layers",
    "mesh",
    "passages",
    "read",
    "read_patch",
    "remove_layer",
    "sample",
    "samples_in",
    "save",
    "scan",
    "set_anchor",
    "set_cut_cells",
    "set_heights",
    "set_materials",
    "survey",
    "terrain",
    "touching",
    "update_layers",
]

_Units: TypeAlias = tuple[Positions, Floats | None, Floats | None, float, float]
_Sites: TypeAlias = tuple[Positions, Floats | None, Amount, Amount | None]
_Observers: TypeAlias = tuple[Positions, Floats | None, Amount, Amount, float, float | None]
_Corners: TypeAlias = Sequence[Sequence[float]]
_NewValues: TypeAlias = Callable[[NDArray[np.float64], NDArray[Any]], NDArray[Any]]
_Span: TypeAlias = tuple[int, int]
_Bytes: TypeAlias = NDArray[np.uint8]
_Fields: TypeAlias = dict[str, NDArray[Any]]
_Sizes: TypeAlias = tuple[Floats | None, ...]
_Placements: TypeAlias = tuple[NDArray[np.float64] | None, ...]
_Placement: TypeAlias = tuple[list[float], float | None, list[float], list[float]]
_Source: TypeAlias = str | list[str] | tuple[Floats, Sequence[float], str]
_Listed: TypeAlias = tuple[int, tuple[str, int, bool], _Placement, tuple[int, Handle] | None]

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
    def __new__(cls, json: str) -> Self: ...
    def __getnewargs__(self) -> tuple[str]: ...
    def with_origin(self, origin: Sequence[float]) -> MapFrame: ...
    def to_ground(self, points: NDArray[np.float64], out: Floats) -> None: ...
    def to_map(self, points: Floats, out: NDArray[np.float64]) -> None: ...
    def extent(self) -> list[list[float]]: ...
    def planet_radius(self) -> float | None: ...
    def unit(self) -> float | None: ...
    def true_normal(self, points: NDArray[np.float64], normals: Floats, up: Up, out: Floats) -> None: ...
    def step_on_ground(self, points: NDArray[np.float64], steps: Floats, up: Up, out: Floats) -> None: ...

@final
class SeparationScratch:
    def __new__(cls, up: Up) -> Self: ...
    def push_apart(
        self, positions: Positions, size: Sequence[float], sizes: _Sizes, weights: Floats | None, out: Floats
    ) -> None: ...

@final
class ViewshedScratch:
    def __new__(cls) -> Self: ...
    def add(
        self, handle: Handle, raster: Raster, observers: _Observers, map: _Bytes, status: _Bytes
    ) -> None: ...

def grid(heights: Floats, settings: GridSettings, site: Site) -> Handle: ...
def compact_levels(handle: Handle) -> tuple[float, float] | None: ...
def read_patch(handle: Handle, rows: _Span, columns: _Span, out: _Fields) -> None: ...
def set_heights(handle: Handle, layer: int | None, row: int, column: int, values: Floats) -> None: ...
def set_cut_cells(
    handle: Handle, layer: int | None, row: int, column: int, values: NDArray[np.bool_]
) -> None: ...
def set_materials(handle: Handle, layer: int | None, row: int, column: int, values: _Bytes) -> None: ...
def samples_in(
    handle: Handle, corners: _Corners, mask: int | None
) -> list[tuple[int, Handle, _Span, _Span]]: ...
def mesh(settings: MeshSettings, site: Site) -> Handle: ...
def save(handle: Handle, path: str, surface: str, map: MapFrame | None) -> None: ...
def read(source: _Source, given: dict[str, Any], up: Up) -> dict[str, Any]: ...
def terrain(up: Up) -> Handle: ...
def add_layer(handle: Handle, ground: Handle, name: str, placement: _Placements, mask: int) -> int: ...
def remove_layer(handle: Handle, layer: int) -> None: ...
def update_layers(
    handle: Handle,
    layers: NDArray[np.int32],
    placements: _Placements,
    masks: NDArray[np.uint32] | None,
    enabled: NDArray[np.bool_] | None,
) -> None: ...
def set_anchor(handle: Handle, anchor: Sequence[float]) -> None: ...
def layers(handle: Handle) -> list[_Listed]: ...
def edit_heights(handle: Handle, corners: _Corners, mask: int | None, new: _NewValues) -> None: ...
def edit_cut(handle: Handle, corners: _Corners, mask: int | None, new: _NewValues) -> None: ...
def edit_materials(handle: Handle, corners: _Corners, mask: int | None, new: _NewValues) -> None: ...
def height(handle: Handle, units: _Units, out: Floats) -> None: ...
def scan(handle: Handle, units: _Units, offsets: Floats, out: Floats) -> None: ...
def sample(
    handle: Handle, units: _Units, footprint: Footprint | None, normals: str, out: _Fields
) -> None: ...
def cast(
    handle: Handle,
    origins: Positions,
    directions: Floats,
    length: Amount,
    radius: Amount,
    curve: tuple[float | None, float | None],
    out: _Fields,
) -> None: ...
def blocked(
    handle: Handle, starts: Positions, ends: Positions, planet_radius: float | None, out: NDArray[np.bool_]
) -> None: ...
def advance(
    handle: Handle,
    character: Character,
    positions: Positions,
    moves: Floats,
    sizes: _Sizes,
    rides: tuple[NDArray[np.int32], Floats] | None,
    out: _Fields,
) -> None: ...
def has_room(
    handle: Handle, character: Character, positions: Positions, sizes: _Sizes, out: NDArray[np.bool_]
) -> None: ...
def survey(handle: Handle, sites: _Sites, out: _Fields) -> None: ...
def touching(
    handle: Handle, sites: _Sites, heights: Sequence[Floats], status: _Bytes
) -> tuple[NDArray[np.intp], NDArray[np.int32]]: ...
def passages(
    handle: Handle, unit: Passability, raster: Raster, corners: _Corners | None, map: _Bytes
) -> list[_Span]: ...
def air_surface(handle: Handle, raster: Raster, radius: float, clearance: float, heights: Floats) -> None: ...
