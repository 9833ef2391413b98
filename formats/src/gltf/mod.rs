//! glTF 2 and GLB: the triangles of the default scene.

mod accessor;
mod buffers;
mod deform;
mod document;
#[cfg(feature = "draco")]
mod draco;
#[cfg(feature = "meshopt")]
mod meshopt;
mod views;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::context::{Context, Parsed, malformed, unsupported};
use super::mesh_data::{Assembler, Shape, mirrors};
use super::scene::{self, MAX_INSTANCES, Node};
use super::{MeshData, Options, UpAxis, memory, text};
use accessor::{Accessors, Elements};
use buffers::Buffers;
use deform::Pose;
use document::{Attributes, Document, Draco, Mesh, Primitive, element};
use views::Views;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Parsed<MeshData> {
    let (json, chunk) = if bytes.starts_with(b"glTF") { buffers::split_glb(bytes)? } else { (bytes, None) };
    let document = Document::parse(&text::decode(json)?)?;
    let buffers = Buffers::new(&document.buffers, chunk, bytes.len(), context);
    let accessors = Accessors::new(&document, Views::new(&document, buffers));
    let in_mesh = |index: usize| move |error: Box<super::FileError>| error.about(&format!("mesh {index}"));

    let count = |(index, mesh): (usize, &Mesh)| {
        let counts =
            mesh.primitives.iter().map(|primitive| triangle_count(primitive, &accessors).map(u64::from));
        counts.sum::<Parsed<u64>>().map_err(in_mesh(index))
    };
    let counts: Vec<_> = document.meshes.iter().enumerate().map(count).collect::<Parsed<_>>()?;
    let mut nodes = nodes(&document, &accessors)?;
    let roots = roots(&document, &mut nodes, context)?;
    let skins = deform::skins(&document, &nodes, &accessors)?;
    hide(&document, &mut nodes, context);

    // A shape for each mesh, and one more for each node that poses its mesh in a way of its own.
    let mut uses = memory::collect(
        document.meshes.iter().enumerate().map(|(index, mesh)| (index, &mesh.weights, None)),
    )?;
    for (source, node) in document.nodes.iter().zip(&mut nodes) {
        if let [mesh] = &mut node.shapes[..]
            && (source.weights.is_some() || source.skin.is_some())
        {
            let weights = source.weights.as_ref().unwrap_or(&document.meshes[*mesh].weights);
            memory::push(&mut uses, (*mesh, weights, source.skin))?;
            *mesh = uses.len() - 1;
        }
    }
    let counts = memory::collect(uses.iter().map(|&(mesh, ..)| counts[mesh]))?;
    let mut shapes: Vec<Option<Shape>> = memory::collect(uses.iter().map(|_| None))?;
    let mut assembler = Assembler::new(context, UpAxis::Y);
    scene::flatten(nodes, &roots, &counts, context.options, |instance| {
        let (index, weights, skin) = uses[instance.shape];
        let mesh = &document.meshes[index];
        let shape = match &mut shapes[instance.shape] {
            Some(shape) => shape,
            unread => {
                let joints = skin.map(|skin| element(&skins, skin, "skin")?.as_deref().map_err(Clone::clone));
                let pose = Pose { weights, joints: joints.transpose()? };
                unread.insert(shape(mesh, &pose, &accessors, context.options).map_err(in_mesh(index))?)
            }
        };
        let names = [&instance.node.name, mesh.name.as_deref().unwrap_or_default(), instance.inherited_name];
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        // Joints put a skinned mesh in the world, wherever its own node is.
        let is_skinned =
            skin.is_some() && mesh.primitives.iter().any(|own| own.attributes.influences().count() > 0);
        let transform = if is_skinned { DAffine3::IDENTITY } else { instance.transform };
        assembler.add(name, shape, transform, mirrors(instance.transform))
    })?;
    assembler.finish(context)
}

fn compose(scale: Option<[f64; 3]>, rotation: Option<[f64; 4]>, translation: [f64; 3]) -> DAffine3 {
    let rotation =
        rotation.and_then(|xyzw| DVec4::from(xyzw).try_normalize()).map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation,
        translation.into(),
    )
}

/// The document's nodes, followed by one for each copy that `EXT_mesh_gpu_instancing` makes.
fn nodes(document: &Document, accessors: &Accessors) -> Parsed<Vec<Node>> {
    let (mut nodes, mut copies) = (Vec::new(), Vec::new());
    for source in &document.nodes {
        source.mesh.map(|mesh| element(&document.meshes, mesh, "mesh")).transpose()?;
        source.children.iter().try_for_each(|&child| element(&document.nodes, child, "node").map(drop))?;
        let transform = match &source.matrix {
            Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
            None => compose(source.scale, source.rotation, source.translation),
        };
        let name = source.name.clone().unwrap_or_default();
        let mut node = Node {
            name,
            transform,
            shapes: source.mesh.into_iter().collect(),
            children: source.children.clone(),
            is_holder: false,
        };
        if let Some(instancing) = &source.extensions.instancing {
            let shapes = std::mem::take(&mut node.shapes);
            for transform in copy_transforms(&instancing.attributes, accessors, copies.len())? {
                memory::push(&mut node.children, document.nodes.len() + copies.len())?;
                memory::push(
                    &mut copies,
                    Node { transform, shapes: shapes.clone(), is_holder: true, ..Node::default() },
                )?;
            }
        }
        memory::push(&mut nodes, node)?;
    }
    memory::reserve_exact(&mut nodes, copies.len())?;
    nodes.append(&mut copies);
    Ok(nodes)
}

fn copy_transforms(
    attributes: &Attributes,
    accessors: &Accessors,
    copies_so_far: usize,
) -> Parsed<Vec<DAffine3>> {
    let translations = attributes.translation.map(|index| accessors.vectors::<3>(index)).transpose()?;
    let rotations = attributes.rotation.map(|index| accessors.vectors::<4>(index)).transpose()?;
    let scales = attributes.scale.map(|index| accessors.vectors::<3>(index)).transpose()?;
    let mut counts =
        [&translations, &rotations, &scales].into_iter().flatten().map(|elements| elements.count);
    let count = counts.next().unwrap_or(1);
    if counts.any(|other| other != count) {
        return Err(malformed("the attributes of a node's instances differ in length"));
    }
    if copies_so_far as u64 + u64::from(count) > MAX_INSTANCES {
        return Err(scene::too_many_instances());
    }
    let transform = |index| {
        let vector = |elements: &Option<Elements>| elements.as_ref().map(|elements| elements.vector(index));
        let rotation = rotations.as_ref().map(|elements| elements.vector(index));
        compose(vector(&scales), rotation, vector(&translations).unwrap_or_default())
    };
    memory::collect((0..count).map(transform))
}

fn roots(document: &Document, nodes: &mut Vec<Node>, context: &mut Context) -> Parsed<Vec<usize>> {
    if !document.scenes.is_empty() {
        let (index, count) = (document.scene.unwrap_or(0), document.scenes.len());
        if count > 1 {
            context.warn(None, format!("of {count} scenes, only scene {index} was read"));
        }
        let roots = &element(&document.scenes, index, "scene")?.nodes;
        return roots.iter().map(|&root| element(&document.nodes, root, "node").map(|_| root)).collect();
    }
    context.assume(None, "the file has no scene, so all that it holds was read");
    if nodes.is_empty() {
        nodes.push(Node { shapes: (0..document.meshes.len()).collect(), ..Node::default() });
    }
    let mut is_root = vec![true; nodes.len()];
    nodes.iter().flat_map(|node| &node.children).for_each(|&child| is_root[child] = false);
    Ok((0..nodes.len()).filter(|&node| is_root[node]).collect())
}

/// A file that requires `KHR_node_visibility` must not be shown with its hidden nodes. Any other may be, and a
/// hidden node in it is as likely a collider.
fn hide(document: &Document, nodes: &mut [Node], context: &mut Context) {
    let (is_required, mut count) = (document.requires("KHR_node_visibility"), 0);
    for (source, node) in document.nodes.iter().zip(nodes) {
        if source.extensions.visibility.as_ref().is_some_and(|visibility| visibility.visible == Some(false)) {
            count += 1;
            if is_required {
                (node.shapes, node.children) = Default::default();
            }
        }
    }
    if count > 0 {
        let fate = if is_required { "left out" } else { "kept as ground" };
        context.warn(None, format!("{count} nodes are hidden, and were {fate} with all below them"));
    }
}

/// Points and lines have none.
fn triangle_count(primitive: &Primitive, accessors: &Accessors) -> Parsed<u32> {
    let Some(positions) = primitive.attributes.position else { return Ok(0) };
    let corners = accessors.count(primitive.indices.unwrap_or(positions))?;
    match primitive.mode.unwrap_or(TRIANGLES) {
        0..TRIANGLES => Ok(0),
        // Draco data has faces of its own, and a closed mesh twice as many as vertices.
        _ if primitive.indices.is_none() && packed(primitive, accessors).is_some() => {
            Ok(corners.saturating_mul(2))
        }
        TRIANGLES if corners % 3 == 0 => Ok(corners / 3),
        TRIANGLES => Err(malformed(format!("{corners} corners do not make whole triangles"))),
        STRIP | FAN => Ok(corners.saturating_sub(2)),
        mode => Err(malformed(format!("{mode} is not a mode of a primitive"))),
    }
}

/// The primitive's Draco data, unless the file holds the same triangles unpacked too.
fn packed<'a>(primitive: &'a Primitive, accessors: &Accessors) -> Option<&'a Draco> {
    let is_stored = primitive
        .attributes
        .position
        .into_iter()
        .chain(primitive.indices)
        .all(|index| accessors.is_stored(index));
    primitive.extensions.draco.as_ref().filter(|_| !is_stored)
}

fn shape(mesh: &Mesh, pose: &Pose, accessors: &Accessors, options: &Options) -> Parsed<Shape> {
    let mut shape = Shape::default();
    for primitive in &mesh.primitives {
        let count = triangle_count(primitive, accessors)?;
        let Some(positions) = primitive.attributes.position.filter(|_| count > 0) else { continue };
        let deformer = pose.of(primitive, accessors.count(positions)?, accessors)?;
        match packed(primitive, accessors) {
            Some(_) if deformer.is_some() => {
                return Err(unsupported(
                    "a skin or morph of Draco data is not read; export it without Draco",
                ));
            }
            #[cfg(feature = "draco")]
            Some(draco) => {
                draco::append(&mut shape, draco, positions, count, accessors, options)?;
                continue;
            }
            #[cfg(not(feature = "draco"))]
            Some(_) => {
                return Err(unsupported(
                    "it is packed with Draco, which needs groundline's cargo feature `draco`",
                ));
            }
            None => {}
        }
        let positions = accessors.vectors::<3>(positions)?;
        let indices = primitive.indices.map(|indices| accessors.indices(indices)).transpose()?;
        let triangle = |k: u32| {
            let corners = match primitive.mode {
                Some(STRIP) => [k, k + 1 + k % 2, k + 2 - k % 2],
                Some(FAN) => [k + 1, k + 2, 0],
                _ => [3 * k, 3 * k + 1, 3 * k + 2],
            };
            corners.map(|corner| indices.as_ref().map_or(corner, |indices| indices.index(corner)))
        };
        let triangles = memory::collect((0..count).map(triangle))?;
        if let Some(corner) = triangles.as_flattened().iter().find(|&&corner| corner >= positions.count) {
            return Err(malformed(format!("a face uses vertex {corner}, but there are {}", positions.count)));
        }
        shape.append(triangles, |index| {
            let position = positions.vector(index).into();
            deformer.as_ref().map_or(position, |deformer| deformer.apply(index, position))
        })?;
    }
    Ok(shape)
}
