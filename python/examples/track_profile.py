"""Samples an elevation model along a track in map coordinates, and plots the profile.

usage: track_profile.py [PICTURE]

It writes a GeoTIFF of an imaginary valley to sample. Any projected model and track would do in their place.
"""

import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import rasterio
from matplotlib.colors import LightSource
from numpy.typing import NDArray

import groundline

# Easting and northing, in metres.
TRACK = np.array(
    [
        (465_400, 5_008_500),
        (466_700, 5_009_100),
        (467_300, 5_010_900),
        (468_900, 5_011_300),
        (469_600, 5_009_700),
        (470_600, 5_009_000),
    ],
    np.float64,
)


def write_valley(path: Path) -> None:
    """6 by 4 km in cells of 10 m, in UTM zone 32N."""
    x, y = np.meshgrid(np.linspace(0, 6, 600), np.linspace(0, 4, 400))
    heights = 1500 - 700 * np.exp(-((y - 2.6 + 0.7 * np.sin(x)) ** 2))
    random = np.random.default_rng(3)
    for frequency in np.geomspace(1.5, 30, 60):
        angle, phase = random.uniform(0, 2 * np.pi, 2)
        heights += 80 / frequency**1.2 * np.sin(frequency * (x * np.cos(angle) + y * np.sin(angle)) + phase)
    transform = rasterio.Affine(10, 0, 465_000, 0, -10, 5_012_000)
    with rasterio.open(path, "w", "GTiff", 600, 400, 1, "EPSG:32632", transform, "float32") as file:
        file.write(heights.astype(np.float32), 1)


def along(track: NDArray[np.float64], interval: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Evenly spaced distances along a track, and the points there."""
    at_corners = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(track, axis=0), axis=1))])
    distances = np.arange(0, at_corners[-1], interval)
    return distances, np.column_stack([np.interp(distances, at_corners, axis) for axis in track.T])


def plot(
    dem: groundline.HeightGrid, distances: NDArray[np.float64], heights: NDArray[np.float32], path: str
) -> None:
    figure, (above, side) = plt.subplots(1, 2, figsize=(12, 4), layout="constrained")
    # Shading takes the top row first.
    colours, top_first = plt.colormaps["gist_earth"], dem.heights[::-1]
    shaded = LightSource().shade(top_first, colours, blend_mode="soft", dx=10, dy=10, vmin=0)
    above.imshow(shaded, extent=dem.map.extent.T.ravel() / 1000)
    above.plot(*TRACK.T / 1000, color="tab:red", marker="o", markevery=[0])
    above.set(title="The track, from its dot", xlabel="easting (km)", ylabel="northing (km)")
    side.plot(distances / 1000, heights, color="tab:red")
    side.set(title="Its profile", xlabel="distance (km)", ylabel="height (m)")
    side.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


def main() -> None:
    path = sys.argv[1] if len(sys.argv) > 1 else "track_profile.png"
    with tempfile.TemporaryDirectory() as folder:
        write_valley(Path(folder, "valley.tif"))
        dem = groundline.load(Path(folder, "valley.tif"), up="z")
    print(dem, dem.map, sep="\n")

    distances, points = along(TRACK, interval=5)
    heights = dem.height(dem.map.to_ground(points))
    rises = np.diff(heights)
    ascent, descent = rises[rises > 0].sum(), -rises[rises < 0].sum()
    print(f"{distances[-1] / 1000:.1f} km, {ascent:.0f} m up and {descent:.0f} m down")

    plot(dem, distances, heights, path)
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
