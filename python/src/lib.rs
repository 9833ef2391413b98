//! The compiled half of the Python package. It takes arrays that the Python half has already shaped and typed,
//! turns the caller's coordinates into the library's, and calls the library without the GIL.

mod anchor;
mod axes;
mod builders;
mod characters;
mod errors;
mod files;
mod grid;
mod ground;
mod heights;
mod input;
mod layout;
mod map;
mod memory;
mod mesh;
mod output;
mod place;
mod rays;
mod region;
mod separation;
mod terrain;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        anchor::Site,
        characters::{advance, has_room},
        files::{read, save},
        grid::{grid, grid_heights, set_heights},
        ground::Handle,
        heights::{height, sample, scan},
        map::MapFrame,
        mesh::mesh,
        rays::{blocked, cast},
        region::edit_heights,
        separation::Scratch,
        terrain::{add_layer, layers, remove_layer, set_anchor, terrain, update_layers},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
