//! Poses distant and unseen characters less often.

use super::measures::Model;
use super::subject::Situation;
use crate::space::d3;
use crate::support::convert::to_engine;
use enemy_ai_core::animation::update_interval;
use enemy_ai_core::base::random::Random;
use godot::classes::skeleton_3d::ModifierCallbackModeProcess as Mode;
use godot::classes::{Camera3D, Engine, Skeleton3D};
use godot::prelude::*;
use std::cell::RefCell;

const JITTER: f32 = 0.3;

/// The cameras that show a viewport's world in one frame.
struct Eyes {
    frame: u64,
    viewport: InstanceId,
    /// The place and the frustum of each.
    sights: Vec<(Vector3, Vec<Plane>)>,
}

thread_local! {
    static EYES: RefCell<Option<Eyes>> = RefCell::default();
}

/// The seconds from one pose to the next. With no camera, as on a server, nothing is left out.
fn interval(body: &Node3D, now: &Situation, lod_distance: f32) -> Option<f32> {
    let (viewport, frame) = (body.get_viewport()?.instance_id(), Engine::singleton().get_process_frames());
    EYES.with_borrow_mut(|eyes| {
        eyes.take_if(|eyes| (eyes.frame, eyes.viewport) != (frame, viewport));
        let sight = |camera: Gd<Camera3D>| {
            (camera.get_global_position(), camera.get_frustum().iter_shared().collect())
        };
        let eyes = eyes.get_or_insert_with(|| Eyes {
            frame,
            viewport,
            sights: d3::cameras_on(body).map(sight).collect(),
        });
        let centre = to_engine(now.centre);
        let wanted = |(place, frustum): &(Vector3, Vec<Plane>)| {
            let is_seen = frustum.iter().all(|side| side.distance_to(centre) < now.height);
            update_interval(place.distance_to(centre), lod_distance, is_seen)
        };
        eyes.sights.iter().map(wanted).reduce(f32::min)
    })
}

/// A skeleton runs its modifiers in every frame, posed or not, unless it is advanced by hand.
struct RestingSkeleton {
    skeleton: Gd<Skeleton3D>,
    own_mode: Mode,
}

#[derive(Default)]
pub struct Lod {
    since_pose: f64,
    /// From -1 to 1. It keeps a crowd from being posed all in one frame.
    jitter: f32,
    is_on: bool,
    resting: Option<RestingSkeleton>,
}

impl Lod {
    pub fn rest(&mut self, model: &Model, is_on: bool) {
        if std::mem::replace(&mut self.is_on, is_on) != is_on {
            self.resting = model
                .skeleton
                .clone()
                .filter(|it| is_on && it.is_instance_valid())
                .and_then(RestingSkeleton::of);
        }
    }

    /// The time since the last pose, if another is due.
    pub fn wait(
        &mut self,
        model: &Model,
        now: &Situation,
        lod_distance: f32,
        delta: f64,
        random: &mut Random,
    ) -> Option<f64> {
        self.since_pose += delta;
        if let Some(interval) =
            (lod_distance > 0.0).then(|| interval(&*model.body_3d()?, now, lod_distance)).flatten()
        {
            if self.since_pose < f64::from(interval * (1.0 + self.jitter * JITTER)) {
                return None;
            }
            self.jitter = random.between(-1.0, 1.0);
        }
        Some(std::mem::take(&mut self.since_pose))
    }

    pub fn pose(&mut self, delta: f64) {
        if let Some(resting) = self.resting.as_mut().filter(|it| it.skeleton.is_instance_valid()) {
            resting.skeleton.advance(delta);
        }
    }
}

impl RestingSkeleton {
    fn of(mut skeleton: Gd<Skeleton3D>) -> Option<Self> {
        let own_mode =
            Some(skeleton.get_modifier_callback_mode_process()).filter(|mode| *mode != Mode::MANUAL)?;
        skeleton.set_modifier_callback_mode_process(Mode::MANUAL);
        Some(Self { skeleton, own_mode })
    }
}

impl Drop for RestingSkeleton {
    fn drop(&mut self) {
        if self.skeleton.is_instance_valid() {
            self.skeleton.set_modifier_callback_mode_process(self.own_mode);
        }
    }
}
