//! The node graphs of .x, .3ds, COLLADA and glTF, flattened without recursion and only after their size is known.

use glam::DAffine3;

use super::context::{Parsed, malformed};
use super::{FileError, FileErrorKind, Options, memory};

/// How many more nodes there may be after instancing than before.
pub(crate) const MAX_INSTANCES: u64 = 4_000_000;

#[derive(Default)]
pub(crate) struct Node {
    pub name: String,
    /// From this node to its parent.
    pub transform: DAffine3,
    /// Indices into the reader's own list of shapes.
    pub shapes: Vec<usize>,
    /// Indices of nodes. One node may be the child of several.
    pub children: Vec<usize>,
    /// Whether the reader made this node up to place a shape, so that it is no level of nesting.
    pub is_holder: bool,
}

/// One appearance of a shape.
pub(crate) struct Instance<'a> {
    pub shape: usize,
    pub transform: DAffine3,
    pub node: &'a Node,
    /// The name of the node, or of its nearest ancestor that has one.
    pub inherited_name: &'a str,
}

/// What a node holds, with all below it.
#[derive(Clone, Copy, Default)]
struct Load {
    triangles: u64,
    instances: u64,
    depth: usize,
}

impl Load {
    fn and(self, other: Self) -> Self {
        Self {
            triangles: self.triangles.saturating_add(other.triangles),
            instances: self.instances.saturating_add(other.instances),
            depth: self.depth.max(other.depth),
        }
    }
}

pub(crate) fn too_many_instances() -> Box<FileError> {
    FileError::new(FileErrorKind::Limit, format!("instancing is beyond the limit of {MAX_INSTANCES} copies"))
}

/// Hands every instance below `roots` to `visit`, in the file's order. Shape `i` has `triangle_counts[i]`.
pub(crate) fn flatten(
    mut nodes: Vec<Node>,
    roots: &[usize],
    triangle_counts: &[u64],
    options: &Options,
    mut visit: impl FnMut(Instance) -> Parsed<()>,
) -> Parsed<()> {
    let total = measure_and_prune(&mut nodes, roots, triangle_counts)?;
    options.check_depth(total.depth)?;
    options.check_triangles(total.triangles)?;
    if total.instances > MAX_INSTANCES + (nodes.len() + triangle_counts.len()) as u64 {
        return Err(too_many_instances());
    }
    let mut pending = memory::collect(roots.iter().rev().map(|&root| (root, DAffine3::IDENTITY, "")))?;
    while let Some((index, parent, parent_name)) = pending.pop() {
        let node = &nodes[index];
        let transform = parent * node.transform;
        let inherited_name = if node.name.is_empty() { parent_name } else { &node.name };
        node.shapes
            .iter()
            .try_for_each(|&shape| visit(Instance { shape, transform, node, inherited_name }))?;
        memory::extend(
            &mut pending,
            node.children.iter().rev().map(|&child| (child, transform, inherited_name)),
        )?;
    }
    Ok(())
}

/// Visits each node once, and drops the shapes and children that hold no triangle.
fn measure_and_prune(nodes: &mut [Node], roots: &[usize], triangle_counts: &[u64]) -> Parsed<Load> {
    let mut entered = memory::filled(false, nodes.len())?;
    let mut loads: Vec<Option<Load>> = memory::filled(None, nodes.len())?;
    // All nodes, not just the roots: a cycle that no root leads to would drop its shapes in silence.
    let mut pending = memory::collect((0..nodes.len()).map(|node| (node, false)))?;
    while let Some((index, is_leaving)) = pending.pop() {
        let node = &mut nodes[index];
        if is_leaving {
            let below = sum(&node.children, &loads);
            node.children.retain(|&child| loads[child].is_some_and(|load| load.triangles > 0));
            node.shapes.retain(|&shape| triangle_counts[shape] > 0);
            let own = |&shape: &usize| Load { triangles: triangle_counts[shape], instances: 1, depth: 0 };
            let load = node.shapes.iter().map(own).fold(below, Load::and);
            let itself = Load {
                triangles: 0,
                instances: (load.triangles > 0).into(),
                depth: below.depth + usize::from(!node.is_holder),
            };
            loads[index] = Some(load.and(itself));
        } else if !std::mem::replace(&mut entered[index], true) {
            pending.push((index, true));
            memory::extend(&mut pending, node.children.iter().map(|&child| (child, false)))?;
        } else if loads[index].is_none() {
            return Err(malformed(format!("node {index} ({:?}) contains itself", node.name)));
        }
    }
    Ok(sum(roots, &loads))
}

fn sum(indices: &[usize], loads: &[Option<Load>]) -> Load {
    indices.iter().filter_map(|&index| loads[index]).fold(Load::default(), Load::and)
}
