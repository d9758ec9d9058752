//! Shows a death: by a clip, by a ragdoll, or by falling over.

use super::one_shot::OneShot;
use super::overlays::Topple;
use super::ragdoll::Ragdoll;
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::{Situation, Subject};
use enemy_ai_core::base::math::at_height;
use glam::Vec3;

/// It turns the distance of a knockback into a speed, in metres a second squared.
const GROUND_BRAKING: f32 = 9.8;
/// Longer than any cross-fade, in seconds.
const SETTLING_TIME: f64 = 2.0;

pub enum Corpse {
    Falling(OneShot),
    Toppling(Topple),
    Limp(Ragdoll),
    /// A ragdoll that has stopped, or a body that has no death to show.
    Still,
}

impl Corpse {
    /// `last` is its last living moment, unless it came as a corpse, from a save or from another peer.
    pub fn go_limp(subject: &dyn Subject, settings: &Settings, last: Option<&Situation>) -> Option<Self> {
        let mut ragdoll = Ragdoll::go_limp(settings.ragdoll.clone()?)?;
        let (direction, knockback) = subject.take_death_push();
        if let Some(last) = last {
            let push = direction.unwrap_or(at_height(-last.ahead, 0.0)) * settings.ragdoll_push;
            ragdoll.push(push + speed_of(knockback), at_height(last.velocity, 0.0));
        }
        Some(Self::Limp(ragdoll))
    }

    pub fn lie_at_once(repertoire: &mut Repertoire, index: usize) -> Self {
        repertoire.driver.reset();
        let mut death = OneShot::start(repertoire, index, true);
        if repertoire.is_valid() {
            repertoire.driver.advance(0.0);
        }
        if repertoire.is_valid() {
            let step = death.step_to_hold(
                repertoire,
                repertoire.driver.once_length(index).unwrap_or(0.0) + SETTLING_TIME,
            );
            death.grow_older(repertoire, step);
            repertoire.driver.skip(step);
        }
        Self::Falling(death)
    }

    pub fn follow_physics(&mut self, subject: &dyn Subject, now: &Situation) {
        match std::mem::replace(self, Self::Still) {
            Self::Limp(ragdoll) if now.is_sinking => _ = ragdoll.stiffen(),
            Self::Limp(mut ragdoll) => {
                let knockback = subject.take_death_push().1;
                if knockback != Vec3::ZERO {
                    ragdoll.push(speed_of(knockback), Vec3::ZERO);
                }
                ragdoll.carry_loose_bones();
                *self = Self::Limp(ragdoll);
            }
            other => *self = other,
        }
    }

    pub fn play(&mut self, repertoire: &mut Repertoire, delta: f64) {
        if let Self::Toppling(topple) = self {
            topple.step(delta as f32);
        } else if let Self::Falling(death) = self {
            let step = death.step_to_hold(repertoire, delta);
            if step > 0.0 {
                death.grow_older(repertoire, step);
                repertoire.driver.advance(step);
            }
        }
    }
}

fn speed_of(knockback: Vec3) -> Vec3 {
    knockback.normalize_or_zero() * (2.0 * GROUND_BRAKING * knockback.length()).sqrt()
}
