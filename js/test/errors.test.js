// Bad input throws an Error that names the cause, and changes nothing.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Character, HeightGrid, Separation, Terrain, TriangleMesh, Walker } from "groundline";

import { bridged, DECK, ramp } from "./scenes.js";

const ground = bridged();
const person = new Character({ radius: 0.3, height: 1.8 });
const height = new Float32Array(1);
const motions = { positions: Float32Array.of(1, 1, 1), moves: [1, 0, 0] };

for (const [call, message] of [
  [() => new HeightGrid([0, 0, 0], { columns: 2 }), /heights has 3 values, but must have a multiple of 2/],
  [() => new HeightGrid([0, 0, 0, 0], { columns: 2, rows: 3 }), /has 4 values, but 6 are needed/],
  [() => new HeightGrid([0, 0, 0, 0], { columns: 2 ** 31, rows: 2 ** 31 }), /2147483648/],
  [() => new HeightGrid([0, 0, 0, Infinity], { columns: 2 }), /column 1, row 1 is inf/],
  [
    () =>
      new HeightGrid(
        [
          [0, 0],
          [0, 0],
        ],
        { columns: 2 },
      ),
    /heights is an Array, but must be a typed array or a flat array/,
  ],
  [() => new HeightGrid(JSON.parse(JSON.stringify([0, 0, 0, NaN])), { columns: 2 }), /heights\[3\] is null/],
  [() => new HeightGrid([0, 0, 0, 0]), /options is undefined/],
  [() => new HeightGrid([0, 0, 0, 0], { columns: 2, spaceing: 2 }), /options has "spaceing", but takes only/],
  [() => new HeightGrid([0, 0, 0, 0], { columns: 2, spacing: -1 }), /spacing/],
  [
    () => new HeightGrid([0, 0, 0, 0], { columns: 2, surface: "flat" }),
    /surface is "flat", but must be one of bilinear/,
  ],
  [() => new HeightGrid([0, 0, 0, 0], { columns: 2, materials: [256] }), /materials\[0\] is 256/],
  [() => ramp().setHeights({ column: 1, row: 0, columns: 2, rows: 1 }, [0, 0]), /columns/],
  [() => new TriangleMesh(DECK.positions, [0, 1, 4]), /triangle 0 has index 4, but there are 4 vertices/],
  [() => new TriangleMesh(DECK.positions, [0, 1, 2.5]), /indices\[2\] is 2.5/],
  [() => new TriangleMesh(DECK.positions), /with no indices, has 12 values/],
  [() => new TriangleMesh(DECK.positions.with(4, NaN), DECK.indices), /vertex 1 is/],
  [() => new TriangleMesh("level.glb"), /source is "level.glb"/],
  [() => new TriangleMesh([DECK], null, { rays: false }), /options come second/],
  [() => ground.height([1, 2, 3]), /points has 3 values/],
  [() => ground.height([1, 2], [0]), /heights is an Array, but must be a Float32Array/],
  [() => ground.height([1, 2, 3, 4], height), /heights has 1 values, but 2 are needed/],
  [() => ground.heightAt("1", 2), /x is "1"/],
  [() => ground.sample({}, { height }), /points or positions/],
  [() => ground.sample({ points: [1, 2], count: 2 ** 30 }, { height }), /points has 2 values/],
  [() => ground.sample({ points: [1, 2], step: 1 }, { height }), /step needs positions/],
  [() => ground.sample({ points: [1, 2] }, { heights: height }), /outputs has "heights"/],
  [() => ground.sample({ points: [1, 2], footprint: { length: -1, width: 1 } }, { height }), /footprint length is -1/],
  [() => ground.pose({ points: [1, 2] }, {}), /an InstancedMesh or a Float32Array/],
  [() => ground.cast({ origins: [0, 0, 0] }, {}), /directions or targets/],
  [() => ground.castOne({ origin: [0, 0, 0], direction: [0, 0, 0] }), /have a direction/],
  [() => ground.castOne({ origin: { x: 0, z: 0 }, direction: [0, 1, 0] }), /ray.origin is an Object/],
  [() => ground.castOne({ origin: [0, 0, 0], direction: [0, 1, 0], lenght: 1 }), /ray has "lenght"/],
  [() => ground.add(new Terrain()), /ground is a Terrain/],
  [() => ground.add(ramp(), { quaternion: [1, 0, 0, 1] }), /only a mesh can be tilted/],
  [() => ground.setPlacement(7, {}), /no layer 7/],
  [() => ground.editHeights({ min: [0, 0], max: [16, 16] }, () => {}), /a new height is undefined/],
  [() => ground.editHeights({ min: [0, 0], max: [16, 16] }, (x, z) => (z > 8 ? assert.fail("my own") : 5)), /my own/],
  [() => ground.editHeights({ min: [0, 0], max: [16, 16] }, (x, z) => ground.heightAt(x, z)), /is being edited/],
  [() => new Character({ radius: 0.3 }), /height is undefined/],
  [() => new Character({ radius: 0.3, height: 1.8, maxSlope: 45 }).advance(ground, motions), /max slope is 45/],
  [() => person.advance(null, motions), /ground is null/],
  [() => person.advance(ground, { ...motions, carry: [0, 0, 0] }), /layer, which carry needs/],
  [() => person.advanceOne(ground, { x: 0, y: 0, z: 0 }, [0, 0, 0], [1, 0, 0]), /platform, which carry needs/],
  [() => new Walker().walk(ground, motions), /moves has 3 values, but 2 are needed/],
  [() => new Separation(2 ** 30), /capacity/],
]) {
  test(`refuses with ${message}`, () => {
    const checksum = ground.checksum();
    assert.throws(
      call,
      (error) => error instanceof Error && !(error instanceof WebAssembly.RuntimeError) && message.test(error.message),
    );
    assert.deepEqual([ground.checksum(), height[0], ...motions.positions], [checksum, 0, 1, 1, 1]);
  });
}
