//! Seeded random values that are the same on every platform.

/// Values that a lane must survive.
pub const AWKWARD: [f32; 20] = [
    f32::NAN,
    f32::from_bits(0xffc1_2345),
    f32::from_bits(0x7f80_0001),
    f32::INFINITY,
    f32::NEG_INFINITY,
    0.0,
    -0.0,
    f32::from_bits(1),
    -f32::from_bits(1),
    1e-40,
    f32::MIN_POSITIVE,
    1e-20,
    -1.0,
    4_194_304.5,
    2_147_483_648.0,
    -4_294_967_296.0,
    1e30,
    -1e30,
    f32::MAX,
    f32::MIN,
];

/// A SplitMix64 generator.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    /// From 0 to `count - 1`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.bits()) * count as u64) >> 32) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (self.bits() >> 8) as f32 / 16_777_216.0 * (high - low)
    }

    pub fn lane(&mut self, len: usize, low: f32, high: f32) -> Vec<f32> {
        (0..len).map(|_| self.between(low, high)).collect()
    }

    /// One of [`AWKWARD`], or any bits.
    pub fn awkward(&mut self) -> f32 {
        if self.one_in(5) { f32::from_bits(self.bits()) } else { self.pick(&AWKWARD) }
    }

    /// The value itself half of the time, else up to three floats to either side.
    pub fn beside(&mut self, value: f32) -> f32 {
        let step = self.pick(&[f32::next_up, f32::next_down]);
        (0..self.pick(&[0, 0, 0, 0, 1, 1, 2, 3])).fold(value, |value, _| step(value))
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in (1..values.len()).rev() {
            values.swap(last, self.below(last + 1));
        }
    }
}
