// The props, the units and the character, from three.js's primitives. Lengths are metres.

import { BoxGeometry, Color, ConeGeometry, CylinderGeometry, IcosahedronGeometry, type BufferGeometry } from "three";

import type { Shape } from "./messages.ts";
import { noise } from "./world/noise.ts";

type Part = [geometry: BufferGeometry, colour: number];
type Triple = [number, number, number];

const WOOD = 0x9a6b43;
const DARK_WOOD = 0x654429;
const STONE = 0xb9b3a5;

function shape(...parts: Part[]): Shape {
  const [positions, colours]: number[][] = [[], []];
  for (const [geometry, colour] of parts) {
    const vertices = (geometry.index === null ? geometry : geometry.toNonIndexed()).attributes.position;
    positions.push(...vertices.array);
    for (let vertex = 0; vertex < vertices.count; vertex++) colours.push(...new Color(colour));
  }
  return { positions: Float32Array.from(positions), colours: Float32Array.from(colours) };
}

/** By its size, and the middle of its bottom. */
function box([width, height, depth]: Triple, [x, y, z]: Triple): BufferGeometry {
  return new BoxGeometry(width, height, depth).translate(x, y + height / 2, z);
}

/** A box with no bottom, as units are drawn many times over. */
function lid(size: Triple, place: Triple): BufferGeometry {
  const geometry = box(size, place);
  return geometry.setIndex([...geometry.index!.array].toSpliced(18, 6));
}

function lump(radius: number, seed: number): BufferGeometry {
  const geometry = new IcosahedronGeometry(radius);
  const vertices = geometry.attributes.position;
  for (let at = 0; at < vertices.count; at++) {
    const [x, y, z] = [vertices.getX(at), vertices.getY(at), vertices.getZ(at)];
    const stretch = 1 + 0.25 * noise(3 * x + y + seed, 3 * z - y);
    vertices.setXYZ(at, x * stretch, y * stretch, z * stretch);
  }
  return geometry;
}

function trunk(height: number): Part {
  return [new CylinderGeometry(0.18, 0.28, height + 1, 5, 1, true).translate(0, (height - 1) / 2, 0), DARK_WOOD];
}

export function pine(): Shape {
  const tier = (radius: number, y: number, colour: number): Part => [
    new ConeGeometry(radius, 1.7 * radius, 6).translate(0, y, 0),
    colour,
  ];
  return shape(trunk(2.6), tier(1.8, 3.9, 0x2c6648), tier(1.35, 5.3, 0x35754f), tier(0.9, 6.5, 0x428559));
}

export function broadleaf(colour: number): Shape {
  return shape(trunk(3), [lump(1.9, 1).translate(0, 4.2, 0), colour], [lump(1.2, 5).translate(1.2, 3.6, 0.5), colour]);
}

export function rock(): Shape {
  return shape([lump(1, 9), 0x9c9a94]);
}

export function house(roof: number): Shape {
  const gable = (radius: number, length: number): BufferGeometry =>
    new CylinderGeometry(radius, radius, length, 3).rotateX(-Math.PI / 2).scale(1, 0.62, 1);
  const windows = [-1.8, 1.8].map((z): Part => [box([5.1, 0.9, 0.9], [0, 1.3, z]), 0x3d5666]);
  return shape(
    [box([5, 5, 7], [0, -2, 0]), 0xf3ead6],
    [gable(3.5, 7.8).translate(0, 4, 0), roof],
    [box([0.7, 2, 0.7], [1.2, 4, 1.6]), STONE],
    [box([1.1, 2.1, 0.2], [0, 0, 3.5]), DARK_WOOD],
    ...windows,
  );
}

/** An arch along x, whose ends dip under the banks. */
export function bridge(): Shape {
  const [spans, length] = [12, 4];
  const rise = (x: number): number => 4.4 * (1 - ((2 * x) / (spans * length)) ** 2) - 0.9;
  const parts = Array.from({ length: spans }, (_, span): Part[] => {
    const x = (span + 0.5 - spans / 2) * length;
    const [low, high] = [rise(x - length / 2), rise(x + length / 2)];
    const laid = (geometry: BufferGeometry): BufferGeometry =>
      geometry.rotateZ(Math.atan2(high - low, length)).translate(x, (low + high) / 2, 0);
    const long = Math.hypot(length, high - low) + 0.05;
    const sides = [-3.4, 3.4].flatMap((z): Part[] => [
      [laid(box([long, 1, 0.3], [0, 0, z])), DARK_WOOD],
      [box([0.6, low + 7.4, 0.6], [x - length / 2, -6, z]), DARK_WOOD],
    ]);
    return [[laid(box([long, 0.4, 7], [0, -0.4, 0])), span % 2 ? WOOD : 0xa87850], ...sides];
  });
  return shape(...parts.flat());
}

/** A tower with a stair round it, for the character to climb. */
export function tower(): Shape {
  const [steps, riser, turn] = [40, 0.3, 0.22];
  const stair = Array.from({ length: steps + 3 }, (_, at): Part => [
    box([2.6, 0.5, 1.25], [4, riser * (at - 2) - 0.5, 0]).rotateY(turn * at),
    at % 2 ? WOOD : 0xa87850,
  ]);
  return shape(
    [new CylinderGeometry(2.9, 3.1, steps * riser + 3, 12).translate(0, (steps * riser - 3) / 2, 0), STONE],
    [box([0.16, 5, 0.16], [0, steps * riser, 0]), DARK_WOOD],
    [box([2, 1.2, 0.06], [1, steps * riser + 3.7, 0]), 0xe2493b],
    ...stair,
  );
}

export const ROVER = { length: 1.5, width: 0.9 };

/** White where each unit's own colour shows. It faces +z. */
export function rover(): Shape {
  const { length, width } = ROVER;
  return shape(
    [lid([width + 0.16, 0.26, length - 0.2], [0, 0, 0]), 0x30343a],
    [lid([width - 0.1, 0.3, length], [0, 0.2, 0]), 0xffffff],
    [lid([width - 0.26, 0.24, 0.62], [0, 0.5, -0.14]), 0xb8c4cc],
  );
}

export const PERSON = { radius: 0.35, height: 1.8 };

export function person(): Shape {
  return shape(
    ...[-0.14, 0.14].map((x): Part => [box([0.2, 0.7, 0.24], [x, 0, 0]), 0x27364f]),
    ...[-0.36, 0.36].map((x): Part => [box([0.15, 0.6, 0.18], [x, 0.72, 0]), 0xd93a2b]),
    [box([0.54, 0.68, 0.32], [0, 0.68, 0]), 0xf04b36],
    [box([0.4, 0.46, 0.2], [0, 0.82, -0.25]), 0xf2c14e],
    [new IcosahedronGeometry(0.21, 1).translate(0, 1.56, 0), 0xf0c5a0],
    [new ConeGeometry(0.34, 0.2, 8).translate(0, 1.76, 0), 0xf2c14e],
  );
}
