// Copies a call's arguments into the kernel's memory, and its results out.
//
// A call is `begin`, an argument after another in the order that `wasm/kernel` takes them, and `finish`. Each argument
// has a slot whose buffer is kept, so that a call allocates nothing once its slots are large enough.

import { memory, native } from "./kernel.js";
import {
  checkNumbers,
  checkWhole,
  groupsOf,
  hasXYZ,
  isNumbers,
  refuse,
  type Numbers,
  type Vector,
  type XYZ,
} from "./values.js";

type Results = Float32Array | Uint32Array | Uint8Array;
type ResultType = Float32ArrayConstructor | Uint32ArrayConstructor | Uint8ArrayConstructor;

const ABSENT = -1;
const LEAST_BYTES = 64;
const MOST_BYTES = 2 ** 31 - 4;
/** A larger buffer is given back after a build. */
const KEPT_BYTES = 1 << 20;
/** Under this many values, a loop is faster than `set`. */
const SHORT = 32;

class Slot {
  /** In words of four bytes. */
  address = 0;
  bytes = 0;
  /** Where its first `length` values go when the call succeeds. */
  target: Results | undefined = undefined;
  length = 0;
  /** `set` copies only a whole view, and `subarray` allocates one. So each target's view is kept. */
  views = new WeakMap<Results, Results>();

  constructor(readonly number: number) {
    this.resize(LEAST_BYTES);
  }

  resize(bytes: number): void {
    const words = Math.ceil(bytes / 4);
    this.address = bytes > MOST_BYTES ? 0 : handle.resize(this.number, words) / 4;
    this.bytes = this.address === 0 ? 0 : 4 * words;
    this.views = new WeakMap();
    refresh();
    if (this.address === 0) throw new RangeError(`there is too little memory for an array of ${bytes} bytes`);
  }

  copyOut(target: Results): void {
    const { length, address } = this;
    if (length === target.length && length >= SHORT) {
      let view = this.views.get(target);
      if (view?.length !== length) {
        view = heapLike(target).subarray(startIn(target, address), startIn(target, address) + length);
        this.views.set(target, view);
      }
      target.set(view);
    } else if (target instanceof Float32Array) {
      // The same loop as below, apart so that it sees one type of array.
      const from = floats;
      for (let at = 0; at < length; at++) target[at] = from[address + at];
    } else if (target instanceof Uint32Array) {
      for (let at = 0; at < length; at++) target[at] = words[address + at];
    } else {
      for (let at = 0; at < length; at++) target[at] = bytes[4 * address + at];
    }
  }
}

export const handle = new native.Stage();
const lengths = handle.lengths() / 4;
let floats = new Float32Array(0);
let words = new Uint32Array(0);
let bytes = new Uint8Array(0);
const slots = Array.from({ length: 32 }, (_, number) => new Slot(number));
let used = 0;
let lanes = 0;
let isCounted = false;

/** The bytes that the kernel has taken from the system. It reuses what is freed, but never gives it back. */
export function memoryBytes(): number {
  return memory.buffer.byteLength;
}

/** When memory grows, its old views are detached and have no length. */
function refresh(): void {
  if (bytes.length > 0) return;
  floats = new Float32Array(memory.buffer);
  words = new Uint32Array(memory.buffer);
  bytes = new Uint8Array(memory.buffer);
}

function heapLike(array: Results): Results {
  return array instanceof Float32Array ? floats : array instanceof Uint32Array ? words : bytes;
}

function startIn(array: Results, address: number): number {
  return (4 / array.BYTES_PER_ELEMENT) * address;
}

export function begin(): void {
  refresh();
  while (used > 0) slots[--used].target = undefined;
}

/** Makes it a batch of one. */
export function single(): void {
  lanes = 1;
  isCounted = true;
}

/** Sets the batch's size: `count`, or else as many as its first array holds. */
export function batch(name: string, first: unknown, width: number, count: number | undefined): number {
  isCounted = count !== undefined;
  if (count === undefined) return (lanes = groupsOf(name, first, width));
  checkWhole("count", count);
  checkNumbers(name, first);
  return (lanes = count);
}

/** Takes the next slot, and gives its address in words. */
export function reserve(size: number): number {
  const slot = slots[used];
  if (size > slot.bytes) slot.resize(Math.max(size, Math.min(1.5 * slot.bytes, MOST_BYTES)));
  words[lengths + used++] = size;
  return slot.address;
}

export function skip(): void {
  words[lengths + used++] = ABSENT;
}

export function number(name: string, value: number | undefined): void {
  if (value === undefined) return skip();
  if (typeof value !== "number") refuse(name, value, "a number");
  const address = reserve(4);
  floats[address] = value;
}

export function whole(name: string, value: number): void {
  checkWhole(name, value);
  const address = reserve(4);
  words[address] = value;
}

export function flag(name: string, value: boolean | undefined): void {
  if (value === undefined) return skip();
  if (typeof value !== "boolean") refuse(name, value, "true or false");
  whole(name, value ? 1 : 0);
}

export function choice(name: string, value: string | undefined, choices: readonly string[]): void {
  if (value === undefined) return skip();
  if (!choices.includes(value)) refuse(name, value, `one of ${choices.join(", ")}`);
  whole(name, choices.indexOf(value));
}

/** An array of `width` numbers, or an object with x, y, z and for four a w. */
export function vector(name: string, value: Numbers | Readonly<XYZ & { w?: number }> | undefined, width: number): void {
  if (value === undefined) return skip();
  const address = reserve(4 * width);
  if (isNumbers(value)) {
    checkNumbers(name, value);
    if (value.length !== width) throw new RangeError(`${name} has ${value.length} values, but ${width} are needed`);
    for (let at = 0; at < width; at++) floats[address + at] = value[at];
    return;
  }
  if (width < 3 || !hasXYZ(value) || (width === 4 && typeof value.w !== "number")) {
    refuse(name, value, `${width} numbers${width < 3 ? "" : `, or have x, y${width === 3 ? " and z" : ", z and w"}`}`);
  }
  floats[address] = value.x;
  floats[address + 1] = value.y;
  floats[address + 2] = value.z;
  if (width === 4) floats[address + 3] = value.w as number;
}

export function givenVector(name: string, value: Vector): void {
  vector(name, value ?? refuse(name, value, "3 numbers, or have x, y and z"), 3);
}

/** A whole array, whatever the batch's size. */
export function array(values: Numbers, type: ResultType): void {
  const address = reserve(type.BYTES_PER_ELEMENT * values.length);
  if (type === Uint8Array) bytes.set(values, 4 * address);
  else (type === Float32Array ? floats : words).set(values, address);
}

/** Several arrays as one. */
export function joined(arrays: readonly Numbers[], type: Float32ArrayConstructor | Uint32ArrayConstructor): void {
  let address = reserve(4 * arrays.reduce((sum, values) => sum + values.length, 0));
  for (const values of arrays) {
    (type === Float32Array ? floats : words).set(values, address);
    address += values.length;
  }
}

function checkLength(name: string, found: number, width: number, mayBeLonger: boolean): void {
  if (mayBeLonger ? found < lanes * width : found !== lanes * width) {
    throw new RangeError(`${name} has ${found} values, but ${lanes * width} are needed: ${width} for each of ${lanes}`);
  }
}

function copyIn(values: Numbers, address: number, length: number): void {
  const to = floats;
  if (length === values.length && length >= SHORT) to.set(values, address);
  else for (let at = 0; at < length; at++) to[address + at] = values[at];
}

/** `width` numbers for each lane. */
export function column(name: string, values: Numbers | undefined, width: number): void {
  checkNumbers(name, values);
  checkLength(name, values.length, width, isCounted);
  copyIn(values, reserve(4 * lanes * width), lanes * width);
}

export function optionalColumn(name: string, values: Numbers | undefined, width: number): void {
  if (values === undefined) skip();
  else column(name, values, width);
}

/** One number for all lanes, or one for each. It takes two slots. */
export function amount(name: string, value: number | Numbers | undefined): void {
  number(name, typeof value === "number" ? value : undefined);
  optionalColumn(name, typeof value === "number" ? undefined : value, 1);
}

/** An array that gets `width` results for each lane. */
export function output(
  name: string,
  target: Results | undefined,
  type: ResultType,
  width: number,
  mayBeLonger = isCounted,
): void {
  if (target === undefined) return skip();
  if (!(target instanceof type)) refuse(name, target, `a ${type.name}`);
  checkLength(name, target.length, width, mayBeLonger);
  const slot = slots[used];
  reserve(lanes * width * type.BYTES_PER_ELEMENT);
  slot.target = target;
  slot.length = lanes * width;
}

/** An array that is read, and then written. */
export function inPlace(
  name: string,
  target: Float32Array | Uint32Array | undefined,
  type: ResultType,
  width: number,
): void {
  if (target === undefined) refuse(name, target, `a ${type.name}`);
  output(name, target, type, width);
  const { address, length } = slots[used - 1];
  if (target instanceof Float32Array) copyIn(target, address, length);
  else for (let at = 0; at < length; at++) words[address + at] = target[at];
}

/** Hands over the results, or throws the kernel's reason and leaves the caller's arrays as they were. */
export function finish(hasSucceeded: boolean): void {
  refresh();
  for (let at = 0; hasSucceeded && at < used; at++) {
    const slot = slots[at];
    if (slot.target !== undefined) slot.copyOut(slot.target);
  }
  begin();
  if (!hasSucceeded) throw new Error(handle.refusal());
}

/** `finish` for a build. Its arrays are needed once, so their buffers are freed. */
export function built<T>(result: T | undefined): T {
  for (const slot of slots.slice(0, used)) if (slot.bytes > KEPT_BYTES) slot.resize(LEAST_BYTES);
  finish(result !== undefined);
  return result as T;
}
