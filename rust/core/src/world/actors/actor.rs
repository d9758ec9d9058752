//! Someone who could be a target or a threat, and how near a body has to get to them.

use super::footprint::Footprint;
use crate::base::body::{Body, Shape};
use crate::base::ids::{ActorId, TargetGroupId};
use crate::base::math::{Bounds, at_height, flat};
use crate::base::use_mark::UseMark;
use crate::config::Config;
use glam::{Vec2, Vec3};
use std::borrow::Cow;

/// A jump in position faster than this is a teleport, not a speed. In metres a second.
const TELEPORT_SPEED: f32 = 60.0;
/// A velocity is averaged over this many seconds.
const VELOCITY_SMOOTHING_TIME: f32 = 0.1;
/// A hunter who pauses is still assumed to be about as fast as it was, for this many seconds.
const TOP_SPEED_FADE_TIME: f32 = 20.0;
/// The gap that is left between two bodies in contact, in metres.
const CONTACT_GAP: f32 = 0.05;
/// The least reach goes beyond contact by this share of the target's inner radius.
const REACH_MARGIN_SHARE: f32 = 0.35;
/// The limits of that margin, in metres.
const LEAST_REACH_MARGIN: f32 = 0.05;
const MOST_REACH_MARGIN: f32 = 0.5;
/// In metres.
const OVERHEAD_REACH: f32 = 0.5;
const LARGE_RADIUS: f32 = 0.6;

#[derive(Clone, Debug)]
pub struct Actor {
    pub origin: Vec3,
    pub shape: Shape,
    pub alive: bool,
    /// From 0 to 1. It scales the ranges at which it is seen, and how fast suspicion builds.
    pub visibility: f32,
    /// The part of that which the game has set. Shadows give the rest.
    pub(super) own_visibility: f32,
    pub faction: Option<TargetGroupId>,
    pub velocity: Vec2,
    /// That of its last tick alone, with its fall.
    pub(crate) last_velocity: Vec3,
    pub top_speed: f32,
    /// How long it has been seen moving, in all.
    pub moving_time: f32,
    /// For one that its `shape` does not describe.
    pub footprint: Option<Box<Footprint>>,
    /// From 0 to 1. Healers go by it.
    pub health: f32,
    pub flies: bool,
    /// Whom it hunts. It is known only while someone uses cover or has a defensive stance.
    pub(crate) target: Option<ActorId>,
    /// Who has hit it last, and a count of such hits. Its companions go by it.
    pub(crate) last_hit: Option<(ActorId, u32)>,
    pub(super) used: UseMark,
    /// How many came before it.
    pub(super) ordinal: u32,
}

impl Actor {
    pub fn new(origin: Vec3, shape: Shape) -> Self {
        Self {
            origin,
            shape,
            alive: true,
            visibility: 1.0,
            own_visibility: 1.0,
            faction: None,
            velocity: Vec2::ZERO,
            last_velocity: Vec3::ZERO,
            top_speed: 0.0,
            moving_time: 0.0,
            footprint: None,
            health: 1.0,
            flies: false,
            target: None,
            last_hit: None,
            used: UseMark::new(true),
            ordinal: 0,
        }
    }

    pub fn set_visibility(&mut self, visibility: f32) {
        (self.visibility, self.own_visibility) = (visibility, visibility);
    }

    pub(super) fn shade(&mut self, visibility_at: impl Fn(Vec3) -> f32) {
        self.visibility = self.own_visibility * visibility_at(self.feet());
    }

    /// Speeds come from watching positions, so it does not matter what moves the actor.
    pub fn observe(&mut self, origin: Vec3, delta: f32) {
        let whole = (origin - self.origin) / delta;
        let velocity = flat(whole);
        self.last_velocity =
            if whole.length_squared() <= TELEPORT_SPEED * TELEPORT_SPEED { whole } else { Vec3::ZERO };
        self.origin = origin;
        if velocity.length_squared() <= TELEPORT_SPEED * TELEPORT_SPEED {
            self.moving_time += delta * f32::from(velocity != Vec2::ZERO);
            // The first steps are averaged among themselves, not with the standing before them.
            let smoothing_time = VELOCITY_SMOOTHING_TIME.min(self.moving_time).max(delta);
            self.velocity = self.velocity.lerp(velocity, delta / smoothing_time);
            let faded = self.top_speed * (1.0 - delta / TOP_SPEED_FADE_TIME).max(0.0);
            self.top_speed = faded.max(self.velocity.length());
        }
    }

    pub fn feet(&self) -> Vec3 {
        self.shape.feet(self.origin)
    }

    pub fn eyes(&self) -> Vec3 {
        self.shape.eyes(self.origin)
    }

    pub fn chest(&self) -> Vec3 {
        self.shape.chest(self.origin)
            + self.footprint.as_ref().map_or(Vec3::ZERO, |own| own.centre.with_y(0.0))
    }

    /// What this body fights. A car is fought as a person who stands just inside its nearest side.
    #[inline]
    pub(crate) fn facing(&self, body: &Body) -> Cow<'_, Self> {
        let Some(footprint) = &self.footprint else { return Cow::Borrowed(self) };
        let radius = flat(footprint.half_size).min_element().min(Shape::default().radius);
        let origin =
            self.origin + at_height(footprint.nearest_inside(body.origin - self.origin, radius), 0.0);
        let (height, origin_height) =
            (footprint.half_size.y * 2.0, footprint.half_size.y - footprint.centre.y);
        let shape = Shape { origin_height, ..Shape::round(radius, height) };
        Cow::Owned(Self { origin, shape, footprint: None, used: self.used.clone(), ..*self })
    }

    /// The way out, for a body that it has driven over.
    #[inline]
    pub(crate) fn way_out(&self, body: &Body) -> Option<Vec2> {
        self.footprint.as_ref()?.way_out(body.shape.chest(body.origin) - self.origin)
    }

    /// Holds its body and its origin.
    pub(super) fn bounds(&self) -> Bounds {
        let (centre, half) = match &self.footprint {
            Some(own) => (
                self.origin + own.centre,
                at_height(Vec2::splat(flat(own.half_size).length()), own.half_size.y),
            ),
            None => (
                self.shape.point(self.origin, 0.5),
                at_height(Vec2::splat(self.shape.radius), self.shape.height * 0.5),
            ),
        };
        Bounds::around([centre - half, centre + half, self.origin])
    }

    /// From the box round its body.
    pub(crate) fn distance_to(&self, point: Vec3) -> f32 {
        self.bounds().nearest(point).distance(point)
    }

    /// Where its feet count as being, for an area that is centred on `point`. Something large counts as a person who
    /// stands just inside its nearest side.
    pub(crate) fn footing_towards(&self, point: Vec3) -> Vec3 {
        let it = self.facing(&Body::gliding(ActorId(0), point));
        let inset =
            if it.shape.inner_radius > LARGE_RADIUS { it.shape.inner_radius - LARGE_RADIUS } else { 0.0 };
        it.feet() + at_height(flat(point - it.origin).clamp_length_max(inset), 0.0)
    }

    /// As near to it as this body needs to go.
    #[inline]
    pub fn contact_distance(&self, body: &Body) -> f32 {
        body.shape.radius + self.shape.inner_radius + CONTACT_GAP
    }

    /// A melee attack from this body reaches it from beside it, however large the two are. The margin is for
    /// the gap that a navmesh keeps round a building.
    #[inline]
    pub fn least_reach(&self, body: &Body) -> f32 {
        self.contact_distance(body)
            + (self.shape.inner_radius * REACH_MARGIN_SHARE).clamp(LEAST_REACH_MARGIN, MOST_REACH_MARGIN)
    }

    /// The distance between the origins or, since an origin may be high up, between the feet.
    #[inline]
    pub fn melee_distance(&self, body: &Body) -> f32 {
        if body.shape.is_side_on {
            let offset = flat(self.origin - body.origin).abs();
            return offset
                .with_y((offset.y - self.shape.half_size.y - body.shape.half_size.y).max(0.0))
                .length();
        }
        let distance = self.origin.distance(body.origin).min(self.feet().distance(body.feet()));
        if body.is_under(self.origin) { distance.min(self.least_reach(body)) } else { distance }
    }

    /// How far its feet are above the head of this body, and how far its head is below the feet.
    #[inline]
    pub(crate) fn vertical_gaps(&self, body: &Body) -> [f32; 2] {
        if body.shape.is_side_on {
            let rise = body.origin.z - self.origin.z;
            return [rise, -rise].map(|rise| rise - self.shape.half_size.y - body.shape.half_size.y);
        }
        let rise = self.feet().y - body.feet().y;
        [rise - body.shape.height, -rise - self.shape.height]
    }

    /// Whether it is no more than so many metres above this body, or below.
    #[inline]
    pub(crate) fn is_level_with(&self, body: &Body, margin: f32) -> bool {
        self.vertical_gaps(body).iter().all(|gap| *gap <= margin)
    }

    /// Between their middles, with up and down left out.
    #[inline]
    pub(crate) fn distance_across(&self, body: &Body) -> f32 {
        let offset = flat(self.origin - body.origin);
        if body.shape.is_side_on { offset.x.abs() } else { offset.length() }
    }

    /// Whether a melee attack of this range is long enough to hit it.
    pub fn is_within_melee_range(&self, body: &Body, range: f32) -> bool {
        let it = self.facing(body);
        it.melee_distance(body) <= range.max(it.least_reach(body))
    }

    /// Whether an attack of this range might reach it, with a margin. The height is left out.
    #[inline]
    pub fn is_near(&self, body: &Body, range: f32, margin: f32) -> bool {
        let it = self.facing(body);
        if body.shape.is_side_on {
            return it.melee_distance(body) <= range.max(it.least_reach(body)) + margin;
        }
        flat(it.origin - body.origin).length_squared() <= (range.max(it.least_reach(body)) + margin).powi(2)
    }

    /// Whether it flies above all that a walker with these feet and no shot can do.
    #[inline]
    pub(crate) fn is_out_of_reach(&self, feet: Vec3, height: f32, config: &Config) -> bool {
        self.flies
            && self.feet().y > feet.y + height + OVERHEAD_REACH
            && !config.motion.flies()
            && (config.combat.longest_range() <= config.combat.melee_range() || !config.combat.shoots())
    }

    /// Those without a faction have no side.
    pub fn sides_with(&self, faction: Option<TargetGroupId>) -> bool {
        faction.is_some() && self.faction == faction
    }

    /// Whether any agent has looked this actor up since the last call.
    pub fn take_used(&self) -> bool {
        self.used.take()
    }
}
