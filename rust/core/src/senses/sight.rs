//! How a hunter picks a target, keeps it and forgets it.

use super::{Actor, ActorId, Cast, LOOK_INTERVAL};
use crate::math::{flat, forward_of};
use crate::rules::{Rules, Senses};
use crate::{Body, World};
use glam::Vec3;

/// Hidden candidates tried in one look. The next look goes on from there.
const RAYS_PER_LOOK: usize = 4;
/// Within this distance nobody waits for the ray budget to notice a target.
const NEARBY: f32 = 15.0;
/// The longest wait between two rays for anyone with a target in range.
const LONGEST_RAY_WAIT: f32 = 0.8;
/// A rival of equal rank must be this much nearer, and the target held this long, to replace it.
const RIVAL_DISTANCE_RATIO: f32 = 0.7;
const LEAST_HOLD_TIME: f32 = 1.0;
/// The least time for which an attacker outranks everyone else.
const LEAST_GRUDGE_TIME: f32 = 5.0;
const UNRANKED: u16 = u16::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Focus {
    pub id: ActorId,
    /// Where its feet were at the last clear ray.
    pub last_seen: Vec3,
    /// The result of the last ray.
    pub line_is_clear: bool,
    /// In range and, if that is required, in view.
    pub sensed: bool,
    rank: u16,
    forgotten_in: f32,
    held_for: f32,
    since_ray: f32,
    /// Time left to close in on an attacker, during which range and memory do not run out.
    closing_in: f32,
    grudge: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Candidate {
    id: ActorId,
    rank: u16,
    distance: f32,
}

impl Candidate {
    fn order(&self) -> (u16, f32, ActorId) {
        (self.rank, self.distance, self.id)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sight {
    /// When set, the only one to look for.
    named: Option<ActorId>,
    focus: Option<Focus>,
    attacker: Option<ActorId>,
    look_in: f32,
    since_look_rays: f32,
    last_hidden: Option<Candidate>,
}

impl Sight {
    /// `phase`, from 0 to 1, keeps agents that start together from looking together.
    pub fn set_phase(&mut self, phase: f32) {
        (self.look_in, self.since_look_rays) = (phase * LOOK_INTERVAL, LONGEST_RAY_WAIT);
    }

    pub fn named(&self) -> Option<ActorId> {
        self.named
    }

    /// Whoever it is after now gives way to a newly named target, once that is noticed.
    pub fn name(&mut self, named: Option<ActorId>) {
        if std::mem::replace(&mut self.named, named) != named
            && let Some(focus) =
                self.focus.as_mut().filter(|focus| named.is_some_and(|named| named != focus.id))
        {
            (focus.rank, focus.grudge, focus.closing_in) = (UNRANKED, 0.0, 0.0);
        }
    }

    pub fn focus(&self) -> Option<&Focus> {
        self.focus.as_ref()
    }

    pub fn forget(&mut self) {
        (self.focus, self.attacker) = (None, None);
    }

    /// The next update turns on this actor, seen or not.
    pub fn provoke(&mut self, attacker: ActorId) {
        self.attacker = Some(attacker);
    }

    pub fn is_provoked(&self) -> bool {
        self.attacker.is_some()
    }

    /// Returns why the target changed, if it did. A `busy` agent keeps a target that it can.
    pub fn update(
        &mut self,
        body: &Body,
        rules: &Rules,
        busy: bool,
        world: &mut World,
    ) -> Option<&'static str> {
        let mut reason = self.track(body, rules, world);
        if !busy && self.turn_on_attacker(body, rules, world) {
            reason = Some("was attacked");
        }
        self.look_in -= world.delta;
        self.since_look_rays += world.delta;
        if self.look_in <= 0.0 && !busy && rules.senses.chases_on_sight {
            self.look_in = self.look_in.max(-LOOK_INTERVAL) + LOOK_INTERVAL;
            if let Some(found) = self.look(body, &rules.senses, world)
                && let Some(actor) = world.cast.living(found.id)
            {
                self.focus = Some(Focus::on(found.id, actor, found.rank, &rules.senses));
                reason = Some("noticed a target");
            }
        }
        reason
    }

    /// Casts a ray at the target now, whatever the schedule says.
    pub fn check_line(&mut self, body: &Body, senses: &Senses, world: &mut World) {
        if let Some(focus) = &mut self.focus
            && let Some(actor) = world.cast.living(focus.id)
        {
            focus.cast_ray(body, actor, senses, world);
        }
    }

    fn track(&mut self, body: &Body, rules: &Rules, world: &mut World) -> Option<&'static str> {
        let focus = self.focus.as_mut()?;
        let Some(actor) = world.cast.living(focus.id) else {
            self.focus = None;
            return Some("the target is dead or gone");
        };
        let senses = &rules.senses;
        let distance = actor.origin.distance(body.origin);
        focus.held_for += world.delta;
        focus.since_ray += world.delta;
        focus.closing_in -= world.delta;
        focus.grudge -= world.delta;

        let in_range = distance <= senses.keep_range();
        let watching = in_range || focus.closing_in > 0.0;
        let about_to_fight = distance <= rules.attack.range + 1.0;
        if !watching || !(senses.requires_line_of_sight || about_to_fight) {
            (focus.line_is_clear, focus.since_ray) = (false, LONGEST_RAY_WAIT);
        } else if focus.since_ray >= LONGEST_RAY_WAIT
            || focus.since_ray >= (distance * 0.025).max(0.1) && world.rays.has_budget()
        {
            focus.cast_ray(body, actor, senses, world);
        }
        focus.sensed = watching && (focus.line_is_clear || !senses.requires_line_of_sight);
        if focus.sensed && !senses.requires_line_of_sight {
            focus.last_seen = actor.feet();
        }
        if focus.sensed && in_range {
            focus.closing_in = 0.0;
        }
        if focus.sensed || focus.closing_in > 0.0 {
            focus.forgotten_in = senses.memory_time;
            return None;
        }
        focus.forgotten_in -= world.delta;
        if focus.forgotten_in > 0.0 {
            return None;
        }
        self.focus = None;
        Some(if in_range { "lost sight of the target" } else { "the target is beyond lose_range" })
    }

    fn turn_on_attacker(&mut self, body: &Body, rules: &Rules, world: &mut World) -> bool {
        let Some(id) = self.attacker.take().filter(|id| *id != body.id) else { return false };
        let Some(actor) = world.cast.living(id) else { return false };
        let held = self.focus.filter(|focus| focus.id == id);
        // Two attackers who take turns must not spin it between them.
        let in_a_fight =
            |focus: &Focus| focus.sensed && focus.grudge > LEAST_GRUDGE_TIME - 2.0 * LEAST_HOLD_TIME;
        if held.is_none() && self.focus.as_ref().is_some_and(in_a_fight) {
            return false;
        }
        let senses = &rules.senses;
        let mut focus =
            held.unwrap_or_else(|| Focus::on(id, actor, self.rank_of(id, senses, world.cast), senses));
        let motion = &rules.motion;
        let speed = if motion.run_distance > 0.0 { motion.walk_speed } else { motion.run_speed };
        // Half as long again as the straight run, to allow for detours.
        focus.closing_in = 1.0 + 1.5 * actor.origin.distance(body.origin) / speed.max(1.0);
        focus.grudge = LEAST_GRUDGE_TIME;
        focus.last_seen = actor.feet();
        focus.cast_ray(body, actor, senses, world);
        focus.sensed = focus.line_is_clear || !senses.requires_line_of_sight;
        self.focus = Some(focus);
        held.is_none()
    }

    fn rank_of(&self, id: ActorId, senses: &Senses, cast: &Cast) -> u16 {
        match self.named {
            Some(named) => [UNRANKED, 0][usize::from(named == id)],
            None => {
                senses.pools.iter().find(|pool| cast.is_in_pool(pool.0, id)).map_or(UNRANKED, |pool| pool.1)
            }
        }
    }

    fn look(&mut self, body: &Body, senses: &Senses, world: &mut World) -> Option<Candidate> {
        let bar = self.bar_to_beat(body, world.cast)?;
        let mut candidate = self.candidate_after(None, bar, body, senses, world.cast)?;
        if !senses.requires_line_of_sight {
            return Some(candidate);
        }
        let urgent = candidate.distance <= NEARBY || self.since_look_rays >= LONGEST_RAY_WAIT;
        let due = self.since_look_rays >= candidate.distance * 0.02;
        if !(urgent || due && world.rays.has_budget()) {
            return None;
        }
        self.since_look_rays = 0.0;
        let mut resume = self.last_hidden.take();
        for _ in 0..RAYS_PER_LOOK {
            let actor = world.cast.living(candidate.id);
            if actor.is_some_and(|actor| world.rays.is_clear(body.eyes(), actor.chest(), senses.sight_mask)) {
                return Some(candidate);
            }
            let hidden = resume.take().unwrap_or(candidate);
            self.last_hidden = None;
            candidate = self.candidate_after(Some(hidden), bar, body, senses, world.cast)?;
            self.last_hidden = Some(hidden);
        }
        None
    }

    /// The worst rank worth a look, and how near a candidate of just that rank has to be.
    fn bar_to_beat(&self, body: &Body, cast: &Cast) -> Option<(u16, f32)> {
        let Some(focus) = &self.focus else { return Some((UNRANKED, f32::MAX)) };
        if focus.grudge > 0.0 || focus.closing_in > 0.0 {
            return None;
        }
        let distance = match (focus.held_for >= LEAST_HOLD_TIME, focus.sensed) {
            (false, _) => 0.0,
            (true, true) => cast.living(focus.id)?.origin.distance(body.origin) * RIVAL_DISTANCE_RATIO,
            (true, false) => f32::MAX,
        };
        Some((focus.rank, distance))
    }

    /// The best candidate in range and in the cone that comes after `after`.
    fn candidate_after(
        &self,
        after: Option<Candidate>,
        (worst_rank, rival_distance): (u16, f32),
        body: &Body,
        senses: &Senses,
        cast: &Cast,
    ) -> Option<Candidate> {
        let held = self.focus.map(|focus| focus.id);
        let accept = |candidate: Candidate, origin: Vec3| {
            candidate.id != body.id
                && Some(candidate.id) != held
                && after.is_none_or(|after| candidate.order() > after.order())
                && in_cone(body, origin, senses.field_of_view)
        };
        let range = |rank| senses.sight_range.min(if rank == worst_rank { rival_distance } else { f32::MAX });
        if let Some(id) = self.named {
            let origin = cast.living(id)?.origin;
            let candidate = Candidate { id, rank: 0, distance: origin.distance(body.origin) };
            return (candidate.distance <= range(0) && accept(candidate, origin)).then_some(candidate);
        }
        let mut best: Option<Candidate> = None;
        for &(pool, rank) in &senses.pools {
            if rank > best.map_or(worst_rank, |best| best.rank) {
                break;
            }
            let range = best.map_or(range(rank), |best| best.distance);
            let acceptable = |id, origin, distance| accept(Candidate { id, rank, distance }, origin);
            if let Some((id, distance)) = cast.nearest(pool, body.origin, range, acceptable) {
                best = Some(Candidate { id, rank, distance });
            }
        }
        best
    }
}

impl Focus {
    fn on(id: ActorId, actor: &Actor, rank: u16, senses: &Senses) -> Self {
        let seen = senses.requires_line_of_sight;
        Self {
            id,
            last_seen: actor.feet(),
            line_is_clear: seen,
            sensed: true,
            rank,
            forgotten_in: senses.memory_time,
            held_for: 0.0,
            since_ray: if seen { 0.0 } else { LONGEST_RAY_WAIT },
            closing_in: 0.0,
            grudge: 0.0,
        }
    }

    fn cast_ray(&mut self, body: &Body, actor: &Actor, senses: &Senses, world: &mut World) {
        self.line_is_clear = world.rays.is_clear(body.eyes(), actor.chest(), senses.sight_mask);
        self.since_ray = 0.0;
        if self.line_is_clear {
            self.last_seen = actor.feet();
        }
    }
}

fn in_cone(body: &Body, point: Vec3, field_of_view: f32) -> bool {
    field_of_view >= 360.0 || {
        let offset = flat(point - body.origin);
        forward_of(body.yaw).dot(offset) >= offset.length() * (field_of_view.to_radians() * 0.5).cos()
    }
}
