// groundline beside three-mesh-bvh and rapier.js, on one mesh. Each ratio is of timings taken in turns, in CPU
// time, so that a busy machine disturbs them less.

import assert from "node:assert/strict";
import { cpus, loadavg } from "node:os";

import RAPIER from "@dimforge/rapier3d-simd-compat";
import { Character, TriangleMesh } from "groundline";
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";

import { mesh, points, seeded } from "./scene.js";

const ROUNDS = 21;
const WARM_UP = 10;
const { positions, indices } = mesh();
const ground = new TriangleMesh(positions, indices);

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each contender does a frame's work, and says for how many units. */
function race(work, peer, ours, theirs) {
  const rounds = Array.from({ length: WARM_UP + ROUNDS }, () =>
    [ours, theirs].map((contender) => {
      const start = process.cpuUsage();
      const units = contender();
      const { user, system } = process.cpuUsage(start);
      return (1e3 * (user + system)) / units;
    }),
  ).slice(WARM_UP);
  const [own, other] = [0, 1].map((side) => median(rounds.map((round) => round[side])).toFixed(0));
  const ratio = median(rounds.map(([own, other]) => other / own)).toFixed(0);
  console.log(`${work}: ${own} ns a unit; ${peer} ${other} ns; ${ratio} times faster`);
}

function heights(count) {
  const places = points(count, 1);
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  const tree = new MeshBVH(geometry.setIndex(new BufferAttribute(indices.slice(), 1)), { strategy: SAH });
  const [ours, theirs, ray] = [
    new Float32Array(count),
    new Float32Array(count),
    new Ray(new Vector3(), new Vector3(0, -1, 0)),
  ];
  const cast = () => {
    for (let unit = 0; unit < count; unit++) {
      ray.origin.set(places[2 * unit], 20, places[2 * unit + 1]);
      theirs[unit] = tree.raycastFirst(ray, DoubleSide).point.y;
    }
    return count;
  };
  race(`${count} heights`, "three-mesh-bvh", () => ground.height(places, ours).length, cast);
  assert.ok(
    ours.every((height, unit) => Math.abs(height - theirs[unit]) < 1e-3),
    "the two give other heights",
  );
}

/** People walk 0.08 a frame under gravity. Rapier's is one capsule, so that they do not meet each other. */
async function characters(count) {
  const [radius, height, step, fall, random] = [0.3, 1.8, 0.4, -0.01, seeded(3)];
  const places = points(count, 20);
  const start = Float32Array.from(
    [...ground.height(places)].flatMap((y, unit) => [places[2 * unit], y, places[2 * unit + 1]]),
  );
  const headings = Array.from({ length: count }, () => 2 * Math.PI * random());
  const moves = Float32Array.from(headings.flatMap((yaw) => [0.08 * Math.sin(yaw), fall, 0.08 * Math.cos(yaw)]));

  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -9.8, z: 0 });
  world.createCollider(RAPIER.ColliderDesc.trimesh(positions, indices));
  const capsule = world.createCollider(RAPIER.ColliderDesc.capsule(height / 2 - radius, radius));
  const controller = world.createCharacterController(0.01);
  controller.enableAutostep(step, radius, false);
  controller.enableSnapToGround(step);
  world.step();
  const centres = start.map((value, at) => (at % 3 === 1 ? value + height / 2 + 0.08 : value));
  const [centre, move] = [new Vector3(), new Vector3()];
  const theirs = () => {
    for (let at = 0; at < 3 * count; at += 3) {
      capsule.setTranslation(centre.fromArray(centres, at));
      controller.computeColliderMovement(capsule, move.fromArray(moves, at));
      centre.add(controller.computedMovement()).toArray(centres, at);
    }
    return count;
  };

  const [person, motions] = [new Character({ radius, height, step }), { positions: start.slice(), moves }];
  race(`${count} characters`, "rapier.js", () => (person.advance(ground, motions), count), theirs);
  const walked = (ends) =>
    median(
      headings.map((_, unit) => Math.hypot(...[0, 2].map((axis) => ends[3 * unit + axis] - start[3 * unit + axis]))),
    );
  const [asked, own, other] = [0.08 * (WARM_UP + ROUNDS), walked(motions.positions), walked(centres)];
  assert.ok(own > 0.8 * asked && other > 0.8 * asked, `of ${asked}, ours walked ${own} and theirs ${other}`);
}

console.log(`${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)} on ${cpus().length} cores`);
// The peer's turn empties the caches, which a small batch pays more for.
for (const count of [100_000, 10_000]) heights(count);
for (const count of [10_000, 1000]) await characters(count);
