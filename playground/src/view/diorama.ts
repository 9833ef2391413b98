// One world's scene: the land, its props, its light, and what moves on it.

import * as THREE from "three";

import { MOST_UNITS, type Frame, type Scenery, type Shape } from "../messages.ts";
import { person, rover } from "../shapes.ts";
import { DEEP_WATER, Land } from "./land.ts";

const SKY = 0xcfe3ec;
const TEAMS = [0xff5a3c, 0xffc93c, 0x3c9dff, 0xffffff].map((colour) => new THREE.Color(colour));
const UP = new THREE.Vector3(0, 1, 0);

function geometry({ positions, colours }: Shape): THREE.BufferGeometry {
  const made = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(positions, 3));
  made.setAttribute("color", new THREE.BufferAttribute(colours, 3)).computeVertexNormals();
  return made;
}

function sea(size: number): THREE.Mesh[] {
  const sheet = (y: number, material: THREE.Material): THREE.Mesh =>
    new THREE.Mesh(new THREE.CircleGeometry(8 * size, 24).rotateX(-Math.PI / 2).translate(0, y, 0), material);
  return [
    sheet(-10.5, new THREE.MeshLambertMaterial({ color: DEEP_WATER })),
    sheet(0, new THREE.MeshLambertMaterial({ color: 0x55b7d6, transparent: true, opacity: 0.28, depthWrite: false })),
  ];
}

export class Diorama extends THREE.Scene {
  readonly land: Land;
  readonly player: THREE.Mesh;
  /** The sphere round the land. */
  readonly sphere: THREE.Sphere;
  readonly #units: THREE.InstancedMesh;
  readonly #marker: THREE.Mesh;
  readonly #sun = new THREE.DirectionalLight(0xffeed4, 2.1);

  constructor(readonly scenery: Scenery) {
    super();
    const { bounds, metre, kind, props } = scenery;
    const painted = new THREE.MeshLambertMaterial({ vertexColors: true });
    this.sphere = new THREE.Box3()
      .set(bounds.min as THREE.Vector3, bounds.max as THREE.Vector3)
      .getBoundingSphere(new THREE.Sphere());
    this.background = new THREE.Color(SKY);
    this.fog = new THREE.Fog(SKY);
    this.land = new Land(scenery);
    this.#light();
    if (kind === "island") this.add(...sea(this.sphere.radius));

    for (const { shape, matrices } of props) {
      const prop = new THREE.InstancedMesh(geometry(shape), painted, matrices.length / 16);
      prop.instanceMatrix.array = matrices;
      prop.castShadow = prop.receiveShadow = true;
      this.add(prop);
    }

    this.#units = new THREE.InstancedMesh(geometry(rover()), painted, MOST_UNITS);
    for (let unit = 0; unit < MOST_UNITS; unit++) this.#units.setColorAt(unit, TEAMS[unit % TEAMS.length]);
    this.#units.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    this.#units.count = 0;
    this.#units.frustumCulled = false;
    this.#units.boundingSphere = this.sphere;

    this.player = new THREE.Mesh(geometry(person()), painted);
    this.player.scale.setScalar(metre);
    const ring = new THREE.RingGeometry(0.75, 1, 32).rotateX(-Math.PI / 2);
    this.#marker = new THREE.Mesh(
      ring,
      new THREE.MeshBasicMaterial({ depthTest: false, transparent: true, fog: false }),
    );
    this.player.visible = this.#marker.visible = false;
    this.add(this.land, this.#units, this.player, this.#marker);
  }

  #light(): void {
    const [{ center, radius }, sun] = [this.sphere, this.#sun];
    sun.position.set(-0.6, 0.62, 0.5).multiplyScalar(radius).add(center);
    sun.target.position.copy(center);
    sun.castShadow = true;
    // Only what stands still casts shadows, so their map is drawn once.
    Object.assign(sun.shadow, { autoUpdate: false, needsUpdate: true, bias: -0.0016, intensity: 0.85 });
    Object.assign(sun.shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: 0,
      far: 2 * radius,
    });
    sun.shadow.mapSize.setScalar(4096);
    this.add(sun, sun.target, new THREE.HemisphereLight(0xdcebff, 0xb5aa8c, 1.9));
  }

  redrawShadows(): void {
    this.#sun.shadow.needsUpdate = true;
  }

  /** Takes a frame's matrices, and gives back those of the one before, for the worker to fill next. */
  show({ count, matrices, player, reading }: Frame, eye: THREE.Vector3): Float32Array {
    const attribute = this.#units.instanceMatrix;
    const spare = attribute.array as Float32Array;
    attribute.array = matrices;
    attribute.clearUpdateRanges();
    attribute.addUpdateRange(0, 16 * count);
    attribute.needsUpdate = true;
    this.#units.count = count;

    this.player.visible = player !== null;
    if (player !== null) {
      this.player.position.copy(player.position);
      this.player.rotation.y = player.yaw;
    }
    this.#marker.visible = reading !== null;
    if (reading !== null) {
      this.#marker.position.copy(reading.point);
      this.#marker.quaternion.setFromUnitVectors(UP, new THREE.Vector3().copy(reading.normal));
      this.#marker.scale.setScalar(0.014 * eye.distanceTo(reading.point));
    }
    return spare;
  }

  /** Frees what it holds on the graphics card. */
  release(): void {
    this.#sun.dispose();
    this.traverse((object) => {
      if (object instanceof THREE.InstancedMesh) object.dispose();
      if (object instanceof THREE.Mesh) [object.geometry, object.material].forEach((part) => part.dispose());
    });
  }
}
