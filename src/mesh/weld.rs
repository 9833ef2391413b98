//! Finds the corners that share a position.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::record::Record;
use super::source::Source;
use super::threads::Threads;
use crate::batch::chunks;

/// Vertices that one thread takes at a time.
const PIECE: usize = 1 << 14;

/// The bits of a position, the same for both zeros.
#[inline]
pub(super) fn key([x, y, z]: [f32; 3]) -> [u32; 3] {
    [(x + 0.0).to_bits(), (y + 0.0).to_bits(), (z + 0.0).to_bits()]
}

#[inline]
pub(super) fn hash([x, y, z]: [u32; 3], seed: u64) -> u64 {
    let mix = |value: u64| (value ^ value >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(seed ^ (u64::from(x) << 32 | u64::from(z))) ^ u64::from(y))
}

pub(super) fn pieces(count: usize) -> Vec<Range<usize>> {
    chunks(count, PIECE).collect()
}

/// For each vertex, the corners at it in rising order: four times a triangle's number, plus the corner's
/// place in its record. Of vertices with one position, any one has all the corners.
pub(super) struct Welded {
    starts: Vec<u32>,
    corners: Vec<u32>,
}

impl Welded {
    pub(super) fn new(sources: &[Source<'_>], records: &[Record], threads: Threads) -> Self {
        // Objects often share one list of positions.
        let (mut lists, mut positions) = (HashMap::new(), Vec::new());
        let mut first_vertex = |source: &Source<'_>| {
            *lists.entry(source.positions.as_ptr_range()).or_insert_with(|| {
                positions.extend_from_slice(&source.positions);
                positions.len() - source.positions.len()
            })
        };
        let firsts: Vec<usize> = sources.iter().map(&mut first_vertex).collect();
        let vertices = weld(&positions, threads);
        drop(positions);

        let for_each_corner = |visit: &mut dyn FnMut([usize; 3], u32)| {
            let given = sources.iter().zip(&firsts).flat_map(|(source, first)| {
                source.triangles.iter().map(move |indices| indices.map(|index| first + index as usize))
            });
            for (([a, b, c], record), triangle) in given.zip(records).zip(0..) {
                let own = if record.faces_up() { [a, c, b] } else { [a, b, c] };
                visit(own.map(|vertex| vertices[vertex] as usize), 4 * triangle);
            }
        };
        // A counting sort, in which `starts[vertex + 1]` moves from the start of a vertex's corners to their
        // end.
        let mut starts = vec![0_u32; vertices.len() + 2];
        for_each_corner(&mut |own, _| own.iter().for_each(|vertex| starts[vertex + 2] += 1));
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut corners = vec![0; starts.pop().unwrap_or(0) as usize];
        for_each_corner(&mut |own, first| {
            for (vertex, corner) in own.into_iter().zip(first..) {
                corners[starts[vertex + 1] as usize] = corner;
                starts[vertex + 1] += 1;
            }
        });
        Self { starts, corners }
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn corners_at(&self, vertex: usize) -> &[u32] {
        &self.corners[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}

/// For each vertex, the one that stands for its position. Which one that is varies, and changes no result.
fn weld(positions: &[[f32; 3]], threads: Threads) -> Vec<u32> {
    let bits = (2 * positions.len()).next_power_of_two().ilog2().max(1);
    // One more than a vertex's number, or zero.
    let table: Vec<AtomicU32> = (0..1_usize << bits).map(|_| AtomicU32::new(0)).collect();
    // So that no file can be made to collide.
    let seed = RandomState::new().hash_one(0);
    let find = |vertex: usize| {
        let own = key(positions[vertex]);
        let mut at = (hash(own, seed) >> (64 - bits)) as usize;
        loop {
            match table[at].compare_exchange(0, vertex as u32 + 1, Relaxed, Relaxed) {
                Ok(_) => return vertex as u32,
                Err(other) if key(positions[other as usize - 1]) == own => return other - 1,
                Err(_) => at = (at + 1) & (table.len() - 1),
            }
        }
    };
    threads.map(pieces(positions.len()), |piece| piece.map(find).collect::<Vec<_>>()).concat()
}

/// Union-find with path halving: the member that stands for a member's group.
pub(super) fn leader(leaders: &mut [u32], mut member: u32) -> u32 {
    while leaders[member as usize] != member {
        leaders[member as usize] = leaders[leaders[member as usize] as usize];
        member = leaders[member as usize];
    }
    member
}
