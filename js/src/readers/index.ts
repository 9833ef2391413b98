// The file readers. They are an entry point of their own, so that a game does not download them.

import { HeightGrid, type GridOptions } from "../grid.js";
import { TriangleMesh } from "../mesh.js";
import { checkObject } from "../values.js";
import { FileError, type FileData } from "./data.js";
import { read, type ReadOptions, type Source } from "./read.js";

export { FileError, type FileData, type GridData, type MapFrame, type MeshData, type Note } from "./data.js";
export { read, type NamedBytes, type ReadOptions, type Source } from "./read.js";

export type LoadOptions = ReadOptions & Pick<GridOptions, "surface" | "outside">;

/** Reads a terrain file, and builds its ground. For a builder's other options, use `read` and the constructor. */
export async function load(
  source: Source,
  options: LoadOptions = {},
): Promise<FileData & { ground: HeightGrid | TriangleMesh }> {
  checkObject("options", options);
  const { surface, outside, ...rest } = options;
  const file = await read(source, rest);
  if (file.kind === "grid") {
    file.layout.surface = surface ?? file.layout.surface;
    return { ...file, ground: new HeightGrid(file.heights, { ...file.layout, outside }) };
  }
  if (surface !== undefined || outside !== undefined) {
    throw new FileError(`${file.name}: it is a mesh, not a heightmap`, surface === undefined ? "outside" : "surface");
  }
  return { ...file, ground: new TriangleMesh(file.objects) };
}
