//! Crowds that meet, and attackers in a doorway.

use crate::agent::AgentId;
use crate::base::math::{at_height, flat};
use crate::base::random::Random;
use crate::brain::{Order, OrderStatus};
use crate::config::StateId;
use crate::testing::*;
use glam::{Vec2, Vec3};

const RADIUS: f32 = 0.4;

/// Takes back the part of each step that a character body could not make, since it pushes nobody.
fn collide(world: &mut TestWorld, agents: &[AgentId], places: &mut [Vec2]) {
    for (index, agent) in agents.iter().enumerate() {
        let mut at = flat(world.position(*agent));
        let near: Vec<Vec2> = places
            .iter()
            .copied()
            .filter(|other| *other != places[index] && other.distance(at) < 1.2)
            .collect();
        for other in near.iter().cycle().take(near.len() * 3) {
            at += (at - *other).normalize_or_zero() * (RADIUS * 2.0 - at.distance(*other)).max(0.0);
        }
        if near.iter().all(|other| other.distance(at) > RADIUS * 2.0 - 0.005)
            && at.distance(places[index]) < 0.1
        {
            places[index] = at;
        }
        world.agent(*agent).body.origin = at_height(places[index], 0.0);
    }
}

/// Returns the seconds that it takes, and the share of bodies that overlap by more than a radius meanwhile.
fn cross(width: f32, count: usize, collides: bool, seed: u64) -> (f32, f32) {
    let walls = [1.0, -1.0].map(|side| wall(0.0, side * (width * 0.5 + 25.0), 20.0, 50.0, 3.0));
    let (mut world, mut random) = (TestWorld::new(100.0, &walls), Random::new(seed));
    let (mut agents, sides) = (Vec::new(), [1.0, -1.0]);
    for side in sides {
        let goal = world.add_to_groups(point(side * -45.0, 0.0), &[]);
        for index in 0..count {
            let at = point(
                side * (14.0 + (index / 5) as f32 * 1.4),
                (index % 5) as f32 * 1.4 - 3.0 + random.unit() * 0.4,
            );
            let agent = world.add_agent(at, sentry_with(|config| config.senses.sight_range = 200.0));
            world.agent(agent).restart(random.seed());
            world.agent(agent).brain_mut().assign_target(Some(goal));
            world.agent(agent).brain_mut().give_order(Order::Attack(goal)).unwrap();
            agents.push(agent);
        }
    }
    let mut places: Vec<Vec2> = agents.iter().map(|agent| flat(world.position(*agent))).collect();
    let (mut overlapping, mut looks) = (0, 0);
    while world.time < 90.0 && (0..count * 2).any(|index| places[index].x * sides[index / count] > -10.0) {
        world.tick();
        if collides {
            collide(&mut world, &agents, &mut places);
        }
        places = agents.iter().map(|agent| flat(world.position(*agent))).collect();
        overlapping += places
            .iter()
            .filter(|at| places.iter().filter(|other| other.distance(**at) < RADIUS).count() > 1)
            .count();
        looks += places.len();
    }
    (world.time, overlapping as f32 / looks as f32)
}

#[test]
fn crowds_that_meet_in_a_corridor_all_get_through_and_not_through_each_other() {
    for (width, count, seeds) in [(4.0, 50, 20), (2.2, 10, 5), (1.2, 3, 5), (30.0, 50, 2)] {
        for collides in [false, true] {
            let runs: Vec<_> = (0..seeds).map(|seed| cross(width, count, collides, seed)).collect();
            assert!(
                runs.iter().all(|(time, overlap)| *time < 60.0 && *overlap < 0.02),
                "{width} m, {collides}: {runs:?}"
            );
        }
    }
}

#[test]
fn two_who_meet_head_on_in_the_open_pass_with_hardly_a_delay() {
    for offset in [0.0, 0.05, -0.05, 0.5, -0.5] {
        let mut world = TestWorld::new(40.0, &[]);
        let agents = [point(-8.0, 0.0), point(8.0, offset)].map(|at| {
            let agent = world.add_agent(at, sentry());
            world
                .agent(agent)
                .brain_mut()
                .give_order(Order::Move { to: at * Vec3::new(-1.0, 1.0, 1.0), speed: 0.0 })
                .unwrap();
            agent
        });
        world.until(4.5, |world| {
            assert_within(world.position(agents[0]).distance(world.position(agents[1])), 0.8..=17.0);
            agents.iter().all(|agent| world.brain(*agent).order_status() == OrderStatus::Succeeded)
        });
    }
}

#[test]
fn attackers_in_a_doorway_make_room_for_those_behind() {
    for (width, depth) in [(1.2, 1.6), (1.2, 2.2), (2.0, 1.8)] {
        let mut world = TestWorld::new(
            40.0,
            &[1.0, -1.0].map(|side| wall(side * (10.0 + width * 0.5), 0.0, 20.0, 0.4, 3.0)),
        );
        world.add_player(point(0.0, -depth));
        let mut config = keen_sentry();
        config.senses.requires_line_of_sight = false;
        let pack: Vec<_> =
            (0..5).map(|index| world.add_agent(point(0.0, 3.0 + index as f32), config.clone())).collect();
        world.until(15.0, |world| pack.iter().all(|agent| world.state(*agent) == StateId::Attack));
    }
}
