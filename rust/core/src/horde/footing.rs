//! Keeps a horde's members on the navmesh, while that changes and moves.

use super::context::{Context, Terrain};
use super::drawing::CHUNK_SIZE;
use super::members::Horde;
use super::rows::{Member, Motion, Route};
use crate::base::math::{at_height, flat};
use crate::locomotion::{Go, is_stranded};
use crate::world::nav::jumps::Jumper;
use crate::world::nav::mesh::{GroundMotion, NONE, NavMesh};
use crate::world::nav::obstacles::Access;
use crate::world::nav::{NavView, NavWorld};
use glam::Vec3;
use std::sync::Arc;

/// From further than this many metres it walks onto the navmesh.
const SNAP_DISTANCE: f32 = 0.25;
/// A stride that ends this many metres short of its spot has been broken off.
const BROKEN_OFF: f32 = 0.03;
/// A turn of the ground is measured over this many metres, so that rounding does not add up to one.
const TURN_LEVER: f32 = 1000.0;

/// False while it is on its way onto the navmesh, which is then its stride.
#[inline]
pub(super) fn find_footing(
    motion: &mut Motion,
    member: &mut Member,
    context: &Context,
    terrain: Terrain,
) -> bool {
    let (nav, gap) = (&context.map.nav, flat(motion.feet - member.spot.at));
    match nav.mesh_under(member.spot) {
        Some(mesh) if gap.length_squared() > BROKEN_OFF * BROKEN_OFF => {
            member.spot = mesh.slide(member.spot, gap, context.stepping)
        }
        Some(_) => {}
        None => return step_onto_mesh(motion, member, context, terrain),
    }
    true
}

#[cold]
fn step_onto_mesh(motion: &mut Motion, member: &mut Member, context: &Context, terrain: Terrain) -> bool {
    (member.spot.at, member.flier, member.platformer) = (motion.feet, None, None);
    let Some(mesh) =
        context.map.nav.mesh.as_ref().filter(|_| !member.has_no_ground && member.intent.takes_room)
    else {
        return true;
    };
    let nearest = mesh.locate(motion.feet, context.stepping);
    let Some(spot) = nearest.filter(|spot| !(member.is_stranded && is_stranded(mesh, motion.feet, *spot)))
    else {
        member.has_no_ground = true;
        return true;
    };
    member.is_stranded = false;
    if flat(spot.at - motion.feet).length() < SNAP_DISTANCE {
        member.spot = spot;
        return true;
    }
    motion.set_stride(2);
    let speed = context.config.motion.run_speed.max(1.0);
    motion.velocity =
        ((terrain.ground.feet(spot) - motion.feet) / context.stride_time(motion)).clamp_length_max(speed);
    false
}

impl Horde {
    pub(crate) fn ask_for_jumps(&mut self, nav: &mut NavWorld) {
        if let Some(first) = self.motions.first().filter(|_| self.runs() && !self.is_remote) {
            let jumper = Jumper::new(&self.config().motion, &self.shape, self.navigation.collision_mask);
            self.navigation.jumper = nav.admit_jumper(jumper, first.feet);
        }
    }

    /// Those whose ground has changed find their footing again.
    pub(super) fn follow_floor(&mut self, nav: &NavView, stepping: Access) {
        let floor = (nav.version, nav.mesh.as_ref().map_or(0, |mesh| mesh.revision()), self.layers);
        let (version, revision, layers) = std::mem::replace(&mut self.work.floor, floor);
        if let Some((mesh, motion)) =
            nav.mesh.as_ref().zip(self.motions.first()).filter(|_| !self.work.ground.has_guess())
        {
            mesh.locate(motion.feet, stepping)
                .into_iter()
                .for_each(|spot| self.work.ground.guess(spot, motion.feet));
        }
        if self.work.load.take().is_some() {
            self.find_saved_footing(nav, stepping);
        } else if (version, revision, layers) != floor {
            self.find_changed_footing(nav, (version, revision), stepping);
        }
    }

    fn find_saved_footing(&mut self, nav: &NavView, stepping: Access) {
        self.work.ground.forget();
        for (motion, member) in self.motions.iter().zip(&mut self.members).filter(|it| it.1.flier.is_none()) {
            if !nav.mesh.as_ref().is_some_and(|mesh| mesh.relocate(&mut member.spot, stepping)) {
                (member.spot.at, member.has_no_ground) = (motion.feet, false);
            }
        }
    }

    fn find_changed_footing(&mut self, nav: &NavView, (version, revision): (u32, u32), stepping: Access) {
        let mesh = nav.mesh.as_ref().filter(|_| version == nav.version);
        if mesh.is_none() {
            self.work.ground.forget();
        }
        for (motion, member) in self.motions.iter().zip(&mut self.members) {
            let triangle = member.spot.triangle;
            let is_gone = triangle != NONE && !mesh.is_some_and(|mesh| mesh.has_kept(triangle, revision));
            (member.is_stranded, member.has_no_ground) =
                (mesh.is_some() && (member.is_stranded || is_gone), false);
            if is_gone
                || triangle != NONE && !mesh.is_some_and(|mesh| mesh.triangle(triangle).admits(stepping))
            {
                (member.spot.triangle, member.spot.at) = (NONE, motion.feet);
                member.forget_route();
            }
        }
    }

    /// Takes all, and all that they remember along with a level of ledges.
    pub(crate) fn shift(&mut self, by: Vec3) {
        Arc::make_mut(&mut self.patrol_route).iter_mut().for_each(|point| point.at += by);
        for (motion, member) in self.motions.iter_mut().zip(&mut self.members) {
            member.brain.carry(&|point| point + by);
            (motion.feet, member.intent) = (motion.feet + by, member.brain.intent);
        }
        (0..self.len()).step_by(CHUNK_SIZE).for_each(|row| self.note_change(row));
    }

    /// Takes all, and all that they remember, along with ground that has moved.
    pub(crate) fn carry(&mut self, mesh: &NavMesh, ground: &GroundMotion) {
        let carried = |point| ground.carry(mesh, point);
        if self.patrol_route.iter().any(|point| ground.may_carry(point.at)) {
            Arc::make_mut(&mut self.patrol_route).iter_mut().for_each(|point| point.at = carried(point.at));
        }
        let mut has_moved = false;
        for (motion, member) in self.motions.iter_mut().zip(&mut self.members) {
            // All else that a brain remembers is near one of these.
            let mut places = [motion.feet, member.trip().goal].into_iter().chain(member.brain.home());
            if !places.any(|place| ground.may_carry(place)) {
                continue;
            }
            member.brain.carry(&carried);
            if let Go::To(goal) = &mut member.intent.go {
                goal.at = carried(goal.at);
            }
            let before = motion.feet;
            if let Route::Jumping(jump) = &mut member.route {
                jump.carry(carried);
                motion.feet = carried(before);
            } else if let Some(carried) = ground.carry_on(mesh, member.spot.triangle) {
                let ahead = carried(before + at_height(motion.facing, 0.0) * TURN_LEVER);
                (motion.feet, member.spot.at) = (carried(before), carried(member.spot.at));
                motion.facing = flat(ahead - motion.feet).normalize_or(motion.facing);
            } else if member.spot.triangle == NONE {
                motion.feet = ground.shift(mesh, before);
            }
            if motion.feet != before {
                member.forget_route();
                has_moved = true;
            }
        }
        (0..self.len()).step_by(CHUNK_SIZE).filter(|_| has_moved).for_each(|row| self.note_change(row));
    }
}
