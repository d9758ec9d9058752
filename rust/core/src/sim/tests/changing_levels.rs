//! Agents among doors, obstacles, costs and ground that moves.

use crate::agent::AgentId;
use crate::base::body::Shape;
use crate::base::ids::ActorId;
use crate::base::math::{Bounds, flat_distance};
use crate::brain::{MapId, Order, OrderStatus};
use crate::config::{Config, StateId};
use crate::headless::Happening;
use crate::sim::SimEvent;
use crate::testing::*;
use crate::world::actors::Actor;
use crate::world::nav::Floor;
use crate::world::nav::mesh::{
    LinkId, LinkSource, MeshSource, NavMesh, Patch, RegionId, RegionSource, Tolerances,
};
use crate::world::nav::obstacles::{Door, MovingObstacle, MovingObstacles, ObstacleKind, Outline};
use glam::{Affine3A, Quat, Vec2, Vec3};
use std::sync::Arc;

const DOOR: Door = Door { is_locked: false, victim: None };

fn doorway() -> Bounds {
    wall(0.0, 0.0, 3.0, 0.2, 2.0)
}

/// A wall along x, with a doorway in the middle and a long way round at its east end.
fn two_ways() -> TestWorld {
    TestWorld::new(40.0, &[wall(-11.5, 0.0, 20.0, 0.5, 3.0), wall(8.25, 0.0, 13.5, 0.5, 3.0)])
}

fn on_regions(regions: Vec<RegionSource>) -> TestWorld {
    let mut world = TestWorld::new(10.0, &[]);
    let mesh = NavMesh::build(&MeshSource::new(regions));
    world.game.sim.nav_mut(MapId::default()).set_floor(Floor::Mesh(Arc::new(mesh)));
    world
}

fn send(world: &mut TestWorld, from: Vec3, to: Vec3, config: Config) -> AgentId {
    let agent = world.add_agent(from, config);
    world.agent(agent).brain_mut().give_order(Order::Move { to, speed: 0.0 }).unwrap();
    agent
}

/// Its places until its order is over.
fn trail(world: &mut TestWorld, agent: AgentId, seconds: f32) -> Vec<Vec3> {
    let mut places = Vec::new();
    world.until(seconds, |world| {
        places.push(world.position(agent));
        world.brain(agent).order_status() != OrderStatus::Running
    });
    assert_eq!(world.brain(agent).order_status(), OrderStatus::Succeeded);
    places
}

fn crossing(trail: &[Vec3]) -> f32 {
    trail.iter().find(|at| at.z < 0.0).unwrap().x
}

#[test]
fn each_kind_of_obstacle_stops_only_those_whom_it_should() {
    let locked = ObstacleKind::Door(Door { is_locked: true, ..DOOR });
    let kinds = [
        (ObstacleKind::Wall, true),
        (locked, true),
        (ObstacleKind::Solid(1), true),
        (ObstacleKind::Solid(2), false),
        (ObstacleKind::Avoided(1), true),
        (ObstacleKind::Avoided(2), false),
        (ObstacleKind::Cost(10.0), false),
        (ObstacleKind::Cost(1000.0), true),
    ];
    for (kind, goes_round) in kinds {
        let mut world = two_ways();
        let agent = send(&mut world, point(0.0, 8.0), point(0.0, -8.0), sentry());
        world.run(0.5);
        world.set_obstacle(1, doorway(), Some(kind));
        assert_eq!(crossing(&trail(&mut world, agent, 12.0)) > 15.0, goes_round, "{kind:?}");
    }
}

#[test]
fn a_crowd_turns_within_half_a_second_of_a_door_shutting_and_of_its_opening() {
    let (mut world, mut config) = (two_ways(), keen_sentry());
    (config.senses.requires_line_of_sight, config.motion.opens_doors, config.motion.keeps_spacing) =
        (false, false, false);
    world.add_player(point(0.0, -8.0));
    let crowd: Vec<_> = (0..30)
        .map(|index| world.add_agent(point(-6.0 + index as f32 * 0.2, 16.0), config.clone()))
        .collect();
    world.run(1.0);
    for (kind, goes_round) in [(Some(ObstacleKind::Door(DOOR)), true), (None, false)] {
        world.set_obstacle(1, doorway(), kind);
        world.run(0.5);
        for agent in &crowd {
            assert_eq!(world.agent(*agent).controller.mover.route()[0].x > 10.0, goes_round);
        }
    }
}

#[test]
fn it_waits_at_a_door_that_it_may_open_and_asks_only_then() {
    let mut world = two_ways();
    world.set_obstacle(1, wall(0.0, 0.0, 3.0, 1.0, 2.0), Some(ObstacleKind::Door(DOOR)));
    let requests = |world: &TestWorld| {
        world.log.iter().filter(|it| matches!(it.1, Happening::Sim(SimEvent::DoorRequested(..)))).count()
    };
    let passer_by = send(&mut world, point(-6.0, 0.8), point(6.0, 0.8), sentry());
    trail(&mut world, passer_by, 4.0);
    assert_eq!(requests(&world), 0);

    let agent = send(&mut world, point(0.0, 8.0), point(0.0, -8.0), sentry());
    world.run(5.0);
    assert_within(world.position(agent).z, 1.0..=1.3);
    assert_within(requests(&world), 150..=220);
    world.set_obstacle(1, doorway(), None);
    assert_within(crossing(&trail(&mut world, agent, 3.0)), -1.0..=1.0);
}

#[test]
fn it_attacks_a_locked_door_that_has_health() {
    let (mut world, victim) = (two_ways(), ActorId(99));
    world.game.sim.actors_mut().insert(victim, Actor::new(Vec3::ZERO, Shape::default()));
    world.set_obstacle(
        1,
        doorway(),
        Some(ObstacleKind::Door(Door { is_locked: true, victim: Some(victim) })),
    );
    let agent = send(
        &mut world,
        point(0.0, 2.0),
        point(0.0, -8.0),
        sentry_with(|config| config.motion.breaks_doors = true),
    );
    world.run(3.0);
    assert_eq!(world.hits().map(|hit| hit.1.victim).collect::<Vec<_>>(), [victim; 3]);
    assert_within(world.position(agent).z, 0.6..=0.9);
}

#[test]
fn one_who_is_caught_in_an_obstacle_walks_out_on_its_own_side() {
    let mut world = two_ways();
    let agent = send(&mut world, point(0.0, 0.3), point(0.0, -8.0), sentry());
    world.set_obstacle(1, doorway(), Some(ObstacleKind::Wall));
    assert_within(crossing(&trail(&mut world, agent, 12.0)), 15.0..=20.0);
}

#[test]
fn a_crate_in_a_hall_costs_only_the_way_round_it() {
    let mut world = TestWorld::new(60.0, &[]);
    world.set_obstacle(1, wall(0.0, 0.0, 2.0, 2.0, 1.0), Some(ObstacleKind::Wall));
    let agent = send(&mut world, point(0.0, 8.0), point(0.0, -8.0), sentry());
    let nearest = trail(&mut world, agent, 4.3).iter().map(|at| at.abs().max_element()).fold(9.0, f32::min);
    assert_within(nearest, 1.35..=1.8);
}

#[test]
fn it_leaves_mud_for_a_road_and_goes_round_a_toll_and_takes_a_cheap_link() {
    let mud = RegionSource { travel_cost: 5.0, ..tile(Vec3::ZERO, 40.0, 1) };
    let mut world = on_regions(vec![mud, tile(point(0.0, -40.0), 40.0, 1)]);
    let agent = send(&mut world, point(5.0, 2.0), point(35.0, 2.0), sentry());
    assert_within(trail(&mut world, agent, 10.0).iter().filter(|at| at.z > 0.0).count(), 50..=75);

    let tiles = (0..6).map(|index| tile(point((index % 3) as f32, (index / 3) as f32) * 10.0, 10.0, 1));
    let mut tiles: Vec<_> = tiles.collect();
    tiles[1].enter_cost = 50.0;
    let mut world = on_regions(tiles);
    let agent = send(&mut world, point(5.0, 5.0), point(25.0, 5.0), sentry());
    assert!(trail(&mut world, agent, 8.0).iter().all(|at| at.z > 9.9 || !(10.1..19.9).contains(&at.x)));

    let mut world = TestWorld::new(60.0, &[]);
    let link = LinkSource { travel_cost: 0.1, ..LinkSource::new(point(-18.0, 4.0), point(18.0, 4.0), false) };
    world.edit_map(|edit| edit.set_link(LinkId(1), Some(link)));
    let agent = send(&mut world, point(-20.0, 0.0), point(20.0, 0.0), sentry());
    world.until(2.0, |world| world.agent(agent).controller.mover.link().is_some());
}

#[test]
fn nobody_starts_across_a_link_that_has_just_been_switched_off() {
    let mut world = on_regions(vec![tile(Vec3::ZERO, 10.0, 2), tile(point(13.0, 0.0), 10.0, 2)]);
    let link = LinkSource::new(point(9.5, 5.0), point(13.5, 5.0), true);
    world.edit_map(|edit| edit.set_link(LinkId(1), Some(link)));
    let agent = send(&mut world, point(1.0, 5.0), point(20.0, 5.0), sentry());
    world.until(3.0, |world| world.position(agent).x > 9.0);
    world.edit_map(|edit| edit.set_link(LinkId(1), Some(LinkSource { layers: 0, ..link })));
    world.run_with(2.0, |world| assert_eq!(world.agent(agent).controller.mover.link(), None));
}

#[test]
fn homes_and_paths_go_with_a_deck_that_sails_and_turns() {
    let mut world = on_regions(vec![tile(point(-10.0, -10.0), 20.0, 4), tile(point(-60.0, 0.0), 20.0, 1)]);
    world.set_obstacle(1, wall(0.0, 0.0, 6.0, 1.0, 2.0), Some(ObstacleKind::Wall));
    let (sailor, landsman) = (
        send(&mut world, point(0.0, 8.0), point(0.0, -8.0), sentry()),
        world.add_agent(point(-50.0, 5.0), sentry()),
    );
    let (revision, mut deck) =
        (world.game.sim.nav(MapId::default()).mesh().unwrap().revision(), Affine3A::IDENTITY);
    world.run_with(6.0, |world| {
        deck = Affine3A::from_rotation_translation(
            Quat::from_rotation_y(world.time * 0.3),
            Vec3::new(6.0, 0.5, 0.0) * world.time,
        );
        world.edit_map(|edit| edit.move_region(RegionId(0), deck));
    });
    assert_eq!(world.brain(sailor).order_status(), OrderStatus::Succeeded);
    assert_within(world.position(sailor).distance(deck.transform_point3(point(0.0, -8.0))), 0.0..=0.2);
    assert_within(
        world.brain(sailor).home().unwrap().distance(deck.transform_point3(point(0.0, 8.0))),
        0.0..=0.01,
    );
    assert_eq!(world.brain(landsman).home(), Some(point(-50.0, 5.0)));
    assert_eq!(world.game.sim.nav(MapId::default()).mesh().unwrap().revision(), revision);
}

#[test]
fn one_whose_chunk_is_unloaded_waits_for_it() {
    let chunk = tile(point(20.0, 0.0), 20.0, 2);
    let mut world = on_regions(vec![tile(Vec3::ZERO, 20.0, 2), chunk.clone()]);
    world.add_player(point(2.0, 10.0));
    let agent = world.add_agent(point(38.0, 10.0), keen_sentry());
    world.run(1.0);
    world.edit_map(|edit| edit.remove_region(RegionId(1)));
    let left_at = world.position(agent);
    world.run(3.0);
    assert_eq!(world.position(agent), left_at);
    world.edit_map(|edit| edit.set_region(Patch::build(RegionId(1), &chunk, &Tolerances::default())));
    world.until_state(agent, StateId::Attack, 9.0);
}

#[test]
fn it_keeps_clear_of_an_obstacle_that_comes_straight_at_it() {
    for goal in [point(0.0, -15.0), point(0.0, 8.0)] {
        let (mut world, mut nearest) = (TestWorld::new(60.0, &[]), f32::MAX);
        let agent = send(&mut world, point(0.0, 8.0), goal, sentry());
        world.run_with(9.0, |world| {
            let at = point(0.0, world.time * 3.0 - 12.0);
            let outline = Outline::around(&[at, at + Vec3::Y * 2.0], 1.0).unwrap();
            let cart = MovingObstacle { outline, velocity: Vec2::Y * 3.0, avoidance_layers: 1, owner: None };
            world
                .game
                .sim
                .nav_mut(MapId::default())
                .set_moving_obstacles(Some(MovingObstacles::new(vec![cart])));
            nearest = nearest.min(flat_distance(world.position(agent), at));
        });
        assert_within(nearest, 1.3..=2.5);
        assert_eq!(world.brain(agent).order_status(), OrderStatus::Succeeded);
    }
}

#[test]
fn a_target_in_mid_jump_belongs_to_the_floor_below_it() {
    let mut world = on_regions(vec![tile(Vec3::ZERO, 30.0, 2), tile(Vec3::new(0.0, 3.0, 0.0), 10.0, 1)]);
    world.edit_map(|edit| {
        edit.set_link(LinkId(1), Some(LinkSource::new(point(1.0, 12.0), Vec3::new(1.0, 3.0, 9.0), true)))
    });
    world.add_player(Vec3::new(10.6, 2.8, 5.0));
    let agent = world.add_agent(point(25.0, 5.0), keen_sentry());
    world.run_with(6.0, |world| assert_within(world.position(agent).z, 4.9..=5.1));
    assert_within(world.position(agent).x, 10.0..=12.5);
}
