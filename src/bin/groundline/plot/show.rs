//! What a plot can show.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Show {
    Height,
    Slope,
    Normals,
    Viewshed,
    Passability,
}
