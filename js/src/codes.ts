// The numbers that queries write into a `Uint8Array`. They are Rust's.

/** What a unit or a ray found. */
export const Status = Object.freeze({ Miss: 0, Hit: 1, Clamped: 2, Buried: 3, Invalid: 4 });
export type Status = (typeof Status)[keyof typeof Status];

/** What holds a character up. */
export const Footing = Object.freeze({ Airborne: 0, Grounded: 1, Sliding: 2, Stuck: 3, Invalid: 4 });
export type Footing = (typeof Footing)[keyof typeof Footing];

/** Whether a walker moved, or what stopped it. */
export const Outcome = Object.freeze({
  Moved: 0,
  NoGround: 1,
  TooSteep: 2,
  TooHigh: 3,
  TooDeep: 4,
  Wall: 5,
  TooFar: 6,
  Invalid: 7,
});
export type Outcome = (typeof Outcome)[keyof typeof Outcome];

/** The layer, object or triangle where there is none. */
export const NO_INDEX = 0xffffffff;
