//! Which axis each channel of a picture holds.

use std::fmt;
use std::str::FromStr;

use crate::Error;

const AXES: [&str; 3] = ["x", "y", "z"];

/// The axis of the normal that red, green and blue each hold, with its sign. Black is -1 and white is 1.
///
/// Parses from a constant's name in lower case, or from any three axes such as `"x,-z,y"`, and prints as
/// those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NormalLayout {
    axes: [usize; 3],
    negated: [bool; 3],
}

impl NormalLayout {
    /// `x,y,z`: world normals with green up, as Ogre's terrain has them. The default.
    pub const OGRE: Self = Self { axes: [0, 1, 2], negated: [false; 3] };
    /// `x,-z,y`: blue up, and green toward the top of the picture, as in Blender, Godot and Unity.
    pub const OPENGL: Self = Self { axes: [0, 2, 1], negated: [false, true, false] };
    /// `x,z,y`: blue up, and green toward the bottom of the picture, as in Unreal.
    pub const DIRECTX: Self = Self { axes: [0, 2, 1], negated: [false; 3] };

    /// The red, green and blue of a unit normal, each from 0 to 1.
    pub fn encode(self, normal: [f32; 3]) -> [f32; 3] {
        [0, 1, 2].map(|channel| (self.signed(channel, normal[self.axes[channel]]) + 1.0) / 2.0)
    }

    /// The normal that a red, green and blue from 0 to 1 stand for, not normalised.
    pub fn decode(self, colour: [f32; 3]) -> [f32; 3] {
        let mut normal = [0.0; 3];
        for (channel, value) in colour.into_iter().enumerate() {
            normal[self.axes[channel]] = self.signed(channel, value * 2.0 - 1.0);
        }
        normal
    }

    fn signed(self, channel: usize, value: f32) -> f32 {
        if self.negated[channel] { -value } else { value }
    }
}

impl Default for NormalLayout {
    fn default() -> Self {
        Self::OGRE
    }
}

impl FromStr for NormalLayout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let channel = |part: &str| {
            let name = part.strip_prefix(['+', '-']).unwrap_or(part);
            Some((AXES.iter().position(|&axis| axis == name)?, part.starts_with('-')))
        };
        let channels: Option<Vec<_>> = match text.to_ascii_lowercase().as_str() {
            "ogre" => return Ok(Self::OGRE),
            "opengl" => return Ok(Self::OPENGL),
            "directx" => return Ok(Self::DIRECTX),
            axes => axes.split(',').map(str::trim).map(channel).collect(),
        };
        match channels.as_deref() {
            Some(&[red, green, blue]) if red.0 != green.0 && green.0 != blue.0 && blue.0 != red.0 => {
                Ok(Self { axes: [red.0, green.0, blue.0], negated: [red.1, green.1, blue.1] })
            }
            _ => Err(Error::setting(
                "layout",
                text,
                "ogre, opengl, directx, or each axis once, such as x,-z,y",
            )),
        }
    }
}

impl fmt::Display for NormalLayout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |channel: usize| {
            [if self.negated[channel] { "-" } else { "" }, AXES[self.axes[channel]]].concat()
        };
        formatter.pad(&[0, 1, 2].map(name).join(","))
    }
}
