// The arguments of `sample` and `pose`.

import * as stage from "./stage.js";
import { checkNames, type Numbers } from "./values.js";

/** A body that rests on several points, so that it bridges bumps. */
export interface Footprint {
  /** Along the body's z axis. */
  length: number;
  width: number;
  /** Four wheels at the corners, in place of feelers at the middles of the sides. */
  wheels?: boolean;
  /** Whether to raise the body until no wheel or feeler is underground. By default wheels lift and feelers do not. */
  lift?: boolean;
  /** How far an axis's slope may stray from its gentler half. Default 0.2. */
  slopeLimit?: number;
}

/** A batch of units. Give `points` or `positions`. */
export interface Units {
  /** x and z for each. */
  points?: Numbers;
  /** x, y and z for each. */
  positions?: Numbers;
  /** Finds the highest ground at or below y + step, so that a unit under a bridge stays there. It needs `positions`. */
  step?: number;
  /** Radians about Y for each. At 0 a unit faces +z. */
  yaw?: Numbers;
  /** In place of `yaw`: x and z of the way that each faces, of any length. */
  directions?: Numbers;
  footprint?: Footprint;
  /** Is added to every height. */
  offset?: number;
  /** The height where there is no ground. By default the unit's own y with `step`, and else NaN. */
  fallback?: number;
  normals?: "face" | "smooth";
  /** How many units there are, if the arrays are longer. */
  count?: number;
}

/** The units of `pose`. */
export interface Posed extends Units {
  /** x, y and z for each. Each y is set to the unit's new height. */
  positions?: Float32Array;
  /** The size of all, or of each. Default 1. */
  scale?: number | Numbers;
}

/** The arrays to fill. Only what is named is computed. */
export interface SampleOutputs {
  height?: Float32Array;
  /** x, y and z for each. */
  normal?: Float32Array;
  /** With the yaw, these are three.js's Euler angles in the order "YXZ". */
  pitch?: Float32Array;
  roll?: Float32Array;
  /** The angle between the normal and +Y. */
  slope?: Float32Array;
  /** A quaternion for each: x, y, z and w. */
  rotation?: Float32Array;
  /** A `Status` for each. */
  status?: Uint8Array;
  layer?: Uint32Array;
  object?: Uint32Array;
  triangle?: Uint32Array;
  material?: Uint8Array;
}

/** Such as three.js's `InstancedMesh`. */
export interface InstancedMeshLike {
  instanceMatrix: { array: Numbers; needsUpdate: boolean };
}

const NORMALS = ["face", "smooth"];
const FOOTPRINT = ["length", "width", "wheels", "lift", "slopeLimit"];
// `sample` takes `scale` too, so that one object serves both.
const UNITS = [
  "points",
  "positions",
  "step",
  "yaw",
  "directions",
  "footprint",
  "offset",
  "fallback",
  "normals",
  "scale",
  "count",
];
const OUTPUTS = [
  "height",
  "normal",
  "pitch",
  "roll",
  "slope",
  "rotation",
  "status",
  "layer",
  "object",
  "triangle",
  "material",
];

function stageFootprint(footprint: Footprint): void {
  checkNames("footprint", footprint, FOOTPRINT);
  if (footprint.length === undefined || footprint.width === undefined)
    throw new TypeError("a footprint needs a length and a width");
  stage.number("footprint.length", footprint.length);
  stage.number("footprint.width", footprint.width);
  stage.flag("footprint.wheels", footprint.wheels);
  stage.flag("footprint.lift", footprint.lift);
  stage.number("footprint.slopeLimit", footprint.slopeLimit);
}

/** Gives the size of the batch. */
export function stageUnits(units: Units, setsHeights: boolean): number {
  checkNames("units", units, UNITS);
  const { points, positions, footprint } = units;
  if ((points === undefined) === (positions === undefined))
    throw new TypeError("units must have points or positions, and not both");
  if (points !== undefined && units.step !== undefined)
    throw new TypeError("step needs positions, as points have no y");
  if (units.yaw !== undefined && units.directions !== undefined)
    throw new TypeError("units may have yaw or directions, but not both");

  const lanes =
    points === undefined
      ? stage.batch("positions", positions, 3, units.count)
      : stage.batch("points", points, 2, units.count);
  stage.optionalColumn("points", points, 2);
  if (setsHeights && positions !== undefined) stage.inPlace("positions", positions as Float32Array, Float32Array, 3);
  else stage.optionalColumn("positions", positions, 3);
  stage.number("step", units.step);
  stage.optionalColumn("yaw", units.yaw, 1);
  stage.optionalColumn("directions", units.directions, 2);
  if (footprint === undefined) for (let slot = 0; slot < FOOTPRINT.length; slot++) stage.skip();
  else stageFootprint(footprint);
  stage.number("offset", units.offset);
  stage.number("fallback", units.fallback);
  stage.choice("normals", units.normals, NORMALS);
  return lanes;
}

export function stageSampleOutputs(outputs: SampleOutputs): void {
  checkNames("outputs", outputs, OUTPUTS);
  stage.output("height", outputs.height, Float32Array, 1);
  stage.output("normal", outputs.normal, Float32Array, 3);
  stage.output("pitch", outputs.pitch, Float32Array, 1);
  stage.output("roll", outputs.roll, Float32Array, 1);
  stage.output("slope", outputs.slope, Float32Array, 1);
  stage.output("rotation", outputs.rotation, Float32Array, 4);
  stage.output("status", outputs.status, Uint8Array, 1);
  stage.output("layer", outputs.layer, Uint32Array, 1);
  stage.output("object", outputs.object, Uint32Array, 1);
  stage.output("triangle", outputs.triangle, Uint32Array, 1);
  stage.output("material", outputs.material, Uint8Array, 1);
}
