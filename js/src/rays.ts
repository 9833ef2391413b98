// The arguments and the answers of `cast` and `castOne`.

import { NO_INDEX } from "./codes.js";
import * as stage from "./stage.js";
import { checkNames, type Numbers, type Vector, type XYZ } from "./values.js";

/** A batch of rays. Give `directions` or `targets`. */
export interface Rays {
  /** x, y and z for each. */
  origins: Numbers;
  /** x, y and z for each, of any length. */
  directions?: Numbers;
  /** x, y and z of where each ends, for sight lines. */
  targets?: Numbers;
  /** How far all reach, or each. By default they are endless. */
  length?: number | Numbers;
  /** Sweeps spheres in place of rays. */
  radius?: number | Numbers;
  /** How many rays there are, if the arrays are longer. */
  count?: number;
}

/** One ray, such as three.js's `Ray`. */
export interface Ray {
  origin: Vector;
  direction: Vector;
  length?: number;
  radius?: number;
}

/** The arrays to fill. With `status` alone, any hit ends a ray's search, which is faster. */
export interface HitOutputs {
  /** A `Status` for each. Only `Miss` means that a line is clear. */
  status?: Uint8Array;
  /** Infinity with no hit. */
  distance?: Float32Array;
  /** x, y and z for each. */
  point?: Float32Array;
  /** x, y and z for each, on the side that the ray came from. */
  normal?: Float32Array;
  layer?: Uint32Array;
  object?: Uint32Array;
  triangle?: Uint32Array;
  material?: Uint8Array;
}

/** Where one ray met the ground. */
export class Hit {
  distance = Infinity;
  readonly point: XYZ = { x: NaN, y: NaN, z: NaN };
  readonly normal: XYZ = { x: NaN, y: NaN, z: NaN };
  layer = NO_INDEX;
  object = NO_INDEX;
  triangle = NO_INDEX;
  material = 0;
}

/** The outputs of a batch of one. */
export const oneHit = {
  status: new Uint8Array(1),
  distance: new Float32Array(1),
  point: new Float32Array(3),
  normal: new Float32Array(3),
  layer: new Uint32Array(1),
  object: new Uint32Array(1),
  triangle: new Uint32Array(1),
  material: new Uint8Array(1),
};

const RAYS = ["origins", "directions", "targets", "length", "radius", "count"];
const RAY = ["origin", "direction", "length", "radius"];
const OUTPUTS = Object.keys(oneHit);

export function stageRays(rays: Rays): void {
  checkNames("rays", rays, RAYS);
  const { directions, targets } = rays;
  if ((directions === undefined) === (targets === undefined))
    throw new TypeError("rays must have directions or targets, and not both");
  stage.batch("origins", rays.origins, 3, rays.count);
  stage.column("origins", rays.origins, 3);
  stage.column(targets === undefined ? "directions" : "targets", targets ?? directions, 3);
  stage.flag("targets", targets !== undefined);
  stage.amount("length", rays.length);
  stage.amount("radius", rays.radius);
}

export function stageRay(ray: Ray): void {
  checkNames("ray", ray, RAY);
  stage.single();
  stage.givenVector("ray.origin", ray.origin);
  stage.givenVector("ray.direction", ray.direction);
  stage.skip();
  stage.amount("ray.length", ray.length);
  stage.amount("ray.radius", ray.radius);
}

export function stageHitOutputs(outputs: HitOutputs): void {
  checkNames("outputs", outputs, OUTPUTS);
  stage.output("status", outputs.status, Uint8Array, 1);
  stage.output("distance", outputs.distance, Float32Array, 1);
  stage.output("point", outputs.point, Float32Array, 3);
  stage.output("normal", outputs.normal, Float32Array, 3);
  stage.output("layer", outputs.layer, Uint32Array, 1);
  stage.output("object", outputs.object, Uint32Array, 1);
  stage.output("triangle", outputs.triangle, Uint32Array, 1);
  stage.output("material", outputs.material, Uint8Array, 1);
}
