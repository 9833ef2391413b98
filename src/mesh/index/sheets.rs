//! Sorts a bin's triangles into sheets, within which none overlaps another in plan.

use super::cover::Candidate;
use super::{Record, bin, entry};
use crate::simd::orient::{Offset, orient};
use crate::simd::{Engine, Floats, Mask, Simd, dispatch, set_bits};

/// Only triangles of one group can share a sheet, which bounds both the comparisons and a sheet's length.
const GROUP: usize = 16;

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
    let mut triangles = [0; GROUP];
    triangles.iter_mut().zip(group).for_each(|(slot, candidate)| *slot = candidate.triangle);
    let triangles = &triangles[..group.len()];
    let apart = dispatch!(engine, |s| surely_apart(s, records, triangles));
    let mut overlaps = [0; GROUP];
    for (one, &own) in apart.iter().enumerate().take(group.len()) {
        for other in set_bits(!own & ((1 << one) - 1)).filter(|&other| apart[other] >> one & 1 == 0) {
            let (a, b) = (&records[triangles[one] as usize], &records[triangles[other] as usize]);
            if !(edge_separates(a, b) || edge_separates(b, a)) {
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

/// For each triangle, a bit for each that f32 proves to be on or outside one of its edges.
#[inline(always)]
fn surely_apart<S: Simd>(s: S, records: &[Record], triangles: &[u32]) -> [u32; GROUP] {
    let mut apart = [0; GROUP];
    for at in s.vectors(triangles.len()) {
        let first = s.load_int(triangles, at) * Record::FLOATS;
        let [[ax, az, bx, bz], [cx, cz, ..]] = s.gather_records(bytemuck::must_cast_slice(records), first);
        for (bits, &triangle) in apart.iter_mut().zip(triangles) {
            let [a, b, c] = records[triangle as usize].plan;
            for [from, to] in [[a, b], [b, c], [c, a]] {
                let (from, to) = ([s.splat(from[0]), s.splat(from[1])], [s.splat(to[0]), s.splat(to[1])]);
                let mut outside = !s.mask(0);
                for corner in [[ax, az], [bx, bz], [cx, cz]] {
                    let shared = (corner[0].eq(from[0]) & corner[1].eq(from[1]))
                        | (corner[0].eq(to[0]) & corner[1].eq(to[1]));
                    let side = Offset::between(corner, from).cross(Offset::between(corner, to));
                    outside = outside & (shared | side.surely_negative());
                }
                *bits |= outside.bits() << at;
            }
        }
    }
    apart
}
