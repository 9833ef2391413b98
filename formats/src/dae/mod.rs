//! COLLADA: the triangles of the visual scene, in metres.

mod geometry;
mod library;

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DVec3};

use super::context::{Context, Parsed, malformed, unsupported};
use super::mesh_data::{Assembler, Shape, join_names, mirrors};
use super::polygon::Triangulator;
use super::scene::{self, Node};
use super::xml::{Document, Element};
use super::{MeshData, UpAxis, memory, text};
use library::{Library, numbers};

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<MeshData> {
    let xml = text::lossy(&text::decode(bytes)?)?;
    let document = Document::parse(&xml)?;
    let root = Some(document.root()).filter(|root| root.name() == "COLLADA");
    let root = root.ok_or_else(|| malformed("the XML is no COLLADA document"))?;
    let mut graph = Graph {
        library: Library::new(&document)?,
        shapes: Vec::new(),
        known: HashMap::new(),
        triangles: 0,
        triangulator: Triangulator::default(),
    };
    let visual_scene = match root.child("scene").and_then(|scene| scene.child("instance_visual_scene")) {
        Some(instance) => graph.library.follow(instance, "url", "visual_scene")?,
        None => root
            .children("library_visual_scenes")
            .find_map(|scenes| scenes.child("visual_scene"))
            .ok_or_else(|| malformed("the file has no visual scene"))?,
    };
    let (up, transform) = axes(root, context)?;
    let mut nodes = graph.nodes(visual_scene, context)?;
    (nodes[0].transform, nodes[0].is_holder) = (transform, true);
    graph.triangulator.finish(context);

    let counts = memory::collect(graph.shapes.iter().map(|(_, shape)| shape.triangles.len() as u64))?;
    let mut assembler = Assembler::new(context, up);
    scene::flatten(nodes, &[0], &counts, context.options, |instance| {
        let (name, shape) = &graph.shapes[instance.shape];
        assembler.add(
            &join_names(instance.inherited_name, name),
            shape,
            instance.transform,
            mirrors(instance.transform),
        )
    })?;
    assembler.finish(context)
}

/// The up axis, and what gives metres with that axis up.
fn axes(root: Element, context: &mut Context) -> Parsed<(UpAxis, DAffine3)> {
    let asset = root.child("asset");
    let unit = asset.and_then(|asset| asset.child("unit")).map(|unit| unit.attribute_number("meter"));
    let unit = unit.transpose()?.flatten().unwrap_or(1.0);
    if !unit.is_normal() || unit < 0.0 {
        return Err(malformed(format!("the unit is {unit} metres")));
    }
    if unit != 1.0 {
        context.assume(None, format!("lengths became metres from units of {unit} m"));
    }
    let scale = DAffine3::from_scale(DVec3::splat(unit));
    Ok(match asset.and_then(|asset| asset.child_text("up_axis")) {
        Some("Z_UP") => (UpAxis::Z, scale),
        Some("X_UP") if context.options.up.is_none() => {
            (UpAxis::Y, DAffine3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z, DVec3::ZERO) * scale)
        }
        None | Some("Y_UP" | "X_UP") => (UpAxis::Y, scale),
        Some(other) => return Err(malformed(format!("{} is no up axis", text::quote(other.as_bytes())))),
    })
}

/// The nodes and the geometries that the scene leads to. Each is read once, however many instances it has.
struct Graph<'a> {
    library: Library<'a>,
    shapes: Vec<(String, Shape)>,
    /// From an element's place in the document to the index of its node or shape.
    known: HashMap<usize, usize>,
    triangles: u64,
    triangulator: Triangulator,
}

impl<'a> Graph<'a> {
    /// Breadth first, with the scene itself as node 0.
    fn nodes(&mut self, visual_scene: Element<'a>, context: &Context) -> Parsed<Vec<Node>> {
        let (mut elements, mut nodes) = (vec![visual_scene], Vec::new());
        while let Some(&element) = elements.get(nodes.len()) {
            let mut node = Node {
                name: if nodes.is_empty() { String::new() } else { name(element) },
                ..Node::default()
            };
            for part in element.all_children() {
                match part.name() {
                    kind @ ("node" | "instance_node") => {
                        let child =
                            if kind == "node" { part } else { self.library.follow(part, "url", "node")? };
                        let index = *self.known.entry(child.index).or_insert(elements.len());
                        if index == elements.len() {
                            memory::push(&mut elements, child)?;
                        }
                        memory::push(&mut node.children, index)?;
                    }
                    "instance_geometry" => memory::push(&mut node.shapes, self.shape(part, context)?)?,
                    "instance_controller" => {
                        return Err(unsupported(
                            "skins and morphs are not read from COLLADA; apply them, or export glTF",
                        ));
                    }
                    _ => node.transform *= transform(part)?,
                }
            }
            memory::push(&mut nodes, node)?;
        }
        Ok(nodes)
    }

    fn shape(&mut self, instance: Element, context: &Context) -> Parsed<usize> {
        let element = self.library.follow(instance, "url", "geometry")?;
        let index = *self.known.entry(element.index).or_insert(self.shapes.len());
        if index == self.shapes.len() {
            let name = name(element);
            let shape = geometry::read(
                element,
                &mut self.library,
                &mut self.triangulator,
                self.triangles,
                context.options,
            );
            let shape = shape.map_err(|error| error.about(&format!("geometry {name:?}")))?;
            self.triangles += shape.triangles.len() as u64;
            memory::push(&mut self.shapes, (name, shape))?;
        }
        Ok(index)
    }
}

fn name(element: Element) -> String {
    text::name(element.attribute("name").or(element.attribute("id")).unwrap_or_default().as_bytes())
}

/// The identity for a part of a node that is no transform.
fn transform(part: Element) -> Parsed<DAffine3> {
    if !["matrix", "translate", "scale", "rotate", "lookat", "skew"].contains(&part.name()) {
        return Ok(DAffine3::IDENTITY);
    }
    let values = numbers(part)?;
    let vector = |start: usize| DVec3::from_slice(&values[start..]);
    Ok(match (part.name(), values.len()) {
        // Written row by row.
        ("matrix", 16) => DAffine3::from_mat4(DMat4::from_cols_slice(&values).transpose()),
        ("translate", 3) => DAffine3::from_translation(vector(0)),
        ("scale", 3) => DAffine3::from_scale(vector(0)),
        ("rotate", 4) => {
            // Rodrigues' formula, with trigonometry that is the same on every target.
            let (sin, cos) = libm::sincos(values[3].to_radians());
            let turn = |axis: DVec3| {
                DVec3::AXES.map(|v| v * cos + axis.cross(v) * sin + axis * axis.dot(v) * (1.0 - cos))
            };
            let [x, y, z] = vector(0).try_normalize().map_or(DVec3::AXES, turn);
            DAffine3::from_cols(x, y, z, DVec3::ZERO)
        }
        ("lookat", 9) => {
            let back = (vector(0) - vector(3)).normalize();
            let right = vector(6).cross(back).normalize();
            DAffine3::from_cols(right, back.cross(right), back, vector(0))
        }
        ("skew", _) => return Err(unsupported("a skew is not read; export the transforms as matrices")),
        (kind, count) => return Err(malformed(format!("a {kind} cannot have {count} numbers"))),
    })
}
