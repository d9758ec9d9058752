//! What outlasts any one state.

use super::activity::Activity;
use super::clues::Clues;
use super::commitment::Commitment;
use super::condition::Condition;
use super::footwork::Footwork;
use super::history::{History, Occurrence};
use super::lead::Lead;
use super::order::{ActiveOrder, Order, OrderStatus};
use super::own_behaviour::{Hold, OwnBehaviour};
use super::tactical::{Posture, Tactical};
use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::base::math::{Carried, flat, flat_distance};
use crate::base::random::Random;
use crate::brain::context::TickContext;
use crate::brain::events::{Callout, Event};
use crate::brain::line_of_fire::{endangers_ally, rocket_endangers_ally};
use crate::config::{Attack, Config, EventName, StateId};
use crate::locomotion::{Go, Intent, Progress};
use crate::rules::attack::is_within_aim;
use crate::rules::attack::{Arsenal, AttackGeometry, LEAN, Shooter, Swing, TokenClaim};
use crate::rules::damage::Shove;
use crate::rules::effects::Modifiers;
use crate::rules::leash::{Home, Post};
use crate::rules::targeting::{Sight, TargetMemory, Threats};
use crate::rules::transitions::Conditions;
use crate::world::actors::Actor;
use crate::world::sounds::Sound;
use std::borrow::Cow;
use std::collections::VecDeque;

/// It stands at the end of its floor from this near, in metres.
const EDGE_DISTANCE: f32 = 0.35;
/// A target that is further than this from the floor, or above it, stands on something. In metres.
const STANDING_SLACK: f32 = 0.3;

/// Whether its floor ends before the target, and walking on would not bring it nearer.
pub(crate) fn must_lean(actor: &Actor, context: &TickContext) -> bool {
    let (feet, access) = (actor.feet(), context.access.with_doors_shut());
    let step = flat(actor.origin - context.body.origin).clamp_length_max(EDGE_DISTANCE);
    let shares_its_floor = || {
        (feet.y - context.body.feet().y).abs() < STANDING_SLACK
            && flat_distance(context.nav.locate(feet, access).at, feet) < STANDING_SLACK
    };
    let is_at_edge = || !context.nav.has_floor_along(context.spot, step, access);
    match context.trip.progress {
        Progress::Moving => false,
        Progress::Queueing | Progress::Stuck => is_at_edge() && !shares_its_floor(),
        _ => is_at_edge(),
    }
}

/// Whether a charge would get to the target, and whether a leap would find floor near it.
#[cold]
fn ways_to_travel(target: &TargetMemory, actor: &Actor, context: &TickContext) -> (bool, bool) {
    let (body, access) = (context.body, context.access.with_doors_shut());
    if !target.sensed || context.trip.progress == Progress::CrossingLink {
        return (false, false);
    }
    let Some(end) = context.nav.walk_straight(context.spot, flat(actor.origin - context.spot.at), access)
    else {
        return (target.chest_is_clear(), target.visible_part.is_some());
    };
    let there = &Body { origin: body.origin + end - context.spot.at, ..*body };
    let [above, below] = actor.vertical_gaps(there);
    let overlap = if body.shape.is_side_on { 0.0 } else { actor.shape.height * 0.5 };
    let gets_there =
        actor.distance_across(there) < actor.contact_distance(body) && above < 0.0 && below <= -overlap;
    let has_floor = || {
        context.nav.locate(actor.feet(), access).at.distance(actor.feet()) < actor.least_reach(body) + LEAN
    };
    (gets_there && target.chest_is_clear(), target.visible_part.is_some() && (gets_there || has_floor()))
}

/// What every tick reads comes first, since a crowd is limited by the memory that it touches.
#[repr(C)]
pub(crate) struct Blackboard {
    pub sight: Sight,
    pub arsenal: Arsenal,
    /// These two are here, and not in their states, because an order to attack uses them too.
    pub swing: Swing,
    pub footwork: Footwork,
    pub events: VecDeque<Event>,
    pub order: Option<Box<ActiveOrder>>,
    pub tactical: Option<Box<Tactical>>,
    pub commitment: Option<Box<Commitment>>,
    pub condition: Option<Box<Condition>>,
    pub activity: Option<Box<Activity>>,
    pub clues: Option<Box<Clues>>,
    pub own_behaviour: Option<Box<OwnBehaviour>>,
    /// The seconds that it has lived, and had lived when its state began.
    pub clock: f64,
    pub entered_at: f64,
    /// The serial of a census, and what it has counted in that.
    pub allies_near: (u16, u8),
    pub hold: Hold,
    /// Its config had transitions when it last thought.
    pub has_rows: bool,
    pub is_asleep: bool,
    /// It has died, and the others do not know yet.
    pub has_fallen: bool,
    /// The newest entry of its history lacks a snapshot.
    pub is_unplaced: bool,

    /// Time left in which damage does not stagger it.
    pub steadiness: f32,
    /// Time left in which it fights however hurt it is.
    pub last_stand: f32,
    pub post: Post,
    /// The target that the host was last told of or, for prey, the nearest threat that it flees from.
    pub target_id: Option<ActorId>,
    pub token: TokenClaim,
    /// A call for help that it makes in this tick.
    pub call: Option<Box<Sound>>,
    pub order_status: OrderStatus,
    pub lead: Option<Lead>,
    /// The state before this one.
    pub interrupted: StateId,
    pub random: Random,
    pub shove: Shove,
    /// Only those who flee have any.
    pub threats: Option<Box<Threats>>,
    pub history: History,
}

impl Default for Blackboard {
    fn default() -> Self {
        Self {
            random: Random::new(0),
            sight: Sight::default(),
            arsenal: Arsenal::default(),
            swing: Swing::default(),
            footwork: Footwork::default(),
            events: VecDeque::new(),
            post: Post::default(),
            target_id: None,
            token: TokenClaim::default(),
            call: None,
            interrupted: StateId::Idle,
            commitment: None,
            condition: None,
            activity: None,
            clues: None,
            own_behaviour: None,
            clock: 0.0,
            entered_at: 0.0,
            allies_near: (0, 0),
            hold: Hold::None,
            has_rows: false,
            is_asleep: false,
            has_fallen: false,
            is_unplaced: false,
            history: History::default(),
            steadiness: 0.0,
            last_stand: 0.0,
            order: None,
            tactical: None,
            order_status: OrderStatus::None,
            lead: None,
            shove: Shove::default(),
            threats: None,
        }
    }
}

impl Blackboard {
    #[inline]
    pub fn begin_tick(&mut self, body: &Body, delta: f32) {
        self.post.home.get_or_insert(Home { at: body.feet(), yaw: Some(body.yaw) });
        self.post.is_home_new = false;
        self.cool(delta);
    }

    #[inline]
    pub fn cool(&mut self, delta: f32) {
        self.arsenal.cool(delta);
        self.clock += f64::from(delta);
        self.tactical.iter_mut().for_each(|own| own.defence.advance(delta));
        self.condition.iter_mut().for_each(|own| own.poise.advance(delta));
        self.steadiness = (self.steadiness - delta).max(0.0);
        self.last_stand = (self.last_stand - delta).max(0.0);
    }

    pub fn carry(&mut self, carried: Carried) {
        self.sight.carry(carried);
        self.post.carry(carried);
        self.footwork.carry(carried);
        self.activity.iter_mut().for_each(|own| own.carry(carried));
        self.clues.iter_mut().for_each(|own| own.last = own.last.map(carried));
        self.commitment.iter_mut().for_each(|own| own.carry(carried));
        self.tactical.iter_mut().for_each(|tactical| tactical.carry(carried));
        self.lead.iter_mut().for_each(|lead| lead.at = carried(lead.at));
        // One that has not started was given after the move.
        if let Some(ActiveOrder {
            order: Order::Move { to: at, .. } | Order::Face(at),
            has_started: true,
            ..
        }) = self.order.as_deref_mut()
        {
            *at = carried(*at);
        }
    }

    pub fn leave(&mut self, from: StateId, to: StateId) {
        if to == StateId::Stagger && self.swing.has_landed() {
            self.finish_order(true);
        }
        if self.swing.is_under_way() || !to.is_fighting() {
            self.arsenal.end_combo();
        }
        self.stop_fighting();
        self.interrupted = from;
        (self.hold, self.has_fallen) = (Hold::None, to == StateId::Dead);
        self.start_state();
        if matches!(to, StateId::Idle | StateId::Wander | StateId::Patrol) {
            self.clues.iter_mut().for_each(|own| own.last = None);
        }
        if let Some(tactical) = &mut self.tactical {
            (tactical.posture, tactical.search_place) = (Posture::default(), None);
            let cast =
                tactical.cast.take_if(|_| matches!(to, StateId::Stagger | StateId::Dead | StateId::Ordered));
            self.events.extend(cast.map(|_| Event::AttackFinished));
            if !to.is_fighting() && to != StateId::Stagger {
                tactical.leave_cover();
                (tactical.has_flanked, tactical.unseen_time) = (false, 0.0);
            }
        }
        if from == StateId::Flee {
            self.calm_down();
        }
        if !matches!((from, to), (StateId::Ordered, StateId::Stagger) | (StateId::Stagger, StateId::Ordered))
        {
            self.finish_order(false);
        }
    }

    /// Ends what was part of the last state, or of the last run of this one.
    pub fn start_state(&mut self) {
        (self.entered_at, self.is_asleep) = (self.clock, false);
        if let Some(own) = &mut self.activity {
            (own.visit, own.clip) = (None, None);
        }
        if let Some(own) = &mut self.own_behaviour {
            own.are_steps_over = false;
            own.events.retain(|event| !matches!(event, EventName::Finished | EventName::Failed));
        }
    }

    pub fn note(&mut self, occurrence: Occurrence) {
        self.history.add(self.clock, occurrence);
        self.is_unplaced = true;
    }

    /// It is dropped unless a row waits for it.
    #[inline]
    pub fn send(&mut self, event: EventName, config: &Config) {
        if config.behaviour.waits_for(event) && !self.own_behaviour().events.contains(&event) {
            self.own_behaviour().events.push(event);
        }
    }

    pub fn own_behaviour(&mut self) -> &mut OwnBehaviour {
        self.own_behaviour.get_or_insert_default()
    }

    pub fn activity(&mut self) -> &mut Activity {
        self.activity.get_or_insert_default()
    }

    pub fn clues(&mut self) -> &mut Clues {
        self.clues.get_or_insert_default()
    }

    pub fn tactical(&mut self) -> &mut Tactical {
        self.tactical.get_or_insert_default()
    }

    pub fn condition(&mut self) -> &mut Condition {
        self.condition.get_or_insert_default()
    }

    #[inline]
    pub fn modifiers(&self) -> Modifiers {
        self.condition.as_ref().map(|own| own.modifiers).unwrap_or_default()
    }

    /// Whom its attacks may hurt.
    pub fn shooter(&self, id: ActorId, target: ActorId, config: &Config) -> Shooter {
        Shooter {
            id,
            target,
            hunts_groups: self.sight.assigned_target().is_none() || config.combat.friendly_fire,
        }
    }

    /// Whether it neither dodges nor runs from a danger.
    pub fn is_rooted(&self) -> bool {
        self.commitment.is_some() || matches!(self.swing, Swing::Recovering(_)) || self.modifiers().is_stunned
    }

    #[inline]
    pub fn leader(&self) -> Option<ActorId> {
        self.tactical.as_ref()?.leader
    }

    #[inline]
    pub fn geometry(&self, target: &TargetMemory, actor: &Actor, context: &TickContext) -> AttackGeometry {
        let has_clear_arc = self.tactical.as_ref().is_some_and(|own| own.has_clear_arc);
        let blind_aim = self.posture().is_suppressing.then(|| target.memory.last_seen - actor.feet());
        let (body, combat) = (context.body, &context.config.combat);
        let shoots_past = self.tactical.as_ref().is_some_and(|own| own.boxed_in_for > 0.0);
        let is_safe = |part| {
            shoots_past || !endangers_ally(body.eyes(), actor.chest() + part, target, &self.sight, context)
        };
        let allows_shot = target.visible_part.or(blind_aim).is_some_and(is_safe)
            && is_within_aim(body.eyes(), actor, context.config);
        let mut geometry = AttackGeometry::of(target, actor, body, allows_shot, has_clear_arc);
        if combat.friendly_fire && allows_shot {
            geometry.allows_blast = !rocket_endangers_ally(
                target.believed_feet(actor),
                target,
                &self.sight,
                self.leader(),
                context,
            );
        }
        if flat(actor.origin - body.origin).length() < combat.melee_range() + LEAN
            && must_lean(actor, context)
        {
            geometry.lean(actor, body);
        }
        if combat.listed.iter().any(Attack::travels) && self.modifiers().speed_scale > 0.0 {
            (geometry.allows_charge, geometry.allows_leap) = ways_to_travel(target, actor, context);
        }
        geometry
    }

    #[inline]
    pub fn posture(&self) -> Posture {
        self.tactical.as_ref().map(|tactical| tactical.posture).unwrap_or_default()
    }

    pub fn call_out(&mut self, callout: Callout) {
        self.events.push_back(Event::Callout(callout));
    }

    pub fn threats(&mut self) -> &mut Threats {
        self.threats.get_or_insert_default()
    }

    /// The attacker that it is running from.
    pub fn fright(&self) -> Option<ActorId> {
        self.threats.as_ref()?.attacker()
    }

    pub fn calm_down(&mut self) {
        self.threats.iter_mut().for_each(|threats| threats.calm_down());
    }

    fn stop_fighting(&mut self) {
        if self.swing.is_under_way() || self.footwork.strikes_door() {
            self.events.push_back(Event::AttackFinished);
        }
        (self.swing, self.commitment) = (Swing::default(), None);
        self.footwork.reset();
    }

    #[inline]
    pub fn conditions<'a>(&self, config: &'a Config) -> Conditions<'a> {
        Conditions {
            config,
            has_target: self.sight.target().is_some(),
            has_order: self.order.is_some(),
            has_route: !self.post.route().is_empty(),
            is_leashed: self.post.is_leashed,
            interrupted: self.interrupted,
        }
    }

    #[inline]
    pub fn target<'a>(&self, context: &TickContext<'a>) -> Option<(TargetMemory, Cow<'a, Actor>)> {
        let target = *self.sight.target()?;
        Some((target, context.actors.living(target.id)?.facing(context.body)))
    }

    /// The step out of a target that it is inside of.
    #[inline]
    pub fn way_out_of_target(&self, context: &TickContext) -> Option<Intent> {
        let way = context.actors.living(self.sight.target()?.id)?.way_out(context.body)?;
        Some(Intent { go: Go::Along(way), speed: context.config.motion.run_speed, ..Intent::REST })
    }

    #[inline]
    pub fn announce_target(&mut self, target: Option<ActorId>) {
        if std::mem::replace(&mut self.target_id, target) != target {
            self.events.push_back(target.map_or(Event::TargetLost, Event::TargetAcquired));
            self.note(Occurrence::Target(target));
        }
    }

    pub fn drop_target(&mut self) {
        let was_hunting = self.sight.target().is_some();
        self.sight.forget();
        if self.target_id.take().is_some() && was_hunting {
            self.events.push_back(Event::TargetLost);
            self.note(Occurrence::Target(None));
        }
    }

    /// Whom it has been ordered to attack.
    #[inline]
    pub fn ordered_target(&self) -> Option<ActorId> {
        self.order.as_ref()?.target()
    }

    #[inline]
    pub fn wants_to_flee(&self, context: &TickContext) -> bool {
        context.body.health < context.config.reaction.flee_below_health && self.last_stand <= 0.0
    }

    fn break_off_order(&mut self) {
        self.stop_fighting();
        self.arsenal.end_combo();
        self.activity.iter_mut().for_each(|own| own.end_visit());
    }

    /// A new order takes the place of the last, which is not announced as finished.
    pub fn start_order(&mut self, order: Order) {
        if self.order.as_ref().is_none_or(|active| active.order != order) {
            self.break_off_order();
            let active = ActiveOrder { order, has_started: false, is_in_reach: false, has_struck: false };
            self.order = Some(Box::new(active));
            self.order_status = OrderStatus::Running;
        }
    }

    pub fn finish_order(&mut self, succeeded: bool) {
        if self.order.take().is_some() {
            self.break_off_order();
            self.order_status = if succeeded { OrderStatus::Succeeded } else { OrderStatus::Failed };
            self.events.push_back(Event::OrderFinished(succeeded));
        }
    }
}
