//! The frames and meshes of a .x file. All other blocks are skipped.

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DVec3};

use super::skin::{Bone, Pose, Skin};
use super::tokens::{Token, Tokens};
use crate::context::{Context, Parsed, malformed, unsupported};
use crate::mesh_data::{Assembler, Shape, join_names};
use crate::polygon::Triangulator;
use crate::scene::{self, Node};
use crate::{MeshData, Options, UpAxis, memory, text};

pub(super) fn parse<'a>(tokens: impl Tokens<'a>, context: &mut Context) -> Parsed<MeshData> {
    let mut parser = Parser { tokens, options: context.options, file: File::default() };
    parser.blocks().map_err(|error| error.at(parser.tokens.place()))?;
    parser.file.assemble(context)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Frame(usize),
    Mesh(usize),
}

#[derive(Default)]
struct File {
    frames: Vec<Node>,
    meshes: Vec<(String, Shape)>,
    /// What stands outside any frame.
    top: Vec<Item>,
    /// A frame, and the name in a `{ name }` inside it.
    references: Vec<(usize, String)>,
    triangle_count: u64,
    triangulator: Triangulator,
    /// With the numbers of their meshes, in order. Those have no shape until all frames are read.
    skins: Vec<(usize, Skin)>,
    has_stray_brace: bool,
}

/// What comes next inside a block.
enum Head<'a> {
    /// The type and the name before a `{`.
    Block(&'a [u8], String),
    /// A `{` with nothing before it.
    Reference,
    Close,
    End,
}

struct Parser<'o, T> {
    tokens: T,
    options: &'o Options,
    file: File,
}

impl<'a, T: Tokens<'a>> Parser<'_, T> {
    fn blocks(&mut self) -> Parsed<()> {
        let mut open: Vec<usize> = Vec::new();
        loop {
            let parent = open.last().copied();
            match (self.head()?, parent) {
                (Head::End, None) => return Ok(()),
                (Head::End, Some(_)) => return Err(malformed("the file is cut short inside a Frame")),
                (Head::Close, _) => self.file.has_stray_brace |= open.pop().is_none(),
                (Head::Reference, _) => {
                    let name = self.skip_block()?;
                    memory::extend(&mut self.file.references, parent.zip(name.map(text::name)).into_iter())?;
                }
                (Head::Block(kind, name), _) => match text::name(kind).to_ascii_lowercase().as_bytes() {
                    b"frame" => {
                        memory::push(&mut open, self.file.frames.len())?;
                        self.options.check_depth(open.len())?;
                        self.file.attach(Item::Frame(self.file.frames.len()), parent)?;
                        memory::push(&mut self.file.frames, Node { name, ..Node::default() })?;
                    }
                    b"mesh" => {
                        let shape = self.mesh(parent)?;
                        self.file.attach(Item::Mesh(self.file.meshes.len()), parent)?;
                        memory::push(&mut self.file.meshes, (name, shape))?;
                    }
                    b"frametransformmatrix" => {
                        let transform = self.matrix()?;
                        while self.inner_block()?.is_some() {
                            self.skip_block()?;
                        }
                        parent.into_iter().for_each(|frame| self.file.frames[frame].transform = transform);
                    }
                    b"patchmesh" | b"patchmesh9" => {
                        return Err(unsupported("a patch mesh is not read; export the model as polygons"));
                    }
                    _ => _ = self.skip_block()?,
                },
            }
        }
    }

    fn head(&mut self) -> Parsed<Head<'a>> {
        let kind = match self.tokens.next()? {
            Token::Word(word) if is_type_name(word) => word,
            Token::Open => return Ok(Head::Reference),
            Token::Close => return Ok(Head::Close),
            Token::End => return Ok(Head::End),
            token => return Err(expected("a block (the counts before it may be wrong)", token)),
        };
        let mut name = Vec::new();
        loop {
            match self.tokens.next()? {
                Token::Open => return Ok(Head::Block(kind, text::name(name.trim_ascii_start()))),
                // Exporters write names with spaces or in quotes, though the format has neither.
                Token::Word(word) | Token::Quoted(word) => {
                    memory::push(&mut name, b' ')?;
                    memory::extend(&mut name, word.iter().copied())?;
                }
                token => return Err(expected(&format!("{{ after {}", text::quote(kind)), token)),
            }
        }
    }

    /// Skips to the `}` of an open block, and returns the first word in it.
    fn skip_block(&mut self) -> Parsed<Option<&'a [u8]>> {
        let (mut depth, mut first_word) = (1, None);
        while depth > 0 {
            match self.tokens.next()? {
                Token::Open => {
                    self.options.check_depth(depth + 1)?;
                    depth += 1;
                }
                Token::Close => depth -= 1,
                Token::End => return Err(expected("}", Token::End)),
                Token::Word(word) => first_word = first_word.or(Some(word)),
                Token::Number(_) | Token::Quoted(_) => {}
            }
        }
        Ok(first_word)
    }

    /// Opens the next of the blocks that follow a block's own numbers, and gives its type. A further number is an error.
    fn inner_block(&mut self) -> Parsed<Option<&'a [u8]>> {
        match self.head()? {
            Head::Close => Ok(None),
            Head::End => Err(expected("}", Token::End)),
            Head::Block(kind, _) => Ok(Some(kind)),
            Head::Reference => Ok(Some(b"")),
        }
    }

    fn number(&mut self) -> Parsed<f64> {
        let token = self.tokens.next()?;
        let number = match token {
            Token::Number(number) => Some(number),
            Token::Word(word) => text::parse(word),
            _ => None,
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| expected("a finite number", token))
    }

    fn numbers<const N: usize>(&mut self) -> Parsed<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    fn count(&mut self) -> Parsed<u32> {
        let number = self.number()?;
        let count = number as u32;
        if f64::from(count) == number {
            Ok(count)
        } else {
            Err(expected("a count or an index", Token::Number(number)))
        }
    }

    fn matrix(&mut self) -> Parsed<DAffine3> {
        // Rows for row vectors are columns for column vectors.
        Ok(DAffine3::from_mat4(DMat4::from_cols_array(&self.numbers()?)))
    }

    /// The number of one of a mesh's vertices, as `user` gives it.
    fn vertex(&mut self, user: &str, count: usize) -> Parsed<u32> {
        match self.count()? {
            vertex if (vertex as usize) < count => Ok(vertex),
            vertex => Err(malformed(format!("{user} uses vertex {vertex}, but there are {count}"))),
        }
    }

    fn bone(&mut self, vertex_count: usize) -> Parsed<Bone> {
        let frame = match self.tokens.next()? {
            Token::Quoted(name) | Token::Word(name) => text::name(name),
            token => return Err(expected("the name of a bone", token)),
        };
        let mut weights = Vec::new();
        for _ in 0..self.count()? {
            memory::push(&mut weights, (self.vertex("a bone", vertex_count)?, 0.0))?;
        }
        for (_, weight) in &mut weights {
            *weight = self.number()?;
        }
        Ok(Bone { frame, weights, offset: self.matrix()? })
    }

    fn mesh(&mut self, frame: Option<usize>) -> Parsed<Shape> {
        let mut positions = Vec::new();
        for _ in 0..self.count()? {
            memory::push(&mut positions, DVec3::from(self.numbers()?))?;
        }
        let face_count = self.count()?;
        self.options.check_triangles(self.file.triangle_count + u64::from(face_count))?;
        let (mut triangles, mut face) = (Vec::new(), Vec::new());
        for _ in 0..face_count {
            let size = self.count()?;
            self.file.triangle_count += u64::from(size.saturating_sub(2));
            self.options.check_triangles(self.file.triangle_count)?;
            face.clear();
            for _ in 0..size {
                memory::push(&mut face, self.vertex("a face", positions.len())?)?;
            }
            self.file.triangulator.cut(&face, &positions, &mut triangles)?;
        }
        let (mut bones, mut shape) = (Vec::new(), Shape::default());
        while let Some(kind) = self.inner_block()? {
            if kind.eq_ignore_ascii_case(b"SkinWeights") {
                memory::push(&mut bones, self.bone(positions.len())?)?;
            }
            self.skip_block()?;
        }
        if bones.is_empty() {
            shape.append(triangles, |index| positions[index as usize])?;
        } else {
            let skin = Skin { positions, triangles, bones, frame };
            memory::push(&mut self.file.skins, (self.file.meshes.len(), skin))?;
        }
        Ok(shape)
    }
}

/// A mangled `Frame` or `Mesh` must not pass for an unknown type, whose block would be skipped.
fn is_type_name(word: &[u8]) -> bool {
    word.iter().all(u8::is_ascii_graphic)
        && word.first().is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'_')
}

fn expected(what: &str, found: Token) -> Box<crate::FileError> {
    let found = match found {
        Token::End => return malformed(format!("the file is cut short: expected {what}")),
        Token::Word(word) | Token::Quoted(word) => text::quote(word),
        Token::Number(number) => format!("{number:?}"),
        Token::Open => "{".to_owned(),
        Token::Close => "}".to_owned(),
    };
    malformed(format!("expected {what}, but found {found}"))
}

impl File {
    fn attach(&mut self, item: Item, parent: Option<usize>) -> Parsed<()> {
        match (item, parent) {
            (_, None) => memory::push(&mut self.top, item),
            (Item::Frame(child), Some(parent)) => memory::push(&mut self.frames[parent].children, child),
            (Item::Mesh(mesh), Some(parent)) => memory::push(&mut self.frames[parent].shapes, mesh),
        }
    }

    /// Puts what a frame refers to into it. What stands outside any frame then appears only there.
    fn resolve_references(&mut self, context: &mut Context) -> Parsed<()> {
        // The tables below, with a copy of each name.
        let names = self.frames.iter().map(|frame| &frame.name).chain(self.meshes.iter().map(|mesh| &mesh.0));
        memory::check_free(names.map(|name| 200 + name.len()).sum())?;
        let frames =
            self.frames.iter().enumerate().map(|(index, frame)| (frame.name.clone(), Item::Frame(index)));
        let meshes = self.meshes.iter().enumerate().map(|(index, mesh)| (mesh.0.clone(), Item::Mesh(index)));
        // A frame often has the name of its mesh, and then the mesh is meant.
        let mut by_name: HashMap<_, _> =
            frames.chain(meshes).map(|(name, item)| (name, (item, false))).collect();
        let mut unknown = None;
        for (frame, name) in std::mem::take(&mut self.references) {
            match by_name.get_mut(&name) {
                Some((item, is_used)) => {
                    *is_used = true;
                    self.attach(*item, Some(frame))?;
                }
                None => unknown = unknown.or(Some(name)),
            }
        }
        let used: std::collections::HashSet<_> =
            by_name.into_values().filter(|entry| entry.1).map(|entry| entry.0).collect();
        self.top.retain(|item| !used.contains(item));
        if let Some(name) = unknown {
            context.warn(
                None,
                format!("a frame refers to {}, which is no mesh or frame", text::quote(name.as_bytes())),
            );
        }
        Ok(())
    }

    /// Gives the skinned meshes their shapes, which are in the world, and lists them.
    fn pose_skins(&mut self) -> Parsed<Vec<usize>> {
        if self.skins.is_empty() {
            return Ok(Vec::new());
        }
        let pose = Pose::new(&self.frames)?;
        memory::try_collect(self.skins.drain(..).map(|(mesh, skin)| {
            self.meshes[mesh].1 = pose.of(skin)?;
            Ok(mesh)
        }))
    }

    fn assemble(mut self, context: &mut Context) -> Parsed<MeshData> {
        let skinned = self.pose_skins()?;
        self.resolve_references(context)?;
        self.triangulator.finish(context);
        if self.has_stray_brace {
            context.warn(None, "a } closes no block, so frames may be nested wrongly");
        }
        let root = |item| match item {
            Item::Frame(frame) => Ok(frame),
            Item::Mesh(mesh) => {
                memory::push(&mut self.frames, Node { shapes: vec![mesh], ..Node::default() })?;
                Ok(self.frames.len() - 1)
            }
        };
        let roots = memory::try_collect(self.top.into_iter().map(root))?;
        let counts = memory::collect(self.meshes.iter().map(|(_, shape)| shape.triangles.len() as u64))?;
        let mut assembler = Assembler::new(context, UpAxis::Y);
        scene::flatten(self.frames, &roots, &counts, context.options, |instance| {
            let (name, shape) = &self.meshes[instance.shape];
            let is_skinned = skinned.binary_search(&instance.shape).is_ok();
            let transform = if is_skinned { DAffine3::IDENTITY } else { instance.transform };
            // Exporters wind the faces of a mirrored frame for the mirrored result.
            assembler.add(&join_names(instance.inherited_name, name), shape, transform, false)
        })?;
        assembler.finish(context)
    }
}
