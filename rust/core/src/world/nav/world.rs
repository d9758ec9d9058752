//! One navigation map: its floor, and the questions that need a search.

use super::bare_ground::BareGround;
use super::budget::SearchBudget;
use super::floor::{Floor, PathServer};
use super::jumps::{JumpArc, JumpFinder, Jumper};
use super::ledges::{Leg, Platforms, Router, Standing};
use super::mesh::{GroundMotion, Islands, MeshEdit, NONE, NavMesh, NavPoint, refinement};
use super::obstacles::{Access, MovingObstacles};
use super::path::{Path, PathEnd, SharedSearches, Waypoint};
use super::pathfinder::{PathRequest, Pathfinder, Planned};
use super::view::NavView;
use crate::base::ids::ActorId;
use crate::base::math::{at_height, flat};
use crate::world::rays::Rays;
use glam::{Vec2, Vec3};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// A server's path that ends this near to a point leads there, in metres.
const SERVER_TOLERANCE: f32 = 0.5;

/// Shared by all maps, so that an agent which moves to another one notices.
static VERSIONS: AtomicU32 = AtomicU32::new(1);

#[derive(Default)]
pub struct NavWorld {
    floor: Floor,
    pub(crate) view: NavView,
    /// For each kind of access that has been asked about.
    islands: Vec<Arc<Islands>>,
    pathfinder: Pathfinder,
    jumps: JumpFinder,
    router: Router,
    pub(crate) budget: SearchBudget,
    pub(crate) bare_ground: BareGround,
}

impl NavWorld {
    pub fn set_floor(&mut self, floor: Floor) {
        let mesh = if let Floor::Mesh(mesh) = &floor { Some(mesh.clone()) } else { None };
        let has_server = matches!(floor, Floor::Server(_));
        let barriers_seen = mesh.as_ref().map(|mesh| mesh.barriers_seen()).unwrap_or_default();
        let version = VERSIONS.fetch_add(1, Ordering::Relaxed);
        self.view =
            NavView { mesh, has_server, version, barriers_seen, moving_obstacles: None, platforms: None };
        self.router = Router::default();
        self.floor = floor;
        self.islands.clear();
        self.bare_ground = BareGround::default();
        self.pathfinder.forget_mesh();
        self.jumps.forget_mesh();
    }

    /// Does nothing unless the floor is a mesh. That is copied first if anyone else still holds it.
    pub(crate) fn edit(&mut self, edit: MeshEdit) -> GroundMotion {
        let Floor::Mesh(shared) = &mut self.floor else { return GroundMotion::default() };
        self.view.mesh = None;
        let mesh = Arc::make_mut(shared);
        let since = mesh.revision();
        let (changes, ground) = edit.apply(mesh);
        if !changes.triangles.is_empty() {
            self.islands.retain(|islands| islands.is_worth_updating(changes.triangles.len()));
            self.islands
                .iter_mut()
                .for_each(|islands| Arc::make_mut(islands).update(mesh, &changes.triangles));
        }
        self.jumps.follow_edit(&changes.regions, ground.regions());
        self.pathfinder.repair(mesh, since, &changes, &ground);
        self.view.barriers_seen = self.view.barriers_seen | mesh.barriers_seen();
        let finer = refinement(mesh, &changes.triangles);
        self.view.mesh = Some(shared.clone());
        finer.map(|edit| self.edit(edit));
        ground
    }

    /// Returns how far the level has moved since the last call.
    pub(crate) fn set_platforms(&mut self, platforms: Platforms) -> Vec2 {
        let origin = platforms.origin;
        self.view.platforms.replace(platforms.into()).map_or(Vec2::ZERO, |before| origin - before.origin)
    }

    /// `None` unless the level is seen from the side, and has something to stand on.
    pub fn ledges(&self) -> Option<&Platforms> {
        self.view.ledges()
    }

    /// Whether the level is seen from the side, and its first ledges are still being made.
    pub fn awaits_ledges(&self) -> bool {
        self.view.awaits_ledges()
    }

    /// As [`Router::leg`].
    pub(crate) fn next_leg(&mut self, from: Standing, to: (Option<Standing>, Vec2)) -> Option<Leg> {
        self.router.leg(self.view.ledges()?, from, to, &mut self.budget)
    }

    /// They stay where they are said to be until the next call.
    pub fn set_moving_obstacles(&mut self, obstacles: Option<MovingObstacles>) {
        self.view.barriers_seen =
            self.view.barriers_seen | obstacles.as_ref().map(MovingObstacles::barriers).unwrap_or_default();
        self.view.moving_obstacles = obstacles.map(Arc::new);
    }

    pub fn floor(&self) -> &Floor {
        &self.floor
    }

    pub fn has_floor(&self) -> bool {
        self.view.has_floor()
    }

    /// Changes with the floor. Points and paths of another version mean nothing.
    pub fn version(&self) -> u32 {
        self.view.version
    }

    pub fn mesh(&self) -> Option<&Arc<NavMesh>> {
        self.view.mesh.as_ref()
    }

    /// The navmesh, if this point is on it.
    pub fn mesh_under(&self, spot: NavPoint) -> Option<&NavMesh> {
        self.view.mesh_under(spot)
    }

    /// Off the navmesh, the result is the point itself and has no triangle.
    pub fn locate(&self, feet: Vec3, access: impl Into<Access>) -> NavPoint {
        self.view.locate(feet, access.into())
    }

    /// The searches that were started in the last tick.
    pub fn searches_started(&self) -> u32 {
        self.budget.searches
    }

    pub(crate) fn server(&self) -> Option<&dyn PathServer> {
        if let Floor::Server(server) = &self.floor { Some(server.as_ref()) } else { None }
    }

    pub(crate) fn begin_tick(&mut self) {
        self.budget.begin_tick();
        self.bare_ground.begin_tick();
        self.router.begin_tick();
        if let Some(mesh) = &self.view.mesh {
            self.pathfinder.begin_tick(mesh, &mut self.budget);
        }
    }

    /// As [`JumpFinder::admit`]. It is 0 for one who does not jump.
    #[inline]
    pub(crate) fn admit_jumper(&mut self, jumper: Option<Jumper>, at: Vec3) -> u16 {
        jumper.map_or(0, |jumper| self.jumps.admit(jumper, at))
    }

    /// As [`JumpFinder::advance`].
    pub(crate) fn find_jumps(&mut self, rays: &mut dyn Rays) -> Option<MeshEdit> {
        self.jumps.advance(self.view.mesh.as_deref(), rays)
    }

    /// The flight of a jump that was found, if that is still there and free.
    pub(crate) fn confirm_jump(
        &mut self,
        ends: [Vec3; 2],
        access: Access,
        rays: &mut dyn Rays,
    ) -> Option<JumpArc> {
        let link = self.view.mesh.as_ref()?.link_between(ends, access)?;
        self.jumps.confirm(link.ends, link.jumper(), rays)
    }

    /// Without its jumps, unless it needs them to get off a crate or the like.
    fn on_foot(&mut self, from: NavPoint, access: Access) -> Access {
        let walking = access.with_jumps(0).among(self.view.barriers_seen);
        if walking == access.among(self.view.barriers_seen) {
            return access;
        }
        let floor = self
            .islands(walking)
            .zip(self.mesh())
            .and_then(|(islands, mesh)| islands.floor_below_perch(mesh, from));
        if floor.is_some() { access } else { walking }
    }

    pub(crate) fn shared_searches(&self) -> &SharedSearches {
        &self.pathfinder.shared
    }

    /// A search stays on its island, for those who cannot leave that.
    pub(crate) fn follow_targets(&mut self, feet_of: impl Fn(ActorId) -> Option<Vec3>) {
        self.pathfinder.shared.follow_targets(|target, access, last| {
            let islands = self.islands.iter().find(|islands| islands.access == access)?;
            let goal = self.view.mesh.as_ref()?.locate(feet_of(target)?, access.with_doors_shut())?;
            (islands.of(goal.triangle) == islands.of(last.triangle)).then_some(goal)
        });
    }

    /// The server, if the floor is one and there is budget for questions.
    pub(crate) fn consult_server(&mut self, queries: u32) -> Option<&dyn PathServer> {
        (self.view.has_server && self.budget.allows_search())
            .then(|| self.budget.spend_on_server(queries))?;
        self.server()
    }

    pub fn islands(&mut self, access: impl Into<Access>) -> Option<Arc<Islands>> {
        let access = access.into().among(self.view.barriers_seen);
        if let Some(known) = self.islands.iter().find(|islands| islands.access == access) {
            return Some(known.clone());
        }
        let islands = Arc::new(Islands::new(self.mesh()?, access));
        self.islands.push(islands.clone());
        Some(islands)
    }

    pub fn leads_to(&mut self, from: NavPoint, to: NavPoint, access: impl Into<Access>) -> bool {
        if let Some(ledges) = self.view.ledges() {
            let ends = ledges.under(from.at).zip(ledges.under(to.at));
            return ends.is_some_and(|(from, to)| self.router.leads_to(ledges, from, to));
        }
        let access = access.into();
        match (self.islands(access), &self.floor) {
            (Some(islands), _) => {
                from.triangle != NONE && to.triangle != NONE && islands.leads_to(from.triangle, to.triangle)
            }
            (_, Floor::Server(server)) => {
                let mut path = Path::default();
                server.find_route(from.at, to.at, access.layers, &mut path);
                path.ahead().last().map_or(from.at, |end| end.spot.at).distance(to.at) < SERVER_TOLERANCE
            }
            _ => true,
        }
    }

    /// Whether an enemy is of any use there. In a side view, one who never leaves its floor waits for its target.
    pub(crate) fn suits_as_start(&mut self, start: NavPoint, goal: NavPoint, access: Access) -> bool {
        match self.ledges().filter(|ledges| !ledges.has_jumps()) {
            Some(ledges) => ledges.under(start.at).is_some(),
            None => self.leads_to(start, goal, access),
        }
    }

    /// The nearest point to `wanted` that can be walked to from `from`, and back.
    pub fn reachable_near(&mut self, from: NavPoint, wanted: Vec2, access: impl Into<Access>) -> Vec3 {
        let (access, wanted) = (self.on_foot(from, access.into()), at_height(wanted, from.at.y));
        let islands = self.islands(access).filter(|_| from.triangle != NONE);
        let found = match (&self.floor, islands) {
            (Floor::Mesh(mesh), Some(islands)) => {
                let home = islands.of(from.triangle);
                // Following the ground first finds the right height on hills and stairs.
                let walk = mesh.trace(from, flat(wanted), access);
                match walk.wall {
                    None => Some(walk.end.at),
                    Some(_) if home == NONE => Some(from.at),
                    Some(_) => {
                        mesh.locate_among(wanted, |triangle| islands.of(triangle) == home).map(|spot| spot.at)
                    }
                }
            }
            (Floor::Ledges, _) => self.view.ledges().map(|ledges| {
                let near =
                    ledges.under(from.at).map(|from| ledges.reachable_near(from, ledges.feet_of(wanted)));
                near.map_or(from.at, |near| ledges.middle_of(near.feet))
            }),
            (Floor::Server(server), _) => {
                let mut path = Path::default();
                server.find_route(from.at, wanted, access.layers, &mut path);

                self.budget.spend_on_server(1);
                Some(path.ahead().last().map_or(from.at, |end| end.spot.at))
            }
            _ => None,
        };
        found.unwrap_or(wanted)
    }

    /// The floor for something that is let go at a point, or thrown aside from there. It is within `leeway` metres to
    /// the side, and is one that `finder` can walk to if it can be.
    pub fn floor_for(&mut self, at: Vec3, aside: Vec2, finder: Option<Vec3>, leeway: f32) -> Option<Vec3> {
        if let Some(ledges) = self.ledges() {
            return ledges.slide(at, aside.x);
        }
        let access = Access::from(u32::MAX).with_doors(true, true);
        let (islands, mesh) = (self.islands(access)?, self.mesh()?);
        let below = mesh.locate_jumper(at, access, || true)?;
        let off_perch = |spot: NavPoint| islands.floor_below_perch(mesh, spot).unwrap_or(spot);
        let start = finder.and_then(|finder| mesh.locate(finder, access)).map(off_perch);
        let reached =
            start.and_then(|start| mesh.locate_among(below.at, |it| islands.leads_to(start.triangle, it)));
        let spot = reached.into_iter().chain([below]).find(|spot| flat(spot.at - at).length() <= leeway)?;
        Some(mesh.slide(spot, aside, access.with_doors_shut()).at)
    }

    /// Where the goal cannot be reached, the path ends at the nearest point that can.
    /// `is_airborne` says whether the target that it chases has nothing under its feet.
    pub(crate) fn plan(
        &mut self,
        request: PathRequest,
        is_airborne: impl FnOnce() -> bool,
        path: &mut Path,
    ) -> Planned {
        if self.view.has_server {
            let Some(server) = self.consult_server(1) else { return Planned::Deferred };
            path.clear();
            server.find_route(request.from.at, request.to, request.access.layers, path);
            return Planned::Routed;
        }
        let islands = self.islands(request.access);
        if let Some((mesh, islands)) = self.view.mesh_under(request.from).zip(islands) {
            let goal = self.pathfinder.locate_goal(&request, mesh, is_airborne);
            let reachable = goal.filter(|goal| islands.leads_to(request.from.triangle, goal.triangle));
            let planned = self.pathfinder.plan(request, reachable, (mesh, &islands), &mut self.budget, path);
            if reachable.is_none() && planned != Planned::Deferred {
                let is_blocked = goal
                    .is_some_and(|goal| self.leads_to(request.from, goal, request.access.without_solids()));
                path.end = if is_blocked { PathEnd::Blocked } else { PathEnd::Short };
            }
            return planned;
        }
        path.clear();
        path.push(Waypoint::off_mesh(request.to, false));
        Planned::Straight
    }
}
