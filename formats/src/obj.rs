//! Wavefront OBJ: vertices, faces and names. Materials are never opened.

use glam::{DAffine3, DVec3};

use super::context::{Context, Parsed, malformed, unsupported};
use super::mesh_data::{Assembler, Shape, join_names};
use super::polygon::Triangulator;
use super::text::{self, Numbers};
use super::{MeshData, Options, Place, UpAxis, memory};

/// Statements that say nothing about where a surface lies.
const HARMLESS: &str = "vt vn vp vc s l p mg usemtl mtllib usemap maplib bevel c_interp d_interp lod \
    shadow_obj trace_obj ctech stech cstype deg bmat step curv curv2 parm trim hole scrv sp end con";

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<MeshData> {
    let text = text::decode(bytes)?;
    let mut parser = Parser::default();
    let mut joined = Vec::new();
    let mut lines = text::lines(&text);
    while let Some((number, line)) = lines.next() {
        let mut statement = without_comment(line);
        if statement.ends_with(b"\\") {
            joined.clear();
            while let Some(head) = statement.strip_suffix(b"\\") {
                memory::extend(&mut joined, head.iter().copied())?;
                memory::push(&mut joined, b' ')?;
                statement = lines.next().map_or(&[], |(_, line)| without_comment(line));
            }
            memory::extend(&mut joined, statement.iter().copied())?;
            statement = &joined;
        }
        parser
            .statement(statement, number, context.options)
            .map_err(|error| error.at(Place::Line(number)))?;
    }
    parser.finish(context)
}

/// A `#` inside a name, as in `Box#2`, starts no comment; nor does that of `1.#QNAN`.
fn without_comment(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii();
    let is_name = matches!(line, [b'o' | b'g', b' ' | b'\t', ..]);
    let starts_comment = |&i: &usize| match &line[..=i] {
        [.., b' ' | b'\t', b'#'] => true,
        [.., b'.', b'#'] => false,
        before => !is_name && before.ends_with(b"#"),
    };
    line[..(0..line.len()).find(starts_comment).unwrap_or(line.len())].trim_ascii_end()
}

/// A run of faces under one name.
struct Run {
    name: String,
    corners: Vec<u32>,
    face_sizes: Vec<u32>,
}

#[derive(Default)]
struct Parser {
    positions: Vec<DVec3>,
    runs: Vec<Run>,
    object: String,
    group: String,
    renamed: bool,
    triangle_count: u64,
    /// The highest vertex number in any face, and its line. A face may come before its vertices.
    highest: (u32, u64),
    /// How many faces have under three corners, and the line of the last.
    short_faces: (u64, u64),
    /// The line of the last statement.
    last_line: u64,
    numbers: Numbers,
    /// How many statements were not understood, and the line and keyword of the first.
    skipped: Option<(u64, u64, String)>,
}

impl Parser {
    fn statement(&mut self, statement: &[u8], line: u64, options: &Options) -> Parsed<()> {
        let mut words = text::words(statement);
        let Some(keyword) = words.next() else { return Ok(()) };
        self.last_line = line;
        let name = || text::name(statement[keyword.len()..].trim_ascii());
        match keyword {
            b"v" | b"V" => self.vertex(words, line)?,
            b"f" | b"F" | b"fo" => self.face(words, line, options)?,
            b"o" | b"O" => (self.object, self.group, self.renamed) = (name(), String::new(), true),
            b"g" | b"G" => (self.group, self.renamed) = (name(), true),
            b"surf" => {
                return Err(unsupported("a free-form surface is not read; export the model as polygons"));
            }
            b"call" => {
                return Err(unsupported("a call of another file is not read; export the model as one file"));
            }
            _ if HARMLESS.split(' ').any(|known| known.as_bytes().eq_ignore_ascii_case(keyword)) => {}
            _ if keyword.iter().all(|&byte| byte == 0) => {}
            // It may be a damaged vertex, and skipping that would shift every later index.
            _ if !keyword.iter().all(u8::is_ascii_graphic)
                || matches!(keyword, [b'v' | b'f', b'-'..=b'9', ..]) =>
            {
                return Err(malformed(format!("{} is not an OBJ statement", text::quote(keyword))));
            }
            _ => self.skipped.get_or_insert_with(|| (0, line, text::quote(keyword))).0 += 1,
        }
        Ok(())
    }

    /// What follows z is a colour, or a weight that only curves use.
    fn vertex<'a>(&mut self, mut words: impl Iterator<Item = &'a [u8]>, line: u64) -> Parsed<()> {
        memory::push(&mut self.positions, self.numbers.read_vertex(&mut words, line)?)?;
        words.try_for_each(|word| self.numbers.read(word, line).map(drop))
    }

    fn face<'a>(
        &mut self,
        words: impl Iterator<Item = &'a [u8]>,
        line: u64,
        options: &Options,
    ) -> Parsed<()> {
        if std::mem::take(&mut self.renamed) || self.runs.is_empty() {
            self.start_run()?;
        }
        let run = self.runs.last_mut().expect("a run was just started");
        let start = run.corners.len();
        for word in words {
            let index = word.split(|&byte| byte == b'/').next().and_then(text::parse::<i64>);
            let index =
                index.ok_or_else(|| malformed(format!("{} is not a vertex number", text::quote(word))))?;
            let number = if index < 0 { self.positions.len() as i64 + 1 + index } else { index };
            let Some(number) = u32::try_from(number).ok().filter(|&number| number > 0) else {
                return Err(missing_vertex(index, self.positions.len()));
            };
            if number > self.highest.0 {
                self.highest = (number, line);
            }
            memory::push(&mut run.corners, number - 1)?;
        }
        let size = run.corners.len() - start;
        if size < 3 {
            run.corners.truncate(start);
            self.short_faces = (self.short_faces.0 + 1, line);
            return Ok(());
        }
        self.triangle_count += size as u64 - 2;
        memory::push(&mut run.face_sizes, size as u32)?;
        options.check_triangles(self.triangle_count)
    }

    fn start_run(&mut self) -> Parsed<()> {
        let is_placeholder = !self.object.is_empty() && matches!(&*self.group, "default" | "(null)" | "off");
        let name = join_names(&self.object, if is_placeholder { "" } else { &self.group });
        if self.runs.last().is_none_or(|run| run.name != name) {
            memory::push(&mut self.runs, Run { name, corners: Vec::new(), face_sizes: Vec::new() })?;
        }
        Ok(())
    }

    fn finish(self, context: &mut Context) -> Parsed<MeshData> {
        let (highest, line) = self.highest;
        if highest as usize > self.positions.len() {
            return Err(missing_vertex(highest.into(), self.positions.len()).at(Place::Line(line)));
        }
        match self.short_faces {
            (0, _) => {}
            (_, line) if line == self.last_line => {
                return Err(malformed("the file is cut short: its last face has under 3 corners")
                    .at(Place::Line(line)));
            }
            (count, line) => context
                .warn(None, format!("skipped {count} faces with under 3 corners, the last on line {line}")),
        }
        self.numbers.finish(context)?;
        if let Some((count, line, keyword)) = self.skipped {
            context.warn(
                None,
                format!("skipped {count} unsupported statements, first {keyword} on line {line}"),
            );
        }
        let mut assembler = Assembler::new(context, UpAxis::Y);
        let mut triangulator = Triangulator::default();
        for run in self.runs {
            let triangles = triangulator.cut_all(&run.corners, &run.face_sizes, &self.positions)?;
            drop(run.corners);
            let mut shape = Shape::default();
            shape.append(triangles, |index| self.positions[index as usize])?;
            assembler.add(&run.name, &shape, DAffine3::IDENTITY, false)?;
        }
        triangulator.finish(context);
        assembler.finish(context)
    }
}

fn missing_vertex(index: i64, count: usize) -> Box<super::FileError> {
    malformed(format!("a face uses vertex {index}, but there are {count} vertices, counted from 1"))
}
