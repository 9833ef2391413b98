//! The choice of a back end at run time.

use super::backend::Backend;
use super::portable::Portable;
use super::scalar::Scalar;
use super::traits::Simd;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};
use crate::Error;

/// Whether this is a build for the web, where size counts: `--cfg groundline_small`. It keeps one back end, the
/// portable one with simd128 and else the scalar one, and leaves out the reference, compact grids, arcs and the kernels' special cases.
pub(crate) const SMALL: bool = cfg!(groundline_small);

/// The one engine of a [`SMALL`] build.
const ONLY: Engine =
    if cfg!(target_feature = "simd128") { Engine::Portable(Portable) } else { Engine::Scalar(Scalar) };

/// A width of the kernels that this CPU was seen to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Engine {
    Scalar(Scalar),
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

/// `dispatch!(engine, |s| kernel(s, ..))` compiles the call once for each back end and runs the engine's.
macro_rules! dispatch {
    ($engine:expr, |$s:ident| $call:expr) => {
        match $crate::simd::Engine::compiled($engine) {
            $crate::simd::Engine::Scalar($s) => $crate::simd::enter!($s, $call),
            $crate::simd::Engine::Portable($s) => $crate::simd::enter!($s, $call),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Engine::Avx2($s) => $crate::simd::enter!($s, $call),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Engine::Avx512($s) => $crate::simd::enter!($s, $call),
        }
    };
}
pub(crate) use dispatch;

impl Engine {
    #[inline]
    pub(crate) fn best() -> Self {
        Self::of(Backend::Avx512).or_else(|| Self::of(Backend::Avx2)).unwrap_or(Self::Portable(Portable))
    }

    /// In a [`SMALL`] build this is a constant, so that no other back end's code is kept.
    #[inline(always)]
    pub(crate) fn compiled(self) -> Self {
        if SMALL { ONLY } else { self }
    }

    #[inline(always)]
    pub(crate) fn width(self) -> usize {
        match self.compiled() {
            Self::Scalar(_) => Scalar::WIDTH,
            Self::Portable(_) => Portable::WIDTH,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Avx2::WIDTH,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Avx512::WIDTH,
        }
    }

    #[inline(always)]
    pub(super) fn of(backend: Backend) -> Option<Self> {
        match backend {
            _ if SMALL => matches!(
                (backend, ONLY),
                (Backend::Scalar, Self::Scalar(_)) | (Backend::Portable, Self::Portable(_))
            )
            .then_some(ONLY),
            Backend::Scalar => Some(Self::Scalar(Scalar)),
            Backend::Portable => Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => Avx512::detect().map(Self::Avx512),
            _ => None,
        }
    }
}

/// What answers a call.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Runner {
    Kernels(Engine),
    Reference,
}

impl Runner {
    /// As [`Engine::compiled`].
    #[inline(always)]
    pub(crate) fn compiled(self) -> Self {
        if SMALL { Self::Kernels(ONLY) } else { self }
    }

    /// The caller's choice, by default the fastest kernels.
    #[inline(always)]
    pub(crate) fn choose(choice: Option<Backend>) -> Result<Self, Error> {
        match choice {
            None => Ok(Self::Kernels(Engine::best())),
            Some(Backend::Reference) if !SMALL => Ok(Self::Reference),
            Some(backend) => Engine::of(backend).map(Self::Kernels).ok_or_else(|| unavailable(backend)),
        }
    }

    /// For the steps that the reference shares.
    pub(crate) fn engine(self) -> Engine {
        if let Self::Kernels(engine) = self { engine } else { Engine::Scalar(Scalar) }
    }
}

#[cold]
fn unavailable(backend: Backend) -> Error {
    let names: Vec<_> = Backend::available().map(Backend::name).collect();
    Error::setting(
        "backend",
        format_args!("{backend}"),
        format!("one that this CPU runs: {}", names.join(", ")),
    )
}

impl Backend {
    /// The back ends that this CPU runs, from the reference to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|backend| backend.is_available())
    }

    /// The back end that queries use unless told otherwise.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    /// Whether this CPU runs it.
    pub fn is_available(self) -> bool {
        (self == Self::Reference && !SMALL) || Engine::of(self).is_some()
    }
}
