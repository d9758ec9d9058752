//! Finding a horde's enemies by place.

use super::enemy::{EnemyId, Presence};
use super::members::Horde;
use crate::combat::cylinder_entry;
use crate::ids::ActorId;
use crate::math::{Bounds, at_height, flat};
use crate::perception::Actor;
use glam::{Vec2, Vec3};

/// With more than this share out of order, a tree is worth sorting.
const STRAY_SHARE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    pub id: EnemyId,
    pub point: Vec3,
}

impl Horde {
    pub(crate) fn refit(&mut self) {
        if !std::mem::replace(&mut self.tree_is_current, true) {
            let living = self.motions.iter().zip(0..).filter(|(motion, _)| motion.presence != Presence::Dead);
            self.tree.refit(
                living.map(|(motion, index)| (motion.feet, index)),
                self.strays <= self.motions.len() / STRAY_SHARE,
            );
        }
    }

    /// From a box round feet to one round bodies.
    fn round_bodies(&self, feet: &Bounds) -> Bounds {
        let side = Vec2::splat(self.shape.radius);
        Bounds { min: feet.min - at_height(side, 0.0), max: feet.max + at_height(side, self.shape.height) }
    }

    fn presence(&self, index: u32) -> Presence {
        self.motions[index as usize].presence
    }

    /// The first living enemy that a line meets. Each is an upright cylinder.
    pub fn intersect_ray(&mut self, from: Vec3, to: Vec3) -> Option<RayHit> {
        self.refit();
        let per_metre = Vec3::select((to - from).cmpeq(Vec3::ZERO), Vec3::splat(1e9), (to - from).recip());
        let soonest_in = |feet: &Bounds| {
            let Bounds { min, max } = self.round_bodies(feet);
            let (a, b) = ((min - from) * per_metre, (max - from) * per_metre);
            let enters = a.min(b).max_element().max(0.0);
            if enters <= a.max(b).min_element() { enters } else { f32::INFINITY }
        };
        let entry = |feet, index| {
            cylinder_entry(from, to, feet, self.shape.radius, self.shape.height)
                .filter(|_| self.presence(index) != Presence::Dead)
        };
        let (index, share) = self.tree.best(1.0, soonest_in, entry)?;
        Some(RayHit { id: self.motions[index as usize].id, point: from.lerp(to, share) })
    }

    /// The living whose bodies a sphere touches, in the order of their ids.
    pub fn within_sphere(&mut self, centre: Vec3, radius: f32) -> Vec<EnemyId> {
        self.refit();
        let mut found = Vec::new();
        let note = |feet: Vec3, index| {
            let beside = (flat(centre - feet).length() - self.shape.radius).max(0.0);
            let above = centre.y - centre.y.clamp(feet.y, feet.y + self.shape.height);
            if beside.hypot(above) <= radius && self.presence(index) != Presence::Dead {
                found.push(self.motions[index as usize].id);
            }
            None
        };
        self.tree.best(radius, |feet| self.round_bodies(feet).nearest(centre).distance(centre), note);
        found.sort_unstable();
        found
    }

    /// As of the last [`Self::refit`]. One that is lent is left out, since the host has an actor for it.
    pub(crate) fn nearest(
        &self,
        from: Vec3,
        range: f32,
        accept: impl Fn(Vec3) -> bool,
    ) -> Option<(ActorId, f32)> {
        let score = |feet: Vec3, index| {
            (accept(feet) && self.presence(index) == Presence::Living).then(|| feet.distance_squared(from))
        };
        let (index, squared) =
            self.tree.best(range * range, |feet| feet.nearest(from).distance_squared(from), score)?;
        Some((self.id.actor(self.motions[index as usize].id), squared.sqrt()))
    }

    /// `None` unless it is alive, and not lent.
    pub(crate) fn actor(&self, id: EnemyId) -> Option<Actor> {
        let motion =
            Some(&self.motions[self.index_of(id)?]).filter(|motion| motion.presence == Presence::Living)?;
        Some(self.as_actor(motion))
    }

    /// Those that are not lent and are within this distance of what they hunt, with the distance.
    pub fn near_their_targets(&self, distance: f32) -> impl Iterator<Item = (EnemyId, f32)> {
        let near = self.motions.iter().zip(&self.minds).filter(move |(motion, _)| {
            motion.presence == Presence::Living && motion.remaining <= distance * 2.0
        });
        let measured = near
            .filter(|(_, mind)| mind.state.is_fighting())
            .map(|(motion, mind)| (motion.id, motion.feet.distance(mind.goal)));
        measured.filter(move |found| found.1 <= distance)
    }
}
