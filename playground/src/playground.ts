// Joins the controls, the world's worker and the picture.

import { Input, type Place } from "./input.ts";
import { Link } from "./link.ts";
import { MOST_UNITS, type Frame, type Ray, type Scenery, type Source, type Steering } from "./messages.ts";
import { byId, chosen } from "./panel/dom.ts";
import { Meter } from "./panel/meter.ts";
import { showReading } from "./panel/reading.ts";
import { describe, hideProgress, offerMending, onChoice, showError, showProgress } from "./panel/terrain.ts";
import { View } from "./view/view.ts";

type Tool = "look" | "dig" | "walk";

/** A slower frame slows the world, so that no unit leaps. */
const LONGEST_STEP = 0.05;
const HINTS = matchMedia("(pointer: coarse)").matches
  ? {
      look: "Tap to read. Drag to turn. Pinch to zoom.",
      dig: "Tap the ground to dig a crater.",
      walk: "Tap where to walk. Drag to look around.",
    }
  : {
      look: "Point at the ground to read it. Drag to turn, scroll to zoom, right-drag to pan.",
      dig: "Click the ground to dig a crater.",
      walk: "Walk with W A S D or the arrows, or click where to go. Space jumps.",
    };

/** The world that is shown. */
interface Shown {
  link: Link;
  scenery: Scenery;
  /** The array for the next frame; null while the worker has it. */
  matrices: Float32Array | null;
}

export class Playground {
  readonly #view = new View(byId("view"), () => (this.#isStale ||= this.#input.pointer !== null));
  readonly #meter = new Meter();
  readonly #input: Input;
  #shown: Shown | undefined;
  #loading: Link | undefined;
  #isPaused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** Whether a frame is needed even if the units are paused. */
  #isStale = true;
  #lastFrame = 0;
  #jumps = false;
  #goal: Ray | null = null;

  constructor() {
    const changed = (): void => this.#changed();
    const jump = (): void => {
      this.#jumps = this.#isStale = true;
    };
    this.#input = new Input(this.#view.canvas, {
      isWalking: () => this.#tool === "walk",
      changed,
      jump,
      tap: (place) => this.#tap(place),
    });
    addEventListener("input", changed);
    byId("jump").onclick = jump;
    byId("cancel").onclick = () => this.#stopLoading();
    byId("pause").onclick = () => {
      this.#isPaused = !this.#isPaused;
      this.#changed();
    };
    onChoice((source) => this.open(source));
    this.#changed();
    requestAnimationFrame((now) => this.#tick(now));
  }

  get #tool(): Tool {
    return chosen("tool");
  }

  /** The world that is shown runs on until the new one is ready, and stays if that fails. */
  open(source: Source): void {
    const reopen = (source: Source): void => this.open(source);
    this.#stopLoading();
    showProgress(source, "Starting", 0.05);
    byId("cancel").hidden = this.#shown === undefined;
    const link = new Link(source, {
      progress: ({ doing, share }) => showProgress(source, doing, share),
      opened: (scenery) => {
        this.#shown?.link.close();
        this.#shown = { link, scenery, matrices: new Float32Array(16 * MOST_UNITS) };
        this.#loading = undefined;
        this.#view.open(scenery);
        this.#meter.reset();
        this.#changed();
        describe(scenery, source, reopen);
        hideProgress();
      },
      failed: (message, option) => {
        showError(message);
        if (link !== this.#loading) return;
        offerMending(option, source, reopen);
        this.#stopLoading();
      },
      frame: (frame) => this.#show(frame),
      dug: (dug) => {
        this.#view.dig(dug);
        this.#changed();
      },
    });
    this.#loading = link;
  }

  #stopLoading(): void {
    this.#loading?.close();
    this.#loading = undefined;
    hideProgress();
  }

  #changed(): void {
    const isFixed = this.#tool === "dig" && this.#shown?.scenery.kind === "mesh";
    byId("hint").textContent = isFixed ? "A mesh is fixed once built. Craters need a heightmap." : HINTS[this.#tool];
    byId("jump").hidden = this.#tool !== "walk";
    byId("pause").textContent = this.#isPaused ? "Play" : "Pause";
    this.#isStale = true;
  }

  #tap(place: Place): void {
    if (this.#tool === "dig") this.#shown?.link.send({ type: "dig", ray: this.#view.ray(place) });
    if (this.#tool === "walk") this.#goal = this.#view.ray(place);
  }

  #steering(): Steering | null {
    const { x, z } = this.#view.toWorld(...this.#input.step);
    const steering = { x, z, jumps: this.#jumps, goal: this.#goal };
    [this.#jumps, this.#goal] = [false, null];
    return this.#tool === "walk" ? steering : null;
  }

  /** The worker makes the next frame while this one is drawn. */
  #tick(now: number): void {
    requestAnimationFrame((now) => this.#tick(now));
    const [shown, { pointer }] = [this.#shown, this.#input];
    if (shown?.matrices && (this.#isStale || !this.#isPaused)) {
      shown.link.send({
        type: "frame",
        seconds: Math.min((now - this.#lastFrame) / 1000, LONGEST_STEP),
        areUnitsPaused: this.#isPaused,
        count: this.#meter.count,
        kernel: this.#meter.kernel,
        pointer: pointer && this.#view.ray(pointer),
        steering: this.#steering(),
        matrices: shown.matrices,
      });
      [shown.matrices, this.#lastFrame, this.#isStale] = [null, now, false];
    }
    this.#view.draw();
  }

  #show(frame: Frame): void {
    const shown = this.#shown!;
    shown.matrices = this.#view.show(frame);
    // A frame in which nothing walks is not the work that the meter names.
    if (!this.#isPaused) this.#meter.record(frame);
    showReading(frame.reading, this.#input.pointer, shown.scenery);
    this.#isStale ||= frame.player?.isMoving ?? false;
  }
}
