//! Runs a member's brain for all the time since it last ran, and keeps what it has decided for the strides to come.

use super::context::Context;
use super::course::Course;
use super::events::Request;
use super::routing::search_key;
use super::rows::{Cue, Member, Motion, Urgency};
use super::shared_rays::SharedRays;
use super::spot_clip::SpotClip;
use super::strides::LONGEST_SILENCE;
use crate::base::body::Body;
use crate::base::math::flat_distance;
use crate::brain::{Event, Map, TickContext};
use crate::config::StateId;
use crate::locomotion::{Go, Intent, Locomotion, Progress};
use std::collections::VecDeque;

/// One who is this many metres out of range has nothing to decide for a while.
const FAR_OFF: f32 = 24.0;

/// What a brain has stopped for. Only one thread can give it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Rays,
    Services,
}

/// One member, while its brain runs.
pub(super) struct Decision<'a, Ask: FnMut(Request)> {
    pub motion: &'a mut Motion,
    pub member: &'a mut Member,
    pub context: &'a Context<'a>,
    /// Empty before and after.
    pub events: &'a mut VecDeque<Event>,
    pub ask: Ask,
}

impl<'a, Ask: FnMut(Request)> Decision<'a, Ask> {
    /// Runs on any thread. If it returns a need, [`Self::resume`] must follow in this tick.
    #[inline]
    pub fn start(mut self) -> Option<Need> {
        let Context { assigned_target, patrol_route, goal, hunts, .. } = *self.context;
        self.run(|member, context| {
            let brain = &mut member.brain;
            member.platformer.iter().for_each(|own| brain.suffer_fall(own.fallen(), context.config));
            brain.assign_target(assigned_target);
            brain.set_goal(goal, context.config);
            brain.share_patrol_route(patrol_route);
            if hunts {
                brain.hunt();
            }
            if brain.begin_tick(context) {
                return Some(Need::Rays);
            }
            brain.sense(context, None);
            brain.decide(context, None);
            brain.has_requests().then_some(Need::Services)
        })
    }

    /// Without the `map`, what it asks of that waits for its next decision. Returns whether it asked.
    pub fn resume(mut self, need: Need, map: Option<&mut Map>, rays: &mut SharedRays) -> bool {
        let mut has_asked = false;
        self.run(|member, context| {
            if need == Need::Rays {
                member.brain.sense(context, Some(&mut rays.from(member.spot)));
                member.brain.decide(context, None);
            }
            has_asked = member.brain.has_requests();
            if let Some(map) = map.filter(|_| has_asked) {
                member.brain.serve(context, &mut map.services(&context.config.motion, rays));
            }
            None
        });
        has_asked
    }

    #[inline]
    fn run(&mut self, work: impl FnOnce(&mut Member, &TickContext) -> Option<Need>) -> Option<Need> {
        let (member, Context { config, map, world, access, tick, .. }) = (&mut *self.member, self.context);
        let body: &Body = &self.context.body(self.motion, member);
        let delta = tick.wrapping_sub(member.decided_in).max(1) as f32 * world.delta;
        let footing = (member.spot, *access, member.trip());
        let context = &TickContext {
            delta,
            collision_mask: self.context.collision_mask,
            ..TickContext::new(body, config, footing, map, world)
        };
        member.brain.swap_events(self.events);
        let need = work(member, context);
        if need.is_none() {
            member.brain.deal_with_door(member.door.as_deref(), context);
            self.conclude(delta);
        }
        self.member.brain.swap_events(self.events);
        while let Some(event) = self.events.pop_front() {
            self.pass_on(event);
        }
        need
    }

    #[inline]
    fn conclude(&mut self, delta: f32) {
        let (motion, member) = (&mut *self.motion, &mut *self.member);
        adopt(motion, member, member.brain.intent, self.context);
        member.length_ahead = member.brain.length_ahead().unwrap_or(f32::INFINITY);
        member.distance_left = match member.intent.go {
            _ if !member.brain.has_goal() => f32::INFINITY,
            _ if member.brain.has_arrived() => 0.0,
            Go::To(goal) if member.flier.is_some() && member.length_ahead < f32::INFINITY => {
                flat_distance(goal.at, motion.feet) + member.length_ahead
            }
            _ => member.distance_left,
        };
        let (brain, target) = (&member.brain, member.brain.sight().target());
        let is_busy = brain.is_swinging()
            || brain.is_reeling()
            || brain.may_be_stomped()
            || matches!(member.intent.go, Go::Along(_))
            || member.door.is_some()
            || brain.decays_within(LONGEST_SILENCE, &self.context.config.life);
        member.decided_in = self.context.tick;
        member.target_distance =
            target.map_or(f32::MAX, |target| flat_distance(target.memory.last_seen, motion.feet));
        let is_far_off = brain.state() == StateId::Pursuit
            && target.is_some_and(|target| target.sensed)
            && member.target_distance > self.context.config.combat.longest_range() + FAR_OFF
            && !brain.has_reports();
        member.urgency = match (is_busy, is_far_off) {
            (true, _) => Urgency::Constant,
            (false, true) => Urgency::Slight,
            (false, false) => Urgency::Routine,
        };
        motion.may_listen = brain.state() != StateId::Dead && target.is_none_or(|target| !target.sensed);
        motion.removal = (brain.removal_progress() * 255.0) as u8;
        (member.is_perched, motion.spot_clip) =
            (brain.perch().is_some(), SpotClip::of(brain.clip(), self.context.spot_clips));
        if brain.has_reports() {
            (self.ask)(Request::Report(delta));
        }
    }

    #[cold]
    fn pass_on(&mut self, event: Event) {
        let request = match event {
            Event::AttackStarted(_, attack) => {
                (self.motion.cue, self.member.swings) =
                    (Cue::Attack(attack), self.member.swings.wrapping_add(1));
                return;
            }
            Event::Callout(callout) => return self.motion.show(callout),
            Event::Recovered => Request::Recover,
            Event::Died => Request::Review,
            Event::Telegraphed => Request::Telegraph,
            Event::Struck(target, attack) => Request::Strike(target, attack),
            Event::Fired(target, attack, shots) => Request::Fire(target, attack, shots),
            Event::Supported(friend, attack) => Request::Support(friend, attack),
            Event::Stomped(stomper) => Request::Stomp(stomper),
            Event::Arrived => Request::Arrive,
            Event::CorpseFound(_, feet) => Request::ReportCorpse(feet),
            Event::Looped(row, other) => Request::ReportLoop(row, other),
            Event::Stuck | Event::CutOff => Request::Complain { is_cut_off: event == Event::CutOff },
            Event::Removed => Request::Remove,
            _ => return,
        };
        (self.ask)(request);
    }
}

#[inline]
fn adopt(motion: &mut Motion, member: &mut Member, intent: Intent, context: &Context) {
    let goes_on = match (std::mem::replace(&mut member.intent, intent).go, intent.go) {
        (Go::To(last), Go::To(goal)) => {
            last.target() == goal.target() && (goal.target().is_some() || last.at == goal.at)
        }
        _ => false,
    };
    if !goes_on {
        if let Go::To(goal) = intent.go {
            motion.course = Course::towards(search_key(&goal).0, context.world.actors);
        }
        member.forget_route();
        member.progress = if intent.go == Go::Nowhere { Progress::Resting } else { Progress::Moving };
        (member.held_time, member.door) = (0.0, None);
    }
}
