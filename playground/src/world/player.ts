// The character that the user walks.

import { Footing, type XYZ } from "groundline";

import type { Steering, Walking } from "../messages.ts";
import { PERSON } from "../shapes.ts";
import type { Level } from "./level.ts";

/** In metres and seconds. */
const SPEED = 7;
const JUMP = 8;
const GRAVITY = 22;

export class Player {
  readonly #position: XYZ;
  #goal: XYZ | null = null;
  #footing: Footing = Footing.Airborne;
  #rise = 0;
  #yaw = 0;

  /** One that falls under `depth` starts again. */
  constructor(
    readonly start: XYZ,
    readonly metre: number,
    readonly depth: number,
  ) {
    this.#position = { ...start };
  }

  step(level: Level, steering: Steering, seconds: number): Walking {
    const [{ metre }, position] = [this, this.#position];
    const [x, z] = this.#heading(level, steering, SPEED * metre * seconds);
    if (x !== 0 || z !== 0) this.#yaw = Math.atan2(x, z);
    if (steering.jumps && this.#footing === Footing.Grounded) this.#rise = JUMP;
    else this.#rise -= GRAVITY * seconds;

    const body = { radius: PERSON.radius * metre, height: PERSON.height * metre, step: 0.5 * metre, maxSlope: 0.9 };
    const [before, stride] = [{ ...position }, metre * seconds];
    const move = [SPEED * stride * x, this.#rise * stride, SPEED * stride * z];
    const { footing, ceiling } = new level.library.Character(body).advanceOne(level.terrain, position, move);
    this.#footing = footing;
    if (footing === Footing.Grounded || footing === Footing.Stuck || (ceiling && this.#rise > 0)) this.#rise = 0;
    if (position.y < this.depth) {
      Object.assign(position, this.start);
      [this.#rise, this.#goal] = [0, null];
    }
    const isMoving =
      footing === Footing.Airborne || footing === Footing.Sliding || before.x !== position.x || before.z !== position.z;
    return { position, yaw: this.#yaw, isMoving };
  }

  /** A unit vector along the keys, or else toward the place that was tapped; or zero. */
  #heading(level: Level, { x, z, goal }: Steering, stride: number): [number, number] {
    if (goal !== null) this.#goal = level.read(goal)?.point ?? null;
    if (x !== 0 || z !== 0) this.#goal = null;
    if (this.#goal !== null) {
      [x, z] = [this.#goal.x - this.#position.x, this.#goal.z - this.#position.z];
      if (Math.hypot(x, z) < stride) [x, z, this.#goal] = [0, 0, null];
    }
    const length = Math.hypot(x, z) || 1;
    return [x / length, z / length];
  }
}
