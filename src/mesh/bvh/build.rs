//! Splits the triangles from the top down, and gathers the parts into wide nodes on the way back up.

use std::ops::Range;

use bytemuck::Zeroable;

use super::split::{Hull, Item, split};
use super::tree::{Bvh, FAN, LEAF, Leaf, Node};
use crate::geometry::ray::ROUNDING;
use crate::ids::NO_INDEX;
use crate::mesh::record::Record;
use crate::mesh::threads::Threads;
use crate::simd::large_vec;

/// Triangles that are worth a thread.
const PIECE: usize = 1 << 14;

struct Child {
    hull: Hull,
    content: Content,
}

enum Content {
    /// A run of the items.
    Leaf(Range<usize>),
    Node(Vec<Child>),
}

impl Bvh {
    /// `None` if the memory is not to be had.
    pub(in crate::mesh) fn new(records: &[Record], threads: Threads) -> Option<Self> {
        let mut items = large_vec(records.len())?;
        items.extend((0..).zip(records).map(|(triangle, record)| Item::new(triangle, record)));
        let mut root = Vec::new();
        if !items.is_empty() {
            gather(&mut items, 0, 0, threads, &mut root);
        }
        let (mut nodes, mut runs) = (Vec::new(), Vec::new());
        let depth = flatten(root, &mut nodes, &mut runs);
        let mut bvh = Self { nodes: large_vec(nodes.len())?, leaves: large_vec(runs.len())?, depth };
        bvh.nodes.extend(nodes);
        bvh.leaves.resize(runs.len(), Leaf::zeroed());
        let pieces = bvh.leaves.chunks_mut(PIECE / FAN).zip(runs.chunks(PIECE / FAN)).collect();
        threads.map(pieces, |(leaves, runs)| {
            for (leaf, run) in leaves.iter_mut().zip(runs) {
                leaf.fill(&items[run.clone()], records);
            }
        });
        Some(bvh)
    }
}

/// Appends at most [`FAN`] children that hold the items, the first of which is item `first` of all.
fn gather(items: &mut [Item], first: usize, depth: usize, threads: Threads, children: &mut Vec<Child>) {
    let len = items.len();
    if len <= FAN {
        let Hull { min, max } = items.iter().map(Item::hull).fold(Hull::EMPTY, Hull::union);
        // The exact test's rounding that follows a triangle's size. A search allows for what follows its distance.
        let slack = (max - min).element_sum() * (4.0 * ROUNDING) as f32;
        let hull = Hull { min: min - slack, max: max + slack };
        return children.push(Child { hull, content: Content::Leaf(first..first + len) });
    }
    let cut = split(items, depth);
    let ((front, back), start) = (items.split_at_mut(cut), children.len());
    let mut middle;
    if len < PIECE {
        gather(front, first, depth + 1, threads, children);
        middle = children.len();
        gather(back, first + cut, depth + 1, threads, children);
    } else {
        let parts = threads.map(vec![(front, first), (back, first + cut)], |(items, first)| {
            let mut part = Vec::new();
            gather(items, first, depth + 1, threads, &mut part);
            part
        });
        middle = start + parts[0].len();
        children.extend(parts.into_iter().flatten());
    }
    // The fuller side becomes a node first, so nearly every node is over half full.
    while children.len() - start > FAN {
        let side =
            if middle - start >= children.len() - middle { start..middle } else { middle..children.len() };
        let inner: Vec<_> = children.drain(side.clone()).collect();
        let hull = inner.iter().map(|child| child.hull).fold(Hull::EMPTY, Hull::union);
        children.insert(side.start, Child { hull, content: Content::Node(inner) });
        middle = if side.start == start { start + 1 } else { middle };
    }
}

/// Appends a node and all below it, and gives the most nodes on a path down from it.
fn flatten(children: Vec<Child>, nodes: &mut Vec<Node>, runs: &mut Vec<Range<usize>>) -> usize {
    let (own, mut deepest) = (nodes.len(), 0);
    nodes.push(Node { planes: [[[f32::INFINITY; FAN], [f32::NEG_INFINITY; FAN]]; 3], children: [0; FAN] });
    for (slot, Child { hull, content }) in children.into_iter().enumerate() {
        for (axis, [least, greatest]) in nodes[own].planes.iter_mut().enumerate() {
            (least[slot], greatest[slot]) = (hull.min[axis], hull.max[axis]);
        }
        match content {
            Content::Leaf(run) => {
                nodes[own].children[slot] = LEAF | runs.len() as u32;
                runs.push(run);
            }
            Content::Node(inner) => {
                nodes[own].children[slot] = nodes.len() as u32;
                deepest = deepest.max(flatten(inner, nodes, runs));
            }
        }
    }
    deepest + 1
}

impl Leaf {
    fn fill(&mut self, items: &[Item], records: &[Record]) {
        self.triangles = [NO_INDEX; FAN];
        for (lane, item) in items.iter().enumerate() {
            self.triangles[lane] = item.triangle;
            for (corner, position) in records[item.triangle as usize].corners().into_iter().enumerate() {
                for (coordinates, value) in self.coordinates.iter_mut().zip(position) {
                    coordinates[corner][lane] = value;
                }
            }
        }
    }
}
