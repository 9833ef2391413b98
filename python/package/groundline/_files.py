"""From a file to a ground."""

import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Up, array_of, check_optional_numbers, floats, integer, numbers, texts
from ._grid import HeightGrid, Outside, Surface
from ._ground import Ground
from ._map import MapFrame
from ._mesh import Object, TriangleMesh, Winding, site_of

Built = TypeVar("Built", bound=Ground)


class FileWarning(UserWarning):
    """A file was loaded, but its ground may differ from what its author meant."""


def load(
    path: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    up: Up = "y",
    format: str | None = None,
    file_up: Up | None = None,
    mirror: bool = False,
    scale: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    floor_objects_containing: str | Iterable[str] = (),
    floor_max_slope: float | None = None,
    floor_winding: Winding | None = None,
    spacing: ArrayLike | None = None,
    origin: ArrayLike | None = None,
    height_scale: float | None = None,
    height_range: ArrayLike | None = None,
    flip_rows: bool | None = None,
    surface: Surface | None = None,
    outside: Outside | None = None,
    compact: bool = False,
    encoding: Literal["terrain-rgb", "terrarium", "red", "green", "blue", "alpha"] | int | None = None,
    nodata: float | None = None,
    size: ArrayLike | None = None,
    byte_order: Literal["little", "big"] | None = None,
    max_samples: int | None = None,
    max_triangles: int | None = None,
    max_depth: int | None = None,
    max_bytes: int | None = None,
) -> HeightGrid | TriangleMesh:
    """Reads a heightmap as a `HeightGrid`, or a mesh as a `TriangleMesh`.

    Heightmaps: GeoTIFF, .asc, .hgt, .xyz, .npy, PNG, BMP, JPEG, TGA, PGM, EXR and RAW. They come out in
    metres, with a corner at the origin and x to the east. One that knows its place on the globe has a `map`.
    Meshes: OBJ, glTF, GLB, COLLADA, STL, PLY, .3ds and .x.

    Args:
        path: The file. A folder, a .vrt or a list of heightmaps on one lattice is one grid with one map.
        up: The axis that points up in the ground, and in the options below.
        format: An extension, such as "tif". By default the content tells the format, and then the path.
        max_samples, max_triangles, max_depth, max_bytes: Limits, to lower for files from strangers.

    Args for meshes:
        file_up: The axis that points up in the file. By default z for STL and .3ds, y for glTF and .x, a
            COLLADA file's own, and `up` for OBJ and PLY. A file is turned if this differs from `up`.
        mirror: Changes handedness: negates z with y up, or y with z up.
        scale: Multiplies x, y and z; or one number for all.
        offset: Moves it. With or without one, a survey in map coordinates keeps its detail.
        floor_objects_containing, floor_max_slope, floor_winding: As for `TriangleMesh.from_objects`.

    Args for heightmaps:
        spacing, origin, surface, outside: As for `HeightGrid`. By default the spacing is the file's, or 1.
            A file that groundline saved also has its own origin and surface.
        compact: As for `HeightGrid`. A file of whole numbers that fit in 16 bits keeps its own levels.
        height_scale: Multiplies the stored values, in place of the file's scale, offset and unit.
        height_range: In place of a scale, the heights of black and of white.
        flip_rows: Puts the file's last row at the origin. The default with z up, so that y points north,
            except for an .npy with no map.
        encoding: How a picture's channels hold a height; or a band's number, from 1.
        nodata: A further stored value that is a hole.
        size: The columns and rows of a file with no header.
        byte_order: That of a file with no header.

    Raises:
        OSError: The file cannot be read.
        ValueError: It is damaged, unsupported or beyond a limit, or an option does not fit it.

    Warns:
        FileWarning: For each of the reader's warnings.
    """
    source: str | list[str]
    if isinstance(path, str | bytes | os.PathLike) or not isinstance(path, Iterable):
        source = label = os.fsdecode(path)
    else:
        source = [os.fsdecode(tile) for tile in path]
        label = source[0] if source else ""
    limits = dict(
        max_samples=max_samples, max_triangles=max_triangles, max_depth=max_depth, max_bytes=max_bytes
    )
    floors = texts("floor_objects_containing", floor_objects_containing)
    order, signs = _reader_axes(up)
    options = _heightmap_options(up, spacing, origin, height_scale, flip_rows, nodata, compact) | {
        "format": format,
        "file_up": file_up,
        "mirror": mirror,
        "scale": None if scale is None else np.take(numbers("scale", scale, 3, or_one=True), order).tolist(),
        "offset": None if offset is None else (np.take(numbers("offset", offset, 3), order) * signs).tolist(),
        "floor_objects_containing": floors,
        "height_range": None if height_range is None else numbers("height_range", height_range, 2),
        "encoding": encoding,
        "size": None if size is None else _size(size),
        "byte_order": byte_order,
        **{
            name: None if most is None else integer(name, most, 0, sys.maxsize)
            for name, most in limits.items()
        },
    }
    file = _native.read(source, options, up)

    def objects() -> list[Object]:
        turn = np.array(signs, np.float32)
        return [
            (name, (vertices.reshape(-1, 3) * turn)[:, order], faces.reshape(-1, 3))
            for name, vertices, faces in file["objects"]
        ]

    # The reader rounds to float32. So what lies far from zero is read again, less its anchor.
    if "objects" in file:
        parts = objects()
        shift = site_of(parts, up).shift
        if any(shift):
            options["offset"] = np.subtract(options["offset"] or 0.0, np.take(shift, order) * signs).tolist()
            file = _native.read(source, options, up)
            parts = [(name, vertices + shift, faces) for name, vertices, faces in objects()]

    ground: HeightGrid | TriangleMesh
    try:
        if "heights" in file:
            _refuse("meshes", floor_max_slope=floor_max_slope, floor_winding=floor_winding)
            ground = _grid(file, origin, surface, outside, compact, up)
        else:
            _refuse("heightmaps", surface=surface, outside=outside)
            ground = TriangleMesh.from_objects(
                parts,
                floor_objects_containing=floors,
                floor_max_slope=floor_max_slope,
                floor_winding=floor_winding or "auto",
                up=up,
            )
    except ValueError as error:
        raise ValueError(f"{label}: {error}") from None
    return _with_notes(ground, file, label)


def load_array(
    heights: ArrayLike,
    geotransform: ArrayLike,
    crs: object,
    *,
    up: Up = "y",
    spacing: ArrayLike | None = None,
    origin: ArrayLike | None = None,
    height_scale: float | None = None,
    flip_rows: bool | None = None,
    surface: Surface | None = None,
    outside: Outside | None = None,
    compact: bool = False,
    nodata: float | None = None,
) -> HeightGrid:
    """Takes an array of your own as `load` takes a GeoTIFF: it comes out in metres, and has a `map`.

    Args:
        heights: (rows, columns), as a file stores them. A NaN or a masked value is a hole.
        geotransform: GDAL's six numbers: the easting of the first pixel's corner, its steps by column and by
            row, and those three of the northing. Or an `Affine`, such as rasterio's `transform`.
        crs: A code such as "EPSG:32632", well-known text or a PROJ string; or rasterio's or pyproj's `CRS`.

    The other arguments are as for `load`.
    """
    samples = floats("heights", heights)
    if samples.ndim != 2:
        raise ValueError(f"heights must have shape (rows, columns), not {samples.shape}")
    six = numbers(
        "geotransform", geotransform.to_gdal() if hasattr(geotransform, "to_gdal") else geotransform, 6
    )
    if six[1] == six[3] == 0 != six[5]:
        raise ValueError(f"geotransform {six} is in an Affine's order, not GDAL's: pass the Affine itself")
    options = _heightmap_options(up, spacing, origin, height_scale, flip_rows, nodata, compact)
    file = _native.read((samples, six, str(crs)), options, up)
    return _with_notes(_grid(file, origin, surface, outside, compact, up), file, "array")


def _reader_axes(up: Up) -> tuple[list[int], list[int]]:
    """The reader has y up. It turns a mesh's (x, y, z) into (x, z, -y), and lays rows along z."""
    return ([0, 2, 1], [1, 1, -1]) if up == "z" else ([0, 1, 2], [1, 1, 1])


def _heightmap_options(
    up: Up,
    spacing: ArrayLike | None,
    origin: ArrayLike | None,
    height_scale: float | None,
    flip_rows: bool | None,
    nodata: float | None,
    compact: bool,
) -> dict[str, Any]:
    check_optional_numbers(height_scale=height_scale, nodata=nodata)
    return {
        "spacing": None if spacing is None else numbers("spacing", spacing, 2, or_one=True),
        "origin": None
        if origin is None
        else np.take(numbers("origin", origin, 3), _reader_axes(up)[0]).tolist(),
        "height_scale": height_scale,
        "flip_rows": flip_rows,
        "nodata": nodata,
        "compact": compact,
    }


def _grid(
    file: dict[str, Any],
    origin: ArrayLike | None,
    surface: Surface | None,
    outside: Outside | None,
    compact: bool,
    up: Up,
) -> HeightGrid:
    frame: _native.MapFrame | None = file["map"]
    if origin is None and frame is not None and file["has_own_coordinates"]:
        # A grid that was saved with no map keeps its coordinates, as a mesh does.
        (west, south), (_, north) = frame.extent()
        origin, frame = (west, south, 0.0) if up == "z" else (west, 0.0, 0.0 - north), None
    elif origin is None:
        origin = np.take(file["origin"], _reader_axes(up)[0])
    surface = surface or file["surface"] or "bilinear"
    grid = HeightGrid(
        file["heights"],
        file["spacing"],
        origin,
        surface=surface,
        outside=outside or "miss",
        compact=file["compact"] or compact,
        up=up,
    )
    if frame is not None:
        anchor = grid._handle.anchor()
        corner = np.delete(grid.origin, "xyz".index(up)) - anchor
        grid.map = MapFrame(frame.with_origin(corner.tolist()), anchor, up)
    return grid


def _with_notes(ground: Built, file: dict[str, Any], label: str) -> Built:
    ground.assumptions = tuple(file["assumptions"])
    for warning in file["warnings"]:
        warnings.warn(f"{label}: {warning}", FileWarning, stacklevel=3)
    return ground


def _size(size: ArrayLike) -> list[int]:
    counts = array_of("size", size, "iu", "integers")
    if counts.shape != (2,):
        raise ValueError(f"size must be two integers, columns and rows, not {size!r}")
    return [integer("size", count, 2, sys.maxsize) for count in counts]


def _refuse(files: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise ValueError(f"this option is only for {files} (option: {name})")
