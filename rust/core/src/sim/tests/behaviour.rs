//! A game's own transitions and spots, with random settings.

use crate::base::ids::HordeId;
use crate::base::math::at_height;
use crate::base::random::Random;
use crate::base::symbol::Symbol;
use crate::brain::{Event, MapId};
use crate::config::{Config, EventName, Expression, StateId, TransitionRow};
use crate::horde::Horde;
use crate::sim::SimEvent;
use crate::testing::*;
use crate::world::spots::{Spot, SpotId};
use glam::Vec3;
use proptest::prelude::*;
use proptest::sample::select;
use std::collections::HashMap;

const CONDITIONS: [&str; 7] = [
    "",
    "health < 0.9",
    "has_target",
    "not sees_target",
    "state_time > 0.5",
    "allies_near < 1",
    "target_distance < 3",
];

fn any_row() -> impl Strategy<Value = TransitionRow> {
    let state = || {
        select(
            StateId::BUILT_IN
                .map(|state| state.0)
                .into_iter()
                .filter(|it| *it != StateId::Dead)
                .collect::<Vec<_>>(),
        )
    };
    let event = prop::option::weighted(0.3, select(EventName::BUILT_IN.map(|event| event.0).to_vec()));
    (prop::collection::vec(state(), 0..3), state(), event, select(CONDITIONS.to_vec())).prop_map(
        |(from, to, event, text)| TransitionRow {
            number: 0,
            from,
            to,
            event,
            condition: Expression::parse(text).unwrap(),
            cooldown: 0.0,
            counts_allies: text.contains("allies"),
            reason: text.into(),
        },
    )
}

fn seat(at: Vec3, use_time: f32) -> Spot {
    Spot {
        activity: Symbol::plain("sit").unwrap(),
        at,
        yaw: 0.0,
        use_time,
        settle_time: 0.2,
        condition: None,
        clips: [None; 3],
        is_for_sleep: false,
        raises_alarm: false,
        is_portable: false,
        is_enabled: true,
    }
}

/// Each entry and exit, while three agents and a horde share a few seats.
fn uses_of_seats(seed: u64, threads: usize, members: usize) -> Vec<SimEvent> {
    let (mut world, mut config, mut random) =
        (TestWorld::on_threads(threads, 80.0, &[]), Config::hunter(), Random::new(seed));
    config.behaviour.activities = vec![Symbol::plain("sit").unwrap()];
    (config.roam.idle_time_min, config.roam.idle_time_max, config.motion.walk_speed) = (0.0, 0.3, 4.0);
    let mut place = |radius| at_height(random.in_ring(1.0, radius), 0.0);
    (1..=4)
        .for_each(|id| world.game.sim.scenery.spots.set(SpotId(id), Some(seat(place(6.0), id as f32 * 0.3))));
    (0..3).for_each(|_| _ = world.add_agent(place(8.0), config.clone()));
    let mut horde = Horde::new(HordeId(1), &config, seed);
    (0..members).for_each(|_| _ = horde.spawn(place(8.0 + members as f32 / 20.0), None));
    world.game.sim.add_horde(horde, MapId::default());
    let mut uses = Vec::new();
    let is_use = |event: &&SimEvent| matches!(event, SimEvent::SpotEntered(..) | SimEvent::SpotLeft(..));
    world.run_with(20.0, |world| uses.extend(world.game.sim.events().iter().filter(is_use).cloned()));
    uses
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded_cases() })]

    #[test]
    fn no_rows_make_it_change_its_state_in_every_tick_for_long(rows in prop::collection::vec(any_row(), 1..5)) {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), keen_sentry());
        config.behaviour.rows = rows.into_iter().zip(0..).map(|(row, number)| TransitionRow { number, ..row }).collect();
        let (agent, player) = (world.add_agent(Vec3::ZERO, config), world.add_player(point(0.0, -5.0)));
        world.damage(agent, 20.0, Some(player));
        world.run(12.0);
        let changes = world.times_of(agent, |event| matches!(event, Event::StateChanged { .. }));
        prop_assert!(changes.iter().filter(|time| **time > 8.0).count() <= 48, "{:?}", world.states_of(agent).iter().rev().take(9).collect::<Vec<_>>());
    }

    #[test]
    fn a_seat_has_one_user_at_a_time_and_a_user_one_seat(seed: u64) {
        let (uses, mut users) = (uses_of_seats(seed, 1, 5), HashMap::new());
        prop_assert!(uses.len() > 12);
        for event in uses {
            match event {
                SimEvent::SpotEntered(spot, user) => prop_assert!(users.values().all(|other| *other != user) && users.insert(spot, user).is_none()),
                SimEvent::SpotLeft(spot, user) => prop_assert_eq!(users.remove(&spot), Some(user)),
                _ => {}
            }
        }
    }
}

#[test]
fn seats_are_shared_alike_on_any_number_of_threads() {
    let [one, several] = [1, 3].map(|threads| format!("{:?}", uses_of_seats(7, threads, 600)));
    assert!(one.contains("SpotLeft") && one == several);
}
