//! Agents of one kind and one player, on a given floor with no walls to block a view.

use super::world::TestWorld;
use crate::agent::{Agent, AgentId};
use crate::base::ids::ActorId;
use crate::base::math::{at_height, flat};
use crate::brain::{Event, MapId};
use crate::config::Config;
use crate::headless::Happening;
use crate::world::nav::Floor;
use crate::world::nav::mesh::NavMesh;
use glam::{Vec2, Vec3};
use std::sync::Arc;

pub struct Pack {
    /// For those who are added from now on.
    pub config: Config,
    pub player: Vec3,
    pub world: TestWorld,
    pub ids: Vec<AgentId>,
    player_id: ActorId,
}

impl Pack {
    pub fn new(mesh: impl Into<Arc<NavMesh>>, config: Config, player: Vec3) -> Self {
        let mut world = TestWorld::new(1.0, &[]);
        world.game.sim.nav_mut(MapId::default()).set_floor(Floor::Mesh(mesh.into()));
        Self { config, player, player_id: world.add_player(player), world, ids: Vec::new() }
    }

    /// Hunters that know where the player is, anywhere.
    pub fn of_chasers(mesh: impl Into<Arc<NavMesh>>, player: Vec3) -> Self {
        let mut config = Config::hunter();
        (config.senses.sight_range, config.senses.field_of_view) = (1000.0, 360.0);
        Self::new(mesh, config, player)
    }

    pub fn add(&mut self, at: Vec2, seed: u64) {
        self.ids.push(self.world.game.add_agent(at_height(at, 0.0), self.config.clone().into(), seed));
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.world.game.sim.agents().map(|(_, agent)| agent)
    }

    pub fn first(&self) -> &Agent {
        self.agents().next().unwrap()
    }

    pub fn positions(&self) -> Vec<Vec2> {
        self.agents().map(|agent| flat(agent.body.origin)).collect()
    }

    /// Those of all agents so far, with their times.
    pub fn events(&self) -> Vec<(f32, Event)> {
        let event = |(time, it): &(f32, Happening)| match it {
            Happening::Brain(_, event) => Some((*time, event.clone())),
            _ => None,
        };
        self.world.log.iter().filter_map(event).collect()
    }

    pub fn tick(&mut self) {
        self.world.move_player(self.player_id, self.player);
        self.world.tick();
    }

    pub fn run(&mut self, seconds: f32) {
        self.world.move_player(self.player_id, self.player);
        self.world.run(seconds);
    }
}
