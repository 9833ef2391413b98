// Finding and making elements. Text always goes in as text, so a name from a file is never markup.

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The value of the checked radio button in a group. */
export function chosen<Value extends string>(group: string): Value {
  return byId(group).querySelector<HTMLInputElement>(":checked")!.value as Value;
}
