// A form for the readers' options, with a field for each that matters to the file.

import type { ReadOptions } from "groundline/readers";

import { make } from "./dom.ts";

type Name = keyof ReadOptions;

/** Each option's label, and its choices or an example. */
const FIELDS: Partial<Record<Name, [label: string, hint: string | string[]]>> = {
  format: ["Format", "r16"],
  up: ["Up axis", ["y", "z"]],
  mirrorZ: ["Mirror z", ["true", "false"]],
  scale: ["Scale", "1"],
  offset: ["Offset", "0 0 0"],
  spacing: ["Spacing", "10"],
  origin: ["Origin", "0 0 0"],
  heightScale: ["Height scale", "0.5"],
  heightRange: ["Heights of black, white", "0 600"],
  flipRows: ["Flip rows", ["true", "false"]],
  encoding: ["Encoding", ["terrain-rgb", "terrarium", "red", "green", "blue", "alpha", "1", "2", "3", "4"]],
  nodata: ["Value of a hole", "-9999"],
  size: ["Columns, rows", "512 256"],
  byteOrder: ["Byte order", ["little", "big"]],
};

/** What is no number or switch stays a word, for the reader to take or refuse. */
function parse(text: string): unknown {
  if (text === "true" || text === "false") return text === "true";
  const numbers = text.split(/\s*[x×]\s*|,?\s+/).map(Number);
  if (numbers.some(Number.isNaN)) return text;
  return numbers.length === 1 ? numbers[0] : numbers;
}

function field(name: Name, value: unknown): HTMLElement {
  const [label, hint] = FIELDS[name]!;
  const input = Array.isArray(hint)
    ? make(
        "select",
        { name },
        make("option", { value: "" }, "from the file"),
        ...hint.map((choice) => make("option", {}, choice)),
      )
    : make("input", { name, type: "text", placeholder: `such as ${hint}` });
  input.value = [value ?? ""].flat().join(" ");
  return make("label", {}, label, input);
}

/** Offers the options that are named or already given. With none to offer, the form is empty. */
export function offerOptions(
  form: HTMLFormElement,
  named: (string | undefined)[],
  given: ReadOptions,
  submit: (options: ReadOptions) => void,
): void {
  const names = (Object.keys(FIELDS) as Name[]).filter((name) => named.includes(name) || name in given);
  form.replaceChildren(...names.map((name) => field(name, given[name])));
  if (names.length > 0) form.append(make("button", {}, "Read again"));
  form.onsubmit = (event) => {
    event.preventDefault();
    const filled = [...new FormData(form)]
      .map(([name, text]) => [name, String(text).trim()])
      .filter(([, text]) => text !== "");
    submit(Object.fromEntries(filled.map(([name, text]) => [name, parse(text)])));
  };
}
