//! The hordes of a simulation, and their part in its tick.

use crate::base::ids::{ActorId, HordeId};
use crate::base::workers::Workers;
use crate::brain::{Map, MapId, MapTable, MapView, WorldView};
use crate::horde::{Grid, Horde, HordeEvent, Neighbour, Shared};
use crate::world::actors::ActorRegistry;
use crate::world::nav::path::Path;
use crate::world::rays::Rays;
use crate::world::spatial::Occupant;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The grid is built in one of so many ticks.
const GRID_TICKS: u32 = 2;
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
    /// The ticks for which the grid still serves.
    grid_ticks: u32,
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

    pub fn add(&mut self, horde: Horde, map: MapId) {
        self.remove(horde.id);
        self.all.push(horde);
        self.maps.push(map);
    }

    pub fn remove(&mut self, id: HordeId) -> Option<Horde> {
        let index = self.all.iter().position(|horde| horde.id == id)?;
        self.maps.remove(index);
        self.grid_ticks = 0;
        Some(self.all.remove(index))
    }

    pub fn on_map(&mut self, map: MapId) -> impl Iterator<Item = &mut Horde> {
        self.all.iter_mut().zip(&self.maps).filter(move |pair| *pair.1 == map).map(|pair| pair.0)
    }

    /// At the start of a tick: the members of those hordes that anyone has asked for become actors.
    pub fn list_members(&self, actors: &mut ActorRegistry, delta: f32) {
        for horde in &self.all {
            let list = actors.members_mut(horde.id);
            list.faction = horde.config().senses.faction;
            if list.is_wanted(delta) {
                horde.list_members(list);
            }
        }
    }

    /// For a question that cannot wait for the next tick.
    pub fn list_members_now(&self, actors: &mut ActorRegistry, is_wanted: impl Fn(&Horde) -> bool) {
        for horde in self.all.iter().filter(|horde| is_wanted(horde)) {
            let list = actors.members_mut(horde.id);
            list.faction = horde.config().senses.faction;
            if list.want() {
                horde.list_members(list);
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
        self.grid.age += world.delta;
        // Those who have all gone must not push whoever comes in their place.
        if self.grid_ticks == 0 || self.all.iter().any(Horde::is_fresh) {
            self.rebuild_grid(agents);
            self.grid_ticks = GRID_TICKS;
        }
        self.grid_ticks -= 1;
        for (horde, map) in self.all.iter_mut().zip(&self.maps).filter(|(horde, _)| horde.runs()) {
            let (view, map) = (views.get(*map), maps.get_mut(*map));
            map.nav.follow_targets(|target| Some(world.actors.living(target)?.feet()));
            let shared = Shared { world, view, map, grid: &self.grid, path: &mut self.path, rays, workers };
            horde.has_failed = catch_unwind(AssertUnwindSafe(|| horde.step(shared))).is_err();
            horde.events.extend(horde.has_failed.then_some(HordeEvent::Failed));
        }
    }

    fn rebuild_grid<'a>(&mut self, agents: impl Iterator<Item = &'a Occupant>) {
        self.agents.clear();
        self.agents.extend(agents.map(|occupant| Neighbour {
            at: occupant.at,
            velocity: occupant.velocity,
            feet_height: occupant.feet_height,
            radius: occupant.radius.min(WIDEST_AGENT),
            // An agent does not see a horde, so the horde has to give way.
            remaining: f32::MIN,
            key: 0,
        }));
        let radii = self
            .agents
            .iter()
            .map(|agent| agent.radius)
            .chain(self.all.iter().map(|horde| horde.shape.radius));
        let widest = radii.fold(0.0, f32::max);
        let reach = self.all.iter().map(|horde| horde.reach(widest)).fold(0.1, f32::max);
        self.grid.rebuild(self.all.iter().map(Horde::neighbours).chain([self.agents.as_slice()]), reach);
    }
}
