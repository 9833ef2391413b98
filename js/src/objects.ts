// The triangles of three.js's geometries and scenes. They are known by their shape, so three.js is no dependency.

import type { Numbers, XYZ } from "./values.js";

/** A named part of a mesh. */
export interface MeshObject {
  name?: string;
  /** x, y and z for each vertex. */
  positions: Numbers;
  /** Three vertices for each triangle. Without them, each three vertices are one. */
  indices?: Numbers | null;
  /** An affine transform, as the 16 `elements` of a `Matrix4`. */
  matrix?: Numbers;
}

interface AttributeLike {
  count: number;
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
}

/** three.js's `BufferGeometry`. */
export interface GeometryLike {
  name?: string;
  attributes: { position?: AttributeLike };
  index: { array: Numbers } | null;
  drawRange?: { start: number; count: number };
  isInstancedBufferGeometry?: boolean;
}

type Cloning<T> = T & { clone(): Cloning<T> };
type XYZW = XYZ & { w: number };

interface MatrixLike {
  elements: Numbers;
  compose(position: XYZ, quaternion: XYZW, scale: XYZ): unknown;
  decompose(position: XYZ, quaternion: XYZW, scale: XYZ): unknown;
}

/** three.js's `Object3D`. */
export interface Object3DLike {
  name: string;
  children: readonly Object3DLike[];
  position: Cloning<XYZ>;
  quaternion: Cloning<XYZW>;
  matrixWorld: Cloning<MatrixLike>;
  updateWorldMatrix(parents: boolean, children: boolean, force?: boolean): void;
  updateMatrixWorld(force: boolean): void;
}

interface MeshLike extends Object3DLike {
  isMesh?: boolean;
  isBatchedMesh?: boolean;
  isLineSegments2?: boolean;
  geometry: GeometryLike;
  instanceMatrix?: { array: Float32Array };
  count: number;
  getVertexPosition(vertex: number, target: XYZ): XYZ;
}

/** Above the rounding of a glTF's f32 quaternions. */
const SHEAR = 1e-5;
/** Turns that cancel, such as a model's and its parent's, leave so much of a tilt. */
const LEVEL = 1e-7;

/** Of three.js's own classes, and kept so that a frame allocates nothing. */
let parts: { placement: { position: XYZ; quaternion: XYZW; scale: XYZ }; matrix: MatrixLike } | undefined;

/** The part that is drawn. Its accessors undo interleaving and quantisation, both of which glTF files have. */
export function objectOfGeometry(
  { name, attributes: { position }, index, drawRange, isInstancedBufferGeometry }: GeometryLike,
  vertexAt = (vertex: number): XYZ => ({
    x: position!.getX(vertex),
    y: position!.getY(vertex),
    z: position!.getZ(vertex),
  }),
): MeshObject {
  if (isInstancedBufferGeometry) {
    throw new TypeError("an InstancedBufferGeometry is placed by its shader, so it is not read; leave it out");
  }
  const { start, count } = drawRange ?? { start: 0, count: Infinity };
  const positions = new Float32Array(3 * (position?.count ?? 0));
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const { x, y, z } = vertexAt(vertex);
    positions[3 * vertex] = x;
    positions[3 * vertex + 1] = y;
    positions[3 * vertex + 2] = z;
  }
  return index
    ? { name, positions, indices: (index.array as Uint32Array).slice(start, start + count) }
    : { name, positions: positions.subarray(3 * start, 3 * (start + count)) };
}

/** Where an object is in the world. The answer is the same object each time. */
export function placementOfObject(object: Object3DLike): { position: XYZ; quaternion: XYZW; scale: XYZ } {
  const { position, quaternion, matrixWorld } = object;
  parts ??= {
    placement: { position: position.clone(), quaternion: quaternion.clone(), scale: position.clone() },
    matrix: matrixWorld.clone(),
  };
  const { placement, matrix } = parts;
  object.updateWorldMatrix(true, false, true);
  matrixWorld.decompose(placement.position, placement.quaternion, placement.scale);
  matrix.compose(placement.position, placement.quaternion, placement.scale);
  const given = matrixWorld.elements;
  for (let at = 0; at < 12; at++) {
    const axis = at - (at % 4);
    const size = Math.abs(given[axis]) + Math.abs(given[axis + 1]) + Math.abs(given[axis + 2]);
    if (Math.abs(matrix.elements[at] - given[at]) > SHEAR * size) {
      throw new RangeError("a placement cannot shear or flatten, as this object's matrix does; build a mesh of the object");
    }
  }
  if (Math.abs(placement.quaternion.x) + Math.abs(placement.quaternion.z) < LEVEL) {
    placement.quaternion.x = placement.quaternion.z = 0;
  }
  return placement;
}

function product(left: Numbers, right: Numbers): number[] {
  return Array.from({ length: 16 }, (_, at) => {
    const [row, column] = [at % 4, at - (at % 4)];
    return [0, 1, 2, 3].reduce((sum, term) => sum + left[4 * term + row] * right[column + term], 0);
  });
}

/** Every mesh and instance under `root`, hidden ones too, where it is in the world and as it is posed. */
export function objectsOfScene(root: Object3DLike): MeshObject[] {
  const [objects, vertex]: [MeshObject[], XYZ] = [[], root.position.clone()];
  const visit = (node: Object3DLike): void => {
    const mesh = node as MeshLike;
    const { name, isMesh, isBatchedMesh, isLineSegments2, geometry, instanceMatrix, count, matrixWorld } = mesh;
    if (isBatchedMesh)
      throw new TypeError(`${JSON.stringify(name)} is a BatchedMesh, which is not read; give its parts as objects`);
    // A wide line is drawn as a mesh, but is no surface.
    if (isMesh && !isLineSegments2) {
      const posed = objectOfGeometry(geometry, (index) => mesh.getVertexPosition(index, vertex));
      const object = { ...posed, name, matrix: matrixWorld.elements };
      if (instanceMatrix === undefined) objects.push(object);
      for (let instance = 0; instanceMatrix !== undefined && instance < count; instance++) {
        objects.push({ ...object, matrix: product(object.matrix, instanceMatrix.array.subarray(16 * instance)) });
      }
    }
    node.children.forEach(visit);
  };
  root.updateWorldMatrix(true, false, true);
  root.updateMatrixWorld(true);
  visit(root);
  return objects;
}
