use crate::support::*;
use enemy_ai_core::Shape;
use enemy_ai_core::brain::Event;
use enemy_ai_core::combat::{Shooter, aim};
use enemy_ai_core::math::at_height;
use enemy_ai_core::motion::Crowd;
use enemy_ai_core::random::Random;
use enemy_ai_core::rules::{Attack, AttackType, Rules};
use enemy_ai_core::senses::{Actor, ActorId, Cast};
use glam::{Vec2, Vec3};

#[test]
fn however_many_wait_the_limit_holds_and_everyone_gets_a_turn() {
    for seed in 0..12 {
        let random = &mut Random::new(seed);
        let (count, limit) = (3 + random.below(28), 1 + random.below(4));
        let mut game = Game::of_chasers(mesh_of(room(40.0)), Vec3::new(20.0, 0.0, 20.0));
        game.rules.combat.max_attackers = limit as u32;
        (0..count).for_each(|_| game.add(Vec2::splat(20.0) + random.in_ring(5.0, 15.0), random.seed()));
        let mut has_swung = vec![false; count];
        while game.time < 10.0 + 4.0 * count as f32 / limit as f32 {
            game.tick();
            has_swung
                .iter_mut()
                .zip(&game.agents)
                .for_each(|(swung, agent)| *swung |= agent.0.brain.is_swinging());
        }
        let starts: Vec<f32> = game
            .events
            .iter()
            .filter(|event| matches!(event.1, Event::AttackStarted(..)))
            .map(|event| event.0)
            .collect();
        assert!(starts.windows(limit + 1).all(|run| run[limit] - run[0] > 1.0 - TICK * 1.5), "seed {seed}");
        assert!(has_swung.iter().all(|swung| *swung), "seed {seed}: {has_swung:?}");
    }
}

#[test]
fn a_led_projectile_meets_a_target_that_keeps_its_course() {
    let random = &mut Random::new(1);
    for _ in 0..500 {
        let attack = Attack {
            kind: AttackType::Projectile,
            projectile_speed: random.between(15.0, 60.0),
            ..Attack::default()
        };
        let (point, velocity) =
            (at_height(random.in_ring(2.0, 25.0), random.between(-3.0, 3.0)), random.in_ring(0.0, 6.0));
        let closing = aim(Vec3::ZERO, point, velocity, &attack, random) * attack.projectile_speed
            - at_height(velocity, 0.0);
        assert!(point.reject_from(closing).length() < 0.1, "{point} {velocity}");
    }
}

#[test]
fn a_shot_enters_a_body_where_stepping_along_it_finds_the_body() {
    let (random, shape, mut cast) = (&mut Random::new(2), Shape::default(), Cast::default());
    cast.insert(ActorId(1), Actor::new(Vec3::ZERO, shape));
    let shooter = Shooter { id: ActorId(2), target: ActorId(1), hunts_pools: false };
    let mut hits = 0;
    for _ in 0..2000 {
        let [from, to] = [(); 2].map(|()| at_height(random.in_ring(0.0, 2.0), random.between(-1.0, 3.0)));
        let is_inside = |share: &f32| {
            let point = from.lerp(to, *share);
            point.with_y(0.0).length() <= shape.radius + 0.05 && (0.0..=shape.height).contains(&point.y)
        };
        let stepped = (0..=4000).map(|step| step as f32 / 4000.0).find(is_inside);
        let found = shooter.first_victim(from, to, &Rules::hunter(), &cast, &Crowd::default());
        assert_eq!(found.is_some(), stepped.is_some(), "{from} {to}");
        assert!(found.zip(stepped).is_none_or(|(found, stepped)| (found.1 - stepped).abs() < 1e-3));
        hits += u32::from(found.is_some());
    }
    assert!(hits > 300, "{hits}");
}
