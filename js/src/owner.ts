/// <reference lib="esnext.disposable" preserve="true" />

/** Holds something in the kernel's memory. The garbage collector frees it too, but in its own time. */
export class Owner<Native extends { free(): void }> {
  #native: Native | undefined;
  #absence = "has been disposed";

  /** @internal */
  constructor(native: Native | undefined) {
    this.#native = native;
  }

  /** @internal */
  get native(): Native {
    if (this.#native === undefined) throw new Error(`this ${this.constructor.name} ${this.#absence}`);
    return this.#native;
  }

  /** @internal Gives `work` the sole use of it, for a call that runs the caller's code. */
  lend<T>(absence: string, work: (native: Native) => T): T {
    const [native, usual] = [this.native, this.#absence];
    [this.#native, this.#absence] = [undefined, absence];
    try {
      return work(native);
    } finally {
      [this.#native, this.#absence] = [native, usual];
    }
  }

  /** Frees its memory now. It cannot be used afterwards, but a terrain that it was added to keeps its layers. */
  dispose(): void {
    this.#native?.free();
    this.#native = undefined;
  }

  /** For `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
