"""From a file to a ground."""

import os
import sys
import warnings
from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Up, array_of, check_optional_numbers, integer, numbers, texts
from ._grid import HeightGrid, Outside, Surface
from ._map import MapFrame
from ._mesh import Object, TriangleMesh, Winding, site_of


class FileWarning(UserWarning):
    """A file was loaded, but its ground may differ from what its author meant."""


def load(
    path: str | os.PathLike[str],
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
        path: The file.
        up: The axis that points up in the ground, and in the options below.
        format: An extension, such as "tif". By default the content tells the format, and then the path.
        max_samples, max_triangles, max_depth, max_bytes: Limits, to lower for files from strangers.

    Args for meshes:
        file_up: The axis that points up in the file. By default z for STL and .3ds, y for glTF and .x, and
            `up` for OBJ and PLY. A file is turned if this differs from `up`.
        mirror: Changes handedness: negates z with y up, or y with z up.
        scale: Multiplies x, y and z; or one number for all.
        offset: Moves it. With or without one, a survey in map coordinates keeps its detail.
        floor_objects_containing, floor_max_slope, floor_winding: As for `TriangleMesh.from_objects`.

    Args for heightmaps:
        spacing, origin, surface, outside: As for `HeightGrid`. By default the spacing is the file's, or 1.
        height_scale: Multiplies the stored values, in place of the file's scale, offset and unit.
        height_range: In place of a scale, the heights of black and of white.
        flip_rows: Puts the file's last row at the origin. The default with z up, so that y points north,
            except for .npy.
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
    path = os.fsdecode(path)
    check_optional_numbers(height_scale=height_scale, nodata=nodata)
    limits = dict(
        max_samples=max_samples, max_triangles=max_triangles, max_depth=max_depth, max_bytes=max_bytes
    )
    floors = texts("floor_objects_containing", floor_objects_containing)
    # The reader has y up. It turns a mesh's (x, y, z) into (x, z, -y), and lays a heightmap's rows along z.
    order, signs = ([0, 2, 1], [1, 1, -1]) if up == "z" else ([0, 1, 2], [1, 1, 1])
    options: dict[str, Any] = {
        "format": format,
        "file_up": file_up,
        "mirror": mirror,
        "scale": None if scale is None else np.take(numbers("scale", scale, 3, or_one=True), order).tolist(),
        "offset": None if offset is None else (np.take(numbers("offset", offset, 3), order) * signs).tolist(),
        "floor_objects_containing": floors,
        "spacing": None if spacing is None else numbers("spacing", spacing, 2, or_one=True),
        "origin": None if origin is None else np.take(numbers("origin", origin, 3), order).tolist(),
        "height_scale": height_scale,
        "height_range": None if height_range is None else numbers("height_range", height_range, 2),
        "flip_rows": flip_rows,
        "encoding": encoding,
        "nodata": nodata,
        "size": None if size is None else _size(size),
        "byte_order": byte_order,
        **{
            name: None if most is None else integer(name, most, 0, sys.maxsize)
            for name, most in limits.items()
        },
    }
    file = _native.read(path, options, up)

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
            file = _native.read(path, options, up)
            parts = [(name, vertices + shift, faces) for name, vertices, faces in objects()]

    ground: HeightGrid | TriangleMesh
    try:
        if "heights" in file:
            _refuse("meshes", floor_max_slope=floor_max_slope, floor_winding=floor_winding)
            ground = HeightGrid(
                file["heights"],
                file["spacing"],
                np.take(options["origin"] or file["origin"], order),
                surface=surface or "bilinear",
                outside=outside or "miss",
                up=up,
            )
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
        raise ValueError(f"{path}: {error}") from None

    if file.get("map") is not None:
        anchor = ground._handle.anchor()
        if any(anchor):
            options["origin"] = np.subtract(options["origin"], np.insert(anchor, 1, 0)).tolist()
            file = _native.read(path, options, up)
        read = partial(_native.read, os.path.abspath(path), options, up)
        ground.map = MapFrame(file["map"], path, read, anchor)
    ground.assumptions = tuple(file["assumptions"])
    for warning in file["warnings"]:
        warnings.warn(f"{path}: {warning}", FileWarning, stacklevel=2)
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
