// A world from the user's file.

import { read, type GridData } from "groundline/readers";

import type { Source } from "../messages.ts";
import type { Plan } from "./plan.ts";

/** The relief, as a share of the width, that is given to a picture whose own would be spikes or a plain. */
const RELIEF = 0.15;

/** A picture has no size. If it makes no landscape as it is, gives it one, and says so. */
function fit(file: GridData, isInMetres: boolean): void {
  const { heights, layout } = file;
  let [low, high] = [Infinity, -Infinity];
  for (const height of heights) {
    if (height < low) low = height;
    if (height > high) high = height;
  }
  const relief = (high - low) / Math.max(layout.columns * layout.spacing[0], layout.rows * layout.spacing[1]);
  if (!(relief > 0) || (relief > RELIEF / 30 && relief < 2 * RELIEF)) return;
  const assume = (option: string, text: string): void => {
    file.assumptions = [...file.assumptions.filter((note) => note.option !== option), { text, option }];
  };
  if (isInMetres) {
    const spacing = Number((relief / RELIEF).toPrecision(2));
    layout.spacing = [spacing, spacing];
    return assume("spacing", `the file gives no cell size, so this page made it ${spacing}, to suit the heights`);
  }
  const scale = Number((RELIEF / relief).toPrecision(2));
  for (let at = 0; at < heights.length; at++) heights[at] *= scale;
  file.assumptions = file.assumptions.filter((note) => note.option !== "heightRange");
  assume("heightScale", `the file gives no scale for its heights, so this page multiplied them by ${scale}`);
}

export async function fromFile({ files, options }: Source): Promise<Plan> {
  const file = await read(files, options);
  const isUnscaled = [...file.assumptions, ...file.warnings].some((note) => note.option?.startsWith("height"));
  if (file.kind === "grid" && file.map === null && isUnscaled && options.spacing === undefined)
    fit(file, /^terra/.test(String(options.encoding)));
  const size =
    file.kind === "grid"
      ? `${file.layout.columns} × ${file.layout.rows} samples, ${Number(file.layout.spacing[0].toPrecision(4))} apart`
      : `${file.objects.reduce((sum, object) => sum + object.indices.length / 3, 0).toLocaleString("en")} triangles`;
  const { name, kind, warnings, assumptions } = file;
  const isMetric = kind === "grid" && file.map !== null;
  return {
    name,
    facts: `${file.format}, ${size}`,
    kind,
    warnings,
    assumptions,
    isMetric,
    ground: file,
    props: [],
    shore: -Infinity,
  };
}
