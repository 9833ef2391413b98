"""Map coordinates to a ground's, and back."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FLOAT32, FLOAT64, Floats, Positions, Up, paired, places, vectors


class MapFrame:
    """Where a heightmap lies on its map. `load` and `load_array` make one, as the ground's `map`.

    Map coordinates are (easting, northing) in the file's unit, or (longitude, latitude). They are float64, as
    float32 would round a northing to half a metre. Nothing is reprojected, and samples stand at pixel
    centres.

    A grid has one spacing and its own axes, but a map's scale changes from place to place, and its rows may
    be turned. What is *true* is in metres at its own place, with x along the easting. With z up, y runs along
    the northing; with y up, z runs against it.
    """

    # What the ground's plan has beyond the frame's, if it was loaded with an origin that is far from zero.
    _anchor: Sequence[float] = (0.0, 0.0)

    # A pickle from version 0.1.0 has these in place of `_frame` and `_up`: the call that read its file, and
    # the images of three points, which fix an affine map.
    _read: "partial[dict[str, Any]]"
    _fingerprint: tuple[object, object, list[list[float]]]

    def __init__(self, frame: _native.MapFrame, anchor: Sequence[float], up: Up) -> None:
        self._frame, self._anchor, self._up = frame, anchor, up

    @cached_property
    def _frame(self) -> _native.MapFrame:
        frame: _native.MapFrame | None = self._read().get("map")
        images = np.full((3, 2), np.nan)
        if frame is not None:
            frame.to_map(np.eye(3, 2, dtype=np.float32), images)
        if frame is None or images.tolist() != self._fingerprint[2]:
            raise ValueError(
                f"{self._read.args[0]} no longer lies on the map where it did when it was loaded"
            )
        return frame

    @cached_property
    def _up(self) -> Up:
        up: Up = self._read.args[2]
        return up

    @property
    def extent(self) -> NDArray[np.float64]:
        """(2, 2): the least and the greatest map coordinates of the samples."""
        return np.array(self._frame.extent())

    @property
    def is_geographic(self) -> bool:
        """Whether the coordinates are longitude and latitude."""
        return self.unit is None

    @property
    def unit(self) -> float | None:
        """The nominal length of a unit of easting and northing in metres, or None for angles."""
        return self._frame.unit()

    @property
    def planet_radius(self) -> float | None:
        """The mean radius of its planet in metres, or None if the map is only a plane."""
        return self._frame.planet_radius()

    def to_ground(self, points: ArrayLike) -> Positions:
        """Points of the map, (..., 2), as points in plan for the ground's queries."""
        on_map = vectors("points", points, 2, FLOAT64)
        in_plan = np.empty(on_map.shape, np.float32)
        self._frame.to_ground(on_map.reshape(-1, 2), in_plan)
        return in_plan + self._anchor if any(self._anchor) else in_plan

    def to_map(self, points: ArrayLike) -> NDArray[np.float64]:
        """Points in the ground's plan, (..., 2), as points of the map."""
        given = places("points", points, 2)
        in_plan = (given - self._anchor if any(self._anchor) else given).astype(FLOAT32, copy=False)
        on_map = np.empty(in_plan.shape, np.float64)
        self._frame.to_map(in_plan.reshape(-1, 2), on_map)
        return on_map

    def true_normal(self, points: ArrayLike, normals: ArrayLike) -> Floats:
        """The true normals at points of the map, (..., 2), from those that a query gave there, (..., 3)."""
        shape, on_map, given = paired(
            points=vectors("points", points, 2, FLOAT64), normals=vectors("normals", normals, 3)
        )
        true = np.empty((*shape, 3), np.float32)
        self._frame.true_normal(on_map, given, self._up, true)
        return true

    def step_on_ground(self, points: ArrayLike, steps: ArrayLike) -> Floats:
        """True steps or headings, (..., 2), from points of the map, as steps in the ground's plan."""
        shape, on_map, given = paired(
            points=vectors("points", points, 2, FLOAT64), steps=vectors("steps", steps, 2)
        )
        in_plan = np.empty((*shape, 2), np.float32)
        self._frame.step_on_ground(on_map, given, self._up, in_plan)
        return in_plan

    def __repr__(self) -> str:
        names = ("longitude", "latitude") if self.is_geographic else ("easting", "northing")
        ranges = (
            f"{name} {low:.10g} to {high:.10g}" for name, low, high in zip(names, *self.extent, strict=True)
        )
        return f"<MapFrame: {', '.join(ranges)}>"
