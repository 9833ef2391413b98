import { HeightGrid } from "./grid.js";
import { Ground } from "./ground.js";
import { native } from "./kernel.js";
import { TriangleMesh } from "./mesh.js";
import { placementOfObject, type Object3DLike } from "./objects.js";
import * as stage from "./stage.js";
import { checkNames, checkObject, groupsOf, refuse, type Numbers, type Quaternion, type Vector } from "./values.js";

/** A layer is scaled, then turned, then moved. A grid takes only a yaw and one scale. */
export interface Placement {
  position?: Vector;
  /** Radians about Y. */
  yaw?: number;
  /** In place of `yaw`. */
  quaternion?: Quaternion;
  /** One factor, or one for each axis. A negative one mirrors. */
  scale?: number | Vector;
}

/** A rectangle of the world. */
export interface Region {
  /** The least x and z. */
  min: Numbers;
  /** The greatest x and z. */
  max: Numbers;
  /** Only the grids whose masks share a bit with this. */
  mask?: number;
}

const PLACEMENT = ["position", "yaw", "quaternion", "scale"];
const REGION = ["min", "max", "mask"];
const [scales, added] = [new Float32Array(3), new Uint32Array(1)];

function stagePlacement(given: Placement | Object3DLike): void {
  checkObject("placement", given);
  const placement: Placement = "matrixWorld" in given ? placementOfObject(given) : given;
  checkNames("placement", placement, PLACEMENT);
  const { yaw, quaternion, scale } = placement;
  if (yaw !== undefined && quaternion !== undefined)
    throw new TypeError("a placement may have a yaw or a quaternion, but not both");
  stage.vector("position", placement.position, 3);
  stage.number("yaw", yaw);
  stage.vector("quaternion", quaternion, 4);
  stage.vector("scale", typeof scale === "number" ? scales.fill(scale) : scale, 3);
}

/** JavaScript's bitwise operators give signed numbers, such as `~2`. */
function unsigned(mask: number): number {
  if (!Number.isInteger(mask) || mask < -(2 ** 31) || mask >= 2 ** 32)
    refuse("mask", mask, "a whole number of 32 bits");
  return mask >>> 0;
}

class Selection extends Ground {
  readonly #terrain: Terrain;
  readonly #mask: number;

  constructor(terrain: Terrain, mask: number) {
    super(undefined);
    this.#terrain = terrain;
    this.#mask = unsigned(mask);
  }

  override begin(): native.Ground {
    stage.begin();
    stage.whole("mask", this.#mask);
    return this.#terrain.native;
  }
}

/** Grids and meshes as one ground: tiles, props and platforms. */
export class Terrain extends Ground {
  constructor() {
    super(native.Ground.terrain());
  }

  /**
   * Adds a layer and gives its number, as queries report it. One ground can be placed many times, with no copy. An
   * `Object3D` places it where that lies in the world.
   */
  add(ground: HeightGrid | TriangleMesh, placement: Placement | Object3DLike = {}, mask = 1): number {
    if (!(ground instanceof HeightGrid || ground instanceof TriangleMesh))
      refuse("ground", ground, "a HeightGrid or a TriangleMesh from the same entry point");
    stage.begin();
    stagePlacement(placement);
    stage.whole("mask", unsigned(mask));
    stage.single();
    stage.output("layer", added, Uint32Array, 1);
    stage.finish(this.native.add(stage.handle, ground.native));
    return added[0];
  }

  remove(layer: number): void {
    stage.finish(this.#beginOn(layer).remove(stage.handle));
  }

  /** Moves a layer. What the placement leaves out goes back to its default. */
  setPlacement(layer: number, placement: Placement | Object3DLike): void {
    const terrain = this.#beginOn(layer);
    stagePlacement(placement);
    stage.finish(terrain.setPlacement(stage.handle));
  }

  setEnabled(layer: number, isEnabled: boolean): void {
    const terrain = this.#beginOn(layer);
    stage.flag("isEnabled", isEnabled ?? refuse("isEnabled", isEnabled, "true or false"));
    stage.finish(terrain.setEnabled(stage.handle));
  }

  setMask(layer: number, mask: number): void {
    const terrain = this.#beginOn(layer);
    stage.whole("mask", unsigned(mask));
    stage.finish(terrain.setMask(stage.handle));
  }

  /** The layers whose masks share a bit with this one, as a ground. It follows later changes, so make it once. */
  masked(mask: number): Ground {
    return new Selection(this, mask);
  }

  /**
   * Gives every grid's samples in a region the height `height(x, z, old)`, all in the world. NaN is a hole. If the
   * function throws, nothing is changed. It cannot use this terrain.
   */
  editHeights(region: Region, height: (x: number, z: number, old: number) => number): void {
    checkNames("region", region, REGION);
    const { min, max, mask } = region;
    if (groupsOf("region.min", min, 2) !== 1 || groupsOf("region.max", max, 2) !== 1) {
      throw new RangeError("a region's min and max must each be an x and a z");
    }
    if (typeof height !== "function") refuse("height", height, "a function");
    const thrown: unknown[] = [];
    // An exception must not unwind the kernel. An infinite height makes it refuse the whole edit.
    const guarded = (x: number, z: number, old: number): number => {
      try {
        const result = thrown.length > 0 ? Infinity : height(x, z, old);
        return typeof result === "number" ? result : refuse("a new height", result, "a number");
      } catch (error) {
        thrown.push(error);
        return Infinity;
      }
    };
    const [corners, bits] = [
      Float32Array.of(min[0], min[1], max[0], max[1]),
      mask === undefined ? mask : unsigned(mask),
    ];
    const refusal = this.lend("is being edited", (terrain) => terrain.editHeights(corners, bits, { height: guarded }));
    if (thrown.length > 0) throw thrown[0];
    if (refusal !== undefined) throw new Error(refusal);
  }

  #beginOn(layer: number): native.Ground {
    stage.begin();
    stage.whole("layer", layer);
    return this.native;
  }
}
