// A world as plain data, from which either kernel can build it.

import type { Placement, XYZ } from "groundline";
import type { GridData, MeshData } from "groundline/readers";

import type { Scenery, Shape } from "../messages.ts";

export interface Prop {
  name: string;
  shape: Shape;
  placements: Placement[];
}

export interface Plan extends Pick<Scenery, "name" | "facts" | "kind" | "warnings" | "assumptions" | "isMetric"> {
  ground: Pick<GridData, "kind" | "heights" | "layout"> | Pick<MeshData, "kind" | "objects">;
  props: Prop[];
  /** Units keep above this. */
  shore: number;
  /** Where the character starts. */
  start?: XYZ;
}
