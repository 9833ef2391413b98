"""Scans a MuJoCo height field for 4,096 robots at once, checks one robot against MuJoCo's rays, and plots it.

usage: mujoco_scan.py [PICTURE]
"""

import sys
import time
import timeit

import matplotlib.pyplot as plt
import mujoco
import numpy as np
from numpy.typing import NDArray

import groundline

ROBOTS = 4096
MODEL = """
<mujoco>
  <asset><hfield name="ground" nrow="401" ncol="601" size="15 10 1.2 0.1"/></asset>
  <worldbody><geom name="ground" type="hfield" hfield="ground"/></worldbody>
</mujoco>
"""


def make_model() -> mujoco.MjModel:
    """Stepped pyramids on rolling ground."""
    model = mujoco.MjModel.from_xml_string(MODEL)
    x, y = np.meshgrid(np.linspace(-15, 15, 601), np.linspace(-10, 10, 401))
    from_top = np.maximum(abs((x + 5) % 10 - 5), abs(y % 10 - 5))
    heights = np.maximum(np.floor((4 - from_top) / 0.4) * 0.12, 0.1 + 0.1 * np.sin(1.3 * x) * np.cos(1.7 * y))
    model.hfield_data[:] = (heights / 1.2).ravel()
    return model


def ground_of(model: mujoco.MjModel, name: str) -> groundline.HeightGrid:
    """The grid of a height field geom that is not turned. MuJoCo gives its middle, and half its size."""
    geom = model.geom(name)
    field = model.hfield(geom.dataid[0])
    (rows, columns), (half_x, half_y, top, _) = field.data.shape, field.size
    return groundline.HeightGrid(
        field.data * top,
        spacing=(2 * half_x / (columns - 1), 2 * half_y / (rows - 1)),
        origin=geom.pos - (half_x, half_y, 0),
        surface="main",
        up="z",
    )


def heights_by_rays(model: mujoco.MjModel, places: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """The heights that MuJoCo finds with a ray each, and the seconds that they take."""
    data, down = mujoco.MjData(model), np.array([0.0, 0.0, -1.0])
    mujoco.mj_forward(model, data)
    origins, start = np.insert(places, 2, 5.0, axis=1), time.perf_counter()
    distances = [mujoco.mj_ray(model, data, origin, down, None, 1, -1, None) for origin in origins]
    return 5.0 - np.array(distances), time.perf_counter() - start


def plot(
    ground: groundline.HeightGrid,
    robots: NDArray[np.float32],
    places: NDArray[np.float64],
    scan: NDArray[np.float32],
    path: str,
) -> None:
    figure, (world, seen) = plt.subplots(1, 2, figsize=(12, 4.2), width_ratios=(3, 2), layout="constrained")
    world.imshow(ground.heights, origin="lower", extent=(-15, 15, -10, 10), cmap="gray", vmin=-0.8)
    world.plot(*robots.T, ".", markersize=1, color="tab:blue")
    world.plot(*places.T, ".", markersize=1.5, color="tab:red")
    world.set(title=f"{len(robots):,} robots, and one's scan in red", xlabel="x (m)", ylabel="y (m)")
    picture = seen.imshow(scan.reshape(11, 17), origin="lower", extent=(-0.85, 0.85, -0.55, 0.55))
    seen.set(title="That scan", xlabel="ahead (m)", ylabel="left (m)")
    figure.colorbar(picture, label="height (m)", shrink=0.7)
    figure.savefig(path, dpi=110)


def main() -> None:
    path = sys.argv[1] if len(sys.argv) > 1 else "mujoco_scan.png"
    model = make_model()
    ground = ground_of(model, "ground")

    random = np.random.default_rng(0)
    robots = random.uniform((-14, -9), (14, 9), (ROBOTS, 2)).astype(np.float32)
    yaws = random.uniform(-np.pi, np.pi, ROBOTS).astype(np.float32)
    robots[0], yaws[0] = (-2.1, 2.9), 0.4  # on the corner of a pyramid
    ahead, left = np.meshgrid(np.linspace(-0.8, 0.8, 17), np.linspace(-0.5, 0.5, 11))
    offsets = np.column_stack([ahead.ravel(), left.ravel()])

    scans = ground.scan(robots, yaws, offsets)
    # In a simulator's loop, `out` saves a new array in every step.
    seconds = min(timeit.repeat(lambda: ground.scan(robots, yaws, offsets, out=scans), number=1, repeat=5))
    print(f"{ROBOTS:,} robots by {len(offsets)} points: {seconds * 1e3:.1f} ms a step")

    cos, sin = np.cos(yaws[0]), np.sin(yaws[0])
    places = robots[0] + offsets @ [[cos, sin], [-sin, cos]]
    expected, seconds = heights_by_rays(model, places)
    print(
        f"MuJoCo's rays: {seconds * 1e3:.1f} ms for one robot, within {abs(scans[0] - expected).max():.0e} m"
    )
    np.testing.assert_allclose(scans[0], expected, atol=1e-4)

    plot(ground, robots, places, scans[0], path)
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
