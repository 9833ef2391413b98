//! The command line.

use std::path::PathBuf;

use crate::contender::Contender;

/// Times groundline beside its peers, and fails if their answers disagree.
///
/// The rows are grid/{G257,G1025,G4097}/{bilinear,triangles}, {whole,pose,threads}/G1025,
/// small/{16,height_at}, mesh/{M1,M2}, sight/{G1025,M1}, town/{top,below,sight},
/// {camera,lidar}/M1, valley/{heights,sight,character,bare-character},
/// character/{G257,M1,NAME}, build/G1025,
/// build/{M2,NAME}/{with,without}-rays and level/NAME/{top,below,dense,dense-below,integer}.
#[derive(clap::Parser)]
#[command(name = "benches/peers/run")]
pub struct Options {
    /// Run only the rows whose name contains one of these
    pub filters: Vec<String>,

    /// Fewer runs, poorer obvhs trees and no robust Embree scene: for tuning, not for publishing
    #[arg(short, long)]
    pub quick: bool,

    /// Run only these contenders: avx512, avx2, portable, scalar, parry, rapier, obvhs, embree, jolt
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    pub only: Vec<String>,

    /// A mesh file to add as a real level; may be repeated
    #[arg(long = "level", value_name = "FILE")]
    pub levels: Vec<PathBuf>,

    /// Write the tables to this Markdown file
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,

    /// Write a chart of the times to this SVG file
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
}

impl Options {
    pub fn wants_row(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    pub fn wants(&self, contender: Contender) -> bool {
        let name = contender.to_string().to_lowercase();
        let is_named = |wanted: &String| name.split(' ').any(|word| word.eq_ignore_ascii_case(wanted));
        self.only.is_empty() || self.only.iter().any(is_named)
    }

    /// How many turns each contender gets.
    pub fn rounds(&self) -> usize {
        if self.quick { 3 } else { 12 }
    }
}
