//! Sorts a bin's triangles into sheets, within which none overlaps another in plan, and writes its list.

use std::ops::Range;

use super::cover::Candidate;
use super::storage::{bin, entry};
use crate::math::orient::{Offset, orient};
use crate::math::{ordered, sorted_pairs};
use crate::mesh::record::Record;
use crate::simd::{Engine, Floats, Mask, Simd, dispatch, set_bits};

/// Only triangles of one group can share a sheet, which bounds both the comparisons and a sheet's length.
const GROUP: usize = entry::MOST;
/// Among three bits for each triangle's edges, the first.
const FIRST_EDGES: u64 = 0o1111_1111_1111_1111;

struct Sheet {
    group: usize,
    /// Its triangles, a bit for each of the group.
    members: u32,
    height_range: [f32; 2],
}

/// The lists of some bins, one after another.
pub(super) struct Lists {
    pub(super) words: Vec<u32>,
    /// The latest list, which the next bin shares if its own is the same.
    latest: Range<usize>,
    sheets: Vec<Sheet>,
    engine: Engine,
}

impl Lists {
    pub(super) fn new(words: Vec<u32>) -> Self {
        Self { words, latest: 0..0, sheets: Vec::new(), engine: Engine::best() }
    }

    /// Appends a bin's list, and gives the bin's word.
    pub(super) fn add(&mut self, records: &[Record], candidates: &mut [Candidate]) -> u32 {
        if candidates.is_empty() {
            return 0;
        }
        let start = self.words.len();
        let kind = if let [only] = candidates {
            self.words.push(only.triangle);
            bin::SHEET
        } else {
            dispatch!(self.engine, |s| self.write(s, records, candidates))
        };
        if self.words[start..].iter().eq(&self.words[self.latest.clone()]) {
            self.words.truncate(start);
        } else {
            self.latest = start..self.words.len();
        }
        kind | self.latest.start as u32
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, s: S, records: &[Record], candidates: &mut [Candidate]) -> u32 {
        let height_range = |candidate: &Candidate| records[candidate.triangle as usize].height_range();
        let is_one_group = candidates.len() <= GROUP;
        if !is_one_group {
            let given = candidates.to_vec();
            let depths = given.iter().map(|candidate| i32::MAX.abs_diff(ordered(height_range(candidate)[1])));
            for (candidate, (_, at)) in candidates.iter_mut().zip(sorted_pairs(depths.zip(0..))) {
                *candidate = given[at as usize];
            }
        }
        self.sheets.clear();
        for (number, group) in candidates.chunks_mut(GROUP).enumerate() {
            sort_by_coverage(group);
            let overlaps = overlaps(s, records, group);
            if is_one_group && overlaps == [0; GROUP] {
                let rests = (0..group.len() as u32).rev();
                self.words.extend(
                    group.iter().zip(rests).map(|(own, rest)| own.triangle | rest << entry::REST_SHIFT),
                );
                return bin::SHEET;
            }
            // Greedy colouring, highest triangle first. So each sheet is opened by its highest, and they come
            // in order.
            let (mut ranges, mut tops) = ([[0.0; 2]; GROUP], [0; GROUP]);
            for (member, candidate) in group.iter().enumerate() {
                ranges[member] = height_range(candidate);
                tops[member] = ordered(ranges[member][1]);
            }
            let first = self.sheets.len();
            for &member in &descending(&tops, group.len())[..group.len()] {
                let (member, range) = (usize::from(member), ranges[usize::from(member)]);
                // The last sheet that has room is the nearest in height.
                match self.sheets[first..].iter_mut().rfind(|sheet| sheet.members & overlaps[member] == 0) {
                    Some(sheet) => {
                        sheet.members |= 1 << member;
                        sheet.height_range[0] = sheet.height_range[0].min(range[0]);
                    }
                    None => {
                        self.sheets.push(Sheet { group: number, members: 1 << member, height_range: range })
                    }
                }
            }
        }
        for (number, Sheet { group, members, height_range: [bottom, top] }) in self.sheets.iter().enumerate()
        {
            self.words.extend([top.to_bits(), bottom.to_bits()]);
            let mut rest = members.count_ones();
            for candidate in set_bits(*members).map(|member| &candidates[group * GROUP + member]) {
                let flags = self.sheets.get(number + 1).map_or(0, |next| {
                    entry::MORE
                        | (u32::from(height_range(candidate)[0] > next.height_range[1]) * entry::CLEAR)
                });
                rest -= 1;
                self.words.push(candidate.triangle | rest << entry::REST_SHIFT | flags);
            }
        }
        bin::STACK
    }
}

/// The places of the first `len` keys, greatest first. A rank sort: counting has no branches to mispredict,
/// which on so few keys cost more than the comparisons.
#[inline(always)]
fn descending(keys: &[i32; GROUP], len: usize) -> [u8; GROUP] {
    let (mut ranks, mut order) = ([0; GROUP], [0; GROUP]);
    for (place, &key) in (0..).zip(&keys[..len]) {
        for (other, (rank, &own)) in (0..).zip(ranks.iter_mut().zip(keys)) {
            *rank += i32::from((key > own) | ((key == own) & (place < other)));
        }
    }
    (0..).zip(&ranks[..len]).for_each(|(place, &rank)| order[rank as usize % GROUP] = place);
    order
}

#[inline(always)]
fn sort_by_coverage(group: &mut [Candidate]) {
    let (mut keys, mut copy) = ([0; GROUP], [Candidate::default(); GROUP]);
    for (member, candidate) in group.iter().enumerate() {
        (keys[member], copy[member]) = (ordered(candidate.coverage), *candidate);
    }
    let order = descending(&keys, group.len());
    group.iter_mut().zip(order).for_each(|(slot, member)| *slot = copy[usize::from(member)]);
}

/// For each triangle of a group, a bit for each other whose inside it shares. By the separating axis theorem,
/// two share none if and only if an edge of one has the other wholly on or outside it.
#[inline(always)]
fn overlaps<S: Simd>(s: S, records: &[Record], group: &[Candidate]) -> [u32; GROUP] {
    let record = |member: usize| &records[group[member].triangle as usize];
    let (mut overlaps, [surely, perhaps]) = ([0; GROUP], outside_edges(s, records, group));
    for (one, own) in surely.into_iter().enumerate().take(group.len()) {
        // The earlier triangles that have no edge with this one surely outside it.
        let mut open = !(own | own >> 1 | own >> 2) & FIRST_EDGES & ((1 << (3 * one)) - 1);
        while open != 0 {
            let other = open.trailing_zeros() as usize / 3;
            open &= open - 1;
            let mut apart = surely[other] >> (3 * one) & 7 != 0;
            if !apart & ((perhaps[other] >> (3 * one) | perhaps[one] >> (3 * other)) & 7 != 0) {
                apart =
                    edge_separates(record(one), record(other)) || edge_separates(record(other), record(one));
            }
            overlaps[one] |= u32::from(!apart) << other;
            overlaps[other] |= u32::from(!apart) << one;
        }
    }
    overlaps
}

/// For each triangle, a bit for each of the group's edges that f32 proves it to be on or outside, and a bit
/// for each of which f32 cannot rule that out. The edges are in the lanes.
#[inline(always)]
fn outside_edges<S: Simd>(s: S, records: &[Record], group: &[Candidate]) -> [[u64; GROUP]; 2] {
    let plans = || group.iter().map(|member| &records[member.triangle as usize].plan);
    let mut ends = [[[0.0; 3]; GROUP]; 4];
    for (member, [a, b, c]) in plans().enumerate().take(GROUP) {
        for axis in 0..2 {
            ends[axis][member] = [a[axis], b[axis], c[axis]];
            ends[2 + axis][member] = [b[axis], c[axis], a[axis]];
        }
    }
    let load = |end: usize| ends[end].as_flattened();
    let [mut surely, mut perhaps] = [[0; GROUP]; 2];
    for at in s.vectors(3 * group.len()) {
        let (from, to) =
            ([s.load(load(0), at), s.load(load(1), at)], [s.load(load(2), at), s.load(load(3), at)]);
        for ((surely, perhaps), plan) in surely.iter_mut().zip(&mut perhaps).zip(plans()) {
            let (mut all_outside, mut any_inside) = (!s.mask(0), s.mask(0));
            for corner in plan {
                let corner = [s.splat(corner[0]), s.splat(corner[1])];
                let shared = (corner[0].eq(from[0]) & corner[1].eq(from[1]))
                    | (corner[0].eq(to[0]) & corner[1].eq(to[1]));
                let side = Offset::between(corner, from).cross(Offset::between(corner, to));
                all_outside = all_outside & (shared | side.surely_negative());
                any_inside = any_inside | side.surely_positive();
            }
            *surely |= u64::from(all_outside.bits()) << at;
            *perhaps |= u64::from((!any_inside).bits()) << at;
        }
    }
    [surely, perhaps]
}

/// The exact test, for corners on or very near an edge.
fn edge_separates(owner: &Record, other: &Record) -> bool {
    let [a, b, c] = owner.plan;
    [[a, b], [b, c], [c, a]]
        .iter()
        .any(|&[from, to]| other.plan.iter().all(|&corner| orient(from, to, corner) <= 0.0))
}
