"""Meshes, triangle grids and rays, against trimesh."""

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from scenes import deck, flat, in_space, rough, scatter, triangulate
from trimesh.ray.ray_triangle import RayMeshIntersector

from groundline import HeightGrid, Status, TriangleMesh

PER_CELL = rough(6, 8, seed=4) > 0
DIAGONALS = {
    "main": lambda row, column: True,
    "anti": lambda row, column: False,
    "checkerboard": lambda row, column: (row + column) % 2 == 0,
    "checkerboard-anti": lambda row, column: (row + column) % 2 == 1,
    "rows": lambda row, column: row % 2 == 0,
    "rows-anti": lambda row, column: row % 2 == 1,
    "columns": lambda row, column: column % 2 == 0,
    "columns-anti": lambda row, column: column % 2 == 1,
    "per-cell": lambda row, column: PER_CELL[row, column],
}


def first_hits(mesh, origins, directions):
    """Each ray's point and face by trimesh's float64 code, or NaN and -1."""
    directions = np.broadcast_to(directions, origins.shape).astype(float)
    places, rays, faces = RayMeshIntersector(mesh).intersects_location(
        origins, directions, multiple_hits=False
    )
    points, numbers = np.full(origins.shape, np.nan), np.full(len(origins), -1)
    points[rays], numbers[rays] = places, faces
    return points, numbers


@pytest.fixture(scope="module")
def ring():
    """A tilted torus, which has overhangs and a hole."""
    mesh = trimesh.creation.torus(3, 1, major_sections=16, minor_sections=8)
    mesh.apply_transform(trimesh.transformations.euler_matrix(0.6, 0.3, 0.1))
    return trimesh.Trimesh(mesh.vertices.astype(np.float32), mesh.faces, process=False)


def test_heights_match_trimesh(ring, up):
    points = scatter([-4, -4], [4, 4])
    places, faces = first_hits(ring, in_space(points, 9, up), in_space([0, 0], -1, up))
    found = TriangleMesh(ring.vertices, ring.faces, up=up).sample(points)
    assert 100 < (faces >= 0).sum() < 400
    assert_array_equal(found.triangle, faces)
    assert_allclose(found.height, places[:, "xyz".index(up)], atol=1e-5)
    assert_allclose(found.normal[faces >= 0], ring.face_normals[faces[faces >= 0]], atol=1e-5)


def test_rays_and_sight_lines_match_trimesh(ring, up):
    origins, ends = scatter([-5] * 3, [5] * 3, 300), scatter([-3] * 3, [3] * 3, 300, seed=2)
    mesh, directions = TriangleMesh(ring.vertices, ring.faces, up=up), ends - origins
    places, faces = first_hits(ring, origins.astype(float), directions)
    distances, hit = np.nan_to_num(np.linalg.norm(places - origins, axis=1), nan=np.inf), faces >= 0
    hits = mesh.cast(origins, directions)
    assert 50 < hit.sum() < 250
    assert_array_equal(hits.status, np.where(hit, Status.HIT, Status.MISS))
    assert_array_equal(hits.triangle, faces)
    assert_allclose(hits.point, places, atol=1e-5)
    assert_allclose(hits.distance, distances, atol=1e-5)
    normals = ring.face_normals[faces]
    facing = -np.sign((normals * directions).sum(axis=1, keepdims=True)) * normals
    assert_allclose(hits.normal[hit], facing[hit], atol=1e-5)

    lengths = np.linalg.norm(directions, axis=1)
    assert_array_equal(mesh.blocked(origins, ends), distances <= lengths)
    assert_array_equal(mesh.cast(origins, directions, length=lengths).status, distances <= lengths)
    assert_array_equal(mesh.cast(origins, directions, length=2).status, distances <= 2)


@pytest.mark.parametrize("surface", DIAGONALS)
def test_a_triangle_grid_matches_trimesh(surface, up):
    heights, points = rough(7, 9), scatter([0, 0], [4, 12], 200)
    mesh = trimesh.Trimesh(*triangulate(heights, (0.5, 2), DIAGONALS[surface], up), process=False)
    places, _ = first_hits(mesh, in_space(points, 9, up), in_space([0, 0], -1, up))
    diagonals = PER_CELL if surface == "per-cell" else None
    grid = HeightGrid(heights, (0.5, 2), surface=surface, diagonals=diagonals, up=up)
    assert_allclose(grid.height(points), places[:, "xyz".index(up)], atol=1e-5)


def test_below_picks_the_storey(up):
    objects = [("floor", *deck(0, up)), ("roof", *deck(3, up))]
    house = TriangleMesh.from_objects(objects, materials=[1, 1, 2, 2], up=up)
    found = house.sample([[1, 2]] * 4, below=[0, 2.4, 2.6, -9], step=0.5)
    assert_array_equal(found.height, [0, 0, 3, 0])
    assert_array_equal(found.status, [Status.HIT] * 3 + [Status.BURIED])
    assert_array_equal(found.material, [1, 1, 2, 1])
    assert [house.object_names[number] for number in found.object] == ["floor", "floor", "roof", "floor"]
    assert_array_equal(house.scan([[1, 2]] * 2, 0, [[0, 1]], below=[0, 3], step=0.5), [[0], [3]])
    assert_array_equal(house.height([[1, 2], [9, 9]], below=1), [0, np.nan])
    assert TriangleMesh.from_objects(objects, floor_objects_containing="floor", up=up).height([1, 2]) == 0
    assert repr(house).startswith(f"<TriangleMesh: 4 faces in 2 objects, {up} up, from (0, 0, 0) to (4, ")


def test_floors_are_chosen_by_winding_and_slope(up):
    box = trimesh.creation.box([2, 2, 2])
    assert TriangleMesh(box.vertices, box.faces, floor_winding="counterclockwise", up=up).height([0, 0]) == 1
    assert TriangleMesh(box.vertices, box.faces, floor_winding="clockwise", up=up).height([0, 0]) == -1
    ramp = in_space([[0, 0], [4, 0], [0, 4]], [0, 4, 0], up), [[0, 1, 2]]
    assert TriangleMesh(*ramp, floor_max_slope=0.8, up=up).height([1, 1]) == 1
    assert np.isnan(TriangleMesh(*ramp, floor_max_slope=0.7, up=up).height([1, 1]))


def test_a_radius_sweeps_a_sphere():
    assert flat().cast([4, 4, 5], [0, 0, -1], radius=2).distance == pytest.approx(3, abs=1e-4)
    hits = flat().cast([[4, 4, 5]] * 3, [0, 0, -1], radius=[0, 1, -1])
    assert_allclose(hits.distance, [5, 4, np.nan], atol=1e-4)
    assert_array_equal(hits.status, [Status.HIT, Status.HIT, Status.INVALID])
