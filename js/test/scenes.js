// Small grounds whose answers are known.

import { HeightGrid, Terrain, TriangleMesh } from "groundline";

/** 16 by 16, and its height is a quarter of z. */
export const ramp = () => new HeightGrid([0, 0, 4, 4], { columns: 2, spacing: 16 });

/** A level square from 0 to 4. */
export const DECK = { positions: [0, 0, 0, 0, 0, 4, 4, 0, 4, 4, 0, 0], indices: [0, 1, 2, 0, 2, 3] };

/** The ramp as layer 0, and as layer 1 a deck at a height of 9, with the mask 2. */
export function bridged() {
  const terrain = new Terrain();
  terrain.add(ramp());
  terrain.add(new TriangleMesh([{ name: "deck", ...DECK }]), { position: [0, 9, 0] }, 2);
  return terrain;
}
