//! The hordes of a simulation, and their part in its tick.

use crate::base::ids::{ActorId, HordeId};
use crate::base::workers::Workers;
use crate::brain::{Map, MapId, MapTable, MapView, WorldView};
use crate::horde::{Grid, Horde, HordeEvent, Neighbour, Shared};
use crate::rules::attack::AttackTokens;
use crate::world::actors::ActorRegistry;
use crate::world::nav::path::Path;
use crate::world::rays::Rays;
use crate::world::spatial::Occupant;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// With no more bodies than this, a save holds the grid, and a loaded fight goes on exactly. More soon part ways
/// anyway, since their shared searches start afresh.
const FEW_BODIES: usize = 512;
/// A wider agent counts as this wide to a horde, in metres.
const WIDEST_AGENT: f32 = 1.0;

#[derive(Default)]
pub(super) struct Hordes {
    pub all: Vec<Horde>,
    /// One for each horde.
    maps: Vec<MapId>,
    grid: Grid,
    agents: Vec<Neighbour>,
    path: Path,
    /// The grid is built in every second tick. A crowd that had a new one in each would never come to rest.
    grid_serves_again: bool,
    /// Someone has been loaded who may be after a member, and would lose one who is not listed.
    pub lists_all: bool,
    /// Someone has to know whom each member hunts.
    pub shows_targets: bool,
}

impl Hordes {
    pub fn find(&mut self, id: HordeId) -> Option<&mut Horde> {
        self.all.iter_mut().find(|horde| horde.id == id)
    }

    /// The horde of a member.
    pub fn of_actor(&self, actor: ActorId) -> Option<&Horde> {
        let (id, _) = HordeId::of(actor)?;
        self.all.iter().find(|horde| horde.id == id)
    }

    pub fn has(&self, actor: ActorId) -> bool {
        self.of_actor(actor)
            .zip(HordeId::of(actor))
            .is_some_and(|(horde, (_, id))| horde.index_of(id).is_some())
    }

    pub fn add(&mut self, horde: Horde, map: MapId) {
        self.remove(horde.id);
        self.all.push(horde);
        self.maps.push(map);
    }

    pub fn remove(&mut self, id: HordeId) -> Option<Horde> {
        let index = self.all.iter().position(|horde| horde.id == id)?;
        self.maps.remove(index);
        self.grid_serves_again = false;
        Some(self.all.remove(index))
    }

    pub fn with_maps(&mut self) -> impl Iterator<Item = (&mut Horde, MapId)> {
        self.all.iter_mut().zip(self.maps.iter().copied())
    }

    pub fn on_map(&mut self, map: MapId) -> impl Iterator<Item = &mut Horde> {
        self.with_maps().filter(move |pair| pair.1 == map).map(|pair| pair.0)
    }

    pub fn resume_loaded(&mut self, tokens: &mut AttackTokens) {
        self.all.iter_mut().for_each(|horde| self.lists_all |= horde.resume_loaded(tokens));
    }

    /// At the start of a tick: the members of those hordes that anyone has asked for become actors.
    pub fn list_members(&mut self, actors: &mut ActorRegistry, delta: f32) {
        let lists_all = std::mem::take(&mut self.lists_all);
        for horde in &self.all {
            let list = actors.members_mut(horde.id);
            list.faction = horde.config().senses.faction;
            if lists_all {
                list.want();
            }
            if list.is_wanted(delta) {
                horde.list_members(list, self.shows_targets);
            }
        }
    }

    /// For a question that cannot wait for the next tick.
    pub fn list_members_now(&self, actors: &mut ActorRegistry, is_wanted: impl Fn(&Horde) -> bool) {
        for horde in self.all.iter().filter(|horde| is_wanted(horde)) {
            let list = actors.members_mut(horde.id);
            list.faction = horde.config().senses.faction;
            if list.want() {
                horde.list_members(list, self.shows_targets);
            }
        }
    }

    pub fn step<'a>(
        &mut self,
        world: &WorldView,
        (views, maps): (&MapTable<MapView>, &mut MapTable<Map>),
        agents: impl Iterator<Item = &'a Occupant>,
        workers: &Workers,
        rays: &mut dyn Rays,
    ) {
        self.update_grid(agents, world.delta);
        for (horde, map) in self.all.iter_mut().zip(&self.maps).filter(|(horde, _)| horde.runs()) {
            let (view, map) = (views.get(*map), maps.get_mut(*map));
            map.nav.follow_targets(|target| Some(world.actors.living(target)?.feet()));
            let (grid, lists_neighbours) = (&self.grid, !self.grid_serves_again);
            let shared =
                Shared { world, view, map, grid, lists_neighbours, path: &mut self.path, rays, workers };
            horde.has_failed = catch_unwind(AssertUnwindSafe(|| horde.step(shared))).is_err();
            horde.events.extend(horde.has_failed.then_some(HordeEvent::Failed));
        }
    }

    fn update_grid<'a>(&mut self, agents: impl Iterator<Item = &'a Occupant>, delta: f32) {
        // Those who have all gone must not push whoever comes in their place.
        let has_fresh = self.all.iter().any(Horde::is_fresh);
        let loaded = self.all.iter().find(|horde| horde.is_fresh()).and_then(Horde::kept_agents);
        let (is_built, is_old) = (has_fresh || !self.grid_serves_again, loaded.is_some());
        if let Some(agents) = loaded {
            agents.clone_into(&mut self.agents);
        } else if is_built {
            self.list_agents(agents);
        }

        if is_built {
            self.all.iter_mut().filter(|horde| horde.is_fresh()).for_each(Horde::list_neighbours);
            self.all.iter_mut().for_each(Horde::list_large);
            self.grid.rebuild(self.all.iter().flat_map(Horde::bodies), &self.agents);
        }
        self.grid_serves_again = is_built && !is_old;
        self.grid.age += if self.grid_serves_again { 0.0 } else { delta };
        let are_few = self.agents.len() + self.all.iter().map(Horde::len).sum::<usize>() <= FEW_BODIES;
        let kept = (self.grid_serves_again && are_few).then_some(self.agents.as_slice());
        self.all.iter_mut().for_each(|horde| horde.keep_grid(kept));
    }

    fn list_agents<'a>(&mut self, agents: impl Iterator<Item = &'a Occupant>) {
        self.agents.clear();
        self.agents.extend(agents.map(|occupant| Neighbour {
            at: occupant.at,
            velocity: occupant.velocity,
            feet_height: occupant.feet_height,
            radius: Neighbour::pack_radius(occupant.radius.min(WIDEST_AGENT)),
            course: Default::default(),
            remaining: Neighbour::AGENT,
            key: 0,
        }));
    }
}
