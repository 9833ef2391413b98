// What the page says of a terrain: its facts and notes, a load's progress, and why one failed.

import type { Note } from "groundline/readers";

import type { Scenery, Source } from "../messages.ts";
import { byId, make } from "./dom.ts";
import { droppedFiles } from "./drop.ts";
import { offerOptions } from "./options.ts";

type Open = (source: Source) => void;

const USUAL_OPTIONS = { island: [], grid: ["spacing", "heightScale"], mesh: ["up"] };

export function describe(
  { name, facts, kind, warnings, assumptions }: Scenery,
  { files, options }: Source,
  open: Open,
): void {
  const items = (notes: Note[], className: string, heading: string): HTMLElement[] =>
    notes.map((note) => make("li", { className }, make("b", {}, heading), " ", note.text));
  byId("name").textContent = name;
  byId("facts").textContent = facts;
  byId("island").hidden = kind === "island";
  byId("notes").replaceChildren(...items(warnings, "warning", "Warning:"), ...items(assumptions, "", "Assumed:"));
  if (kind !== "island" && assumptions.length === 0) byId("notes").append(make("li", {}, "Nothing had to be assumed."));
  const named = [...USUAL_OPTIONS[kind], ...[...warnings, ...assumptions].map((note) => note.option)];
  offerOptions(byId("options"), named, options, (options) => open({ files, options }));
  // On a small screen the notes are else out of sight.
  if (kind !== "island") byId("name").parentElement!.scrollIntoView({ block: "nearest" });
}

export function showProgress({ files }: Source, doing: string, share: number): void {
  const name = files.length > 1 ? `${files.length} files` : files[0]?.name;
  byId("stage-name").textContent = name === undefined ? `${doing}…` : `${name}: ${doing.toLowerCase()}…`;
  byId<HTMLProgressElement>("progress").value = share;
  byId("loading").hidden = false;
  byId("error").hidden = true;
}

export function hideProgress(): void {
  byId("loading").hidden = true;
}

export function showError(message: string): void {
  byId("error-text").textContent = message;
  byId("mend").replaceChildren();
  byId("error").hidden = false;
}

/** Adds a field for the option that would mend the error. */
export function offerMending(option: string | undefined, { files, options }: Source, open: Open): void {
  offerOptions(byId("mend"), [option], options, (options) => open({ files, options }));
}

/** Calls `open` with the files that are picked or dropped, or with none for the island. */
export function onChoice(open: Open): void {
  const [picker, drop] = [byId<HTMLInputElement>("files"), byId("drop")];
  const take = (files: FileList | File[] | null): void => {
    if (files?.length) open({ files: [...files], options: {} });
  };
  byId("open").onclick = () => picker.click();
  byId("island").onclick = () => open({ files: [], options: {} });
  byId("dismiss").onclick = () => (byId("error").hidden = true);
  picker.onchange = () => {
    take(picker.files);
    picker.value = "";
  };
  addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.hidden = !event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", (event) => (drop.hidden ||= event.relatedTarget === null));
  addEventListener("drop", (event) => {
    event.preventDefault();
    drop.hidden = true;
    droppedFiles(event.dataTransfer!).then(take, (error: Error) =>
      showError(`What was dropped cannot be read: ${error.message}`),
    );
  });
}
