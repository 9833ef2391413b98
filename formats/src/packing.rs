//! Terrain-RGB and Terrarium.

/// A height in the three bytes of a colour.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Packing {
    TerrainRgb,
    Terrarium,
}

impl Packing {
    pub fn height(self, [red, green, blue]: [f32; 3]) -> f32 {
        let packed = f64::from(65536.0 * red + 256.0 * green + blue);
        match self {
            Self::TerrainRgb => (packed / 10.0 - 10000.0) as f32,
            Self::Terrarium => (packed / 256.0 - 32768.0) as f32,
        }
    }
}
