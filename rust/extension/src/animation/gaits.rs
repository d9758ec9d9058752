//! Plays the cycle that suits the way a body moves, at the rate that keeps its feet on the ground.

use super::blender::Blender;
use super::driver::Cycle;
use super::measures::MeasuredClip;
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::Situation;
use crate::support::state_names;
use enemy_ai_core::animation::{ClipRole, FASTEST_GAIT_RATE, GaitChooser};
use enemy_ai_core::config::StateId;
use glam::Vec2;

/// With root motion, a body that is this fast has set off. In metres a second.
const SETTING_OFF_SPEED: f32 = 0.05;

/// The cycle for this moment.
pub struct Stride {
    pub cycle: Cycle,
    pub rate: f32,
    /// The clip that moves the legs, if they move.
    pub gait: Option<MeasuredClip>,
    /// The speed at which root motion carries the body.
    pub carrying_speed: Option<f32>,
}

#[derive(Default)]
pub struct Gaits {
    chooser: GaitChooser,
    blender: Option<Blender>,
    measured: Option<(usize, Option<MeasuredClip>)>,
}

impl Gaits {
    pub fn choose(
        &mut self,
        repertoire: &mut Repertoire,
        settings: &Settings,
        now: &Situation,
        delta: f32,
    ) -> Option<Stride> {
        let velocity = if now.state == StateId::Stagger { Vec2::ZERO } else { now.own_velocity() };
        let leads = |speed: &f32| {
            settings.root_motion && !now.game_moves && *speed > 0.0 && velocity.length() > SETTING_OFF_SPEED
        };
        let intended = now.intended_speed.filter(leads).map(|speed| velocity.normalize() * speed);
        let role = self.chooser.choose(intended.unwrap_or(velocity), [now.walk_speed, now.run_speed], delta);
        let (forward, is_moving) = (self.chooser.forward_gait(), role != ClipRole::Idle);
        let carrying_speed = |gait: &Option<MeasuredClip>| {
            gait.as_ref().filter(|gait| intended.is_some() && gait.1.travel.is_some())?.1.ground_speed
        };
        let cycle = |index| Cycle { index, phase: 0.0, is_reversed: false };

        let special = (!settings.state_animations.is_empty())
            .then(|| settings.state_animations.get(&state_names::name(now.state)));
        let crouch =
            (now.is_crouching && !is_moving).then(|| repertoire.first(ClipRole::Crouch, settings)).flatten();
        let cued = now
            .clip
            .filter(|it| it.0.duration.is_none())
            .and_then(|it| repertoire.catalogue.for_activity(it.0.name));
        // One who is carried onto a spot does not walk there.
        let is_moving = is_moving && now.clip.is_none();
        let special = cued.or(crouch).or_else(|| special.flatten().and_then(|name| repertoire.named(&name)));
        let idle = repertoire.first(ClipRole::Idle, settings);
        if !self.blender.as_ref().is_some_and(|blender| blender.suits(settings, now)) {
            self.blender = Blender::new(repertoire, settings, now);
        }
        if let Some((blender, tree)) = self.blender.as_mut().zip(repertoire.mixer.as_mut()) {
            let gait = blender.gait(forward).filter(|_| is_moving).cloned();
            let carrying_speed = carrying_speed(&gait);
            let shown = carrying_speed.map_or(velocity, |speed| velocity.normalize() * speed);
            let rate =
                blender.follow(tree.upcast_mut(), shown * f32::from(is_moving), delta).min(FASTEST_GAIT_RATE);
            if special.is_none() && (is_moving || blender.has_idle || idle.is_none()) {
                return Some(Stride { cycle: cycle(blender.space.index), rate, gait, carrying_speed });
            }
        }

        let mut gaits = self.chooser.stand_ins(role).into_iter().filter(|_| is_moving);
        let found = special
            .map(|index| (index, forward))
            .or_else(|| gaits.find_map(|role| Some((repertoire.first(role, settings)?, role))));
        let Some((index, played)) = found.filter(|_| is_moving) else {
            let (index, moves) = special
                .or(idle)
                .map(|index| (index, true))
                .or_else(|| repertoire.gait_for_standing(settings))?;
            return Some(Stride {
                cycle: cycle(index),
                rate: f32::from(moves),
                gait: None,
                carrying_speed: None,
            });
        };
        self.measured.take_if(|known| known.0 != index);
        let measure = || (index, repertoire.driver.clip(index).map(|clip| (clip, repertoire.measure(index))));
        let gait = self
            .measured
            .get_or_insert_with(measure)
            .1
            .clone()
            .map(|gait| (gait.0, gait.1.usable(settings, now)));
        let carrying_speed = carrying_speed(&gait);
        let is_run = self.chooser.is_run(played);
        let rate = match (settings.clip_speed(played), gait.as_ref().and_then(|gait| gait.1.ground_speed)) {
            _ if carrying_speed.is_some() => 1.0,
            (Some(set), _) => velocity.length() / set,
            (None, Some(measured)) => (velocity.length() / measured).min(FASTEST_GAIT_RATE),
            (None, None) => velocity.length() / if is_run { now.run_speed } else { now.walk_speed }.max(0.1),
        };
        let is_reversed = role == ClipRole::Back && played != role && special.is_none() && !now.game_moves;
        Some(Stride { cycle: Cycle { is_reversed, ..cycle(index) }, rate, gait, carrying_speed })
    }
}
