// The file readers. They are an entry point of their own, so that a game does not download them.

import { HeightGrid } from "../grid.js";
import { TriangleMesh } from "../mesh.js";
import type { FileData } from "./data.js";
import { read, type ReadOptions, type Source } from "./read.js";

export { FileError, type FileData, type GridData, type MapFrame, type MeshData, type Note } from "./data.js";
export { read, type NamedBytes, type ReadOptions, type Source } from "./read.js";

/** Reads a terrain file, and builds its ground. For a builder's options, use `read` and the constructor. */
export async function load(
  source: Source,
  options?: ReadOptions,
): Promise<FileData & { ground: HeightGrid | TriangleMesh }> {
  const file = await read(source, options);
  return {
    ...file,
    ground: file.kind === "grid" ? new HeightGrid(file.heights, file.layout) : new TriangleMesh(file.objects),
  };
}
