//! The same bits everywhere: a hash of the answers to every kind of query, which must be the same on every
//! platform, back end and count of threads.
//!
//! The hashes show only that bits have not changed; the other tests show that they are right. A change to the
//! crate that alters one needs a line in CHANGELOG.md. A change to tests/common can alter them all.

#[path = "../common/mod.rs"]
mod common;

mod casts;
mod ground;
mod motion;
mod run;
mod strategy;
mod world;

use groundline::Backend;

use run::Run;

type Kind = (&'static str, fn(&mut Run), u64);

macro_rules! kinds {
    ($($kind:path => $hash:literal,)*) => { &[$((stringify!($kind), $kind, $hash)),*] };
}

const KINDS: &[Kind] = kinds! {
    ground::grids => 0x7db416c91e62ecf0,
    ground::meshes => 0x1465bfbb8290c132,
    ground::terrains => 0x2a65c2c2f5af997c,
    ground::footprints => 0xb42523bf3108a4e9,
    ground::smooth_normals => 0xbec209423818b8ea,
    ground::normal_maps => 0xae6e88f37c6416d1,
    ground::edits => 0xb380c0636c199529,
    ground::conversions => 0x43101034a1936c34,
    ground::large_batches => 0x84eb15e83ecca070,
    ground::placements => 0x07c5395fff94e0c2,
    ground::tilts_and_caves => 0x148316e86f202a3d,
    ground::seams => 0x4c966169d2605b96,
    casts::rays => 0x32afeea35883518f,
    casts::sweeps => 0x9f14ffa131d1319c,
    casts::overlaps => 0xdc3450e9f9aa9636,
    casts::models => 0x919b969ff1cba906,
    motion::smoothing => 0x69f66f1fff61f062,
    motion::orientation => 0xea3ce6ee396fb3ca,
    motion::walkers => 0xf1cd300e8f925ca7,
    motion::characters => 0x76c3dbf5029acb6d,
    motion::pushes => 0x09565b6d64b2fed9,
    motion::crowds => 0x569e838771528eea,
    motion::piles => 0xf7f30d123a59032a,
    motion::scans => 0x75aa5bd558cc8cab,
    motion::cameras => 0xe384558f74914632,
    strategy::compact_grids => 0x86904a4bb643059b,
    strategy::viewsheds => 0x4fea6926ae2123c4,
    strategy::sites => 0xbf52ccb6205e36cd,
    strategy::rasters => 0x27cfaaf2ec026fa5,
    strategy::arcs => 0x8f592c6f0257f88b,
};

#[test]
fn every_query_gives_the_golden_bits() {
    let backends = [Backend::Reference].into_iter().chain(common::bits::simd_backends());
    let most_threads = if cfg!(target_family = "wasm") { 1 } else { 8 };
    let runs =
        backends.map(|backend| (backend, 1)).chain((2..=most_threads).map(|count| (Backend::best(), count)));
    let (mut table, mut faults) = (String::new(), String::new());
    for (backend, threads) in runs {
        for &(name, kind, golden) in KINDS {
            let hash = Run::hash_of(kind, backend, threads);
            let row = format!("    {name} => {hash:#018x},\n");
            if backend == Backend::Reference {
                table += &row;
            }
            if !table.contains(&row) {
                faults += &format!("{name} on {backend} and {threads} threads differs from the reference\n");
            } else if hash != golden && backend == Backend::Reference {
                faults += &format!("{name} has changed\n");
            }
        }
        println!("ran {backend} on {threads} threads");
    }
    assert!(faults.is_empty(), "\n{faults}\nThe reference's hashes here are:\n{table}");
}
