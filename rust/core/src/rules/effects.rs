//! The effects that are on a body, and its variant. Whoever holds the body's health holds these.

use crate::base::ids::ActorId;
use crate::config::{Effect, Variant};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An effect's damage comes this often, in seconds.
pub const PULSE_TIME: f32 = 0.5;
/// Beyond this many, the one that would end first makes way.
const MOST_EFFECTS: usize = 16;
/// JSON has no infinity. In seconds.
const FOR_EVER: f32 = 1e9;
/// Rounding must not hold a pulse or an end back for one more tick.
const TIME_TOLERANCE: f32 = 1e-3;
/// However many effects hasten it.
const FASTEST_SCALE: f32 = 20.0;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActiveEffect<Source = ActorId> {
    pub effect: Arc<Effect>,
    pub stacks: u32,
    pub time_left: f32,
    pub source: Option<Source>,
    /// The damage that its next pulse deals, and the time until then.
    owed: f32,
    pulse_in: f32,
}

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status<Source = ActorId> {
    pub variant: Option<Arc<Variant>>,
    effects: Vec<ActiveEffect<Source>>,
}

/// Where the pieces of a body of this radius appear. They are inside it, and so in no wall.
pub fn piece_offsets(count: u32, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| {
        Vec2::from_angle(std::f32::consts::TAU * index as f32 / count as f32) * radius * 0.5
    })
}

/// What a [`Status`] means to a brain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modifiers {
    pub speed_scale: f32,
    pub damage_scale: f32,
    pub is_stunned: bool,
    pub is_frightened: bool,
    pub feared: Option<ActorId>,
}

impl Default for Modifiers {
    fn default() -> Self {
        Self { speed_scale: 1.0, damage_scale: 1.0, is_stunned: false, is_frightened: false, feared: None }
    }
}

impl<Source> Default for Status<Source> {
    fn default() -> Self {
        Self { variant: None, effects: Vec::new() }
    }
}

impl<Source> Status<Source> {
    pub fn effects(&self) -> &[ActiveEffect<Source>] {
        &self.effects
    }

    pub fn is_plain(&self) -> bool {
        self.variant.is_none() && self.effects.is_empty()
    }

    pub fn is_sound(&self) -> bool {
        let is_sound = |it: &ActiveEffect<Source>| {
            it.effect.is_sound() && it.owed >= 0.0 && (it.owed + it.time_left + it.pulse_in).is_finite()
        };
        self.effects.len() <= MOST_EFFECTS
            && self.effects.iter().all(is_sound)
            && self.variant.as_deref().is_none_or(Variant::is_sound)
    }

    /// With the sources under other names.
    pub fn renamed<Other>(&self, rename: impl Fn(&Source) -> Option<Other>) -> Status<Other> {
        let rename = |it: &ActiveEffect<Source>| ActiveEffect {
            effect: it.effect.clone(),
            stacks: it.stacks,
            time_left: it.time_left,
            source: it.source.as_ref().and_then(&rename),
            owed: it.owed,
            pulse_in: it.pulse_in,
        };
        Status { variant: self.variant.clone(), effects: self.effects.iter().map(rename).collect() }
    }

    /// Makes it use the settings of another where they are equal, so that thousands need one copy.
    pub(crate) fn share_with<Other>(&mut self, other: &Status<Other>) {
        if self.variant == other.variant {
            self.variant.clone_from(&other.variant);
        }
        for own in &mut self.effects {
            let same = other.effects.iter().find(|it| it.effect == own.effect);
            same.into_iter().for_each(|same| own.effect = same.effect.clone());
        }
    }

    pub fn health_scale(&self) -> f32 {
        self.variant.as_ref().map_or(1.0, |variant| variant.health_scale)
    }

    pub fn size_scale(&self) -> f32 {
        self.variant.as_ref().map_or(1.0, |variant| variant.size_scale)
    }

    /// The newest effect that has a colour shows. Several would multiply to black.
    pub fn tint(&self) -> Vec3 {
        let of_effect = self.effects.iter().rev().map(|it| it.effect.tint).find(|tint| *tint != Vec3::ONE);
        self.variant.as_ref().map_or(Vec3::ONE, |variant| variant.tint) * of_effect.unwrap_or(Vec3::ONE)
    }

    /// 0 if it does not have it.
    pub fn stacks_of(&self, name: &str) -> u32 {
        self.effects.iter().filter(|it| it.effect.is_named(name)).map(|it| it.stacks).sum()
    }

    /// One that it has already gains a stack, and is never shortened. Returns whether it is new.
    pub fn apply(&mut self, effect: &Arc<Effect>, source: Option<Source>) -> bool {
        let time_left = if effect.duration > 0.0 { effect.duration } else { FOR_EVER };
        if let Some(known) = self.effects.iter_mut().find(|it| it.effect.is_same_as(effect)) {
            known.stacks = known.stacks.saturating_add(1).min(effect.max_stacks.max(1));
            (known.effect, known.time_left) = (effect.clone(), known.time_left.max(time_left));
            known.source = source.or(known.source.take());
            return false;
        }
        let by_end = |a: &usize, b: &usize| self.effects[*a].time_left.total_cmp(&self.effects[*b].time_left);
        let soonest = (0..self.effects.len()).min_by(by_end).filter(|_| self.effects.len() >= MOST_EFFECTS);
        soonest.into_iter().for_each(|index| _ = self.effects.remove(index));
        self.effects.reserve_exact(1);
        let effect = effect.clone();
        self.effects.push(ActiveEffect {
            effect,
            stacks: 1,
            time_left,
            source,
            owed: 0.0,
            pulse_in: PULSE_TIME,
        });
        true
    }

    /// Returns whether it had it.
    pub fn remove(&mut self, name: &str) -> bool {
        self.effects.extract_if(.., |it| it.effect.is_named(name)).count() > 0
    }

    pub fn clear_effects(&mut self) {
        self.effects = Vec::new();
    }

    /// [`Self::settle`] deals what this makes due.
    #[inline]
    pub fn advance(&mut self, delta: f32) {
        for it in &mut self.effects {
            it.owed += it.effect.damage_per_second * it.stacks as f32 * delta.min(it.time_left).max(0.0);
            (it.time_left, it.pulse_in) = (it.time_left - delta, it.pulse_in - delta);
        }
    }

    /// Passes on each pulse that is due, with its damage, and drops what is over. Returns whether anything was.
    #[inline]
    pub fn settle(&mut self, mut hurt: impl FnMut(&ActiveEffect<Source>, f32)) -> bool {
        let count = self.effects.len();
        self.effects.retain_mut(|it| {
            let lasts = it.time_left > TIME_TOLERANCE;
            if it.pulse_in <= TIME_TOLERANCE || !lasts {
                it.pulse_in = (it.pulse_in + PULSE_TIME).max(0.0);
                let owed = std::mem::take(&mut it.owed);
                (owed > 0.0).then(|| hurt(it, owed));
            }
            lasts
        });
        self.effects.len() != count
    }

    pub fn is_due(&self) -> bool {
        self.effects.iter().any(|it| it.time_left.min(it.pulse_in) <= TIME_TOLERANCE)
    }

    /// The seconds until [`Self::settle`] has something to do.
    #[inline]
    pub(crate) fn due_in(&self) -> Option<f32> {
        let due_in = |it: &ActiveEffect<Source>| {
            if it.effect.damage_per_second > 0.0 { it.time_left.min(it.pulse_in) } else { it.time_left }
        };
        self.effects.iter().map(due_in).reduce(f32::min).map(|time| time - TIME_TOLERANCE)
    }
}

impl Status {
    pub fn modifiers(&self) -> Modifiers {
        let variant = self.variant.as_deref();
        let speed =
            |it: &ActiveEffect| f64::from(it.effect.speed_scale).powi(it.stacks.min(30) as i32).min(1e9);
        let speed_scale = self.effects.iter().map(speed).product::<f64>()
            * f64::from(variant.map_or(1.0, |variant| variant.speed_scale));
        let fright = self.effects.iter().rfind(|it| it.effect.frightens);
        Modifiers {
            speed_scale: speed_scale.min(FASTEST_SCALE.into()) as f32,
            damage_scale: variant.map_or(1.0, |variant| variant.damage_scale),
            is_stunned: self.effects.iter().any(|it| it.effect.stuns),
            is_frightened: fright.is_some(),
            feared: fright.and_then(|it| it.source),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_within;
    use proptest::prelude::*;

    fn burn(name: &str, duration: f32, max_stacks: u32) -> Arc<Effect> {
        let plain = Effect { damage_per_second: 10.0, speed_scale: 0.5, ..Effect::default() };
        Arc::new(Effect { name: name.into(), duration, max_stacks, ..plain })
    }

    fn run(status: &mut Status, steps: impl IntoIterator<Item = f32>) -> f32 {
        let mut dealt = 0.0;
        for step in steps {
            status.advance(step);
            status.settle(|_, amount| dealt += amount);
        }
        dealt
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn the_damage_is_the_same_however_time_is_cut(
            duration in 0.05_f32..6.0, stacks in 1_u32..6, steps in prop::collection::vec(0.004_f32..0.9, 1..8),
        ) {
            let mut status = Status::default();
            (0..stacks).for_each(|_| _ = status.apply(&burn("burn", duration, 3), None));
            let dealt = run(&mut status, steps.into_iter().cycle().take(2000));
            prop_assert!((dealt - 10.0 * duration * stacks.min(3) as f32).abs() < 0.05, "{dealt}");
            prop_assert!(status.is_plain() && status.modifiers() == Modifiers::default());
        }
    }

    #[test]
    fn one_that_is_renewed_in_every_tick_still_hurts() {
        let mut status = Status::default();
        let renew_and_tick = |_| {
            status.apply(&burn("burn", 1.0, 1), None);
            run(&mut status, [0.02])
        };
        assert_within((0..100).map(renew_and_tick).sum(), 19.99..=20.01);
    }

    #[test]
    fn a_short_one_does_not_cut_a_long_one_short() {
        let mut status = Status::default();
        [5.0, 1.0].into_iter().for_each(|duration| _ = status.apply(&burn("burn", duration, 1), None));
        assert_within(run(&mut status, [0.1; 80]), 49.9..=50.1);
    }

    #[test]
    fn those_without_a_name_are_told_apart_by_their_settings_and_are_limited_in_number() {
        let mut status = Status::default();
        [1.0, 1.0, 2.0].into_iter().for_each(|duration| _ = status.apply(&burn("", duration, 1), None));
        assert_eq!((status.effects().len(), status.modifiers().speed_scale), (2, 0.25));
        (3..40).for_each(|duration| _ = status.apply(&burn("", duration as f32, 1), None));
        assert_eq!((status.effects().len(), status.effects()[0].time_left), (MOST_EFFECTS, 24.0));
    }
}
