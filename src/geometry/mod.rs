//! A ray or a sphere against one triangle, patch or box.

pub(crate) mod ray;
pub(crate) mod sphere;
