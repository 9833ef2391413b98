//! Sorts a bin's triangles into sheets, within which none overlaps another in plan.

use super::cover::Candidate;
use super::{bin, entry};
use crate::math::orient::{Offset, orient};
use crate::mesh::record::Record;
use crate::simd::{Engine, Floats, Mask, Simd, dispatch, set_bits};

/// Only triangles of one group can share a sheet, which bounds both the comparisons and a sheet's length.
const GROUP: usize = 16;
/// Among three bits for each triangle's edges, the first.
const FIRST_EDGES: u64 = 0o1111_1111_1111_1111;

struct Sheet {
    group: usize,
    /// Its triangles, a bit for each of the group.
    members: u32,
    height_range: [f32; 2],
}

/// Appends the list of a bin that is not empty, and gives the bin's kind.
pub(super) fn write(
    engine: Engine,
    records: &[Record],
    candidates: &mut [Candidate],
    lists: &mut Vec<u32>,
) -> u32 {
    let alone = |group: &[Candidate]| overlaps(engine, records, group) == [0; GROUP];
    if candidates.len() == 1 || (candidates.len() <= GROUP && alone(candidates)) {
        write_sheet(candidates, |_| 0, lists);
        return bin::SHEET;
    }
    let height_range = |candidate: &Candidate| records[candidate.triangle as usize].height_range();
    candidates.sort_by(|a, b| height_range(b)[1].total_cmp(&height_range(a)[1]));
    // Each sheet is opened by its highest triangle, so the sheets come highest first.
    let mut sheets: Vec<Sheet> = Vec::new();
    for (group, triangles) in candidates.chunks(GROUP).enumerate() {
        let (overlaps, first) = (overlaps(engine, records, triangles), sheets.len());
        for (member, range) in triangles.iter().map(height_range).enumerate() {
            // The last sheet that has room is the nearest in height.
            match sheets[first..].iter_mut().rfind(|sheet| sheet.members & overlaps[member] == 0) {
                Some(sheet) => {
                    sheet.members |= 1 << member;
                    sheet.height_range[0] = sheet.height_range[0].min(range[0]);
                }
                None => sheets.push(Sheet { group, members: 1 << member, height_range: range }),
            }
        }
    }
    for (number, Sheet { group, members, height_range: [bottom, top] }) in sheets.iter().enumerate() {
        let mut own = [Candidate::default(); GROUP];
        own.iter_mut()
            .zip(set_bits(*members))
            .for_each(|(slot, member)| *slot = candidates[group * GROUP + member]);
        lists.extend([top.to_bits(), bottom.to_bits()]);
        let flags = |member: &Candidate| match sheets.get(number + 1) {
            Some(next) if height_range(member)[0] > next.height_range[1] => entry::MORE | entry::CLEAR,
            Some(_) => entry::MORE,
            None => 0,
        };
        write_sheet(&mut own[..members.count_ones() as usize], flags, lists);
    }
    bin::STACK
}

#[inline]
fn write_sheet(members: &mut [Candidate], flags: impl Fn(&Candidate) -> u32, lists: &mut Vec<u32>) {
    members.sort_unstable_by_key(|member| std::cmp::Reverse(member.coverage.to_bits()));
    let rests = (0..members.len() as u32).rev();
    lists.extend(
        members
            .iter()
            .zip(rests)
            .map(|(member, rest)| member.triangle | rest << entry::REST_SHIFT | flags(member)),
    );
}

/// For each triangle of a group, a bit for each other whose inside it shares. Two convex shapes share none if
/// and only if an edge of one has the other wholly on or outside it.
fn overlaps(engine: Engine, records: &[Record], group: &[Candidate]) -> [u32; GROUP] {
    let record = |member: usize| &records[group[member].triangle as usize];
    let outside = dispatch!(engine, |s| surely_outside(s, records, group));
    let mut overlaps = [0; GROUP];
    for (one, &own) in outside.iter().enumerate().take(group.len()) {
        // The earlier triangles that have no edge with this one outside it.
        let mut open = !(own | own >> 1 | own >> 2) & FIRST_EDGES & ((1 << (3 * one)) - 1);
        while open != 0 {
            let other = open.trailing_zeros() as usize / 3;
            open &= open - 1;
            let (a, b) = (record(one), record(other));
            if outside[other] >> (3 * one) & 7 == 0 && !(edge_separates(a, b) || edge_separates(b, a)) {
                overlaps[one] |= 1 << other;
                overlaps[other] |= 1 << one;
            }
        }
    }
    overlaps
}

fn edge_separates(owner: &Record, other: &Record) -> bool {
    let [a, b, c] = owner.plan;
    [[a, b], [b, c], [c, a]]
        .iter()
        .any(|&[from, to]| other.plan.iter().all(|&corner| orient(from, to, corner) <= 0.0))
}

/// For each triangle, a bit for each of the group's edges that f32 proves it to be on or outside.
#[inline(always)]
fn surely_outside<S: Simd>(s: S, records: &[Record], group: &[Candidate]) -> [u64; GROUP] {
    let plans = || group.iter().map(|member| &records[member.triangle as usize].plan);
    let mut ends = [[[0.0; 3]; GROUP]; 4];
    for (member, [a, b, c]) in plans().enumerate().take(GROUP) {
        for axis in 0..2 {
            ends[axis][member] = [a[axis], b[axis], c[axis]];
            ends[2 + axis][member] = [b[axis], c[axis], a[axis]];
        }
    }
    let [from_x, from_z, to_x, to_z] = ends.each_ref().map(|lane| lane.as_flattened());
    let mut outside = [0; GROUP];
    for at in s.vectors(3 * group.len()) {
        let (from, to) = ([s.load(from_x, at), s.load(from_z, at)], [s.load(to_x, at), s.load(to_z, at)]);
        for (bits, plan) in outside.iter_mut().zip(plans()) {
            let mut all = !s.mask(0);
            for corner in plan {
                let corner = [s.splat(corner[0]), s.splat(corner[1])];
                let shared = (corner[0].eq(from[0]) & corner[1].eq(from[1]))
                    | (corner[0].eq(to[0]) & corner[1].eq(to[1]));
                let side = Offset::between(corner, from).cross(Offset::between(corner, to));
                all = all & (shared | side.surely_negative());
            }
            *bits |= u64::from(all.bits()) << at;
        }
    }
    outside
}
