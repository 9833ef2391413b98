import { stageMaterials } from "./grid.js";
import { Ground } from "./ground.js";
import { native } from "./kernel.js";
import { objectOfGeometry, objectsOfScene, type GeometryLike, type MeshObject, type Object3DLike } from "./objects.js";
import * as stage from "./stage.js";
import { checkAllWhole, checkNames, groupsOf, isNumbers, refuse, type Numbers } from "./values.js";

export interface MeshOptions {
  /** Which faces are floors. By default all are, but for the undersides of solids. */
  floorWinding?: "either" | "counter-clockwise" | "clockwise";
  /** A steeper face is no floor. Radians. */
  floorMaxSlope?: number;
  /** Only objects whose name contains one of these are floors. */
  floorObjectsContaining?: readonly string[];
  /** False saves the memory that rays, characters and walls need. */
  rays?: boolean;
  /** False saves the memory that smooth normals need. */
  smoothNormals?: boolean;
  /** Smooth normals keep an edge that is sharper than this. Radians; by default 60 degrees. */
  creaseAngle?: number;
  /** A byte for each triangle, which queries report. */
  materials?: Numbers;
}

type Source = GeometryLike | Object3DLike | readonly MeshObject[];

const OPTIONS = [
  "floorWinding",
  "floorMaxSlope",
  "floorObjectsContaining",
  "rays",
  "smoothNormals",
  "creaseAngle",
  "materials",
];
const OBJECT = ["name", "positions", "indices", "matrix"];
const NO_MATRIX = new Float32Array(16);

function isSource(given: Numbers | Source): given is Source {
  return Array.isArray(given) ? typeof given[0] === "object" && !isNumbers(given[0]) : !isNumbers(given);
}

function objectsOf(source: Source): readonly MeshObject[] {
  if (Array.isArray(source)) return source as readonly MeshObject[];
  if (typeof source === "object" && source !== null) {
    if ("updateWorldMatrix" in source) return objectsOfScene(source);
    if ("attributes" in source) return [objectOfGeometry(source)];
  }
  return refuse("the mesh's source", source, "positions, a list of objects, a BufferGeometry or an Object3D");
}

function indicesOf({ positions, indices }: MeshObject): Numbers {
  if (indices === undefined || indices === null) {
    return new Uint32Array(3 * groupsOf("positions, with no indices,", positions, 9)).map((_, vertex) => vertex);
  }
  checkAllWhole("indices", indices, 0xffffffff);
  return indices;
}

function matrixOf({ matrix }: MeshObject): Numbers {
  if (matrix === undefined) return NO_MATRIX;
  if (groupsOf("matrix", matrix, 16) !== 1 || matrix[3] !== 0 || matrix[7] !== 0 || matrix[11] !== 0) {
    throw new RangeError("matrix must be the 16 numbers of an affine transform, column after column");
  }
  return matrix;
}

function build(objects: readonly MeshObject[], options: MeshOptions): native.Ground {
  checkNames("options", options, OPTIONS);
  for (const object of objects) checkNames("an object", object, OBJECT);
  const floors = options.floorObjectsContaining ?? [];
  if (!Array.isArray(floors)) refuse("floorObjectsContaining", floors, "an array of strings");
  const indices = objects.map(indicesOf);
  const sizes = objects.flatMap(({ positions, matrix }, at) => [
    groupsOf("positions", positions, 3),
    groupsOf("indices", indices[at], 3),
    matrix === undefined ? 0 : 1,
  ]);
  stage.begin();
  stage.choice("floorWinding", options.floorWinding, ["either", "counter-clockwise", "clockwise"]);
  stage.number("floorMaxSlope", options.floorMaxSlope);
  stage.flag("rays", options.rays);
  stage.flag("smoothNormals", options.smoothNormals);
  stage.number("creaseAngle", options.creaseAngle);
  stageMaterials(options.materials);
  stage.array(sizes, Uint32Array);
  stage.joined(objects.map(matrixOf), Float32Array);
  stage.joined(
    objects.map((object) => object.positions),
    Float32Array,
  );
  stage.joined(indices, Uint32Array);
  const names = objects.map((object) => String(object.name ?? ""));
  return stage.built(native.Ground.mesh(stage.handle, names, floors.map(String)));
}

/** Any triangles, on any number of storeys. It keeps a copy of them, and is fixed once built. */
export class TriangleMesh extends Ground {
  /**
   * From x, y and z of each vertex, and indices of 16 or 32 bits. Without indices, each three vertices are a triangle.
   */
  constructor(positions: Numbers, indices?: Numbers | null, options?: MeshOptions);
  /** From a `BufferGeometry`, from every mesh under an `Object3D` as it lies in the world, or from named objects. */
  constructor(source: Source, options?: MeshOptions);
  constructor(first: Numbers | Source, second?: Numbers | MeshOptions | null, third?: MeshOptions) {
    if (isSource(first) && third !== undefined) throw new TypeError("with no positions, the options come second");
    super(
      isSource(first)
        ? build(objectsOf(first), (second ?? {}) as MeshOptions)
        : build([{ positions: first, indices: second as Numbers | undefined }], third ?? {}),
    );
  }
}
