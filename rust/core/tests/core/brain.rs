use crate::support::*;
use enemy_ai_core::brain::{Event, StateId};
use enemy_ai_core::health::Health;
use enemy_ai_core::random::Random;
use enemy_ai_core::rules::Rules;
use glam::{Vec2, Vec3};

/// A player who teleports about, and a game that changes states at random.
fn chaos(seed: u64) -> Game {
    let random = &mut Random::new(seed);
    let mut game = Game::new(mesh_of(room(24.0)), Rules::hunter(), Vec3::ZERO);
    game.rules.senses.field_of_view = 360.0;
    game.add(Vec2::splat(12.0), seed);
    for _ in 0..300 {
        let reach = [2.5, 16.0][random.below(2)];
        let near = game.positions()[0] + random.in_ring(0.5, reach);
        game.player = Vec3::new(near.x, 0.0, near.y);
        if random.below(6) == 0 {
            let state = StateId::BUILT_IN[random.below(StateId::BUILT_IN.len())].0;
            if state != StateId::Dead || game.time > 60.0 {
                _ = game.agents[0].0.brain.request(state, "a test".into(), &game.rules, false);
            }
        }
        game.run(random.unit() * 0.7);
    }
    game
}

#[test]
fn state_changes_form_one_chain_and_nothing_follows_death() {
    for seed in 0..30 {
        let (mut state, mut deaths) = (StateId::Idle, 0);
        for (_, event) in chaos(seed).events {
            assert!(deaths == 0 || event == Event::Removed, "{event:?} after death");
            deaths += u32::from(event == Event::Died);
            if let Event::StateChanged { from, to, .. } = event {
                assert!(from == state && from != to, "seed {seed}");
                state = to;
            }
        }
        assert_eq!(deaths, u32::from(state == StateId::Dead));
    }
}

#[test]
fn swings_keep_their_cooldown_and_hit_at_most_once_after_the_windup() {
    let mut hits = 0;
    for seed in 0..30 {
        let (mut started, mut has_hit) = (f32::MIN, true);
        for (time, event) in chaos(seed).events {
            if let Event::AttackStarted(..) = event {
                assert!(time - started > 1.0 - TICK, "seed {seed}");
                (started, has_hit) = (time, false);
            } else if let Event::Struck(..) = event {
                assert!(!has_hit && (time - started - 0.3).abs() < TICK, "seed {seed}");
                (has_hit, hits) = (true, hits + 1);
            }
        }
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn the_same_seed_gives_the_same_game() {
    assert_eq!(chaos(3).events, chaos(3).events);
    assert_ne!(chaos(3).events, chaos(4).events);
}

#[test]
fn changing_the_maximum_keeps_the_unhurt_whole_and_the_hurt_hurt() {
    assert_eq!(Health::full(100.0).with_max(150.0).current(), 150.0);
    assert_eq!(Health::full(100.0).changed_by(-30.0).with_max(150.0).current(), 70.0);
    assert!(Health::full(100.0).changed_by(f32::NEG_INFINITY).changed_by(50.0).is_dead());
}

#[test]
fn a_generator_that_was_saved_as_text_goes_on_as_the_original_does() {
    for seed in [0, 7, u64::MAX] {
        let mut random = Random::new(seed);
        (0..100).for_each(|count| _ = (random.below(count), random.seed(), random.unit()));
        let mut copy = Random::try_from(String::from(random.clone())).unwrap();
        assert_eq!([copy.seed(), copy.seed()], [random.seed(), random.seed()]);
    }
}
