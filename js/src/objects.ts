// The triangles of three.js's geometries and scenes. They are known by their shape, so three.js is no dependency.

import type { Numbers } from "./values.js";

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
}

/** three.js's `Object3D`. */
export interface Object3DLike {
  name: string;
  children: readonly Object3DLike[];
  matrixWorld: { elements: Numbers };
  updateWorldMatrix(parents: boolean, children: boolean): void;
}

interface MeshLike extends Object3DLike {
  isMesh?: boolean;
  isBatchedMesh?: boolean;
  geometry: GeometryLike;
  instanceMatrix?: { array: Float32Array };
  count: number;
}

/** Its accessors undo interleaving and quantisation, both of which glTF files have. */
export function objectOfGeometry({ name, attributes: { position }, index }: GeometryLike): MeshObject {
  const positions = new Float32Array(3 * (position?.count ?? 0));
  for (let vertex = 0; position !== undefined && vertex < position.count; vertex++) {
    positions[3 * vertex] = position.getX(vertex);
    positions[3 * vertex + 1] = position.getY(vertex);
    positions[3 * vertex + 2] = position.getZ(vertex);
  }
  return { name, positions, indices: index?.array };
}

function product(left: Numbers, right: Numbers): number[] {
  return Array.from({ length: 16 }, (_, at) => {
    const [row, column] = [at % 4, at - (at % 4)];
    return [0, 1, 2, 3].reduce((sum, term) => sum + left[4 * term + row] * right[column + term], 0);
  });
}

/** Every mesh and instance under `root`, hidden ones too, where it is in the world. */
export function objectsOfScene(root: Object3DLike): MeshObject[] {
  const objects: MeshObject[] = [];
  const visit = (node: Object3DLike): void => {
    const { name, isMesh, isBatchedMesh, geometry, instanceMatrix, count, matrixWorld } = node as MeshLike;
    if (isBatchedMesh)
      throw new TypeError(`${JSON.stringify(name)} is a BatchedMesh, which is not read; give its parts as objects`);
    if (isMesh) {
      const object = { ...objectOfGeometry(geometry), name, matrix: matrixWorld.elements };
      if (instanceMatrix === undefined) objects.push(object);
      for (let instance = 0; instanceMatrix !== undefined && instance < count; instance++) {
        objects.push({ ...object, matrix: product(object.matrix, instanceMatrix.array.subarray(16 * instance)) });
      }
    }
    node.children.forEach(visit);
  };
  root.updateWorldMatrix(true, true);
  visit(root);
  return objects;
}
