// Seeded chance, so that the island is the same on every visit.

/** From 0 to 1, by an integer hash. */
function hash(x: number, z: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(z + 0x3c6e, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function seeded(seed: number): () => number {
  let draws = 0;
  return () => hash(draws++, seed);
}

export function smoothstep(from: number, to: number, value: number): number {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** Value noise, from -1 to 1. */
export function noise(x: number, z: number): number {
  const [column, row] = [Math.floor(x), Math.floor(z)];
  const along = (line: number): number => mix(hash(column, line), hash(column + 1, line), smoothstep(0, 1, x - column));
  return 2 * mix(along(row), along(row + 1), smoothstep(0, 1, z - row)) - 1;
}

/** Octaves of noise, each turned so that no lattice shows. */
export function fractal(x: number, z: number, octaves: number, shape = (value: number): number => value): number {
  let sum = 0;
  for (let octave = 0, weight = 0.5; octave < octaves; octave++, weight /= 2) {
    sum += weight * shape(noise(x, z));
    [x, z] = [1.6 * x - 1.2 * z + 7.3, 1.2 * x + 1.6 * z + 3.1];
  }
  return sum;
}
