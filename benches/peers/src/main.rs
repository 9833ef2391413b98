//! Times groundline beside a scalar loop, parry, obvhs, Embree and Jolt, on the same inputs in one process.

mod answers;
mod chart;
mod contender;
#[allow(dead_code, reason = "the library's benchmarks use the rest")]
#[path = "../../common/grounds.rs"]
mod grounds;
mod options;
mod race;
mod report;
mod rows;
mod structures;
#[cfg(feature = "jolt")]
#[allow(dead_code, reason = "the library's benchmarks use the rest")]
#[path = "../../common/valley.rs"]
mod valley;
#[path = "../../common/work.rs"]
mod work;

use std::error::Error;
use std::process::ExitCode;

use clap::Parser;

use rivals::common;

use options::Options;
use report::Report;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match compare(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn compare(options: &Options) -> Outcome {
    if !rivals::TUNED_FOR_THIS_CPU {
        return Err("the peers were built without their best flags; start this with benches/peers/run".into());
    }
    let flags = env!("GROUNDLINE_RUSTFLAGS");
    if !flags.is_empty() {
        println!("This is not a default build of groundline: RUSTFLAGS is `{flags}`.");
    }
    if !cfg!(feature = "embree") {
        println!("Not run: Embree. Set EMBREE_DIR to the prefix of an Embree 4 install.");
    }
    if !cfg!(feature = "jolt") {
        println!("Not run: Jolt and the valley. Set JOLT_DIR to the prefix of a Jolt 5 install.");
    }
    if options.levels.is_empty() {
        println!("Not run: real levels. Name their files with --level.");
    }
    for backend in contender::missing_backends() {
        println!("Not run: the {backend} back end, which this CPU lacks.");
    }

    let mut report = Report::default();
    rows::run(options, &mut report)?;
    #[cfg(feature = "jolt")]
    if rows::walks::run(options)? && report.rows.is_empty() {
        return Ok(());
    }
    if report.rows.is_empty() {
        return Err("no row matches the filters".into());
    }
    let tables = report.markdown();
    println!("\n{tables}");
    for (path, text) in [(&options.markdown, tables), (&options.chart, chart::svg(&report.rows))] {
        if let Some(path) = path {
            std::fs::write(path, text).map_err(|error| format!("{}: {error}", path.display()))?;
        }
    }
    Ok(())
}
