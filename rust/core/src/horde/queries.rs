//! Finding a horde's members by place.

use super::members::{EnemyInfo, Horde};
use super::rows::{HAS_NO_GOAL, Member, Motion, Presence, Route};
use crate::base::body::Shape;
use crate::base::ids::EnemyId;
use crate::base::math::{Bounds, cylinder_entry, flat};
use crate::base::ranking::Ranking;
use crate::brain::SentTelegraph;
use crate::rules::attack::{Projectile, Telegraph};
use crate::rules::damage::{Health, is_exposed};
use crate::world::actors::{Actor, MemberList};
use crate::world::rays::Rays;
use glam::Vec3;

/// With more than this share out of order, a tree is worth sorting.
const STRAY_SHARE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    pub id: EnemyId,
    pub point: Vec3,
}

/// What shows over a member's head.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gauge {
    pub id: EnemyId,
    pub head: Vec3,
    pub size: f32,
    pub health: Health,
    /// From 0 to 1. It is 1 while it has a target.
    pub suspicion: f32,
}

impl Horde {
    /// Of those whose feet `is_shown` takes, corpses too. The picture lags so many seconds behind the last tick.
    pub fn gauges(&self, lag: f32, is_shown: impl Fn(Vec3) -> bool) -> impl Iterator<Item = Gauge> {
        let grows_suspicious = self.config.senses.detection_time > 0.0;
        let shown = self.motions.iter().zip(&self.members).filter(move |(motion, _)| is_shown(motion.feet));
        shown.map(move |(motion, Member { health, brain, .. })| Gauge {
            id: motion.id,
            head: motion.feet - motion.velocity * lag + Vec3::Y * self.shape.height * motion.size(),
            size: motion.size(),
            health: *health,
            suspicion: if grows_suspicious { brain.suspicion() } else { 0.0 },
        })
    }

    /// As [`crate::brain::Brain::attack_stage`], of those who have one.
    pub fn attack_stages(&self) -> impl Iterator<Item = &'static str> {
        self.members.iter().filter_map(|member| member.brain.attack_stage())
    }

    pub(crate) fn telegraphs(&self) -> impl Iterator<Item = Telegraph> {
        self.telegraphing.iter().filter_map(|id| {
            self.members[self.index_of(*id)?].brain.telegraph(self.id.actor(*id), &self.config.combat)
        })
    }

    pub(super) fn drop_past_telegraphs(&mut self) {
        let Self { telegraphing, indices, members, .. } = self;
        telegraphing.sort_unstable();
        telegraphing.dedup();
        telegraphing
            .retain(|id| indices.get(id).is_some_and(|row| members[*row as usize].brain.has_commitment()));
    }

    fn refit(&mut self) {
        if !std::mem::replace(&mut self.tree_is_current, true) {
            let is_in_order = self.is_in_order();
            let living = self.motions.iter().zip(0..).filter(|(motion, _)| motion.presence != Presence::Dead);
            self.tree.refit(living.map(|(motion, index)| (motion.feet, index)), is_in_order);
        }
    }

    pub(super) fn is_in_order(&self) -> bool {
        self.strays <= self.motions.len() / STRAY_SHARE
    }

    fn round_bodies(&self, feet: &Bounds) -> Bounds {
        feet.round_cylinders(self.largest_shape().radius, self.largest_shape().height)
    }

    #[inline]
    pub(crate) fn shape_at(&self, index: usize) -> Shape {
        self.shape.scaled(self.motions[index].size())
    }

    fn presence(&self, index: u32) -> Presence {
        self.motions[index as usize].presence
    }

    /// The first living enemy that a line meets. Each is an upright cylinder.
    pub fn intersect_ray(&mut self, from: Vec3, to: Vec3) -> Option<RayHit> {
        let (index, share) = self.along_ray(from, to, |_, share| Some(share))?;
        Some(RayHit { id: self.motions[index as usize].id, point: from.lerp(to, share) })
    }

    /// All of them, the nearest first.
    pub fn intersect_ray_all(&mut self, from: Vec3, to: Vec3) -> Vec<RayHit> {
        let mut met = Vec::new();
        self.along_ray(from, to, |id, share| {
            met.push((share, id));
            None
        });
        met.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        met.into_iter().map(|(share, id)| RayHit { id, point: from.lerp(to, share) }).collect()
    }

    /// `meet` returns the share of the line beyond which nobody matters any more.
    fn along_ray(
        &mut self,
        from: Vec3,
        to: Vec3,
        mut meet: impl FnMut(EnemyId, f32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        self.refit();
        let per_metre = Vec3::select((to - from).cmpeq(Vec3::ZERO), Vec3::splat(1e9), (to - from).recip());
        let soonest_in = |feet: &Bounds| {
            let Bounds { min, max } = self.round_bodies(feet);
            let (a, b) = ((min - from) * per_metre, (max - from) * per_metre);
            let enters = a.min(b).max_element().max(0.0);
            if enters <= a.max(b).min_element() { enters } else { f32::INFINITY }
        };
        let entry = |feet, index| {
            let shape = self.shape_at(index as usize);
            cylinder_entry(from, to, feet, shape.radius, shape.height)
                .filter(|_| self.presence(index) != Presence::Dead)
                .and_then(|share| meet(self.motions[index as usize].id, share))
        };
        self.tree.best(1.0, soonest_in, entry)
    }

    /// Visits the living who may be within `limit` of a box, but for the promoted. `visit` gets the row and the
    /// feet, and may return a new limit.
    #[inline]
    pub(crate) fn near_box(
        &mut self,
        area: &Bounds,
        limit: f32,
        mut visit: impl FnMut(&Self, usize, Vec3) -> Option<f32>,
    ) {
        self.refit();
        let Shape { radius, height, .. } = self.largest_shape();
        let feet = Bounds {
            min: area.min - Vec3::new(radius, height, radius),
            max: area.max + Vec3::new(radius, 0.0, radius),
        };
        let gap = |others: &Bounds| {
            (others.min - feet.max).max(feet.min - others.max).max(Vec3::ZERO).length_squared()
        };
        self.tree.best(limit * limit, gap, |at, index| {
            let is_near = feet.nearest(at).distance_squared(at) <= limit * limit;
            (is_near && self.presence(index) == Presence::Living).then_some(())?;
            visit(self, index as usize, at).map(|limit| limit * limit)
        });
    }

    #[inline]
    pub(crate) fn id_at(&self, index: usize) -> EnemyId {
        self.motions[index].id
    }

    #[inline]
    pub(crate) fn health_at(&self, index: usize) -> f32 {
        self.members[index].health.current()
    }

    /// To its goal or, if it has none, to its target.
    #[inline]
    pub(crate) fn distance_left_at(&self, index: usize) -> f32 {
        let Member { distance_left, target_distance, .. } = self.members[index];
        if distance_left < f32::INFINITY { distance_left } else { target_distance }
    }

    /// Up to `count` of the living within a distance, the nearest first.
    pub fn nearest(&mut self, at: Vec3, distance: f32, count: usize) -> Vec<EnemyInfo> {
        let mut best = Ranking::new(count);
        self.near_box(&Bounds::around([at]), distance, |_, index, feet| {
            Some(feet.distance(at))
                .filter(|own| *own <= distance)
                .and_then(|own| best.offer(own, index as u64, || index))
        });
        best.into_sorted().map(|index| self.info_at(index)).collect()
    }

    /// The living whose bodies a sphere touches, in the order of their ids.
    pub fn within_sphere(&mut self, centre: Vec3, radius: f32) -> Vec<EnemyId> {
        self.refit();
        let mut found = Vec::new();
        let note = |feet: Vec3, index| {
            let shape = self.shape_at(index as usize);
            let beside = (flat(centre - feet).length() - shape.radius).max(0.0);
            let above = centre.y - centre.y.clamp(feet.y, feet.y + shape.height);
            if beside.hypot(above) <= radius && self.presence(index) != Presence::Dead {
                found.push(self.motions[index as usize].id);
            }
            None
        };
        self.tree.best(radius, |feet| self.round_bodies(feet).nearest(centre).distance(centre), note);
        found.sort_unstable();
        found
    }

    /// Whether a blast at this point reaches a member, or a wall shelters it.
    pub fn is_exposed(&self, id: EnemyId, centre: Vec3, rays: &mut dyn Rays) -> bool {
        let mask = self.navigation.collision_mask;
        let actor = |index: usize| Actor::new(self.motions[index].feet, self.shape_at(index));
        self.index_of(id).is_some_and(|index| is_exposed(&actor(index), centre, mask, rays))
    }

    pub(crate) fn is_exposed_to(&self, shot: &Projectile) -> bool {
        shot.may_hurt(self.id, self.config.senses.faction)
    }

    /// One that is promoted is listed as dead, since the host has an actor for it.
    pub(crate) fn list_members(&self, list: &mut MemberList, shows_targets: bool) {
        let mut plain = Actor::new(Vec3::ZERO, self.shape);
        (plain.faction, plain.flies) = (self.config.senses.faction, self.config.motion.flies());
        let as_actor = |(motion, member): (&Motion, &Member)| {
            let mut actor = plain.clone();
            (actor.origin, actor.velocity) = (motion.feet, flat(motion.velocity));
            actor.shape = actor.shape.scaled(motion.size());
            (actor.alive, actor.health) = (motion.presence == Presence::Living, member.health.share());
            actor.target = shows_targets.then(|| member.brain.target()).flatten();
            (motion.id, actor)
        };
        list.shape = self.largest_shape();
        list.fill(self.motions.iter().zip(&self.members).map(as_actor), self.is_in_order());
    }

    /// What is left of those that are being shown.
    pub fn telegraphs_under_way(&self) -> impl Iterator<Item = (EnemyId, SentTelegraph)> {
        let members = self.motions.iter().zip(&self.members);
        members.filter_map(|(motion, member)| {
            Some((motion.id, member.brain.rest_of_telegraph(&self.config.combat)?))
        })
    }

    /// Those that are not promoted and are within this distance of what they hunt, with the distance.
    pub fn near_their_targets(&self, distance: f32) -> impl Iterator<Item = (EnemyId, f32)> {
        let may_be_near =
            move |motion: &Motion| motion.remaining <= distance * 2.0 || motion.remaining == HAS_NO_GOAL;
        let near = self.motions.iter().zip(&self.members).filter(move |(motion, member)| {
            motion.presence == Presence::Living && may_be_near(motion) && member.target_distance <= distance
        });
        let fighting = near.filter(|(_, member)| {
            member.brain.state().is_fighting()
                && !member.brain.is_committed()
                && !matches!(member.route, Route::Jumping(_))
        });
        let measured = fighting.filter_map(|(motion, member)| {
            Some((motion.id, member.brain.sight().target()?.memory.last_seen.distance(motion.feet)))
        });
        measured.filter(move |found| found.1 <= distance)
    }
}
