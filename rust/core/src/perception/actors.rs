//! Everyone who could be a target or a threat, indexed so that nobody looks at all of them.

use crate::body::{Body, Shape};
use crate::ids::{ActorId, TargetGroupId};
use crate::math::{Bounds, Carried, flat};
use crate::spatial::Bvh;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicBool, Ordering};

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

/// Any thread may set it. It is only ever set during a tick, so their order does not matter.
#[derive(Debug)]
struct UseMark(AtomicBool);

impl UseMark {
    #[inline]
    fn set(&self) {
        // Writing each time would make the threads fight over the cache line.
        if !self.0.load(Ordering::Relaxed) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
}

impl Clone for UseMark {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub origin: Vec3,
    pub shape: Shape,
    pub alive: bool,
    /// From 0 to 1. It scales the ranges at which it is seen, and how fast suspicion builds.
    pub visibility: f32,
    pub faction: Option<TargetGroupId>,
    pub velocity: Vec2,
    pub top_speed: f32,
    /// How long it has been seen moving, in all.
    pub moving_time: f32,
    used: UseMark,
}

impl Actor {
    pub fn new(origin: Vec3, shape: Shape) -> Self {
        Self {
            origin,
            shape,
            alive: true,
            visibility: 1.0,
            faction: None,
            velocity: Vec2::ZERO,
            top_speed: 0.0,
            moving_time: 0.0,
            used: UseMark(true.into()),
        }
    }

    /// Speeds come from watching positions, so it does not matter what moves the actor.
    pub fn observe(&mut self, origin: Vec3, delta: f32) {
        let velocity = flat(origin - self.origin) / delta;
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
        self.origin.distance(body.origin).min(self.feet().distance(body.feet()))
    }

    /// Whether a melee attack of this range is long enough to hit it.
    pub fn is_within_melee_range(&self, body: &Body, range: f32) -> bool {
        self.melee_distance(body) <= range.max(self.least_reach(body))
    }

    /// Whether an attack of this range might reach it, with a margin. The height is left out.
    #[inline]
    pub fn is_near(&self, body: &Body, range: f32, margin: f32) -> bool {
        flat(self.origin - body.origin).length_squared()
            <= (range.max(self.least_reach(body)) + margin).powi(2)
    }

    /// Those without a faction have no side.
    pub fn sides_with(&self, faction: Option<TargetGroupId>) -> bool {
        faction.is_some() && self.faction == faction
    }

    /// Whether any agent has looked this actor up since the last call.
    pub fn take_used(&self) -> bool {
        self.used.0.swap(false, Ordering::Relaxed)
    }
}

#[derive(Default)]
struct TargetGroup {
    members: Vec<(ActorId, Vec3)>,
    tree: Bvh,
}

#[derive(Default)]
pub struct ActorRegistry {
    actors: FxHashMap<ActorId, Actor>,
    groups: FxHashMap<TargetGroupId, TargetGroup>,
}

impl ActorRegistry {
    /// Alive or not. This does not count as a use of it.
    pub fn contains(&self, id: ActorId) -> bool {
        self.actors.contains_key(&id)
    }

    /// So that the speeds of those who stand on moving ground are measured over that ground.
    pub(crate) fn carry(&mut self, carried: Carried) {
        for actor in self.actors.values_mut() {
            actor.origin += carried(actor.feet()) - actor.feet();
        }
    }

    pub fn insert(&mut self, id: ActorId, actor: Actor) {
        self.actors.insert(id, actor);
    }

    pub fn remove(&mut self, id: ActorId) {
        self.actors.remove(&id);
    }

    /// Counts an actor as used. False if there is no such actor.
    pub fn keep(&self, id: ActorId) -> bool {
        self.actors.get(&id).inspect(|actor| actor.used.set()).is_some()
    }

    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.actors.get_mut(&id)
    }

    #[inline]
    pub fn living(&self, id: ActorId) -> Option<&Actor> {
        let actor = self.actors.get(&id)?;
        actor.used.set();
        actor.alive.then_some(actor)
    }

    /// Indexes a group's members where they stand now.
    pub fn index_group(&mut self, id: TargetGroupId, members: impl IntoIterator<Item = ActorId>) {
        let mut group = self.groups.remove(&id).unwrap_or_default();
        group.members.clear();
        group.members.extend(members.into_iter().filter_map(|id| Some((id, self.living(id)?.origin))));
        group.tree.rebuild(
            group.members.iter().zip(0..).map(|(member, index)| (Bounds::around([member.1]), index)),
        );
        self.groups.insert(id, group);
    }

    pub fn is_in_group(&self, group: TargetGroupId, id: ActorId) -> bool {
        self.groups.get(&group).is_some_and(|group| group.members.iter().any(|member| member.0 == id))
    }

    /// The nearest member within `range` that `accept` takes, given its id, place and distance.
    pub fn nearest(
        &self,
        group: TargetGroupId,
        from: Vec3,
        range: f32,
        accept: impl Fn(ActorId, Vec3, f32) -> bool,
    ) -> Option<(ActorId, f32)> {
        let group = self.groups.get(&group)?;
        let score = |index: u32| {
            let (id, origin) = group.members[index as usize];
            let squared = origin.distance_squared(from);
            accept(id, origin, squared.sqrt()).then_some(squared)
        };
        let (index, squared) =
            group.tree.best(range * range, |bounds| bounds.nearest(from).distance_squared(from), score)?;
        Some((group.members[index as usize].0, squared.sqrt()))
    }
}
