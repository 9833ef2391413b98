"""The questions that any ground answers."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    FLOAT32,
    FLOAT64,
    Amount,
    Floats,
    Positions,
    Shape,
    Up,
    amount,
    check_numbers,
    check_optional_numbers,
    floats,
    optional_per_unit,
    paired,
    per_unit,
    places,
    table,
    vectors,
)
from ._map import MapFrame
from ._outputs import deliver, fill_fields, target
from ._results import Areas, Hits, Sample

# A kerb or a stair, in metres, as on the command line.
_DEFAULT_STEP = 0.5


@dataclass(frozen=True)
class Footprint:
    """A body that rests on the ground under its centre, front, back and sides, and so bridges bumps."""

    length: float
    """Along its heading."""
    width: float
    """Across its heading."""
    _: KW_ONLY
    wheels: bool = False
    """Rests it on its four corners, in place of the middles of its sides."""
    lift: bool | None = None
    """Raises it until none of those points is underground, as wheels are by default.

    Otherwise it has the centre's height.
    """
    slope_limit: float | None = None
    """How far an axis's rise over run may stray from its gentler half, so that a kerb cannot flip the body.

    The default is 0.2, and infinity gives the plain slope from back to front.
    """

    def __post_init__(self) -> None:
        check_numbers(length=self.length, width=self.width)
        check_optional_numbers(slope_limit=self.slope_limit)


class Ground:
    """Something to stand on: a `HeightGrid`, a `TriangleMesh` or a `Terrain`.

    A point in plan is (x, z) with y up, and (x, y) with z up. A yaw is in radians about the up axis. At yaw 0
    a unit faces +z with y up, and +x with z up.

    Queries release the GIL and start no thread. A NaN or infinite input spoils only its own answer.

    Positions may be map coordinates, in float64: a ground that is far from zero measures them from a point
    beside it before it rounds them to float32. The positions that such a ground gives back are float64.
    """

    _handle: _native.Handle
    _up: Up

    map: MapFrame | None = None
    """Where the ground lies on its map, if it was loaded from a heightmap that says so."""
    assumptions: tuple[str, ...] = ()
    """What its file left open and how that was settled, if it was loaded."""

    def __init__(self) -> None:
        raise TypeError("Ground is a base class: make a HeightGrid, a TriangleMesh or a Terrain")

    @property
    def up(self) -> Up:
        """The axis that points up, in all that goes in and comes out."""
        return self._up

    @property
    def bounds(self) -> Positions | None:
        """(2, 3): the least and the greatest corner of the ground's box, or None if it is empty."""
        corners = self._handle.bounds()
        return None if corners is None else np.array(corners, self._position_dtype)

    @property
    def _position_dtype(self) -> np.dtype[Any]:
        return FLOAT64 if any(self._handle.anchor()) else FLOAT32

    def height(
        self,
        points: ArrayLike,
        *,
        below: ArrayLike | None = None,
        step: float | None = None,
        fallback: float = math.nan,
        out: Floats | None = None,
    ) -> Floats:
        """The ground's height at points in plan: (..., 2) gives (...).

        Args:
            points: Places in plan.
            below: The height of each unit's feet, which picks its storey: the answer is the highest ground at
                or below `below + step`, or the lowest if there is none. By default it is the highest of all.
            step: How far above its feet a unit looks, by default 0.5: the highest ledge that it climbs, plus
                its rise since the last query.
            fallback: The height where there is no ground. A unit with a NaN or infinite input gets NaN.
            out: A float32 array for the result, with any strides. It may overlap an input.
        """
        shape, units = _units(points, None, below, step, fallback)
        heights = target("out", out, shape, FLOAT32, units)
        _native.height(self._handle, units, heights)
        return deliver(heights, out)

    def sample(
        self,
        points: ArrayLike,
        yaw: ArrayLike | None = None,
        *,
        footprint: Footprint | None = None,
        normals: Literal["face", "smooth"] = "face",
        below: ArrayLike | None = None,
        step: float | None = None,
        fallback: float = math.nan,
        out: Sample | None = None,
    ) -> Sample:
        """The ground under units at points in plan, (..., 2), and how they sit on it.

        Args:
            points: Places in plan.
            yaw: Each unit's heading, by default 0.
            footprint: The body that rests on the ground, by default a point.
            normals: The surface's own, or a blend of vertex normals that does not jump at edges.
            below, step: As for `height`.
            fallback: The height of a unit whose status is `MISS` or `INVALID`.
            out: An earlier result to fill again; or `Sample(height=..., normal=...)` with arrays of your own,
                so that only those fields are computed.
        """
        if not isinstance(footprint, Footprint | None):
            raise TypeError(f"footprint must be a groundline.Footprint, not {type(footprint).__name__}")
        shape, units = _units(points, yaw, below, step, fallback)
        return fill_fields(
            Sample,
            out,
            shape,
            units,
            lambda fields: _native.sample(self._handle, units, footprint, normals, fields),
        )

    def sample_on_map(self, points: ArrayLike) -> Sample:
        """The `height`, `status` and true `normal` at points of its `map`, (..., 2). See `MapFrame`."""
        if self.map is None:
            raise ValueError("the ground has no map: it is not a loaded heightmap that knows its place")
        plan = self.map.to_ground(points)
        found = self.sample(plan, out=Sample._empty(plan.shape[:-1], ("height", "normal", "status")))
        found.normal = self.map.true_normal(points, found.normal)
        return found

    def scan(
        self,
        points: ArrayLike,
        yaw: ArrayLike,
        offsets: ArrayLike,
        *,
        below: ArrayLike | None = None,
        step: float | None = None,
        fallback: float = math.nan,
        out: Floats | None = None,
    ) -> Floats:
        """The heights at a pattern of points around each unit: (..., 2), (...) and (k, 2) give (..., k).

        Args:
            points: The units' places in plan.
            yaw: Each unit's heading, which turns its pattern.
            offsets: The pattern, in plan as it lies at yaw 0: (left, ahead) with y up, (ahead, left) with z
                up.
            below, step, fallback, out: As for `height`. With `below`, the whole pattern keeps to its unit's
                storey, up ramps and under bridges.
        """
        shape, units = _units(points, yaw, below, step, fallback)
        pattern = table("offsets", floats("offsets", offsets), 2).copy()
        if not np.isfinite(pattern).all():
            raise ValueError("offsets must be finite")
        heights = target("out", out, (*shape, len(pattern)), FLOAT32, units)
        _native.scan(self._handle, units, pattern, heights)
        return deliver(heights, out)

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        length: ArrayLike = math.inf,
        radius: ArrayLike = 0.0,
        gravity: float | None = None,
        planet_radius: float | None = None,
        out: Hits | None = None,
    ) -> Hits:
        """Where rays first meet the ground.

        One that starts on or under a grid hits it at distance 0, unless a mesh lies between the two, as in
        a cave.

        Args:
            origins: (..., 3).
            directions: (..., 3), of any length but zero. They broadcast with the origins.
            length: How far all rays reach, or each.
            radius: Above zero, sweeps a sphere along the ray. The distance is then the travel of its centre,
                and the point is where it touches.
            gravity: Makes each ray the arc of a projectile that falls with this acceleration. Its direction
                is then its velocity, which may be zero, and lengths and distances are times of flight.
            planet_radius: Takes the ground for a map of a planet, which curves away from a straight line.
                A loaded map has its own `map.planet_radius`.
            out: As for `sample`, with `Hits`.
        """
        curve = gravity, planet_radius
        if curve != (None, None):
            check_optional_numbers(gravity=gravity, planet_radius=planet_radius)
            if None not in curve:
                raise ValueError("give gravity or planet_radius, not both")
        shape, starts, along = paired(
            origins=places("origins", origins, 3), directions=vectors("directions", directions, 3)
        )
        lengths, radii = amount("length", length, shape), amount("radius", radius, shape)
        inputs = (starts, along, *lengths, *radii)
        return fill_fields(
            Hits,
            out,
            shape,
            inputs,
            lambda fields: _native.cast(self._handle, starts, along, lengths, radii, curve, fields),
            (self._position_dtype, starts.dtype),
        )

    def blocked(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        planet_radius: float | None = None,
        out: NDArray[np.bool_] | None = None,
    ) -> NDArray[np.bool_]:
        """Whether any ground is in the way of each sight line: (..., 3) and (..., 3) give (...).

        Both ends belong to the line, so lift them to eye height. A line with a NaN or infinite end counts as
        blocked, and one with equal ends is tested as a point. `out` is as for `height`, but holds bools,
        and `planet_radius` as for `cast`.
        """
        check_optional_numbers(planet_radius=planet_radius)
        shape, *lines = paired(starts=places("starts", starts, 3), ends=places("ends", ends, 3))
        answers = target("out", out, shape, np.dtype(np.bool_), lines)
        _native.blocked(self._handle, lines[0], lines[1], planet_radius, answers)
        return deliver(answers, out)

    def survey(
        self,
        points: ArrayLike,
        yaw: ArrayLike | None = None,
        *,
        length: ArrayLike | None = None,
        width: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        out: Areas | None = None,
    ) -> Areas:
        """The lowest and highest ground, the steepest slope and any hole in sites, as for a building.

        A site's ground is that of every cell that it overlaps, of all the grids. Meshes play no part.

        Args:
            points: (..., 2): the sites' centres in plan.
            yaw: Each one's heading, by default 0.
            length, width: Of rectangles, along and across the heading: for all, or for each.
            radius: Of discs, in place of those.
            out: As for `sample`, with `Areas`.
        """
        shape, sites = _sites(points, yaw, length, width, radius)
        inputs = (*sites[:2], *sites[2], *(sites[3] or ()))
        return fill_fields(
            Areas, out, shape, inputs, lambda fields: _native.survey(self._handle, sites, fields)
        )

    def touching(
        self,
        points: ArrayLike,
        bottom: ArrayLike,
        top: ArrayLike,
        yaw: ArrayLike | None = None,
        *,
        length: ArrayLike | None = None,
        width: ArrayLike | None = None,
        radius: ArrayLike | None = None,
    ) -> tuple[NDArray[np.uint8], NDArray[np.intp], NDArray[np.int32]]:
        """The layers that boxes or cylinders touch: the sites of `survey`, between two heights each.

        A mesh is touched if one of its triangles is, and a grid if its highest ground reaches the bottom.

        Returns:
            Each site's `Status`; and for every touch, the site's index in the flattened batch, and the layer.
        """
        shape, sites = _sites(points, yaw, length, width, radius)
        heights, status = (
            (per_unit("bottom", bottom, shape), per_unit("top", top, shape)),
            np.empty(shape, np.uint8),
        )
        return status, *_native.touching(self._handle, sites, heights, status)

    def _describe(self, *facts: str) -> str:
        bounds = self.bounds
        box = [] if bounds is None else ["from " + " to ".join(_point(corner) for corner in bounds)]
        return f"<{type(self).__name__}: {', '.join([*facts, f'{self.up} up', *box])}>"


def handle_of(ground: Ground) -> _native.Handle:
    if not isinstance(ground, Ground):
        raise TypeError(f"ground must be a groundline.Ground, not {type(ground).__name__}")
    return ground._handle


def _point(parts: Positions) -> str:
    digits = [10 if abs(part) >= 1e4 and parts.dtype == FLOAT64 else 6 for part in parts]
    return f"({', '.join(map('{:.{}g}'.format, parts, digits))})"


def _units(
    points: ArrayLike, yaw: ArrayLike | None, below: ArrayLike | None, step: float | None, fallback: float
) -> tuple[Shape, tuple[Positions, Floats | None, Floats | None, float, float]]:
    """The shape of a batch, and its inputs with a row for each unit."""
    plan = places("points", points, 2)
    shape = plan.shape[:-1]
    if yaw is None and below is None and step is None and type(fallback) is float:
        return shape, (plan.reshape(-1, 2), None, None, 0.0, fallback)
    if step is None:
        step = 0.0 if below is None else _DEFAULT_STEP
    check_numbers(step=step, fallback=fallback)
    if below is None and step:
        raise ValueError("step needs below, the height of the feet that it is measured from")
    yaws, feet = optional_per_unit("yaw", yaw, shape), optional_per_unit("below", below, shape)
    return shape, (plan.reshape(-1, 2), yaws, feet, step, fallback)


def _sites(
    points: ArrayLike,
    yaw: ArrayLike | None,
    length: ArrayLike | None,
    width: ArrayLike | None,
    radius: ArrayLike | None,
) -> tuple[Shape, tuple[Positions, Floats | None, Amount, Amount | None]]:
    """The shape of a batch, and its centres, yaws, widths or radii, and lengths."""
    plan = places("points", points, 2)
    shape = plan.shape[:-1]
    placed = plan.reshape(-1, 2), optional_per_unit("yaw", yaw, shape)
    if radius is not None and length is None and width is None:
        return shape, (*placed, amount("radius", radius, shape), None)
    if radius is not None or length is None or width is None:
        raise ValueError("give length and width, or radius")
    across, along = floats("width", width), floats("length", length)
    if across.ndim or along.ndim:
        return shape, (
            *placed,
            (0.0, per_unit("width", across, shape)),
            (0.0, per_unit("length", along, shape)),
        )
    return shape, (*placed, (float(across), None), (float(along), None))
