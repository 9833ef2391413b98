//! Vectors kept as a lane for each part.

use std::fmt::Display;

use crate::common::bits::assert_same_bits;
use crate::common::random::Random;

/// Lengths around every vector width, and past a block.
pub const LENGTHS: [usize; 9] = [0, 1, 3, 4, 7, 8, 17, 33, 300];

#[derive(Clone, Debug)]
pub struct Lanes<const N: usize>(pub [Vec<f32>; N]);

impl<const N: usize> Lanes<N> {
    pub fn filled(len: usize, value: [f32; N]) -> Self {
        Self(value.map(|part| vec![part; len]))
    }

    pub fn random(random: &mut Random, len: usize, low: f32, high: f32) -> Self {
        Self([0; N].map(|_| random.lane(len, low, high)))
    }

    /// Makes one value in sixteen awkward.
    pub fn spoiled(mut self, random: &mut Random) -> Self {
        for value in self.0.iter_mut().flatten() {
            *value = if random.one_in(16) { random.awkward() } else { *value };
        }
        self
    }

    pub fn get(&self, lane: usize) -> [f32; N] {
        self.0.each_ref().map(|part| part[lane])
    }

    pub fn wide(&self, lane: usize) -> [f64; N] {
        self.get(lane).map(f64::from)
    }

    pub fn parts(&self) -> [&[f32]; N] {
        self.0.each_ref().map(Vec::as_slice)
    }

    pub fn parts_mut(&mut self) -> [&mut [f32]; N] {
        self.0.each_mut().map(Vec::as_mut_slice)
    }

    #[track_caller]
    pub fn assert_same(&self, expected: &Self, what: impl Display) {
        for part in 0..N {
            assert_same_bits(&self.0[part], &expected.0[part], format_args!("{what}, part {part}"));
        }
    }
}

/// The call must be refused, in words that name the cause.
#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, groundline::Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not name {cause:?}");
}
