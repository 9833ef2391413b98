"""Map coordinates to a ground's, and back."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FLOAT32, FLOAT64, Positions, places, vectors


class MapFrame:
    """Where a heightmap lies on its map. `load` makes one, as the ground's `map`.

    Map coordinates are (easting, northing) in the file's unit, or (longitude, latitude). They are float64, as
    float32 would round a northing to half a metre. Nothing is reprojected, and samples stand at pixel
    centres.

    A pickled one holds its file's path, and reads the file again when it is first used.
    """

    # What the ground's plan has beyond the frame's, if it was loaded with an origin that is far from zero.
    _anchor: Sequence[float] = (0.0, 0.0)

    def __init__(
        self, frame: _native.MapFrame, path: str, read: Callable[[], dict[str, Any]], anchor: Sequence[float]
    ) -> None:
        self._path, self._read, self._fingerprint = path, read, _fingerprint(frame)
        self._frame, self._anchor = frame, anchor

    @cached_property
    def _frame(self) -> _native.MapFrame:
        """Runs only after unpickling: the library makes a frame from nothing but a file."""
        frame: _native.MapFrame | None = self._read().get("map")
        if frame is None or _fingerprint(frame) != self._fingerprint:
            raise ValueError(f"{self._path} no longer lies on the map where it did when it was loaded")
        return frame

    @property
    def extent(self) -> NDArray[np.float64]:
        """(2, 2): the least and the greatest map coordinates of the samples."""
        return np.array(self._fingerprint[0])

    @property
    def is_geographic(self) -> bool:
        """Whether the coordinates are longitude and latitude."""
        return self._fingerprint[1]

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

    def __repr__(self) -> str:
        names = ("longitude", "latitude") if self.is_geographic else ("easting", "northing")
        ranges = (
            f"{name} {low:.10g} to {high:.10g}" for name, low, high in zip(names, *self.extent, strict=True)
        )
        return f"<MapFrame: {', '.join(ranges)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_frame"}


def _fingerprint(frame: _native.MapFrame) -> tuple[list[list[float]], bool, list[list[float]]]:
    """A frame's extent and kind, and the images of three points, which fix an affine map."""
    images = np.empty((3, 2))
    frame.to_map(np.eye(3, 2, dtype=np.float32), images)
    return frame.extent(), frame.is_geographic(), images.tolist()
