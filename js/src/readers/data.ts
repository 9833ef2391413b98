// What the readers give.

import type { Surface } from "../grid.js";

/** A warning about a file, or something that was assumed about it. */
export interface Note {
  text: string;
  /** The option that overrides it, if there is one. */
  option?: string;
}

/** A place on the ground is at `origin + x * map.x + z * map.z` on the file's map, as an easting and a northing. */
export interface MapFrame {
  /** Whether those are degrees of longitude and latitude. */
  isGeographic: boolean;
  origin: [number, number];
  x: [number, number];
  z: [number, number];
}

export interface Described {
  /** The name of the file, or of a mosaic's first tile. */
  name: string;
  /** Its format, in words. */
  format: string;
  map: MapFrame | null;
  /** What may make the ground differ from what the file's author meant. Show these to the user. */
  warnings: Note[];
  /** What the file and the options left open, and how it was settled. */
  assumptions: Note[];
}

/** A heightmap, for `new HeightGrid(heights, layout)`. */
export interface GridData extends Described {
  kind: "grid";
  heights: Float32Array;
  layout: {
    columns: number;
    rows: number;
    spacing: [number, number];
    origin: [number, number, number];
    surface: Surface;
  };
}

/** A mesh, for `new TriangleMesh(objects)`. */
export interface MeshData extends Described {
  kind: "mesh";
  objects: { name: string; positions: Float32Array; indices: Uint32Array }[];
}

/** Plain data, which a worker can post. */
export type FileData = GridData | MeshData;

/** Why a file was refused. */
export class FileError extends Error {
  override readonly name = "FileError";
  /** The option to set, change or drop so that the file loads, if there is one. */
  readonly option: string | undefined;

  constructor(cause: string, option?: string, options?: ErrorOptions) {
    super(option === undefined ? cause : `${cause} (option: ${option})`, options);
    this.option = option;
  }
}
