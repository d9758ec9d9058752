//! How a hunter comes by a target: by seeing it, being hit by it, or being told of it.

use super::actors::{Actor, ActorRegistry};
use super::lookout::{Looker, Lookout, UNRANKED};
use super::observer::Observer;
use super::rays::Rays;
use super::suspicion::Suspicion;
use super::target::TargetMemory;
use super::threat_table::ThreatTable;
use super::view;
use crate::body::Body;
use crate::config::{Config, Senses};
use crate::ids::ActorId;
use crate::math::Carried;
use glam::{Vec2, Vec3};

/// The least time for which an attacker outranks everyone else, in seconds.
const LEAST_RETALIATION_TIME: f32 = 5.0;

/// How long a target that it was told to attack is kept without being told again, in seconds.
const LOCK_TIME: f32 = 0.5;
/// Further than any level is wide, in metres.
const ANY_DISTANCE: f32 = 1e6;

/// What changed in a tick.
#[derive(Clone, Copy, Debug)]
pub enum PerceptionEvent {
    Found(&'static str),
    /// Someone is in view there, and suspicion is rising.
    Glimpsed(Vec3),
    /// Why, where it was last sensed, and how it was moving.
    Lost(&'static str, Vec3, Vec2),
    Gone,
}

#[derive(Clone, Debug, Default)]
pub struct Sight {
    /// When set, the only one to look for.
    named: Option<ActorId>,
    pub(super) focus: Option<TargetMemory>,
    /// Whom to turn on in the next update, and whether to do so whatever the threat.
    pub(super) provoker: Option<(ActorId, bool)>,
    pub(super) lookout: Lookout,
    pub(super) suspicion: Suspicion,
    pub(super) threat_table: ThreatTable,
}

impl Sight {
    /// `phase`, from 0 to 1, keeps agents that start together from looking together.
    pub fn set_phase(&mut self, phase: f32) {
        self.lookout.set_phase(phase);
    }

    pub(crate) fn carry(&mut self, carried: Carried) {
        self.focus.iter_mut().for_each(|focus| focus.memory.last_seen = carried(focus.memory.last_seen));
        self.threat_table.0.iter_mut().for_each(|entry| entry.from = entry.from.map(carried));
    }

    pub fn named(&self) -> Option<ActorId> {
        self.named
    }

    /// Whoever it is after now gives way to a newly named target, once that is noticed.
    pub fn name(&mut self, named: Option<ActorId>) {
        if std::mem::replace(&mut self.named, named) != named
            && let Some(TargetMemory { memory, .. }) =
                self.focus.as_mut().filter(|focus| named.is_some_and(|named| named != focus.id))
        {
            (memory.rank, memory.retaliation, memory.closing_in) = (UNRANKED, 0.0, 0.0);
        }
    }

    #[inline]
    pub fn focus(&self) -> Option<&TargetMemory> {
        self.focus.as_ref()
    }

    /// From 0 to 1, and of whom.
    pub fn suspicion(&self) -> (f32, Option<ActorId>) {
        self.focus.map_or((self.suspicion.level, self.suspicion.suspect), |focus| (1.0, Some(focus.id)))
    }

    pub fn threat_from(&self, id: ActorId) -> f32 {
        self.threat_table.against(id)
    }

    /// Everyone whom the host must keep in the actor registry for it.
    pub fn acquaintances(&self) -> impl Iterator<Item = ActorId> {
        let current =
            self.focus.map(|focus| focus.id).into_iter().chain(self.provoker.map(|provoker| provoker.0));
        current.chain(self.threat_table.0.iter().map(|entry| entry.id))
    }

    pub fn forget(&mut self) {
        (self.focus, self.provoker, self.suspicion) = (None, None, Suspicion::default());
        self.threat_table.0.clear();
    }

    pub fn forget_actor(&mut self, id: ActorId) {
        self.focus.take_if(|focus| focus.id == id);
        self.provoker.take_if(|provoker| provoker.0 == id);
        self.threat_table.0.retain(|entry| entry.id != id);
        if self.suspicion.suspect == Some(id) {
            self.suspicion = Suspicion::default();
        }
    }

    /// The next update turns on this actor, seen or not.
    pub fn provoke(&mut self, id: ActorId) {
        self.provoker = Some((id, true));
    }

    /// The next update turns on this actor, if its threat is then great enough.
    pub fn resent(&mut self, id: ActorId, threat: f32) {
        self.threat_table.add(id, threat, None);
        let Some(id) = (if threat < 0.0 { self.threat_table.strongest() } else { Some(id) }) else { return };
        let yields = |(other, insists): (ActorId, bool)| {
            !insists && self.threat_table.against(other) <= self.threat_table.against(id)
        };
        if self.provoker.is_none_or(yields) {
            self.provoker = Some((id, false));
        }
    }

    /// It learns where someone is from an ally, or from a noise of theirs.
    pub fn learn_of(
        &mut self,
        id: ActorId,
        feet: Vec3,
        body: &Body,
        config: &Config,
        actors: &ActorRegistry,
    ) {
        let mut focus = self.focus_for(id, feet, &config.senses, actors);
        focus.memory.last_seen = feet;
        focus.close_in(body, config);
        self.focus = Some(focus);
    }

    /// A squad mate sees this actor now. Unlike [`Self::learn_of`], it goes on looking for others.
    pub(crate) fn share(
        &mut self,
        id: ActorId,
        (feet, velocity): (Vec3, Vec2),
        senses: &Senses,
        actors: &ActorRegistry,
    ) {
        let mut focus = self.focus_for(id, feet, senses, actors);
        (focus.memory.last_seen, focus.memory.velocity) = (feet, velocity);
        focus.memory.forgotten_in = senses.memory_time.max(LOCK_TIME);
        self.focus = Some(focus);
    }

    /// For one who has lost sight of its target on purpose.
    pub(crate) fn keep_in_mind(&mut self, senses: &Senses) {
        self.focus.iter_mut().for_each(|focus| focus.memory.forgotten_in = senses.memory_time.max(LOCK_TIME));
    }

    pub(crate) fn look_soon(&mut self) {
        self.focus.iter_mut().for_each(TargetMemory::look_soon);
    }

    /// For one tick it knows where this actor is, wherever that may be.
    pub fn lock_on(&mut self, id: ActorId, actor: &Actor, senses: &Senses, actors: &ActorRegistry) {
        let mut focus = self.focus_for(id, actor.feet(), senses, actors);
        focus.locate(actor);
        focus.memory.closing_in = focus.memory.closing_in.max(LOCK_TIME);
        self.focus = Some(focus);
    }

    /// Whether it would go after this actor on seeing it.
    pub fn would_hunt(&self, id: ActorId, senses: &Senses, actors: &ActorRegistry) -> bool {
        self.rank_of(id, senses, actors) != UNRANKED
            && (self.named.is_some()
                || actors.living(id).is_some_and(|actor| !actor.sides_with(senses.faction)))
    }

    /// Whether the next [`Self::perceive`] has a use for rays.
    #[inline]
    pub(crate) fn needs_rays(&mut self, observer: &Observer) -> bool {
        let tracks = |focus: &TargetMemory| {
            observer.actors.living(focus.id).is_none_or(|actor| focus.needs_rays(actor, observer))
        };
        if self.provoker.is_some() || self.suspicion.is_rising() || self.focus.as_ref().is_some_and(tracks) {
            return true;
        }
        let looks = self.lookout.look_in <= observer.delta
            && !observer.is_busy
            && observer.config.senses.chases_on_sight;
        looks
            && self.lookout.needs_rays(&Looker {
                observer,
                named: self.named,
                focus: self.focus.as_ref(),
                is_urgent: false,
            })
    }

    /// Without `rays`, it goes by what the last ones showed.
    #[inline]
    pub(crate) fn perceive(
        &mut self,
        observer: &Observer,
        mut rays: Option<&mut (dyn Rays + '_)>,
    ) -> Option<PerceptionEvent> {
        let (senses, delta) = (&observer.config.senses, observer.delta);
        self.threat_table.fade(senses.threat_half_life, delta, observer.actors);
        let mut event = self.track(observer, rays.as_deref_mut());
        if !observer.is_busy
            && self.provoker.is_some()
            && self.turn_on_provoker(observer, rays.as_deref_mut())
        {
            event = Some(PerceptionEvent::Found("was attacked"));
        }
        if self.focus.is_none() {
            self.suspicion.update(senses, delta);
        }
        let is_full = self.suspicion.is_rising() && self.suspicion.level >= 1.0;
        if (self.lookout.is_due(delta) || is_full) && !observer.is_busy {
            event = self.look(observer, rays).or(event);
        }
        event
    }

    /// Casts rays at the target now, whatever the schedule says.
    pub(crate) fn refresh_line(
        &mut self,
        body: &Body,
        senses: &Senses,
        actors: &ActorRegistry,
        rays: &mut dyn Rays,
    ) {
        if let Some(focus) = &mut self.focus
            && let Some(actor) = actors.living(focus.id)
        {
            focus.cast_rays(body, actor, senses, rays);
        }
    }

    #[inline]
    fn track(&mut self, observer: &Observer, rays: Option<&mut (dyn Rays + '_)>) -> Option<PerceptionEvent> {
        let Observer { body, config, actors, is_busy, .. } = *observer;
        let focus = self.focus.as_mut()?;
        let is_foe = |actor: &&Actor| {
            let is_hostile = !actor.sides_with(config.senses.faction) || self.named == Some(focus.id);
            is_busy || is_hostile && !actor.is_out_of_reach(body.feet(), body.shape.height, config)
        };
        let Some(actor) = actors.living(focus.id).filter(is_foe) else {
            (self.focus, self.suspicion) = (None, Suspicion::default());
            self.provoker = self.provoker.or(self.threat_table.strongest().map(|id| (id, false)));
            return Some(PerceptionEvent::Gone);
        };
        let reason = focus.track(actor, observer, rays)?;
        let TargetMemory { id, memory, .. } = self.focus.take()?;
        self.suspicion.set_certain(id);
        Some(PerceptionEvent::Lost(reason, memory.last_seen, memory.velocity))
    }

    fn look(&mut self, observer: &Observer, rays: Option<&mut (dyn Rays + '_)>) -> Option<PerceptionEvent> {
        let (senses, actors) = (&observer.config.senses, observer.actors);
        let looker = Looker {
            observer,
            named: self.named,
            focus: self.focus.as_ref(),
            is_urgent: self.suspicion.is_rising(),
        };
        let found = senses.chases_on_sight.then(|| self.lookout.look(&looker, rays)).flatten();
        let Some(((found, part), actor)) = found.and_then(|found| Some((found, actors.living(found.0.id)?)))
        else {
            self.suspicion.see(None, senses);
            return None;
        };
        if self.focus.is_none() && senses.detection_time > 0.0 && self.suspicion.level < 1.0 {
            self.suspicion.see(Some((found, actor)), senses);
            return Some(PerceptionEvent::Glimpsed(actor.feet()));
        }
        let mut focus = TargetMemory::at(found.id, actor.feet(), found.rank, senses);
        focus.sensed = true;
        if part.is_some() {
            focus.see(actor, part);
        }
        self.focus = Some(focus);
        self.suspicion.set_certain(found.id);
        Some(PerceptionEvent::Found("noticed a target"))
    }

    /// Returns whether the target changed.
    fn turn_on_provoker(&mut self, observer: &Observer, rays: Option<&mut (dyn Rays + '_)>) -> bool {
        let Observer { body, config, actors, .. } = *observer;
        let Some((id, insists)) = self.provoker.take().filter(|provoker| provoker.0 != body.id) else {
            return false;
        };
        let in_reach = |actor: &&Actor| !actor.is_out_of_reach(body.feet(), body.shape.height, config);
        let Some(actor) = actors.living(id).filter(in_reach) else { return false };
        let senses = &config.senses;
        let is_worse = |other: &TargetMemory| {
            let threat = self.threat_table.against(other.id);
            other.id != id
                && other.sensed
                && threat > 0.0
                && self.threat_table.against(id) <= threat * senses.threat_switch_ratio
        };
        if !insists && (actor.sides_with(senses.faction) || observer.leader == Some(id)) {
            self.threat_table.add(id, f32::MIN, None);
            return false;
        }
        if !insists && self.focus.as_ref().is_some_and(is_worse) {
            return false;
        }
        let mut focus = self.focus_for(id, actor.feet(), senses, actors);
        let hit_from = self.threat_table.find(id).and_then(|entry| entry.from).filter(|_| !insists);
        focus.memory.last_seen = hit_from.unwrap_or(actor.feet());
        focus.close_in(body, config);
        focus.memory.retaliation = LEAST_RETALIATION_TIME;
        if let Some(rays) = rays {
            focus.cast_rays(body, actor, senses, rays);
        }
        focus.sensed = focus.visible_part.is_some() || !senses.requires_line_of_sight;
        self.suspicion.set_certain(id);
        self.focus.replace(focus).is_none_or(|before| before.id != id)
    }

    fn focus_for(&self, id: ActorId, feet: Vec3, senses: &Senses, actors: &ActorRegistry) -> TargetMemory {
        let held = self.focus.filter(|focus| focus.id == id);
        held.unwrap_or_else(|| TargetMemory::at(id, feet, self.rank_of(id, senses, actors), senses))
    }

    fn rank_of(&self, id: ActorId, senses: &Senses, actors: &ActorRegistry) -> u16 {
        match self.named {
            Some(named) => [UNRANKED, 0][usize::from(named == id)],
            None => senses
                .pools
                .iter()
                .find(|group| actors.is_in_group(group.0, id))
                .map_or(UNRANKED, |group| group.1),
        }
    }

    /// The nearest of those whom it looks for, and what keeps it from noticing them, if anything.
    pub fn nearest_candidate(
        &self,
        body: &Body,
        senses: &Senses,
        actors: &ActorRegistry,
        rays: &mut dyn Rays,
    ) -> Option<(ActorId, f32, Option<&'static str>)> {
        let in_groups = senses
            .pools
            .iter()
            .filter_map(|group| actors.nearest(group.0, body.origin, ANY_DISTANCE, |id, _, _| id != body.id));
        let id = self.named.or_else(|| Some(in_groups.min_by(|a, b| a.1.total_cmp(&b.1))?.0))?;
        let actor = actors.living(id)?;
        let distance = actor.origin.distance(body.origin);
        let is_hidden = senses.requires_line_of_sight
            && view::visible_part(body.eyes(), actor, senses.sight_mask, rays).is_none();
        let obstacles = [
            (!senses.chases_on_sight, "ignored, since chase_on_sight is off"),
            (self.named.is_none() && actor.sides_with(senses.faction), "of its own faction"),
            (distance > senses.sight_range, "beyond sight_range"),
            (distance > senses.sight_range * actor.visibility, "too dim to see from here"),
            (!view::in_cone(body, actor.origin, senses.field_of_view), "outside its field_of_view"),
            (is_hidden, "behind something on sight_mask"),
        ];
        Some((id, distance, obstacles.iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1)))
    }
}

#[cfg(test)]
mod tests {
    use crate::behavior::StateId;
    use crate::ids::ActorId;
    use crate::sim::AgentId;
    use crate::testing::*;
    use glam::Vec3;

    /// Returns whom it is after, a moment later.
    fn threaten(world: &mut TestWorld, guard: AgentId, source: ActorId, amount: f32) -> Option<ActorId> {
        world.agent(guard).brain_mut().add_threat(source, amount);
        world.run(0.1);
        world.brain(guard).target()
    }

    #[test]
    fn threat_changes_the_target_only_when_it_is_clearly_greater() {
        let mut world = TestWorld::new(60.0, &[]);
        let [tank, mage] = [-1.5, 8.0].map(|z| world.add_player(point(0.0, z)));
        let guard = world.add_agent(
            Vec3::ZERO,
            sentry_with(|config| (config.motion.run_speed, config.combat.basic.range) = (0.0, 0.1)),
        );
        let targets = [(tank, 50.0), (mage, 55.0), (mage, 10.0)]
            .map(|(source, amount)| threaten(&mut world, guard, source, amount));
        assert_eq!(targets, [tank, tank, mage].map(Some));
    }

    #[test]
    fn taking_threat_away_changes_the_target() {
        let mut world = TestWorld::new(60.0, &[]);
        let [rogue, tank] = [-1.5, 3.0].map(|z| world.add_player(point(0.0, z)));
        let guard = world.add_agent(Vec3::ZERO, sentry());
        threaten(&mut world, guard, rogue, 100.0);
        threaten(&mut world, guard, tank, 80.0);
        world.run(1.0);
        assert_eq!(world.brain(guard).target(), Some(rogue));
        threaten(&mut world, guard, rogue, -80.0);
        world.until(0.9, |world| world.brain(guard).target() == Some(tank));
    }

    #[test]
    fn the_next_greatest_threat_is_sought_where_its_hit_came_from() {
        let mut world = TestWorld::new(60.0, &[wall(10.0, 0.0, 1.0, 30.0, 3.0)]);
        let [tank, mage] = [-1.5, 8.0].map(|z| world.add_player(point(0.0, z)));
        let guard = world.add_agent(Vec3::ZERO, sentry());
        threaten(&mut world, guard, tank, 100.0);
        threaten(&mut world, guard, mage, 20.0);
        world.move_player(mage, point(25.0, 0.0));
        world.run(4.0);
        world.actor(tank).alive = false;
        world.run(0.6);
        assert_eq!(world.brain(guard).destination(), Some(point(0.0, 8.0)));
    }

    #[test]
    fn an_unseen_attacker_is_run_down_from_far_beyond_the_lose_range() {
        let mut world = TestWorld::new(100.0, &[]);
        let sniper = world.add_to_groups(point(0.0, 40.0), &[]);
        let guard = world.add_agent(Vec3::ZERO, sentry_with(|config| config.senses.memory_time = 0.0));
        world.sim.damage(guard, 1.0, Some(sniper));
        world.until_state(guard, StateId::Pursuit, 0.05);
        world.until_state(guard, StateId::Attack, 11.0);
    }
}
