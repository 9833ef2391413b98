import { native } from "./kernel.js";
import { Owner } from "./owner.js";
import * as stage from "./stage.js";
import { checkNames, refuse, type Numbers } from "./values.js";

/** A batch of upright cylinders. */
export interface Bodies {
  /** x, y and z of each one's feet. */
  positions: Numbers;
  /** The radius of all, or of each. */
  radius: number | Numbers;
  /** The height of all, or of each. */
  height: number | Numbers;
  /** The lighter of two gives way more, and one of infinite weight not at all. */
  weights?: Numbers;
  /** How many there are, if the arrays are longer. */
  count?: number;
}

const BODIES = ["positions", "radius", "height", "weights", "count"];

/** Pushes overlapping units apart, each on its own storey. It holds scratch memory, so keep it from frame to frame. */
export class Separation extends Owner<native.Separation> {
  /** Makes room for batches of up to `capacity` units. */
  constructor(capacity: number) {
    stage.begin();
    stage.whole("capacity", capacity);
    super(stage.built(native.Separation.create(stage.handle)));
  }

  /**
   * Adds each unit's push to its move, so that walls still win. `moves` is a character's, with x, y and z for each
   * position, or a walker's, with x and z.
   */
  pushApart(bodies: Bodies, moves: Float32Array): void {
    checkNames("bodies", bodies, BODIES);
    stage.begin();
    stage.batch("positions", bodies.positions, 3, bodies.count);
    stage.column("positions", bodies.positions, 3);
    if (bodies.radius === undefined || bodies.height === undefined)
      throw new TypeError("bodies need a radius and a height");
    stage.amount("radius", bodies.radius);
    stage.amount("height", bodies.height);
    stage.optionalColumn("weights", bodies.weights, 1);
    const hasY = moves?.length === bodies.positions.length;
    if (!hasY && 3 * moves?.length !== 2 * bodies.positions.length) {
      refuse("moves", moves, `a Float32Array of 2 or 3 values for each of ${bodies.positions.length / 3} positions`);
    }
    if (hasY) stage.skip();
    stage.inPlace("moves", moves, Float32Array, hasY ? 3 : 2);
    if (!hasY) stage.skip();
    stage.finish(this.native.pushApart(stage.handle));
  }
}
