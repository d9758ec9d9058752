//! The periodic look for someone to hunt, or for someone better.

use super::stance::picks_fight;
use super::target::{LONGEST_RAY_WAIT, TargetMemory};
use crate::base::ids::ActorId;
use crate::base::names::Rename;
use crate::rules::senses::view::NEARBY;
use crate::rules::senses::{Observer, view};
use crate::world::rays::Rays;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The seconds between two checks for newcomers. With the host's own delay in listing them, one is noticed
/// in under a quarter of a second.
pub(super) const LOOK_INTERVAL: f32 = 0.15;
/// Hidden candidates tried in one look. The next look goes on from there.
const CANDIDATES_PER_LOOK: usize = 4;
/// To replace the target, a rival of equal rank must be within this share of its distance, and the target
/// held for this many seconds.
const RIVAL_DISTANCE_RATIO: f32 = 0.7;
const LEAST_HOLD_TIME: f32 = 1.0;
/// The wait between two looks that take rays, in seconds for each metre to the candidate.
const RAY_WAIT_PER_METRE: f32 = 0.02;

pub(super) const UNRANKED: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub id: ActorId,
    pub rank: u16,
    pub distance: f32,
}

impl Candidate {
    fn order(&self) -> (u16, f32, ActorId) {
        (self.rank, self.distance, self.id)
    }
}

/// Who is looking, and for whom.
pub(super) struct Looker<'a> {
    pub observer: &'a Observer<'a>,
    pub assigned: Option<ActorId>,
    pub target: Option<&'a TargetMemory>,
    /// A look that must not wait for the ray budget.
    pub is_urgent: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lookout {
    pub look_in: f32,
    since_rays: f32,
    last_hidden: Option<Candidate>,
    /// The look of this tick is known to find nobody.
    is_fruitless: bool,
}

impl Lookout {
    pub fn set_phase(&mut self, phase: f32) {
        (self.look_in, self.since_rays) = (phase * LOOK_INTERVAL, LONGEST_RAY_WAIT);
    }

    pub fn rename(&mut self, rename: Rename) {
        self.last_hidden.iter_mut().for_each(|hidden| hidden.id = rename(hidden.id));
    }

    #[inline]
    pub fn is_due(&mut self, delta: f32) -> bool {
        self.look_in -= delta;
        self.since_rays += delta;
        self.look_in <= 0.0
    }

    /// Whether a look now would cast rays.
    pub fn needs_rays(&mut self, looker: &Looker) -> bool {
        looker.observer.config.senses.requires_line_of_sight && {
            self.is_fruitless = looker.first_candidate().is_none();
            !self.is_fruitless
        }
    }

    /// Whom it finds and, if rays were needed, which part of them.
    pub fn look(
        &mut self,
        looker: &Looker,
        rays: Option<&mut (dyn Rays + '_)>,
    ) -> Option<(Candidate, Option<Vec3>)> {
        let Observer { body, config, actors, .. } = *looker.observer;
        self.look_in = self.look_in.max(-LOOK_INTERVAL) + LOOK_INTERVAL;
        if std::mem::take(&mut self.is_fruitless) {
            return None;
        }
        let (mut candidate, bar) = looker.first_candidate()?;
        if !config.senses.requires_line_of_sight {
            return Some((candidate, None));
        }
        let rays = rays?;
        let urgent = looker.is_urgent || candidate.distance <= NEARBY || self.since_rays >= LONGEST_RAY_WAIT;
        let due = self.since_rays >= candidate.distance * RAY_WAIT_PER_METRE;
        if !(urgent || due && rays.has_budget()) {
            return None;
        }
        self.since_rays = 0.0;
        let mut resume = self.last_hidden.take();
        for _ in 0..CANDIDATES_PER_LOOK {
            let in_view = |actor| view::visible_part(body.eyes(), actor, config.senses.sight_mask, rays);
            if let Some(part) = actors.living(candidate.id).and_then(in_view) {
                return Some((candidate, Some(part)));
            }
            let hidden = resume.take().unwrap_or(candidate);
            self.last_hidden = None;
            candidate = looker.candidate_after(Some(hidden), bar)?;
            self.last_hidden = Some(hidden);
        }
        None
    }
}

impl Looker<'_> {
    /// With the bar that it has passed.
    fn first_candidate(&self) -> Option<(Candidate, (u16, f32))> {
        let bar = self.bar_to_beat()?;
        Some((self.candidate_after(None, bar)?, bar))
    }

    /// The worst rank worth a look, and how near a candidate of just that rank has to be.
    fn bar_to_beat(&self) -> Option<(u16, f32)> {
        let Observer { body, actors, .. } = *self.observer;
        let Some(target) = self.target else { return Some((UNRANKED, f32::MAX)) };
        if target.memory.retaliation > 0.0 || target.memory.focus > 0.0 || target.memory.closing_in > 0.0 {
            return None;
        }
        let distance = match (target.memory.held_for >= LEAST_HOLD_TIME, target.sensed) {
            (false, _) => 0.0,
            (true, true) => actors.living(target.id)?.origin.distance(body.origin) * RIVAL_DISTANCE_RATIO,
            (true, false) => f32::MAX,
        };
        Some((target.memory.rank, distance))
    }

    /// The best candidate in range and in the cone that comes after `after`.
    fn candidate_after(
        &self,
        after: Option<Candidate>,
        (worst_rank, rival_distance): (u16, f32),
    ) -> Option<Candidate> {
        let Observer { body, config, actors, would_notice, .. } = *self.observer;
        let (senses, held) = (&config.senses, self.target.map(|target| target.id));
        let accept = |candidate: Candidate, origin: Vec3| {
            candidate.id != body.id
                && Some(candidate.id) != held
                && Some(candidate.id) != self.observer.leader
                && after.is_none_or(|after| candidate.order() > after.order())
                && would_notice(origin)
                && actors.living(candidate.id).is_some_and(|actor| {
                    actor.visibility > 0.0
                        && picks_fight(actor, [Some(body.id), self.observer.leader], config)
                        && !actor.is_out_of_reach(body.feet(), body.shape.height, config)
                        && candidate.distance <= senses.sight_range * actor.visibility
                        && (self.assigned.is_some() || !actor.sides_with(senses.faction))
                })
        };
        let range = |rank| senses.sight_range.min(if rank == worst_rank { rival_distance } else { f32::MAX });
        if let Some(id) = self.assigned {
            let origin = actors.living(id)?.origin;
            let candidate = Candidate { id, rank: 0, distance: origin.distance(body.origin) };
            return (candidate.distance <= range(0) && accept(candidate, origin)).then_some(candidate);
        }
        let mut best: Option<Candidate> = None;
        for &(group, rank) in &senses.target_groups {
            if rank > best.map_or(worst_rank, |best| best.rank) {
                break;
            }
            let range = best.map_or(range(rank), |best| best.distance);
            let acceptable = |id, origin, distance| accept(Candidate { id, rank, distance }, origin);
            if let Some((id, distance)) =
                actors.nearest_foe(group, senses.faction, body.origin, range, acceptable)
            {
                best = Some(Candidate { id, rank, distance });
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use crate::base::ids::TargetGroupId;
    use crate::brain::Event;
    use crate::config::Config;
    use crate::testing::*;
    use glam::Vec3;

    fn rooted() -> Config {
        sentry_with(|config| (config.motion.run_speed, config.senses.field_of_view) = (0.0, 360.0))
    }

    #[test]
    fn a_visible_candidate_is_found_behind_many_nearer_hidden_ones() {
        let mut world = TestWorld::new(60.0, &[wall(0.0, -2.0, 14.0, 0.5, 3.0)]);
        for x in -4..=4 {
            world.add_player(point(x as f32, -3.5));
        }
        let (in_view, guard) = (world.add_player(point(0.0, 9.0)), world.add_agent(Vec3::ZERO, rooted()));
        world.until(1.0, |world| world.brain(guard).target() == Some(in_view));
    }

    #[test]
    fn a_better_group_replaces_a_worse_one_that_is_nearer() {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), rooted());
        config.senses.target_groups = vec![(TargetGroupId(1), 0), (TargetGroupId::PLAYERS, 1)];
        let (civilian, guard) = (world.add_player(point(0.0, -4.0)), world.add_agent(Vec3::ZERO, config));
        world.until(0.25, |world| world.brain(guard).target() == Some(civilian));
        let soldier = world.add_to_groups(point(9.0, 0.0), &[TargetGroupId(1)]);
        world.run(0.25);
        world.run_with(3.0, |world| assert_eq!(world.brain(guard).target(), Some(soldier)));
    }

    #[test]
    fn equals_do_not_flicker_but_a_much_nearer_one_wins() {
        let mut world = TestWorld::new(60.0, &[]);
        let [left, right] = [-6.0, 6.0].map(|x| world.add_player(point(x, 0.0)));
        let guard = world.add_agent(Vec3::ZERO, rooted());
        world
            .run_with(6.0, |world| world.move_player(left, point((world.time * 5.0).sin() * 0.8 - 6.0, 0.0)));
        assert_eq!(world.times_of(guard, |event| matches!(event, Event::TargetAcquired(_))).len(), 1);
        let other = if world.brain(guard).target() == Some(left) { right } else { left };
        world.move_player(other, point(0.0, 3.0));
        world.until(0.3, |world| world.brain(guard).target() == Some(other));
    }
}
