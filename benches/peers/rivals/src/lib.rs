//! The peers' query loops.
//!
//! Generic and inline code is compiled with the flags of the crate that uses it. So every loop over a peer
//! is here, behind a trait object or `#[inline(never)]`, and `rustc-native` tunes this crate with the peers.

#[path = "../../../common/mod.rs"]
pub mod common;
#[cfg(feature = "embree")]
pub mod embree;
#[cfg(feature = "jolt")]
pub mod jolt;
pub mod obvhs;
pub mod parry;
pub mod rapier;

use std::time::{Duration, Instant};

use common::baseline::Contacts;
use common::queries::{Points, SightLines};
use common::scenes::{GridScene, MeshScene};

/// Tiles, and placements of one deck, each with its offset.
pub struct Town {
    pub tiles: Vec<([f32; 3], GridScene)>,
    pub deck: MeshScene,
    pub decks: Vec<[f32; 3]>,
}

/// Whether the peers were compiled through `rustc-native`.
pub const TUNED_FOR_THIS_CPU: bool = cfg!(tuned_for_this_cpu);

/// One way to ask a peer, a batch at a time.
pub trait Call {
    /// Casts a ray straight down from `start` at each point. A miss is a NaN height; normals point up.
    fn ground(&self, points: &Points, start: &[f32], out: &mut Contacts);

    fn blocked(&self, lines: &SightLines, out: &mut [bool]);
}

/// A peer's structure over one scene, with every call that might be its fastest.
pub struct Structure {
    pub name: &'static str,
    pub build_time: Duration,
    pub bytes: usize,
    pub calls: Vec<(&'static str, Box<dyn Call>)>,
}

/// Runs `work` and says how long it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

/// A peer that takes one ray at a time.
trait SingleRays {
    /// The distance down to the first surface, and its normal of any length and either sign.
    fn cast_down(&self, origin: [f32; 3]) -> Option<(f32, [f32; 3])>;

    /// Whether anything lies between `origin` and `origin + reach`.
    fn any_hit(&self, origin: [f32; 3], reach: [f32; 3]) -> bool;
}

impl<Peer: SingleRays> Call for Peer {
    fn ground(&self, points: &Points, start: &[f32], out: &mut Contacts) {
        out.fill(points.len(), |lane| {
            contact(start[lane], self.cast_down([points.x[lane], start[lane], points.z[lane]]))
        });
    }

    fn blocked(&self, lines: &SightLines, out: &mut [bool]) {
        for (line, blocked) in out.iter_mut().enumerate() {
            let (origin, reach) = segment(lines, line);
            *blocked = self.any_hit(origin, reach);
        }
    }
}

#[inline(always)]
fn segment(lines: &SightLines, line: usize) -> ([f32; 3], [f32; 3]) {
    let [from, to] = lines.ends(line);
    (from, [to[0] - from[0], to[1] - from[1], to[2] - from[2]])
}

/// A ray's hit as a height and an upward unit normal.
#[inline(always)]
fn contact(start: f32, hit: Option<(f32, [f32; 3])>) -> (f32, [f32; 3]) {
    hit.map_or((f32::NAN, [0.0, 1.0, 0.0]), |(distance, [x, y, z])| {
        let scale = 1.0f32.copysign(y) / (x * x + y * y + z * z).sqrt();
        (start - distance, [x * scale, y * scale, z * scale])
    })
}
