//! What a brain keeps to, whatever the player and the game do.

use crate::base::random::Random;
use crate::brain::Event;
use crate::config::{Config, StateId};
use crate::testing::*;
use glam::{Vec2, Vec3};

/// A player who teleports about, and a game that changes states at random.
fn chaos(seed: u64) -> Pack {
    let random = &mut Random::new(seed);
    let mut pack = Pack::new(mesh_of(room(24.0)), Config::hunter(), Vec3::ZERO);
    pack.config.senses.field_of_view = 360.0;
    pack.add(Vec2::splat(12.0), seed);
    for _ in 0..300 {
        let reach = [2.5, 16.0][random.below(2)];
        let near = pack.positions()[0] + random.in_ring(0.5, reach);
        pack.player = Vec3::new(near.x, 0.0, near.y);
        if random.below(6) == 0 {
            let state = StateId::BUILT_IN[random.below(StateId::BUILT_IN.len())].0;
            if state != StateId::Dead || pack.world.time > 60.0 {
                _ = pack.world.agent(pack.ids[0]).brain_mut().request(
                    state,
                    "a test".into(),
                    &pack.config,
                    false,
                );
            }
        }
        pack.run(random.unit() * 0.7);
    }
    pack
}

#[test]
fn state_changes_form_one_chain_and_nothing_follows_death() {
    for seed in 0..30 {
        let (mut state, mut deaths) = (StateId::Idle, 0);
        for (_, event) in chaos(seed).events() {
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
        for (time, event) in chaos(seed).events() {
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
    assert_eq!(chaos(3).events(), chaos(3).events());
    assert_ne!(chaos(3).events(), chaos(4).events());
}
