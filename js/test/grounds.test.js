import assert from "node:assert/strict";
import { test } from "node:test";

import fc from "fast-check";
import {
  Character,
  Footing,
  HeightGrid,
  Hit,
  Outcome,
  Separation,
  Status,
  Terrain,
  TriangleMesh,
  Walker,
} from "groundline";

import { bridged, DECK, ramp } from "./scenes.js";

test("indices may be of 16 or 32 bits, plain or absent", () => {
  const soup = DECK.indices.flatMap((index) => DECK.positions.slice(3 * index, 3 * index + 3));
  const sources = [Uint16Array, Uint32Array, Array].map((type) => [DECK.positions, type.from(DECK.indices)]);
  for (const [positions, indices] of [...sources, [soup], [Float64Array.from(soup), null]]) {
    assert.deepEqual(new TriangleMesh(positions, indices).height([1, 3, 3, 1, 5, 5]), Float32Array.of(0, 0, NaN));
  }
});

test("a batch of any size, within longer arrays, gives what each unit would alone and touches no more", () => {
  const [ground, place] = [bridged(), fc.oneof(fc.float({ min: -2, max: 18 }), fc.float())];
  const units = fc.array(fc.tuple(place, place), { maxLength: 600, size: "max" });
  const property = fc.property(units, fc.nat(40), fc.nat(5), (units, spare, skipped) => {
    const count = units.length;
    const points = Float32Array.from([...units.flat(), ...Array(2 * spare).fill(1)]);
    const whole = new Float32Array(skipped + count + spare).fill(-7);
    ground.sample({ points, count }, { height: whole.subarray(skipped) });
    const alone = units.map(([x, z]) => ground.heightAt(x, z));
    assert.deepEqual([...whole], [...Array(skipped).fill(-7), ...alone, ...Array(spare).fill(-7)]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a unit keeps to its storey", () => {
  const ground = bridged();
  assert.deepEqual([ground.heightAt(2, 2), ground.heightAt(2, 2, 5), ground.heightAt(2, 2, -1)], [9, 0.5, NaN]);
  const [positions, matrices] = [Float32Array.of(2, 1, 2, 2, 8.8, 2, 50, 3, 50), new Float32Array(48)];
  ground.pose({ positions, step: 0.5 }, matrices);
  assert.deepEqual([...positions], [2, 0.5, 2, 2, 9, 2, 50, 3, 50]);
  assert.deepEqual([matrices[13], matrices[29], matrices[45]], [0.5, 9, 3]);
});

test("layers move, switch off, change masks and go", () => {
  const ground = bridged();
  const low = ground.masked(~2);
  assert.equal(low.heightAt(2, 2), 0.5);
  ground.setMask(1, 1 << 31);
  ground.setPlacement(1, { position: [0, 7, 0], scale: 2 });
  assert.equal(low.heightAt(6, 6), 7);
  assert.deepEqual(ground.bounds(), { min: { x: 0, y: 0, z: 0 }, max: { x: 16, y: 7, z: 16 } });
  ground.setEnabled(1, false);
  assert.equal(ground.heightAt(6, 6), 1.5);
  ground.remove(0);
  assert.equal(ground.bounds(), null);
});

test("a grid's edit leaves a terrain that it was added to as it was", () => {
  const [grid, terrain] = [ramp(), new Terrain()];
  terrain.add(grid);
  grid.setHeights({ column: 0, row: 1, columns: 2, rows: 1 }, [8, 8]);
  assert.deepEqual([grid.heightAt(8, 8), terrain.heightAt(8, 8)], [4, 2]);
});

test("a mesh's options choose its floors", () => {
  const objects = [
    { name: "floor", ...DECK },
    { name: "roof", ...DECK, positions: DECK.positions.map((value, at) => (at % 3 === 1 ? 3 : value)) },
  ];
  const heightWith = (options) => new TriangleMesh(objects, options).heightAt(1, 2);
  assert.equal(heightWith({ floorObjectsContaining: ["flo"] }), 0);
  assert.deepEqual(
    ["either", "counter-clockwise"].map((floorWinding) => heightWith({ floorWinding })),
    [3, 3],
  );
  assert.throws(
    () => new TriangleMesh(objects, { rays: false }).castOne({ origin: [1, 9, 1], direction: [0, -1, 0] }),
    /rays/,
  );
  assert.throws(
    () =>
      new TriangleMesh(objects, { smoothNormals: false }).sample(
        { points: [1, 1], normals: "smooth" },
        { slope: new Float32Array(1) },
      ),
    /smooth/,
  );
});

test("one ray gives a hit or null", () => {
  const [ground, ray, hit] = [bridged(), { origin: [1, 12, 3], direction: [0, -2, 0] }, new Hit()];
  assert.equal(ground.castOne(ray, hit), hit);
  assert.deepEqual([hit.distance, hit.point, hit.normal], [3, { x: 1, y: 9, z: 3 }, { x: 0, y: 1, z: 0 }]);
  assert.equal(ground.objectName(hit.object, hit.layer), "deck");
  assert.equal(ground.castOne({ ...ray, radius: 0.5 }).distance, 2.5);
  assert.equal(ground.castOne({ ...ray, length: 2 }), null);
});

test("the codes mean what they say", () => {
  const [ground, status, outcome] = [
    new HeightGrid([0, 1, 9, 0, 1, 9], { columns: 3, spacing: 4 }),
    new Uint8Array(4),
    new Uint8Array(4),
  ];
  ground.sample({ positions: [1, 5, 1, 99, 0, 0, 7, 0, 1, NaN, 0, 0], step: 0 }, { status });
  assert.deepEqual([...status], [Status.Hit, Status.Miss, Status.Buried, Status.Invalid]);
  new Walker().walk(
    ground,
    { positions: Float32Array.of(0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 2), moves: [2, 0, 7, 0, -2, 0, NaN, 0] },
    { outcome },
  );
  assert.deepEqual([...outcome], [Outcome.Moved, Outcome.TooSteep, Outcome.NoGround, Outcome.Invalid]);
});

test("a character lands, rides a platform, and finds room", () => {
  const [ground, person, position] = [bridged(), new Character({ radius: 0.3, height: 1.8 }), { x: 2, y: 10, z: 2 }];
  assert.equal(person.advanceOne(ground, position, [0, -0.5, 0]).footing, Footing.Airborne);
  assert.equal(person.advanceOne(ground, position, [0, -2, 0]).layer, 1);
  ground.setPlacement(1, { position: [1, 2, 0] });
  assert.equal(person.advanceOne(ground, position, [0, -0.01, 0], [1, -7, 0], 1).footing, Footing.Grounded);
  assert.deepEqual(position, { x: 3, y: 2, z: 2 });
  assert.equal(person.hasRoom(ground, [3, 0.5, 2]), false);
  person.height = 1;
  assert.equal(person.hasRoom(ground, [3, 0.5, 2]), true);
});

test("separation adds to a character's moves", () => {
  const moves = Float32Array.of(0, -1, 0, 0, -1, 0);
  new Separation(2).pushApart({ positions: [5, 0, 5, 5.5, 0, 5], radius: 0.5, height: 2 }, moves);
  assert.deepEqual([...moves], [-0.25, -1, 0, 0.25, -1, 0]);
});
