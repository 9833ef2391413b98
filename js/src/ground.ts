// The questions that any ground answers.

import { NO_INDEX, Status } from "./codes.js";
import type { native } from "./kernel.js";
import { Owner } from "./owner.js";
import { Hit, oneHit, stageHitOutputs, stageRay, stageRays, type HitOutputs, type Ray, type Rays } from "./rays.js";
import * as stage from "./stage.js";
import {
  stageSampleOutputs,
  stageUnits,
  type InstancedMeshLike,
  type Posed,
  type SampleOutputs,
  type Units,
} from "./units.js";
import { checkWhole, refuse, setVector, type Numbers, type XYZ } from "./values.js";

/** three.js's `Box3` can `copy` it. */
export interface Bounds {
  min: XYZ;
  max: XYZ;
}

const onePoint = new Float32Array(3);
const oneHeight = new Float32Array(1);

/** Something to stand on: a `HeightGrid`, a `TriangleMesh`, a `Terrain` or some of a terrain's layers. */
export abstract class Ground extends Owner<native.Ground> {
  /** @internal Starts a query. */
  begin(): native.Ground {
    stage.begin();
    stage.skip();
    return this.native;
  }

  /** The height of the highest ground at each x, z pair of `points`; NaN where there is none. */
  height(points: Numbers, heights?: Float32Array): Float32Array {
    const ground = this.begin();
    const lanes = stage.batch("points", points, 2, undefined);
    heights ??= new Float32Array(lanes);
    stage.column("points", points, 2);
    stage.output("heights", heights, Float32Array, 1);
    stage.finish(ground.height(stage.handle));
    return heights;
  }

  /** The height of the highest ground at one place, or of the highest at or under `below`; NaN if there is none. */
  heightAt(x: number, z: number, below = 3e38): number {
    if (typeof x !== "number") refuse("x", x, "a number");
    if (typeof z !== "number") refuse("z", z, "a number");
    if (typeof below !== "number") refuse("below", below, "a number");
    onePoint[0] = x;
    onePoint[1] = Math.min(below, 3e38);
    onePoint[2] = z;
    const ground = this.begin();
    stage.single();
    stage.column("point", onePoint, 3);
    stage.output("height", oneHeight, Float32Array, 1);
    stage.finish(ground.heightAt(stage.handle));
    return oneHeight[0];
  }

  /** Finds the ground under a batch of units, and how they sit on it. Returns `outputs`. */
  sample<Outputs extends SampleOutputs>(units: Units, outputs: Outputs): Outputs {
    const ground = this.begin();
    stageUnits(units, false);
    stageSampleOutputs(outputs);
    stage.finish(ground.sample(stage.handle));
    return outputs;
  }

  /**
   * Seats units on the ground, and writes their matrices into an `InstancedMesh`, or into an array with 16 numbers for
   * each. With no ground under it, a unit of `positions` keeps its y, and one of `points` gets a scale of zero.
   */
  pose(units: Posed, target: InstancedMeshLike | Float32Array): void {
    const ground = this.begin();
    const matrices = target instanceof Float32Array ? target : target?.instanceMatrix?.array;
    if (matrices === undefined) refuse("target", target, "an InstancedMesh or a Float32Array");
    const lanes = stageUnits(units, true);
    stage.amount("scale", units.scale);
    // Room for the heights and the rotations.
    stage.reserve(4 * lanes);
    stage.reserve(16 * lanes);
    stage.output("the array of matrices", matrices as Float32Array, Float32Array, 16, true);
    stage.finish(ground.pose(stage.handle));
    if (!(target instanceof Float32Array)) target.instanceMatrix.needsUpdate = true;
  }

  /** Finds where each of a batch of rays first meets the ground. Returns `outputs`. */
  cast<Outputs extends HitOutputs>(rays: Rays, outputs: Outputs): Outputs {
    const ground = this.begin();
    stageRays(rays);
    stageHitOutputs(outputs);
    stage.finish(ground.cast(stage.handle));
    return outputs;
  }

  /** One ray's first hit, or null. Give it a `Hit` to fill, and it makes none. */
  castOne(ray: Ray, hit?: Hit): Hit | null {
    const ground = this.begin();
    stageRay(ray);
    stageHitOutputs(oneHit);
    stage.finish(ground.cast(stage.handle));
    if (oneHit.status[0] === Status.Invalid) throw new RangeError("the ray must be finite, and have a direction");
    if (oneHit.status[0] === Status.Miss) return null;
    hit ??= new Hit();
    hit.distance = oneHit.distance[0];
    setVector(hit.point, oneHit.point);
    setVector(hit.normal, oneHit.normal);
    hit.layer = oneHit.layer[0];
    hit.object = oneHit.object[0];
    hit.triangle = oneHit.triangle[0];
    hit.material = oneHit.material[0];
    return hit;
  }

  /** The name of an object that a query reported. On a terrain, give its layer too. */
  objectName(object: number, layer = NO_INDEX): string | undefined {
    checkWhole("object", object);
    checkWhole("layer", layer);
    return this.begin().objectName(layer, object);
  }

  /** The box around the ground, or null if it is empty. */
  bounds(): Bounds | null {
    const [ground, corners] = [this.begin(), new Float32Array(6)];
    stage.single();
    stage.output("bounds", corners, Float32Array, 6);
    stage.finish(ground.bounds(stage.handle));
    const corner = (at: number): XYZ => ({ x: corners[at], y: corners[at + 1], z: corners[at + 2] });
    return Number.isNaN(corners[0]) ? null : { min: corner(0), max: corner(3) };
  }

  /**
   * A checksum of all that decides its answers, for lockstep peers to compare. It equals Rust's, within one version.
   */
  checksum(): bigint {
    const [ground, bytes] = [this.begin(), new Uint8Array(8)];
    stage.single();
    stage.output("checksum", bytes, Uint8Array, 8);
    stage.finish(ground.checksum(stage.handle));
    return new DataView(bytes.buffer).getBigUint64(0, true);
  }
}

/** Starts a query on what the caller gave as a ground. */
export function beginOn(ground: Ground): native.Ground {
  if (!(ground instanceof Ground)) refuse("ground", ground, "a HeightGrid, a TriangleMesh or a Terrain from the same entry point");
  return ground.begin();
}
