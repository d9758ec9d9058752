//! Hearing noises, and allies who call for help.

use super::blackboard::Blackboard;
use super::context::TickContext;
use super::events::Event;
use crate::base::body::Body;
use crate::config::{EventName, Senses};
use crate::rules::targeting::{PerceptionEvent, picks_fight};
use crate::world::rays::Rays;
use crate::world::sounds::{Sound, Sounds};
use glam::Vec3;

/// Whether there is a sound for it, walls aside.
#[inline]
pub(super) fn might_hear(blackboard: &Blackboard, body: &Body, senses: &Senses, sounds: &Sounds) -> bool {
    let is_for_it = |call: &Sound| call.faction == senses.faction && call.reach(body, senses).is_some();
    sounds
        .noises()
        .iter()
        .any(|noise| noise.reach(body, senses).is_some() && matters(noise, blackboard, senses))
        || blackboard.sight.target().is_none() && sounds.find_call(body.origin, is_for_it).is_some()
}

fn matters(noise: &Sound, blackboard: &Blackboard, senses: &Senses) -> bool {
    match blackboard.sight.target() {
        Some(target) => !target.sensed && noise.source == Some(target.id),
        None if noise.source.is_some() && noise.source == blackboard.leader() => false,
        None => senses.faction.is_none() || noise.faction != senses.faction,
    }
}

/// Only what it found out for itself is passed on, so a call never sets off another.
pub(super) fn call_for_help(blackboard: &mut Blackboard, context: &TickContext) {
    let TickContext { body, config, .. } = *context;
    blackboard.call = (config.hunt.alert_range > 0.0).then(|| {
        Box::new(Sound {
            at: body.shape.point(body.origin, 0.5),
            radius: config.hunt.alert_range,
            source: Some(body.id),
            faction: config.senses.faction,
            report: blackboard.sight.target().map(|target| (target.id, target.memory.last_seen)),
        })
    });
}

pub(super) fn listen_for_allies(
    blackboard: &mut Blackboard,
    context: &TickContext,
    rays: &mut dyn Rays,
) -> Option<PerceptionEvent> {
    let (config, senses) = (context.config, &context.config.senses);
    if blackboard.sight.target().is_some() {
        return None;
    }
    // A faction stands together. Others join in only against their own kind of prey.
    let stands_together = senses.faction.is_some() && blackboard.sight.assigned_target().is_none();
    let answers = |call: &Sound| {
        call.report.is_some_and(|(id, at)| {
            call.faction == senses.faction
                && id != context.body.id
                && blackboard.post.is_worth_going(at, config)
                && context
                    .actors
                    .living(id)
                    .is_some_and(|it| picks_fight(it, [Some(context.body.id), blackboard.leader()], config))
                && (stands_together || blackboard.sight.would_hunt(id, senses, context.actors))
                && call.reaches(context.body, senses, rays)
        })
    };
    let (id, at) = context.sounds.find_call(context.body.origin, answers)?.report?;
    blackboard.sight.learn_of(id, at, context.body, config, context.actors);
    Some(PerceptionEvent::Found("an ally called for help"))
}

pub(super) fn listen_for_noise(
    blackboard: &mut Blackboard,
    context: &TickContext,
    rays: &mut dyn Rays,
) -> Option<Vec3> {
    let (body, senses) = (context.body, &context.config.senses);
    let target = blackboard.sight.target().copied();
    let is_heard = |noise: &&Sound| matters(noise, blackboard, senses) && noise.reaches(body, senses, rays);
    let heard = context.sounds.noises().iter().filter(is_heard);
    let noise = heard.min_by(|a, b| a.at.distance(body.origin).total_cmp(&b.at.distance(body.origin)))?;
    blackboard.events.push_back(Event::Heard(noise.at, noise.source));
    if let Some(target) = target {
        blackboard.sight.learn_of(target.id, noise.at, body, context.config, context.actors);
    }
    blackboard.send(EventName::Noise, context.config);
    Some(noise.at)
}

#[cfg(test)]
mod tests {
    use crate::base::ids::TargetGroupId;
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    const GUARDS: Option<TargetGroupId> = Some(TargetGroupId(1));

    #[test]
    fn its_own_noise_and_an_allys_are_ignored() {
        let mut world = TestWorld::new(60.0, &[]);
        let agents = [(0.0, GUARDS), (3.0, GUARDS), (-3.0, None), (20.0, None)].map(|(x, faction)| {
            world.add_agent(point(x, 0.0), sentry_with(|config| config.senses.faction = faction))
        });
        world.run(0.1);
        for maker in [agents[1], agents[3]] {
            let body = world.agent(maker).body;
            world.make_noise(body.origin, 10.0, Some(body.id));
        }
        world.run(0.1);
        assert_eq!(
            agents.map(|agent| world.state(agent)),
            [StateId::Idle, StateId::Idle, StateId::Investigate, StateId::Idle]
        );
    }

    #[test]
    fn a_hidden_targets_noise_gives_it_away_and_others_do_not_distract() {
        let mut world = TestWorld::new(60.0, &[wall(0.0, -12.0, 20.0, 0.5, 3.0)]);
        let config =
            sentry_with(|config| (config.motion.run_speed, config.senses.hearing_range) = (0.1, 40.0));
        let (player, hunter) = (world.add_player(point(0.0, -8.0)), world.add_agent(Vec3::ZERO, config));
        world.until_state(hunter, StateId::Pursuit, 0.3);
        world.move_player(player, point(4.0, -14.0));
        world.run(1.0);
        world.make_noise(point(4.0, -14.0), 40.0, Some(player));
        world.make_noise(point(1.0, 1.0), 40.0, None);
        world.run(0.1);
        assert_eq!(
            (world.state(hunter), world.brain(hunter).destination()),
            (StateId::Pursuit, Some(point(4.0, -14.0)))
        );
    }

    #[test]
    fn a_call_for_help_reaches_neighbours_and_goes_no_further() {
        let mut world = TestWorld::new(100.0, &[]);
        world.add_player(point(0.0, -8.0));
        let line = [0.0, 5.0, 10.0]
            .map(|z| world.add_agent(point(0.0, z), sentry_with(|config| config.hunt.alert_range = 6.0)));
        world.run(0.4);
        assert_eq!(world.brain(line[1]).reason(), "an ally called for help");
        world.until_state(line[1], StateId::Attack, 5.0);
        assert_eq!(world.states_of(line[2]), []);
    }

    #[test]
    fn a_call_for_help_tells_where_the_target_was_and_only_to_allies() {
        let mut world = TestWorld::new(100.0, &[wall(0.0, -12.0, 30.0, 1.0, 3.0)]);
        let player = world.add_player(point(0.0, -8.0));
        let caller = world.add_agent(
            Vec3::ZERO,
            sentry_with(|config| (config.hunt.alert_range, config.senses.faction) = (20.0, GUARDS)),
        );
        let [ally, stranger] = [(0.0, GUARDS), (3.0, Some(TargetGroupId(2)))].map(|(x, faction)| {
            world.add_agent(point(x, 15.0), sentry_with(|config| config.senses.faction = faction))
        });
        world.until_state(caller, StateId::Pursuit, 0.3);
        world.move_player(player, point(5.0, -14.0));
        world.run(1.0);
        assert_eq!([world.state(ally), world.state(stranger)], [StateId::Pursuit, StateId::Idle]);
        assert_eq!(world.brain(ally).destination(), Some(point(0.0, -8.0)));
    }
}
