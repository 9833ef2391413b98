//! Grounds built, edited and loaded with every setting, and their checksums.

use groundline::io::{self, ByteOrder, Encoding, Format, Options, UpAxis};
use groundline::{
    Diagonal, Error, Ground, HeightGrid, Outside, Placement, Region, SampleOrder, Surface, Terrain,
    TriangleMesh, Winding,
};

use crate::{put, random};

const COLUMNS: usize = 17;
const ROWS: usize = 13;
const CELLS: usize = (COLUMNS - 1) * (ROWS - 1);

fn checksum(name: &str, ground: &dyn Ground) {
    put(&format!("{name}.checksum"), &[ground.checksum()]);
    let bounds = ground.bounds().expect("no ground here is empty");
    put(&format!("{name}.bounds"), &[bounds.min, bounds.max]);
}

/// Writes bytes of 0 and of 200, which C must take as true.
fn flags(name: &str, every: usize) -> Vec<bool> {
    let flags: Vec<bool> = (0..CELLS).map(|cell| cell % every == 1).collect();
    put(name, &flags.iter().map(|&flag| u8::from(flag) * 200).collect::<Vec<_>>());
    flags
}

pub fn grids() -> Result<HeightGrid, Error> {
    let heights = random("heights", COLUMNS * ROWS, 0.0, 1.5);
    let integers: Vec<u16> = heights.iter().map(|height| (height * 4e4) as u16).collect();
    let materials: Vec<u8> = (0..CELLS).map(|cell| cell as u8).collect();
    put("heights_u16", &integers);
    put("materials", &materials);
    let (diagonals, cut) = (flags("diagonals", 3), flags("cut", 23));

    let builder = HeightGrid::builder(COLUMNS, ROWS).spacing(1.0, 1.25);
    use Diagonal::*;
    let rules = [Main, Anti, Checkerboard, CheckerboardAnti, Rows, RowsAnti, Columns, ColumnsAnti];
    for (index, surface) in [Surface::Bilinear].into_iter().chain(rules.map(Surface::Triangles)).enumerate() {
        checksum(&format!("surface{index}"), &builder.surface(surface).build(&heights)?);
    }
    let all = builder.origin([1.0, 2.0, 3.0]).height_scale(0.001).order(SampleOrder::ZFastest);
    checksum("u16", &all.outside(Outside::Clamp).cell_diagonals(&diagonals).build_u16(&integers)?);

    let grid = builder.cut_cells(&cut).materials(&materials).build(&heights)?;
    checksum("grid", &grid);
    Ok(grid)
}

pub fn meshes() -> Result<TriangleMesh, Error> {
    // A closed box, whose top is a ramp.
    let corners: Vec<[f32; 3]> = (0..8u8)
        .map(|corner| [corner & 1, corner >> 1 & 1, corner >> 2].map(f32::from))
        .map(|[x, y, z]| [x * 9.0, y * (0.5 + x), z * 8.0])
        .collect();
    let faces = [[2, 6, 7, 3], [0, 1, 5, 4], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles: Vec<[u32; 3]> = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    put("corners", &corners);
    put("indices", &triangles);

    let matrix = [[0.8, 0.1, 0.0], [0.0, 1.0, 0.0], [0.2, 0.0, 1.0], [4.0, 3.0, 5.0]];
    let builder = || {
        TriangleMesh::builder()
            .object("floor", &corners, &triangles)
            .transformed_object("roof", &corners, &triangles, matrix)
    };
    checksum("winding1", &builder().floor_winding(Winding::CounterClockwise).build()?);
    checksum("winding2", &builder().floor_winding(Winding::Clockwise).build()?);
    checksum("winding3", &builder().floor_winding(Winding::Either).build()?);
    checksum("roof", &builder().floor_objects_containing("oof").build()?);
    checksum("gentle", &builder().floor_max_slope(0.12).build()?);
    checksum("creased", &builder().crease_angle(3.0).build()?);

    let materials: Vec<u8> = (0..24).collect();
    let mesh = builder().materials(&materials).build()?;
    checksum("mesh", &mesh);
    Ok(mesh)
}

pub fn terrain(grid: &HeightGrid, mesh: &TriangleMesh) -> Result<Terrain, Error> {
    let mut terrain = Terrain::new();
    let (before, after) = (Placement::default(), Placement::new([3.0, 1.0, 4.0]).yaw(0.4).scale(0.75));
    let removed = terrain.add("", mesh.clone(), before)?;
    terrain.add("", grid.clone(), before)?;
    let second = terrain.add("", grid.clone(), Placement::new([16.0, 0.0, 0.0]))?;
    let prop = terrain.add("", mesh.clone(), before)?;
    let hidden = terrain.add("", mesh.clone(), before)?;
    terrain.remove(removed)?;
    terrain.set_placement(prop, after)?;
    terrain.set_enabled(hidden, false)?;
    terrain.set_mask(second, 2)?;
    terrain.set_mask(prop, 3)?;
    let tilted = Placement::new([18.0, 0.0, 3.0]).rotation([0.1, 0.3, -0.2, 1.0]).scales([-0.5, 1.5, 0.75]);
    terrain.add("", mesh.clone(), tilted)?;
    put("tilted", &tilted.to_rotation());
    checksum("terrain", &terrain);
    put("carried", &before.to_world(after.to_local([5.0, 2.0, 6.0])));
    Ok(terrain)
}

pub fn edits(grid: &HeightGrid, terrain: &Terrain) -> Result<(), Error> {
    let (heights, cut) = ([1.0, 2.0, 3.0, 4.0, f32::NAN, 6.0], [true, false, false, true, true, false]);
    let mut grid = grid.clone();
    grid.set_heights(2..5, 4..6, &heights)?;
    grid.set_cut_cells(7..9, 1..4, &cut)?;
    checksum("edited-grid", &grid);

    let mut terrain = terrain.clone();
    let layer = terrain.layer_numbered(2).expect("the second tile").id();
    terrain.set_heights(layer, 2..5, 4..6, &heights)?;
    terrain.set_cut_cells(layer, 7..9, 1..4, &cut)?;
    let region = Region::new([12.0, 2.0], [19.0, 7.0]);
    terrain.edit_heights(region, |x, z, old| old - 0.5 + (x - z))?;
    terrain.edit_cut_cells(region.masked(2), |x, z, was_cut| was_cut != (x > z + 12.0))?;
    checksum("edited-terrain", &terrain);
    put("height-range", &terrain.height_range(region)?.expect("the region has ground"));
    Ok(())
}

pub fn files() -> Result<(), Error> {
    let load = |name: &str, file: &str, options: Options| {
        io::load(file, &options).inspect(|loaded| checksum(name, loaded))
    };

    put(
        "level.obj",
        b"o hall\nv 0 0 1\nv 4 0 1\nv 0 4 2\nf 1 2 3\no lamp\nv 0 0 3\nv 1 0 3\nv 0 1 3\nf 4 5 6\n",
    );
    load("obj", "level.obj", Options::new())?;
    let turned = Options::new().up(UpAxis::Z).mirror_z(true).scale([1.0, 2.0, 3.0]).offset([4.0, 5.0, 6.0]);
    load("obj-turned", "level.obj", turned.floor_objects_containing("hall"))?;

    let raw = Options::new().format(Format::R16).size(COLUMNS, ROWS);
    let placed =
        raw.clone().byte_order(ByteOrder::Little).spacing(2.0, 3.0).origin([4.0, 5.0, 6.0]).flip_rows(true);
    let placed =
        placed.height_scale(0.01).surface(Surface::Triangles(Diagonal::Anti)).outside(Outside::Clamp);
    load("r16-placed", "heights_u16", placed)?;
    load("r16-big", "heights_u16", raw.byte_order(ByteOrder::Big).height_range(-3.0, 8.0))?;

    // An uncompressed TGA of 2 by 2 pixels, with alpha.
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 8];
    put("colours.tga", &header.into_iter().chain((1..=16).map(|byte| byte * 15)).collect::<Vec<u8>>());
    use Encoding::*;
    for (index, encoding) in (1..).zip([TerrainRgb, Terrarium, Red, Green, Blue, Alpha, Band(2)]) {
        load(&format!("encoding{index}"), "colours.tga", Options::new().encoding(encoding))?;
    }

    put(
        "site.asc",
        b"ncols 3\nnrows 3\nxllcorner 7.25\nyllcorner 46.5\ncellsize 0.001\n1 2 3\n4 5 6\n7 8 9\n",
    );
    let site = load("asc", "site.asc", Options::new().nodata(9.0))?;
    let map = site.map().expect("the header gives a position");
    put("from-map", &map.to_ground([7.251, 46.502]));
    put("to-map", &map.to_map([30.0, 40.0]));
    put(
        "warnings",
        site.warnings().iter().map(|warning| format!("{warning}\n")).collect::<String>().as_bytes(),
    );
    Ok(())
}
