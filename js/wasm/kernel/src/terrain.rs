//! A terrain's layers, and edits of its heights.

use groundline::{LayerId, Placement, Region, SharedGround, Terrain};
use wasm_bindgen::prelude::*;

use crate::ground::{Ground, Kind};
use crate::stage::{Arguments, Outcome, Refusal, Stage, With};

#[wasm_bindgen]
extern "C" {
    /// An object whose method gives a sample's new height. It never throws.
    pub type HeightEdit;

    #[wasm_bindgen(method, structural)]
    fn height(this: &HeightEdit, x: f32, z: f32, old: f32) -> f32;
}

fn placement(arguments: &mut Arguments) -> Placement {
    Placement::new(arguments.given::<[f32; 3]>())
        .with(arguments.value(), Placement::yaw)
        .with(arguments.value::<[f32; 4]>(), Placement::rotation)
        .with(arguments.value::<[f32; 3]>(), Placement::scales)
}

fn layer(terrain: &Terrain, arguments: &mut Arguments) -> Outcome<LayerId> {
    let number = arguments.given();
    let missing = || Refusal(format!("the terrain has no layer {number}: it was removed, or never added"));
    terrain.layer_numbered(number).map(|layer| layer.id()).ok_or_else(missing)
}

impl Ground {
    fn change(
        &mut self,
        stage: &mut Stage,
        change: impl FnOnce(&mut Terrain, &mut Arguments) -> Outcome,
    ) -> bool {
        let Kind::Terrain(terrain) = &mut self.0 else { unreachable!() };
        stage.run(|arguments| change(terrain, arguments)).is_some()
    }
}

#[wasm_bindgen]
impl Ground {
    pub fn terrain() -> Ground {
        Self(Kind::Terrain(Box::default()))
    }

    pub fn add(&mut self, stage: &mut Stage, ground: &Ground) -> bool {
        let shared: SharedGround = match &ground.0 {
            Kind::Grid(grid) => grid.clone().into(),
            Kind::Mesh(mesh) => mesh.clone().into(),
            Kind::Terrain(_) => unreachable!(),
        };
        self.change(stage, |terrain, arguments| {
            let layer = terrain.add("", shared, placement(arguments))?;
            if let Some(mask) = arguments.value() {
                terrain.set_mask(layer, mask)?;
            }
            arguments.column()[0] = layer.number();
            Ok(())
        })
    }

    pub fn remove(&mut self, stage: &mut Stage) -> bool {
        self.change(stage, |terrain, arguments| Ok(terrain.remove(layer(terrain, arguments)?).map(drop)?))
    }

    #[wasm_bindgen(js_name = setPlacement)]
    pub fn set_placement(&mut self, stage: &mut Stage) -> bool {
        self.change(stage, |terrain, arguments| {
            Ok(terrain.set_placement(layer(terrain, arguments)?, placement(arguments))?)
        })
    }

    #[wasm_bindgen(js_name = setEnabled)]
    pub fn set_enabled(&mut self, stage: &mut Stage) -> bool {
        self.change(stage, |terrain, arguments| {
            Ok(terrain.set_enabled(layer(terrain, arguments)?, arguments.flag() == Some(true))?)
        })
    }

    #[wasm_bindgen(js_name = setMask)]
    pub fn set_mask(&mut self, stage: &mut Stage) -> bool {
        self.change(stage, |terrain, arguments| {
            Ok(terrain.set_mask(layer(terrain, arguments)?, arguments.given())?)
        })
    }

    /// The stage is not borrowed while `edit` runs, so that it may query other grounds. Returns any refusal.
    #[wasm_bindgen(js_name = editHeights)]
    pub fn edit_heights(&mut self, corners: &[f32], mask: Option<u32>, edit: &HeightEdit) -> Option<String> {
        let (Kind::Terrain(terrain), &[x, z, last_x, last_z]) = (&mut self.0, corners) else {
            unreachable!()
        };
        let region = Region::new([x, z], [last_x, last_z]).with(mask, Region::masked);
        terrain.edit_heights(region, |x, z, old| edit.height(x, z, old)).err().map(|error| error.to_string())
    }
}
