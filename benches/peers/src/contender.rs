//! Who is timed, and how far ahead groundline should be.

use std::fmt;

use groundline::Backend;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contender {
    Groundline(Backend),
    /// groundline's `sample`, where `par_sample` is measured against it.
    OneThread(Backend),
    Scalar,
    /// The scalar loop without its normals.
    ScalarHeights,
    /// The scalar loop on G257, as a yardstick for mesh queries.
    ScalarOnGrid,
    /// The scalar loop's loads and stores alone.
    Limit,
    Parry,
    Rapier,
    Obvhs,
    Embree,
    Jolt,
}

impl Contender {
    pub fn backend(self) -> Option<Backend> {
        if let Self::Groundline(backend) = self { Some(backend) } else { None }
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Groundline(backend) => return write!(out, "groundline {backend}"),
            Self::OneThread(backend) => return write!(out, "{backend} on one thread"),
            Self::Scalar => "scalar loop",
            Self::ScalarHeights => "scalar heights only",
            Self::ScalarOnGrid => "scalar loop on G257",
            Self::Limit => "scalar loads and stores only",
            Self::Parry => "parry",
            Self::Rapier => "rapier",
            Self::Obvhs => "obvhs",
            Self::Embree => "Embree",
            Self::Jolt => "Jolt",
        })
    }
}

const SIMD_BACKENDS: [Backend; 3] = [Backend::Avx512, Backend::Avx2, Backend::Portable];

fn is_available(backend: Backend) -> bool {
    Backend::available().any(|available| available == backend)
}

/// The SIMD back ends that this CPU runs, widest first.
pub fn backends() -> impl Iterator<Item = Backend> {
    SIMD_BACKENDS.into_iter().filter(|&backend| is_available(backend))
}

pub fn missing_backends() -> impl Iterator<Item = Backend> {
    SIMD_BACKENDS.into_iter().filter(|&backend| !is_available(backend))
}

/// How many times faster than a peer groundline must be, and aims to be, with AVX-512.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub peer: Contender,
    pub floor: f64,
    pub target: f64,
}

pub const fn goal(peer: Contender, floor: f64, target: f64) -> Goal {
    Goal { peer, floor, target }
}

impl Goal {
    /// The floor and target of a back end: of any above 2, two thirds for AVX2 and a quarter for the portable one.
    pub fn scaled(self, backend: Backend) -> [f64; 2] {
        let share = match backend {
            Backend::Avx512 => 1.0,
            Backend::Avx2 => 2.0 / 3.0,
            _ => 0.25,
        };
        [self.floor, self.target].map(|ratio| if ratio > 2.0 { ratio * share } else { ratio })
    }
}
