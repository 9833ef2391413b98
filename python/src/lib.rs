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
mod patches;
mod place;
mod rasters;
mod rays;
mod region;
mod separation;
mod sites;
mod terrain;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        anchor::Site,
        characters::{advance, has_room},
        files::{read, save},
        grid::{compact_levels, grid},
        ground::Handle,
        heights::{height, sample, scan},
        map::MapFrame,
        mesh::mesh,
        patches::{read_patch, samples_in, set_cut_cells, set_heights, set_materials},
        rasters::{ViewshedScratch, air_surface, passages},
        rays::{blocked, cast},
        region::{edit_cut, edit_heights, edit_materials},
        separation::SeparationScratch,
        sites::{survey, touching},
        terrain::{add_layer, layers, remove_layer, set_anchor, terrain, update_layers},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
