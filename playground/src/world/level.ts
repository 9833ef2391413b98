// A plan, built by one of the two kernels.

import type * as groundline from "groundline";

import { MOST_UNITS, type Ray, type Reading } from "../messages.ts";
import type { Plan } from "./plan.ts";

export interface Crater {
  x: number;
  z: number;
  radius: number;
}

/** The masks of the layers. */
const LAND = 1;
const PROP = 2;
/** How far a crater's rim reaches, in radii. */
export const RIM = 1.5;

export class Level {
  readonly terrain: groundline.Terrain;
  /** The terrain without its props. */
  readonly land: groundline.Ground;
  readonly separation: groundline.Separation;
  readonly #names = new Map<number, string>();
  #craters = 0;

  constructor(
    readonly library: typeof groundline,
    { ground, props }: Plan,
  ) {
    const { HeightGrid, Separation, Terrain, TriangleMesh } = library;
    this.separation = new Separation(MOST_UNITS);
    this.terrain = new Terrain();
    this.land = this.terrain.masked(LAND);
    const land =
      ground.kind === "grid"
        ? new HeightGrid(ground.heights, ground.layout)
        : new TriangleMesh(ground.objects, { smoothNormals: false });
    this.terrain.add(land, {}, LAND);
    // The terrain is then the only owner, and a crater need not copy the grid.
    land.dispose();
    for (const { name, shape, placements } of props) {
      const mesh = new TriangleMesh(shape.positions);
      for (const placement of placements) this.#names.set(this.terrain.add(mesh, placement, PROP), name);
    }
  }

  /** Digs those of the craters that it lacks. */
  catchUp(craters: readonly Crater[]): void {
    for (; this.#craters < craters.length; this.#craters++) {
      const { x, z, radius } = craters[this.#craters];
      const reach = RIM * radius;
      this.terrain.editHeights({ min: [x - reach, z - reach], max: [x + reach, z + reach] }, (atX, atZ, old) => {
        const out = Math.hypot(atX - x, atZ - z) / radius;
        const bowl = out < 1 ? -0.32 * (1 - out * out) : 0;
        const rim = 0.07 * Math.max(0, 1 - ((out - 1) / (RIM - 1)) ** 2) ** 2;
        return old + radius * (bowl + rim);
      });
    }
  }

  read(ray: Ray): Reading | null {
    const hit = this.terrain.castOne(ray);
    // A ray from under a grid hits at once, which says nothing of what is pointed at.
    if (hit === null || hit.distance === 0) return null;
    const object = this.#names.get(hit.layer) ?? this.terrain.objectName(hit.object, hit.layer) ?? "";
    return { point: hit.point, normal: hit.normal, object };
  }
}
