// The triangles that the page draws for the land.

import type { Bounds, Ground } from "groundline";
import type { GridData, MeshData } from "groundline/readers";

import type { Dug, Triangles } from "../messages.ts";

/** A larger grid is drawn from every second sample, or third, and so on. */
const MOST_LINES = 641;

export function joinObjects(objects: MeshData["objects"]): Triangles {
  const total = (part: "positions" | "indices"): number =>
    objects.reduce((sum, object) => sum + object[part].length, 0);
  const joined = { positions: new Float32Array(total("positions")), indices: new Uint32Array(total("indices")) };
  let [vertices, corners] = [0, 0];
  for (const { positions, indices } of objects) {
    joined.positions.set(positions, 3 * vertices);
    for (const index of indices) joined.indices[corners++] = vertices + index;
    vertices += positions.length / 3;
  }
  return joined;
}

/** A level may lie on a vast plain of a few triangles. Gives the box round nearly all vertices, if that is far smaller. */
export function detailedPart({ positions }: Triangles, whole: Bounds): Bounds {
  const vertices = positions.length / 3;
  const [x, y, z] = [0, 1, 2].map((axis) => {
    const sample = Float32Array.from(
      { length: 1000 },
      (_, at) => positions[3 * Math.floor((at * vertices) / 1000) + axis],
    ).sort();
    const margin = 0.15 * (sample[979] - sample[20]);
    return [sample[20] - margin, sample[979] + margin];
  });
  const part = { min: { x: x[0], y: y[0], z: z[0] }, max: { x: x[1], y: y[1], z: z[1] } };
  return width(part) > 0 && width(part) < width(whole) / 4 ? part : whole;
}

export function width({ min, max }: Bounds): number {
  return Math.max(max.x - min.x, max.z - min.z);
}

/** The lines of a grid that are drawn. */
export class Lattice {
  readonly stride: number;
  /** The width of a drawn cell. */
  readonly cell: number;
  readonly #xs: number[];
  readonly #zs: number[];

  constructor({ columns, rows, spacing, origin }: GridData["layout"]) {
    const stride = Math.ceil((Math.max(columns, rows) - 1) / (MOST_LINES - 1));
    const lines = (count: number, first: number, step: number): number[] =>
      Array.from(
        { length: Math.ceil((count - 1) / stride) + 1 },
        (_, line) => first + step * Math.min(line * stride, count - 1),
      );
    this.stride = stride;
    this.cell = stride * Math.max(...spacing);
    this.#xs = lines(columns, origin[0], spacing[0]);
    this.#zs = lines(rows, origin[2], spacing[1]);
  }

  /** With the diagonal that groundline calls "anti", and no triangle in a hole. */
  triangles(land: Ground): Triangles {
    const [columns, { heights }] = [this.#xs.length, this.band(land, -Infinity, Infinity)];
    const [positions, indices] = [new Float32Array(3 * heights.length), new Uint32Array(6 * heights.length)];
    let corners = 0;
    const add = (...triangle: number[]): void => {
      if (triangle.some((vertex) => Number.isNaN(heights[vertex]))) return;
      indices.set(triangle, corners);
      corners += 3;
    };
    heights.forEach((height, at) => {
      positions.set([this.#xs[at % columns], height || 0, this.#zs[Math.floor(at / columns)]], 3 * at);
      if ((at + 1) % columns === 0 || at + columns >= heights.length) return;
      add(at, at + columns, at + 1);
      add(at + 1, at + columns, at + columns + 1);
    });
    return { positions, indices: indices.subarray(0, corners) };
  }

  /** The heights of the whole rows between two z. */
  band(land: Ground, from: number, to: number): Dug {
    const [xs, zs] = [this.#xs, this.#zs.filter((z) => z >= from && z <= to)];
    const points = new Float32Array(2 * xs.length * zs.length);
    zs.forEach((z, row) =>
      points.set(
        xs.flatMap((x) => [x, z]),
        2 * xs.length * row,
      ),
    );
    return { type: "dug", first: xs.length * this.#zs.filter((z) => z < from).length, heights: land.height(points) };
  }
}
