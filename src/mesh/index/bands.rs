//! Fills the bins, in bands of rows that are small enough for the cache and independent of each other.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::cover::{Candidate, Patch, cover, reach};
use super::layout::Layout;
use super::{FINE_BITS, PlanIndex, bin, sheets};
use crate::mesh::record::Record;
use crate::mesh::threads::Threads;
use crate::simd::{Engine, large_vec};

const BINS_A_BAND: u32 = 1 << 14;

/// The index in this layout, or `None` if it breaks the budget.
pub(super) fn build(records: &[Record], layout: &Layout, threads: Threads) -> Option<PlanIndex> {
    let [columns, rows] = layout.sides.map(|side| side.bins);
    let band_rows = BINS_A_BAND.div_ceil(columns);
    let mut members = vec![Vec::new(); rows.div_ceil(band_rows) as usize];
    for (triangle, record) in records.iter().enumerate().filter(|(_, record)| record.is_floor()) {
        let [first, last] =
            reach(record, &layout.sides, 1).map(|fine| ((fine >> FINE_BITS) / band_rows) as usize);
        members[first..=last].iter_mut().for_each(|band| band.push(triangle as u32));
    }
    let spent = AtomicUsize::new(columns as usize * rows as usize);
    let bands = threads.map((0..).step_by(band_rows as usize).zip(members).collect(), |(row, triangles)| {
        let patch = Patch {
            corner: [0, row << FINE_BITS],
            bits: FINE_BITS,
            bins: [columns, band_rows.min(rows - row)],
        };
        let mut band = Band::new(records, layout, &spent);
        let top = band.fill(patch, Sorted::new(records, layout, patch, triangles.into_iter()))?;
        band.settle().then_some((top, band))
    });
    Some(join(layout, &bands.into_iter().collect::<Option<Vec<_>>>()?))
}

fn join(layout: &Layout, bands: &[(Vec<u32>, Band<'_>)]) -> PlanIndex {
    let zeros = |len: usize| {
        let mut words = large_vec(len).unwrap_or_default();
        words.resize(len, 0);
        words
    };
    let tops: usize = bands.iter().map(|(top, _)| top.len()).sum();
    let mut bins = zeros(tops + bands.iter().map(|(_, band)| band.tables.len()).sum::<usize>());
    let mut lists = zeros(1 + bands.iter().map(|(_, band)| band.lists.len()).sum::<usize>());
    let (mut top_at, mut table_at, mut list_at) = (0, tops, 0);
    for (top, band) in bands {
        let moved = |word: u32| match word & bin::KIND {
            0 => 0,
            bin::SPLIT => word + table_at as u32,
            _ => word + list_at as u32,
        };
        for (at, words) in [(top_at, top), (table_at, &band.tables)] {
            bins[at..].iter_mut().zip(words).for_each(|(slot, &word)| *slot = moved(word));
        }
        lists[list_at..][..band.lists.len()].copy_from_slice(&band.lists);
        (top_at, table_at, list_at) =
            (top_at + top.len(), table_at + band.tables.len(), list_at + band.lists.len());
    }
    PlanIndex { sides: layout.sides, bins, lists, guide: Vec::new() }
}

/// A patch's candidates, bin by bin.
struct Sorted {
    candidates: Vec<Candidate>,
    /// Where each bin's candidates end.
    ends: Vec<u32>,
}

impl Sorted {
    fn new(
        records: &[Record],
        layout: &Layout,
        patch: Patch,
        triangles: impl ExactSizeIterator<Item = u32>,
    ) -> Self {
        let mut touches = Vec::with_capacity(4 * triangles.len());
        let mut ends = vec![0; patch.len()];
        for triangle in triangles {
            cover(&records[triangle as usize], &layout.sides, patch, |bin, coverage| {
                touches.push((bin, Candidate { triangle, coverage }));
                ends[bin as usize] += 1;
            });
        }
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut candidates = vec![Candidate::default(); touches.len()];
        for (bin, candidate) in touches {
            candidates[ends[bin as usize] as usize] = candidate;
            ends[bin as usize] += 1;
        }
        Self { candidates, ends }
    }
}

/// A band's tables and lists, with offsets from their own starts.
struct Band<'a> {
    records: &'a [Record],
    layout: &'a Layout,
    engine: Engine,
    tables: Vec<u32>,
    lists: Vec<u32>,
    /// The latest list, which the next bin shares if its own is the same.
    latest: Range<usize>,
    /// Words of the budget that all bands have taken, and that this one has yet to add to them.
    spent: &'a AtomicUsize,
    owed: usize,
}

impl<'a> Band<'a> {
    fn new(records: &'a [Record], layout: &'a Layout, spent: &'a AtomicUsize) -> Self {
        let (tables, lists) = (Vec::new(), Vec::new());
        Self { records, layout, engine: Engine::best(), tables, lists, latest: 0..0, spent, owed: 0 }
    }

    /// Whether the index is still within its budget.
    fn settle(&mut self) -> bool {
        let owed = std::mem::take(&mut self.owed);
        self.spent.fetch_add(owed, Ordering::Relaxed) + owed <= self.layout.budget
    }

    /// The bins of a patch.
    fn fill(&mut self, patch: Patch, Sorted { mut candidates, mut ends }: Sorted) -> Option<Vec<u32>> {
        let mut start = 0;
        for (number, slot) in ends.iter_mut().enumerate() {
            let own = &mut candidates[start..*slot as usize];
            start += own.len();
            *slot = match self.thinner_parts(patch, number, own) {
                Some((parts, sorted)) => {
                    let table = self.fill(parts, sorted)?;
                    self.owed += table.len();
                    self.tables.extend(&table);
                    bin::SPLIT | (self.tables.len() - table.len()) as u32
                }
                None => self.list(own),
            };
            if self.owed > 4096 && !self.settle() {
                return None;
            }
        }
        Some(ends)
    }

    /// The parts of a crowded bin, unless most of its triangles are in most of them.
    #[inline]
    fn thinner_parts(
        &self,
        patch: Patch,
        number: usize,
        candidates: &[Candidate],
    ) -> Option<(Patch, Sorted)> {
        let parts = (candidates.len() > self.layout.crowd).then(|| patch.parts(number))??;
        let sorted = Sorted::new(self.records, self.layout, parts, candidates.iter().map(|own| own.triangle));
        (sorted.candidates.len() <= self.layout.growth * candidates.len()).then_some((parts, sorted))
    }

    fn list(&mut self, candidates: &mut [Candidate]) -> u32 {
        if candidates.is_empty() {
            return 0;
        }
        let start = self.lists.len();
        let kind = sheets::write(self.engine, self.records, candidates, &mut self.lists);
        if self.lists[start..] == self.lists[self.latest.clone()] {
            // Charged a little, so that the budget bounds the time of a build as well.
            self.owed += self.latest.len() / 4;
            self.lists.truncate(start);
        } else {
            self.latest = start..self.lists.len();
            self.owed += self.latest.len();
        }
        kind | self.latest.start as u32
    }
}
