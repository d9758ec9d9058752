//! How fast a clip walks and when it strikes, measured once for all copies of a model.

use super::figure::{Figure, Part};
use super::joint::Joint;
use super::settings::Settings;
use super::subject::Situation;
use crate::space::d3;
use crate::support::convert::to_core;
use crate::support::scene;
use enemy_ai_core::animation::{
    ground_speed, is_control_bone, is_leg, is_tail, strike_time, strikes_backwards,
};
use enemy_ai_core::base::math::flat_distance;
use glam::{Affine3A, Mat3A, Vec3};
use godot::classes::animation::TrackType;
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A clip that ends nearer than this to its start is played on the spot. In metres.
const LEAST_TRAVEL: f32 = 0.1;
/// A hand or a weapon ends this share of the body's height beyond its last joint.
const LIMB_TIP: f32 = 0.15;

/// The track by which a clip carries the model away from its body.
#[derive(Clone, Copy)]
pub struct Travel {
    pub track: i32,
    /// The vertical, in the space of that track's keys.
    pub up: Vec3,
    /// The metres in a unit of that space.
    pub scale: f32,
    is_of_bone: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Measures {
    /// In metres a second: that of its travel, or else of its planted foot.
    pub ground_speed: Option<f32>,
    pub travel: Option<Travel>,
    pub strike_time: Option<f32>,
    pub strikes_backwards: bool,
}

pub type MeasuredClip = (Gd<Animation>, Measures);

thread_local! {
    /// By clip and motion scale, with speeds for a model of scale 1.
    static MEASURED: RefCell<FxHashMap<(InstanceId, u32), Measures>> = RefCell::default();
}

/// Where a mixer's clips play.
pub struct Model {
    pub body: Gd<Node>,
    /// What the tracks' paths start from.
    pub root: Gd<Node>,
    pub skeleton: Option<Gd<Skeleton3D>>,
    pub uses_model_front: bool,
}

impl Model {
    /// `None` in 2D.
    pub fn body_3d(&self) -> Option<Gd<Node3D>> {
        self.body.clone().try_cast().ok()
    }

    /// The scale at which its clips are seen.
    pub fn scale(&self) -> f32 {
        let Some(body) = self.body_3d() else { return 1.0 };
        let skeleton = self.skeleton.clone().filter(Gd::is_instance_valid).map(Gd::upcast::<Node3D>);
        let inner = skeleton.or_else(|| self.root.clone().try_cast().ok());
        let below = inner.into_iter().flat_map(|inner| d3::chain_below(inner, &body));
        below.map(|node| node.get_scale().y.abs()).product::<f32>() * self.body_scale()
    }

    fn body_scale(&self) -> f32 {
        let Some(body) = self.body_3d() else { return 1.0 };
        if body.is_inside_tree() { body.get_global_basis() } else { body.get_basis() }.col_b().length()
    }

    pub fn measure(&self, clip: &Gd<Animation>) -> Measures {
        let skeleton = self.skeleton.as_ref().filter(|skeleton| skeleton.is_instance_valid());
        let key =
            (clip.instance_id(), skeleton.map_or(1.0, |skeleton| skeleton.get_motion_scale()).to_bits());
        let scale = self.scale().max(1e-6);
        // In the editor a clip can be changed.
        let known = MEASURED.with_borrow(|known| known.get(&key).copied()).filter(|_| !scene::in_editor());
        let unscaled = known.unwrap_or_else(|| {
            let measures = self.sample(clip).scaled(1.0 / scale);
            MEASURED.with_borrow_mut(|known| {
                known.retain(|key, _| key.0.lookup_validity());
                known.insert(key, measures);
            });
            measures
        });
        unscaled.scaled(scale)
    }

    fn sample(&self, clip: &Animation) -> Measures {
        let turn = if self.uses_model_front { Vec3::new(-1.0, 1.0, -1.0) } else { Vec3::ONE };
        let Some(body) = self.body_3d() else { return Measures::default() };
        let figure = Figure::pose(clip, &self.root, &body, Affine3A::from_scale(turn * self.body_scale()));
        let place = |part: &Part| Vec3::from(part.rest.translation);
        let is_flesh = |part: &Part| !is_control_bone(&part.name);
        let heights = figure.parts.iter().map(|part| place(part).y);
        let (floor, top) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));

        // Legs that are plain nodes are the work of someone who set the speeds to suit them.
        let legs =
            figure.ends(|part| is_flesh(part) && is_leg(&part.name) && matches!(part.joint, Joint::Bone(..)));
        let feet: Vec<_> = legs.map(|leg| leg.carry(place(leg).with_y(floor))).collect();
        let tip = |end: &Part| {
            let outwards =
                (place(end) - Vec3::from(figure.rest_of(end.parent).translation)).normalize_or_zero();
            end.carry(place(end) + outwards * (top - floor) * LIMB_TIP)
        };
        let limbs: Vec<_> = figure.ends(is_flesh).map(tip).collect();
        // A tail flies forwards when the rump goes up.
        let strikers: Vec<_> = figure.ends(is_flesh).filter(|end| !is_tail(&end.name)).map(tip).collect();
        let (travel, length) = (travel(&figure, clip), clip.get_length());
        Measures {
            ground_speed: travel.map(|travel| travel.1 / length).or_else(|| ground_speed(&feet, length)),
            travel: travel.map(|travel| travel.0),
            strike_time: strike_time(&limbs, length),
            strikes_backwards: strikes_backwards(&strikers),
        }
    }
}

impl Measures {
    fn scaled(self, scale: f32) -> Self {
        let travel = self.travel.map(|travel| Travel { scale: travel.scale * scale, ..travel });
        Self { ground_speed: self.ground_speed.map(|speed| speed * scale), travel, ..self }
    }

    /// A game that moves the body may do so by the clip, and a node may drift for any reason.
    pub fn usable(self, settings: &Settings, now: &Situation) -> Self {
        let is_mere_drift = self.travel.is_some_and(|travel| !travel.is_of_bone && !settings.root_motion);
        if now.game_moves || is_mere_drift { Self::default() } else { self }
    }
}

/// With its distance. The first part that travels carries all the others.
fn travel(figure: &Figure, clip: &Animation) -> Option<(Travel, f32)> {
    figure.parts.iter().filter(|part| !is_leg(&part.name) && !is_control_bone(&part.name)).find_map(|part| {
        let track =
            *part.tracks.iter().find(|track| clip.track_get_type(**track) == TrackType::POSITION_3D)?;
        let key = |time| to_core(clip.position_track_interpolate(track, time));
        let space: Mat3A = figure.rest_of(part.parent).matrix3;
        let shift = space * (key(f64::from(clip.get_length()) - 1e-4) - key(0.0)) * part.joint.motion_scale();
        let distance = flat_distance(shift, Vec3::ZERO);
        let (up, is_of_bone) =
            ((space.inverse() * Vec3::Y).normalize_or_zero(), matches!(part.joint, Joint::Bone(..)));
        (distance > LEAST_TRAVEL)
            .then_some((Travel { track, up, scale: space.x_axis.length(), is_of_bone }, distance))
    })
}
