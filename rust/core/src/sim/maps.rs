//! The navigation maps of a simulation, and what goes along when their ground moves.

use super::simulation::Simulation;
use crate::agent::AgentId;
use crate::base::ids::{ActorId, HordeId};
use crate::base::math::{at_height, flat};
use crate::brain::{Map, MapId, MapView};
use crate::config::Config;
use crate::world::nav::NavWorld;
use crate::world::nav::ledges::Platforms;
use crate::world::nav::mesh::{GroundMotion, MeshEdit};
use crate::world::nav::obstacles::Access;
use crate::world::spatial::Crowd;
use glam::{Vec2, Vec3};

/// What is dropped lands at most this many metres aside, and for a foe within this many.
const WALKER_LEEWAY: f32 = 1.5;
const FLIER_LEEWAY: f32 = 20.0;
const FOE_RANGE: f32 = 200.0;

impl Simulation {
    /// For agents that do not walk on the first map.
    pub fn add_map(&mut self) -> MapId {
        let id = self.map_ids.insert(());
        self.maps.added.insert(id, Map::default());
        self.map_views.added.insert(id, MapView::default());
        id
    }

    /// Its agents go to the first map.
    pub fn remove_map(&mut self, id: MapId) {
        self.map_ids.remove(id);
        self.maps.added.remove(id);
        self.map_views.added.remove(id);
    }

    /// Changes a map whose floor is a mesh. What enemies remember goes with any ground that moves, and so do the
    /// members of hordes. The host moves the bodies of agents.
    pub fn edit_map(&mut self, map: MapId, edit: MeshEdit) -> GroundMotion {
        // The mesh is edited in place only if nobody else holds it.
        self.map_views.get_mut(map).nav.mesh = None;
        let nav = &mut self.maps.get_mut(map).nav;
        let ground = nav.edit(edit);
        let Some(mesh) = nav.mesh().filter(|_| !ground.is_still()) else { return ground };
        for (id, agent) in self.roster.agents.iter_mut().filter(|(_, agent)| agent.map == map) {
            let outcome = self.outcome_of.get(id).and_then(|index| self.outcomes.get_mut(*index as usize));
            let occupant = outcome.and_then(|outcome| outcome.tick.occupant.as_mut());
            if let Some((carried, occupant)) = ground.carry_on(mesh, agent.triangle()).zip(occupant) {
                let feet = carried(at_height(occupant.at, occupant.feet_height));
                (occupant.at, occupant.feet_height) = (flat(feet), feet.y);
            }
            agent.controller.carry(mesh, &ground);
        }
        self.hordes.on_map(map).for_each(|horde| horde.carry(mesh, &ground));
        self.actors.carry(&|point| ground.carry(mesh, point));
        self.board.dangers.0.iter_mut().for_each(|danger| danger.at = ground.carry(mesh, danger.at));
        let mesh = mesh.clone();
        self.shift_shots(|point| ground.shift(&mesh, point));
        ground
    }

    /// For a map whose floor is ledges. When their level has moved as a whole, all on it goes along.
    pub fn set_platforms(&mut self, map: MapId, platforms: Platforms) {
        let by = at_height(self.maps.get_mut(map).nav.set_platforms(platforms), 0.0);
        if by != Vec3::ZERO {
            let agents = self.roster.agents.values_mut().filter(|agent| agent.map == map);
            agents.for_each(|agent| agent.brain_mut().carry(&|point| point + by));
            self.hordes.on_map(map).for_each(|horde| horde.shift(by));
            self.shift_shots(|point| point + by);
        }
    }

    /// A 2D level has a map for each kind of body, and all of them report its shift.
    fn shift_shots(&mut self, shifted: impl Fn(Vec3) -> Vec3) {
        if !self.has_shifted_shots {
            for projectile in self.projectiles.values_mut() {
                let at = shifted(projectile.at);
                self.has_shifted_shots |= std::mem::replace(&mut projectile.at, at) != at;
            }
        }
    }

    /// The point of the navmesh at which something comes to lie that an agent drops, and that rolls aside so far.
    /// A flier's comes down where its nearest foe can walk.
    pub fn floor_for_drop(&mut self, id: AgentId, aside: Vec2) -> Option<Vec3> {
        let agent = self.roster.agents.get(id)?;
        let (own, map, config) = (agent.body.id, agent.map, agent.config.clone());
        self.floor_for_drop_at((agent.body.feet(), aside), Some(own), map, &config)
    }

    /// Likewise for anyone with these feet.
    pub fn floor_for_drop_at(
        &mut self,
        (feet, aside): (Vec3, Vec2),
        own: Option<ActorId>,
        map: MapId,
        config: &Config,
    ) -> Option<Vec3> {
        let leeway = if config.motion.flies() { FLIER_LEEWAY } else { WALKER_LEEWAY };
        let foes = config.senses.target_groups.iter().filter(|_| config.motion.flies());
        let nearest = foes.filter_map(|group| {
            self.actors.nearest(group.0, feet, FOE_RANGE, |other, _, _| Some(other) != own)
        });
        let finder = nearest
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .and_then(|foe| Some(self.actors.living(foe.0)?.feet()));
        self.maps.get_mut(map).nav.floor_for(feet, aside, finder, leeway)
    }

    /// The map of an agent or of any member of a horde, and where on that it may go.
    pub fn access_of(&mut self, walker: ActorId) -> Option<(MapId, Access)> {
        let (map, navigation, body, config) = match HordeId::of(walker) {
            None => self.roster.of_actor(walker).map(|it| (it.map, it.navigation, it.body, &*it.config))?,
            Some((id, _)) => {
                let (horde, map) = self.hordes.with_maps().find(|it| it.0.id == id)?;
                (map, horde.navigation, horde.plain_body(), horde.config())
            }
        };
        Some((map, navigation.access(&body, &config.motion, &self.maps.get(map).nav.view)))
    }

    pub fn nav(&self, map: MapId) -> &NavWorld {
        &self.maps.get(map).nav
    }

    pub fn nav_mut(&mut self, map: MapId) -> &mut NavWorld {
        &mut self.maps.get_mut(map).nav
    }

    /// What it takes to find a free place on a map.
    pub fn nav_and_crowd(&mut self, map: MapId) -> (&mut NavWorld, &Crowd) {
        (&mut self.maps.get_mut(map).nav, &self.crowd)
    }
}
