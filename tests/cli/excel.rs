//! Tables in each form that Excel saves: all give the clean file's numbers, and their kept cells byte for byte.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Folder;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    Utf8,
    MarkedUtf8,
    MarkedUtf16,
    /// The code page's bytes for the letters of [`NOT_ASCII`].
    CodePage([u8; 5]),
}

const NOT_ASCII: [char; 5] = ['ü', 'é', 'ß', '°', '\u{a0}'];
const WINDOWS_1252: Encoding = Encoding::CodePage([0xfc, 0xe9, 0xdf, 0xb0, 0xa0]);
const DOS_850: Encoding = Encoding::CodePage([0x81, 0x82, 0xe1, 0xf8, 0xff]);
const MAC_ROMAN: Encoding = Encoding::CodePage([0x9f, 0x8e, 0xa7, 0xa1, 0xca]);

impl Encoding {
    fn file(self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self {
            Self::MarkedUtf8 => marked.into(),
            Self::MarkedUtf16 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => self.cell(text),
        }
    }

    /// A kept cell in the output: a code page's own bytes, or else UTF-8.
    fn cell(self, text: &str) -> Vec<u8> {
        let Self::CodePage(bytes) = self else { return text.into() };
        let byte =
            |letter| NOT_ASCII.iter().position(|&own| own == letter).map_or(letter as u8, |at| bytes[at]);
        text.chars().map(byte).collect()
    }
}

#[derive(Clone, Copy, Debug)]
struct Form {
    encoding: Encoding,
    separator: char,
    line_end: &'static str,
    decimal: &'static str,
    thousands: &'static str,
    has_sep_line: bool,
    has_titles: bool,
    /// Empty rows and columns that Excel counts as used.
    spare: usize,
}

const CSV: Form = Form {
    encoding: WINDOWS_1252,
    separator: ',',
    line_end: "\r\n",
    decimal: ".",
    thousands: "",
    has_sep_line: false,
    has_titles: false,
    spare: 0,
};

/// A name, x and z in eighths, and a note.
type Point = (String, i32, i32, String);

impl Form {
    fn number(&self, eighths: i32) -> String {
        let text = (f64::from(eighths) / 8.0).to_string().replace('.', self.decimal);
        let digits = usize::from(eighths < 0) + 1;
        if eighths.abs() >= 8000 { [&text[..digits], &text[digits..]].join(self.thousands) } else { text }
    }

    fn save(&self, points: &[Point]) -> Vec<u8> {
        let row = |cells: [&str; 4]| {
            let quote = |cell: &str| match cell.contains([self.separator, '"', '\n', '\r']) {
                true => format!("\"{}\"", cell.replace('"', "\"\"")),
                false => cell.to_owned(),
            };
            let separator = self.separator.to_string();
            cells.map(quote).join(&separator) + &separator.repeat(self.spare) + self.line_end
        };
        let mut text = String::new();
        if self.has_sep_line {
            text += &format!("sep={}{}", self.separator, self.line_end);
        }
        if self.has_titles {
            text += &row(["Wells, by x and z; from \"the survey\"\n1,2\nx,z", "", "", ""]);
            text += &(row(["Exported", "2024", "10", ""]) + &row([""; 4]));
        }
        text += &row(["site\nname", "X (m)", "Z (m)", "Grüße"]);
        for (name, x, z, note) in points {
            text += &row([name, &self.number(*x), &self.number(*z), note]);
        }
        self.encoding.file(&(text + &row([""; 4]).repeat(self.spare)))
    }

    /// Compares the answers with those for a plain table of x and z, and the kept cells with what was saved.
    #[track_caller]
    fn check(&self, points: &[Point]) {
        let folder = Folder::new();
        let rows =
            points.iter().map(|&(_, x, z, _)| format!("{},{}\n", f64::from(x) / 8.0, f64::from(z) / 8.0));
        let command = "sample ramp.obj --scale 2000,1,2000 --offset -10000,0,-10000";
        let clean = folder.run(command, format!("x,z\n{}", rows.collect::<String>())).ok().out;
        let run = folder.run(&format!("{command} --keep-columns -o out.csv"), self.save(points)).ok();
        assert_eq!(run.err, "");

        let kept = points.iter().map(|(name, .., note)| [name.as_str(), note]);
        let expected =
            clean.lines().zip([["site\nname", "Grüße"]].into_iter().chain(kept)).map(|(line, kept)| {
                line.split(',').chain(kept).map(|cell| self.encoding.cell(cell)).collect::<csv::ByteRecord>()
            });
        let out = folder.read("out.csv");
        let found = csv::ReaderBuilder::new().has_headers(false).from_reader(&out[..]).into_byte_records();
        assert_eq!(found.map(Result::unwrap).collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{self:?}");
    }
}

macro_rules! forms {
    ($($name:ident: $form:expr,)*) => {$(
        #[test]
        fn $name() {
            $form.check(&[
                ("Mühle, 5\" pipe".into(), 9, 16, "two\nlines;\tand\r\nmore".into()),
                ("007".into(), 12, -34, "  indented ".into()),
                ("Café 3°".into(), -9876, 16000, String::new()),
            ]);
        }
    )*};
}

forms! {
    csv_in_utf_8: Form { encoding: Encoding::MarkedUtf8, ..CSV },
    csv_in_a_windows_code_page: CSV,
    csv_for_ms_dos: Form { encoding: DOS_850, ..CSV },
    csv_for_macintosh: Form { encoding: MAC_ROMAN, line_end: "\r", ..CSV },
    semicolons_and_decimal_commas: Form { separator: ';', decimal: ",", ..CSV },
    thousands_grouped_by_a_code_pages_space: Form { separator: ';', decimal: ",", thousands: "\u{a0}", ..CSV },
    tab_delimited_text: Form { separator: '\t', ..CSV },
    unicode_text: Form { encoding: Encoding::MarkedUtf16, separator: '\t', ..CSV },
    a_sep_line: Form { separator: ';', has_sep_line: true, ..CSV },
    empty_rows_and_columns_at_the_end: Form { spare: 3, ..CSV },
    title_rows: Form { has_titles: true, ..CSV },
}

fn any_form() -> impl Strategy<Value = Form> {
    use prop::sample::select;
    let encodings =
        [Encoding::Utf8, Encoding::MarkedUtf8, Encoding::MarkedUtf16, WINDOWS_1252, DOS_850, MAC_ROMAN];
    let marks = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\u{a0}")];
    let text = (select(encodings.to_vec()), select(vec![',', ';', '\t']), select(vec!["\r\n", "\n", "\r"]));
    (text, select(marks.to_vec()), any::<[bool; 2]>(), 0..3_usize).prop_map(
        |((encoding, separator, line_end), (decimal, thousands), [has_sep_line, has_titles], spare)| Form {
            encoding,
            separator,
            line_end,
            decimal,
            thousands,
            has_sep_line,
            has_titles,
            spare,
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_table_in_any_form(form in any_form(), points in {
        let (cell, eighths) = ("[xz1 ,;|.'\"\t\r\nüéß°\u{a0}]{0,8}", || prop_oneof![-800..800, -79_999..80_000]);
        prop::collection::vec((cell, eighths(), eighths(), cell), 0..6)
    }) {
        // One number must show the decimal mark, or `1,125` could be either. As a last row, it must be looked for.
        form.check(&[points, vec![("last".into(), 4, 4, String::new())]].concat());
    }
}
