import { Footing, NO_INDEX } from "./codes.js";
import { beginOn, type Ground } from "./ground.js";
import * as stage from "./stage.js";
import { checkNames, checkWhole, hasXYZ, refuse, setVector, type Numbers, type Vector, type XYZ } from "./values.js";

export interface CharacterOptions {
  radius: number;
  height: number;
  /** The highest ledge that it climbs. By default a third of its height less two radii, and at least a radius. */
  step?: number;
  /** The deepest drop that it is held to the ground over. By default its step. */
  snap?: number;
  /** The steepest ground that it stands on. Radians; by default 45 degrees. */
  maxSlope?: number;
}

/** A batch of characters. */
export interface Motions {
  /** x, y and z of each one's feet. They are changed in place. */
  positions: Float32Array;
  /** x, y and z of each one's move in this frame, gravity included. */
  moves: Numbers;
  /** A radius for each, in place of the character's. */
  radii?: Numbers;
  /** A height for each. */
  heights?: Numbers;
  /** x, y and z of how far each one's platform has moved. It needs the `layer` output of the frame before. */
  carry?: Numbers;
  /** How many there are, if the arrays are longer. */
  count?: number;
}

/** The arrays to fill. */
export interface MotionOutputs {
  /** A `Footing` for each. */
  footing?: Uint8Array;
  /** x, y and z of the ground's normal. */
  normal?: Float32Array;
  /** The layer that each stands on. */
  layer?: Uint32Array;
  material?: Uint8Array;
  /** 1 where one met a wall. */
  wall?: Uint8Array;
  /** 1 where one met a ceiling. */
  ceiling?: Uint8Array;
  /** x, y and z of the normal of the last wall or ceiling that each met. */
  contactNormal?: Float32Array;
  contactLayer?: Uint32Array;
  contactObject?: Uint32Array;
}

/** What one character's move came to. The names are those of `MotionOutputs`. */
export interface Advanced {
  footing: Footing;
  normal: XYZ;
  layer: number;
  material: number;
  wall: boolean;
  ceiling: boolean;
  contactNormal: XYZ;
  contactLayer: number;
  contactObject: number;
}

const feet = new Float32Array(3);
const one = {
  footing: new Uint8Array(1),
  normal: new Float32Array(3),
  layer: new Uint32Array(1),
  material: new Uint8Array(1),
  wall: new Uint8Array(1),
  ceiling: new Uint8Array(1),
  contactNormal: new Float32Array(3),
  contactLayer: new Uint32Array(1),
  contactObject: new Uint32Array(1),
};
const OPTIONS = ["radius", "height", "step", "snap", "maxSlope"];
const MOTIONS = ["positions", "moves", "radii", "heights", "carry", "count"];
const OUTPUTS = Object.keys(one);
const NO_OUTPUTS = {};

function stageOutputs(outputs: MotionOutputs, isCarried: boolean): void {
  checkNames("outputs", outputs, OUTPUTS);
  stage.output("footing", outputs.footing, Uint8Array, 1);
  stage.output("normal", outputs.normal, Float32Array, 3);
  if (isCarried) stage.inPlace("the output layer, which carry needs,", outputs.layer, Uint32Array, 1);
  else stage.output("layer", outputs.layer, Uint32Array, 1);
  stage.output("material", outputs.material, Uint8Array, 1);
  stage.output("wall", outputs.wall, Uint8Array, 1);
  stage.output("ceiling", outputs.ceiling, Uint8Array, 1);
  stage.output("contactNormal", outputs.contactNormal, Float32Array, 3);
  stage.output("contactLayer", outputs.contactLayer, Uint32Array, 1);
  stage.output("contactObject", outputs.contactObject, Uint32Array, 1);
}

/** A body that slides along walls, climbs stairs, jumps and falls. You own its position, its velocity and gravity. */
export class Character implements CharacterOptions {
  radius: number;
  /** Lower it to crouch. */
  height: number;
  step: number | undefined;
  snap: number | undefined;
  maxSlope: number | undefined;

  readonly #advanced: Advanced = {
    footing: Footing.Airborne,
    normal: { x: NaN, y: NaN, z: NaN },
    layer: NO_INDEX,
    material: 0,
    wall: false,
    ceiling: false,
    contactNormal: { x: NaN, y: NaN, z: NaN },
    contactLayer: NO_INDEX,
    contactObject: NO_INDEX,
  };

  constructor(options: CharacterOptions) {
    checkNames("options", options, OPTIONS);
    this.radius = options.radius ?? refuse("radius", options.radius, "a number");
    this.height = options.height ?? refuse("height", options.height, "a number");
    this.step = options.step;
    this.snap = options.snap;
    this.maxSlope = options.maxSlope;
  }

  /** Moves a batch. */
  advance(ground: Ground, motions: Motions, outputs: MotionOutputs = NO_OUTPUTS): void {
    const native = beginOn(ground);
    checkNames("motions", motions, MOTIONS);
    this.#stage();
    stage.batch("positions", motions.positions, 3, motions.count);
    stage.inPlace("positions", motions.positions, Float32Array, 3);
    stage.column("moves", motions.moves, 3);
    stage.optionalColumn("radii", motions.radii, 1);
    stage.optionalColumn("heights", motions.heights, 1);
    stage.optionalColumn("carry", motions.carry, 3);
    stageOutputs(outputs, motions.carry !== undefined);
    stage.finish(native.advance(stage.handle));
  }

  /**
   * Moves one, and changes `position` in place. `platform` is the layer that its last move ended on, and `carry` how far
   * that has moved since. The answer is the same object each time.
   */
  advanceOne(ground: Ground, position: XYZ, move: Vector, carry?: Vector, platform?: number): Readonly<Advanced> {
    const native = beginOn(ground);
    const answer = this.#advanced;
    if (!hasXYZ(position)) refuse("position", position, "an object with x, y and z");
    feet[0] = position.x;
    feet[1] = position.y;
    feet[2] = position.z;
    if (carry !== undefined) {
      checkWhole("the platform, which carry needs,", platform);
      one.layer[0] = platform;
    }
    this.#stage();
    stage.single();
    stage.inPlace("position", feet, Float32Array, 3);
    stage.givenVector("move", move);
    stage.skip();
    stage.skip();
    stage.vector("carry", carry, 3);
    stageOutputs(one, carry !== undefined);
    stage.finish(native.advance(stage.handle));

    setVector(position, feet);
    answer.footing = one.footing[0] as Footing;
    setVector(answer.normal, one.normal);
    answer.layer = one.layer[0];
    answer.material = one.material[0];
    answer.wall = one.wall[0] !== 0;
    answer.ceiling = one.ceiling[0] !== 0;
    setVector(answer.contactNormal, one.contactNormal);
    // `NO_INDEX` is too large for the engine's small integers, so to store it again would box it again.
    if (answer.contactLayer !== one.contactLayer[0]) answer.contactLayer = one.contactLayer[0];
    if (answer.contactObject !== one.contactObject[0]) answer.contactObject = one.contactObject[0];
    return answer;
  }

  /** Whether it fits with its feet at `position`, as for standing up. */
  hasRoom(ground: Ground, position: Vector): boolean {
    const native = beginOn(ground);
    this.#stage();
    stage.single();
    stage.givenVector("position", position);
    stage.output("room", one.wall, Uint8Array, 1);
    stage.finish(native.hasRoom(stage.handle));
    return one.wall[0] !== 0;
  }

  #stage(): void {
    stage.number("radius", this.radius);
    stage.number("height", this.height);
    stage.number("step", this.step);
    stage.number("snap", this.snap);
    stage.number("maxSlope", this.maxSlope);
  }
}
