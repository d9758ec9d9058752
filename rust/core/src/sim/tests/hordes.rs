//! Hordes in a simulation.

use crate::base::ids::{ActorId, EnemyId, HordeId, TargetGroupId};
use crate::base::math::{at_height, flat_distance};
use crate::base::random::Random;
use crate::base::workers::Workers;
use crate::brain::MapId;
use crate::config::{AttackType, Config, StateId};
use crate::headless::Happening;
use crate::horde::{Horde, HordeEvent, PacketWriter, SavedHorde};
use crate::testing::*;
use crate::world::nav::obstacles::ObstacleKind;
use glam::Vec3;
use proptest::prelude::*;

const FIRST: HordeId = HordeId(1);
const SECOND: HordeId = HordeId(2);

fn hunter() -> Config {
    let mut config = keen_sentry();
    config.senses.requires_line_of_sight = false;
    config
}

fn of_side(side: u32, kind: AttackType) -> Config {
    let mut config = keen_sentry();
    (config.senses.faction, config.senses.target_groups) =
        (Some(TargetGroupId(side)), vec![(TargetGroupId(3 - side), 0)]);
    (config.combat.basic.kind, config.life.max_health) = (kind, 30.0);
    config.combat.basic.range = if kind == AttackType::Melee { 1.5 } else { 10.0 };
    config
}

fn scattered(id: HordeId, config: Config, count: usize, centre: Vec3, radius: f32) -> Horde {
    let (mut horde, mut random) = (Horde::new(id, &config, 1), Random::new(id.0.into()));
    (0..count).for_each(|_| _ = horde.spawn(centre + at_height(random.in_ring(0.0, radius), 0.0), None));
    horde
}

fn add(world: &mut TestWorld, id: HordeId, config: Config, count: usize, centre: Vec3, radius: f32) {
    world.game.sim.add_horde(scattered(id, config, count, centre, radius), MapId::default());
}

fn horde(world: &mut TestWorld, id: HordeId) -> &mut Horde {
    world.game.sim.horde_mut(id).unwrap()
}

fn places(world: &mut TestWorld) -> Vec<Vec3> {
    horde(world, FIRST).living().map(|enemy| enemy.1).collect()
}

fn farthest(world: &mut TestWorld, from: Vec3) -> f32 {
    places(world).iter().map(|at| at.distance(from)).fold(0.0, f32::max)
}

#[test]
fn a_horde_goes_round_walls_surrounds_its_target_and_hits_it() {
    let walls = [wall(-5.0, 0.0, 50.0, 1.0, 3.0), wall(5.0, 10.0, 50.0, 1.0, 3.0)];
    let (mut world, goal) = (TestWorld::new(60.0, &walls), point(0.0, -15.0));
    let player = world.add_player(goal);
    add(&mut world, FIRST, hunter(), 300, point(0.0, 20.0), 8.0);
    world.run_with(80.0, |world| {
        assert!(places(world).iter().all(|at| walls.iter().all(|wall| wall.nearest(*at) != *at)))
    });
    // Half a disc of them reaches 13 m, and the queue trails a little towards where it came from.
    assert_within(farthest(&mut world, goal), 6.0..=15.0);
    let all = places(&mut world);
    let overlaps = all.iter().filter(|a| all.iter().any(|b| b != *a && a.distance(*b) < 0.6)).count();
    assert_within(overlaps, 0..=6);
    assert!(world.hits().filter(|hit| hit.1.victim == player).count() > 50);
}

#[test]
fn one_enemy_alone_finds_its_way_at_full_speed() {
    let mut world = TestWorld::new(60.0, &[wall(0.0, 0.0, 30.0, 1.0, 3.0)]);
    world.add_player(point(0.0, -10.0));
    add(&mut world, FIRST, hunter(), 1, point(0.0, 10.0), 0.0);
    let time = world.until(30.0, |world| farthest(world, point(0.0, -10.0)) < 2.0);
    assert_within(time * hunter().motion.run_speed, 34.0..=40.0);
}

#[test]
fn far_enemies_move_in_every_tick_and_a_settled_crowd_stands_still() {
    let mut world = TestWorld::new(200.0, &[]);
    world.add_player(Vec3::ZERO);
    add(&mut world, FIRST, hunter(), 60, point(0.0, 70.0), 25.0);
    world.run(2.0);
    let steps = |world: &mut TestWorld| {
        let before: Vec<_> = horde(world, FIRST).living().collect();
        world.tick();
        before
            .iter()
            .map(|(id, at)| horde(world, FIRST).get(*id).unwrap().feet.distance(*at) / TICK)
            .collect::<Vec<_>>()
    };
    let speed = hunter().motion.run_speed;
    for _ in 0..20 {
        assert!(steps(&mut world).iter().filter(|step| (*step - speed).abs() < speed * 0.1).count() >= 54);
    }
    world.run(50.0);
    assert_within(steps(&mut world).iter().sum::<f32>() / 60.0, 0.0..=0.15);
}

#[test]
fn a_wall_hides_the_target_and_a_noise_draws_them() {
    let mut world = TestWorld::new(60.0, &[wall(0.0, 0.0, 20.0, 1.0, 3.0)]);
    world.add_player(point(0.0, -5.0));
    add(&mut world, FIRST, keen_sentry(), 20, point(0.0, 6.0), 3.0);
    world.run(3.0);
    assert!(horde(&mut world, FIRST).all().all(|enemy| enemy.state == StateId::Idle));
    world.make_noise(point(8.0, 6.0), 30.0, None);
    world.run(0.5);
    assert!(horde(&mut world, FIRST).all().all(|enemy| enemy.state == StateId::Investigate));
}

#[test]
fn a_blocked_way_is_left_for_another() {
    let mut world = TestWorld::new(40.0, &[wall(0.0, 0.0, 30.0, 1.0, 3.0)]);
    let (goal, block) = (point(15.0, -10.0), wall(17.5, 0.0, 7.0, 2.0, 3.0));
    world.add_player(goal);
    add(&mut world, FIRST, hunter(), 40, point(12.0, 14.0), 4.0);
    world.run(1.0);
    world.set_obstacle(1, block, Some(ObstacleKind::Wall));
    world.run_with(40.0, |world| assert!(places(world).iter().all(|at| block.nearest(*at) != *at)));
    assert_within(farthest(&mut world, goal), 0.0..=6.0);
}

#[test]
fn hordes_fight_each_other_and_agents_by_faction() {
    for kind in [AttackType::Melee, AttackType::Instant] {
        let mut world = TestWorld::new(80.0, &[]);
        add(&mut world, FIRST, of_side(1, kind), 200, point(0.0, 15.0), 9.0);
        add(&mut world, SECOND, of_side(2, kind), 50, point(0.0, -15.0), 5.0);
        let agents = [0.0, 2.0].map(|x| world.add_agent(point(x, 30.0), of_side(2, kind)));
        world.until(90.0, |world| {
            horde(world, SECOND).alive_count() == 0
                && agents.iter().all(|id| world.state(*id) == StateId::Dead)
        });
        assert_within(horde(&mut world, FIRST).alive_count(), 100..=199);
        assert!(
            world
                .hits()
                .any(|(_, hit)| HordeId::of(hit.attacker).is_none() && HordeId::of(hit.victim).is_some())
        );
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let ends = [1, 3].map(|threads| {
        let mut world = TestWorld::on_threads(threads, 160.0, &[wall(0.0, 0.0, 30.0, 1.0, 3.0)]);
        add(&mut world, FIRST, of_side(1, AttackType::Melee), 3000, point(0.0, 35.0), 33.0);
        add(&mut world, SECOND, of_side(2, AttackType::Melee), 2500, point(0.0, -35.0), 33.0);
        world.run(6.0);
        assert!(world.hits().count() > 20);
        horde(&mut world, FIRST).all().collect::<Vec<_>>()
    });
    assert!(ends[0] == ends[1]);
}

/// Two heaps run through each other, each to a target of its own. So many strangers get the ids between those two.
fn crossing(first_id: u32, strangers: usize) -> Vec<Vec3> {
    let (mut world, ids) = (TestWorld::new(100.0, &[]), [first_id, first_id + 1].map(HordeId));
    for (id, side) in ids.into_iter().zip([1.0, -1.0]) {
        let mut horde = Horde::new(id, &hunter(), 1);
        (0..120).for_each(|index| _ = horde.spawn(point((index % 4) as f32, 6.0 * side), None));
        horde.target = Some(world.add_player(point(0.0, -30.0 * side)));
        world.game.sim.add_horde(horde, MapId::default());
        for _ in 0..strangers {
            let stranger = world.add_to_groups(Vec3::ZERO, &[]);
            world.game.sim.actors_mut().remove(stranger);
        }
    }
    world.run(4.0);
    ids.iter().flat_map(|id| Vec::from_iter(horde(&mut world, *id).living().map(|enemy| enemy.1))).collect()
}

#[test]
fn the_ids_that_the_host_gives_to_hordes_and_targets_change_nothing() {
    let usual = crossing(1, 0);
    assert!(usual[..120].iter().any(|at| at.z < 0.0), "they have not met");
    // The ids of those targets have like hashes.
    for (first_id, strangers) in [(1, 88), (1, 143), (1, 232), (2, 0), (777, 0)] {
        assert!(crossing(first_id, strangers) == usual, "horde {first_id}, with {strangers} strangers");
    }
}

#[test]
fn a_corpse_goes_and_its_id_never_comes_back() {
    let mut world = TestWorld::new(20.0, &[]);
    add(&mut world, FIRST, hunter(), 2, Vec3::ZERO, 3.0);
    let own = horde(&mut world, FIRST);
    assert!(own.damage(EnemyId(2), 1e6, None) && !own.damage(EnemyId(2), 1.0, None));
    assert!(matches!(own.events[..], [HordeEvent::Died(EnemyId(2), _)]));
    world.until(30.0, |world| horde(world, FIRST).len() == 1);
    assert_eq!(horde(&mut world, FIRST).spawn(Vec3::ZERO, None), Some(EnemyId(3)));
}

#[test]
fn a_peer_follows_packets_that_are_partly_lost_and_hears_of_each_death_once() {
    let (mut world, mut peer) = (TestWorld::new(100.0, &[]), TestWorld::new(100.0, &[]));
    world.add_player(Vec3::ZERO);
    add(&mut world, FIRST, hunter(), 400, point(0.0, 25.0), 20.0);
    add(&mut peer, FIRST, hunter(), 0, Vec3::ZERO, 0.0);
    horde(&mut peer, FIRST).is_remote = true;
    let (mut writer, mut random, mut deaths) = (PacketWriter::default(), Random::new(1), Vec::new());
    for round in 1..80 {
        let (own, id) = (horde(&mut world, FIRST), EnemyId(round));
        if round % 2 == 1 {
            writer.note_death(id, own.feet_of(id).unwrap());
            own.damage(id, f32::MAX, None);
        }
        if round % 3 != 0 || round % 2 == 0 {
            own.despawn(id);
        }
        for packet in writer.write(own, 8000).iter().filter(|it| !it.may_be_lost() || random.unit() > 0.05) {
            horde(&mut peer, FIRST).read(packet);
        }
        let told = horde(&mut peer, FIRST).events.drain(..);
        deaths.extend(
            told.filter_map(|event| if let HordeEvent::Died(id, _) = event { Some(id.0) } else { None }),
        );
        world.run(0.1);
        peer.run(0.1);
    }
    assert_eq!(deaths, (1..80).step_by(2).collect::<Vec<_>>());
    assert_eq!(horde(&mut peer, FIRST).alive_count(), 321);
    for enemy in horde(&mut world, FIRST).all().filter(|enemy| enemy.health > 0.0) {
        assert_within(
            flat_distance(horde(&mut peer, FIRST).get(enemy.id).unwrap().feet, enemy.feet),
            0.0..=1.5,
        );
    }
}

fn battlefield(seed: u64) -> TestWorld {
    let mut world = TestWorld::new(60.0, &[]);
    for (id, side, kind) in [(FIRST, 1, AttackType::Melee), (SECOND, 2, AttackType::Instant)] {
        let mut config = of_side(side, kind);
        (config.combat.max_attackers, config.reaction.stagger_threshold, config.tactics.dodge_chance) =
            (2, 5.0, 0.2);
        let mut horde = scattered(id, config, 6, point(0.0, side as f32 * 20.0 - 30.0), 6.0);
        horde.reseed(seed);
        world.game.sim.add_horde(horde, MapId::default());
    }
    world
}

fn saves(world: &mut TestWorld) -> [Vec<u8>; 2] {
    [FIRST, SECOND].map(|id| {
        rmp_serde::to_vec_named(&horde(world, id).save::<()>(None, &|id| Some(id.0.to_string()))).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn a_loaded_battle_saves_the_same_and_ends_the_same(seed: u64, time in 0.1..6.0_f32) {
        let (mut first, mut second) = (battlefield(seed), battlefield(0));
        first.run(time);
        let saved = saves(&mut first);
        for (id, bytes) in [FIRST, SECOND].into_iter().zip(&saved) {
            let saved: SavedHorde = rmp_serde::from_slice(bytes).unwrap();
            prop_assert_eq!(saved.check(&Workers::new(1)), Ok(()));
            horde(&mut second, id).load(&saved, &|name| name.parse().ok().map(ActorId), &Workers::new(1));
        }
        prop_assert!(saves(&mut second) == saved);
        let [first, second] = [first, second].map(|mut world| {
            world.log.clear();
            world.run(5.0);
            let hit = |(_, it): &(f32, Happening)| if let Happening::Hit(hit) = it { Some((hit.attacker, hit.victim)) } else { None };
            world.log.iter().filter_map(hit).collect::<Vec<_>>()
        });
        prop_assert_eq!(first, second);
    }
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn rays_and_spheres_agree_with_a_look_at_every_enemy(count in 0..700_usize, ends in prop::array::uniform6(-25.0..25.0_f32)) {
        let mut horde = scattered(FIRST, hunter(), count, Vec3::ZERO, 20.0);
        let [from, to] = [0, 3].map(|first| Vec3::from_slice(&ends[first..]) * Vec3::new(1.0, 0.1, 1.0));
        let (radius, height) = (horde.shape.radius, horde.shape.height);
        let entries = horde.living().filter_map(|(_, feet)| crate::base::math::cylinder_entry(from, to, feet, radius, height));
        let first = entries.min_by(f32::total_cmp).map(|share| from.lerp(to, share));
        prop_assert_eq!(horde.intersect_ray(from, to).map(|hit| hit.point), first);
        let centre = from.with_y(1.0);
        let touched: Vec<_> = horde.living().filter(|(_, feet)| flat_distance(*feet, centre) <= 4.0 + radius).map(|enemy| enemy.0).collect();
        prop_assert_eq!(horde.within_sphere(centre, 4.0), touched);
    }
}
