//! The changes of state that the senses call for, whatever the agent was doing.

use super::investigate::Lead;
use super::state::Next;
use super::{Brain, Event, Facts, StateId, flight, returning};
use crate::World;
use crate::rules::AfterLosing;
use crate::senses::{News, Sound, in_cone};

impl Brain {
    #[inline]
    pub(super) fn sense_as_hunter(&mut self, facts: &Facts, world: &mut World) -> Option<Next> {
        let (state, rules) = (self.state(), facts.rules);
        if state != StateId::Investigate {
            self.mind.lead = None;
        }
        self.mind.is_leashed &= matches!(state, StateId::Returning | StateId::Stagger);
        if self.mind.is_leashed {
            return None;
        }
        let is_afraid = self.is_afraid(facts);
        let mind = &mut self.mind;
        let busy =
            mind.swing.is_under_way() || mind.order.as_ref().is_some_and(|errand| errand.target().is_some());
        // One that would flee looks over its shoulder, and has no leash to mind.
        let minds = |at| {
            is_afraid
                || in_cone(facts.body, at, rules.senses.field_of_view)
                    && returning::is_worth_going(at, (mind.home, mind.given_up_at), &mind.route, rules)
        };
        let mut news = mind.sight.update(facts.body, rules, busy, &minds, world);
        if matches!(news, Some(News::Found(_))) && self.target.is_none() && rules.hunt.alert_range > 0.0 {
            self.call_for_help(facts, world);
        }
        let mut noise = None;
        if !world.sounds.audible().is_empty() {
            news = self.listen_for_allies(facts, world).or(news);
            noise = self.listen_for_noise(facts, world);
        }
        let target = self.mind.sight.focus().map(|focus| focus.id);
        if target != std::mem::replace(&mut self.target, target) {
            self.announce(target.map_or(Event::TargetLost, Event::TargetAcquired));
        }
        match state {
            StateId::Flee | StateId::Stagger | StateId::Ordered => None,
            StateId::Custom(_) if !self.is_interruptible() => None,
            // Otherwise a state that is entered in mid-fight would end at once.
            StateId::Custom(_) if news.is_none() && noise.is_none() => None,
            _ if target.is_some() => self.react_to_target(news, facts, world),
            _ => self.react_to_absence(news, noise, facts),
        }
    }

    #[inline]
    fn is_afraid(&self, facts: &Facts) -> bool {
        self.mind.wants_to_flee(facts.rules) && (facts.flight.is_some() || self.is_replaced(StateId::Flee))
    }

    #[inline]
    fn react_to_target(&mut self, news: Option<News>, facts: &Facts, world: &World) -> Option<Next> {
        let (state, is_swinging) = (self.state(), self.is_swinging());
        if self.is_afraid(facts) && !is_swinging {
            let distance = world.cast.living(self.target?)?.origin.distance(facts.body.origin);
            let is_near = distance <= facts.flight.unwrap_or(facts.rules).senses.sight_range;
            return (state.is_fighting() || is_near || self.mind.sight.focus()?.has_hit_lately())
                .then_some((StateId::Flee, "its health is below flee_below_health"));
        }
        match news {
            _ if state.is_fighting() => (!is_swinging).then(|| self.check_leash(facts)).flatten(),
            Some(News::Found(reason)) => Some((StateId::Pursuit, reason)),
            _ => Some((StateId::Pursuit, "still has a target")),
        }
    }

    fn react_to_absence(&mut self, news: Option<News>, noise: Option<Lead>, facts: &Facts) -> Option<Next> {
        let (state, hunt) = (self.state(), &facts.rules.hunt);
        if state.is_fighting() {
            let reason = match news {
                Some(News::Lost(reason, ..)) => reason,
                Some(News::Gone) => "the target is dead, gone or on its side",
                _ => "has no target",
            };
            let next = match (hunt.after_losing, news) {
                (AfterLosing::Search, Some(News::Lost(_, at, velocity))) => {
                    self.mind.lead = Some(Lead::trail(at, velocity));
                    StateId::Investigate
                }
                (AfterLosing::Search, _) => StateId::Returning,
                _ if hunt.leash_distance > 0.0 => StateId::Returning,
                (AfterLosing::Idle, _) => StateId::Idle,
                (AfterLosing::Wander, _) => StateId::Wander,
            };
            return Some((next, reason));
        }
        let (lead, reason) = match (news, noise) {
            (Some(News::Glimpsed(at)), _)
                if self.mind.sight.suspicion().0 > hunt.investigate_at_suspicion =>
            {
                (Lead::place(at), "glimpsed something")
            }
            (_, Some(noise)) => (noise, "heard a noise"),
            _ => return (state == StateId::Investigate).then(|| self.check_leash(facts)).flatten(),
        };
        self.mind.lead = Some(lead);
        Some((StateId::Investigate, reason))
    }

    #[inline]
    fn check_leash(&mut self, facts: &Facts) -> Option<Next> {
        let mind = &mut self.mind;
        mind.is_leashed =
            !returning::within_leash(mind.home, &mind.route, facts.body.feet(), 0.0, facts.rules);
        if mind.is_leashed {
            // Only a chase of its own shows that the target cannot be got at.
            let was_put_there = matches!(
                mind.interrupted,
                StateId::Stagger | StateId::Ordered | StateId::Flee | StateId::Custom(_)
            );
            mind.given_up_at =
                mind.sight.focus().filter(|_| !was_put_there).map(|focus| focus.memory.last_seen);
        }
        mind.is_leashed.then_some((StateId::Returning, "reached the end of its leash"))
    }

    /// Only what it found out for itself is passed on, so a call never sets off another.
    fn call_for_help(&self, facts: &Facts, world: &mut World) {
        world.sounds.make(Sound {
            at: facts.body.shape.point(facts.body.origin, 0.5),
            radius: facts.rules.hunt.alert_range,
            source: Some(facts.body.id),
            faction: facts.rules.senses.faction,
            report: self.mind.sight.focus().map(|focus| (focus.id, focus.memory.last_seen)),
        });
    }

    fn listen_for_allies(&mut self, facts: &Facts, world: &mut World) -> Option<News> {
        let (mind, rules, senses) = (&mut self.mind, facts.rules, &facts.rules.senses);
        if mind.sight.focus().is_some() {
            return None;
        }
        let (id, at) =
            world.sounds.audible().iter().filter(|call| call.faction == senses.faction).find_map(|call| {
                call.report.filter(|(id, at)| {
                    // A faction stands together. Others join in only against their own kind of prey.
                    let stands_together = senses.faction.is_some() && mind.sight.named().is_none();
                    *id != facts.body.id
                        && returning::is_worth_going(*at, (mind.home, mind.given_up_at), &mind.route, rules)
                        && call.reaches(facts.body, senses, world.rays)
                        && world.cast.living(*id).is_some()
                        && (stands_together || mind.sight.would_hunt(*id, senses, world.cast))
                })
            })?;
        mind.sight.learn_of(id, at, facts.body, rules, world.cast);
        Some(News::Found("an ally called for help"))
    }

    fn listen_for_noise(&mut self, facts: &Facts, world: &mut World) -> Option<Lead> {
        let (body, senses, mind) = (facts.body, &facts.rules.senses, &mut self.mind);
        let focus = mind.sight.focus().copied();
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
        mind.events.push_back(Event::Heard(noise.at, noise.source));
        if let Some(focus) = focus {
            mind.sight.learn_of(focus.id, noise.at, body, facts.rules, world.cast);
        }
        returning::within_leash(mind.home, &mind.route, noise.at, 0.0, facts.rules)
            .then(|| Lead::place(noise.at))
    }

    pub(super) fn sense_as_prey(&mut self, facts: &Facts, world: &World) -> Option<Next> {
        let threats = &mut self.mind.threats;
        threats.update(facts.body, facts.rules, world.delta, world.cast);
        let next = flight::alarm(threats, facts, world.cast);
        let fleeing = next.is_some() || self.state.id() == StateId::Flee;
        self.target = threats.nearest(facts.body, world.cast).filter(|_| fleeing).map(|threat| threat.0);
        next
    }
}
