"""Any soup of triangles."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Positions,
    Up,
    array_of,
    check_optional_numbers,
    floats,
    integers,
    precision,
    shared,
    table,
    texts,
)
from ._ground import Ground

Winding: TypeAlias = Literal["auto", "either", "counterclockwise", "clockwise"]

Object: TypeAlias = tuple[str, Positions, NDArray[np.uint32]]

_MAX_FACES = 2**26


@dataclass(frozen=True)
class MeshSettings:
    """A copy of a mesh's arguments, to pickle it by."""

    objects: list[Object]
    materials: NDArray[np.uint8] | None
    floor_objects_containing: list[str]
    floor_max_slope: float | None
    floor_winding: Winding

    def build(self, up: Up) -> tuple[_native.Handle, Self]:
        """The mesh, and the settings to keep: near zero, float32 vertices say all that it needs."""
        site = site_of(self.objects, up)
        objects: list[Object] = [
            (
                name,
                (vertices - site.shift if any(site.shift) else vertices).astype(np.float32, copy=False),
                faces,
            )
            for name, vertices, faces in self.objects
        ]
        local = replace(self, objects=objects)
        return _native.mesh(local, site), self if any(site.shift) else local


class TriangleMesh(Ground):
    """Any triangles: overhangs, storeys and walls too. It is fixed once built, but a `Terrain` can move it.

    Height queries see only its floors, which by default are all faces but walls and undersides, such as a
    crate's bottom. Rays and characters meet every face.

    Args:
        vertices: (n, 3). They may be in map coordinates.
        faces: (m, 3) indices of vertices.
        materials: A number from 0 to 255 for each face, which queries report.
        floor_max_slope: The steepest floor, in radians.
        floor_winding: The order of a floor's corners, seen from above. "auto" takes both orders but leaves
            out undersides, and "either" takes those too.
        up: The axis that points up, in all that goes in and comes out.
    """

    _settings: MeshSettings

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        materials: ArrayLike | None = None,
        floor_max_slope: float | None = None,
        floor_winding: Winding = "auto",
        up: Up = "y",
    ) -> None:
        self._build([("", vertices, faces)], materials, (), floor_max_slope, floor_winding, up)

    @classmethod
    def from_objects(
        cls,
        objects: Iterable[tuple[str, ArrayLike, ArrayLike]],
        *,
        materials: ArrayLike | None = None,
        floor_objects_containing: str | Iterable[str] = (),
        floor_max_slope: float | None = None,
        floor_winding: Winding = "auto",
        up: Up = "y",
    ) -> Self:
        """One mesh of several objects, each a name, vertices and faces. Faces are numbered on through them.

        With `floor_objects_containing`, only objects whose name contains one of its texts have floors.
        """
        mesh = cls.__new__(cls)
        mesh._build(objects, materials, floor_objects_containing, floor_max_slope, floor_winding, up)
        return mesh

    def _build(
        self,
        objects: Iterable[tuple[str, ArrayLike, ArrayLike]],
        materials: ArrayLike | None,
        floors: str | Iterable[str],
        max_slope: float | None,
        winding: Winding,
        up: Up,
    ) -> None:
        check_optional_numbers(floor_max_slope=max_slope)
        copies = [_copy_object(given) for given in objects]
        codes = None if materials is None else integers("materials", materials, np.uint8)
        if codes is not None and codes.ndim != 1:
            raise ValueError(f"materials must have shape (m,), one for each face, not {codes.shape}")
        settings = MeshSettings(copies, codes, texts("floor_objects_containing", floors), max_slope, winding)
        self._handle, self._settings = settings.build(up)
        self._up = up

    @property
    def object_names(self) -> tuple[str, ...]:
        """The name for each number that a query reports as `object`."""
        return tuple(name for name, _, _ in self._settings.objects)

    def __repr__(self) -> str:
        objects = self._settings.objects
        faces = sum(len(faces) for _, _, faces in objects)
        return self._describe(f"{faces} faces" + (f" in {len(objects)} objects" if len(objects) > 1 else ""))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_handle": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._handle, _ = self._settings.build(self.up)


def site_of(objects: list[Object], up: Up) -> _native.Site:
    """Where the faces lie. What is wrong with them is left for the build to name."""
    plan, corners = (0, 2 if up == "y" else 1), []
    for _, vertices, faces in objects:
        if vertices.size and faces.size:
            # Exporters leave unused vertices at zero.
            is_used = np.zeros(len(vertices), np.bool_)
            is_used.put(faces, True, mode="clip")
            columns = [vertices[:, axis][is_used] for axis in plan]
            corners += [[float(extreme(column)) for column in columns] for extreme in (np.min, np.max)]
    if not corners or not np.isfinite(corners).all():
        return _native.Site((0, 0), (0, 0), 1, up)
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    cell = max(high - low) / sum(len(faces) for _, _, faces in objects) ** 0.5
    return _native.Site(low.tolist(), high.tolist(), cell or 1, up)


def _copy_object(given: tuple[str, ArrayLike, ArrayLike]) -> Object:
    if not (isinstance(given, tuple | list) and len(given) == 3 and isinstance(given[0], str)):
        raise TypeError("each object must be a tuple of a name, vertices and faces")
    name, vertices, faces = given[0], shared("vertices", given[1]), given[2]
    indices = table("faces", array_of("faces", faces, "iu", "integers"), 3)
    if len(indices) > _MAX_FACES:
        raise ValueError(f"faces must number at most 2**26, not {len(indices)}")
    return (
        name,
        table("vertices", floats("vertices", vertices, precision(vertices)), 3).copy(),
        integers("faces", indices, np.uint32),
    )
