//! Serves a path request in the cheapest way: a straight line, a shared search, or a search of its own.

use super::budget::{PORTALS_PER_TICK, SearchBudget};
use super::mesh::{GroundMotion, Islands, Journal, NONE, NavMesh, NavPoint, could_save};
use super::obstacles::Access;
use super::path::{Answer, Clusters, Path, Search, SharedSearches, Waypoint, is_large};
use crate::base::ids::ActorId;
use crate::base::math::{flat, flat_distance};
use glam::Vec3;

/// A straight path that ends this near to its goal ends at it, in metres.
const AT_GOAL: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct PathRequest {
    pub from: NavPoint,
    pub to: Vec3,
    pub access: Access,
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
    pub shared: SharedSearches,
    private: Search,
    /// For each kind of access that has asked for a way on a large mesh.
    clusters: Vec<Clusters>,
    /// Chasers of one target all ask for the same point in a tick.
    last_goal: Option<(Vec3, Access, Option<NavPoint>)>,
    /// And where it is out of reach, all on one island get the same point instead.
    last_substitute: Option<(u32, NavPoint)>,
}

impl Pathfinder {
    pub fn forget_mesh(&mut self) {
        self.shared.clear();
        self.clusters.clear();
        self.last_goal = None;
    }

    pub fn repair(&mut self, mesh: &NavMesh, since: u32, changes: &Journal, ground: &GroundMotion) {
        self.shared.repair(mesh, since, changes, ground);
        self.clusters.iter_mut().for_each(|clusters| clusters.forget(mesh, &changes.triangles));
        self.last_goal = None;
    }

    /// A goal at a shut door belongs to its own side of it.
    pub fn locate_goal(
        &mut self,
        request: &PathRequest,
        mesh: &NavMesh,
        is_airborne: impl FnOnce() -> bool,
    ) -> Option<NavPoint> {
        let PathRequest { to, access, target, .. } = *request;
        if self.last_goal.is_none_or(|last| (last.0, last.1) != (to, access)) {
            let spot = mesh.locate_jumper(to, access.with_doors_shut(), || target.is_some() && is_airborne());
            (self.last_goal, self.last_substitute) = (Some((to, access, spot)), None);
        }
        self.last_goal?.2
    }

    pub fn begin_tick(&mut self, mesh: &NavMesh, budget: &mut SearchBudget) {
        budget.allow_for_queue(is_large(mesh));
        budget.searches += self.shared.advance(mesh, PORTALS_PER_TICK);
    }

    /// `goal` is `None` if it cannot be reached.
    pub fn plan(
        &mut self,
        PathRequest { from, to, access, target }: PathRequest,
        goal: Option<NavPoint>,
        (mesh, islands): (&NavMesh, &Islands),
        budget: &mut SearchBudget,
        path: &mut Path,
    ) -> Planned {
        let (reachable, island) = (goal.is_some(), islands.of(from.triangle));
        let goal = goal.unwrap_or_else(|| {
            let known = self.last_substitute.filter(|last| last.0 == island).map(|last| last.1);
            let is_open = |triangle| {
                islands.leads_to(from.triangle, triangle)
                    && mesh.triangle(triangle).admits(access.with_doors_shut())
            };
            let find = || mesh.locate_from(from.triangle, to, access, is_open);
            let nearest = known.or_else(|| (island != NONE).then(find)?);
            self.last_substitute = nearest.map(|spot| (island, spot));
            nearest.unwrap_or(from)
        });
        let straight = mesh.trace(from, flat(goal.at), access);
        if straight.reaches(goal) && !straight.cost_changed && !could_save(mesh, from, goal.at) {
            path.clear();
            path.push(Waypoint::on_foot(goal));
            let ends_at_goal = reachable && flat_distance(goal.at, to) < AT_GOAL;
            return if ends_at_goal { Planned::Straight } else { Planned::Routed };
        }
        match target.map(|target| self.shared.path(mesh, islands, target, [from, goal], path)) {
            Some(Answer::Written) => return Planned::Routed,
            Some(Answer::NotYet) => return Planned::Deferred,
            Some(Answer::NotShared) | None => {}
        }
        if !budget.allows_search() {
            return Planned::Deferred;
        }
        let (leg, work) =
            if is_large(mesh) { self.first_leg(mesh, [from, goal], islands.access) } else { (None, 0) };
        let (end, rest) = leg.unwrap_or((goal, 0.0));
        self.private.start(mesh, end, access, Some(from));
        budget.spend_on_search(work + self.private.advance(mesh, u32::MAX));
        if self.private.write_route(mesh, from, Path::MOST_CORNERS, path) {
            path.length_beyond += rest;
        } else {
            path.clear();
        }
        Planned::Routed
    }

    /// With the work that it took.
    fn first_leg(
        &mut self,
        mesh: &NavMesh,
        [from, goal]: [NavPoint; 2],
        access: Access,
    ) -> (Option<(NavPoint, f32)>, u32) {
        let index = self.clusters.iter().position(|known| known.access == access).unwrap_or_else(|| {
            self.clusters.push(Clusters::new(access));
            self.clusters.len() - 1
        });
        (self.clusters[index].first_leg(mesh, from, goal), self.clusters[index].take_work())
    }
}
