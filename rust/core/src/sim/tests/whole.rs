//! What holds for a simulation as a whole.

use crate::agent::AgentId;
use crate::base::ids::TargetGroupId;
use crate::base::math::at_height;
use crate::base::random::Random;
use crate::brain::{Event, MapId};
use crate::config::{AfterLosing, AttackType, Config, StateId};
use crate::headless::Happening;
use crate::locomotion::Mover;
use crate::rules::attack::Impact;
use crate::sim::SimEvent;
use crate::testing::*;
use crate::world::nav::Floor;
use glam::{Vec2, Vec3};
use std::sync::Arc;

type Log = Vec<(f32, Happening)>;

const SIDES: [TargetGroupId; 2] = [TargetGroupId(1), TargetGroupId(2)];

fn fighter(side: usize, kind: AttackType) -> Config {
    let mut config = keen_sentry();
    (config.senses.faction, config.senses.target_groups) = (Some(SIDES[side]), vec![(SIDES[1 - side], 0)]);
    config.combat.basic.kind = kind;
    config.combat.basic.range = if kind == AttackType::Melee { 2.0 } else { 12.0 };
    config
}

/// Two armies, bystanders and animals among walls, with every kind of request in use.
fn battle(threads: usize) -> (Log, Vec<(Vec3, f32)>) {
    let walls: Vec<_> = (0..16)
        .map(|index| wall((index % 4) as f32 * 20.0 - 30.0, (index / 4) as f32 * 20.0 - 30.0, 8.0, 2.0, 3.0))
        .collect();
    let mut world = TestWorld::on_threads(threads, 100.0, &walls);
    world.walls.budget = 150;
    let player = world.add_player(Vec3::ZERO);
    let mut configs = vec![Config::prey(), Config::hunter()];
    for side in 0..2 {
        for kind in [AttackType::Melee, AttackType::Instant, AttackType::Projectile] {
            let mut config = fighter(side, kind);
            (config.senses.sight_range, config.hunt.alert_range, config.hunt.after_losing) =
                (15.0, 4.0, AfterLosing::Search);
            (config.combat.max_attackers, config.combat.preferred_distance, config.combat.basic.spread) =
                (3, 6.0, 5.0);
            (config.reaction.stagger_threshold, config.reaction.stagger_distance) = (5.0, 1.0);
            configs.push(config);
        }
    }
    let (configs, mut random): (Vec<_>, _) = (configs.into_iter().map(Arc::new).collect(), Random::new(1));
    for index in 0..2000 {
        world.add_agent(at_height(random.in_ring(0.0, 48.0), 0.0), configs[index % configs.len()].clone());
    }
    for tick in 0..600 {
        world.move_player(player, point(tick as f32 * 0.05, 0.0));
        world.tick();
    }
    let ids: Vec<_> = world.game.sim.agents().map(|(id, _)| id).collect();
    let ends = ids.into_iter().map(|id| (world.position(id), world.health_of(id))).collect();
    (world.log, ends)
}

#[test]
fn two_thousand_agents_do_the_same_on_any_number_of_threads() {
    let alone = battle(1);
    let count = |wanted: fn(&Happening) -> bool| alone.0.iter().filter(|event| wanted(&event.1)).count();
    assert!(count(|event| matches!(event, Happening::Brain(_, Event::Died))) > 100);
    assert!(count(|event| matches!(event, Happening::Sim(SimEvent::ProjectileEnded(.., Impact::Wall)))) > 0);
    assert_eq!(count(|event| matches!(event, Happening::Sim(SimEvent::Failed(_)))), 0);
    for threads in [2, 8] {
        assert!(battle(threads) == alone, "{threads} threads differ from one");
    }
}

#[test]
fn agents_hurt_and_kill_each_other_with_every_kind_of_attack() {
    for kind in [AttackType::Melee, AttackType::Instant, AttackType::Projectile] {
        let mut world = TestWorld::new(40.0, &[]);
        let mut peaceful = fighter(1, kind);
        (peaceful.senses.chases_on_sight, peaceful.senses.retaliates, peaceful.life.max_health) =
            (false, false, 25.0);
        let (attacker, victim) =
            (world.add_agent(Vec3::ZERO, fighter(0, kind)), world.add_agent(point(0.0, -8.0), peaceful));
        world.until_state(victim, StateId::Dead, 6.0);
        world.run(2.0);
        assert_eq!((world.hits().count(), world.health_of(victim)), (3, 0.0), "{kind:?}");
        assert_eq!(world.state(attacker), StateId::Idle);
    }
}

/// Five who take turns at a player, and the order of their attacks.
fn attackers(mut between_rounds: impl FnMut(&mut TestWorld, &[AgentId])) -> Vec<usize> {
    let (mut world, mut config) = (TestWorld::new(40.0, &[]), keen_sentry());
    (config.combat.max_attackers, config.combat.cooldown, config.combat.basic.windup) = (1, 3.0, 1.5);
    world.add_player(Vec3::ZERO);
    let place = |index| at_height(Vec2::from_angle(index as f32 * 1.25) * 4.0, 0.0);
    let agents: Vec<_> = (0..5).map(|index| world.add_agent(place(index), config.clone())).collect();
    for _ in 0..5 {
        world.run(4.7);
        between_rounds(&mut world, &agents);
    }
    let starts = world.log.iter().filter_map(|event| match event.1 {
        Happening::Brain(id, Event::AttackStarted(..)) => agents.iter().position(|agent| *agent == id),
        _ => None,
    });
    starts.collect()
}

#[test]
fn pausing_everyone_changes_nothing_about_who_attacks_when() {
    let paused = attackers(|world, agents| {
        agents.iter().for_each(|id| world.agent(*id).is_paused = true);
        world.run(10.0);
        agents.iter().for_each(|id| world.agent(*id).is_paused = false);
    });
    assert!(paused.len() >= 6, "{paused:?}");
    assert_eq!(paused, attackers(|_, _| {}));
}

#[test]
fn one_who_is_paused_with_the_token_holds_nobody_up() {
    let order = attackers(|world, agents| {
        if agents.iter().all(|id| !world.agent(*id).is_paused) {
            let holder = agents.iter().find(|id| !world.agent(**id).brain().is_waiting_for_turn());
            world.agent(*holder.unwrap()).is_paused = true;
        }
    });
    assert!(order.len() >= 6, "{order:?}");
}

#[test]
fn an_attacker_who_leaves_or_is_frozen_in_its_swing_keeps_the_token_for_its_cooldown() {
    for leaves in [true, false] {
        let (mut world, mut config) = (TestWorld::new(40.0, &[]), keen_sentry());
        (config.combat.max_attackers, config.combat.cooldown) = (1, 2.0);
        world.add_player(Vec3::ZERO);
        let [first, second] = [1.5, -2.5].map(|z| world.add_agent(point(0.0, z), config.clone()));
        let until_swing = |world: &mut TestWorld, id| {
            while !world.agent(id).brain().is_swinging() {
                assert!(world.time < 10.0);
                world.tick();
            }
            world.time
        };
        let start = until_swing(&mut world, first);
        if leaves {
            drop(world.game.sim.remove_agent(first))
        } else {
            world.agent(first).is_paused = true
        }
        let gap = until_swing(&mut world, second) - start;
        assert!((2.0..3.0).contains(&gap), "{gap} s");
    }
}

#[test]
fn an_agent_that_was_removed_has_no_outcome() {
    let mut world = TestWorld::new(40.0, &[]);
    let [gone, stays] = [0.0, 5.0].map(|x| world.add_agent(point(x, 0.0), sentry()));
    world.tick();
    world.game.sim.remove_agent(gone);
    world.tick();
    assert_eq!(
        [gone, stays].map(|id| world.game.sim.outcome(id).map(|outcome| outcome.agent)),
        [None, Some(stays)]
    );
}

#[test]
fn a_panic_halts_one_agent_and_is_reported_once() {
    for (threads, count) in [(1, 3), (2, 600)] {
        let mut world = TestWorld::on_threads(threads, 200.0, &[]);
        world.add_player(Vec3::ZERO);
        let place = |index: usize| point((index % 25) as f32 * 2.0, (index / 25) as f32 * 2.0 + 20.0);
        let agents: Vec<_> = (0..count).map(|index| world.add_agent(place(index), keen_sentry())).collect();
        world.run(1.0);
        let Mover::Ground(walker) = &mut world.agent(agents[1]).controller.mover else { panic!("it flies") };
        walker.lose_triangle();
        let before: Vec<_> = agents.iter().map(|id| world.position(*id)).collect();
        world.run(1.0);
        let halted = agents.iter().zip(&before).filter(|(id, before)| world.position(**id) == **before);
        assert_eq!(halted.map(|halted| *halted.0).collect::<Vec<_>>(), [agents[1]]);
        let failures =
            world.log.iter().filter(|event| matches!(event.1, Happening::Sim(SimEvent::Failed(_))));
        assert_eq!(
            failures.map(|event| event.1.clone()).collect::<Vec<_>>(),
            [Happening::Sim(SimEvent::Failed(agents[1]))]
        );

        world.agent(agents[1]).restart(1);
        world.until_state(agents[1], StateId::Pursuit, 1.0);
    }
}

#[test]
fn an_agent_that_moves_to_another_map_walks_on_that_one() {
    let mut world = TestWorld::new(40.0, &[wall(0.0, -5.0, 30.0, 1.0, 0.1), wall(9.0, 9.0, 1.0, 1.0, 0.1)]);
    let open = TestWorld::new(40.0, &[]).game.sim.nav(MapId::default()).mesh().unwrap().clone();
    let other = world.game.sim.add_map();
    world.game.sim.nav_mut(other).set_floor(Floor::Mesh(open));
    world.add_player(point(0.0, -10.0));
    let agent = world.add_agent(Vec3::ZERO, keen_sentry());
    world.run(0.4);
    world.agent(agent).map = other;
    world.until_state(agent, StateId::Attack, 3.0);
}
