//! Brings back those whom their target has left far behind.

use super::members::Horde;
use super::rows::Presence;
use crate::base::math::{at_height, flat};
use crate::brain::WorldView;
use crate::world::nav::NavWorld;
use crate::world::nav::obstacles::Access;
use glam::{Vec2, Vec3};

/// Each is looked at once in this many ticks, and at most so many are moved in one.
const ROUND_TICKS: usize = 32;
const MOST_IN_A_TICK: usize = 64;
/// They come back between these shares of the distance, so that they do not go again at once.
const RETURN_SHARES: (f32, f32) = (0.65, 0.8);
/// A target is looked for within this many metres.
const FARTHEST: f32 = 1e5;
/// On the far side of the target, where it is heading, give or take so many radians.
const RETURN_SPREAD: f32 = 1.2;

impl Horde {
    #[inline]
    pub(super) fn recycle(&mut self, world: &WorldView, nav: &mut NavWorld, access: Access) {
        if self.recycle_distance == 0.0 || self.goal.is_some() {
            return;
        }
        let share = self.len().div_ceil(ROUND_TICKS);
        let first = self.work.tick as usize % ROUND_TICKS * share;
        let rows = first..self.len().min(first + share);
        rows.filter_map(|index| self.bring_back(index, world, nav, access))
            .take(MOST_IN_A_TICK)
            .for_each(drop);
    }

    fn bring_back(
        &mut self,
        index: usize,
        world: &WorldView,
        nav: &mut NavWorld,
        access: Access,
    ) -> Option<()> {
        let (motion, member) = (self.motions[index], &self.members[index]);
        (motion.presence == Presence::Living).then_some(())?;
        let centre = self.nearest_target(motion.feet, world).filter(|_| !member.brain.has_goal())?;
        let (way, distance) = flat(centre - motion.feet).normalize_and_length();
        (distance > self.recycle_distance).then_some(())?;
        let turn = Vec2::from_angle(self.random.between(-RETURN_SPREAD, RETURN_SPREAD));
        let offset =
            turn.rotate(way) * self.recycle_distance * self.random.between(RETURN_SHARES.0, RETURN_SHARES.1);
        let feet = match self.config.motion.flies() {
            true => centre + at_height(offset, self.config.motion.fly_height),
            false => nav.floor_on_ring(centre, offset, access).next()?.at,
        };
        self.relocate(motion.id, feet);
        self.members[index].brain.hunt();
        Some(())
    }

    /// Its feet, whether or not anyone senses it.
    fn nearest_target(&self, from: Vec3, WorldView { actors, .. }: &WorldView) -> Option<Vec3> {
        let groups = self.config.senses.target_groups.iter();
        let foes = groups.filter_map(|group| actors.nearest(group.0, from, FARTHEST, |_, _, _| true));
        let id = self.target.or_else(|| Some(foes.min_by(|a, b| a.1.total_cmp(&b.1))?.0))?;
        Some(actors.living(id)?.feet())
    }
}
