//! Numbers and small grounds from a fuzzer's bytes.

use std::array::from_fn;

use groundline::{Diagonal, Ground, HeightGrid, Surface, TriangleMesh};
use libfuzzer_sys::arbitrary::Unstructured;

pub struct Input<'a>(pub Unstructured<'a>);

impl Input<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.arbitrary().unwrap_or(0)
    }

    /// Mostly eighths, which meet edges and vertices exactly; sometimes any bits.
    pub fn float(&mut self) -> f32 {
        match self.byte() {
            240.. => f32::from_le_bytes(from_fn(|_| self.byte())),
            byte => f32::from(byte % 120) / if byte < 120 { 8.0 } else { -8.0 },
        }
    }

    pub fn floats<const N: usize>(&mut self) -> [f32; N] {
        from_fn(|_| self.float())
    }

    pub fn ground(&mut self) -> Option<Box<dyn Ground>> {
        let (kind, columns, rows) =
            (self.byte() % 3, 2 + self.byte() as usize % 6, 2 + self.byte() as usize % 5);
        if kind == 2 {
            let positions: Vec<_> = (0..columns + rows).map(|_| self.floats()).collect();
            let triangles: Vec<_> = (0..columns * rows)
                .map(|_| from_fn(|_| u32::from(self.byte()) % positions.len() as u32))
                .collect();
            return Some(Box::new(TriangleMesh::new(&positions, &triangles).ok()?));
        }
        let surface = [Surface::Bilinear, Surface::Triangles(Diagonal::Checkerboard)][usize::from(kind)];
        let grid = HeightGrid::builder(columns, rows).surface(surface).origin(self.floats::<3>());
        let grid = grid.spacing(1.0 + self.float(), 1.0 + self.float());
        let grid = grid.compact(self.byte() >= 192);
        let heights: Vec<_> = (0..columns * rows).map(|_| self.float()).collect();
        Some(Box::new(grid.build(&heights).ok()?))
    }
}
