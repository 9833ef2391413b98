import { Ground } from "./ground.js";
import { native } from "./kernel.js";
import * as stage from "./stage.js";
import { checkAllWhole, checkNames, checkNumbers, checkWhole, groupsOf, type Numbers, type Vector } from "./values.js";

/** Smooth patches, or two triangles a cell by a rule for their diagonal. three.js's `PlaneGeometry` has "anti". */
export type Surface =
  | "bilinear"
  | "main"
  | "anti"
  | "checkerboard"
  | "checkerboard-anti"
  | "rows"
  | "rows-anti"
  | "columns"
  | "columns-anti";

export interface GridOptions {
  /** The number of samples along x. */
  columns: number;
  /** The number along z. By default, as many as the heights make. */
  rows?: number;
  /** The distance between samples, or those along x and along z. Default 1. */
  spacing?: number | Numbers;
  /** Where the first sample lies if its height is 0. */
  origin?: Vector;
  /** Multiplies the heights. */
  heightScale?: number;
  /** Default "bilinear". */
  surface?: Surface;
  /** Whether there is no ground beyond the border, which is the default, or the border goes on. */
  outside?: "miss" | "clamp";
  /** A byte for each cell, which queries report. */
  materials?: Numbers;
}

/** Some of a grid's samples. */
export interface Rectangle {
  column: number;
  row: number;
  columns: number;
  rows: number;
}

const OPTIONS = ["columns", "rows", "spacing", "origin", "heightScale", "surface", "outside", "materials"];
const RECTANGLE = ["column", "row", "columns", "rows"] as const;
const SURFACES = native.surfaceNames().split(" ");

export function stageMaterials(materials: Numbers | undefined): void {
  if (materials === undefined) return stage.skip();
  checkAllWhole("materials", materials, 255);
  stage.array(materials, Uint8Array);
}

/** Heights on a regular lattice. */
export class HeightGrid extends Ground {
  readonly columns: number;
  readonly rows: number;

  /** `heights` is row after row, with x along a row. NaN is a hole. The grid keeps a copy. */
  constructor(heights: Numbers, options: GridOptions) {
    checkNames("options", options, OPTIONS);
    checkNumbers("heights", heights);
    const { columns, spacing } = options;
    checkWhole("columns", columns);
    const rows = options.rows ?? (columns === 0 ? 0 : groupsOf("heights", heights, columns));
    stage.begin();
    stage.whole("columns", columns);
    stage.whole("rows", rows);
    stage.vector("spacing", typeof spacing === "number" ? [spacing, spacing] : spacing, 2);
    stage.vector("origin", options.origin, 3);
    stage.number("heightScale", options.heightScale);
    stage.choice("surface", options.surface, SURFACES);
    stage.choice("outside", options.outside, ["miss", "clamp"]);
    stageMaterials(options.materials);
    stage.array(heights, Float32Array);
    super(stage.built(native.Ground.grid(stage.handle)));
    this.columns = columns;
    this.rows = rows;
  }

  /**
   * Replaces a rectangle of samples with heights in the world: `heightScale` and the origin are not applied again. A
   * terrain that the grid was added to keeps the old ones; `Terrain.editHeights` changes those.
   */
  setHeights(rectangle: Rectangle, heights: Numbers): void {
    checkNames("rectangle", rectangle, RECTANGLE);
    checkNumbers("heights", heights);
    stage.begin();
    for (let at = 0; at < RECTANGLE.length; at++) stage.whole(RECTANGLE[at], rectangle[RECTANGLE[at]]);
    stage.array(heights, Float32Array);
    stage.finish(this.native.setHeights(stage.handle));
  }

  /** The surface for a renderer, with a vertex for each sample and no triangle in a hole. */
  triangles(): { positions: Float32Array; indices: Uint32Array } {
    stage.begin();
    const triangles = stage.built(this.native.triangles(stage.handle));
    try {
      return { positions: triangles.positions(), indices: triangles.indices() };
    } finally {
      triangles.free();
    }
  }
}
