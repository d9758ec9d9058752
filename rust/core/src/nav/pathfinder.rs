//! Serves a path request in the cheapest way: a straight line, a shared search, or a search of its own.

use super::budget::{PORTALS_PER_TICK, SearchBudget};
use super::mesh::{Islands, NavMesh, NavPoint};
use super::path::{Answer, Path, Search, SharedSearches, Waypoint};
use crate::ids::ActorId;
use crate::math::{flat, flat_distance};
use glam::Vec3;

/// A straight path that ends this near to its goal ends at it, in metres.
const AT_GOAL: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct PathRequest {
    pub from: NavPoint,
    pub to: Vec3,
    pub layers: u32,
    /// Who is being chased, and whether `to` is where they are now.
    pub target: Option<(ActorId, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Planned {
    /// Nothing is in the way of a straight walk to the goal itself.
    Straight,
    Routed,
    /// This tick's budget is spent, and the path is as it was.
    Deferred,
}

#[derive(Default)]
pub(super) struct Pathfinder {
    shared: SharedSearches,
    private: Search,
    /// Chasers of one target all ask for the same point in a tick.
    last_goal: Option<(Vec3, u32, NavPoint)>,
}

impl Pathfinder {
    pub fn forget_mesh(&mut self) {
        self.shared.clear();
        self.last_goal = None;
    }

    pub fn begin_tick(&mut self, mesh: &NavMesh, budget: &mut SearchBudget) {
        budget.searches += self.shared.advance(mesh, PORTALS_PER_TICK);
    }

    pub fn plan(
        &mut self,
        PathRequest { from, to, layers, target }: PathRequest,
        mesh: &NavMesh,
        islands: &Islands,
        budget: &mut SearchBudget,
        path: &mut Path,
    ) -> Planned {
        let mut goal = match self.last_goal {
            Some((point, mask, spot)) if (point, mask) == (to, layers) => spot,
            _ => mesh.locate(to, layers).unwrap_or(from),
        };
        self.last_goal = Some((to, layers, goal));
        let reachable = islands.leads_to(from.triangle, goal.triangle);
        if !reachable {
            goal =
                mesh.locate_among(to, |triangle| islands.leads_to(from.triangle, triangle)).unwrap_or(from);
        }
        let straight = mesh.trace(from, flat(goal.at), layers);
        if straight.reaches(goal) && !straight.cost_changed {
            path.clear();
            path.push(Waypoint::on_foot(goal));
            let ends_at_goal = reachable && flat_distance(goal.at, to) < AT_GOAL;
            return if ends_at_goal { Planned::Straight } else { Planned::Routed };
        }
        if let Some((target, is_current)) = target {
            let key = (target, layers, islands.of(goal.triangle));
            match self.shared.path(mesh, key, from, goal, is_current, path) {
                Answer::Written => return Planned::Routed,
                Answer::NotYet => return Planned::Deferred,
                Answer::NotShared => {}
            }
        }
        if !budget.allows_search() {
            return Planned::Deferred;
        }
        self.private.start(mesh, goal, layers, Some(from));
        budget.spend_on_search(self.private.advance(mesh, u32::MAX));
        if !self.private.write_route(mesh, from, Path::MOST_CORNERS, path) {
            path.clear();
        }
        Planned::Routed
    }
}
