//! The text and binary forms of a .x file, as one stream of tokens.

use crate::binary::Fields;
use crate::context::{Parsed, malformed, offset};
use crate::{Place, text};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    /// A name, or in text any run of characters: only its place tells whether it is a number.
    Word(&'a [u8]),
    Number(f64),
    /// A string in quotes.
    Quoted(&'a [u8]),
    Open,
    Close,
    End,
}

/// Separators and GUIDs are left out.
pub(super) trait Tokens<'a> {
    fn next(&mut self) -> Parsed<Token<'a>>;

    /// Where the last token starts.
    fn place(&self) -> Place;
}

pub(super) struct Text<'a> {
    file: &'a [u8],
    start: usize,
    position: usize,
}

impl<'a> Text<'a> {
    pub fn new(file: &'a [u8], position: usize) -> Self {
        Self { file, start: position, position }
    }

    /// Moves to the first byte that `ends` the token, or to the end of the file.
    fn advance(&mut self, ends: impl Fn(&[u8]) -> bool) -> &'a [u8] {
        let start = self.position;
        self.position = (start..self.file.len()).find(|&i| ends(&self.file[i..])).unwrap_or(self.file.len());
        &self.file[start..self.position]
    }

    fn enclosed(&mut self, closer: u8) -> Parsed<&'a [u8]> {
        let inside = self.advance(|rest| rest[0] == closer);
        if self.position == self.file.len() {
            return Err(malformed(format!("the file ends before the closing {}", char::from(closer))));
        }
        self.position += 1;
        Ok(inside)
    }
}

impl<'a> Tokens<'a> for Text<'a> {
    fn next(&mut self) -> Parsed<Token<'a>> {
        loop {
            self.start = self.position;
            let rest = &self.file[self.position..];
            self.position += rest.len().min(1);
            match rest {
                [] => return Ok(Token::End),
                [0..=b' ' | b',' | b';', ..] => {}
                [b'{', ..] => return Ok(Token::Open),
                [b'}', ..] => return Ok(Token::Close),
                [b'"', ..] => return self.enclosed(b'"').map(Token::Quoted),
                [b'<', ..] => _ = self.enclosed(b'>')?,
                [b'#', ..] | [b'/', b'/', ..] => _ = self.advance(|rest| matches!(rest[0], b'\n' | b'\r')),
                _ => {
                    self.advance(|rest| {
                        matches!(rest, [0..=b' ' | b',' | b';' | b'{' | b'}' | b'"', ..] | [b'/', b'/', ..])
                    });
                    return Ok(Token::Word(&self.file[self.start..self.position]));
                }
            }
        }
    }

    fn place(&self) -> Place {
        text::line_at(self.file, self.start)
    }
}

pub(super) struct Binary<'a> {
    fields: Fields<'a>,
    start: usize,
    float_width: usize,
    /// What is left of a list of numbers. Lists ignore the boundaries of fields.
    list: Fields<'a>,
    list_has_floats: bool,
}

impl<'a> Binary<'a> {
    pub fn new(fields: Fields<'a>, float_width: usize) -> Self {
        Self { fields, start: fields.position(), float_width, list: Fields::new(&[]), list_has_floats: false }
    }

    fn counted(&mut self, width: usize) -> Parsed<Fields<'a>> {
        let count = self.fields.u32()? as usize;
        self.fields.section(count.saturating_mul(width))
    }
}

impl<'a> Tokens<'a> for Binary<'a> {
    fn next(&mut self) -> Parsed<Token<'a>> {
        while self.list.rest().is_empty() {
            self.start = self.fields.position();
            if matches!(self.fields.rest(), [] | [0]) {
                return Ok(Token::End);
            }
            match self.fields.u16()? {
                1 => return Ok(Token::Word(self.counted(1)?.rest())),
                2 => return Ok(Token::Quoted(self.counted(1)?.rest())),
                3 => return Ok(Token::Number(self.fields.u32()?.into())),
                5 => _ = self.fields.take(16)?,
                6 => (self.list, self.list_has_floats) = (self.counted(4)?, false),
                7 => (self.list, self.list_has_floats) = (self.counted(self.float_width)?, true),
                10 => return Ok(Token::Open),
                11 => return Ok(Token::Close),
                31 => return Ok(Token::Word(b"template")),
                // Padding, punctuation, and the type names in templates.
                0 | 12..=20 | 40..=53 => {}
                token => return Err(malformed(format!("{token} is not a token of a binary .x file"))),
            }
        }
        self.start = self.list.position();
        Ok(Token::Number(match (self.list_has_floats, self.float_width) {
            (false, _) => self.list.u32()?.into(),
            (true, 4) => f32::from_le_bytes(self.list.array()?).into(),
            (true, _) => f64::from_le_bytes(self.list.array()?),
        }))
    }

    fn place(&self) -> Place {
        offset(self.start)
    }
}
