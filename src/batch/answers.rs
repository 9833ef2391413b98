//! What the second closure of [`sample_each`](crate::sample_each) can ask for: one of these, a
//! [`Status`], a [`LayerId`], or a tuple of them. Each is the [`Output`] lane of the same name.

use super::block::BLOCK;
use super::output::Output;
use super::status::Status;
use crate::ids::LayerId;

/// One of the types of this module, a [`Status`], a [`LayerId`], or a tuple of up to eight answers. The trait
/// is sealed.
pub trait Answer: sealed::Staged {}

pub(crate) mod sealed {
    use super::{BLOCK, Output};

    /// A block's room for one kind of answer. Kinds that nobody asks for take no room and no time.
    pub trait Staged: Sized {
        type Lanes;
        const BLANK: Self::Lanes;
        /// A bit for each kind of answer within.
        const KINDS: u32;

        /// Adds the first `len` lanes, at most [`BLOCK`], to an output.
        fn ask<'a>(lanes: &'a mut Self::Lanes, len: usize, output: Output<'a>) -> Output<'a>;
        fn get(lanes: &Self::Lanes, lane: usize) -> Self;
    }

    pub(super) type Lane<T> = [T; BLOCK];
}
use sealed::{Lane, Staged};

macro_rules! singles {
    ($($name:ty, $stored:ty = $blank:expr, $wrap:expr, from $method:ident, $bit:literal;)*) => {$(
        impl Answer for $name {}
        impl Staged for $name {
            type Lanes = Lane<$stored>;
            const BLANK: Self::Lanes = [$blank; BLOCK];
            const KINDS: u32 = 1 << $bit;

            #[inline]
            fn ask<'a>(lanes: &'a mut Self::Lanes, len: usize, output: Output<'a>) -> Output<'a> {
                output.$method(&mut lanes[..len])
            }

            #[inline(always)]
            fn get(lanes: &Self::Lanes, lane: usize) -> Self {
                $wrap(lanes[lane])
            }
        }
    )*};
}

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident($number:ty) from $method:ident, $bit:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name(pub $number);

        singles! { $name, $number = 0 as $number, $name, from $method, $bit; }
    )*};
}

numbers! {
    /// The ground's y plus the offset, or the fallback.
    Height(f32) from height, 1;
    /// Radians about the body's X axis.
    Pitch(f32) from pitch, 2;
    /// Radians about the body's Z axis.
    Roll(f32) from roll, 3;
    /// Radians between the normal and +Y.
    Slope(f32) from slope, 4;
    /// Radians at which the ground rises along the body's +Z axis.
    Grade(f32) from grade, 5;
    /// Radians at which the ground rises along the body's +X axis.
    Camber(f32) from camber, 6;
    /// The mesh object, or [`NO_INDEX`](crate::NO_INDEX).
    Object(u32) from object, 7;
    /// The triangle, or [`NO_INDEX`](crate::NO_INDEX).
    Triangle(u32) from triangle, 8;
    /// The material of the cell or triangle, or 0.
    Material(u8) from material, 12;
}

macro_rules! vectors {
    ($($(#[$doc:meta])* $name:ident[$($part:ident),*; $parts:literal] from $method:ident, $bit:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name(pub [f32; $parts]);

        impl Answer for $name {}
        impl Staged for $name {
            type Lanes = [Lane<f32>; $parts];
            const BLANK: Self::Lanes = [[0.0; BLOCK]; $parts];
            const KINDS: u32 = 1 << $bit;

            #[inline]
            fn ask<'a>([$($part),*]: &'a mut Self::Lanes, len: usize, output: Output<'a>) -> Output<'a> {
                output.$method($(&mut $part[..len]),*)
            }

            #[inline(always)]
            fn get([$($part),*]: &Self::Lanes, lane: usize) -> Self {
                Self([$($part[lane]),*])
            }
        }
    )*};
}

vectors! {
    /// The unit normal.
    Normal[x, y, z; 3] from normal, 9;
    /// Yaw, pitch and roll as a unit quaternion: x, y, z, w.
    Rotation[x, y, z, w; 4] from rotation, 10;
}

singles! {
    Status, Status = Status::Miss, std::convert::identity, from status, 0;
    LayerId, LayerId = LayerId::NONE, std::convert::identity, from layer, 11;
}

/// A kind that is named twice is asked for once, so its first place would stay blank: that does not compile.
macro_rules! tuples {
    ($last:ident $last_lanes:ident) => {};
    ($($kind:ident $lanes:ident),*) => {
        impl<$($kind: Answer),*> Answer for ($($kind,)*) {}
        impl<$($kind: Answer),*> Staged for ($($kind,)*) {
            type Lanes = ($($kind::Lanes,)*);
            const BLANK: Self::Lanes = ($($kind::BLANK,)*);
            const KINDS: u32 = {
                let all = 0 $(| $kind::KINDS)*;
                assert!(all == 0 $(+ $kind::KINDS)*, "an answer is asked for twice");
                all
            };

            #[inline]
            fn ask<'a>(($($lanes,)*): &'a mut Self::Lanes, len: usize, output: Output<'a>) -> Output<'a> {
                let _ = Self::KINDS;
                $(let output = $kind::ask($lanes, len, output);)*
                output
            }

            #[inline(always)]
            fn get(($($lanes,)*): &Self::Lanes, lane: usize) -> Self {
                ($($kind::get($lanes, lane),)*)
            }
        }
        tuples!(@shorter $($kind $lanes),*);
    };
    (@shorter $first:ident $first_lanes:ident, $($rest:tt)*) => { tuples!($($rest)*); };
}
tuples!(A a, B b, C c, D d, E e, F f, G g, H h);
