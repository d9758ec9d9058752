//! Lengths as a node's properties and methods have them: in metres, or in 2D in pixels.

use crate::resources::values::Kind;
use crate::space::d3;
use crate::support::convert::widen;

/// Its limit is in metres, as large as they usually are. It is stored in metres.
pub(super) struct Length<const MOST: u32>;
pub(super) type Distance = Length<100_000>;

impl<const MOST: u32> Kind<f32, f64> for Length<MOST> {
    fn show(metres: &f32) -> f64 {
        widen(d3::units(*metres))
    }

    fn store(length: &f64) -> Result<f32, String> {
        let most = f64::from(MOST) * f64::from(d3::USUAL_UNITS);
        (0.0..=most)
            .contains(length)
            .then(|| metres(*length))
            .ok_or_else(|| format!("a number from 0 to {most}"))
    }
}

pub(super) fn metres(length: f64) -> f32 {
    d3::metres(length as f32)
}

pub(super) fn units(metres: f32) -> f64 {
    d3::units(metres).into()
}
