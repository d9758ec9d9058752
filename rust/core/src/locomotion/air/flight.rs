//! What a flier is given for one step, and what that means in the air.

use crate::base::body::Body;
use crate::base::math::{at_height, flat};
use crate::config::Motion;
use crate::locomotion::airspace::volume::FlyVolume;
use crate::locomotion::intent::{Goal, Intent};
use crate::world::rays::Rays;
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// A dive ends with its feet this far above its target's, in metres.
const DIVE_HEIGHT: f32 = 0.7;
/// A place that is less than this many metres above the ground is on it, as a navmesh is.
const ON_GROUND: f32 = 0.6;
/// The ground is looked for this many metres below a flier.
const GROUND_RANGE: f32 = 50.0;
/// It keeps this many radii below a ceiling, and inside its volume.
const HEADROOM: f32 = 1.6;

#[derive(Clone, Copy)]
pub(crate) struct Flight<'a> {
    pub body: &'a Body,
    pub intent: &'a Intent,
    pub motion: &'a Motion,
    pub mask: u32,
    pub volume: Option<&'a Arc<FlyVolume>>,
    /// `None` if it has no melee attack, and else whether that is ready or under way.
    pub dives: Option<bool>,
    /// The velocity that takes it from its neighbours.
    pub push: Vec3,
    pub delta: f32,
    /// As [`crate::locomotion::Drive::review_scale`].
    pub review_scale: f32,
}

impl Flight<'_> {
    /// A flier is a ball round the middle of its body.
    pub(super) fn radius(&self) -> f32 {
        self.body.shape.radius.max(self.half_height())
    }

    pub(super) fn half_height(&self) -> f32 {
        self.body.shape.height * 0.5
    }

    pub(super) fn centre(&self) -> Vec3 {
        self.body.shape.point(self.body.origin, 0.5)
    }

    /// Up to `height` above a point, as far as the ceiling allows.
    fn rise(&self, from: Vec3, height: f32, rays: &mut dyn Rays) -> Vec3 {
        let headroom = self.radius() * HEADROOM;
        let ceiling = (height > 0.0)
            .then(|| rays.obstacle(from, from + Vec3::Y * (height + headroom), self.mask))
            .flatten();
        from + Vec3::Y * ceiling.map_or(height, |ceiling| (ceiling.y - headroom - from.y).max(0.0))
    }

    pub(super) fn confined(&self, point: Vec3) -> Vec3 {
        self.volume.map_or(point, |volume| volume.nearest(point, self.radius() * HEADROOM))
    }

    /// Where its centre goes for a goal, its volume aside. A goal in mid-air is taken as it is.
    pub(super) fn aim_for(&self, goal: &Goal, rays: &mut dyn Rays) -> Vec3 {
        let height = if self.dives == Some(true) && goal.target().is_some() {
            DIVE_HEIGHT
        } else {
            self.motion.fly_height
        };
        let (centre, depth) = (
            goal.at + Vec3::Y * self.half_height(),
            if goal.target().is_some() { height } else { ON_GROUND },
        );
        let ground =
            rays.obstacle(centre, goal.at - Vec3::Y * depth, self.mask).filter(|ground| *ground != centre);
        ground.map_or(centre, |ground| self.rise(centre, (height - (goal.at.y - ground.y)).max(0.0), rays))
    }

    /// The height of its centre while it cruises here.
    pub(super) fn cruising_level(&self, rays: &mut dyn Rays) -> f32 {
        let centre = self.centre();
        let ground = rays.obstacle(centre, centre - Vec3::Y * GROUND_RANGE, self.mask);
        let climb =
            ground.map_or(0.0, |ground| ground.y + self.motion.fly_height + self.half_height() - centre.y);
        self.confined(if climb > 0.0 { self.rise(centre, climb, rays) } else { centre + Vec3::Y * climb }).y
    }

    /// Where it stops on a straight way to `aim`. Between two dives it stands off.
    pub(super) fn stopping_point(&self, goal: &Goal, aim: Vec3) -> Vec3 {
        let offset = flat(self.centre() - aim);
        let away = match goal.quarry {
            Some((_, true)) if self.dives == Some(false) => {
                offset.normalize_or(Vec2::X) * goal.within.max(self.motion.fly_height)
            }
            Some(_) => offset.clamp_length_max(goal.within),
            None => Vec2::ZERO,
        };
        aim + at_height(away, 0.0)
    }
}
