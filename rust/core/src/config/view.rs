//! How a game shows its world.

use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Spatial,
    /// The screen is the ground plane, and nothing has a height.
    TopDown,
    /// The screen is the ground plane too, but things fall down it.
    Side,
}

impl View {
    #[inline]
    pub fn up(self) -> Vec3 {
        if self == Self::Side { Vec3::NEG_Z } else { Vec3::Y }
    }

    /// The part of a vector that leads neither up nor down.
    #[inline]
    pub(crate) fn across(self, vector: Vec3) -> Vec3 {
        if self == Self::Side { vector.with_z(0.0) } else { vector.with_y(0.0) }
    }
}
