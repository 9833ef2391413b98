//! A mesh in its default pose: with its morph targets blended by their weights, and then skinned.

use glam::{DAffine3, DMat4, DVec3};

use super::accessor::{Accessors, Elements};
use super::document::{Document, Primitive, element};
use crate::context::{Parsed, malformed};
use crate::scene::Node;
use crate::{FileError, FileErrorKind, memory};

/// Each is read for each vertex, so with no limit a small file could take quadratic time.
const MOST_TARGETS: usize = 1024;

/// How one node bends its mesh.
pub(super) struct Pose<'a> {
    pub weights: &'a [f64],
    /// For each joint, from the bind pose to the world.
    pub joints: Option<&'a [DAffine3]>,
}

/// Each node's transform to the world. It ends on cycles too, which are refused later.
fn world_transforms(nodes: &[Node]) -> Parsed<Vec<DAffine3>> {
    let (mut has_parent, mut is_done) =
        (memory::filled(false, nodes.len())?, memory::filled(false, nodes.len())?);
    nodes.iter().flat_map(|node| &node.children).for_each(|&child| has_parent[child] = true);
    let mut world = memory::collect(nodes.iter().map(|node| node.transform))?;
    let mut pending = memory::try_collect((0..nodes.len()).filter(|&node| !has_parent[node]).map(Ok))?;
    while let Some(parent) = pending.pop() {
        for &child in &nodes[parent].children {
            if !std::mem::replace(&mut is_done[child], true) {
                world[child] = world[parent] * world[child];
                memory::push(&mut pending, child)?;
            }
        }
    }
    Ok(world)
}

/// The [`Pose::joints`] of each skin. An error counts only if the skin is used.
pub(super) fn skins(
    document: &Document,
    nodes: &[Node],
    accessors: &Accessors,
) -> Parsed<Vec<Parsed<Vec<DAffine3>>>> {
    let world = if document.skins.is_empty() { Vec::new() } else { world_transforms(nodes)? };
    memory::collect(document.skins.iter().map(|skin| {
        let inverses = skin.inverse_bind_matrices.map(|accessor| accessors.matrices(accessor)).transpose()?;
        if inverses.as_ref().is_some_and(|inverses| (inverses.count as usize) < skin.joints.len()) {
            return Err(malformed("a skin has fewer matrices than joints"));
        }
        let joint = |(&node, index): (&usize, u32)| {
            let inverse =
                inverses.as_ref().map_or(DMat4::IDENTITY, |all| DMat4::from_cols_array(&all.vector(index)));
            Ok(*element(&world, node, "node")? * DAffine3::from_mat4(inverse))
        };
        memory::try_collect(skin.joints.iter().zip(0..).map(joint))
    }))
}

impl Pose<'_> {
    /// `None` if the pose leaves the primitive, which has `count` vertices, as it is.
    pub fn of<'b>(
        &'b self,
        primitive: &Primitive,
        count: u32,
        accessors: &'b Accessors,
    ) -> Parsed<Option<Deformer<'b>>> {
        let checked = |elements: Parsed<Elements<'b>>| match elements? {
            elements if elements.count < count => {
                Err(malformed(format!("an attribute has under {count} elements")))
            }
            elements => Ok(elements),
        };
        let targets = primitive.targets.iter().zip(self.weights).filter(|(_, weight)| **weight != 0.0);
        let targets = targets.filter_map(|(target, &weight)| Some((target.position?, weight)));
        let targets = memory::try_collect(
            targets.map(|(accessor, weight)| Ok((checked(accessors.vectors::<3>(accessor))?, weight))),
        )?;
        if targets.len() > MOST_TARGETS {
            let cause =
                format!("{} morph targets in use are beyond the limit of {MOST_TARGETS}", targets.len());
            return Err(FileError::new(FileErrorKind::Limit, cause));
        }
        let mut influences = Vec::new();
        for (joints, weights) in primitive.attributes.influences().filter(|_| self.joints.is_some()) {
            influences
                .push([checked(accessors.vectors::<4>(joints))?, checked(accessors.vectors::<4>(weights))?]);
        }
        let joints = self.joints.unwrap_or_default();
        Ok((!targets.is_empty() || !influences.is_empty()).then_some(Deformer {
            targets,
            influences,
            joints,
        }))
    }
}

pub(super) struct Deformer<'a> {
    targets: Vec<(Elements<'a>, f64)>,
    /// Sets of four joints and their weights.
    influences: Vec<[Elements<'a>; 2]>,
    joints: &'a [DAffine3],
}

impl Deformer<'_> {
    /// Linear blend skinning of the morphed position. A joint that does not exist gives NaN, which is refused later.
    pub fn apply(&self, vertex: u32, position: DVec3) -> DVec3 {
        let morph = |(target, weight): &(Elements, f64)| DVec3::from(target.vector(vertex)) * weight;
        let position = position + self.targets.iter().map(morph).sum::<DVec3>();
        let (mut sum, mut total) = (DVec3::ZERO, 0.0);
        for [joints, weights] in &self.influences {
            let pairs = joints.vector::<4>(vertex).into_iter().zip(weights.vector::<4>(vertex));
            for (joint, weight) in pairs.filter(|&(_, weight)| weight != 0.0) {
                sum += self
                    .joints
                    .get(joint as usize)
                    .map_or(DVec3::NAN, |joint| joint.transform_point3(position))
                    * weight;
                total += weight;
            }
        }
        // Quantised weights do not quite add up to 1.
        if total == 0.0 { position } else { sum / total }
    }
}
