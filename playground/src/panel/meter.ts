// The number of units, and the time that each kernel takes for them.

import { MOST_UNITS, type Frame, type Kernel } from "../messages.ts";
import { byId, chosen } from "./dom.ts";

const COUNTS = [100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, MOST_UNITS];
const KERNELS = ["simd", "scalar"] as const;
/** The time shown is the median of so many frames. */
const FRAMES = 31;

export class Meter {
  readonly #slider = Object.assign(byId<HTMLInputElement>("count"), {
    max: COUNTS.length - 1,
    value: COUNTS.indexOf(5000),
  });
  #times: Record<Kernel, number[]> = { simd: [], scalar: [] };

  constructor() {
    this.#slider.addEventListener("input", () => this.reset());
    this.reset();
  }

  get count(): number {
    return COUNTS[this.#slider.valueAsNumber];
  }

  get kernel(): Kernel {
    return chosen("kernel");
  }

  /** Forgets the times, as they were of other work. */
  reset(): void {
    this.#times = { simd: [], scalar: [] };
    byId("count-text").textContent = this.#slider.ariaValueText = this.count.toLocaleString("en");
    this.#show();
  }

  record({ count, kernel, milliseconds }: Frame): void {
    if (count !== this.count) return;
    this.#times[kernel] = [...this.#times[kernel], milliseconds].slice(-FRAMES);
    this.#show();
  }

  #median(kernel: Kernel): number | undefined {
    return this.#times[kernel].toSorted((a, b) => a - b)[this.#times[kernel].length >> 1];
  }

  #show(): void {
    const longest = Math.max(...KERNELS.map((kernel) => this.#median(kernel) ?? 0), 0.1);
    for (const kernel of KERNELS) {
      const time = this.#median(kernel);
      byId(`${kernel}-time`).textContent = time === undefined ? "–" : `${time.toFixed(1)} ms`;
      byId(`${kernel}-bar`).style.width = `${(100 * (time ?? 0)) / longest}%`;
    }
    const time = this.#median(this.kernel);
    byId("each").textContent = time ? `${Math.round((1e6 * time) / this.count).toLocaleString("en")} ns a unit` : "";
  }
}
