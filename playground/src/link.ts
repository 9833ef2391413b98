// The page's end of a world's worker.

import type { Dug, Frame, Progress, Reply, Request, Scenery, Source } from "./messages.ts";

export interface Listener {
  progress(progress: Progress): void;
  opened(scenery: Scenery): void;
  failed(message: string, option?: string): void;
  frame(frame: Frame): void;
  dug(dug: Dug): void;
}

export class Link {
  readonly #worker = new Worker(new URL("./world/worker.ts", import.meta.url), { type: "module" });

  constructor(source: Source, listener: Listener) {
    this.#worker.onerror = (event) =>
      listener.failed(`groundline could not start: ${event.message ?? "its scripts did not load"}`);
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      switch (data.type) {
        case "ready":
          return this.send({ type: "open", ...source });
        case "progress":
          return listener.progress(data);
        case "opened":
          return listener.opened(data.scenery);
        case "failed":
          return listener.failed(data.message, data.option);
        case "frame":
          return listener.frame(data);
        case "dug":
          return listener.dug(data);
      }
    };
  }

  send(request: Request): void {
    this.#worker.postMessage(request, request.type === "frame" ? [request.matrices.buffer] : []);
  }

  close(): void {
    this.#worker.onmessage = null;
    this.#worker.terminate();
  }
}
