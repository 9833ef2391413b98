//! Finds a mesh's solids and undersides.
//!
//! Winding alone cannot tell an underside, since a sheet of ground may be wound either way. So triangles are
//! joined across their edges into *shells*. A face that looks down is an underside if its shell is
//! consistently wound, and encloses the space just above the face.

use super::cover::covered;
use super::record::Record;
use super::threads::Threads;
use super::weld::{Welded, key, leader};
use crate::math::{sorted_pairs, widen};

/// The shell has an edge with a face on one side only.
const OPEN: u8 = 1;
/// The shell has neighbours that are wound against each other.
const INCONSISTENT: u8 = 2;
const LOOKS_UP: u8 = 4;
const LOOKS_DOWN: u8 = 8;

/// Whether some faces look up and some down, as those of any solid do.
pub(super) fn is_two_sided(records: &[Record]) -> bool {
    records.iter().any(Record::faces_down) && records.iter().any(Record::faces_up)
}

/// Marks the solids, and takes the undersides from the floors. Only objects that may hold floors play a part.
pub(super) fn classify(records: &mut [Record], welded: &Welded, threads: Threads) {
    let (shell_of, traits) = find_shells(records, welded);
    let shell_of = |triangle: &u32| shell_of[*triangle as usize] as usize;
    let wanted = (0..records.len() as u32)
        .filter(|triangle| traits[shell_of(triangle)] & !OPEN == LOOKS_UP | LOOKS_DOWN);
    let triangles: Vec<u32> = sorted_pairs(wanted.map(|triangle| (shell_of(&triangle) as u32, triangle)))
        .map(|pair| pair.1)
        .collect();
    let shells: Vec<&[u32]> = triangles.chunk_by(|a, b| shell_of(a) == shell_of(b)).collect();
    for &shell in &shells {
        if traits[shell_of(&shell[0])] & OPEN == 0 && signed_volume(records, shell) > 0.0 {
            shell.iter().for_each(|&triangle| records[triangle as usize].mark(Record::SOLID));
        }
    }
    let found = threads.map(shells, |shell| (shell, covered(records, shell)));
    for (shell, undersides) in found.into_iter().filter(|(_, undersides)| !undersides.is_empty()) {
        shell.iter().for_each(|&triangle| records[triangle as usize].mark(Record::OVERHANGING));
        undersides.into_iter().for_each(|triangle| records[triangle as usize].clear_floor());
    }
}

/// Union-find over shared edges. Gives each triangle's shell, as the number of its first triangle, and the
/// traits of each shell under that number.
fn find_shells(records: &[Record], welded: &Welded) -> (Vec<u32>, Vec<u8>) {
    let mut leaders: Vec<u32> = (0..records.len() as u32).collect();
    let looks =
        |record: &Record| u8::from(record.faces_up()) * LOOKS_UP + u8::from(record.faces_down()) * LOOKS_DOWN;
    let mut traits: Vec<u8> = records.iter().map(looks).collect();
    // The far end, the direction and the triangle of each half-edge at one vertex.
    let mut half_edges: Vec<([u32; 3], i32, u32)> = Vec::new();
    for vertex in 0..welded.vertex_count() {
        half_edges.clear();
        for &corner in welded.corners_at(vertex) {
            let record = &records[corner as usize / 4];
            let place = |step: u32| key(record.corner((corner % 4 + step) as usize % 3));
            let (here, outward) = (place(0), if record.faces_up() { -1 } else { 1 });
            for (end, direction) in [(place(1), outward), (place(2), -outward)] {
                // Each edge is taken from its lesser end.
                if here < end && record.has(Record::NAMED) {
                    half_edges.push((end, direction, corner / 4));
                }
            }
        }
        half_edges.sort_unstable_by_key(|&(end, ..)| end);
        for edge in half_edges.chunk_by(|a, b| a.0 == b.0) {
            // Half-edges cancel in pairs, however many solids share the edge.
            let (first, unpaired) = (edge[0].2, edge.iter().map(|half| half.1).sum::<i32>());
            traits[first as usize] |= [0, OPEN, INCONSISTENT][unpaired.unsigned_abs().min(2) as usize];
            for &(.., other) in &edge[1..] {
                let [a, b] = [first, other].map(|triangle| leader(&mut leaders, triangle));
                leaders[a.max(b) as usize] = a.min(b);
            }
        }
    }
    for triangle in 0..records.len() {
        leaders[triangle] = leader(&mut leaders, triangle as u32);
        traits[leaders[triangle] as usize] |= traits[triangle];
    }
    (leaders, traits)
}

/// Six times the volume of a closed shell, by the divergence theorem: positive if its faces look out.
fn signed_volume(records: &[Record], shell: &[u32]) -> f64 {
    let apex = widen(records[shell[0] as usize].corner(0));
    let tetrahedron = |&triangle: &u32| {
        let [a, b, c] = records[triangle as usize].corners().map(|corner| widen(corner) - apex);
        a.dot(b.cross(c))
    };
    shell.iter().map(tetrahedron).sum()
}
