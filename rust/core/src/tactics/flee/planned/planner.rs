//! What all planning animals on one map share: graphs, distances, scratch space and a budget.

use super::beam::{Beam, Effort};
use super::distances::Distances;
use super::graph::Graph;
use super::sampling::walkable_area;
use crate::base::background::Background;
use crate::world::nav::mesh::NavMesh;
use crate::world::nav::obstacles::Access;
use std::sync::Arc;

/// Moves that may be weighed in a tick. A full plan takes about three thousand.
const MOVE_BUDGET: u32 = 7000;
/// Once that has been spent this many ticks in a row, plans are brief until it has been quiet for this many.
const WAITING_TICKS: u32 = 3;
const BUSY_TICKS: u32 = 120;
/// Distance tables that may be worked out in a tick, on a level too large to have them all.
pub(super) const TABLE_BUDGET: u32 = 24;
/// Square metres that a build in the background is given a tick for.
const AREA_IN_A_TICK: f32 = 300.0;
const MOST_BUILD_TICKS: u32 = 60;
/// On a level that keeps changing, builds are this many ticks apart, and this many times their own.
const LEAST_REST_TICKS: u32 = 20;
const REST_RATIO: u32 = 4;

pub(super) struct Ground {
    pub graph: Graph,
    pub distances: Distances,
    /// Tells this graph's node numbers from those of the one that it replaced.
    pub serial: u32,
}

struct Slot {
    access: Access,
    ready: Option<Ground>,
    building: Option<Background<Ground>>,
    /// The version of the floor and the revision of its mesh that the last build was for.
    built_for: (u32, u32),
    /// Until then, edits of that mesh start no new build.
    rest_ticks: u32,
}

#[derive(Default)]
pub(crate) struct FleePlanner {
    slots: Vec<Slot>,
    beam: Beam,
    graphs_started: u32,
    /// The ticks in a row whose budget was spent, and those for which plans are still brief.
    spent_ticks: u32,
    busy_ticks: u32,
}

/// What any thread may know of the planner: for each kind of access whose graph is current or being
/// built, the serial number of the one that is ready.
#[derive(Default)]
pub(crate) struct FleeGraphs(Vec<(Access, Option<u32>)>);

impl FleeGraphs {
    pub fn is_prepared(&self, access: Access) -> bool {
        self.0.iter().any(|graph| graph.0 == access)
    }

    pub fn serial(&self, access: Access) -> Option<u32> {
        self.0.iter().find(|graph| graph.0 == access)?.1
    }
}

impl Slot {
    fn is_outdated(&self, mesh: &NavMesh, version: u32) -> bool {
        self.building.is_none()
            && (self.built_for.0 != version || self.built_for.1 != mesh.revision() && self.rest_ticks == 0)
    }
}

impl FleePlanner {
    pub fn describe(&self, mesh: Option<&Arc<NavMesh>>, version: u32, graphs: &mut FleeGraphs) {
        let prepared =
            self.slots.iter().filter(|slot| mesh.is_some_and(|mesh| !slot.is_outdated(mesh, version)));
        graphs.0.clear();
        graphs.0.extend(prepared.map(|slot| (slot.access, slot.ready.as_ref().map(|ground| ground.serial))));
    }

    pub fn begin_tick(&mut self) {
        self.spent_ticks = if self.has_budget() { 0 } else { self.spent_ticks + 1 };
        let is_busy =
            self.spent_ticks >= WAITING_TICKS || self.busy_ticks > 0 && self.beam.work > MOVE_BUDGET / 4;
        self.busy_ticks = if is_busy { BUSY_TICKS } else { self.busy_ticks.saturating_sub(1) };
        self.beam.work = 0;
        for slot in &mut self.slots {
            if let Some(ground) = slot.building.as_mut().and_then(Background::poll) {
                (slot.ready, slot.building) = (Some(ground), None);
            }
            slot.rest_ticks = slot.rest_ticks.saturating_sub(1);
            slot.ready.iter_mut().for_each(|ground| ground.distances.built = 0);
        }
    }

    /// Starts on the graph for a mesh, unless it exists. Until then the last one serves.
    pub fn prepare(&mut self, mesh: &Arc<NavMesh>, version: u32, access: Access) {
        if !self.slots.iter().any(|slot| slot.access == access) {
            self.slots.push(Slot {
                access,
                ready: None,
                building: None,
                built_for: (u32::MAX, 0),
                rest_ticks: 0,
            });
        }
        if let Some(slot) =
            self.slots.iter_mut().find(|slot| slot.access == access && slot.is_outdated(mesh, version))
        {
            self.graphs_started += 1;
            let ticks = ((walkable_area(mesh, access) / AREA_IN_A_TICK) as u32).min(MOST_BUILD_TICKS);
            (slot.built_for, slot.rest_ticks) =
                ((version, mesh.revision()), LEAST_REST_TICKS + ticks * REST_RATIO);
            let (mesh, serial) = (mesh.clone(), self.graphs_started);
            slot.building = Some(Background::start(ticks, async move {
                let graph = Graph::build(mesh, access).await;
                let mut distances = Distances::new(&graph);
                distances.fill(&graph).await;
                Ground { graph, distances, serial }
            }));
        }
    }

    pub(super) fn effort(&self, is_in_danger: bool) -> Effort {
        match (self.busy_ticks, is_in_danger) {
            (0, _) => Effort::FULL,
            (_, true) => Effort::BRIEF,
            (_, false) => Effort::GLANCE,
        }
    }

    pub(super) fn has_budget(&self) -> bool {
        self.beam.work < MOVE_BUDGET
    }

    pub(super) fn ground(&mut self, access: Access) -> Option<(&mut Ground, &mut Beam)> {
        Some((self.slots.iter_mut().find(|slot| slot.access == access)?.ready.as_mut()?, &mut self.beam))
    }
}
