//! STL, binary and text.
//!
//! The `stl_io` crate is not used: version 0.11 takes a binary file whose header starts with "solid " for text,
//! drops every solid but the first in silence, and rounds text coordinates to `f32` before they can be offset.

use glam::{DAffine3, DVec3};

use super::binary::{Fields, first_bytes, floats};
use super::context::{Context, Parsed, malformed, offset};
use super::format::HEAD;
use super::mesh_data::{Assembler, Shape};
use super::text::{self, Numbers};
use super::{MeshData, Place, UpAxis, memory};

const HEADER: usize = 80;
/// A normal, three corners, and two bytes that some programs use for colour.
const FACET: usize = 50;

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<MeshData> {
    let mut assembler = Assembler::new(context, UpAxis::Z);
    if binary_count(bytes, bytes.len()).is_none() && is_text(bytes) {
        read_text(&text::decode(bytes)?, &mut assembler, context)?;
    } else {
        assembler.add("", &read_binary(bytes, context)?, DAffine3::IDENTITY, false)?;
    }
    assembler.finish(context)
}

/// The count of triangles, if a binary file that starts with `head` would be `length` bytes long. That tells the
/// forms apart, where the first word does not: a binary header may start with "solid" too.
pub(crate) fn binary_count(head: &[u8], length: usize) -> Option<u64> {
    let count = u64::from(u32::from_le_bytes(first_bytes(head.get(HEADER..HEADER + 4)?)));
    (length as u64 == HEADER as u64 + 4 + FACET as u64 * count).then_some(count)
}

fn is_text(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(HEAD)];
    let Ok(head) = text::decode(head) else {
        // Text in an encoding that is not read must be refused as that, and not as a damaged binary file.
        let letters: Vec<_> = head.iter().filter(|&&byte| byte != 0).map(u8::to_ascii_lowercase).collect();
        return letters.windows(8).any(|word| word == b"endfacet");
    };
    let starts_solid =
        |line| text::words(line).next().is_some_and(|word| word.eq_ignore_ascii_case(b"solid"));
    !head.trim_ascii_end().contains(&0) && text::lines(&head).any(|(_, line)| starts_solid(line))
}

fn read_binary(bytes: &[u8], context: &mut Context) -> Parsed<Shape> {
    let mut fields = Fields::new(bytes);
    fields.take(HEADER)?;
    let count = fields.u32()?;
    let facets = fields.take((count as usize).saturating_mul(FACET));
    let facets = facets.map_err(|error| error.about(&format!("the header promises {count} triangles")))?;
    context.options.check_triangles(count.into())?;
    if fields.rest().len() >= FACET {
        let cause =
            format!("the header promises {count} triangles, but {} bytes follow them", fields.rest().len());
        return Err(malformed(cause).at(offset(fields.position())));
    }
    let corner = |index: usize| DVec3::from(floats(&facets[index / 3 * FACET + 12 * (1 + index % 3)..]));
    soup(memory::collect((0..3 * count as usize).map(corner))?)
}

/// Triangles that share no corners.
fn soup(positions: Vec<DVec3>) -> Parsed<Shape> {
    let triangles =
        (0..positions.len() as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
    Ok(Shape { triangles: memory::collect(triangles)?, positions })
}

/// Each solid is an object.
fn read_text(text: &[u8], assembler: &mut Assembler, context: &mut Context) -> Parsed<()> {
    let (mut numbers, mut solid, mut corners_in_facet) = (Numbers::default(), None, 0);
    for (line, statement) in text::lines(text) {
        let refuse = |cause: &str| malformed(cause).at(Place::Line(line));
        let mut words = text::words(statement);
        let Some(keyword) = words.next() else { continue };
        let is = |known: &str| keyword.eq_ignore_ascii_case(known.as_bytes());
        match &mut solid {
            None if is("solid") => {
                solid = Some((text::name(statement.trim_ascii()[keyword.len()..].trim_ascii()), Vec::new()));
            }
            Some((_, positions)) if is("vertex") => {
                memory::push(positions, numbers.read_vertex(&mut words, line)?)?;
                corners_in_facet += 1;
            }
            Some((_, positions)) if is("endfacet") => {
                if std::mem::take(&mut corners_in_facet) != 3 {
                    return Err(refuse("a facet must have 3 vertices"));
                }
                context.options.check_triangles(positions.len() as u64 / 3)?;
            }
            Some((name, positions)) if is("endsolid") && corners_in_facet == 0 => {
                assembler.add(name, &soup(std::mem::take(positions))?, DAffine3::IDENTITY, false)?;
                solid = None;
            }
            Some(_) if ["facet", "outer", "endloop", "color"].into_iter().any(is) => {}
            _ => return Err(refuse(&format!("{} does not belong here in an STL", text::quote(keyword)))),
        }
    }
    match solid {
        Some(_) => {
            Err(malformed("the file is cut short: it has no endsolid").at(text::line_at(text, text.len())))
        }
        None => numbers.finish(context),
    }
}
