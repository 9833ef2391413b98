//! Linear blend skinning of a .x mesh, in the pose that its frames have.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use crate::context::{Parsed, malformed};
use crate::mesh_data::Shape;
use crate::scene::Node;
use crate::{memory, text};

/// A `SkinWeights` block.
pub(super) struct Bone {
    pub frame: String,
    /// Vertices of the mesh, each with its weight.
    pub weights: Vec<(u32, f64)>,
    /// From the mesh to the frame, in the bind pose.
    pub offset: DAffine3,
}

/// A mesh that waits for the frames of its bones, which may come later in the file.
pub(super) struct Skin {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub bones: Vec<Bone>,
    /// The frame that it stands in, which places the vertices that have no weight.
    pub frame: Option<usize>,
}

/// Where each frame is in the world.
pub(super) struct Pose<'a> {
    transforms: Vec<DAffine3>,
    by_name: HashMap<&'a str, usize>,
}

impl<'a> Pose<'a> {
    /// The frames must still be nested as in the file, where each comes after its parent.
    pub fn new(frames: &'a [Node]) -> Parsed<Self> {
        let mut transforms = memory::collect(frames.iter().map(|frame| frame.transform))?;
        for (parent, frame) in frames.iter().enumerate() {
            for &child in &frame.children {
                transforms[child] = transforms[parent] * transforms[child];
            }
        }
        memory::check_free(64 * frames.len())?;
        let by_name = frames.iter().enumerate().rev().map(|(index, frame)| (&*frame.name, index)).collect();
        Ok(Self { transforms, by_name })
    }

    /// The mesh in the world.
    pub fn of(&self, Skin { positions, triangles, bones, frame }: Skin) -> Parsed<Shape> {
        let mut sums = memory::filled((DVec3::ZERO, 0.0), positions.len())?;
        for bone in bones.iter().filter(|bone| !bone.weights.is_empty()) {
            let own = self.by_name.get(&*bone.frame).ok_or_else(|| {
                let name = text::quote(bone.frame.as_bytes());
                malformed(format!(
                    "a skin has the bone {name}, which is no frame; export it with its skeleton"
                ))
            })?;
            let transform = self.transforms[*own] * bone.offset;
            for &(vertex, weight) in &bone.weights {
                let (sum, total) = &mut sums[vertex as usize];
                *sum += transform.transform_point3(positions[vertex as usize]) * weight;
                *total += weight;
            }
        }
        let unweighted = frame.map_or(DAffine3::IDENTITY, |frame| self.transforms[frame]);
        let mut shape = Shape::default();
        shape.append(triangles, |vertex| match sums[vertex as usize] {
            (_, 0.0) => unweighted.transform_point3(positions[vertex as usize]),
            (sum, total) => sum / total,
        })?;
        Ok(shape)
    }
}
