// A plan that has been built, with all that lives on it.

import * as simd from "groundline";
import { Matrix4, Quaternion, Vector3 } from "three";

import type { Dug, Frame, FrameRequest, Kernel, Ray, Scenery, Triangles } from "../messages.ts";
import { Herd } from "./herd.ts";
import { Level, RIM, type Crater } from "./level.ts";
import type { Plan } from "./plan.ts";
import { Player } from "./player.ts";
import { detailedPart, joinObjects, Lattice, width } from "./surface.ts";

/** Any terrain is taken to be about this many of its units' metres across, so that they can be seen. */
const METRES_ACROSS = { island: 400, grid: 300, mesh: 200 };

function vector(given: simd.Vector): Vector3 {
  return "x" in given ? new Vector3().copy(given) : new Vector3().fromArray(given);
}

function matrix({ position = [0, 0, 0], yaw = 0, quaternion, scale = 1 }: simd.Placement): number[] {
  const turn = quaternion
    ? new Quaternion().fromArray(quaternion as number[]).normalize()
    : new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), yaw);
  return new Matrix4().compose(
    vector(position),
    turn,
    vector(typeof scale === "number" ? [scale, scale, scale] : scale),
  ).elements;
}

export class World {
  readonly #plan: Plan;
  readonly #levels: { simd: Level; scalar?: Level };
  readonly #lattice: Lattice | undefined;
  readonly #surface: Triangles;
  readonly #bounds: simd.Bounds;
  readonly #metre: number;
  readonly #herd: Herd;
  readonly #player: Player;
  readonly #craters: Crater[] = [];

  constructor(plan: Plan) {
    const level = new Level(simd, plan);
    const [whole, { ground }] = [level.land.bounds(), plan];
    if (whole === null) throw new Error("it has no ground: it is empty, or all holes");
    this.#lattice = ground.kind === "grid" ? new Lattice(ground.layout) : undefined;
    this.#surface = ground.kind === "mesh" ? joinObjects(ground.objects) : this.#lattice!.triangles(level.land);
    const bounds = ground.kind === "mesh" ? detailedPart(this.#surface, whole) : whole;
    const [{ min, max }, metre] = [bounds, width(bounds) / METRES_ACROSS[plan.kind]];
    [this.#plan, this.#levels, this.#bounds, this.#metre] = [plan, { simd: level }, bounds, metre];
    this.#herd = new Herd(level, bounds, metre, plan.shore);
    const [x, y, z] = this.#herd.placeNear((min.x + max.x) / 2, (min.z + max.z) / 2);
    this.#player = new Player(plan.start ?? { x, y, z }, metre, whole.min.y - 30 * metre);
  }

  scenery(): Scenery {
    const { name, facts, kind, warnings, assumptions, isMetric, props } = this.#plan;
    const stride = this.#lattice?.stride ?? 1;
    return {
      ...{ name, facts, kind, warnings, isMetric, bounds: this.#bounds, metre: this.#metre },
      assumptions:
        stride > 1
          ? [...assumptions, { text: `one line of samples in ${stride} is drawn; the units stand on all` }]
          : assumptions,
      surface: this.#surface,
      props: props.map(({ shape, placements }) => ({ shape, matrices: Float32Array.from(placements.flatMap(matrix)) })),
    };
  }

  /** The two kernels give the same bits, so the units carry on from where the other left them. */
  async #level(kernel: Kernel): Promise<Level> {
    const level = (this.#levels[kernel] ??= new Level(await import("groundline/scalar"), this.#plan));
    level.catchUp(this.#craters);
    return level;
  }

  async step({ seconds, areUnitsPaused, count, kernel, pointer, steering, matrices }: FrameRequest): Promise<Frame> {
    const level = await this.#level(kernel);
    const milliseconds = this.#herd.step(level, count, areUnitsPaused ? 0 : seconds, matrices);
    const player = steering && this.#player.step(level, steering, seconds);
    return { type: "frame", count, kernel, milliseconds, reading: pointer && level.read(pointer), player, matrices };
  }

  dig(ray: Ray): Dug | null {
    const level = this.#levels.simd;
    const hit = level.land.castOne(ray);
    if (this.#lattice === undefined || hit === null || hit.distance === 0) return null;
    const [{ x, z }, radius] = [hit.point, Math.max(9 * this.#metre, 2 * this.#lattice.cell)];
    this.#craters.push({ x, z, radius });
    level.catchUp(this.#craters);
    return this.#lattice.band(level.land, z - RIM * radius, z + RIM * radius);
  }
}
