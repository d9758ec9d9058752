//! The built-in transitions that one enemy can take, for a picture of them.

use super::scripts::{Scripted, Scripts};
use crate::config::{Config, StateId};
use crate::rules::transitions::{self, Conditions, Trigger};

/// What decides an enemy's transitions, beside its config.
#[derive(Default)]
pub struct Equipment {
    pub has_route: bool,
    pub has_leader: bool,
    pub can_flee: bool,
    pub states: Vec<Scripted>,
}

fn triggers(config: &Config, own: &Equipment) -> Vec<Trigger> {
    use Trigger::*;
    let Config { hunt, senses, reaction, tactics, .. } = config;
    let flees = own.can_flee && reaction.flee_below_health > 0.0;
    let all = [
        (Finished("is done"), true),
        (TargetFound("has a target"), true),
        (InReach, true),
        (TargetLost("lost its target"), true),
        (LeashRanOut, hunt.leash_distance > 0.0),
        (TooHurt, flees),
        (Cornered, flees && reaction.fights_when_cornered),
        (FoundCover, tactics.uses_cover),
        (HasLeader, own.has_leader),
        (LeftBehind, own.has_leader),
        (Glimpsed, hunt.investigate_at_suspicion < 1.0 && senses.detection_time > 0.0),
        (HeardNoise, senses.hearing_range > 0.0),
        (FoundCorpse, senses.notices_corpses),
        (HeardAlarm, true),
    ];
    all.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

/// From, to and why, out of each state that it can get to.
pub fn built_in_transitions(config: &Config, own: &Equipment) -> Vec<(StateId, StateId, &'static str)> {
    let (triggers, scripts) =
        (triggers(config, own), Scripts { states: own.states.clone(), consults_host: false });
    let staggers = config.reaction.stagger_threshold + config.reaction.poise > 0.0;
    let by_rows = config.behaviour.rows.iter().filter_map(|row| scripts.find(row.to));
    let mut open: Vec<_> = by_rows.chain(own.states.iter().map(|state| state.id)).collect();
    open.extend(staggers.then_some(StateId::Stagger).into_iter().chain([StateId::Idle]));
    let (mut done, mut found) = (Vec::new(), Vec::new());
    while let Some(from) = open.pop() {
        if done.contains(&from) {
            continue;
        }
        done.push(from);
        for (trigger, has_target) in triggers.iter().flat_map(|trigger| [(*trigger, false), (*trigger, true)])
        {
            let is_possible = match trigger {
                Trigger::Finished(_) => true,
                _ if !scripts.is_interruptible(from) => false,
                Trigger::TargetLost(_) | Trigger::LeashRanOut | Trigger::TooHurt => from.is_fighting(),
                Trigger::Glimpsed | Trigger::HeardNoise | Trigger::FoundCorpse | Trigger::HeardAlarm => {
                    !from.is_fighting()
                }
                _ => true,
            };
            let now = Conditions {
                config,
                has_target,
                has_order: false,
                has_route: own.has_route,
                is_leashed: false,
                interrupted: StateId::Idle,
            };
            let next = transitions::next(from, trigger, &now).filter(|next| is_possible && next.to != from);
            if let Some(next) = next.filter(|next| !found.contains(&(from, next.to, next.reason))) {
                found.push((from, next.to, next.reason));
                open.push(next.to);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use StateId::*;

    fn pairs(config: &Config, own: &Equipment) -> Vec<(StateId, StateId)> {
        built_in_transitions(config, own).into_iter().map(|(from, to, _)| (from, to)).collect()
    }

    #[test]
    fn it_holds_only_what_the_settings_allow() {
        let mut config = Config::hunter();
        let plain = pairs(&config, &Equipment::default());
        assert!(
            [(Idle, Wander), (Wander, Pursuit), (Pursuit, Attack), (Attack, Pursuit)]
                .iter()
                .all(|it| plain.contains(it))
        );
        assert!(plain.iter().all(|(_, to)| !matches!(to, Patrol | Flee | Cover | Follow)));
        config.reaction.flee_below_health = 0.3;
        let equipped = pairs(&config, &Equipment { has_route: true, can_flee: true, ..Equipment::default() });
        assert!(equipped.contains(&(Idle, Patrol)) && equipped.contains(&(Attack, Flee)));
    }
}
