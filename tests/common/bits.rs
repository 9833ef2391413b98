//! Comparison bit for bit, and the back ends to compare.

use std::fmt::Display;
use std::io::Write;
use std::sync::Once;

use groundline::Backend;

/// The first lane whose bits differ. Unlike `==`, this tells zeros and NaNs apart.
pub fn first_difference(found: &[f32], expected: &[f32]) -> Option<usize> {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).position(|(found, expected)| found.to_bits() != expected.to_bits())
}

#[track_caller]
pub fn assert_same_bits(found: &[f32], expected: &[f32], what: impl Display) {
    if let Some(lane) = first_difference(found, expected) {
        panic!("{what}: lane {lane} is {:?}, not {:?}", found[lane], expected[lane]);
    }
}

/// The back ends that this machine runs, but for the reference. The others are reported as not run.
pub fn simd_backends() -> impl Iterator<Item = Backend> {
    static REPORT: Once = Once::new();
    REPORT.call_once(|| {
        for backend in [Backend::Portable, Backend::Avx2, Backend::Avx512] {
            if !Backend::available().any(|available| available == backend) {
                // Not `eprintln!`, which the harness hides when a test passes.
                let _ = writeln!(std::io::stderr(), "NOT RUN: this machine lacks the {backend} back end");
            }
        }
    });
    Backend::available().filter(|&backend| backend != Backend::Reference)
}
