//! A horde's part in facts, events, alarms and spots.

use super::context::Context;
use super::members::Horde;
use super::rows::{HOLDS_GROUND, Member, Motion, Presence};
use crate::base::body::Body;
use crate::base::ids::EnemyId;
use crate::base::math::forward_of;
use crate::brain::Brain;
use crate::config::{Config, EventName};
use crate::world::census::Census;
use glam::Vec3;

/// The stride of a member whom a spot holds off the floor.
#[cold]
pub(super) fn stay_perched(motion: &mut Motion, member: &Member, context: &Context) {
    if let Some((feet, yaw)) = member.brain.perch() {
        motion.velocity = (feet - motion.feet) / context.stride_time(motion);
        (motion.facing, motion.remaining) = (forward_of(yaw), HOLDS_GROUND);
    }
}

impl Horde {
    /// For one who is alive, or a corpse. `work` must not change its state.
    pub fn with_brain<R>(
        &mut self,
        id: EnemyId,
        work: impl FnOnce(&mut Brain, &Body, &Config) -> R,
    ) -> Option<R> {
        let index = self.index_of(id)?;
        let body = self.motions[index].body(self.id, &self.members[index], self.plain_body());
        Some(work(&mut self.members[index].brain, &body, &self.config))
    }

    /// False if it is dead or gone.
    pub fn send_event(&mut self, id: EnemyId, event: EventName) -> bool {
        let index = self.living_index(id);
        index
            .map(|index| self.tell(index, |member, _, config| member.brain.send_event(event, config)))
            .is_some()
    }

    /// False if it is dead or gone.
    pub fn investigate(&mut self, id: EnemyId, at: Vec3) -> bool {
        let index = self.living_index(id);
        index.is_some_and(|index| {
            self.tell(index, |member, _, config| member.brain.investigate(at, config).is_ok())
        })
    }

    pub(crate) fn hear_alarm(&mut self, at: Vec3) {
        let living = self
            .motions
            .iter()
            .zip(&mut self.members)
            .filter(|(motion, _)| motion.presence == Presence::Living);
        living.for_each(|(_, member)| member.brain.hear_alarm(at));
    }

    pub(crate) fn corpse_of(&self, id: EnemyId) -> Option<Vec3> {
        Some(&self.motions[self.index_of(id)?])
            .filter(|motion| motion.presence == Presence::Dead)
            .map(|motion| motion.feet)
    }

    /// The promoted are counted as agents.
    pub(crate) fn stand_for(&self, census: &mut Census) {
        let living = self.motions.iter().filter(|motion| motion.presence == Presence::Living);
        census.add(
            self.config.senses.faction,
            living.map(|it| (self.id.actor(it.id), it.feet)),
            self.is_in_order(),
        );
    }
}
