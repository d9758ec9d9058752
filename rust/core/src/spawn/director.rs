//! Pacing by the pressure on the player: build up, hold the peak, then let them breathe.

use serde::{Deserialize, Serialize};

/// The rest does not begin until the pressure has fallen to this share of the full pressure.
const CALM: f32 = 0.25;
/// The least `peak_damage`, as a share of the health, so that it can be divided by.
const LEAST_PEAK_DAMAGE: f32 = 1e-3;

#[derive(Clone, Debug)]
pub struct Pacing {
    /// The share of the player's health whose loss alone makes a peak.
    pub peak_damage: f32,
    pub crowd_range: f32,
    /// For each enemy within `crowd_range`, in a second.
    pub crowd_pressure: f32,
    /// How long full pressure takes to drain while nothing adds to it.
    pub drain_time: f32,
    pub peak_time: f32,
    pub relax_time: f32,
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            peak_damage: 0.3,
            crowd_range: 6.0,
            crowd_pressure: 0.03,
            drain_time: 10.0,
            peak_time: 4.0,
            relax_time: 15.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    BuildUp,
    Peak,
    Relax,
}

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Director {
    phase: Phase,
    pressure: f32,
    time_in_phase: f32,
}

impl Director {
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// From 0 to 1.
    pub fn pressure(&self) -> f32 {
        self.pressure.clamp(0.0, 1.0)
    }

    pub fn add_pressure(&mut self, amount: f32) {
        self.pressure = (self.pressure + amount).clamp(0.0, 1.0);
    }

    /// `damage` is the share of its health that the player lost in this tick. Returns a new phase.
    pub fn update(&mut self, pacing: &Pacing, damage: f32, enemies_near: u32, delta: f32) -> Option<Phase> {
        let gain = damage / pacing.peak_damage.max(LEAST_PEAK_DAMAGE)
            + enemies_near as f32 * pacing.crowd_pressure * delta;
        self.add_pressure(gain);
        if self.phase != Phase::Relax || self.pressure <= CALM {
            self.time_in_phase += delta;
        }
        let next = match self.phase {
            Phase::BuildUp if self.pressure >= 1.0 => Some(Phase::Peak),
            Phase::Peak if self.time_in_phase >= pacing.peak_time => Some(Phase::Relax),
            Phase::Relax if self.pressure <= CALM && self.time_in_phase >= pacing.relax_time => {
                Some(Phase::BuildUp)
            }
            _ => None,
        };
        if gain <= 0.0 {
            self.add_pressure(-delta / pacing.drain_time.max(delta));
        }
        (self.phase, self.time_in_phase) = (next?, 0.0);
        next
    }
}
