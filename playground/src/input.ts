// The pointer and the keys.

export interface Place {
  x: number;
  y: number;
}

/** A press that moves further than this, in pixels, turns the camera and is no tap. */
const TAP = 6;
/** By their place on the keyboard: steps to the right, and ahead. */
const STEPS: Record<string, [number, number]> = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};

export interface Actions {
  isWalking(): boolean;
  changed(): void;
  tap(place: Place): void;
  jump(): void;
}

export class Input {
  /** Where on the canvas the mouse is, or a finger last tapped. */
  pointer: Place | null = null;
  readonly #held = new Set<string>();

  constructor(canvas: HTMLCanvasElement, actions: Actions) {
    let pressed: Place | null = null;
    const point = (place: Place | null): void => {
      this.pointer = place;
      actions.changed();
    };
    const placeOf = (event: PointerEvent): Place => ({ x: event.offsetX, y: event.offsetY });
    canvas.addEventListener(
      "pointerdown",
      (event) => (pressed = event.isPrimary && event.button === 0 ? placeOf(event) : null),
    );
    canvas.addEventListener("pointermove", (event) => {
      if (pressed !== null && Math.hypot(event.offsetX - pressed.x, event.offsetY - pressed.y) > TAP) pressed = null;
      point(event.buttons === 0 ? placeOf(event) : null);
    });
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && point(null));
    canvas.addEventListener("pointerup", (event) => {
      if (pressed === null) return;
      pressed = null;
      point(placeOf(event));
      actions.tap(placeOf(event));
    });

    addEventListener("keydown", (event) => {
      const isInField = (event.target as Element).closest("#panel, #toasts") !== null;
      if (!actions.isWalking() || isInField || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code === "Space") actions.jump();
      else if (event.code in STEPS) this.#held.add(event.code);
      else return;
      event.preventDefault();
      actions.changed();
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
  }

  /** What the keys ask for: a step to the right, and ahead. */
  get step(): [number, number] {
    return [...this.#held].reduce(([right, ahead], key) => [right + STEPS[key][0], ahead + STEPS[key][1]], [0, 0]);
  }
}
