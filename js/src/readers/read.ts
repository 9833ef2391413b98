// From a file's bytes to plain heights or triangles.

import { compile } from "../compile.js";
import { checkObject, refuse } from "../values.js";
import createGlue from "../wasm/readers.js";
import { FileError, type Described, type FileData, type GridData, type Note } from "./data.js";

/** A file in memory. Its name gives the extension, and the place of an .hgt tile. */
export interface NamedBytes {
  name: string;
  bytes: Uint8Array | ArrayBuffer;
}

type OneFile = File | NamedBytes;

/**
 * A terrain file, alone or among its sidecars, a glTF's buffers or a `.vrt`'s tiles. Several heightmaps make a mosaic.
 * A name may be a relative path.
 */
export type Source = OneFile | readonly OneFile[] | FileList;

/** Each replaces what the file states. One that does not fit the file is an error. */
export interface ReadOptions {
  /** An extension, such as "tif". By default the format is told by content, then by name. */
  format?: string;
  /** A mesh's up axis. */
  up?: "y" | "z";
  mirrorZ?: boolean;
  /** Multiplies a mesh's coordinates. */
  scale?: number | [number, number, number];
  /** Is added to them. */
  offset?: [number, number, number];
  /** The distance between a heightmap's samples, or those along x and z. */
  spacing?: number | [number, number];
  origin?: [number, number, number];
  heightScale?: number;
  /** The heights of black and white. */
  heightRange?: [number, number];
  flipRows?: boolean;
  /** How a colour picture holds heights, or the number of a band. */
  encoding?: "terrain-rgb" | "terrarium" | "red" | "green" | "blue" | "alpha" | number;
  /** A further stored value that is a hole. */
  nodata?: number;
  /** The columns and rows of a file with no header. */
  size?: [number, number];
  byteOrder?: "little" | "big";
  maxSamples?: number;
  maxTriangles?: number;
  maxDepth?: number;
  /** Default 1 GiB. */
  maxBytes?: number;
}

interface RustNote {
  text: string;
  option: string | null;
}

interface Description extends Pick<Described, "name" | "format" | "map"> {
  /** A heightmap's layout, or the names of a mesh's objects. */
  content: GridData["layout"] | string[];
  warnings: RustNote[];
  assumptions: RustNote[];
}

/** wasm has 4 GiB for the file, what it unpacks to, and the result. */
const MAX_BYTES = 2 ** 30;

let compiled: WebAssembly.Module | undefined;

function optionName(rust: string | null | undefined): string | undefined {
  return rust?.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function note({ text, option }: RustNote): Note {
  return option === null ? { text } : { text, option: optionName(option) };
}

function sizeOf(file: OneFile): number {
  if (file instanceof File) return file.size;
  const isNamed =
    typeof file?.name === "string" && (file.bytes instanceof Uint8Array || file.bytes instanceof ArrayBuffer);
  return isNamed ? file.bytes.byteLength : refuse("the source", file, "a File, or have a name and bytes");
}

async function bytesOf(file: OneFile): Promise<Uint8Array> {
  const bytes = file instanceof File ? await file.arrayBuffer() : file.bytes;
  return bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes);
}

function asFileError(thrown: unknown, name: string): unknown {
  if (thrown instanceof WebAssembly.RuntimeError) {
    return new FileError(`${name}: the decoder failed on damaged data, or ran out of memory`, undefined, {
      cause: thrown,
    });
  }
  if (typeof thrown !== "string") return thrown;
  const { cause, option } = JSON.parse(thrown) as { cause: string; option?: string | null };
  return new FileError(cause, optionName(option));
}

/**
 * Reads a terrain file into plain heights or triangles. It rejects with a `FileError` that names the cause. The work is
 * done on the calling thread, so give a large file to a worker.
 */
export async function read(source: Source, options: ReadOptions = {}): Promise<FileData> {
  checkObject("options", options);
  const isList = typeof source === "object" && Symbol.iterator in Object(source) && !ArrayBuffer.isView(source);
  const files = (isList ? [...(source as OneFile[])] : [source]) as OneFile[];
  if (files.length === 0) throw new TypeError("no file was given");
  const [size, name, { maxBytes = MAX_BYTES }] = [
    files.reduce((sum, file) => sum + sizeOf(file), 0),
    files[0].name,
    options,
  ];
  if (size > maxBytes) throw new FileError(`${name}: ${size} bytes are beyond the limit of ${maxBytes}`, "maxBytes");
  const contents = await Promise.all(files.map(bytesOf));

  // Each file gets an instance of its own. So its memory is given back, and a decoder that traps spoils no later read.
  const readers = createGlue();
  compiled ??= await compile(new URL("../wasm/readers_bg.wasm", import.meta.url));
  await readers({ module_or_path: compiled });
  try {
    const given = new readers.Files();
    files.forEach((file, at) => given.add(file.name, contents[at]));
    const found = given.read(JSON.stringify({ ...options, maxBytes }));
    const { content, warnings, assumptions, ...rest } = JSON.parse(found.description()) as Description;
    const described = { ...rest, warnings: warnings.map(note), assumptions: assumptions.map(note) };
    if (!Array.isArray(content)) return { kind: "grid", ...described, heights: found.intoHeights(), layout: content };
    const objects = content.map((name, at) => ({ name, positions: found.positions(at)!, indices: found.indices(at)! }));
    found.free();
    return { kind: "mesh", ...described, objects };
  } catch (thrown) {
    throw asFileError(thrown, name);
  }
}
