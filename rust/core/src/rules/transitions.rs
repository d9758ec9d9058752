//! The state diagram: what can happen, and where that leads.

use crate::config::{AfterLosing, Config, StateId};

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
    FoundCover,
    HasLeader,
    LeftBehind,
    TargetFound(&'static str),
    /// In every tick in which it has a target and nothing else happens.
    TargetKept,
    /// There is a trail to follow.
    TargetLost(&'static str),
    TargetGone(&'static str),
    Glimpsed,
    HeardNoise,
    HeardAlarm,
    SawKill,
    FoundCorpse,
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
    let wanders = now.config.roam.wander_radius > 0.0 || !now.config.behaviour.activities.is_empty();
    let searches = now.config.hunt.after_losing == AfterLosing::Search;
    let wanders_off = now.config.hunt.after_losing == AfterLosing::Wander;
    let keeps_a_post = searches || now.config.hunt.leash_distance > 0.0;
    let was_away =
        matches!(now.interrupted, Investigate | Returning) || now.interrupted.is_fighting() && keeps_a_post;

    let (to, reason) = match (from, trigger) {
        (Dead, _)                                                           => return None,

        // A state ends by itself.
        (Idle, OutsideLeash)                                                => (Returning, "is outside its leash"),
        (Idle | Returning, Finished(why)) if now.has_route                  => (Patrol, why),
        (Idle, Finished(why)) if wanders                                    => (Wander, why),
        (Wander | Patrol | Returning | Flee | Follow, Finished(why))        => (Idle, why),
        (Pursuit, InReach)                                                  => (Attack, "the target is in reach"),
        (Attack | Cover, Finished(why))                                     => (Pursuit, why),
        (Investigate, Finished(why))                                        => (Returning, why),
        (Flee, Cornered)                                                    => (Pursuit, "is cornered, and fights back"),
        (Stagger, Finished(why)) if now.has_order                           => (Ordered, why),
        (Stagger, Finished(why)) if now.is_leashed                          => (Returning, why),
        (Stagger | Ordered | Custom(_), Finished(why)) if now.has_target    => (Pursuit, why),
        (Stagger, Finished(why)) if was_away                                => (Returning, why),
        (Custom(_), Finished(why)) if keeps_a_post                          => (Returning, why),
        (Stagger | Ordered | Custom(_), Finished(why))                      => (Idle, why),

        // The senses of prey.
        (_, TouchedByThreat)                                                => (Dead, "was touched by a threat"),
        (_, ThreatNear)                                                     => (Flee, "a threat is within detect_range"),
        (_, Frightened)                                                     => (Flee, "was attacked"),

        // The senses of a hunter.
        (Flee | Stagger | Ordered, _)                                       => return None,
        (_, TooHurt)                                                        => (Flee, "its health is below flee_below_health"),
        (_, LeashRanOut)                                                    => (Returning, "reached the end of its leash"),
        (Pursuit | Attack, FoundCover)                                      => (Cover, "found a better place to fight from"),
        (Idle | Wander | Patrol | Returning, HasLeader)                     => (Follow, "has a leader"),
        (Pursuit | Attack | Cover | Investigate, LeftBehind)                => (Follow, "is too far from its leader"),
        (Pursuit | Attack | Cover, TargetFound(_) | TargetKept)             => return None,
        (_, TargetFound(why))                                               => (Pursuit, why),
        (_, TargetKept)                                                     => (Pursuit, "still has a target"),
        (_, TargetLost(why)) if searches                                    => (Investigate, why),
        (_, TargetLost(why) | TargetGone(why)) if keeps_a_post              => (Returning, why),
        (_, TargetLost(why) | TargetGone(why)) if wanders_off               => (Wander, why),
        (_, TargetLost(why) | TargetGone(why))                              => (Idle, why),
        (_, Glimpsed)                                                       => (Investigate, "glimpsed something"),
        (_, HeardNoise)                                                     => (Investigate, "heard a noise"),
        (_, HeardAlarm)                                                     => (Investigate, "heard an alarm"),
        (_, SawKill)                                                        => (Investigate, "saw an ally die"),
        (_, FoundCorpse)                                                    => (Investigate, "found a corpse"),
        _                                                                   => return None,
    };
    Some(Transition { to, reason })
}

#[cfg(test)]
mod tests {
    use super::StateId::*;
    use super::Trigger::*;
    use super::{AfterLosing, Conditions, Config, StateId, Trigger, next};
    use proptest::prelude::*;
    use proptest::sample::select;

    const TRIGGERS: [Trigger; 16] = [
        Finished(""),
        OutsideLeash,
        InReach,
        Cornered,
        TouchedByThreat,
        ThreatNear,
        Frightened,
        TooHurt,
        LeashRanOut,
        TargetFound(""),
        TargetKept,
        TargetLost(""),
        TargetGone(""),
        Glimpsed,
        HeardNoise,
        NothingSensed,
    ];

    fn conditions(
        config: &Config,
        [has_target, has_order, has_route, is_leashed]: [bool; 4],
        interrupted: StateId,
    ) -> Conditions<'_> {
        Conditions { config, has_target, has_order, has_route, is_leashed, interrupted }
    }

    fn any_state() -> impl Strategy<Value = StateId> {
        select(StateId::BUILT_IN.map(|state| state.0).to_vec())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn nothing_leads_out_of_death(flags: [bool; 4], interrupted in any_state()) {
            let config = Config::hunter();
            let now = conditions(&config, flags, interrupted);
            prop_assert!(TRIGGERS.iter().all(|trigger| next(Dead, *trigger, &now).is_none()));
        }

        #[test]
        fn a_stagger_ends_in_the_most_pressing_business(flags: [bool; 4], interrupted in any_state()) {
            let [has_target, has_order, _, is_leashed] = flags;
            let was_away = matches!(interrupted, Investigate | Returning);
            let by_rank =
                [(has_order, Ordered), (is_leashed, Returning), (has_target, Pursuit), (was_away, Returning)];
            let expected = by_rank.iter().find(|row| row.0).map_or(Idle, |row| row.1);
            let found = next(Stagger, Finished(""), &conditions(&Config::hunter(), flags, interrupted));
            prop_assert_eq!(found.map(|transition| transition.to), Some(expected));
        }

        #[test]
        fn a_hunters_senses_interrupt_no_escape_stagger_or_order(flags: [bool; 4], from in any_state()) {
            let config = Config::hunter();
            let now = conditions(&config, flags, Idle);
            let is_deaf = matches!(from, Flee | Stagger | Ordered | Dead);
            for trigger in [TooHurt, LeashRanOut, TargetLost(""), TargetGone(""), Glimpsed, HeardNoise] {
                prop_assert_eq!(next(from, trigger, &now).is_none(), is_deaf);
            }
        }
    }

    #[test]
    fn where_a_lost_target_leads_follows_the_settings() {
        for (after_losing, leash, lost, gone) in [
            (AfterLosing::Idle, 0.0, Idle, Idle),
            (AfterLosing::Wander, 0.0, Wander, Wander),
            (AfterLosing::Search, 0.0, Investigate, Returning),
            (AfterLosing::Wander, 5.0, Returning, Returning),
        ] {
            let mut config = Config::hunter();
            (config.hunt.after_losing, config.hunt.leash_distance) = (after_losing, leash);
            let to = |trigger| next(Pursuit, trigger, &conditions(&config, [false; 4], Idle)).unwrap().to;
            assert_eq!([TargetLost(""), TargetGone("")].map(to), [lost, gone]);
        }
    }
}
