//! A grid, a mesh or a terrain behind one handle.

use std::sync::Arc;

use groundline::{Ground as _, HeightGrid, LayerSelection, Terrain, TriangleMesh};
use wasm_bindgen::prelude::*;

use crate::stage::{Arguments, Outcome, Stage};

pub enum Kind {
    Grid(Arc<HeightGrid>),
    Mesh(Arc<TriangleMesh>),
    Terrain(Box<Terrain>),
}

#[wasm_bindgen]
pub struct Ground(pub(crate) Kind);

/// What a query is asked of. It is no `dyn Ground`, whose table of methods would keep the code of every query.
pub enum Target<'a> {
    Grid(&'a HeightGrid),
    Mesh(&'a TriangleMesh),
    Terrain(&'a Terrain),
    Selection(LayerSelection<'a>),
}

/// `on!(target, |ground| query)` asks whichever kind of ground it is.
macro_rules! on {
    ($target:expr, |$ground:ident| $query:expr) => {
        match $target {
            $crate::ground::Target::Grid($ground) => $query,
            $crate::ground::Target::Mesh($ground) => $query,
            $crate::ground::Target::Terrain($ground) => $query,
            $crate::ground::Target::Selection(ref $ground) => $query,
        }
    };
}
pub(crate) use on;

impl Ground {
    /// Runs a query whose first argument is the mask of a terrain's layers.
    pub fn query(&self, stage: &mut Stage, query: fn(Target, &mut Arguments) -> Outcome) -> bool {
        let run = |arguments: &mut Arguments| {
            let target = match (&self.0, arguments.value()) {
                (Kind::Grid(grid), _) => Target::Grid(grid),
                (Kind::Mesh(mesh), _) => Target::Mesh(mesh),
                (Kind::Terrain(terrain), None) => Target::Terrain(terrain),
                (Kind::Terrain(terrain), Some(mask)) => Target::Selection(terrain.masked(mask)),
            };
            query(target, arguments)
        };
        stage.run(run).is_some()
    }
}

#[wasm_bindgen]
impl Ground {
    pub fn bounds(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            let corners = on!(target, |ground| ground.bounds())
                .map_or([[f32::NAN; 3]; 2], |bounds| [bounds.min, bounds.max]);
            arguments.column().copy_from_slice(&corners);
            Ok(())
        })
    }

    pub fn checksum(&self, stage: &mut Stage) -> bool {
        self.query(stage, |target, arguments| {
            arguments.column().copy_from_slice(&on!(target, |ground| ground.checksum()).to_le_bytes());
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = objectName)]
    pub fn object_name(&self, layer: u32, object: u32) -> Option<String> {
        let name = match &self.0 {
            Kind::Grid(_) => None,
            Kind::Mesh(mesh) => mesh.object_name(object),
            Kind::Terrain(terrain) => terrain.object_name(terrain.layer_numbered(layer)?.id(), object),
        };
        name.map(str::to_owned)
    }
}
