//! Keeps a blend space at the place that suits the body's velocity.

use super::blend_space::BlendSpace;
use super::catalogue::Catalogue;
use super::measures::MeasuredClip;
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::Situation;
use enemy_ai_core::animation::{BlendMap, BlendPoint, ClipRole};
use glam::Vec2;
use godot::prelude::*;

/// In seconds.
const EASING_TIME: f32 = 0.06;

pub struct Blender {
    pub space: BlendSpace,
    pub has_idle: bool,
    map: BlendMap,
    /// The walk and the run.
    gaits: [Option<MeasuredClip>; 2],
    made_for: ([f32; 4], StringName),
    position: Option<Vec2>,
    /// A script of the game's sets the position.
    is_the_games: bool,
}

fn speeds(settings: &Settings, now: &Situation) -> [f32; 4] {
    [settings.clip_speeds[0], settings.clip_speeds[1], now.walk_speed, now.run_speed]
}

impl Blender {
    pub fn new(repertoire: &Repertoire, settings: &Settings, now: &Situation) -> Option<Self> {
        let space = repertoire.gait_space(settings)?.clone();
        let names = Catalogue::of_names(&space.clips());
        let place = |role: ClipRole| names.find(Some(role), settings.name(role)).first().copied();
        let measured = |index: usize| {
            let clip = repertoire.clip_named(&space.points[index].0)?;
            Some((clip.clone(), repertoire.model.measure(&clip).usable(settings, now)))
        };
        let point = |index: usize| {
            let role = ClipRole::ALL.into_iter().find(|role| role.is_cycle() && place(*role) == Some(index));
            let speed =
                role.and_then(|role| settings.clip_speed(role)).or_else(|| measured(index)?.1.ground_speed);
            BlendPoint { at: space.points[index].1, role, speed }
        };
        let points: Vec<_> = (0..space.points.len()).map(point).collect();
        Some(Self {
            map: BlendMap::new(&points, [now.walk_speed, now.run_speed]),
            has_idle: place(ClipRole::Idle).is_some(),
            gaits: [ClipRole::Walk, ClipRole::Run].map(|role| measured(place(role)?)),
            made_for: (speeds(settings, now), settings.blend_parameter.clone()),
            position: None,
            is_the_games: false,
            space,
        })
    }

    pub fn suits(&self, settings: &Settings, now: &Situation) -> bool {
        self.made_for.0 == speeds(settings, now) && self.made_for.1 == settings.blend_parameter
    }

    pub fn gait(&self, role: ClipRole) -> Option<&MeasuredClip> {
        let wanted = usize::from(role == ClipRole::Run);
        self.gaits[wanted].as_ref().or(self.gaits[1 - wanted].as_ref())
    }

    /// Returns the playback rate.
    pub fn follow(&mut self, tree: &mut Object, velocity: Vec2, delta: f32) -> f32 {
        let was_changed = |last| tree.get(&self.space.parameter) != self.space.value(last);
        self.is_the_games |= self.made_for.1.is_empty() && self.position.is_some_and(was_changed);
        if self.is_the_games {
            return 1.0;
        }
        let (goal, rate) = self.map.locate(velocity);
        let position = self.position.map_or(goal, |last| goal.lerp(last, (-delta / EASING_TIME).exp()));
        tree.set(&self.space.parameter, &self.space.value(*self.position.insert(position)));
        rate
    }
}
