//! One cell to a number, in any locale's spelling.

use std::fmt;
use std::str::FromStr;

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if *self == Self::Point { "point" } else { "comma" })
    }
}

impl FromStr for Mark {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "point" => Ok(Self::Point),
            "comma" => Ok(Self::Comma),
            _ => Err("expected point or comma"),
        }
    }
}

/// What a cell can mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// The same in every locale, such as `12`.
    Plain(f64),
    /// Only readable with this decimal mark, such as `1,5` or `1.234,5`.
    Marked(f64, Mark),
    /// Such as `1,234`: a `fraction` if `mark` is the decimal mark, and `whole` if it groups thousands.
    Ambiguous { mark: Mark, fraction: f64, whole: f64 },
}

pub fn is_number(cell: &[u8]) -> bool {
    parse::<f32>(cell).is_some()
}

/// Rounds once, to the precision of `T`.
pub fn parse<T: FromStr + Into<f64>>(cell: &[u8]) -> Option<Number> {
    if let Some(number) = parse_as_programs_write::<T>(cell) {
        return Some(number);
    }
    let text = without_decoration(&as_text(cell));
    match (parse_with::<T>(&text, Mark::Point), parse_with::<T>(&text, Mark::Comma)) {
        (None, None) => None,
        (Some(value), None) => Some(Number::Marked(value, Mark::Point)),
        (None, Some(value)) => Some(Number::Marked(value, Mark::Comma)),
        (Some(fraction), Some(whole)) if text.contains('.') => {
            Some(Number::Ambiguous { mark: Mark::Point, fraction, whole })
        }
        (Some(whole), Some(fraction)) if text.contains(',') => {
            Some(Number::Ambiguous { mark: Mark::Comma, fraction, whole })
        }
        (Some(value), Some(_)) => Some(Number::Plain(value)),
    }
}

/// The usual case, with no allocation.
fn parse_as_programs_write<T: FromStr + Into<f64>>(cell: &[u8]) -> Option<Number> {
    let value = std::str::from_utf8(cell).ok()?.parse::<T>().ok()?.into();
    let unsigned = if let [b'+' | b'-', rest @ ..] = cell { rest } else { cell };
    Some(match unsigned.iter().position(|&byte| byte == b'.') {
        None => Number::Plain(value),
        Some(point @ 1..=3)
            if unsigned[0] != b'0'
                && unsigned.len() == point + 4
                && unsigned[point + 1..].iter().all(u8::is_ascii_digit) =>
        {
            let digits = unsigned.iter().filter(|byte| byte.is_ascii_digit());
            let whole = digits.fold(0.0_f64, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
            Number::Ambiguous { mark: Mark::Point, fraction: value, whole: whole.copysign(value) }
        }
        Some(_) => Number::Marked(value, Mark::Point),
    })
}

/// Excel groups thousands with a no-break space in many locales, and with a curly apostrophe in Switzerland. In a
/// Windows, DOS or Macintosh code page these are the only bytes of a number that are not ASCII.
fn as_text(cell: &[u8]) -> String {
    let plain = |&byte: &u8| match byte {
        0xa0 | 0xff | 0xca => ' ',
        0x92 | 0xd5 => '\'',
        0x80.. => char::REPLACEMENT_CHARACTER,
        _ => byte.into(),
    };
    str::from_utf8(cell).map_or_else(|_| cell.iter().map(plain).collect(), str::to_owned)
}

/// Undoes what spreadsheets and word processors do to a number: `="1"`, `'1`, `(1)`, `1-`, typographic signs.
fn without_decoration(text: &str) -> String {
    let text =
        text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}'));
    let between = |open: &str, close: &str| text.strip_prefix(open)?.strip_suffix(close);
    let (sign, text) = match between("(", ")").or(between("", "-")) {
        Some(negative) => ("-", negative),
        None => ("", between("=\"", "\"").or(between("'", "'")).or(between("'", "")).unwrap_or(text)),
    };
    let plain = |c| match c {
        '\u{2212}' | '\u{2013}' => '-',
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        '\u{2019}' => '\'',
        // The full-width forms of ASCII.
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    sign.chars().chain(text.chars().map(plain)).collect()
}

fn parse_with<T: FromStr + Into<f64>>(text: &str, decimal: Mark) -> Option<f64> {
    let (whole, fraction) = match text.split_once(decimal.symbol()) {
        Some((whole, fraction)) => (whole, Some(fraction)),
        None => (text, None),
    };
    let grouping = whole.chars().find(|&c| c == decimal.other().symbol() || c == ' ' || c == '\'');
    let mut plain = whole.to_owned();
    if let Some(grouping) = grouping {
        let groups: Vec<_> = whole.trim_start_matches(['+', '-']).split(grouping).collect();
        let (first, middle, last) = (groups[0], &groups[1..groups.len() - 1], groups[groups.len() - 1]);
        // Indian grouping has pairs of digits before the last three.
        let in_groups = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && (middle.iter().all(|group| group.len() == 3) || middle.iter().all(|group| group.len() == 2))
            && last.len() == 3
            && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
        if !in_groups {
            return None;
        }
        plain.retain(|c| c != grouping);
    }
    if let Some(fraction) = fraction {
        plain.push('.');
        plain.push_str(fraction);
    }
    plain.parse::<T>().ok().map(T::into)
}
