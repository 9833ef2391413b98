//! Builds an arbitrary grid, and compares every back end with the reference on it.

#![no_main]

mod querying;

use groundline::{Diagonal, HeightGrid, Outside, SampleOrder, Surface};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use querying::common::scenes::SURFACES;
use querying::float;

fn build_and_query(bytes: &mut Unstructured<'_>) -> Result<()> {
    let (columns, rows) = (bytes.int_in_range(2..=7)?, bytes.int_in_range(2..=7)?);
    let surface = *bytes.choose(&SURFACES)?;
    let mut builder = HeightGrid::builder(columns, rows)
        .surface(surface)
        .outside(*bytes.choose(&[Outside::Miss, Outside::Clamp])?)
        .order(*bytes.choose(&[SampleOrder::XFastest, SampleOrder::ZFastest])?);
    if bytes.arbitrary()? {
        builder = builder.spacing(float(bytes)?, float(bytes)?).height_scale(float(bytes)?);
        builder = builder.origin([float(bytes)?, float(bytes)?, float(bytes)?]);
    }
    let flags =
        |bits: u64| (0..(columns - 1) * (rows - 1)).map(|cell| bits >> cell & 1 == 1).collect::<Vec<_>>();
    let [main, cut] = bytes.arbitrary::<[u64; 2]>()?.map(flags);
    if surface == Surface::Triangles(Diagonal::PerCell) {
        builder = builder.cell_diagonals(&main);
    }
    if bytes.arbitrary()? {
        builder = builder.cut_cells(&cut);
    }
    let heights = (0..columns * rows).map(|_| float(bytes)).collect::<Result<Vec<_>>>()?;
    let Ok(grid) = builder.build(&heights) else { return Ok(()) };
    querying::check(bytes, &grid, &grid.triangles().0)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = build_and_query(&mut Unstructured::new(bytes));
});
