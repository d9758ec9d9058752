//! What all planning animals on one map share: graphs, distances, scratch space and a budget.

use super::beam::Beam;
use super::distances::Distances;
use super::graph::Graph;
use super::sampling::walkable_area;
use crate::background::Background;
use crate::nav::mesh::NavMesh;
use std::sync::Arc;

/// Moves that may be weighed in a tick. A plan takes about three thousand.
const MOVE_BUDGET: u32 = 24_000;
/// Distance tables that may be worked out in a tick, on a level too large to have them all.
pub(super) const TABLE_BUDGET: u32 = 24;
/// Square metres that the worker thread is given a tick for.
const AREA_IN_A_TICK: f32 = 300.0;
const MOST_BUILD_TICKS: u32 = 60;

pub(super) struct Ground {
    pub graph: Graph,
    pub distances: Distances,
    /// Tells this graph's node numbers from those of the one that it replaced.
    pub serial: u32,
}

struct Slot {
    layers: u32,
    ready: Option<Ground>,
    building: Option<Background<Ground>>,
}

#[derive(Default)]
pub(crate) struct FleePlanner {
    slots: Vec<Slot>,
    beam: Beam,
    graphs_started: u32,
}

/// What any thread may know of the planner: for each set of layers whose graph is current or being
/// built, the serial number of the one that is ready.
#[derive(Default)]
pub(crate) struct FleeGraphs(Vec<(u32, Option<u32>)>);

impl FleeGraphs {
    pub fn is_prepared(&self, layers: u32) -> bool {
        self.0.iter().any(|graph| graph.0 == layers)
    }

    pub fn serial(&self, layers: u32) -> Option<u32> {
        self.0.iter().find(|graph| graph.0 == layers)?.1
    }
}

impl Slot {
    fn is_outdated(&self, mesh: &Arc<NavMesh>) -> bool {
        self.building.is_none()
            && !self.ready.as_ref().is_some_and(|ground| Arc::ptr_eq(&ground.graph.mesh, mesh))
    }
}

impl FleePlanner {
    pub fn describe(&self, mesh: Option<&Arc<NavMesh>>, graphs: &mut FleeGraphs) {
        let prepared = self.slots.iter().filter(|slot| mesh.is_some_and(|mesh| !slot.is_outdated(mesh)));
        graphs.0.clear();
        graphs.0.extend(prepared.map(|slot| (slot.layers, slot.ready.as_ref().map(|ground| ground.serial))));
    }

    pub fn begin_tick(&mut self) {
        self.beam.work = 0;
        for slot in &mut self.slots {
            if let Some(ground) = slot.building.as_mut().and_then(Background::poll) {
                (slot.ready, slot.building) = (Some(ground), None);
            }
            slot.ready.iter_mut().for_each(|ground| ground.distances.built = 0);
        }
    }

    /// Starts on the graph for a mesh, unless it exists. Until then the last one serves.
    pub fn prepare(&mut self, mesh: &Arc<NavMesh>, layers: u32) {
        if !self.slots.iter().any(|slot| slot.layers == layers) {
            self.slots.push(Slot { layers, ready: None, building: None });
        }
        if let Some(slot) = self.slots.iter_mut().find(|slot| slot.layers == layers && slot.is_outdated(mesh))
        {
            self.graphs_started += 1;
            let ticks = ((walkable_area(mesh, layers) / AREA_IN_A_TICK) as u32).min(MOST_BUILD_TICKS);
            let (mesh, serial) = (mesh.clone(), self.graphs_started);
            slot.building = Some(Background::start(ticks, move || {
                let graph = Graph::build(mesh, layers);
                let mut distances = Distances::new(&graph);
                distances.fill(&graph);
                Ground { graph, distances, serial }
            }));
        }
    }

    pub(super) fn has_budget(&self) -> bool {
        self.beam.work < MOVE_BUDGET
    }

    pub(super) fn ground(&mut self, layers: u32) -> Option<(&mut Ground, &mut Beam)> {
        Some((self.slots.iter_mut().find(|slot| slot.layers == layers)?.ready.as_mut()?, &mut self.beam))
    }
}
