//! What the senses report to the transition table, whatever the agent was doing.

use super::blackboard::{Blackboard, Lead};
use super::context::TickContext;
use super::fighting::attack;
use super::scripts::Scripts;
use super::tactical::teamwork;
use super::{corpse_watch, listening};
use crate::base::body::Body;
use crate::config::{EventName, Stance, StateId};
use crate::rules::senses::{Observer, in_cone};
use crate::rules::targeting::{PerceptionEvent, Sight};
use crate::rules::transitions::Trigger;
use crate::world::actors::Actor;
use crate::world::rays::Rays;
use glam::Vec3;

/// Bodies that collide never quite overlap, so they touch from this far, in metres.
const TOUCH_MARGIN: f32 = 0.15;

pub(super) struct Hunter<'a> {
    pub state: StateId,
    pub scripts: &'a Scripts,
    pub context: &'a TickContext<'a>,
}

impl Hunter<'_> {
    #[inline]
    fn is_afraid(&self, blackboard: &Blackboard) -> bool {
        blackboard.wants_to_flee(self.context)
            && (self.context.flee_config.is_some() || self.scripts.replaces(StateId::Flee))
    }

    #[inline]
    fn observe<R>(&self, blackboard: &mut Blackboard, work: impl FnOnce(&mut Sight, &Observer) -> R) -> R {
        let TickContext { body, config, actors, delta, .. } = *self.context;
        let is_afraid = self.is_afraid(blackboard);
        let is_busy = blackboard.swing.is_under_way() || blackboard.ordered_target().is_some();
        // One that would flee looks over its shoulder, and ignores its leash.
        let would_notice = &|at| {
            !blackboard.is_asleep
                && (is_afraid
                    || in_cone(body, at, config.senses.field_of_view)
                        && blackboard.post.is_worth_going(at, config))
        };
        let leader = blackboard.tactical.as_ref().and_then(|own| own.leader);
        work(&mut blackboard.sight, &Observer { body, config, actors, delta, leader, is_busy, would_notice })
    }

    #[inline]
    fn may_release(&self, blackboard: &Blackboard) -> bool {
        attack::may_release(
            matches!(self.state, StateId::Attack | StateId::Cover) || blackboard.ordered_target().is_some(),
            blackboard,
            self.context,
        )
    }

    #[inline]
    fn looks_for_corpses(&self, blackboard: &Blackboard) -> bool {
        blackboard.sight.is_about_to_look(self.context.delta) && self.state != StateId::Stagger
    }

    #[inline]
    pub fn needs_rays(&self, blackboard: &mut Blackboard) -> bool {
        let TickContext { body, config, sounds, .. } = *self.context;
        blackboard.post.is_leashed &=
            matches!(self.state, StateId::Returning | StateId::Stagger | StateId::Follow);
        !blackboard.post.is_leashed
            && (self.may_release(blackboard)
                || listening::might_hear(blackboard, body, &config.senses, sounds)
                || self.looks_for_corpses(blackboard) && corpse_watch::needs_rays(blackboard, self.context)
                || self.observe(blackboard, Sight::needs_rays))
    }

    #[inline]
    pub fn sense(
        &self,
        blackboard: &mut Blackboard,
        mut rays: Option<&mut (dyn Rays + '_)>,
    ) -> Option<Trigger> {
        let context = self.context;
        if self.state != StateId::Investigate {
            blackboard.lead = None;
        }
        if blackboard.post.is_leashed {
            return None;
        }
        let looks_for_corpses = self.looks_for_corpses(blackboard);
        let mut event =
            self.observe(blackboard, |sight, observer| sight.perceive(observer, rays.as_deref_mut()));
        if matches!(event, Some(PerceptionEvent::Found(_))) && blackboard.target_id.is_none() {
            listening::call_for_help(blackboard, context);
        }
        let mut clue = None;
        if let Some(rays) = rays {
            event = listening::listen_for_allies(blackboard, context, rays).or(event);
            let noise = listening::listen_for_noise(blackboard, context, rays);
            let corpse = looks_for_corpses.then(|| corpse_watch::look(blackboard, context, rays)).flatten();
            clue = corpse
                .map(|(at, is_fresh)| (at, if is_fresh { Trigger::SawKill } else { Trigger::FoundCorpse }))
                .or(noise.map(|at| (at, Trigger::HeardNoise)));
            if self.may_release(blackboard) {
                blackboard.sight.refresh_line(context.body, &context.config.senses, context.actors, rays);
            }
        }
        if blackboard.tactical.is_some() {
            event = teamwork::listen_to_squad(event, blackboard, context).or(event);
        }
        if let Some(at) = blackboard.clues.as_mut().and_then(|own| own.alarm.take()) {
            blackboard.send(EventName::Alarm, context.config);
            clue = Some((at, Trigger::HeardAlarm));
        }
        let clue = clue.and_then(|(at, trigger)| self.weigh(at, trigger, blackboard));
        let target = blackboard.sight.target().map(|target| target.id);
        blackboard.announce_target(target);
        match self.state {
            StateId::Custom(_) if !self.scripts.is_interruptible(self.state) => None,
            // Otherwise a state that is entered in mid-fight would end at once.
            StateId::Custom(_) if event.is_none() && clue.is_none() => None,
            _ if target.is_some() => self.with_target(event, blackboard),
            _ => Some(self.without_target(event, clue, blackboard)),
        }
    }

    /// Remembers a clue. Returns a lead if it is one that it would follow up.
    #[cold]
    fn weigh(&self, at: Vec3, trigger: Trigger, blackboard: &mut Blackboard) -> Option<(Lead, Trigger)> {
        let (config, is_noise) = (self.context.config, trigger == Trigger::HeardNoise);
        // Thousands may hear one noise, and only a game's own behaviour would ask where it was.
        if !is_noise || blackboard.has_rows || !self.scripts.states.is_empty() {
            blackboard.clues().last = Some(at);
        }
        let is_curious = config.tactics.stance == Stance::Aggressive && !blackboard.post.is_under_way();
        (is_curious && blackboard.post.is_within_leash(at, 0.0, config))
            .then_some((if is_noise { Lead::place(at) } else { Lead::urgent(at) }, trigger))
    }

    #[inline]
    fn with_target(&self, event: Option<PerceptionEvent>, blackboard: &mut Blackboard) -> Option<Trigger> {
        let (context, is_free) = (self.context, !blackboard.swing.is_under_way());
        if is_free && self.is_afraid(blackboard) {
            let (target, actor) = blackboard.target(context)?;
            let range = context.flee_config.unwrap_or(context.config).senses.sight_range;
            let is_near = actor.origin.distance(context.body.origin) <= range;
            return (self.state.is_fighting() || is_near || target.has_hit_lately())
                .then_some(Trigger::TooHurt);
        }
        Some(match event {
            _ if is_free && self.state.is_fighting() && self.leash_runs_out(blackboard) => {
                Trigger::LeashRanOut
            }
            Some(PerceptionEvent::Found(reason)) => Trigger::TargetFound(reason),
            _ => Trigger::TargetKept,
        })
    }

    fn without_target(
        &self,
        event: Option<PerceptionEvent>,
        clue: Option<(Lead, Trigger)>,
        blackboard: &mut Blackboard,
    ) -> Trigger {
        let is_fighting = self.state.is_fighting();
        let is_suspicious =
            blackboard.sight.suspicion().0 > self.context.config.hunt.investigate_at_suspicion;
        let (lead, trigger) = match (event, clue) {
            (Some(PerceptionEvent::Lost(reason, at, velocity)), _) if is_fighting => {
                (Lead::trail(at, velocity), Trigger::TargetLost(reason))
            }
            (Some(PerceptionEvent::Gone), _) if is_fighting => {
                return Trigger::TargetGone("the target is dead, gone or on its side");
            }
            _ if is_fighting => return Trigger::TargetGone("has no target"),
            (Some(PerceptionEvent::Glimpsed(at)), _) if is_suspicious => (Lead::place(at), Trigger::Glimpsed),
            (_, Some(clue)) => clue,
            _ if self.state == StateId::Investigate && self.leash_runs_out(blackboard) => {
                return Trigger::LeashRanOut;
            }
            _ => return Trigger::NothingSensed,
        };
        blackboard.lead = Some(lead);
        trigger
    }

    #[inline]
    fn leash_runs_out(&self, blackboard: &mut Blackboard) -> bool {
        // The way to a hiding place inside the leash may lead outside it.
        let (withdraws, post) = (blackboard.footwork.withdraws(), &mut blackboard.post);
        post.is_leashed =
            !post.is_within_leash(self.context.body.feet(), 0.0, self.context.config) && !withdraws;
        if post.is_leashed {
            // Only a chase of its own shows that the target cannot be got at.
            let was_put_there = matches!(
                blackboard.interrupted,
                StateId::Stagger | StateId::Ordered | StateId::Flee | StateId::Custom(_)
            );
            post.given_up_at =
                blackboard.sight.target().filter(|_| !was_put_there).map(|target| target.memory.last_seen);
        }
        post.is_leashed
    }
}

/// Prey senses all round and through walls, so it needs no rays.
pub(super) fn sense_as_prey(state: StateId, blackboard: &mut Blackboard, context: &TickContext) -> Trigger {
    let (TickContext { body, config, actors, .. }, threats) = (*context, blackboard.threats());
    threats.update(body, config, context.delta, actors);
    let nearest = threats.nearest(body, actors);
    let trigger = match nearest {
        _ if config.flee.dies_on_touch && threats.iter(actors).any(|(_, actor)| touches(body, actor)) => {
            Trigger::TouchedByThreat
        }
        Some((.., distance)) if distance <= config.senses.sight_range => Trigger::ThreatNear,
        Some(_) if threats.is_frightened() => Trigger::Frightened,
        _ if threats.shock().is_some() => Trigger::Frightened,
        _ => Trigger::NothingSensed,
    };
    let is_fleeing = trigger != Trigger::NothingSensed || state == StateId::Flee;
    blackboard.target_id = nearest.filter(|_| is_fleeing).map(|threat| threat.0);
    trigger
}

fn touches(body: &Body, actor: &Actor) -> bool {
    let radius = if body.shape.is_side_on { actor.shape.half_size.x } else { actor.shape.radius };
    actor.distance_across(body) <= body.shape.radius + radius + TOUCH_MARGIN
        && actor.is_level_with(body, TOUCH_MARGIN)
}

#[cfg(test)]
mod tests {
    use crate::agent::AgentId;
    use crate::config::StateId;
    use crate::config::{Config, Strategy};
    use crate::testing::*;
    use glam::Vec3;

    fn add_coward(world: &mut TestWorld) -> AgentId {
        let coward =
            world.add_agent(Vec3::ZERO, sentry_with(|config| config.reaction.flee_below_health = 0.5));
        let mut fleeing = Config::prey();
        fleeing.flee.strategy = Strategy::Away;
        world.agent(coward).flee_config = Some(fleeing.into());
        coward
    }

    #[test]
    fn an_idle_enemy_that_is_sniped_below_its_threshold_flees() {
        let mut world = TestWorld::new(60.0, &[]);
        let (sniper, coward) = (world.add_player(point(0.0, -11.0)), add_coward(&mut world));
        world.run(0.5);
        world.damage(coward, 60.0, Some(sniper));
        world.until_state(coward, StateId::Flee, 0.05);
    }

    #[test]
    fn a_coward_flees_again_from_someone_behind_it() {
        let mut world = TestWorld::new(80.0, &[]);
        let (player, coward) = (world.add_player(point(0.0, -3.0)), add_coward(&mut world));
        world.run(1.0);
        world.damage(coward, 60.0, Some(player));
        world.run(15.0);
        assert_eq!((world.state(coward), world.brain(coward).target()), (StateId::Idle, None));
        let body = world.agent(coward).body;
        world.move_player(player, body.origin + glam::Quat::from_rotation_y(body.yaw) * point(0.0, 3.0));
        world.until_state(coward, StateId::Flee, 0.3);
    }

    #[test]
    fn a_shot_from_afar_frightens_an_animal_for_a_while() {
        let (mut world, mut config) = (TestWorld::new(100.0, &[]), Config::prey());
        config.flee.strategy = Strategy::Away;
        let (player, animal) = (world.add_player(point(0.0, 25.0)), world.add_agent(Vec3::ZERO, config));
        world.damage(animal, 1.0, Some(player));
        world.until_state(animal, StateId::Flee, 0.1);
        assert_within(world.until(5.2, |world| world.state(animal) == StateId::Idle), 4.9..=5.1);
    }
}
