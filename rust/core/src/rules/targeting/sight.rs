//! How a hunter comes by a target: by seeing it, being hit by it, or being told of it.

use super::lookout::{Looker, Lookout, UNRANKED};
use super::target::TargetMemory;
use super::threat_table::ThreatTable;
use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::base::math::Carried;
use crate::config::{Config, Senses, Stance};
use crate::rules::senses::{Observer, Suspicion, view};
use crate::world::actors::{Actor, ActorRegistry};
use crate::world::rays::Rays;
use glam::{Vec2, Vec3};

/// The least time for which an attacker outranks everyone else, in seconds.
const LEAST_RETALIATION_TIME: f32 = 5.0;

/// How long a target that it was told to attack is kept without being told again, in seconds.
const LOCK_TIME: f32 = 0.5;
/// In seconds.
const FOCUS_TIME: f32 = 0.6;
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
    assigned: Option<ActorId>,
    pub(super) target: Option<TargetMemory>,
    /// Whom to turn on in the next update, and whether to do so whatever the threat.
    pub(super) attacker: Option<(ActorId, bool)>,
    /// The next update knows where its prey is.
    is_told_to_hunt: bool,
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
        self.target.iter_mut().for_each(|target| target.memory.last_seen = carried(target.memory.last_seen));
        self.threat_table.0.iter_mut().for_each(|entry| entry.from = entry.from.map(carried));
    }

    pub fn assigned_target(&self) -> Option<ActorId> {
        self.assigned
    }

    /// Whoever it is after now gives way to a newly assigned target, once that is noticed.
    pub fn assign(&mut self, assigned: Option<ActorId>) {
        if std::mem::replace(&mut self.assigned, assigned) != assigned
            && let Some(TargetMemory { memory, .. }) =
                self.target.as_mut().filter(|target| assigned.is_some_and(|assigned| assigned != target.id))
        {
            (memory.rank, memory.retaliation, memory.closing_in) = (UNRANKED, 0.0, 0.0);
        }
    }

    #[inline]
    pub fn target(&self) -> Option<&TargetMemory> {
        self.target.as_ref()
    }

    /// From 0 to 1, and of whom.
    pub fn suspicion(&self) -> (f32, Option<ActorId>) {
        self.target.map_or((self.suspicion.level, self.suspicion.suspect), |target| (1.0, Some(target.id)))
    }

    pub fn threat_from(&self, id: ActorId) -> f32 {
        self.threat_table.against(id)
    }

    /// Everyone whom the host must keep in the actor registry for it.
    pub fn acquaintances(&self) -> impl Iterator<Item = ActorId> {
        let current =
            self.target.map(|target| target.id).into_iter().chain(self.attacker.map(|attacker| attacker.0));
        current.chain(self.threat_table.0.iter().map(|entry| entry.id))
    }

    pub fn forget(&mut self) {
        (self.target, self.attacker, self.suspicion) = (None, None, Suspicion::default());
        self.threat_table.0.clear();
    }

    pub fn forget_actor(&mut self, id: ActorId) {
        self.target.take_if(|target| target.id == id);
        self.attacker.take_if(|attacker| attacker.0 == id);
        self.threat_table.0.retain(|entry| entry.id != id);
        if self.suspicion.suspect == Some(id) {
            self.suspicion = Suspicion::default();
        }
    }

    /// The next update turns on this actor, seen or not.
    pub fn provoke(&mut self, id: ActorId) {
        self.attacker = Some((id, true));
    }

    /// Keeps a target that has hit it in the last few seconds, however far off or hidden that is.
    pub fn stay_wary(&mut self) {
        const WARY_TIME: f32 = 5.0;
        if let Some(TargetMemory { memory, .. }) = &mut self.target {
            memory.closing_in = memory.closing_in.max(memory.retaliation + WARY_TIME);
        }
    }

    /// It is on its guard, and so quick to believe its eyes.
    pub(crate) fn raise_suspicion(&mut self) {
        const ON_GUARD: f32 = 0.9;
        self.suspicion.level = self.suspicion.level.max(ON_GUARD);
    }

    /// Whether it looks about in a tick of this length.
    #[inline]
    pub(crate) fn is_about_to_look(&self, delta: f32) -> bool {
        self.lookout.look_in <= delta
    }

    pub fn hunt(&mut self) {
        self.is_told_to_hunt = true;
    }

    /// The next update turns on this actor, if its threat is then great enough.
    pub fn resent(&mut self, id: ActorId, threat: f32) {
        self.threat_table.add(id, threat, None);
        let Some(id) = (if threat < 0.0 { self.threat_table.strongest() } else { Some(id) }) else { return };
        let yields = |(other, insists): (ActorId, bool)| {
            !insists && self.threat_table.against(other) <= self.threat_table.against(id)
        };
        if self.attacker.is_none_or(yields) {
            self.attacker = Some((id, false));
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
        let mut target = self.memory_of(id, feet, &config.senses, actors);
        target.memory.last_seen = feet;
        target.close_in(body, config);
        self.target = Some(target);
    }

    /// A squad mate sees this actor now. Unlike [`Self::learn_of`], it goes on looking for others.
    pub(crate) fn share(
        &mut self,
        id: ActorId,
        (feet, velocity): (Vec3, Vec2),
        senses: &Senses,
        actors: &ActorRegistry,
    ) {
        let mut target = self.memory_of(id, feet, senses, actors);
        (target.memory.last_seen, target.memory.velocity) = (feet, velocity);
        target.memory.forgotten_in = senses.memory_time.max(LOCK_TIME);
        self.target = Some(target);
    }

    /// Whether it is free to prefer this actor: it is a foe that ranks no worse, and nobody has taunted it.
    pub(crate) fn may_switch_to(&self, id: ActorId, config: &Config, actors: &ActorRegistry) -> bool {
        self.target.is_some_and(|held| {
            held.id == id
                || !self.is_taunted_by(held.id, config)
                    && self.would_hunt(id, &config.senses, actors)
                    && self.rank_of(id, &config.senses, actors) <= held.memory.rank
        })
    }

    /// Damage alone builds no more threat than it has health.
    fn is_taunted_by(&self, id: ActorId, config: &Config) -> bool {
        self.threat_table.against(id) > config.life.max_health
    }

    /// It sees this part of an actor, and keeps to that actor for a moment, whoever hits it.
    pub(crate) fn focus_on(
        &mut self,
        id: ActorId,
        actor: &Actor,
        part: Vec3,
        senses: &Senses,
        actors: &ActorRegistry,
    ) {
        let mut target = self.memory_of(id, actor.feet(), senses, actors);
        target.see(actor, Some(part));
        (target.sensed, target.memory.focus) = (true, FOCUS_TIME);
        self.target = Some(target);
    }

    /// For one who has lost sight of its target on purpose.
    pub(crate) fn keep_in_mind(&mut self, senses: &Senses) {
        self.target
            .iter_mut()
            .for_each(|target| target.memory.forgotten_in = senses.memory_time.max(LOCK_TIME));
    }

    pub(crate) fn look_soon(&mut self) {
        self.target.iter_mut().for_each(TargetMemory::look_soon);
    }

    /// For one tick it knows where this actor is, wherever that may be.
    pub fn lock_on(&mut self, id: ActorId, actor: &Actor, senses: &Senses, actors: &ActorRegistry) {
        let mut target = self.memory_of(id, actor.feet(), senses, actors);
        target.locate(actor);
        target.memory.closing_in = target.memory.closing_in.max(LOCK_TIME);
        self.target = Some(target);
    }

    /// Whether it would go after this actor on seeing it.
    pub fn would_hunt(&self, id: ActorId, senses: &Senses, actors: &ActorRegistry) -> bool {
        self.rank_of(id, senses, actors) != UNRANKED
            && (self.assigned.is_some()
                || actors.living(id).is_some_and(|actor| !actor.sides_with(senses.faction)))
    }

    /// Whether the next [`Self::perceive`] has a use for rays.
    #[inline]
    pub(crate) fn needs_rays(&mut self, observer: &Observer) -> bool {
        let tracks = |target: &TargetMemory| {
            observer.actors.living(target.id).is_none_or(|actor| target.needs_rays(actor, observer))
        };
        if self.attacker.is_some() || self.suspicion.is_rising() || self.target.as_ref().is_some_and(tracks) {
            return true;
        }
        let looks = self.is_about_to_look(observer.delta)
            && !observer.is_busy
            && observer.config.senses.chases_on_sight;
        looks
            && self.lookout.needs_rays(&Looker {
                observer,
                assigned: self.assigned,
                target: self.target.as_ref(),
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
            && self.attacker.is_some()
            && self.turn_on_attacker(observer, rays.as_deref_mut())
        {
            event = Some(PerceptionEvent::Found("was attacked"));
        }
        if std::mem::take(&mut self.is_told_to_hunt) && !observer.is_busy {
            event = self.find_anywhere(observer).or(event);
        }
        if self.target.is_none() {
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
        if let Some(target) = &mut self.target
            && let Some(actor) = actors.living(target.id)
        {
            target.cast_rays(body, actor, senses, rays);
        }
    }

    #[inline]
    fn track(&mut self, observer: &Observer, rays: Option<&mut (dyn Rays + '_)>) -> Option<PerceptionEvent> {
        let Observer { body, config, actors, is_busy, .. } = *observer;
        let target = self.target.as_mut()?;
        let is_foe = |actor: &&Actor| {
            let is_hostile = !actor.sides_with(config.senses.faction) || self.assigned == Some(target.id);
            is_busy
                || is_hostile
                    && config.tactics.stance != Stance::Passive
                    && !actor.is_out_of_reach(body.feet(), body.shape.height, config)
        };
        let Some(actor) = actors.living(target.id).filter(is_foe) else {
            (self.target, self.suspicion) = (None, Suspicion::default());
            self.attacker = self.attacker.or(self.threat_table.strongest().map(|id| (id, false)));
            return Some(PerceptionEvent::Gone);
        };
        let reason = target.track(actor, observer, rays)?;
        let TargetMemory { id, memory, .. } = self.target.take()?;
        self.suspicion.set_certain(id);
        Some(PerceptionEvent::Lost(reason, memory.last_seen, memory.velocity))
    }

    fn look(&mut self, observer: &Observer, rays: Option<&mut (dyn Rays + '_)>) -> Option<PerceptionEvent> {
        let (senses, actors) = (&observer.config.senses, observer.actors);
        let looker = Looker {
            observer,
            assigned: self.assigned,
            target: self.target.as_ref(),
            is_urgent: self.suspicion.is_rising(),
        };
        let found = senses.chases_on_sight.then(|| self.lookout.look(&looker, rays)).flatten();
        let Some(((found, part), actor)) = found.and_then(|found| Some((found, actors.living(found.0.id)?)))
        else {
            self.suspicion.see(None, senses);
            return None;
        };
        if self.target.is_none() && senses.detection_time > 0.0 && self.suspicion.level < 1.0 {
            self.suspicion.see(Some((found.id, found.distance, actor)), senses);
            return Some(PerceptionEvent::Glimpsed(actor.feet()));
        }
        let mut target = TargetMemory::at(found.id, actor.feet(), found.rank, senses);
        target.sensed = true;
        if part.is_some() {
            target.see(actor, part);
        }
        self.target = Some(target);
        self.suspicion.set_certain(found.id);
        Some(PerceptionEvent::Found("noticed a target"))
    }

    /// Returns an event if it had no target.
    #[cold]
    fn find_anywhere(&mut self, observer: &Observer) -> Option<PerceptionEvent> {
        let (Observer { body, config, actors, .. }, held) = (*observer, self.target);
        let is_prey = |id| {
            let is_fair = |it: &Actor| {
                it.visibility > 0.0 && !it.is_out_of_reach(body.feet(), body.shape.height, config)
            };
            id != body.id
                && self.would_hunt(id, &config.senses, actors)
                && actors.living(id).is_some_and(is_fair)
        };
        let nearest = |group: &(_, _)| {
            actors.nearest_foe(group.0, config.senses.faction, body.origin, ANY_DISTANCE, |id, _, _| {
                is_prey(id)
            })
        };
        let id = match held {
            Some(target) => Some(target.id).filter(|id| !target.sensed && is_prey(*id))?,
            None => self
                .assigned
                .or_else(|| Some(config.senses.target_groups.iter().find_map(nearest)?.0))
                .filter(|id| is_prey(*id))?,
        };
        self.learn_of(id, actors.living(id)?.feet(), body, config, actors);
        held.is_none().then_some(PerceptionEvent::Found("its wave hunts the target"))
    }

    /// Returns whether the target changed.
    fn turn_on_attacker(&mut self, observer: &Observer, rays: Option<&mut (dyn Rays + '_)>) -> bool {
        let Observer { body, config, actors, .. } = *observer;
        let Some((id, insists)) = self.attacker.take().filter(|attacker| attacker.0 != body.id) else {
            return false;
        };
        let in_reach = |actor: &&Actor| !actor.is_out_of_reach(body.feet(), body.shape.height, config);
        let Some(actor) = actors.living(id).filter(in_reach) else { return false };
        let senses = &config.senses;
        let is_worse = |other: &TargetMemory| {
            let threat = self.threat_table.against(other.id);
            other.id != id
                && other.sensed
                && (other.memory.focus > 0.0 && !self.is_taunted_by(id, config)
                    || threat > 0.0 && self.threat_table.against(id) <= threat * senses.threat_switch_ratio)
        };
        let is_passive = config.tactics.stance == Stance::Passive;
        if is_passive || !insists && (actor.sides_with(senses.faction) || observer.leader == Some(id)) {
            self.threat_table.add(id, f32::MIN, None);
            return false;
        }
        if !insists && self.target.as_ref().is_some_and(is_worse) {
            return false;
        }
        let mut target = self.memory_of(id, actor.feet(), senses, actors);
        let hit_from = self.threat_table.find(id).and_then(|entry| entry.from).filter(|_| !insists);
        target.memory.last_seen = hit_from.unwrap_or(actor.feet());
        target.close_in(body, config);
        target.memory.retaliation = LEAST_RETALIATION_TIME;
        if let Some(rays) = rays {
            target.cast_rays(body, actor, senses, rays);
        }
        target.sensed = target.visible_part.is_some() || !senses.requires_line_of_sight;
        self.suspicion.set_certain(id);
        self.target.replace(target).is_none_or(|before| before.id != id)
    }

    fn memory_of(&self, id: ActorId, feet: Vec3, senses: &Senses, actors: &ActorRegistry) -> TargetMemory {
        let held = self.target.filter(|target| target.id == id);
        held.unwrap_or_else(|| TargetMemory::at(id, feet, self.rank_of(id, senses, actors), senses))
    }

    fn rank_of(&self, id: ActorId, senses: &Senses, actors: &ActorRegistry) -> u16 {
        match self.assigned {
            Some(assigned) => [UNRANKED, 0][usize::from(assigned == id)],
            None => senses
                .target_groups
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
            .target_groups
            .iter()
            .filter_map(|group| actors.nearest(group.0, body.origin, ANY_DISTANCE, |id, _, _| id != body.id));
        let id = self.assigned.or_else(|| Some(in_groups.min_by(|a, b| a.1.total_cmp(&b.1))?.0))?;
        let actor = actors.living(id)?;
        let distance = actor.origin.distance(body.origin);
        let is_hidden = senses.requires_line_of_sight
            && view::visible_part(body.eyes(), actor, senses.sight_mask, rays).is_none();
        let obstacles = [
            (!senses.chases_on_sight, "ignored, since chase_on_sight is off"),
            (self.assigned.is_none() && actor.sides_with(senses.faction), "of its own faction"),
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
    use crate::agent::AgentId;
    use crate::base::ids::ActorId;
    use crate::config::StateId;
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
        world.damage(guard, 1.0, Some(sniper));
        world.until_state(guard, StateId::Pursuit, 0.05);
        world.until_state(guard, StateId::Attack, 11.0);
    }
}
