//! Ground queries on each back end, beside the scalar loop. Criterion's throughput is queries a second.
//!
//! `benches/peers` compares with other libraries, and takes its ratios from interleaved runs.

#[path = "../common/mod.rs"]
mod common;
mod grids;
mod meshes;
mod poses;
#[cfg(feature = "rayon")]
mod threads;
#[path = "../common/work.rs"]
mod work;

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput};
use groundline::{Backend, Ground, HeightGrid, Probes, Surface};

use common::baseline::Contacts;
use common::queries::{Area, BATCH_COUNT, BATCH_LEN, Points};
use common::scenes::GridScene;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(150))
        .measurement_time(Duration::from_millis(600))
        .sample_size(10)
        .nresamples(2_000)
        .configure_from_args();
    grids::bench(&mut criterion);
    poses::bench(&mut criterion);
    meshes::bench(&mut criterion);
    #[cfg(feature = "rayon")]
    threads::bench(&mut criterion);
    criterion.final_summary();
}

fn build_grid(scene: &GridScene, surface: Surface) -> HeightGrid {
    let builder = HeightGrid::builder(scene.side, scene.side).surface(surface);
    builder.build(&scene.heights).expect("the scene is valid")
}

fn simd_backends() -> impl Iterator<Item = Backend> {
    Backend::available().filter(|&backend| backend != Backend::Reference)
}

/// One input on which several contenders are timed.
struct Case {
    name: String,
    batches: Vec<Points>,
}

impl Case {
    /// The usual number of batches, or fewer where they are large.
    fn new(name: impl ToString, len: usize, make: impl Fn(usize, u64) -> Points) -> Self {
        let count = (BATCH_COUNT * BATCH_LEN / len).clamp(1, BATCH_COUNT);
        Self { name: name.to_string(), batches: (1..=count as u64).map(|seed| make(len, seed)).collect() }
    }

    fn scattered(name: impl ToString, area: Area, len: usize) -> Self {
        Self::new(name, len, |len, seed| Points::scattered(area, len, seed))
    }

    fn len(&self) -> usize {
        self.batches[0].len()
    }

    /// Times `run`, which is given each batch and its number in turn.
    fn time(&self, group: &mut BenchmarkGroup<WallTime>, who: &str, mut run: impl FnMut(usize, &Points)) {
        let mut batches = self.batches.iter().enumerate().cycle();
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(self.len() as u64));
        group.bench_function(BenchmarkId::new(&self.name, who), |bencher| {
            bencher.iter(|| batches.next().map(|(number, points)| run(number, black_box(points))));
        });
    }

    /// As [`Self::time`], with lanes for heights and normals.
    fn time_contacts(
        &self,
        group: &mut BenchmarkGroup<WallTime>,
        who: &str,
        mut run: impl FnMut(usize, &Points, &mut Contacts),
    ) {
        let mut out = Contacts::new(self.len());
        self.time(group, who, |number, points| run(number, points, black_box(&mut out)));
    }

    /// Times height and normal on each back end.
    fn time_backends(&self, group: &mut BenchmarkGroup<WallTime>, ground: &dyn Ground) {
        for backend in simd_backends() {
            self.time_contacts(group, backend.name(), |_, points, out| {
                work::sample_contacts(ground, Probes::new(&points.x, &points.z).backend(backend), out);
            });
        }
    }
}
