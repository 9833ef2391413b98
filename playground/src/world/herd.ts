// The units: rovers that roam, and turn away from what stops them.

import { Outcome, type Bounds } from "groundline";

import { MOST_UNITS } from "../messages.ts";
import { ROVER } from "../shapes.ts";
import type { Level } from "./level.ts";
import { seeded } from "./noise.ts";

const MAX_SLOPE = 0.7;
/** Metres a second. */
const SPEED = 3.5;
/** Radians a second, for one that is stopped. */
const TURN = 5;
/** The square metres that a unit of full size has to itself. */
const ROOM = 12;

export class Herd {
  readonly #positions = new Float32Array(3 * MOST_UNITS);
  readonly #directions = new Float32Array(2 * MOST_UNITS);
  readonly #moves = new Float32Array(2 * MOST_UNITS);
  readonly #outcome = new Uint8Array(MOST_UNITS);
  /** From -1 to 1: each one's bent to the left or the right. */
  readonly #bents = new Float32Array(MOST_UNITS);
  /** The area that can be walked on, in square metres of the units' own. */
  #area = 0;
  #time = 0;

  constructor(
    level: Level,
    bounds: Bounds,
    readonly metre: number,
    readonly shore: number,
  ) {
    const random = seeded(2);
    const places = this.#findPlaces(level, bounds, random);
    for (let unit = 0; unit < MOST_UNITS; unit++) {
      const yaw = 2 * Math.PI * random();
      this.#positions.set(places[unit % places.length], 3 * unit);
      this.#directions.set([Math.sin(yaw), Math.cos(yaw)], 2 * unit);
      this.#bents[unit] = 2 * random() - 1;
    }
  }

  /** Random places under no prop that can be walked on; failing those, steeper ones. */
  #findPlaces({ land, terrain }: Level, { min, max }: Bounds, random: () => number): number[][] {
    const [gentle, steep]: number[][][] = [[], []];
    const found = { height: new Float32Array(MOST_UNITS), slope: new Float32Array(MOST_UNITS) };
    for (let round = 0; round < 8 && gentle.length < MOST_UNITS; round++) {
      const points = Float32Array.from({ length: 2 * MOST_UNITS }, (_, at) =>
        at % 2 ? min.z + random() * (max.z - min.z) : min.x + random() * (max.x - min.x),
      );
      const tops = terrain.height(points);
      land.sample({ points }, found).height.forEach((y, at) => {
        if (y > this.shore && y === tops[at])
          (found.slope[at] < MAX_SLOPE ? gentle : steep).push([points[2 * at], y, points[2 * at + 1]]);
      });
      this.#area =
        (((gentle.length || steep.length) / ((round + 1) * MOST_UNITS)) * (max.x - min.x) * (max.z - min.z)) /
        this.metre ** 2;
    }
    if (gentle.length + steep.length === 0)
      throw new Error("it has no ground to stand on; if it is a mesh, try another up axis");
    return gentle.length > 0 ? gentle : steep;
  }

  /** The place of the unit that is nearest to a point, which is known to be fit to stand on. */
  placeNear(x: number, z: number): Float32Array {
    const distance = (at: number): number => Math.hypot(this.#positions[at] - x, this.#positions[at + 2] - z);
    let nearest = 0;
    for (let at = 3; at < 3 * MOST_UNITS; at += 3) if (distance(at) < distance(nearest)) nearest = at;
    return this.#positions.slice(nearest, nearest + 3);
  }

  /** Moves the first `count`, and writes their matrices. Gives the milliseconds that groundline took. */
  step({ library, terrain, separation }: Level, count: number, seconds: number, matrices: Float32Array): number {
    const { metre } = this;
    // A throng is drawn smaller, so that the ground still shows.
    const scale = metre * Math.min(1, (this.#area / count / ROOM) ** 0.4);
    const walker = new library.Walker({ step: 0.4 * metre, maxDrop: metre, stride: 0.25 * metre, maxSlope: MAX_SLOPE });
    const footprint = { length: scale * ROVER.length, width: scale * ROVER.width };
    const [positions, directions] = [this.#positions, this.#directions];
    this.#steer(count, seconds);

    const start = performance.now();
    if (seconds > 0) separation.pushApart({ positions, radius: 0.6 * scale, height: scale, count }, this.#moves);
    walker.walk(terrain, { positions, moves: this.#moves, count }, { outcome: this.#outcome });
    terrain.pose({ positions, directions, step: 0.4 * metre, footprint, scale, count }, matrices);
    return performance.now() - start;
  }

  #steer(count: number, seconds: number): void {
    const [positions, directions, moves] = [this.#positions, this.#directions, this.#moves];
    const sway = Math.sin((this.#time += seconds) / 3);
    for (let unit = 0; unit < count; unit++) {
      const bent = this.#bents[unit];
      const x = directions[2 * unit];
      const z = directions[2 * unit + 1];
      const hasMoved = this.#outcome[unit] === Outcome.Moved;
      const isWet = positions[3 * unit + 1] < this.shore;
      if (hasMoved && isWet) {
        // The sea is only drawn, so a move into it is taken back here.
        positions[3 * unit] -= moves[2 * unit];
        positions[3 * unit + 2] -= moves[2 * unit + 1];
      }
      const turn = seconds * (hasMoved && !isWet ? 0.5 * bent * sway : TURN * Math.sign(bent));
      const length = Math.sqrt(1 + turn * turn);
      directions[2 * unit] = (x + turn * z) / length;
      directions[2 * unit + 1] = (z - turn * x) / length;
      const distance = seconds * this.metre * SPEED * (0.6 + 0.6 * Math.abs(bent));
      moves[2 * unit] = distance * directions[2 * unit];
      moves[2 * unit + 1] = distance * directions[2 * unit + 1];
    }
  }
}
