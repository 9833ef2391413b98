import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { getHeapSpaceStatistics } from "node:v8";

import { Character, HeightGrid, Hit, memoryBytes, Separation, Terrain, Walker } from "groundline";

import { bridged, ramp } from "./scenes.js";

const MIB = 1 << 20;
/** About 9 MiB. */
const large = () => new HeightGrid(new Float32Array(1000 * 1000), { columns: 1000 });

test("the caller's arrays are still good after memory has grown", () => {
  const [ground, points, before] = [ramp(), new Float32Array(200).fill(4), memoryBytes()];
  const heights = ground.height(points);
  const grid = large();
  assert.ok(memoryBytes() > before);
  assert.deepEqual(heights, new Float32Array(100).fill(1));
  assert.deepEqual(ground.height(points.fill(8), heights), new Float32Array(100).fill(2));
  grid.dispose();
});

test("a disposed ground is freed at once, but for a terrain's layers", () => {
  const [before, terrain, grid] = [memoryBytes(), new Terrain(), ramp()];
  for (let round = 0; round < 12; round++) large().dispose();
  assert.ok(memoryBytes() < before + 30 * MIB);
  terrain.add(grid);
  grid.dispose();
  grid[Symbol.dispose]();
  assert.throws(() => grid.heightAt(8, 8), /this HeightGrid has been disposed/);
  assert.equal(terrain.heightAt(8, 8), 2);
});

test("a dropped ground is freed", async () => {
  const before = memoryBytes();
  for (let round = 0; round < 12; round++) {
    large();
    globalThis.gc();
    await setImmediate();
  }
  assert.ok(memoryBytes() < before + 40 * MIB);
});

// The settings are whole numbers, as the engine boxes a fraction that it passes to a function.
test("a frame allocates nothing", () => {
  const [ground, count] = [bridged(), 40];
  const [positions, points] = [3, 2].map((width) =>
    Float32Array.from({ length: width * count }, (_, at) => 3 + (at % 11)),
  );
  const [moves, heights, matrices] = [3, 1, 16].map((width) => new Float32Array(width * count));
  const [person, walker, separation] = [new Character({ radius: 1, height: 2 }), new Walker(), new Separation(count)];
  const [units, motions, steps] = [
    { positions, step: 1, footprint: { length: 2, width: 1 } },
    { positions, moves },
    { positions, moves: new Float32Array(2 * count) },
  ];
  const [rays, hits, bodies] = [
    { origins: positions, targets: moves, count: 0 },
    { status: new Uint8Array(count) },
    { positions, radius: 1, height: 2 },
  ];
  const [player, move, lift, hit] = [{ x: 8, y: 2, z: 8 }, { x: 0, y: -1, z: 0 }, { position: [0, 9, 0] }, new Hit()];
  const ray = { origin: { x: 1, y: 20, z: 1 }, direction: move };
  const frame = (number) => {
    ground.setPlacement(1, lift);
    separation.pushApart(bodies, moves.fill(0));
    person.advance(ground, motions);
    person.advanceOne(ground, player, move);
    walker.walk(ground, steps);
    ground.height(points, heights);
    ground.pose(units, matrices);
    rays.count = number % count;
    ground.cast(rays, hits);
    ground.castOne(ray, hit);
  };

  // The least of several rounds, as the compiler allocates too. A collection within one makes its growth negative.
  const young = () => getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;
  const [frames, growths] = [500, []];
  frame(count - 1);
  const before = memoryBytes();
  for (let round = 0; round < 20; round++) {
    globalThis.gc();
    const start = young();
    for (let number = 0; number < frames; number++) frame(number);
    growths.push((young() - start) / frames);
  }
  assert.equal(memoryBytes(), before);
  assert.ok(Math.min(...growths.filter((growth) => growth >= 0)) < 12, `bytes a frame: ${growths}`);
});
