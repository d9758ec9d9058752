//! The core with no engine: an enemy runs round a corner to a player, and attacks.
//!
//! `cargo run --package enemy-ai-core --example simulation`

use enemy_ai_core::base::ids::TargetGroupId;
use enemy_ai_core::brain::MapId;
use enemy_ai_core::config::Config;
use enemy_ai_core::glam::Vec3;
use enemy_ai_core::headless::{Game, Happening};
use enemy_ai_core::world::nav::Floor;
use enemy_ai_core::world::nav::mesh::{MeshSource, NavMesh, Polygons, RegionSource};
use enemy_ai_core::world::rays::OpenAir;
use std::sync::Arc;

const TICK: f32 = 1.0 / 60.0;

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
    let mut game = Game::default();
    game.sim.nav_mut(MapId::default()).set_floor(floor());
    let mut at = Vec3::new(6.0, 0.0, 5.0);
    let player = game.add_player(at, &[TargetGroupId::PLAYERS]);
    let mut config = Config::hunter();
    config.senses.field_of_view = 360.0;
    game.add_agent(Vec3::new(3.0, 0.0, 0.5), Arc::new(config), 7);

    let mut damage = 0.0;
    for tick in 0..240 {
        at.z += 0.2 * TICK;
        game.move_player(player, at);
        // A game would answer rays from its physics.
        game.tick(TICK, &mut OpenAir::default());
        for happening in game.happenings.drain(..) {
            println!("{:.2} s: {happening:?}", tick as f32 * TICK);
            if let Happening::Hit(hit) = happening {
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
