//! What a host can ask a brain.

use super::thinking::Brain;
use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::brain::blackboard::{Order, OrderStatus};
use crate::brain::listening;
use crate::brain::states::ActiveState;
use crate::config::{AttackType, Combat, Life, Senses, StateId};
use crate::locomotion::Go;
use crate::rules::attack::Swing;
use crate::rules::leash::PatrolPoint;
use crate::rules::targeting::Sight;
use crate::tactics::flee::Stop;
use crate::world::sounds::Sounds;
use glam::Vec3;

impl Brain {
    #[inline]
    pub fn state(&self) -> StateId {
        self.state.id()
    }

    pub fn previous_state(&self) -> StateId {
        self.previous
    }

    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Whom it hunts or, for prey, the nearest one that it flees from.
    pub fn target(&self) -> Option<ActorId> {
        self.blackboard.target_id
    }

    pub fn sight(&self) -> &Sight {
        &self.blackboard.sight
    }

    /// From 0 to 1. It is 1 while it has a target.
    pub fn suspicion(&self) -> f32 {
        self.target().map_or(self.sight().suspicion().0, |_| 1.0)
    }

    pub fn senses_target(&self) -> bool {
        self.blackboard.sight.target().map_or(self.blackboard.target_id.is_some(), |target| target.sensed)
    }

    /// Everyone whom the host must keep in the actor registry for it.
    pub fn acquaintances(&self) -> impl Iterator<Item = ActorId> {
        let ordered = self.blackboard.ordered_target();
        self.blackboard
            .sight
            .acquaintances()
            .chain(self.blackboard.target_id)
            .chain(self.blackboard.fright())
            .chain(ordered)
            .chain(self.blackboard.leader())
            .chain(self.blackboard.modifiers().feared)
    }

    pub fn home(&self) -> Option<Vec3> {
        self.blackboard.post.home.map(|home| home.at)
    }

    pub fn destination(&self) -> Option<Vec3> {
        match (&self.state, self.intent.go) {
            (ActiveState::Flee(flee), _) => flee.destination(),
            (_, Go::To(goal)) => Some(goal.at),
            _ => None,
        }
    }

    /// Where an order sends it, also before it has set off.
    pub fn ordered_place(&self) -> Option<Vec3> {
        if let Order::Move { to, .. } = self.blackboard.order.as_ref()?.order { Some(to) } else { None }
    }

    /// The escape that it has planned, if it is fleeing by a plan.
    pub fn planned_flight(&self) -> &[Stop] {
        match &self.state {
            ActiveState::Flee(flee) => flee.stops(),
            _ => &[],
        }
    }

    /// Whether the hitbox should be live.
    #[inline]
    pub fn is_striking(&self) -> bool {
        self.blackboard.swing.is_striking()
    }

    #[inline]
    pub fn is_swinging(&self) -> bool {
        self.blackboard.swing.is_under_way()
            || self.blackboard.tactical.as_ref().is_some_and(|own| own.cast.is_some())
    }

    /// Whether it is in the middle of something that another brain could not take over.
    pub fn is_committed(&self) -> bool {
        let blackboard = &self.blackboard;
        blackboard.commitment.is_some()
            || blackboard.arsenal.is_in_combo()
            || blackboard.arsenal.is_in_chain() && blackboard.swing.is_under_way()
            || matches!(blackboard.swing, Swing::Bursting { .. } | Swing::Recovering(_))
    }

    /// Whether it is in a stagger that ends by itself, as that of a stun does not.
    #[inline]
    pub fn is_reeling(&self) -> bool {
        self.state() == StateId::Stagger
            && (self.blackboard.shove.time_left() > 0.0 || !self.modifiers().is_stunned)
    }

    /// How far its attack has got, in a word or two.
    pub fn attack_stage(&self) -> Option<&'static str> {
        Some(match self.blackboard.swing {
            Swing::Arriving | Swing::Waiting => {
                self.blackboard.arsenal.is_in_combo().then_some("going on from")?
            }
            Swing::WindingUp { .. } => "winding up",
            Swing::Bursting { .. } => "firing",
            Swing::Travelling => "travelling with",
            Swing::Recovering(_) => "recovering from",
            Swing::Striking(_) | Swing::FollowingThrough(_) | Swing::Spent => "striking with",
        })
    }

    /// Whether its body should get within melee reach now. `None` if it has no use for that.
    pub(crate) fn wants_contact(&self, combat: &Combat) -> Option<bool> {
        let (arsenal, has_target) = (&self.blackboard.arsenal, self.blackboard.sight.target().is_some());
        let has_melee = has_target && arsenal.options(combat).any(|attack| attack.kind == AttackType::Melee);
        has_melee.then(|| self.is_swinging() || arsenal.cooldown <= 0.0)
    }

    pub fn is_in_cover(&self) -> bool {
        self.blackboard.posture().is_in_cover
    }

    #[inline]
    pub fn is_crouching(&self) -> bool {
        self.blackboard.posture().is_crouching
    }

    pub fn leader(&self) -> Option<ActorId> {
        self.blackboard.leader()
    }

    /// The places of its last search for one, with their scores. Those that were no use have minus infinity.
    pub fn scores(&self) -> &[(Vec3, f32)] {
        self.blackboard.tactical.as_ref().map_or(&[], |own| &own.scores)
    }

    /// The place in the config of the attack that it started last.
    pub fn last_attack(&self) -> u8 {
        self.blackboard.arsenal.last_drawn
    }

    /// How fast it means to move, in metres a second.
    pub fn intended_speed(&self) -> f32 {
        self.intent.speed
    }

    pub fn is_waiting_for_turn(&self) -> bool {
        self.blackboard.footwork.is_waiting
    }

    pub fn order_status(&self) -> OrderStatus {
        self.blackboard.order_status
    }

    /// Whether the host carries out the current state.
    #[inline]
    pub fn is_scripted(&self) -> bool {
        matches!(self.state, ActiveState::Scripted(_))
    }

    /// From 0 to 1 while the corpse sinks or fades.
    pub fn removal_progress(&self) -> f32 {
        match &self.state {
            ActiveState::Dead(corpse) => corpse.removal_progress(),
            _ => 0.0,
        }
    }

    /// Whether it is a corpse that is sinking or fading, or will be within so many seconds.
    pub(crate) fn decays_within(&self, time: f32, life: &Life) -> bool {
        matches!(&self.state, ActiveState::Dead(corpse) if corpse.goes_within(time, life))
    }

    /// Whether there is a sound for it in this tick, walls aside.
    pub(crate) fn might_hear(&self, body: &Body, senses: &Senses, sounds: &Sounds) -> bool {
        listening::might_hear(&self.blackboard, body, senses, sounds)
    }

    pub fn patrol_route(&self) -> &[PatrolPoint] {
        &self.blackboard.post.route().points
    }

    pub fn has_patrol_route(&self) -> bool {
        !self.patrol_route().is_empty()
    }

    /// Whether it has a goal or a lane, even if it has got to the end of that.
    #[inline]
    pub fn has_goal(&self) -> bool {
        let route = self.blackboard.post.route();
        route.is_one_way && !route.is_empty()
    }

    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.has_goal() && !self.blackboard.post.is_under_way()
    }

    /// For an agent: how far it has to walk to its goal, in metres.
    pub fn distance_left(&self) -> Option<f32> {
        let known = self.blackboard.post.route().distance_left.filter(|_| self.has_goal());
        if self.has_arrived() { Some(0.0) } else { known }
    }
}
