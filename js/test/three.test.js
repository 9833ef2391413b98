// three.js's own objects go in as they are, and its own maths checks what comes out.

import assert from "node:assert/strict";
import { test } from "node:test";

import { HeightGrid, Terrain, TriangleMesh } from "groundline";
import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";

import { ramp } from "./scenes.js";

const near = (found, expected) =>
  assert.ok(Math.abs(found - expected) < 1e-4 || Object.is(found, expected), `${found} is not ${expected}`);

/** Holds a ground to what three.js's ray caster finds of a scene, and counts the hits. */
function agree(ground, scene) {
  let hits = 0;
  scene.updateMatrixWorld();
  for (let at = 0; at < 400; at++) {
    const [x, z] = [(at % 20) * 0.61 - 6.03, Math.floor(at / 20) * 0.59 - 5.97];
    const caster = new THREE.Raycaster(new THREE.Vector3(x, 50, z), new THREE.Vector3(0, -1, 0));
    const expected = caster.intersectObject(scene)[0]?.point.y ?? NaN;
    near(ground.heightAt(x, z), expected);
    near(ground.castOne(caster.ray)?.point.y ?? NaN, expected);
    hits += Number.isNaN(expected) ? 0 : 1;
  }
  assert.ok(hits > 30);
}

function boulder() {
  const mesh = new THREE.Mesh(new THREE.IcosahedronGeometry(2, 1));
  mesh.position.set(1, 2, -1);
  mesh.rotation.set(0.3, 1, -0.2);
  mesh.scale.set(1.5, 0.5, 1);
  return mesh;
}

test("a scene, with nested, instanced, interleaved and quantised meshes", () => {
  const crates = new THREE.InstancedMesh(new THREE.BoxGeometry(2, 2, 2), undefined, 2);
  crates.setMatrixAt(0, new THREE.Matrix4().makeTranslation(-3, 0, 3));
  crates.setMatrixAt(1, new THREE.Matrix4().makeRotationX(0.4).setPosition(3, 1, 3));
  const packed = new THREE.InterleavedBuffer(Int16Array.of(9, 0, 0, 0, 9, 0, 9000, 32767, 9, 32767, 0, 0), 4);
  const part = new THREE.Mesh(
    new THREE.BufferGeometry().setAttribute("position", new THREE.InterleavedBufferAttribute(packed, 3, 1, true)),
  );
  part.scale.setScalar(5);
  part.position.set(-5, 0, -5);
  part.name = "sheet";
  const scene = new THREE.Group().add(part, new THREE.Group().add(boulder(), crates).rotateY(0.5));
  const ground = new TriangleMesh(scene);
  agree(ground, scene);
  assert.equal(ground.objectName(0), "sheet");
});

const sheet = () => new THREE.PlaneGeometry(10, 10, 4, 4).rotateX(-Math.PI / 2);

for (const [what, change] of Object.entries({
  "as it is": () => {},
  "under a parent": (rock) => new THREE.Group().add(rock).rotateZ(0.2).translateX(-2).scale.setScalar(1.2),
  "by a matrix of its own": (rock) => {
    rock.matrixAutoUpdate = false;
    rock.matrix.makeScale(-2, 1, 1).setPosition(0, 7, 1);
  },
  "about a pivot": (rock) => (rock.pivot = new THREE.Vector3(1, 0, 0)),
})) {
  test(`an Object3D is a placement and a mesh, ${what}`, () => {
    const [terrain, rock, twin] = [new Terrain(), boulder(), boulder()];
    [rock, twin].forEach(change);
    terrain.add(new TriangleMesh(rock.geometry), rock);
    rock.updateMatrixWorld(true);
    agree(terrain, rock);
    agree(new TriangleMesh(twin), rock);
  });
}

test("a placement may level a grid through its parent, but not shear or flatten", () => {
  const [terrain, child] = [new Terrain(), new THREE.Object3D().rotateX(0.7)];
  const parent = new THREE.Group().add(child).rotateY(1).rotateX(-0.7);
  terrain.add(ramp(), child);
  parent.scale.y = 2;
  assert.throws(() => terrain.setPlacement(0, child), /cannot shear/);
  parent.scale.setScalar(0);
  assert.throws(() => terrain.setPlacement(0, child), /or flatten/);
});

test("only what is drawn as a surface is ground", () => {
  for (const geometry of [sheet(), sheet().toNonIndexed()]) {
    geometry.setDrawRange(12, 48);
    agree(new TriangleMesh(geometry), new THREE.Mesh(geometry));
  }
  assert.equal(new TriangleMesh(new THREE.Group().add(new Line2())).bounds(), null);
  const grass = new THREE.Mesh(new THREE.InstancedBufferGeometry().copy(sheet()));
  assert.throws(() => new TriangleMesh(grass), /placed by its shader/);
});

test("a morphed or skinned mesh is taken in its pose", () => {
  const [geometry, bone] = [sheet(), new THREE.Bone()];
  const { count } = geometry.attributes.position;
  geometry.morphAttributes.position = [sheet().rotateZ(0.3).attributes.position];
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(4 * count, 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(Array(count).fill([1, 0, 0, 0]).flat(), 4));
  const mesh = new THREE.SkinnedMesh(geometry).add(bone);
  mesh.bind(new THREE.Skeleton([bone]));
  mesh.morphTargetInfluences[0] = 0.5;
  [bone.position.y, mesh.position.y] = [3, 1];
  agree(new TriangleMesh(mesh), mesh);
});

test("a PlaneGeometry has the surface that the types say", () => {
  const geometry = new THREE.PlaneGeometry(8, 8, 4, 4).rotateX(-Math.PI / 2);
  const heights = Array.from({ length: 25 }, (_, at) => Math.sin(at * at));
  heights.forEach((height, at) => geometry.attributes.position.setY(at, height));
  agree(
    new HeightGrid(heights, { columns: 5, spacing: 2, origin: [-4, 0, -4], surface: "anti" }),
    new THREE.Mesh(geometry),
  );
});

test("poses go into an InstancedMesh", () => {
  const [ground, mesh] = [ramp(), new THREE.InstancedMesh(undefined, undefined, 4)];
  const units = { points: [4, 4, 8, 12, -1, 0], yaw: [0, 1.5, 0], scale: [1, 2, 1] };
  const version = mesh.instanceMatrix.version;
  ground.pose(units, mesh);
  assert.equal(mesh.instanceMatrix.version, version + 1);

  const { pitch, roll } = ground.sample(units, { pitch: new Float32Array(3), roll: new Float32Array(3) });
  const turn = new THREE.Quaternion().setFromEuler(new THREE.Euler(pitch[1], 1.5, roll[1], "YXZ"));
  const expected = new THREE.Matrix4().compose(new THREE.Vector3(8, 3, 12), turn, new THREE.Vector3(2, 2, 2));
  const matrices = [1, 2, 3].map((unit) => new THREE.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * unit));
  matrices[0].elements.forEach((found, at) => near(found, expected.elements[at]));
  assert.deepEqual(matrices.slice(1), [new THREE.Matrix4().makeScale(0, 0, 0), new THREE.Matrix4()]);
});
