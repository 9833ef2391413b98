// The canvas and its camera. It draws only when something has changed.

import { PerspectiveCamera, Raycaster, Vector2, Vector3, WebGLRenderer, type Fog } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import type { Dug, Frame, Ray, Scenery } from "../messages.ts";
import { Diorama } from "./diorama.ts";

export class View {
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera(40);
  readonly #controls: OrbitControls;
  #diorama: Diorama | undefined;
  #isStale = false;

  /** `moved` is told whenever the camera has. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    moved: () => void,
  ) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#controls = new OrbitControls(this.#camera, canvas);
    Object.assign(this.#controls, { maxPolarAngle: 1.5, screenSpacePanning: false });
    this.#controls.addEventListener("change", () => {
      this.#isStale = true;
      moved();
    });
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.#changed());
    this.#resize();
  }

  #changed(): void {
    this.#diorama?.redrawShadows();
    this.#isStale = true;
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    this.#camera.aspect = width / height;
    this.#isStale = true;
  }

  open(scenery: Scenery): void {
    this.#diorama?.release();
    this.#diorama = new Diorama(scenery);
    Object.assign(this.#controls, { minDistance: 3 * scenery.metre, maxDistance: 6 * this.#diorama.sphere.radius });
    this.#overlook();
  }

  #overlook(): void {
    const { sphere, scenery } = this.#diorama!;
    const fit = sphere.radius * Math.max(1, 1.2 / this.#camera.aspect);
    if (scenery.kind === "island") this.#aim(new Vector3(8, 4, 8), new Vector3(0.16, 0.4, 0.9).setLength(0.85 * fit));
    else
      this.#aim(
        new Vector3(0.05, 0, 0.14).multiplyScalar(sphere.radius).add(sphere.center),
        new Vector3(0.25, 0.64, 0.73).setLength(2.45 * fit),
      );
  }

  #aim(target: Vector3, offset: Vector3): void {
    this.#controls.target.copy(target);
    this.#camera.position.copy(target).add(offset);
    this.#controls.update();
    this.#isStale = true;
  }

  /** Gives back an array for the next frame's matrices. */
  show(frame: Frame): Float32Array {
    const diorama = this.#diorama!;
    const [{ metre }, wasWalking] = [diorama.scenery, diorama.player.visible];
    const spare = diorama.show(frame, this.#camera.position);
    this.#controls.enablePan = frame.player === null;
    if (frame.player !== null) {
      const offset = wasWalking
        ? this.#camera.position.clone().sub(this.#controls.target)
        : new Vector3(-17, 8, 3).multiplyScalar(metre);
      this.#aim(new Vector3(0, 1.5 * metre, 0).add(frame.player.position), offset);
    } else if (wasWalking) {
      this.#overlook();
    }
    this.#isStale = true;
    return spare;
  }

  dig(dug: Dug): void {
    this.#diorama!.land.dig(dug);
    this.#changed();
  }

  /** The ray through a place on the canvas, in CSS pixels. */
  ray({ x, y }: { x: number; y: number }): Ray {
    const caster = new Raycaster();
    this.#camera.updateMatrixWorld();
    caster.setFromCamera(
      new Vector2((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight),
      this.#camera,
    );
    return caster.ray;
  }

  /** A step to the camera's right and ahead of it, as the world's x and z. */
  toWorld(right: number, ahead: number): Vector3 {
    return new Vector3(right, 0, -ahead).applyAxisAngle(this.#camera.up, this.#controls.getAzimuthalAngle());
  }

  draw(): void {
    if (!this.#isStale || this.#diorama === undefined) return;
    this.#isStale = false;
    const [distance, { radius }] = [this.#controls.getDistance(), this.#diorama.sphere];
    Object.assign(this.#camera, { near: distance / 50, far: distance + 6 * radius }).updateProjectionMatrix();
    Object.assign(this.#diorama.fog as Fog, { near: distance + 0.2 * radius, far: distance + 4 * radius });
    this.#renderer.render(this.#diorama, this.#camera);
  }
}
