"""Batched SIMD terrain queries on NumPy arrays: heights, poses, scans, rays and characters.

Make a ground with `HeightGrid`, `TriangleMesh`, `Terrain` or `load`, then ask it about many points at once:

>>> import groundline
>>> ramp = groundline.HeightGrid([[0, 4], [0, 4]], spacing=8, up="z")
>>> ramp.height([[2, 4], [50, 4]])
array([ 1., nan], dtype=float32)
"""

from ._character import Character
from ._files import FileWarning, load, load_array
from ._grid import HeightGrid
from ._ground import Footprint, Ground
from ._map import MapFrame
from ._mesh import TriangleMesh
from ._native import VERSION as _VERSION
from ._patch import Patch
from ._rasters import Passability, Passage, Raster, Viewsheds, air_surface
from ._results import Advanced, Areas, Footing, Hits, Sample, Status
from ._separation import Separation
from ._terrain import Layer, Terrain

__version__ = _VERSION

__all__ = [
    "Advanced",
    "Areas",
    "Character",
    "FileWarning",
    "Footing",
    "Footprint",
    "Ground",
    "HeightGrid",
    "Hits",
    "Layer",
    "MapFrame",
    "Passability",
    "Passage",
    "Patch",
    "Raster",
    "Sample",
    "Separation",
    "Status",
    "Terrain",
    "TriangleMesh",
    "Viewsheds",
    "air_surface",
    "load",
    "load_array",
]

# So that help and error messages give the names that users import.
for _name in __all__:
    globals()[_name].__module__ = __name__
