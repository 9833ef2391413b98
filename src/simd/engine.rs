//! The choice of a back end at run time.

use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};
use crate::Error;
use crate::lanes::Backend;

/// A SIMD back end that this CPU was seen to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Engine {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

/// `dispatch!(engine, |s| kernel(s, ..))` compiles the call once for each back end and runs the engine's.
macro_rules! dispatch {
    ($engine:expr, |$s:ident| $call:expr) => {
        match $engine {
            $crate::simd::Engine::Portable($s) => $s.enter(
                #[inline(always)]
                || $call,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Engine::Avx2($s) => $s.enter(
                #[inline(always)]
                || $call,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Engine::Avx512($s) => $s.enter(
                #[inline(always)]
                || $call,
            ),
        }
    };
}
pub(crate) use dispatch;

impl Engine {
    #[inline]
    pub(crate) fn best() -> Self {
        Self::of(Backend::Avx512).or_else(|| Self::of(Backend::Avx2)).unwrap_or(Self::Portable(Portable))
    }

    /// The engine for a caller's choice, by default the best; `None` stands for the scalar reference.
    #[inline]
    pub(crate) fn choose(choice: Option<Backend>) -> Result<Option<Self>, Error> {
        match choice {
            None => Ok(Some(Self::best())),
            Some(Backend::Reference) => Ok(None),
            Some(backend) => Self::of(backend).map(Some).ok_or_else(|| unavailable(backend)),
        }
    }

    #[inline]
    fn of(backend: Backend) -> Option<Self> {
        match backend {
            Backend::Portable => Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => Avx512::detect().map(Self::Avx512),
            _ => None,
        }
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
        self == Self::Reference || Engine::of(self).is_some()
    }
}
