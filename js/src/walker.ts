import { beginOn, type Ground } from "./ground.js";
import * as stage from "./stage.js";
import { checkNames, type Numbers } from "./values.js";

export interface WalkerOptions {
  /** The highest ledge that it climbs. Default 0.5. */
  step?: number;
  /** The deepest drop that it goes down. Default 1. */
  maxDrop?: number;
  /** The steepest ground that it walks on. Radians; by default 45 degrees. */
  maxSlope?: number;
  /** How far its y is above the ground. Default 0. */
  offset?: number;
  /** The longest part of a move that is tried at once. Default 0.25. */
  stride?: number;
  /** Whether walls stop it. Default true. */
  walls?: boolean;
  /** Whether one that is stopped keeps the strides that it made. Default false. */
  partialMoves?: boolean;
}

/** A batch of walkers. */
export interface Moves {
  /** x, y and z for each. They are changed in place. */
  positions: Float32Array;
  /** x and z of each one's move. */
  moves: Numbers;
  /** How many there are, if the arrays are longer. */
  count?: number;
}

/** The arrays to fill. */
export interface MoveOutputs {
  /** An `Outcome` for each. */
  outcome?: Uint8Array;
  /** x, y and z of the ground's normal where each ends. */
  normal?: Float32Array;
}

const OPTIONS = ["step", "maxDrop", "maxSlope", "offset", "stride", "walls", "partialMoves"];
const MOVES = ["positions", "moves", "count"];
const OUTPUTS = ["outcome", "normal"];
const NO_OUTPUTS = {};

/**
 * A point that keeps to walkable ground: a move over a cliff or through a wall is refused. It is cheaper than a
 * character.
 */
export class Walker {
  readonly #options: WalkerOptions;

  constructor(options: WalkerOptions = {}) {
    checkNames("options", options, OPTIONS);
    this.#options = { ...options };
  }

  /** Moves a batch. */
  walk(ground: Ground, moves: Moves, outputs: MoveOutputs = NO_OUTPUTS): void {
    const native = beginOn(ground);
    const options = this.#options;
    checkNames("moves", moves, MOVES);
    checkNames("outputs", outputs, OUTPUTS);
    stage.number("step", options.step);
    stage.number("maxDrop", options.maxDrop);
    stage.number("maxSlope", options.maxSlope);
    stage.number("offset", options.offset);
    stage.number("stride", options.stride);
    stage.flag("walls", options.walls);
    stage.flag("partialMoves", options.partialMoves);
    stage.batch("positions", moves.positions, 3, moves.count);
    stage.inPlace("positions", moves.positions, Float32Array, 3);
    stage.column("moves", moves.moves, 2);
    stage.output("outcome", outputs.outcome, Uint8Array, 1);
    stage.output("normal", outputs.normal, Float32Array, 3);
    stage.finish(native.walk(stage.handle));
  }
}
