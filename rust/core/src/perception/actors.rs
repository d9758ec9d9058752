//! Everyone who could be a target or a threat, indexed so that nobody looks at all of them.

use super::footprint::Footprint;
use crate::body::{Body, Shape};
use crate::config::Config;
use crate::ids::{ActorId, TargetGroupId};
use crate::math::{Bounds, Carried, at_height, flat};
use crate::spatial::Bvh;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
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
/// In metres.
const OVERHEAD_REACH: f32 = 0.5;
/// Most bodies reach no further from their origins, and none moves further between two indexings. In metres.
const USUAL_EXTENT: f32 = 2.1;
const INDEX_DRIFT: f32 = 1.5;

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
    /// For one that its `shape` does not describe.
    pub footprint: Option<Box<Footprint>>,
    /// From 0 to 1. Healers go by it.
    pub health: f32,
    pub flies: bool,
    /// Who has hit it last, and a count of such hits. Its companions go by it.
    pub(crate) last_hit: Option<(ActorId, u32)>,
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
            footprint: None,
            health: 1.0,
            flies: false,
            last_hit: None,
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
        let shape = Shape { radius, inner_radius: radius, height, origin_height };
        Cow::Owned(Self { origin, shape, footprint: None, used: self.used.clone(), ..*self })
    }

    /// The way out, for a body that it has driven over.
    #[inline]
    pub(crate) fn way_out(&self, body: &Body) -> Option<Vec2> {
        self.footprint.as_ref()?.way_out(body.shape.chest(body.origin) - self.origin)
    }

    /// Holds its body and its origin.
    fn bounds(&self) -> Bounds {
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
        let distance = self.origin.distance(body.origin).min(self.feet().distance(body.feet()));
        if body.is_under(self.origin) { distance.min(self.least_reach(body)) } else { distance }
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
        flat(it.origin - body.origin).length_squared() <= (range.max(it.least_reach(body)) + margin).powi(2)
    }

    /// Whether it flies above all that a walker with these feet and no shot can do.
    #[inline]
    pub(crate) fn is_out_of_reach(&self, feet: Vec3, height: f32, config: &Config) -> bool {
        self.flies
            && self.feet().y > feet.y + height + OVERHEAD_REACH
            && !config.motion.flies()
            && config.combat.longest_range() <= config.combat.melee_range()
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
    /// Those whose bodies reach far from their origins, in a tree of their bodies.
    large: Bvh,
    /// In order.
    ids: Vec<ActorId>,
}

impl TargetGroup {
    fn index(&mut self, actors: &FxHashMap<ActorId, Actor>) {
        self.tree
            .rebuild(self.members.iter().zip(0..).map(|(member, index)| (Bounds::around([member.1]), index)));
        let large = self.members.iter().zip(0..).filter_map(|((id, origin), index)| {
            let bounds = actors[id].bounds();
            ((bounds.max - *origin).max(*origin - bounds.min).max_element() > USUAL_EXTENT)
                .then_some((bounds, index))
        });
        self.large.rebuild(large);
        self.ids.clear();
        self.ids.extend(self.members.iter().map(|member| member.0));
        self.ids.sort_unstable();
    }
}

#[derive(Default)]
pub struct ActorRegistry {
    actors: FxHashMap<ActorId, Actor>,
    groups: FxHashMap<TargetGroupId, TargetGroup>,
    guests: FxHashMap<TargetGroupId, TargetGroup>,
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

    /// For a hit that the host has landed.
    pub fn note_hit(&mut self, victim: ActorId, attacker: ActorId) {
        if let Some(Actor { last_hit, .. }) = self.actors.get_mut(&victim) {
            *last_hit = Some((attacker, last_hit.map_or(0, |last| last.1).wrapping_add(1)));
        }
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
        group.index(&self.actors);
        self.groups.insert(id, group);
    }

    /// Replaces the enemies of hordes that count as members of their factions' groups.
    pub(crate) fn index_guests(&mut self, guests: &[ActorId]) {
        self.guests.values_mut().for_each(|group| group.members.clear());
        for (id, actor) in guests.iter().filter_map(|id| Some((*id, self.actors.get(id)?))) {
            if let Some(faction) = actor.faction {
                self.guests.entry(faction).or_default().members.push((id, actor.origin));
            }
        }
        self.guests.values_mut().for_each(|group| group.index(&self.actors));
    }

    fn parts_of(&self, group: TargetGroupId) -> impl Iterator<Item = &TargetGroup> {
        self.groups.get(&group).into_iter().chain(self.guests.get(&group))
    }

    pub fn is_in_group(&self, group: TargetGroupId, id: ActorId) -> bool {
        self.parts_of(group).any(|group| group.ids.binary_search(&id).is_ok())
    }

    /// Gives `entry` the members whom a line may meet, until none could be met sooner than it has said. It
    /// returns the share of the way at which the line meets one.
    pub(crate) fn sweep(
        &self,
        group: TargetGroupId,
        from: Vec3,
        to: Vec3,
        mut entry: impl FnMut(ActorId) -> Option<f32>,
    ) {
        for group in self.parts_of(group) {
            for (tree, margin) in [(&group.tree, USUAL_EXTENT + INDEX_DRIFT), (&group.large, INDEX_DRIFT)] {
                let soonest_in =
                    |bounds: &Bounds| bounds.grown(Vec3::splat(margin)).entry(from, to).unwrap_or(f32::MAX);
                tree.best(1.0, soonest_in, |index| entry(group.members[index as usize].0));
            }
        }
    }

    /// The nearest member within `range` that `accept` takes, given its id, place and distance.
    pub fn nearest(
        &self,
        group: TargetGroupId,
        from: Vec3,
        range: f32,
        accept: impl Fn(ActorId, Vec3, f32) -> bool,
    ) -> Option<(ActorId, f32)> {
        let nearest_in = |group: &TargetGroup| {
            let score = |index: u32| {
                let (id, origin) = group.members[index as usize];
                let squared = origin.distance_squared(from);
                accept(id, origin, squared.sqrt()).then_some(squared)
            };
            let (index, squared) = group.tree.best(
                range * range,
                |bounds| bounds.nearest(from).distance_squared(from),
                score,
            )?;
            Some((group.members[index as usize].0, squared.sqrt()))
        };
        self.parts_of(group).filter_map(nearest_in).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
