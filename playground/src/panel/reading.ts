// The label beside the pointer, with the height and the slope of the ground there.

import type { Reading, Scenery } from "../messages.ts";
import { byId } from "./dom.ts";

const GAP = 18;

export function showReading(
  reading: Reading | null,
  place: { x: number; y: number } | null,
  { metre, isMetric }: Scenery,
): void {
  const label = byId("reading");
  label.hidden = reading === null || place === null;
  if (reading === null || place === null) return;
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(metre)) + 2, 1), 8);
  const slope = (180 / Math.PI) * Math.acos(Math.min(Math.abs(reading.normal.y), 1));
  byId("height").textContent = `Height ${reading.point.y.toFixed(decimals)}${isMetric ? " m" : ""}`;
  byId("slope").textContent = `Slope ${slope.toFixed(1)}°`;
  byId("object").textContent = reading.object;
  // Above the pointer, where no finger covers it.
  const x = Math.min(place.x + GAP, byId("stage").clientWidth - label.offsetWidth - 4);
  label.style.translate = `${x}px ${Math.max(place.y - GAP - label.offsetHeight, 4)}px`;
}
