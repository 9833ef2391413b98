"""Cell sizes, slopes and units of heights against PROJ's, in EPSG systems picked at random.

A system may be refused, but none may be wrong. SYSTEMS=9999 tries them all.
"""

import os
import random
import warnings

import numpy as np
import pyproj
import pytest
import rasterio
from command import RefusedError, sample, spacing
from pyproj.database import query_crs_info
from pyproj.enums import PJType

COUNT = int(os.environ.get("SYSTEMS", 400))
TOLERANCE = 1e-4
SIDE = 4
# Heights rise by these shares of a cell's true size, with each column and each row.
RISE = np.array([0.3, -0.5])


def systems(kinds, count, seed):
    found = sorted(query_crs_info("EPSG", kinds), key=lambda info: int(info.code))
    return random.Random(seed).sample(found, min(count, len(found)))


def measure(crs, area, chance):
    """A geotransform somewhere in the area of use, a cell's true sides there, and the cosine between them."""
    west, east = area.west, area.east + 360 * (area.east < area.west)
    place = [
        low + (high - low) * chance.uniform(0.2, 0.8)
        for low, high in ((west, east), (area.south, area.north))
    ]
    # With the system's own ellipsoid and no shift of datum, which is what a scale depends on.
    ellipsoid = crs.ellipsoid
    degrees = pyproj.CRS(proj="longlat", a=ellipsoid.semi_major_metre, b=ellipsoid.semi_minor_metre)
    to_map = pyproj.Transformer.from_crs(degrees, crs, always_xy=True)
    middle = np.array(to_map.transform(*place, errcheck=True))
    cell = 0.001 if crs.is_geographic else 100 / crs.axis_info[0].unit_conversion_factor
    # The latitudes of a map on a sphere are those of the ellipsoid.
    is_sphere = ellipsoid.semi_major_metre == ellipsoid.semi_minor_metre
    geod = pyproj.Geod(ellps="WGS84") if is_sphere else crs.get_geod()
    ends = [
        [to_map.transform(*(middle + way * step), direction="INVERSE") for way in (-0.5, 0.5)]
        for step in cell * np.eye(2)
    ]
    (azimuth_x, _, width), (azimuth_y, _, height) = (geod.inv(*start, *end) for start, end in ends)
    transform = rasterio.Affine(cell, 0, middle[0] - cell * SIDE / 2, 0, -cell, middle[1] + cell * SIDE / 2)
    return transform, np.array([width, height]), np.cos(np.radians(azimuth_x - azimuth_y))


def write(path, heights, transform, crs, **options):
    driver = "GTiff" if path.suffix == ".tif" else "AAIGrid"
    place = {"crs": crs, "transform": transform}
    with rasterio.open(path, "w", driver, SIDE, SIDE, 1, dtype="float32", **place, **options) as file:
        file.write(heights.astype(np.float32), 1)
    return path


def as_code(version):
    return lambda folder, crs, *data: write(folder / "a.tif", *data, crs.to_string(), geotiff_version=version)


def as_keys(folder, crs, *data):
    """With no code, GDAL spells the projection out in keys, or cites it."""
    with warnings.catch_warnings(action="ignore"):
        return write(folder / "a.tif", *data, crs.to_proj4())


def as_prj(dialect):
    def save(folder, crs, *data):
        path = write(folder / "a.asc", *data, None)
        path.with_suffix(".prj").write_text(crs.to_wkt(dialect), "utf-8")
        return path

    return save


FORMS = {
    "GeoTIFF 1.0": as_code("1.0"),
    "GeoTIFF 1.1": as_code("1.1"),
    "GeoTIFF keys": as_keys,
    "WKT1": as_prj("WKT1_GDAL"),
    "Esri WKT": as_prj("WKT1_ESRI"),
    "WKT2": as_prj("WKT2_2019"),
}


@pytest.mark.parametrize("form", FORMS)
def test_cells_and_slopes_are_true(form, tmp_path):
    count = COUNT if form == "GeoTIFF 1.1" else COUNT // 4
    tried, refused, wrong = 0, [], []
    for info in systems([PJType.PROJECTED_CRS, PJType.GEOGRAPHIC_2D_CRS], count, form):
        crs = pyproj.CRS.from_epsg(info.code)
        try:
            transform, cell, skew = measure(crs, info.area_of_use, random.Random(info.code))
            heights = np.tensordot(RISE * cell, np.mgrid[:SIDE, :SIDE][::-1], 1)
            path = FORMS[form](tmp_path, crs, heights, transform)
        except pyproj.exceptions.ProjError:
            continue  # PROJ itself lacks the projection, or this form of it.
        if form == "GeoTIFF keys" and crs.is_geographic:
            continue  # A PROJ string has no unit of angles.
        tried += 1
        try:
            found = spacing(path)
            middle = transform * (SIDE / 2, SIDE / 2)
            [[_, *normal]] = sample(path, "lon,lat" if crs.is_geographic else "easting,northing", [middle])
        except RefusedError as error:
            # A refusal must name the way out.
            (refused if "--spacing" in str(error) else wrong).append(info.code)
            continue
        is_left_alone = np.allclose(found, 100, rtol=1e-6) and np.allclose(cell, 100, rtol=0.01 + TOLERANCE)
        slopes = np.array([RISE[0], (RISE[1] + RISE[0] * skew) / np.sqrt(1 - skew**2)])
        is_true = np.allclose(-np.array(normal[::2]) / normal[1], slopes, atol=TOLERANCE)
        if not (is_true and (is_left_alone or np.allclose(found, cell, rtol=TOLERANCE))):
            wrong.append((info.code, found, cell))
    print(f"{form}: of {tried} systems, {len(wrong)} are wrong and {len(refused)} refused: {refused}")
    assert wrong == []
    assert tried > min(count, 5000) * 0.7
    assert len(refused) < tried * 0.05


def test_heights_are_metres_up(tmp_path):
    transform, refused = rasterio.Affine(10, 0, 465_000, 0, -10, 5_012_000), []
    picked = systems([PJType.VERTICAL_CRS], COUNT // 4, "vertical")
    for info in picked:
        [axis] = pyproj.CRS.from_epsg(info.code).axis_info
        path = write(tmp_path / "a.tif", np.full((SIDE, SIDE), 100), transform, f"EPSG:32632+{info.code}")
        try:
            [[height, *_]] = sample(path, "x,z", [(5, 5)])
        except RefusedError:
            refused.append(info.code)
            continue
        expected = 100 * axis.unit_conversion_factor * (-1 if axis.direction == "down" else 1)
        assert height == pytest.approx(expected, rel=1e-6), info.code
    print(f"of {len(picked)} vertical systems, {len(refused)} are refused: {refused}")
    assert len(refused) < len(picked) * 0.05
