//! The core with no engine: an enemy runs round a wall to a player, and attacks.
//!
//! `cargo run --package enemy-ai-core --example chase`

use enemy_ai_core::brain::Event;
use enemy_ai_core::combat::Turns;
use enemy_ai_core::glam::Vec3;
use enemy_ai_core::mesh::{MeshSource, Polygons, RegionSource, WalkMesh};
use enemy_ai_core::motion::Crowd;
use enemy_ai_core::rules::Rules;
use enemy_ai_core::senses::{Actor, ActorId, Cast, PoolId, Rays, Sounds};
use enemy_ai_core::terrain::{Floor, Terrain};
use enemy_ai_core::{Agent, Body, Shape, World};
use std::sync::Arc;

const TICK: f32 = 1.0 / 60.0;
const PLAYER: ActorId = ActorId(1);

/// A game would ask its physics here. This wall is low enough to see over.
struct OpenView;

impl Rays for OpenView {
    fn is_clear(&mut self, _from: Vec3, _to: Vec3, _mask: u32) -> bool {
        true
    }
}

/// Three by two squares of 3 m, less one, which makes a U.
fn floor() -> WalkMesh {
    let mut polygons = Polygons::new(
        (0..12).map(|index| Vec3::new((index % 4) as f32, 0.0, (index / 4) as f32) * 3.0).collect(),
    );
    for corner in [0, 2, 4, 5, 6] {
        polygons.push([corner, corner + 1, corner + 5, corner + 4]);
    }
    WalkMesh::build(&MeshSource::new(vec![RegionSource::new(polygons)]))
}

fn main() {
    let (mut terrain, mut cast) = (Terrain::default(), Cast::default());
    let (mut crowd, mut turns, mut sounds) = (Crowd::default(), Turns::default(), Sounds::default());
    terrain.set_floor(Floor::Mesh(Arc::new(floor())));
    // A player that moves needs `observe` and `index_pool` again in each tick.
    cast.insert(PLAYER, Actor::new(Vec3::new(8.0, 0.0, 1.0), Shape::default()));
    cast.index_pool(PoolId::PLAYERS, [PLAYER]);

    let mut rules = Rules::hunter();
    rules.senses.field_of_view = 360.0;
    let (mut agent, mut body) = (Agent::new(7), Body::gliding(ActorId(2), Vec3::new(1.0, 0.0, 1.0)));
    let mut hits = 0;
    for tick in 0..240 {
        terrain.begin_tick();
        crowd.begin_tick();
        turns.begin_tick(TICK);
        sounds.begin_tick();
        let mut world = World {
            delta: TICK,
            terrain: &mut terrain,
            crowd: &mut crowd,
            cast: &cast,
            rays: &mut OpenView,
            turns: &mut turns,
            sounds: &mut sounds,
        };
        let step = agent.tick(&body, &rules, None, &mut world);
        (body.origin, body.yaw) = (step.feet, step.yaw);
        while let Some(event) = agent.brain.next_event() {
            println!("{:.2} s at {:.1}: {event:?}", tick as f32 * TICK, body.origin);
            hits += u32::from(matches!(event, Event::Struck(..)));
        }
    }
    assert!(hits > 0, "it never got there");
}

#[test]
fn the_example_runs() {
    main();
}
