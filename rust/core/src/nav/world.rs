//! The ground of one navigation map, and the budget that its route searches share.

use super::mesh::{Islands, NONE, NavMesh, NavPoint};
use super::path::{Answer, Path, Search, SharedSearches, Waypoint};
use crate::ids::ActorId;
use crate::math::{at_height, flat, flat_distance};
use crate::tactics::flee::Planner;
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// Portals that the shared searches may settle in one tick, and likewise the private ones.
const SEARCH_BUDGET: u32 = 1500;
/// What one question to a [`PathServer`] counts as.
const SERVER_QUERY_COST: i32 = 200;

/// Answers for a map whose polygons cannot be read.
pub trait PathServer {
    fn closest_point(&self, to: Vec3) -> Option<Vec3>;
    /// Writes the route to the reachable point nearest to `to`, without its starting point.
    fn find_route(&self, from: Vec3, to: Vec3, layers: u32, path: &mut Path);
}

#[derive(Default)]
pub enum Floor {
    /// There is no navmesh, so walkers go in straight lines.
    #[default]
    Missing,
    Mesh(Arc<NavMesh>),
    Server(Box<dyn PathServer>),
}

#[derive(Clone, Copy)]
pub struct PathRequest {
    pub from: NavPoint,
    pub to: Vec3,
    pub layers: u32,
    /// Who is being chased, and whether `to` is where they are now.
    pub quarry: Option<(ActorId, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Planned {
    /// Nothing is in the way of a straight walk to the goal itself.
    Straight,
    Routed,
    /// This tick's budget is spent, and the route is as it was.
    Deferred,
}

#[derive(Default)]
pub struct NavWorld {
    floor: Floor,
    version: u32,
    islands: Vec<Arc<Islands>>,
    shared: SharedSearches,
    private: Search,
    planner: Planner,
    budget: i32,
    /// Chasers of one target all ask for the same point in a tick.
    last_goal: Option<(Vec3, u32, NavPoint)>,
    /// Searches started in this tick.
    pub searches: u32,
    /// Set when a request had to wait, so that the caller can serve that walker first next time.
    pub refused: bool,
}

impl NavWorld {
    pub fn set_floor(&mut self, floor: Floor) {
        self.floor = floor;
        self.version += 1;
        self.islands.clear();
        self.shared.clear();
        self.last_goal = None;
    }

    pub fn floor(&self) -> &Floor {
        &self.floor
    }

    /// Changes with the floor. Spots and routes of another version mean nothing.
    pub fn version(&self) -> u32 {
        self.version
    }

    #[inline]
    pub fn mesh(&self) -> Option<&Arc<NavMesh>> {
        match &self.floor {
            Floor::Mesh(mesh) => Some(mesh),
            _ => None,
        }
    }

    /// The walk mesh, if this spot is on it.
    #[inline]
    pub fn mesh_under(&self, spot: NavPoint) -> Option<&NavMesh> {
        self.mesh().filter(|_| spot.triangle != NONE).map(Arc::as_ref)
    }

    /// Whether a straight step stays on the floor. Off the walk mesh, nothing says that it would not.
    pub fn has_floor_along(&self, from: NavPoint, step: Vec2, layers: u32) -> bool {
        self.mesh_under(from).is_none_or(|mesh| mesh.trace(from, flat(from.at) + step, layers).wall.is_none())
    }

    pub fn begin_tick(&mut self) {
        // A search that ran over is paid for by the following ticks.
        self.budget = self.budget.min(0) + SEARCH_BUDGET as i32;
        self.refused = false;
        self.planner.begin_tick();
        self.searches = match &self.floor {
            Floor::Mesh(mesh) => self.shared.advance(mesh, SEARCH_BUDGET),
            _ => 0,
        };
    }

    /// Whether there is budget left for a search in this tick.
    pub fn can_search(&mut self) -> bool {
        self.refused |= self.budget <= 0;
        self.budget > 0
    }

    /// The server, if the floor is one and there is budget for questions.
    pub(crate) fn consult_server(&mut self, queries: u32) -> Option<&dyn PathServer> {
        if !matches!(self.floor, Floor::Server(_)) || !self.can_search() {
            return None;
        }
        self.budget -= SERVER_QUERY_COST * queries as i32;
        self.searches += queries;
        match &self.floor {
            Floor::Server(server) => Some(server.as_ref()),
            _ => None,
        }
    }

    pub(crate) fn planner(&mut self, layers: u32) -> Option<&mut Planner> {
        let Floor::Mesh(mesh) = &self.floor else { return None };
        self.planner.prepare(mesh, layers);
        Some(&mut self.planner)
    }

    pub fn islands(&mut self, layers: u32) -> Option<Arc<Islands>> {
        if let Some(known) = self.islands.iter().find(|islands| islands.layers == layers) {
            return Some(known.clone());
        }
        let islands = Arc::new(Islands::new(self.mesh()?, layers));
        self.islands.push(islands.clone());
        Some(islands)
    }

    /// Off the walk mesh, the spot is the point itself and has no triangle.
    pub fn locate(&self, feet: Vec3, layers: u32) -> NavPoint {
        let on_mesh = self.mesh().and_then(|mesh| mesh.locate(feet, layers));
        on_mesh.unwrap_or(NavPoint { triangle: NONE, at: feet })
    }

    pub fn leads_to(&mut self, from: NavPoint, to: NavPoint, layers: u32) -> bool {
        match (self.islands(layers), &self.floor) {
            (Some(islands), _) => {
                from.triangle != NONE && to.triangle != NONE && islands.leads_to(from.triangle, to.triangle)
            }
            (_, Floor::Server(server)) => {
                let mut path = Path::default();
                server.find_route(from.at, to.at, layers, &mut path);
                path.ahead().last().map_or(from.at, |end| end.spot.at).distance(to.at) < 0.5
            }
            _ => true,
        }
    }

    /// The nearest point to `wish` that can be walked to from `from`, and back.
    pub fn reachable_near(&mut self, from: NavPoint, wish: Vec2, layers: u32) -> Vec3 {
        let wish = at_height(wish, from.at.y);
        let islands = self.islands(layers).filter(|_| from.triangle != NONE);
        let found = match (&self.floor, islands) {
            (Floor::Mesh(mesh), Some(islands)) => {
                let home = islands.of(from.triangle);
                // Following the ground first finds the right height on hills and stairs.
                let walk = mesh.trace(from, flat(wish), layers);
                match walk.wall {
                    None => Some(walk.end.at),
                    Some(_) => {
                        mesh.locate_among(wish, |triangle| islands.of(triangle) == home).map(|spot| spot.at)
                    }
                }
            }
            (Floor::Server(server), _) => {
                let mut path = Path::default();
                server.find_route(from.at, wish, layers, &mut path);
                self.budget -= SERVER_QUERY_COST;
                self.searches += 1;
                Some(path.ahead().last().map_or(from.at, |end| end.spot.at))
            }
            _ => None,
        };
        found.unwrap_or(wish)
    }

    /// Where the goal cannot be reached, the route ends at the nearest point that can.
    pub fn plan(&mut self, request: PathRequest, path: &mut Path) -> Planned {
        match &self.floor {
            Floor::Mesh(mesh) if request.from.triangle != NONE => {
                self.plan_on_mesh(&mesh.clone(), request, path)
            }
            Floor::Server(_) => {
                let Some(server) = self.consult_server(1) else { return Planned::Deferred };
                path.clear();
                server.find_route(request.from.at, request.to, request.layers, path);
                Planned::Routed
            }
            _ => {
                path.clear();
                path.push(Waypoint::off_mesh(request.to, false));
                Planned::Straight
            }
        }
    }

    fn plan_on_mesh(&mut self, mesh: &NavMesh, request: PathRequest, path: &mut Path) -> Planned {
        let PathRequest { from, to, layers, quarry } = request;
        let Some(islands) = self.islands(layers) else { return Planned::Deferred };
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
            let ends_at_goal = reachable && flat_distance(goal.at, to) < 0.1;
            return if ends_at_goal { Planned::Straight } else { Planned::Routed };
        }
        if let Some((quarry, current)) = quarry {
            match self.shared.path(
                mesh,
                (quarry, layers, islands.of(goal.triangle)),
                from,
                goal,
                current,
                path,
            ) {
                Answer::Written => return Planned::Routed,
                Answer::NotYet => return Planned::Deferred,
                Answer::NotShared => {}
            }
        }
        if !self.can_search() {
            return Planned::Deferred;
        }
        self.private.start(mesh, goal, layers, Some(from));
        self.budget -= self.private.advance(mesh, u32::MAX) as i32;
        self.searches += 1;
        if !self.private.write_route(mesh, from, Path::MOST_CORNERS, path) {
            path.clear();
        }
        Planned::Routed
    }
}
