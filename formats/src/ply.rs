//! PLY, binary and text: the vertices' x, y and z, and the faces.

use glam::{DAffine3, DVec3};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType,
};

use super::context::{Context, Parsed, malformed, offset, unsupported};
use super::mesh_data::{Assembler, Shape};
use super::polygon::Triangulator;
use super::text::{self, Numbers};
use super::{FileError, FileErrorKind, MeshData, Place, UpAxis, memory};

const MOST_HEADER_LINES: usize = 4096;
/// In bytes. It bounds the parser's lists, whose allocations cannot fail.
const LONGEST_ROW: usize = 1 << 22;
const AXES: [&str; 3] = ["x", "y", "z"];
const CORNERS: [&str; 2] = ["vertex_indices", "vertex_index"];

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<MeshData> {
    let text = text::decode(bytes)?;
    let mut lines = text::lines(&text).filter(|(_, line)| !line.trim_ascii().is_empty());
    let header = read_header(&mut lines)?;
    check_header(&header, context)?;
    let mut body = Body::default();
    if header.encoding == Encoding::Ascii {
        let mut numbers = Numbers::default();
        for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
            for index in 0..element.count {
                let end = || cut_short(element, index).at(text::line_at(&text, text.len()));
                let (line, words) = lines.next().ok_or_else(end)?;
                let row = Row::parse(words, line, element, &mut numbers);
                row.and_then(|row| body.add(row, element, context))
                    .map_err(|error| error.at(Place::Line(line)))?;
            }
        }
        if let Some((line, _)) = lines.next() {
            return Err(malformed("there are more rows than the header promises").at(Place::Line(line)));
        }
        numbers.finish(context)?;
    } else {
        read_binary(bytes, &header, &mut body, context)?;
    }
    body.finish(context)
}

/// The parser takes only UTF-8 and plain names, so it is not shown the comments or the other properties' names.
fn read_header<'a>(lines: &mut impl Iterator<Item = (u64, &'a [u8])>) -> Parsed<Header> {
    let (mut plain, mut numbers) = (String::new(), Vec::new());
    for (number, line) in lines {
        let line = text::name(line).to_ascii_lowercase();
        let (mut words, unused): (Vec<_>, _) = (line.split_whitespace().collect(), format!("unused{number}"));
        match &mut words[..] {
            ["comment" | "obj_info", ..] => continue,
            ["property", .., name] if !AXES.contains(name) && !CORNERS.contains(name) => *name = &unused,
            _ => {}
        }
        if numbers.len() == MOST_HEADER_LINES {
            let cause =
                format!("the header is beyond the limit of {MOST_HEADER_LINES} elements and properties");
            return Err(FileError::new(FileErrorKind::Limit, cause).at(Place::Line(number)));
        }
        plain += &(words.join(" ") + "\n");
        numbers.push(number);
        if !matches!(words[..], ["ply" | "format" | "element" | "property", ..]) {
            break;
        }
    }
    Parser::<Row>::new().read_header(&mut Reader::new(plain.as_bytes())).map_err(|error| {
        let index = error.line().unwrap_or(usize::MAX).saturating_sub(1);
        let line = numbers.get(index).or(numbers.last()).copied().unwrap_or(1);
        let cause = match plain.lines().nth(index) {
            Some(words) => format!("{} does not belong here in a PLY header", text::quote(words.as_bytes())),
            None => "the PLY header is cut short, or has no format".to_owned(),
        };
        malformed(cause).at(Place::Line(line))
    })
}

fn check_header(header: &Header, context: &Context) -> Parsed<()> {
    let has = |element: &str, name: &str, is_list: bool| {
        let property = header.elements.get(element).and_then(|element| element.properties.get(name));
        property.is_some_and(|property| matches!(property.data_type, PropertyType::List(..)) == is_list)
    };
    if !AXES.iter().all(|axis| has("vertex", axis, false)) {
        return Err(malformed("the header has no element vertex with the properties x, y and z"));
    }
    if !CORNERS.iter().any(|name| has("face", name, true)) {
        return Err(unsupported(
            "the file has no faces: point clouds and strips are not read; export a mesh",
        ));
    }
    context.options.check_triangles(header.elements["face"].count as u64)
}

fn read_binary(file: &[u8], header: &Header, body: &mut Body, context: &Context) -> Parsed<()> {
    const END: &[u8] = b"end_header";
    let is_end = |window: &[u8]| matches!(window[0], b'\n' | b'\r') && window[1..].eq_ignore_ascii_case(END);
    let end = file
        .windows(END.len() + 1)
        .position(is_end)
        .ok_or_else(|| malformed("a binary PLY needs an ASCII header"))?;
    let mut after = &file[end + 1 + END.len()..];
    while let [b' ' | b'\t', rest @ ..] = after {
        after = rest;
    }
    let mut rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
    let parser = Parser::<Row>::new();
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        for index in 0..element.count {
            let place = offset(file.len() - rest.len());
            let mut window = &rest[..rest.len().min(LONGEST_ROW)];
            let length = window.len();
            let row = match header.encoding {
                Encoding::BinaryBigEndian => parser.read_big_endian_element(&mut window, element),
                _ => parser.read_little_endian_element(&mut window, element),
            };
            rest = &rest[length - window.len()..];
            let row = row.map_err(|_| cut_short(element, index));
            row.and_then(|row| body.add(row, element, context)).map_err(|error| error.at(place))?;
        }
    }
    if !rest.trim_ascii().is_empty() {
        let cause = format!("{} bytes follow all that the header promises", rest.len());
        return Err(malformed(cause).at(offset(file.len() - rest.len())));
    }
    Ok(())
}

fn cut_short(element: &ElementDef, index: usize) -> Box<FileError> {
    let ElementDef { name, count, .. } = element;
    malformed(format!("the file is damaged or cut short: it has {index} of its {count} of element {name}"))
}

/// What is kept of a vertex or of a face.
#[derive(Default)]
struct Row {
    position: DVec3,
    corners: Vec<f64>,
}

impl Row {
    fn set_number(&mut self, name: &str, value: f64) {
        if let Some(axis) = AXES.iter().position(|&axis| axis == name) {
            self.position[axis] = value;
        }
    }

    /// The crate's own parser of text refuses a `nan` in any property, and rounds a `float` to `f32`.
    fn parse(text: &[u8], line: u64, element: &ElementDef, numbers: &mut Numbers) -> Parsed<Self> {
        let mismatch =
            || malformed(format!("the row does not have the properties of element {}", element.name));
        let (mut row, mut words) = (Self::default(), text::words(text));
        for (name, property) in &element.properties {
            let word = words.next().ok_or_else(mismatch)?;
            if let PropertyType::List(..) = property.data_type {
                for _ in 0..text::parse::<usize>(word).ok_or_else(mismatch)? {
                    let word = words.next().ok_or_else(mismatch)?;
                    if CORNERS.contains(&name.as_str()) {
                        memory::push(&mut row.corners, numbers.read(word, line)?)?;
                    }
                }
            } else if AXES.contains(&name.as_str()) {
                row.set_number(name, numbers.read(word, line)?);
            }
        }
        words.next().map_or(Ok(row), |_| Err(mismatch()))
    }
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        macro_rules! widen {
            ($($number:ident $list:ident),*) => {
                match property {
                    $(Property::$number(value) => self.set_number(name, value.into()),)*
                    $(Property::$list(list) if CORNERS.contains(&name) => {
                        self.corners = list.into_iter().map(Into::into).collect();
                    })*
                    _ => {}
                }
            };
        }
        widen!(Char ListChar, UChar ListUChar, Short ListShort, UShort ListUShort, Int ListInt, UInt ListUInt,
            Float ListFloat, Double ListDouble);
        PropertyAccessResult::Set
    }
}

/// Faces may come before their vertices, so they are cut into triangles last.
#[derive(Default)]
struct Body {
    positions: Vec<DVec3>,
    corners: Vec<u32>,
    face_sizes: Vec<u32>,
    short_faces: usize,
}

impl Body {
    fn triangle_count(&self) -> usize {
        self.corners.len() - 2 * self.face_sizes.len()
    }

    fn add(&mut self, row: Row, element: &ElementDef, context: &Context) -> Parsed<()> {
        match element.name.as_str() {
            "vertex" => memory::push(&mut self.positions, row.position)?,
            "face" if row.corners.len() < 3 => self.short_faces += 1,
            "face" => {
                for &corner in &row.corners {
                    if f64::from(corner as u32) != corner {
                        return Err(malformed(format!("{corner} is not a vertex number")));
                    }
                    memory::push(&mut self.corners, corner as u32)?;
                }
                memory::push(&mut self.face_sizes, row.corners.len() as u32)?;
                context.options.check_triangles(self.triangle_count() as u64)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self, context: &mut Context) -> Parsed<MeshData> {
        let count = self.positions.len();
        if let Some(corner) = self.corners.iter().find(|&&corner| corner as usize >= count) {
            return Err(malformed(format!("a face uses vertex {corner}, but there are {count}")));
        }
        if self.short_faces > 0 {
            context.warn(None, format!("skipped {} faces with under 3 corners", self.short_faces));
        }
        let mut triangulator = Triangulator::default();
        let triangles = triangulator.cut_all(&self.corners, &self.face_sizes, &self.positions)?;
        triangulator.finish(context);
        let mut shape = Shape::default();
        shape.append(triangles, |index| self.positions[index as usize])?;
        drop(self);
        let mut assembler = Assembler::new(context, UpAxis::Y);
        assembler.add("", &shape, DAffine3::IDENTITY, false)?;
        assembler.finish(context)
    }
}
