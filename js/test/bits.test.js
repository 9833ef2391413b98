// Both kernels give the very bits of the native library. wasm/answers makes the same calls in Rust.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import * as simd from "groundline";
import * as scalar from "groundline/scalar";

const command = ["run", "--quiet", "--locked", "--manifest-path", `${import.meta.dirname}/../wasm/answers/Cargo.toml`];
const lines = execFileSync("cargo", command, { encoding: "utf8", maxBuffer: 1 << 26 })
  .trim()
  .split("\n");
const rust = new Map(
  lines.map((line) => line.split(" ")).map(([name, hex]) => [name, Uint8Array.from(Buffer.from(hex, "hex"))]),
);
const floats = (name) => new Float32Array(rust.get(name).slice().buffer);
const [positions, moves, steps, radii, sizes] = ["positions", "moves", "steps", "radii", "sizes"].map(floats);

const BYTES = ["status", "material", "footing", "wall", "ceiling", "outcome"];

function grounds({ HeightGrid, Terrain, TriangleMesh }) {
  const [heights, shards, props] = ["heights", "shards", "props"].map(floats);
  const plain = new HeightGrid(heights, { columns: 33 });
  const holed = new HeightGrid(heights.with(100, NaN), {
    ...{ columns: 33, rows: 25, spacing: [0.9, 1.1], origin: [1, -0.5, 0.25], heightScale: 1.5 },
    ...{
      surface: "checkerboard",
      outside: "clamp",
      materials: Array.from({ length: 32 * 24 }, (_, cell) => cell % 256),
    },
  });
  const matrix = [3, 0, 0.5, 0, 0, 1, 0, 0, 0, 0.25, 3, 0, 16, 0, 12, 1];
  const mesh = new TriangleMesh([plain.triangles(), { positions: shards, matrix }], {
    floorMaxSlope: 1.2,
    creaseAngle: 0.8,
  });

  const [terrain, prop] = [new Terrain(), new TriangleMesh(shards)];
  terrain.add(plain, { position: [0, 0, 2], yaw: 0.1, scale: 1.125 });
  for (let number = 0; number < 20; number++) {
    const [x, z, tilt, size] = props.subarray(4 * number);
    const turn = number % 2 === 0 ? { quaternion: [tilt, size, 0, 1], scale: [size, 1, -1] } : { yaw: tilt };
    terrain.add(prop, { position: { x, y: 0, z }, ...turn }, 2 << (number % 3));
  }
  terrain.editHeights({ min: [4, 4], max: [12, 9] }, (x, z, old) => old - 0.5);
  return { plain, holed, mesh, terrain, masked: terrain.masked(5) };
}

for (const [kernel, library] of Object.entries({ simd, scalar })) {
  test(`the ${kernel} kernel has Rust's bits`, () => {
    const unchecked = new Set([...rust.keys()].filter((name) => name.includes(".")));
    const check = (name, values) => {
      assert.deepEqual(new Uint8Array(values.buffer), rust.get(name), name);
      unchecked.delete(name);
    };
    /** Asks for each output that Rust printed under a title. */
    const compare = (title, query) => {
      const names = [...rust.keys()].filter((name) => name.startsWith(`${title}.`) && !name.endsWith(".positions"));
      const outputs = names.map((name) => {
        const output = name.slice(title.length + 1);
        const type = BYTES.includes(output)
          ? Uint8Array
          : /layer|object|triangle/i.test(output)
            ? Uint32Array
            : Float32Array;
        return [output, new type(rust.get(name).length / type.BYTES_PER_ELEMENT)];
      });
      query(Object.fromEntries(outputs));
      for (const [output, values] of outputs) check(`${title}.${output}`, values);
    };

    const points = positions.filter((_, at) => at % 3 !== 1);
    const wheels = { length: 1.5, width: 1, wheels: true, slopeLimit: 0.5 };
    const units = {
      points: { points },
      cars: { positions, step: 0.5, yaw: sizes, footprint: wheels, offset: 0.25, fallback: -9 },
      tanks: { positions, directions: steps, normals: "smooth", footprint: { length: 2, width: 0.5, lift: true } },
    };
    const rays = {
      rays: { origins: positions, directions: moves },
      balls: { origins: positions, directions: moves, length: 2, radius: 0.25 },
      spheres: { origins: positions, directions: moves, length: sizes, radius: radii },
      sights: { origins: positions, targets: moves },
    };
    const person = new library.Character({ radius: 0.3, height: 1.8, step: 0.4, snap: 0.6, maxSlope: 0.7 });
    const walker = new library.Walker({
      step: 0.3,
      maxDrop: 0.9,
      maxSlope: 0.6,
      offset: 0.125,
      stride: 0.2,
      partialMoves: true,
    });

    for (const [name, ground] of Object.entries(grounds(library))) {
      check(`${name}.points.height`, ground.height(points));
      for (const title in units) compare(`${name}.${title}`, (outputs) => ground.sample(units[title], outputs));
      for (const title in rays) compare(`${name}.${title}`, (outputs) => ground.cast(rays[title], outputs));
      const feet = positions.slice();
      compare(`${name}.people`, (outputs) =>
        person.advance(ground, { positions: feet, moves, radii, heights: sizes }, outputs),
      );
      check(`${name}.people.positions`, feet);
      compare(`${name}.walkers`, (outputs) => walker.walk(ground, { positions: feet, moves: steps }, outputs));
      check(`${name}.walkers.positions`, feet);
      check(`${name}.checksum`, BigUint64Array.of(ground.checksum()));
    }
    const pushed = steps.slice();
    new library.Separation(radii.length).pushApart({ positions, radius: radii, height: 1.8, weights: sizes }, pushed);
    assert.notDeepEqual(pushed, steps);
    check("pushed", pushed);
    assert.deepEqual([...unchecked], []);
  });
}
