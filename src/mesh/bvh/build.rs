//! Builds the tree: binary splits from the top down, collapsed into wide nodes on the way back up.

use std::ops::Range;

use bytemuck::Zeroable;

use super::split::{Aabb, Item, split};
use super::tree::{Bvh, FAN, LEAF, Leaf, Node};
use crate::geometry::ROUNDING;
use crate::ids::NO_INDEX;
use crate::mesh::record::Record;
use crate::mesh::threads::Threads;
use crate::simd::large_vec;

/// The fewest triangles that are worth a thread.
const PIECE: usize = 1 << 14;

struct Child {
    aabb: Aabb,
    content: Content,
}

enum Content {
    /// A run of the items.
    Leaf(Range<usize>),
    Node(Vec<Child>),
}

impl Bvh {
    /// `None` if the memory cannot be allocated.
    pub(in crate::mesh) fn new(records: &[Record], threads: Threads) -> Option<Self> {
        let mut items = large_vec(records.len())?;
        items.extend((0..).zip(records).map(|(triangle, record)| Item::new(triangle, record)));
        let mut root = Vec::new();
        if !items.is_empty() {
            gather(&mut items, records, 0, 0, threads, &mut root);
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

/// Appends at most [`FAN`] children that hold the items between them. `first` is where the items start in the
/// whole list, and `depth` counts the splits so far.
fn gather(
    items: &mut [Item],
    records: &[Record],
    first: usize,
    depth: usize,
    threads: Threads,
    children: &mut Vec<Child>,
) {
    let len = items.len();
    if len <= FAN {
        let aabb = pad(items.iter().map(|item| item.aabb(records)).fold(Aabb::EMPTY, Aabb::union));
        return children.push(Child { aabb, content: Content::Leaf(first..first + len) });
    }
    let cut = split(items, records, depth);
    let ((front, back), start) = (items.split_at_mut(cut), children.len());
    let mut middle;
    if len < PIECE {
        gather(front, records, first, depth + 1, threads, children);
        middle = children.len();
        gather(back, records, first + cut, depth + 1, threads, children);
    } else {
        let parts = threads.map(vec![(front, first), (back, first + cut)], |(items, first)| {
            let mut part = Vec::new();
            gather(items, records, first, depth + 1, threads, &mut part);
            part
        });
        middle = start + parts[0].len();
        children.extend(parts.into_iter().flatten());
    }
    // Too many children for one node: those of the fuller side become a node of their own, over half full.
    while children.len() - start > FAN {
        let side =
            if middle - start >= children.len() - middle { start..middle } else { middle..children.len() };
        let inner: Vec<_> = children.drain(side.clone()).collect();
        let aabb = inner.iter().map(|child| child.aabb).fold(Aabb::EMPTY, Aabb::union);
        children.insert(side.start, Child { aabb, content: Content::Node(inner) });
        middle = if side.start == start { start + 1 } else { middle };
    }
}

/// Grows a leaf's box by the errors that the slab test has no margin for, which saves it work at every node.
fn pad(Aabb { min, max }: Aabb) -> Aabb {
    // The exact test's rounding, as far as it follows a triangle's size.
    let exact_test = (max - min).element_sum() * (4.0 * ROUNDING) as f32;
    // The rounding to f32 of an origin near the box, and that of the padding itself.
    let origin = min.abs().max(max.abs()) * (2.0 * f32::EPSILON);
    // A line so nearly parallel to an axis that its rate overflows drifts by less than this, across any mesh.
    let padding = origin + exact_test + 1e-15;
    Aabb { min: min - padding, max: max + padding }
}

/// Appends a node and all below it, and gives the most nodes on a path down from it.
fn flatten(children: Vec<Child>, nodes: &mut Vec<Node>, runs: &mut Vec<Range<usize>>) -> usize {
    let (own, mut deepest) = (nodes.len(), 0);
    nodes.push(Node { planes: [[[f32::INFINITY; FAN], [f32::NEG_INFINITY; FAN]]; 3], children: [0; FAN] });
    for (slot, Child { aabb, content }) in children.into_iter().enumerate() {
        for (axis, [least, greatest]) in nodes[own].planes.iter_mut().enumerate() {
            (least[slot], greatest[slot]) = (aabb.min[axis], aabb.max[axis]);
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
        for (slot, item) in items.iter().enumerate() {
            self.triangles[slot] = item.triangle;
            for (corner, position) in records[item.triangle as usize].corners().into_iter().enumerate() {
                for (coordinates, value) in self.coordinates.iter_mut().zip(position) {
                    coordinates[corner][slot] = value;
                }
            }
        }
    }
}
