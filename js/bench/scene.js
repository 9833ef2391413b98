// The mesh and the units that every library is given.

const SAMPLES = 257;
export const SIDE = SAMPLES - 1;

export function hills(x, z) {
  return (
    9 * Math.sin(0.031 * x) * Math.cos(0.027 * z) +
    2 * Math.sin(0.13 * x + 1) * Math.sin(0.11 * z) +
    0.2 * Math.sin(0.9 * x - 0.7 * z)
  );
}

/** Park and Miller's generator, from 0 to 1. */
export function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** 131,072 triangles of hills. The inner vertices are moved off their lattice, as a modelled terrain's would be. */
export function mesh() {
  const [random, positions, indices] = [seeded(1), [], []];
  const jittered = (line) => (line === 0 || line === SIDE ? line : line + 0.4 * (random() - 0.5));
  for (let row = 0; row < SAMPLES; row++) {
    for (let column = 0; column < SAMPLES; column++) {
      const [x, z, at] = [jittered(column), jittered(row), row * SAMPLES + column];
      positions.push(x, hills(x, z), z);
      if (row < SIDE && column < SIDE) indices.push(at, at + SAMPLES, at + 1, at + 1, at + SAMPLES, at + SAMPLES + 1);
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** x and z of units in no order, at least `margin` from the border. */
export function points(count, margin) {
  const random = seeded(2);
  return Float32Array.from({ length: 2 * count }, () => margin + random() * (SIDE - 2 * margin));
}
