//! Enemies that are stronger the longer their spawner has run.

use crate::config::Variant;

/// The shares that are added in each minute.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Growth {
    pub health: f32,
    pub damage: f32,
}

impl Growth {
    /// What one of this variant is after so many seconds. `None` if that is no different.
    pub fn of(self, variant: Option<&Variant>, running_time: f64) -> Option<Variant> {
        let [health_scale, damage_scale] =
            [self.health, self.damage].map(|share| 1.0 + share * (running_time / 60.0) as f32);
        (self != Self::default()).then(|| {
            variant.unwrap_or(&Variant::default()).times(&Variant {
                health_scale,
                damage_scale,
                ..Variant::PLAIN
            })
        })
    }
}
