// What the page and a world's worker say to each other. The worker holds the ground, so that neither a long load nor
// 100,000 units hold up the page.

import type { Bounds, XYZ } from "groundline";
import type { Note, ReadOptions } from "groundline/readers";

export type Kernel = "simd" | "scalar";

export const MOST_UNITS = 100_000;

/** With no files, the island. */
export interface Source {
  files: File[];
  options: ReadOptions;
}

export interface Ray {
  origin: XYZ;
  direction: XYZ;
}

export interface Triangles {
  positions: Float32Array;
  indices: Uint32Array;
}

/** Flat-coloured triangles, three vertices each. */
export interface Shape {
  positions: Float32Array;
  colours: Float32Array;
}

/** All that is needed to draw a world and to describe it. */
export interface Scenery {
  name: string;
  facts: string;
  kind: "island" | "grid" | "mesh";
  warnings: Note[];
  assumptions: Note[];
  /** Whether lengths are known to be metres. */
  isMetric: boolean;
  bounds: Bounds;
  /** What counts as a metre for the size of the units and of the character. */
  metre: number;
  surface: Triangles;
  props: { shape: Shape; matrices: Float32Array }[];
}

export interface Steering {
  /** The way that the keys point, in the world. */
  x: number;
  z: number;
  jumps: boolean;
  /** Where to walk to. */
  goal: Ray | null;
}

export interface FrameRequest {
  type: "frame";
  seconds: number;
  areUnitsPaused: boolean;
  count: number;
  kernel: Kernel;
  pointer: Ray | null;
  /** Null while nobody walks. */
  steering: Steering | null;
  /** Is filled and handed back. */
  matrices: Float32Array;
}

export interface Reading {
  point: XYZ;
  normal: XYZ;
  object: string;
}

export interface Walking {
  position: XYZ;
  yaw: number;
  isMoving: boolean;
}

export interface Frame {
  type: "frame";
  count: number;
  kernel: Kernel;
  milliseconds: number;
  reading: Reading | null;
  player: Walking | null;
  matrices: Float32Array;
}

/** New heights for a run of the surface's vertices. */
export interface Dug {
  type: "dug";
  first: number;
  heights: Float32Array;
}

export interface Progress {
  type: "progress";
  doing: string;
  share: number;
}

export type Request = ({ type: "open" } & Source) | FrameRequest | { type: "dig"; ray: Ray };

export type Reply =
  | { type: "ready" }
  | Progress
  | { type: "opened"; scenery: Scenery }
  | { type: "failed"; message: string; option?: string }
  | Frame
  | Dug;
