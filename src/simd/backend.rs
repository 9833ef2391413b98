//! The names of the back ends.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// The code that runs a query. All give the same bits; they differ only in speed.
///
/// Queries use [`Backend::best`] unless [`Probes::backend`](crate::Probes::backend) forces one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The oracle that the others are checked against: slow, plain code that tests every triangle of a mesh.
    Reference,
    /// Four lanes of SSE2, NEON or wasm simd128; plain code on other targets.
    Portable,
    /// Eight lanes, on x86-64 with AVX2.
    Avx2,
    /// Sixteen lanes, on x86-64 with AVX-512.
    Avx512,
    /// The SIMD kernels at a width of one, with the same indexes: the fair scalar to compare SIMD with.
    Scalar,
}

impl Backend {
    pub(crate) const ALL: [Self; 5] =
        [Self::Reference, Self::Scalar, Self::Portable, Self::Avx2, Self::Avx512];

    /// `reference`, `scalar`, `portable`, `avx2` or `avx512`: what `Display` writes and `FromStr` reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Scalar => "scalar",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|backend| backend.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            Error::setting("backend", name, format!("one of {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}
