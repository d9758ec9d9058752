//! Running to cover, hiding there, and peeking out to shoot.

use crate::base::math::flat_distance;
use crate::brain::blackboard::{Blackboard, Posture};
use crate::brain::context::TickContext;
use crate::brain::events::Callout;
use crate::brain::fighting::attack;
use crate::brain::state::{Decision, State};
use crate::brain::tactical::cover::GIVING_UP_TIME;
use crate::locomotion::{Gait, Goal, Intent, Progress};
use crate::tactics::CoverSpot;
use crate::world::actors::Actor;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// It is at a place from this near, in metres.
const AT_PLACE: f32 = 0.3;
/// The rest is in seconds.
const LONGEST_RUN: f32 = 15.0;
/// It starts no shot once it has been in view for this long, and looks for a hidden target for this long.
const BURST_TIME: f32 = 1.0;
const LONGEST_PEEK: f32 = 3.0;
/// It hides for this many times as long as it was in view, within these limits.
const HIDING_RATIO: f32 = 1.4;
const HIDING_TIMES: (f32, f32) = (0.8, 2.5);
/// From a foe that may turn on someone else, it hides just long enough for that.
const DUCKING_TIME: f32 = 0.3;
/// It shoots at a target that has been hidden for a time in this range, while a squad mate flanks.
const SUPPRESSING_TIMES: std::ops::Range<f32> = 0.3..8.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Running,
    Hiding,
    Peeking,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cover {
    phase: Phase,
    /// In this phase, and in view during the last peek.
    elapsed: f32,
    exposed: f32,
    has_fired: bool,
    has_suppressed: bool,
    was_there: bool,
}

impl Cover {
    fn start(&mut self, phase: Phase) {
        (self.phase, self.elapsed, self.has_fired, self.was_there) = (phase, 0.0, false, false);
        self.exposed *= f32::from(phase == Phase::Hiding);
    }

    fn place(&self, spot: &CoverSpot) -> Vec3 {
        if self.phase == Phase::Peeking { spot.peek } else { spot.at }
    }

    /// Against a player it keeps a rhythm. Against a foe that shows whom it hunts, it hides only while that is
    /// itself: at any other time hiding saves nobody a hit, and costs its side a gun.
    fn next_phase(
        &self,
        is_there: bool,
        foe: &Actor,
        blackboard: &Blackboard,
        context: &TickContext,
    ) -> Option<Phase> {
        let arsenal = &blackboard.arsenal;
        let is_reloading = arsenal.is_reloading(&context.config.combat);
        let (hiding_time, has_shown_enough) = match foe.target {
            Some(hunted) => (DUCKING_TIME, self.has_fired && hunted == context.body.id),
            None => (
                (self.exposed * HIDING_RATIO).clamp(HIDING_TIMES.0, HIDING_TIMES.1),
                self.has_fired && self.exposed + arsenal.cooldown > BURST_TIME || self.elapsed > LONGEST_PEEK,
            ),
        };
        match self.phase {
            _ if blackboard.swing.is_under_way() => None,
            Phase::Running if foe.target.is_some() && !is_reloading => is_there.then_some(Phase::Peeking),
            Phase::Running => is_there.then_some(Phase::Hiding),
            Phase::Hiding => {
                (self.elapsed >= hiding_time && context.is_due(arsenal.cooldown)).then_some(Phase::Peeking)
            }
            Phase::Peeking => (is_reloading || has_shown_enough).then_some(Phase::Hiding),
        }
    }
}

impl State for Cover {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        let Some((target, actor)) = blackboard.target(context) else { return Decision::REST };
        let (tactical, trip) = (blackboard.tactical(), context.trip);
        let Some(spot) = tactical.cover else { return Decision::finished("has no cover") };
        let (unseen_time, distance) =
            (tactical.unseen_time, flat_distance(self.place(&spot), context.body.origin));
        if self.phase != Phase::Running && tactical.cover_time == 0.0 {
            self.start(Phase::Running);
        }
        self.elapsed += context.delta;
        let has_ended = trip.has_ended_at(self.place(&spot));
        let is_there = distance < AT_PLACE || has_ended && trip.progress == Progress::Arrived;
        if !is_there && (has_ended || self.elapsed > LONGEST_RUN) || is_there && !spot.hides {
            tactical.leave_cover();
            return Decision::finished(if is_there {
                "has reached the flank"
            } else {
                "cannot reach its cover"
            });
        }
        if is_there || self.phase != Phase::Running {
            (tactical.cover_time, tactical.is_flanking) = (tactical.cover_time + context.delta, false);
        }
        if unseen_time < GIVING_UP_TIME {
            blackboard.sight.keep_in_mind(&context.config.senses);
        }
        let has_arrived = is_there && !std::mem::replace(&mut self.was_there, true);
        if self.phase == Phase::Peeking && has_arrived {
            blackboard.sight.look_soon();
        }
        self.exposed += context.delta * f32::from(self.phase == Phase::Peeking && target.sensed);
        self.next_phase(is_there, &actor, blackboard, context)
            .into_iter()
            .for_each(|phase| self.start(phase));

        let is_hiding = self.phase == Phase::Hiding;
        let is_suppressing = self.phase == Phase::Peeking
            && is_there
            && SUPPRESSING_TIMES.contains(&unseen_time)
            && context.board.squad_of(context.body.id).is_some_and(|squad| squad.flankers > 0);
        if is_suppressing && !std::mem::replace(&mut self.has_suppressed, true) {
            blackboard.call_out(Callout::Suppressing);
        }
        let is_crouching = is_hiding && spot.crouches && !blackboard.swing.is_under_way();
        blackboard.tactical().posture =
            Posture { is_in_cover: self.phase != Phase::Running, is_hiding, is_crouching, is_suppressing };
        self.has_fired |= attack::on_the_move(!is_hiding, blackboard, context);

        let turns_its_back =
            self.phase == Phase::Running && !target.sensed && !blackboard.swing.is_under_way();
        Decision::Act(Intent {
            gait: if turns_its_back { Gait::Forwards } else { Gait::Strafing },
            face_at_rest: Some(target.believed_feet(&actor)),
            holds_ground: is_there,
            ..Intent::go(Goal::place(self.place(&spot)), context.config.motion.run_speed)
        })
    }
}
