//! The changes of state that the senses call for, whatever the agent was doing.

use super::investigate::Lead;
use super::state::{Next, StateId};
use super::{Brain, Event, TickContext, flight, returning};
use crate::agent::World;
use crate::config::AfterLosing;
use crate::perception::{PerceptionEvent, Sound, in_cone};

impl Brain {
    #[inline]
    pub(super) fn sense_as_hunter(&mut self, context: &TickContext, world: &mut World) -> Option<Next> {
        let (state, config) = (self.state(), context.config);
        if state != StateId::Investigate {
            self.blackboard.lead = None;
        }
        self.blackboard.is_leashed &= matches!(state, StateId::Returning | StateId::Stagger);
        if self.blackboard.is_leashed {
            return None;
        }
        let is_afraid = self.is_afraid(context);
        let blackboard = &mut self.blackboard;
        let busy = blackboard.swing.is_under_way()
            || blackboard.order.as_ref().is_some_and(|active| active.target().is_some());
        // One that would flee looks over its shoulder, and has no leash to blackboard.
        let minds = |at| {
            is_afraid
                || in_cone(context.body, at, config.senses.field_of_view)
                    && returning::is_worth_going(
                        at,
                        (blackboard.home, blackboard.given_up_at),
                        &blackboard.route,
                        config,
                    )
        };
        let mut event = blackboard.sight.update(context.body, config, busy, &minds, world);
        if matches!(event, Some(PerceptionEvent::Found(_)))
            && self.target.is_none()
            && config.hunt.alert_range > 0.0
        {
            self.call_for_help(context, world);
        }
        let mut noise = None;
        if !world.sounds.audible().is_empty() {
            event = self.listen_for_allies(context, world).or(event);
            noise = self.listen_for_noise(context, world);
        }
        let target = self.blackboard.sight.focus().map(|focus| focus.id);
        if target != std::mem::replace(&mut self.target, target) {
            self.announce(target.map_or(Event::TargetLost, Event::TargetAcquired));
        }
        match state {
            StateId::Flee | StateId::Stagger | StateId::Ordered => None,
            StateId::Custom(_) if !self.is_interruptible() => None,
            // Otherwise a state that is entered in mid-fight would end at once.
            StateId::Custom(_) if event.is_none() && noise.is_none() => None,
            _ if target.is_some() => self.react_to_target(event, context, world),
            _ => self.react_to_absence(event, noise, context),
        }
    }

    #[inline]
    fn is_afraid(&self, context: &TickContext) -> bool {
        self.blackboard.wants_to_flee(context.config)
            && (context.flight.is_some() || self.is_replaced(StateId::Flee))
    }

    #[inline]
    fn react_to_target(
        &mut self,
        event: Option<PerceptionEvent>,
        context: &TickContext,
        world: &World,
    ) -> Option<Next> {
        let (state, is_swinging) = (self.state(), self.is_swinging());
        if self.is_afraid(context) && !is_swinging {
            let distance = world.cast.living(self.target?)?.origin.distance(context.body.origin);
            let is_near = distance <= context.flight.unwrap_or(context.config).senses.sight_range;
            return (state.is_fighting() || is_near || self.blackboard.sight.focus()?.has_hit_lately())
                .then_some((StateId::Flee, "its health is below flee_below_health"));
        }
        match event {
            _ if state.is_fighting() => (!is_swinging).then(|| self.check_leash(context)).flatten(),
            Some(PerceptionEvent::Found(reason)) => Some((StateId::Pursuit, reason)),
            _ => Some((StateId::Pursuit, "still has a target")),
        }
    }

    fn react_to_absence(
        &mut self,
        event: Option<PerceptionEvent>,
        noise: Option<Lead>,
        context: &TickContext,
    ) -> Option<Next> {
        let (state, hunt) = (self.state(), &context.config.hunt);
        if state.is_fighting() {
            let reason = match event {
                Some(PerceptionEvent::Lost(reason, ..)) => reason,
                Some(PerceptionEvent::Gone) => "the target is dead, gone or on its side",
                _ => "has no target",
            };
            let next = match (hunt.after_losing, event) {
                (AfterLosing::Search, Some(PerceptionEvent::Lost(_, at, velocity))) => {
                    self.blackboard.lead = Some(Lead::trail(at, velocity));
                    StateId::Investigate
                }
                (AfterLosing::Search, _) => StateId::Returning,
                _ if hunt.leash_distance > 0.0 => StateId::Returning,
                (AfterLosing::Idle, _) => StateId::Idle,
                (AfterLosing::Wander, _) => StateId::Wander,
            };
            return Some((next, reason));
        }
        let (lead, reason) = match (event, noise) {
            (Some(PerceptionEvent::Glimpsed(at)), _)
                if self.blackboard.sight.suspicion().0 > hunt.investigate_at_suspicion =>
            {
                (Lead::place(at), "glimpsed something")
            }
            (_, Some(noise)) => (noise, "heard a noise"),
            _ => return (state == StateId::Investigate).then(|| self.check_leash(context)).flatten(),
        };
        self.blackboard.lead = Some(lead);
        Some((StateId::Investigate, reason))
    }

    #[inline]
    fn check_leash(&mut self, context: &TickContext) -> Option<Next> {
        let blackboard = &mut self.blackboard;
        blackboard.is_leashed = !returning::within_leash(
            blackboard.home,
            &blackboard.route,
            context.body.feet(),
            0.0,
            context.config,
        );
        if blackboard.is_leashed {
            // Only a chase of its own shows that the target cannot be got at.
            let was_put_there = matches!(
                blackboard.interrupted,
                StateId::Stagger | StateId::Ordered | StateId::Flee | StateId::Custom(_)
            );
            blackboard.given_up_at =
                blackboard.sight.focus().filter(|_| !was_put_there).map(|focus| focus.memory.last_seen);
        }
        blackboard.is_leashed.then_some((StateId::Returning, "reached the end of its leash"))
    }

    /// Only what it found out for itself is passed on, so a call never sets off another.
    fn call_for_help(&self, context: &TickContext, world: &mut World) {
        world.sounds.make(Sound {
            at: context.body.shape.point(context.body.origin, 0.5),
            radius: context.config.hunt.alert_range,
            source: Some(context.body.id),
            faction: context.config.senses.faction,
            report: self.blackboard.sight.focus().map(|focus| (focus.id, focus.memory.last_seen)),
        });
    }

    fn listen_for_allies(&mut self, context: &TickContext, world: &mut World) -> Option<PerceptionEvent> {
        let (blackboard, config, senses) = (&mut self.blackboard, context.config, &context.config.senses);
        if blackboard.sight.focus().is_some() {
            return None;
        }
        let (id, at) =
            world.sounds.audible().iter().filter(|call| call.faction == senses.faction).find_map(|call| {
                call.report.filter(|(id, at)| {
                    // A faction stands together. Others join in only against their own kind of prey.
                    let stands_together = senses.faction.is_some() && blackboard.sight.named().is_none();
                    *id != context.body.id
                        && returning::is_worth_going(
                            *at,
                            (blackboard.home, blackboard.given_up_at),
                            &blackboard.route,
                            config,
                        )
                        && call.reaches(context.body, senses, world.rays)
                        && world.cast.living(*id).is_some()
                        && (stands_together || blackboard.sight.would_hunt(*id, senses, world.cast))
                })
            })?;
        blackboard.sight.learn_of(id, at, context.body, config, world.cast);
        Some(PerceptionEvent::Found("an ally called for help"))
    }

    fn listen_for_noise(&mut self, context: &TickContext, world: &mut World) -> Option<Lead> {
        let (body, senses, blackboard) = (context.body, &context.config.senses, &mut self.blackboard);
        let focus = blackboard.sight.focus().copied();
        let matters = |noise: &&Sound| match focus {
            _ if noise.report.is_some() => false,
            Some(focus) => !focus.sensed && noise.source == Some(focus.id),
            None => senses.faction.is_none() || noise.faction != senses.faction,
        };
        let heard = world
            .sounds
            .audible()
            .iter()
            .filter(matters)
            .filter(|noise| noise.reaches(body, senses, world.rays));
        let noise = heard.min_by(|a, b| a.at.distance(body.origin).total_cmp(&b.at.distance(body.origin)))?;
        blackboard.events.push_back(Event::Heard(noise.at, noise.source));
        if let Some(focus) = focus {
            blackboard.sight.learn_of(focus.id, noise.at, body, context.config, world.cast);
        }
        returning::within_leash(blackboard.home, &blackboard.route, noise.at, 0.0, context.config)
            .then(|| Lead::place(noise.at))
    }

    pub(super) fn sense_as_prey(&mut self, context: &TickContext, world: &World) -> Option<Next> {
        let threats = &mut self.blackboard.threats;
        threats.update(context.body, context.config, world.delta, world.cast);
        let next = flight::alarm(threats, context, world.cast);
        let fleeing = next.is_some() || self.state.id() == StateId::Flee;
        self.target = threats.nearest(context.body, world.cast).filter(|_| fleeing).map(|threat| threat.0);
        next
    }
}
