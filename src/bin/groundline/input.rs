//! The table of points or rays that a command reads: its options, its file and its progress.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use crate::axes::Up;
use crate::output::named_file;
use crate::table::{self, Batch, Column, Dialect, Mark, Table};
use crate::{output, progress};

const ROWS_IN_A_BATCH: usize = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the table (found out from the file unless given)")]
pub struct TableArgs {
    /// The columns from left to right, in place of a header; _ skips one
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// What stands between cells: a character, tab or space
    #[arg(long, value_name = "CHARACTER", value_parser = table::separator)]
    separator: Option<u8>,
    /// The decimal mark, which decides what 1,234 and 1.234 mean
    #[arg(long, value_name = "point|comma")]
    decimal: Option<Mark>,
    /// The axis that points up in the tables read and written; z undoes the turn of --up z
    #[arg(long, value_name = "AXIS", ignore_case = true, default_value = "y")]
    pub table_up: Up,
}

pub struct Input<const N: usize> {
    pub name: String,
    pub table: Table<'static, N>,
    length: Option<u64>,
    bytes_read: ProgressBar,
    typed: bool,
}

impl<const N: usize> Input<N> {
    /// Reads standard input if `path` is `None` or `-`.
    pub fn open(path: Option<&Path>, forms: &[[Column; N]], args: &TableArgs, keep: bool) -> Result<Self> {
        let (name, source, length, typed): (_, Box<dyn Read>, _, _) = match named_file(path) {
            Some(path) => {
                let name = path.display().to_string();
                let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
                let metadata = file.metadata().with_context(|| format!("cannot read {name}"))?;
                ensure!(!metadata.is_dir(), "cannot read {name}: it is a folder");
                (name, Box::new(file), metadata.is_file().then_some(metadata.len()), false)
            }
            None => ("standard input".into(), Box::new(io::stdin()), None, io::stdin().is_terminal()),
        };
        if typed {
            let required = forms[0].iter().filter(|column| column.default.is_none());
            let names: Vec<_> = required.map(|column| column.name).collect();
            output::note(format_args!(
                "no file is named; type rows of {}, and Ctrl-D to end",
                names.join(",")
            ));
        }
        let dialect =
            Dialect { separator: args.separator, decimal: args.decimal, columns: args.columns.clone(), keep };
        let bytes_read = ProgressBar::hidden();
        let table = Table::open(bytes_read.wrap_read(source), forms, &dialect).context(name.clone())?;
        Ok(Self { name, table, length, bytes_read, typed })
    }

    /// Refuses a header that gives one of `columns` another unit of length than `expected`, which is in metres.
    pub fn check_unit(&self, columns: &[&str], expected: Option<f64>) -> Result<()> {
        for (column, name) in columns.iter().filter_map(|&column| Some((column, self.table.unit(column)?))) {
            // A header's "ft" stands for the survey foot as often as for the international one.
            let fits = |unit: f64| expected.is_some_and(|expected| (unit / expected - 1.0).abs() < 1e-4);
            let own = match expected {
                Some(1.0) => "metres".to_owned(),
                Some(unit) => format!("units of {unit:.4} m"),
                None => "degrees".to_owned(),
            };
            ensure!(
                groundline_formats::length_unit(name).is_none_or(fits),
                "{}: the header gives {column} in {name}, but the terrain is in {own}; convert the column, or take \
                 the unit out of the header if it is the terrain's own",
                self.name
            );
        }
        Ok(())
    }

    /// Hands `each` the rows in order. Rows above a bad one are handed over before its error.
    pub fn for_each_batch(
        mut self,
        show_progress: bool,
        mut each: impl FnMut(&Batch<N>) -> Result<()>,
    ) -> Result<()> {
        let bar = match show_progress && !self.typed {
            true => progress::bytes(&self.name, self.length),
            false => ProgressBar::hidden(),
        };
        let mut batch = Batch::new();
        let mut has_rows = false;
        loop {
            let more = self.table.read(&mut batch, ROWS_IN_A_BATCH);
            for warning in self.table.take_warnings() {
                bar.suspend(|| output::warn(format_args!("{}: {warning}", self.name)));
            }
            has_rows |= !batch.lines.is_empty();
            each(&batch)?;
            bar.set_position(self.bytes_read.position());
            if !more.with_context(|| self.name.clone())? {
                break;
            }
        }
        if !has_rows {
            bar.suspend(|| output::warn(format_args!("{} has no rows", self.name)));
        }
        Ok(())
    }
}
