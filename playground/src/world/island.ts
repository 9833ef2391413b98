// The world that the page opens on: an island with a river, a village and woods.

import { HeightGrid, type Placement } from "groundline";
import type { GridData } from "groundline/readers";

import * as shapes from "../shapes.ts";
import { fractal, mix, seeded, smoothstep } from "./noise.ts";
import type { Plan, Prop } from "./plan.ts";

const SAMPLES = 321;
const SIDE = 400;
const VILLAGE = { x: 42, z: 40, height: 3 };

/** The x of the river's middle. */
function river(z: number): number {
  return -6 - 20 * Math.cos((z - VILLAGE.z) / 38);
}

const BRIDGE = { x: river(VILLAGE.z), y: 2.4, z: VILLAGE.z };

function height(x: number, z: number): number {
  const coast = Math.hypot(x, z) / (SIDE / 2) + 0.2 * fractal(x / 70 + 3, z / 70, 4);
  const fromRiver = Math.abs(x - river(z));
  const hills = 7 + 13 * fractal(x / 75, z / 75 + 9, 4);
  const ridges = fractal(x / 85 + 20, z / 85 + 4, 5, (value) => (1 - Math.abs(value)) ** 2);
  const mountains = 80 * ridges * smoothstep(25, -95, z + 0.25 * x) * smoothstep(8, 75, fromRiver);
  let y = mix(
    -10,
    mix(2, Math.max(hills, 1.5), smoothstep(8, 55, fromRiver)) + mountains,
    smoothstep(0.98, 0.66, coast),
  );
  y = mix(VILLAGE.height, y, smoothstep(30, 62, Math.hypot(x - VILLAGE.x, z - VILLAGE.z)));
  y = mix(BRIDGE.y, y, smoothstep(26, 48, Math.hypot(x - BRIDGE.x, 1.6 * (z - BRIDGE.z))));
  return mix(Math.min(y, -2.6), y, smoothstep(3, 19, fromRiver + 5 * fractal(x / 20, z / 20, 2)));
}

function furnish(ground: HeightGrid): Prop[] {
  const random = seeded(1);
  const on = (x: number, z: number): number[] => [x, ground.heightAt(x, z), z];
  const steepness = (x: number, z: number): number =>
    Math.hypot(
      ground.heightAt(x + 1, z) - ground.heightAt(x - 1, z),
      ground.heightAt(x, z + 1) - ground.heightAt(x, z - 1),
    ) / 2;
  const isClear = (x: number, z: number): boolean =>
    Math.hypot(x - VILLAGE.x, z - VILLAGE.z) > 38 && Math.hypot(x - BRIDGE.x, 2.5 * (z - BRIDGE.z)) > 36;
  /** Rejection sampling: `likelihood` is the chance that a place is kept. */
  const scatter = (tries: number, likelihood: (x: number, y: number, z: number) => number): Placement[] =>
    Array.from({ length: tries }, () => on((random() - 0.5) * (SIDE - 4), (random() - 0.5) * (SIDE - 4)))
      .filter(([x, y, z]) => isClear(x, z) && random() < likelihood(x, y, z))
      .map((position) => ({ position, yaw: 7 * random(), scale: 0.75 + 0.55 * random() }));
  const woods = (low: number, high: number, seed: number) => (x: number, y: number, z: number) =>
    y > low && y < high && steepness(x, z) < 0.75 ? 0.02 + smoothstep(0.08, 0.3, fractal(x / 42 + seed, z / 42, 2)) : 0;
  const houses = (first: number): Placement[] =>
    Array.from({ length: 6 }, (_, at) => {
      const [angle, distance] = [0.45 + 0.49 * (2 * at + first), 20 + 9 * first + 3 * random()];
      return {
        position: on(VILLAGE.x - distance * Math.cos(angle), VILLAGE.z + distance * Math.sin(angle)),
        yaw: Math.PI / 2 + angle,
      };
    });
  const rocks = scatter(2200, (x, y, z) => (y > -1 ? 0.12 + 0.5 * steepness(x, z) : 0)).map(({ position }) => {
    const size = 0.6 + 2 * random() ** 3;
    return {
      position,
      quaternion: [random() - 0.5, random(), random() - 0.5, random()],
      scale: [1.3 * size, 0.8 * size, size],
    };
  });
  return [
    { name: "pine", shape: shapes.pine(), placements: scatter(8000, woods(5, 34, 0)) },
    { name: "oak", shape: shapes.broadleaf(0x5d9c45), placements: scatter(4200, woods(1.6, 12, 31)) },
    { name: "maple", shape: shapes.broadleaf(0xe2a33c), placements: scatter(1300, woods(1.6, 14, 31)) },
    { name: "rock", shape: shapes.rock(), placements: rocks },
    { name: "house", shape: shapes.house(0xc2553b), placements: houses(0) },
    { name: "house", shape: shapes.house(0x55687d), placements: houses(1) },
    { name: "tower", shape: shapes.tower(), placements: [{ position: on(VILLAGE.x, VILLAGE.z), yaw: Math.PI }] },
    { name: "bridge", shape: shapes.bridge(), placements: [{ position: BRIDGE }] },
  ];
}

export function island(): Plan {
  const spacing = SIDE / (SAMPLES - 1);
  const line = (number: number): number => number * spacing - SIDE / 2;
  const heights = Float32Array.from({ length: SAMPLES ** 2 }, (_, at) =>
    height(line(at % SAMPLES), line(Math.floor(at / SAMPLES))),
  );
  const layout: GridData["layout"] = {
    columns: SAMPLES,
    rows: SAMPLES,
    spacing: [spacing, spacing],
    origin: [line(0), 0, line(0)],
    surface: "anti",
  };
  const ground = new HeightGrid(heights, layout);
  const props = furnish(ground);
  ground.dispose();
  const count = props.reduce((sum, prop) => sum + prop.placements.length, 0);
  return {
    name: "The island",
    facts: `A grid of ${SAMPLES} × ${SAMPLES}, with ${count.toLocaleString("en")} props`,
    kind: "island",
    warnings: [],
    assumptions: [],
    isMetric: true,
    ground: { kind: "grid", heights, layout },
    props,
    shore: 0.3,
    start: { x: VILLAGE.x - 17, y: VILLAGE.height, z: VILLAGE.z },
  };
}
