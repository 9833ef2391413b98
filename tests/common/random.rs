//! Seeded random values that are the same on every platform.

#[path = "../../benches/common/random.rs"]
mod generator;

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

/// The benchmarks' generator, with the choices that tests make.
pub struct Random(generator::Random);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(generator::Random::new(seed))
    }

    pub fn bits(&mut self) -> u32 {
        self.0.bits() as u32
    }

    /// From 0 to `count - 1`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.index(count)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.between(low, high)
    }

    pub fn lane(&mut self, len: usize, low: f32, high: f32) -> Vec<f32> {
        self.0.lane(len, low, high)
    }

    /// A quaternion of any length.
    pub fn rotation(&mut self) -> [f32; 4] {
        [(); 4].map(|()| self.between(-1.0, 1.0))
    }

    /// One factor or three, which may mirror.
    pub fn scales(&mut self) -> [f32; 3] {
        let sizes = [(); 3].map(|()| self.between(0.5, 2.0));
        self.pick(&[sizes, [sizes[0]; 3]]).map(|size| if self.one_in(4) { -size } else { size })
    }

    /// One of [`AWKWARD`], or any bits.
    pub fn awkward(&mut self) -> f32 {
        if self.one_in(5) { f32::from_bits(self.bits()) } else { self.pick(&AWKWARD) }
    }

    /// The value itself half of the time, else up to three floats to either side.
    pub fn beside(&mut self, value: f32) -> f32 {
        let step = self.pick::<fn(f32) -> f32>(&[f32::next_up, f32::next_down]);
        (0..self.pick(&[0, 0, 0, 0, 1, 1, 2, 3])).fold(value, |value, _| step(value))
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in (1..values.len()).rev() {
            values.swap(last, self.below(last + 1));
        }
    }
}
