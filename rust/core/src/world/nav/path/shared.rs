//! One search for each popular target, which all who chase it read their paths from.

use super::clusters::is_large;
use super::funnel::Heading;
use super::search::Search;
use super::waypoints::Path;
use crate::base::ids::ActorId;
use crate::world::nav::mesh::{GroundMotion, Islands, Journal, NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU32, Ordering};

/// Each takes memory for the whole mesh, so their number is bounded.
const MOST_SEARCHES: usize = 8;
/// On a large mesh a search for each walker costs far more. There are then up to this many, for as long as they have
/// no more portals than this between them.
const MOST_ON_A_LARGE_MESH: usize = 64;
const MOST_PORTALS: usize = 8 << 20;
/// Requests within one census that make a search of the whole map cheaper than one each.
const POPULAR: u32 = 8;
const CENSUS_TICKS: u32 = 60;
/// How far the target strays before the search starts again, in metres.
const STALE_DISTANCE: f32 = 0.75;
/// A walker asks again long before it has passed this many corners.
const CORNERS: usize = 4;
/// A search goes this much further than the farthest walker, who may fall behind. In metres.
const FRONTIER_MARGIN: f32 = 20.0;
/// A search that nobody reads for this many censuses is dropped.
const IDLE_CENSUSES: u32 = 3;
/// A search serves a walker if its goal is off by no more than this share of the path's cost.
const GOAL_ERROR_SHARE: f32 = 0.5;

/// A goal that the ground takes further in one tick, in metres, has nothing to do with its search.
const GROUND_JUMP: f32 = 2.0;

struct Shared {
    target: ActorId,
    access: Access,
    /// Serves the far walkers while `fresh` is still on its way out to them.
    finished: Option<Search>,
    /// The cost up to which that was complete, which a repair brings it back to.
    finished_reach: f32,
    fresh: Search,
    fresh_is_running: bool,
    goal: NavPoint,
    /// The ground under the goal has moved since `fresh` was started.
    has_drifted: bool,
    /// The farthest walker of this census and of the last.
    farthest: [f32; 2],
    used: bool,
    /// The highest cost that a heading has been read at in this tick, rounded up. Any thread may raise it.
    read_at: AtomicU32,
    gives_headings: bool,
}

#[derive(Default)]
pub(crate) struct SharedSearches {
    searches: Vec<Shared>,
    requests: FxHashMap<(ActorId, Access, u32), u32>,
    spare: Vec<Search>,
    ticks: u32,
}

pub(crate) enum Answer {
    Written,
    NotYet,
    NotShared,
}

impl SharedSearches {
    pub fn clear(&mut self) {
        self.retire(|_| true);
        self.requests.clear();
        self.ticks = 0;
    }

    fn retire(&mut self, unwanted: impl Fn(&Shared) -> bool) {
        for shared in self.searches.extract_if(.., |shared| unwanted(shared)) {
            self.spare.extend(shared.finished.into_iter().chain([shared.fresh]));
        }
    }

    /// Brings the searches up to date with the edit that was made since revision `since`.
    pub fn repair(&mut self, mesh: &NavMesh, since: u32, changes: &Journal, ground: &GroundMotion) {
        for shared in &mut self.searches {
            let keeps = |search: &mut Search| {
                let goal = search.goal();
                let carried =
                    ground.carry_on(mesh, goal.triangle).map_or(goal.at, |carried| carried(goal.at));
                search.carry_goal(carried);
                mesh.has_kept(goal.triangle, since)
                    && carried.distance(goal.at) < GROUND_JUMP
                    && (changes.triangles.is_empty() || search.repair(mesh, changes))
            };
            self.spare.extend(shared.finished.take_if(|search| !keeps(search)));
            shared.fresh_is_running = shared.fresh_is_running && keeps(&mut shared.fresh);
            if !mesh.has_kept(shared.goal.triangle, since) {
                shared.goal = mesh.locate(shared.goal.at, shared.access).unwrap_or(shared.goal);
            } else if let Some(carried) = ground.carry_on(mesh, shared.goal.triangle) {
                (shared.goal.at, shared.has_drifted) = (carried(shared.goal.at), true);
            }
        }
        self.retire(|shared| !mesh.triangle(shared.goal.triangle).admits(shared.access));
    }

    /// Spends up to `budget` on the searches, and returns how many it started.
    pub fn advance(&mut self, mesh: &NavMesh, budget: u32) -> u32 {
        self.ticks += 1;
        if self.ticks.is_multiple_of(CENSUS_TICKS) {
            self.requests.clear();
        }
        if self.ticks.is_multiple_of(CENSUS_TICKS * IDLE_CENSUSES) {
            self.retire(|shared| !shared.used);
            for shared in &mut self.searches {
                (shared.used, shared.farthest) = (false, [0.0, shared.farthest[0]]);
            }
        }
        let share = budget / self.searches.len().clamp(1, MOST_SEARCHES) as u32;
        let mut started = 0;
        for shared in &mut self.searches {
            if let cost @ 1.. = std::mem::take(shared.read_at.get_mut()) {
                (shared.used, shared.gives_headings) = (true, true);
                shared.farthest[0] = shared.farthest[0].max(cost as f32);
            }
            let repair = |finished: &mut Search| finished.advance_to(mesh, share, shared.finished_reach);
            let share = share - shared.finished.as_mut().map_or(0, repair);
            let complete =
                shared.fresh.frontier() > shared.farthest[0].max(shared.farthest[1]) + FRONTIER_MARGIN;
            if complete
                && shared.fresh_is_running
                && (shared.has_drifted || shared.fresh.goal().at.distance(shared.goal.at) > STALE_DISTANCE)
            {
                shared.finished_reach = shared.fresh.frontier().next_down();
                let next = shared.finished.take().or_else(|| self.spare.pop()).unwrap_or_default();
                shared.finished = Some(std::mem::replace(&mut shared.fresh, next));
                shared.fresh_is_running = false;
            } else if complete && shared.fresh_is_running {
                continue;
            }
            if !std::mem::replace(&mut shared.fresh_is_running, true) {
                shared.fresh.start(mesh, shared.goal, shared.access, None);
                shared.has_drifted = false;
                started += 1;
            }
            shared.fresh.advance(mesh, share);
        }
        started
    }

    /// `current` says that `goal` is where the target is now, not where it is remembered.
    pub fn path(
        &mut self,
        mesh: &NavMesh,
        islands: &Islands,
        (target, current): (ActorId, bool),
        [from, goal]: [NavPoint; 2],
        path: &mut Path,
    ) -> Answer {
        let (access, island) = (islands.access, islands.of(goal.triangle));
        let serves = |shared: &&mut Shared| {
            (shared.target, shared.access) == (target, access) && islands.of(shared.goal.triangle) == island
        };
        let Some(shared) = self.searches.iter_mut().find(serves) else {
            self.count_request(mesh, (target, access, island), goal);
            return Answer::NotShared;
        };
        if current {
            shared.goal = goal;
        }
        let fresh_cost =
            shared.fresh_is_running.then(|| shared.fresh.way_from(mesh, from)).flatten().map(|way| way.1);
        let finished_cost =
            shared.finished.as_ref().and_then(|search| search.way_from(mesh, from)).map(|way| way.1);
        let (search, cost) = match (fresh_cost, finished_cost, &shared.finished) {
            (Some(cost), ..) if cost <= shared.fresh.frontier() => (&shared.fresh, cost),
            // In mid-repair, a way that may not be the best is only for someone who has none.
            (_, Some(cost), Some(finished))
                if cost.min(shared.finished_reach) <= finished.frontier() || path.ahead().is_empty() =>
            {
                (finished, cost)
            }
            _ if !current && shared.goal.at.distance(goal.at) > STALE_DISTANCE => return Answer::NotShared,
            _ => {
                shared.used = true;
                shared.farthest[0] = shared.farthest[0].max(shared.fresh.frontier().min(f32::MAX));
                let exhausted = shared.fresh_is_running && shared.fresh.frontier().is_infinite();
                return if exhausted { Answer::NotShared } else { Answer::NotYet };
            }
        };
        // From far away, a path to about the right place starts out the same.
        let error = search.goal().at.distance(goal.at);
        let close_enough = error <= STALE_DISTANCE.max(cost * GOAL_ERROR_SHARE)
            && (current || mesh.is_straight_walk(search.goal(), goal, access));
        shared.used |= current || close_enough;
        shared.farthest[0] = shared.farthest[0].max(cost);
        if close_enough && search.write_route(mesh, from, CORNERS, path) {
            path.length_beyond = path.length_beyond.max(error).max(0.01);
            return Answer::Written;
        }
        Answer::NotShared
    }

    /// As [`Self::path`], for any thread. `None` if no search is ready to lead from there to about `goal`.
    pub fn heading(
        &self,
        mesh: &NavMesh,
        target: ActorId,
        access: Access,
        from: NavPoint,
        goal: Vec3,
    ) -> Option<Heading> {
        self.searches.iter().filter(|shared| (shared.target, shared.access) == (target, access)).find_map(
            |shared| {
                let fresh = Some(&shared.fresh).filter(|_| shared.fresh_is_running);
                let fresh = fresh.and_then(|search| {
                    Some((search, search.way_from(mesh, from).filter(|way| way.1 <= search.frontier())?))
                });
                let (search, way) = fresh.or_else(|| {
                    shared.finished.as_ref().and_then(|search| Some((search, search.way_from(mesh, from)?)))
                })?;
                let error = search.goal().at.with_y(goal.y).distance(goal);
                (error <= STALE_DISTANCE.max(way.1 * GOAL_ERROR_SHARE)).then_some(())?;
                if shared.read_at.load(Ordering::Relaxed) <= way.1 as u32 {
                    shared.read_at.fetch_max((way.1 as u32).saturating_add(1), Ordering::Relaxed);
                }
                Some(search.heading(mesh, from, way))
            },
        )
    }

    /// Those who read headings cannot say where their target is now. `find` is given the last goal.
    pub fn follow_targets(&mut self, find: impl Fn(ActorId, Access, NavPoint) -> Option<NavPoint>) {
        for shared in self.searches.iter_mut().filter(|shared| shared.gives_headings) {
            shared.goal = find(shared.target, shared.access, shared.goal).unwrap_or(shared.goal);
        }
    }

    fn count_request(&mut self, mesh: &NavMesh, key: (ActorId, Access, u32), goal: NavPoint) {
        let requests = self.requests.entry(key).or_default();
        *requests += 1;
        let most = if is_large(mesh) {
            (MOST_PORTALS / mesh.portals().len().max(1)).clamp(MOST_SEARCHES, MOST_ON_A_LARGE_MESH)
        } else {
            MOST_SEARCHES
        };
        if *requests >= POPULAR && self.searches.len() < most {
            let fresh = self.spare.pop().unwrap_or_default();
            let farthest = [0.0; 2];
            self.searches.push(Shared {
                target: key.0,
                access: key.1,
                finished: None,
                finished_reach: 0.0,
                has_drifted: false,
                fresh,
                fresh_is_running: false,
                goal,
                farthest,
                used: true,
                read_at: AtomicU32::new(0),
                gives_headings: false,
            });
        }
    }
}
