// Holds one world, and answers the page. Each load has a new worker, so one that fails or is cancelled harms nothing.

import { FileError } from "groundline/readers";

import type { Reply, Request, Source } from "../messages.ts";
import { fromFile } from "./file.ts";
import { island } from "./island.ts";
import { World } from "./world.ts";

let world: World;

function reply(message: Reply, ...arrays: { buffer: ArrayBufferLike }[]): void {
  postMessage(message, { transfer: arrays.map((array) => array.buffer) });
}

async function open(source: Source): Promise<void> {
  const isIsland = source.files.length === 0;
  reply({ type: "progress", doing: isIsland ? "Raising the island" : "Reading", share: 0.15 });
  const plan = isIsland ? island() : await fromFile(source);
  reply({ type: "progress", doing: "Building the ground", share: 0.5 });
  try {
    world = new World(plan);
  } catch (error) {
    throw new FileError(`${plan.name}: ${(error as Error).message}`, plan.kind === "mesh" ? "up" : undefined);
  }
  reply({ type: "progress", doing: "Preparing the picture", share: 0.8 });
  const scenery = world.scenery();
  reply({ type: "opened", scenery }, scenery.surface.positions, scenery.surface.indices);
}

async function answer(request: Request): Promise<void> {
  if (request.type === "open") return open(request);
  if (request.type === "frame") return reply(await world.step(request), request.matrices);
  const dug = world.dig(request.ray);
  if (dug !== null) reply(dug, dug.heights);
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  answer(data).catch((error: Error) =>
    reply({ type: "failed", message: error.message, option: (error as FileError).option }),
  );
});
// A message that came while the kernel was being fetched would have been lost.
reply({ type: "ready" });
