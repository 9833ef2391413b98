//! Fills a grid's bins, in bands of rows that are small enough for the cache and independent of each other.

use std::ops::Range;

use super::bin_grid::BinGrid;
use super::cover::{Candidate, cover};
use super::sheets::Lists;
use crate::mesh::record::Record;
use crate::mesh::threads::Threads;

const BINS_A_BAND: u32 = 1 << 14;
/// A bin with more triangles than this is crowded.
pub(super) const CROWD: usize = 12;

/// A run of a grid's bins.
pub(super) struct Band {
    /// With offsets into the band's own lists.
    pub(super) bins: Vec<u32>,
    pub(super) lists: Vec<u32>,
    /// The bins that were left empty because they may deserve a grid: their place in the band, and their
    /// triangles.
    pub(super) crowded: Vec<(usize, Vec<Candidate>)>,
}

/// The bands of a grid's rows, in order.
pub(super) fn fill(
    records: &[Record],
    grid: &BinGrid,
    candidates: &[Candidate],
    threads: Threads,
) -> Vec<Band> {
    let [columns, rows] = grid.bins();
    let band_rows = BINS_A_BAND.div_ceil(columns);
    let triangles = candidates.iter().map(|candidate| candidate.triangle);
    if rows <= band_rows {
        return vec![fill_band(records, grid, 0..rows, triangles)];
    }
    let mut members = vec![Vec::new(); rows.div_ceil(band_rows) as usize];
    for triangle in triangles {
        let [near, far] = grid.reach(grid.axes.rect(&records[triangle as usize]), 1);
        members[(near / band_rows) as usize..=(far / band_rows) as usize]
            .iter_mut()
            .for_each(|band| band.push(triangle));
    }
    threads.map((0..).step_by(band_rows as usize).zip(members).collect(), |(row, triangles)| {
        fill_band(records, grid, row..rows.min(row + band_rows), triangles.into_iter())
    })
}

fn fill_band(
    records: &[Record],
    grid: &BinGrid,
    rows: Range<u32>,
    triangles: impl ExactSizeIterator<Item = u32>,
) -> Band {
    // A counting sort by bin, in which `bins` holds each one's count, then its start, then its end.
    let mut touches = Vec::with_capacity(8 * triangles.len());
    let mut bins = vec![0; rows.len() * grid.bins()[0] as usize];
    for triangle in triangles {
        cover(&records[triangle as usize], grid, &rows, |bin, coverage| {
            touches.push((bin, Candidate { triangle, coverage }));
            bins[bin as usize] += 1;
        });
    }
    bins.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut sorted = vec![Candidate::default(); touches.len()];
    for (bin, candidate) in touches {
        sorted[bins[bin as usize] as usize] = candidate;
        bins[bin as usize] += 1;
    }

    let (mut lists, mut crowded, mut start) =
        (Lists::new(Vec::with_capacity(2 * sorted.len())), Vec::new(), 0);
    for (place, word) in bins.iter_mut().enumerate() {
        let own = &mut sorted[start..*word as usize];
        start += own.len();
        *word = if own.len() > CROWD {
            crowded.push((place, own.to_vec()));
            0
        } else {
            lists.add(records, own)
        };
    }
    Band { bins, lists: lists.words, crowded }
}
