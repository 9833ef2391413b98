// The plain values that calls take, and their checks.

/** A typed array or a plain one. A `Float32Array` is read fastest. */
export type Numbers = ArrayLike<number>;

/** Such as three.js's `Vector3`. */
export interface XYZ {
  x: number;
  y: number;
  z: number;
}

export type Vector = Readonly<XYZ> | Numbers;
export type Quaternion = Readonly<XYZ & { w: number }> | Numbers;

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return typeof value === "function" ? "a function" : String(value);
  const type = value.constructor?.name ?? "Object";
  return `${/^[AEIO]/.test(type) ? "an" : "a"} ${type}`;
}

export function refuse(name: string, value: unknown, requirement: string): never {
  throw new TypeError(`${name} is ${describe(value)}, but must be ${requirement}`);
}

export function isNumbers(value: unknown): value is Numbers {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

export function hasXYZ(value: Readonly<XYZ>): boolean {
  return (
    typeof value === "object" &&
    value !== null &&
    typeof value.x === "number" &&
    typeof value.y === "number" &&
    typeof value.z === "number"
  );
}

export function checkNumbers(name: string, value: unknown): asserts value is Numbers {
  // The first value tells an array of vectors or of bigints.
  if (!isNumbers(value) || (value.length > 0 && typeof value[0] !== "number")) {
    refuse(name, value, "a typed array or a flat array of numbers");
  }
  // JSON writes NaN as null, which a typed array would take for 0.
  const at = Array.isArray(value) ? value.indexOf(null) : -1;
  if (at >= 0) refuse(`${name}[${at}]`, null, "a number; NaN stands for none");
}

export function checkWhole(name: string, value: unknown, most = 0xffffffff): asserts value is number {
  if (!Number.isInteger(value) || (value as number) < 0 || (value as number) > most) {
    refuse(name, value, `a whole number from 0 to ${most}`);
  }
}

/** A typed array would wrap a value that does not fit it, in silence. */
export function checkAllWhole(name: string, values: unknown, most: number): asserts values is Numbers {
  checkNumbers(name, values);
  for (let at = 0; at < values.length; at++) {
    if (values[at] >>> 0 !== values[at] || values[at] > most) checkWhole(`${name}[${at}]`, values[at], most);
  }
}

export function checkObject(name: string, value: unknown): asserts value is object {
  if (typeof value !== "object" || value === null || isNumbers(value)) refuse(name, value, "an object of named values");
}

/** Refuses a misspelt name, which would else be ignored. */
export function checkNames(name: string, given: unknown, known: readonly string[]): void {
  checkObject(name, given);
  for (const key in given) {
    if (!known.includes(key)) throw new TypeError(`${name} has ${describe(key)}, but takes only ${known.join(", ")}`);
  }
}

/** How many groups of `width` numbers an array holds. */
export function groupsOf(name: string, values: unknown, width: number): number {
  checkNumbers(name, values);
  if (values.length % width !== 0) {
    throw new RangeError(`${name} has ${values.length} values, but must have a multiple of ${width}`);
  }
  return values.length / width;
}

export function setVector(target: XYZ, values: Float32Array): void {
  target.x = values[0];
  target.y = values[1];
  target.z = values[2];
}
