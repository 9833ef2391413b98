"""A pickled or copied ground gives the same bits."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from scenes import assert_same_bits, deck, rough, scatter

from groundline import Character, Footprint, HeightGrid, Terrain, TriangleMesh

POINTS = scatter([-5, -5], [35, 25], 2000)


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def grid(up):
    cells = rough(22, 30)
    settings = dict(surface="per-cell", diagonals=cells > 0, cut=cells > 0.9, materials=cells < 0)
    edited = HeightGrid(rough(), (1, 0.7), (0.1, 1000.1, 3.3), outside="clamp", up=up, **settings)
    edited.set_heights(4, 5, [[np.nan, 1e-9]])
    return edited


def mesh(up):
    objects = [("floor", *deck(0, up, side=20)), ("roof", *deck(3, up))]
    return TriangleMesh.from_objects(objects, materials=[1, 2, 3, 4], floor_objects_containing="floor", up=up)


def terrain(up):
    world, shared = Terrain(up=up), HeightGrid(rough(), up=up)
    for layer in range(6):
        world.add(
            mesh(up) if layer == 2 else shared, (layer, 0, 1), yaw=layer / 9, scale=0.9, name=str(layer)
        )
    world.remove(1)
    world.remove(5)
    world.update(0, enabled=False)
    world.update(3, mask=2)
    world.update(2, offset=(9, 8, 7), rotation=(0.1, 0.2, 0.3, 1), scale=(-0.7, 1.1, 0.6))
    world.set_heights(4, 0, 0, rough(9, 9) + 4)
    return world


@pytest.mark.parametrize("duplicate", [pickled, copy.copy, copy.deepcopy])
@pytest.mark.parametrize("make", [grid, mesh, terrain, lambda up: terrain(up).masked(2)])
def test_a_duplicate_gives_the_same_bits(make, duplicate, up):
    ground = make(up)
    twin = duplicate(ground)
    assert_same_bits(twin.sample(POINTS), ground.sample(POINTS))
    assert repr(twin) == repr(ground)


def test_pickles_from_version_0_1_0_are_the_same_grounds(monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("pickles"))
    cases = pickle.loads(Path("0.1.0.pickle").read_bytes())
    assert len(cases) == 12
    for ground, query, answers in cases.values():
        assert_same_bits(ground.sample(**query), answers)
        assert_same_bits(pickled(ground).sample(**query), answers)

    world, site = cases["terrain, z up"][0], cases["map, z up"][0]
    assert {number: layer.name for number, layer in world.layers.items()} == {0: "0", 2: "2", 3: "3", 4: "4"}
    assert (world.layers[2].ground.object_names, world.add(site)) == (("crate", "cellar"), 6)
    assert site.height(site.map.to_ground([465_010, 5_012_015])) == 1.5


def test_a_terrain_keeps_its_numbers_names_and_sharing():
    twin = pickled(terrain("z"))
    layers = twin.layers
    assert {number: layer.name for number, layer in layers.items()} == {0: "0", 2: "2", 3: "3", 4: "4"}
    assert layers[0].ground is layers[3].ground is not layers[4].ground
    assert twin.add(mesh("z")) == 6


def test_a_mesh_does_not_follow_the_arrays_it_was_built_from():
    vertices, faces = np.float32(deck(1)[0]), np.uint32(deck(1)[1])
    built = TriangleMesh(vertices, faces, up="z")
    vertices[:], faces[:] = 0, 0
    assert pickled(built).height([1, 1]) == 1


def test_settings_and_results_pickle():
    for settings in (Character(0.3, 1.8, step=0.4), Footprint(2, 1, wheels=True)):
        assert pickled(settings) == settings
    found = grid("z").sample(POINTS)
    assert_same_bits(grid("z").sample(POINTS, out=pickled(found)), found)
