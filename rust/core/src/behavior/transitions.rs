//! The state diagram: the states, what can happen, and where that leads.

use crate::config::{AfterLosing, Config};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateId {
    Idle,
    Wander,
    Patrol,
    Pursuit,
    Attack,
    Investigate,
    Returning,
    Stagger,
    Flee,
    Ordered,
    Dead,
    /// One of the game's own, by the host's numbering.
    Custom(u16),
}

impl StateId {
    pub const BUILT_IN: [(Self, &str); 11] = [
        (Self::Idle, "idle"),
        (Self::Wander, "wander"),
        (Self::Patrol, "patrol"),
        (Self::Pursuit, "pursuit"),
        (Self::Attack, "attack"),
        (Self::Investigate, "investigate"),
        (Self::Returning, "returning"),
        (Self::Stagger, "stagger"),
        (Self::Flee, "flee"),
        (Self::Ordered, "ordered"),
        (Self::Dead, "dead"),
    ];

    pub fn is_fighting(self) -> bool {
        matches!(self, Self::Pursuit | Self::Attack)
    }

    pub fn suits_prey(self) -> bool {
        matches!(self, Self::Idle | Self::Wander | Self::Flee | Self::Dead)
    }
}

/// What a state or the senses report. Some bring the reason that the game is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trigger {
    /// The state has done its job, or cannot.
    Finished(&'static str),
    OutsideLeash,
    InReach,
    Cornered,
    TouchedByThreat,
    ThreatNear,
    Frightened,
    TooHurt,
    LeashRanOut,
    TargetFound(&'static str),
    /// In every tick in which it has a target and nothing else happens.
    TargetKept,
    /// There is a trail to follow.
    TargetLost(&'static str),
    TargetGone(&'static str),
    Glimpsed,
    HeardNoise,
    /// In every tick in which it has no target and nothing else happens.
    NothingSensed,
}

/// What a row of the table may ask about the agent.
pub(crate) struct Conditions<'a> {
    pub config: &'a Config,
    pub has_target: bool,
    pub has_order: bool,
    pub has_route: bool,
    pub is_leashed: bool,
    /// The state before the current one.
    pub interrupted: StateId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transition {
    pub to: StateId,
    pub reason: &'static str,
}

/// The first row that fits wins. Damage and the game's commands change the state directly.
#[rustfmt::skip]
#[inline]
pub(crate) fn next(from: StateId, trigger: Trigger, now: &Conditions) -> Option<Transition> {
    use StateId::*;
    use Trigger::*;
    let wanders = now.config.roam.wander_radius > 0.0;
    let searches = now.config.hunt.after_losing == AfterLosing::Search;
    let wanders_off = now.config.hunt.after_losing == AfterLosing::Wander;
    let keeps_a_post = searches || now.config.hunt.leash_distance > 0.0;
    let was_away = matches!(now.interrupted, Investigate | Returning) || now.interrupted.is_fighting() && keeps_a_post;

    let (to, reason) = match (from, trigger) {
        (Dead, _)                                                           => return None,

        // A state ends by itself.
        (Idle, OutsideLeash)                                                => (Returning, "is outside its leash"),
        (Idle | Returning, Finished(why)) if now.has_route                  => (Patrol, why),
        (Idle, Finished(why)) if wanders                                    => (Wander, why),
        (Wander | Patrol | Returning | Flee, Finished(why))                 => (Idle, why),
        (Pursuit, InReach)                                                  => (Attack, "the target is in reach"),
        (Attack, Finished(why))                                             => (Pursuit, why),
        (Investigate, Finished(why))                                        => (Returning, why),
        (Flee, Cornered)                                                    => (Pursuit, "is cornered, and fights back"),
        (Stagger, Finished(why)) if now.has_order                           => (Ordered, why),
        (Stagger, Finished(why)) if now.is_leashed                          => (Returning, why),
        (Stagger | Ordered, Finished(why)) if now.has_target                => (Pursuit, why),
        (Stagger, Finished(why)) if was_away                                => (Returning, why),
        (Stagger | Ordered, Finished(why))                                  => (Idle, why),

        // The senses of prey.
        (_, TouchedByThreat)                                                => (Dead, "was touched by a threat"),
        (_, ThreatNear)                                                     => (Flee, "a threat is within detect_range"),
        (_, Frightened)                                                     => (Flee, "was attacked"),

        // The senses of a hunter.
        (Flee | Stagger | Ordered, _)                                       => return None,
        (_, TooHurt)                                                        => (Flee, "its health is below flee_below_health"),
        (_, LeashRanOut)                                                    => (Returning, "reached the end of its leash"),
        (Pursuit | Attack, TargetFound(_) | TargetKept)                     => return None,
        (_, TargetFound(why))                                               => (Pursuit, why),
        (_, TargetKept)                                                     => (Pursuit, "still has a target"),
        (_, TargetLost(why)) if searches                                    => (Investigate, why),
        (_, TargetLost(why) | TargetGone(why)) if keeps_a_post              => (Returning, why),
        (_, TargetLost(why) | TargetGone(why)) if wanders_off               => (Wander, why),
        (_, TargetLost(why) | TargetGone(why))                              => (Idle, why),
        (_, Glimpsed)                                                       => (Investigate, "glimpsed something"),
        (_, HeardNoise)                                                     => (Investigate, "heard a noise"),
        _                                                                   => return None,
    };
    Some(Transition { to, reason })
}
