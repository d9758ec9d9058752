//! What only elites, those under an effect, and those with poise or contact damage remember.

use crate::rules::damage::Poise;
use crate::rules::effects::Modifiers;
use serde::{Deserialize, Serialize};

/// The names of these fields are part of the saved format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Condition {
    /// The host gives it these.
    #[serde(skip)]
    pub modifiers: Modifiers,
    pub poise: Poise,
    /// The seconds until its touch hurts again.
    pub contact_in: f32,
    /// Likewise until it can be stomped again.
    #[serde(default)]
    pub stomp_in: f32,
    /// Someone may soon stomp it.
    #[serde(skip)]
    pub has_foe_near: bool,
}

impl Condition {
    pub fn has_timers(&self) -> bool {
        self.poise != Poise::default() || self.contact_in > 0.0 || self.stomp_in > 0.0
    }
}
