//! 3D Studio .3ds: meshes, placed by the first keys of the keyframer.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3};

use super::binary::Fields;
use super::context::{Context, Parsed, malformed, offset};
use super::mesh_data::{Assembler, Shape, join_names, mirrors};
use super::scene::{self, Node};
use super::{MeshData, Options, UpAxis, memory, text};

const MAIN: u16 = 0x4D4D;
const PROJECT: u16 = 0xC23D;
const EDITOR: u16 = 0x3D3D;
const OBJECT: u16 = 0x4000;
const MESH: u16 = 0x4100;
const VERTICES: u16 = 0x4110;
const FACES: u16 = 0x4120;
const MESH_MATRIX: u16 = 0x4160;
const KEYFRAMER: u16 = 0xB000;
const FIRST_NODE: u16 = 0xB001;
const OBJECT_NODE: u16 = 0xB002;
const LAST_NODE: u16 = 0xB007;
const NODE_HEADER: u16 = 0xB010;
const INSTANCE_NAME: u16 = 0xB011;
const PIVOT: u16 = 0xB013;
const POSITION_TRACK: u16 = 0xB020;
const ROTATION_TRACK: u16 = 0xB021;
const SCALE_TRACK: u16 = 0xB022;
const NODE_ID: u16 = 0xB030;

const NO_PARENT: u16 = 0xFFFF;

struct Object {
    name: String,
    shape: Shape,
    /// From the object's own space to the space that its vertices are stored in.
    matrix: DAffine3,
}

/// A node of the keyframer.
struct Keys {
    id: u16,
    parent: u16,
    /// The name of its object; none for a light or a camera.
    object: Option<String>,
    instance: String,
    pivot: DVec3,
    transform: DAffine3,
}

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<MeshData> {
    let mut file = Fields::new(bytes);
    if !matches!({ file }.u16()?, MAIN | PROJECT) {
        return Err(malformed("the file does not start as a .3ds does").at(offset(0)));
    }
    let (mut objects, mut keys) = (Vec::new(), Vec::new());
    for_chunks(chunk(&mut file)?.1, |id, body| match id {
        EDITOR => {
            for_chunks(body, |id, body| if id == OBJECT { read_object(body, &mut objects) } else { Ok(()) })
        }
        KEYFRAMER => for_chunks(body, |id, body| {
            if (FIRST_NODE..=LAST_NODE).contains(&id) {
                let node = read_keys(body, id == OBJECT_NODE, keys.len() as u16)?;
                memory::push(&mut keys, node)?;
            }
            Ok(())
        }),
        _ => Ok(()),
    })?;
    // Two nodes for each key, in a list that doubles, and the tables that join them to the objects.
    memory::check_free((keys.len() + objects.len()).saturating_mul(5 * size_of::<Node>()))?;
    let (nodes, roots) = build_nodes(&objects, &keys, context);
    let mut assembler = Assembler::new(context, UpAxis::Z);
    place(nodes, &roots, &objects, context.options, &mut assembler)?;
    assembler.finish(context)
}

fn place(
    nodes: Vec<Node>,
    roots: &[usize],
    objects: &[Object],
    options: &Options,
    into: &mut Assembler,
) -> Parsed<()> {
    let counts: Vec<_> = objects.iter().map(|object| object.shape.triangles.len() as u64).collect();
    scene::flatten(nodes, roots, &counts, options, |instance| {
        let object = &objects[instance.shape];
        let name = join_names(&object.name, &instance.node.name);
        into.add(&name, &object.shape, instance.transform, mirrors(instance.transform))
    })
}

fn chunk<'a>(parent: &mut Fields<'a>) -> Parsed<(u16, Fields<'a>)> {
    let place = offset(parent.position());
    let (id, length) = (parent.u16()?, parent.u32()? as usize);
    let body = length
        .checked_sub(6)
        .ok_or_else(|| malformed(format!("chunk {id:#06X} is shorter than its head")).at(place))?;
    Ok((id, parent.section(body)?))
}

fn for_chunks<'a>(
    mut parent: Fields<'a>,
    mut visit: impl FnMut(u16, Fields<'a>) -> Parsed<()>,
) -> Parsed<()> {
    // Some exporters pad a chunk with zeros.
    while parent.rest().iter().any(|&byte| byte != 0) {
        let (id, body) = chunk(&mut parent)?;
        visit(id, body)?;
    }
    Ok(())
}

fn read_name(body: &mut Fields) -> Parsed<String> {
    let length = body.rest().iter().position(|&byte| byte == 0).unwrap_or(body.rest().len());
    Ok(text::name(&body.take(length + 1)?[..length]))
}

fn read_object(mut body: Fields, objects: &mut Vec<Object>) -> Parsed<()> {
    let name = read_name(&mut body)?;
    let (mut positions, mut faces, mut matrix) = (Vec::new(), None, DAffine3::IDENTITY);
    for_chunks(body, |id, mesh| {
        for_chunks(if id == MESH { mesh } else { Fields::new(&[]) }, |id, mut body| {
            match id {
                VERTICES => {
                    positions = memory::try_collect((0..body.u16()?).map(|_| body.floats().map(DVec3::from)))?
                }
                FACES => faces = Some(body),
                MESH_MATRIX => matrix = DAffine3::from_cols_array(&body.floats()?),
                _ => {}
            }
            Ok(())
        })
    })?;
    let Some(mut faces) = faces else { return Ok(()) };
    let face = |faces: &mut Fields| {
        let place = offset(faces.position());
        let (corners, _flags) = ([faces.u16()?, faces.u16()?, faces.u16()?], faces.u16()?);
        match corners.iter().find(|&&corner| usize::from(corner) >= positions.len()) {
            None => Ok(corners.map(u32::from)),
            Some(corner) => {
                let cause =
                    format!("a face of {name:?} uses vertex {corner}, but there are {}", positions.len());
                Err(malformed(cause).at(place))
            }
        }
    };
    let triangles = memory::try_collect((0..faces.u16()?).map(|_| face(&mut faces)))?;
    let mut shape = Shape::default();
    shape.append(triangles, |index| positions[index as usize])?;
    memory::push(objects, Object { name, shape, matrix })
}

/// Old files give no ids: a node's id is then its `order`.
fn read_keys(body: Fields, is_object: bool, order: u16) -> Parsed<Keys> {
    let (mut id, mut parent, mut name, mut instance) = (order, NO_PARENT, String::new(), String::new());
    let (mut pivot, mut position, mut rotation, mut scale) =
        (DVec3::ZERO, DVec3::ZERO, DQuat::IDENTITY, DVec3::ONE);
    for_chunks(body, |chunk, mut body| {
        match chunk {
            NODE_ID => id = body.u16()?,
            NODE_HEADER => (name, _, parent) = (read_name(&mut body)?, body.u32()?, body.u16()?),
            INSTANCE_NAME => instance = read_name(&mut body)?,
            PIVOT => pivot = body.floats()?.into(),
            POSITION_TRACK => position = first_key(body)?.map_or(position, DVec3::from),
            ROTATION_TRACK => rotation = first_key(body)?.map_or(rotation, turn),
            SCALE_TRACK => scale = first_key(body)?.map_or(scale, DVec3::from),
            _ => {}
        }
        Ok(())
    })?;
    // Some exporters write zero for a scale that they do not use.
    let scale = scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
    let transform = DAffine3::from_scale_rotation_translation(scale, rotation, position);
    Ok(Keys { id, parent, object: is_object.then_some(name), instance, pivot, transform })
}

fn first_key<const N: usize>(mut track: Fields) -> Parsed<Option<[f64; N]>> {
    track.take(10)?;
    if track.u32()? == 0 {
        return Ok(None);
    }
    let (_frame, spline_flags) = (track.u32()?, track.u16()?);
    track.take(4 * (spline_flags & 0x1F).count_ones() as usize)?;
    track.floats().map(Some)
}

/// The format's angles are clockwise.
fn turn([angle, x, y, z]: [f64; 4]) -> DQuat {
    let Some(axis) = DVec3::new(x, y, z).try_normalize() else { return DQuat::IDENTITY };
    // libm gives the same bits on every platform, which the standard functions do not promise.
    let (sin, cos) = libm::sincos(-angle / 2.0);
    let part = axis * sin;
    DQuat::from_xyzw(part.x, part.y, part.z, cos)
}

/// One node for each of `keys`, and the roots. An object that no node places stays as it is stored.
fn build_nodes(objects: &[Object], keys: &[Keys], context: &mut Context) -> (Vec<Node>, Vec<usize>) {
    // Names are cut to ten letters, so they repeat: nodes take the objects of a name in turn.
    let mut by_name: HashMap<&str, (Vec<usize>, usize)> = HashMap::new();
    for (index, object) in objects.iter().enumerate() {
        by_name.entry(&object.name).or_default().0.push(index);
    }
    let by_id: HashMap<_, _> = keys.iter().enumerate().rev().map(|(index, keys)| (keys.id, index)).collect();
    let mut nodes: Vec<_> =
        keys.iter().map(|keys| Node { transform: keys.transform, ..Node::default() }).collect();
    let (mut roots, mut is_placed) = (Vec::new(), vec![false; objects.len()]);
    for (index, keys) in keys.iter().enumerate() {
        match by_id.get(&keys.parent).filter(|_| keys.parent != NO_PARENT) {
            Some(&parent) if parent != index => nodes[parent].children.push(index),
            _ => roots.push(index),
        }
        let Some((candidates, taken)) = keys.object.as_deref().and_then(|name| by_name.get_mut(name)) else {
            continue;
        };
        let shape = candidates[*taken % candidates.len()];
        *taken += 1;
        let matrix = objects[shape].matrix;
        if matrix.matrix3.determinant().is_normal() {
            // The keys of a mirrored object leave the mirroring out.
            let unmirror =
                DAffine3::from_scale(DVec3::new(if mirrors(matrix) { -1.0 } else { 1.0 }, 1.0, 1.0));
            let transform = DAffine3::from_translation(-keys.pivot) * unmirror * matrix.inverse();
            let leaf = nodes.len();
            nodes[index].children.push(leaf);
            nodes.push(Node {
                name: keys.instance.clone(),
                transform,
                shapes: vec![shape],
                children: Vec::new(),
                is_holder: true,
            });
            is_placed[shape] = true;
        }
    }
    let stored: Vec<_> = (0..objects.len()).filter(|&shape| !is_placed[shape]).collect();
    if let Some(&first) = stored.first().filter(|_| keys.iter().any(|keys| keys.object.is_some())) {
        let (count, name) = (stored.len(), &objects[first].name);
        context.assume(
            None,
            format!("{count} objects that the keyframer does not place, first {name:?}, lie as stored"),
        );
    }
    roots.push(nodes.len());
    nodes.push(Node { shapes: stored, ..Node::default() });
    (nodes, roots)
}
