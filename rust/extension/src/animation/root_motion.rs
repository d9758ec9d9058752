//! Gives a clip's travel to the body, which follows its path, and takes it from the model.

use super::gaits::Stride;
use super::overlays::Tether;
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::Subject;
use crate::support::convert::to_engine;
use godot::prelude::*;

/// For this many seconds, a clip that is fading in or out still shows.
const FADE_TIME: f64 = 0.3;
/// A body that stopped altogether between two steps would go back to its idle. In metres a second.
const LEAST_SPEED: f32 = 0.2;

#[derive(Default)]
pub struct RootMotion {
    /// The travelling clip, and for how long it has played.
    clip: Option<(InstanceId, f64)>,
    /// With the time for which it still holds.
    tether: Option<(Tether, f64)>,
    sets_speed: bool,
}

impl RootMotion {
    /// `step` is how far the mixer has just advanced, unless that was in a one-shot.
    pub fn follow(
        &mut self,
        subject: &dyn Subject,
        repertoire: &Repertoire,
        stride: Option<&Stride>,
        step: Option<f64>,
    ) {
        let gait = stride.and_then(|stride| stride.gait.as_ref());
        let Some((clip, travel)) = gait.and_then(|gait| Some((&gait.0, gait.1.travel?))) else {
            self.clip = None;
            return self.release(subject);
        };
        let extractor = repertoire.mixer.as_ref().filter(|mixer| !mixer.get_root_motion_track().is_empty());
        let engine_extracts = extractor.is_some();
        if self.clip.is_none_or(|known| known.0 != clip.instance_id()) {
            self.clip = Some((clip.instance_id(), 0.0));
            self.tether =
                Tether::of(clip, travel, &repertoire.model).filter(|_| !engine_extracts).map(|it| (it, 0.0));
        }
        self.tether.iter_mut().for_each(|tether| tether.1 = FADE_TIME);
        let Some(mean) = stride.and_then(|stride| stride.carrying_speed) else {
            return self.release(subject);
        };
        let age = self.clip.as_mut().map_or(0.0, |clip| {
            clip.1 = step.map_or(0.0, |step| clip.1 + step);
            clip.1
        });
        // A lurch or a limp is followed step by step where the engine tells of it.
        let present =
            step.filter(|step| age > FADE_TIME && *step > 0.0).zip(extractor).map(|(step, mixer)| {
                let (moved, up) = (mixer.get_root_motion_position(), to_engine(travel.up));
                (moved - up * up.dot(moved)).length() * travel.scale / step as f32
            });
        self.set_speed(subject, present.unwrap_or(mean * repertoire.driver.speed_scale()));
    }

    fn set_speed(&mut self, subject: &dyn Subject, speed: f32) {
        self.sets_speed = true;
        subject.set_animated_speed(Some(speed.max(LEAST_SPEED)));
    }

    pub fn hold(&mut self, delta: f64) {
        if let Some((tether, time_left)) = self.tether.as_mut().filter(|tether| tether.1 > 0.0) {
            tether.pull();
            *time_left -= delta;
        }
    }

    pub fn stand_still(&mut self, subject: &dyn Subject, settings: &Settings) {
        if self.sets_speed && settings.root_motion {
            self.set_speed(subject, 0.0)
        } else {
            self.release(subject)
        }
    }

    pub fn release(&mut self, subject: &dyn Subject) {
        if std::mem::take(&mut self.sets_speed) {
            subject.set_animated_speed(None);
        }
    }
}
