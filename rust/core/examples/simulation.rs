//! The core with no engine: an enemy runs round a corner to a player, and attacks.
//!
//! `cargo run --package enemy-ai-core --example simulation`

use enemy_ai_core::body::{Body, Shape};
use enemy_ai_core::config::Config;
use enemy_ai_core::glam::Vec3;
use enemy_ai_core::ids::{ActorId, TargetGroupId};
use enemy_ai_core::nav::Floor;
use enemy_ai_core::nav::mesh::{MeshSource, NavMesh, Polygons, RegionSource};
use enemy_ai_core::perception::{Actor, OpenAir};
use enemy_ai_core::sim::{Agent, MapId, SimEvent, Simulation, Snapshot};
use std::sync::Arc;

const TICK: f32 = 1.0 / 60.0;
const PLAYER: ActorId = ActorId(1);

/// Two by two squares of 4 m, less one, which makes an L.
fn floor() -> Floor {
    let corner = |index: u32| Vec3::new((index % 3) as f32, 0.0, (index / 3) as f32) * 4.0;
    let mut polygons = Polygons::new((0..9).map(corner).collect());
    for first in [0, 3, 4] {
        polygons.push([first, first + 1, first + 4, first + 3]);
    }
    Floor::Mesh(Arc::new(NavMesh::build(&MeshSource::new(vec![RegionSource::new(polygons)]))))
}

fn main() {
    let mut simulation = Simulation::default();
    simulation.nav_mut(MapId::default()).set_floor(floor());
    let mut player = Vec3::new(6.0, 0.0, 5.0);
    simulation.add_actor(PLAYER, Actor::new(player, Shape::default()), &[TargetGroupId::PLAYERS]);
    let mut config = Config::hunter();
    config.senses.field_of_view = 360.0;
    simulation.add_agent(Agent::new(
        Body::gliding(ActorId(2), Vec3::new(3.0, 0.0, 0.5)),
        Arc::new(config),
        7,
    ));

    let mut damage = 0.0;
    for tick in 0..240 {
        player.z += 0.2 * TICK;
        // A game would answer rays from its physics.
        simulation.step(&Snapshot::new(TICK).with_positions(&[(PLAYER, player)]), &mut OpenAir::default());
        for event in simulation.events() {
            println!("{:.2} s: {event:?}", tick as f32 * TICK);
            if let SimEvent::Hit(hit) = event {
                damage += hit.damage;
            }
        }
    }
    assert!(damage > 0.0, "it never got there");
}

#[test]
fn the_example_runs() {
    main();
}
