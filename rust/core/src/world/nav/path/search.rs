//! A search outward from a goal, over portals. It can stop and go on in a later tick.

use super::funnel::{Corridor, Heading, Way};
use super::waypoints::Path;
use super::window::Window;
use crate::base::math::{Cheapest, flat, nearest_on_segment};
use crate::world::nav::mesh::{Crossing, Journal, NONE, NavMesh, NavPoint, Portal, cost_bound};
use crate::world::nav::obstacles::Access;
use bytemuck::Zeroable;
use glam::{Vec2, Vec3};
use std::collections::BinaryHeap;

/// A portal of more metres than this may be best reached by different ways at its two ends.
const LONG_PORTAL: f32 = 2.0;
/// A way replaces another only below this share of its cost, or near ties would spread for ever.
const WORTHWHILE: f32 = 0.99;
/// The shares of the way along a long portal at which its two ends are priced.
const NEAR_RIGHT_END: f32 = 0.1;
const NEAR_LEFT_END: f32 = 0.9;
/// Repairs leave broken ways behind, and a search that has grown to this many starts again.
const MOST_WAYS_PER_PORTAL: usize = 6;
/// A repair looks at once beside this many of the ways that it has broken. The rest are work for later ticks, at so many
/// for the price of one portal.
const MENDED_AT_ONCE: usize = 2048;
const MENDED_PER_PORTAL: usize = 8;

/// From this many metres a walker that keeps no path looks at how to round its next corner.
const NEAR_CORNER: f32 = 1.5;

/// The best ways from near each end of a portal.
#[derive(Clone, Copy, Default, Zeroable)]
struct Label {
    ways: [u32; 2],
    costs: [f32; 2],
    /// Labels of earlier searches are stale, which saves clearing them.
    search: u32,
}

pub struct Search {
    ways: Vec<Way>,
    labels: Vec<Label>,
    open: BinaryHeap<Cheapest>,
    /// Portals whose ways a repair has broken, and from beside which it has yet to go on.
    broken: Vec<u32>,
    number: u32,
    goal: NavPoint,
    access: Access,
    /// The one walker that the search is steered towards, if it serves only one.
    walker: Option<NavPoint>,
    /// What the rest of the way to that walker costs at least, where costs are uneven.
    bound: Option<(f32, f32)>,
}

impl Default for Search {
    fn default() -> Self {
        let goal = NavPoint { triangle: NONE, at: Vec3::ZERO };
        Self {
            ways: Vec::new(),
            labels: Vec::new(),
            open: BinaryHeap::new(),
            broken: Vec::new(),
            number: 0,
            goal,
            access: 0.into(),
            walker: None,
            bound: None,
        }
    }
}

/// Where a portal is entered. A link is entered at a single point.
fn mouth(portal: &Portal) -> [Vec2; 2] {
    if portal.is_link() { [flat(portal.ends[0]); 2] } else { portal.flat_ends() }
}

impl Search {
    pub fn goal(&self) -> NavPoint {
        self.goal
    }

    pub fn start(
        &mut self,
        mesh: &NavMesh,
        goal: NavPoint,
        access: impl Into<Access>,
        walker: Option<NavPoint>,
    ) {
        let count = mesh.portals().len();
        if self.labels.len() < count {
            // Zeroed memory costs nothing until the search comes to it. The rest is room for edits.
            self.labels = bytemuck::zeroed_vec(count + count / 8);
        }
        self.broken.clear();
        self.ways.clear();
        self.ways.reserve(count * 2);
        self.open.clear();
        self.number += 1;
        (self.goal, self.access, self.walker) = (goal, access.into(), walker);
        self.bound = walker.and_then(|walker| cost_bound(mesh, walker.at));
        self.expand_goal(mesh);
    }

    fn expand_goal(&mut self, mesh: &NavMesh) {
        let (at, rate) = (flat(self.goal.at), mesh.triangle(self.goal.triangle).travel_cost);
        let window_at = |entry| Window::open(at, 0.0, rate, entry);
        self.offer_entries(mesh, self.goal.triangle, NONE, NONE, window_at, |from| from.distance(at) * rate);
    }

    pub(super) fn carry_goal(&mut self, to: Vec3) {
        self.goal.at = to;
    }

    /// After an edit of the mesh that has left the goal's triangle alone. It forgets only the ways that
    /// led through a change, and goes on from their neighbours. False if it has to start again instead.
    pub(crate) fn repair(&mut self, mesh: &NavMesh, changes: &Journal) -> bool {
        self.labels.resize(self.labels.len().max(mesh.portals().len()), Label::default());
        let beside = |triangle: &u32| {
            mesh.portals_of(*triangle).map(|portal| mesh.portal(portal).to).chain([*triangle])
        };
        let seeds = changes.triangles.iter().flat_map(beside).collect();
        if changes.portals.iter().any(|portal| self.label(*portal).is_some()) {
            let mut is_changed = vec![false; self.labels.len()];
            changes.portals.iter().for_each(|portal| is_changed[*portal as usize] = true);
            for index in 0..self.ways.len() {
                let Way { portal, next, .. } = self.ways[index];
                let leads_nowhere = || self.ways.get(next as usize).is_some_and(|next| next.portal == NONE);
                if portal != NONE && (is_changed[portal as usize] || leads_nowhere()) {
                    self.ways[index].portal = NONE;
                    let label = &mut self.labels[portal as usize];
                    for end in 0..2 {
                        if label.ways[end] == index as u32 {
                            (label.ways[end], label.costs[end]) = (NONE, f32::MAX);
                        }
                    }
                    self.broken.push(portal);
                }
            }
        }
        self.mend(mesh, seeds, MENDED_AT_ONCE);
        self.ways.len() < mesh.portals().len() * MOST_WAYS_PER_PORTAL
    }

    /// Goes on from the ways that are left at these triangles, and beside up to `most` of the broken ones.
    fn mend(&mut self, mesh: &NavMesh, mut seeds: Vec<u32>, most: usize) {
        let due = self.broken.drain(self.broken.len().saturating_sub(most)..);
        // A later edit may have taken the portal away.
        seeds.extend(due.map(|portal| mesh.portal(portal).to).filter(|triangle| *triangle != NONE));
        seeds.sort_unstable();
        seeds.dedup();
        for portal in seeds.iter().flat_map(|triangle| mesh.portals_of(*triangle)) {
            let [first, second] = self.label(portal).map_or([NONE; 2], |label| label.ways);
            for index in [first, if second == first { NONE } else { second }] {
                if let Some(way) = self.ways.get(index as usize) {
                    self.open.push(Cheapest::new(way.window.least_cost(mouth(mesh.portal(portal))), index));
                }
            }
        }
        if seeds.binary_search(&self.goal.triangle).is_ok() {
            self.expand_goal(mesh);
        }
    }

    /// The cost up to which the search is complete.
    pub fn frontier(&self) -> f32 {
        if self.broken.is_empty() { self.open.peek().map_or(f32::INFINITY, |top| top.cost()) } else { 0.0 }
    }

    /// Settles up to `most` portals, and returns how many.
    pub fn advance(&mut self, mesh: &NavMesh, most: u32) -> u32 {
        self.advance_to(mesh, most, f32::INFINITY)
    }

    /// As [`Self::advance`], but no further than this cost.
    pub(super) fn advance_to(&mut self, mesh: &NavMesh, most: u32, cost: f32) -> u32 {
        if !self.broken.is_empty() {
            self.mend(mesh, Vec::new(), (most as usize).saturating_mul(MENDED_PER_PORTAL));
            if !self.broken.is_empty() {
                return most;
            }
        }
        let cost_to_walker = |search: &Self| Some(search.way_from(mesh, search.walker?)?.1);
        let (mut settled, mut best) = (0, cost_to_walker(self).unwrap_or(cost));
        while settled < most
            && self.frontier() <= best
            && let Some(top) = self.open.pop()
        {
            let way = self.ways[top.index() as usize];
            if !self.labels.get(way.portal as usize).is_some_and(|label| label.ways.contains(&top.index())) {
                continue;
            }
            settled += 1;
            if self.walker.is_some_and(|walker| walker.triangle == mesh.portal(way.portal).from) {
                // On even ground the first way to reach it is the best.
                best = self.bound.and_then(|_| cost_to_walker(self)).unwrap_or(f32::MIN);
            }
            if top.cost() <= best {
                self.expand(mesh, top.index(), way);
            }
        }
        if self.walker.is_some() && self.frontier() > best {
            self.open.clear();
        }
        settled
    }

    fn expand(&mut self, mesh: &NavMesh, index: u32, way: Way) {
        let (window, portal) = (way.window, mesh.portal(way.portal));
        let opening = mouth(portal);
        let rate = mesh.triangle(portal.from).travel_cost;
        if rate == window.rate() {
            let onward = |entry| {
                if portal.is_link() { window.reaimed(entry) } else { window.narrowed(opening, entry) }
            };
            return self.offer_entries(mesh, portal.from, index, way.portal, onward, |from| {
                window.cost_from(opening, from)
            });
        }
        let onward = |entry| window.refracted(opening, entry, rate);
        // Stepping out onto a road and back again may pay.
        let unused = if rate < window.rate() { NONE } else { way.portal };
        self.offer_entries(mesh, portal.from, index, unused, onward, |from| {
            window.crossing(opening, from, rate).1
        });
    }

    /// Labels the portals that lead into `triangle`, but for the twin of `unused`, for walkers who then go
    /// on by the way `next`.
    fn offer_entries(
        &mut self,
        mesh: &NavMesh,
        triangle: u32,
        next: u32,
        unused: u32,
        window_at: impl Fn([Vec2; 2]) -> Window,
        cost_from: impl Fn(Vec2) -> f32,
    ) {
        for exit in mesh.portals_of(triangle).filter(|exit| *exit != unused) {
            let portal = mesh.portal(exit).twin;
            let entry = mesh.portal(portal);
            if !mesh.is_passable(entry, self.access) {
                continue;
            }
            let opening = mouth(entry);
            let window = match entry.crossing {
                Crossing::Edge(_) => window_at(opening),
                Crossing::Link { cost, .. } => {
                    let rate = mesh.triangle(entry.from).travel_cost;
                    Window::open(opening[0], cost_from(flat(entry.ends[1])) + cost, rate, opening)
                }
            }
            .with_toll(entry.toll);
            self.offer(Way { window, portal, next }, opening);
        }
    }

    #[inline]
    fn offer(&mut self, way: Way, opening: [Vec2; 2]) {
        // Rounding between very different rates can give a cost below 0, which would beat itself for ever.
        let cost_at =
            |fraction| way.window.cost_from(opening, opening[0].lerp(opening[1], fraction)).max(0.0);
        let is_long = opening[0].distance_squared(opening[1]) > LONG_PORTAL * LONG_PORTAL;
        let costs =
            if is_long { [cost_at(NEAR_RIGHT_END), cost_at(NEAR_LEFT_END)] } else { [cost_at(0.5); 2] };
        let (index, label) = (self.ways.len() as u32, &mut self.labels[way.portal as usize]);
        if label.search != self.number {
            *label = Label { ways: [NONE; 2], costs: [f32::MAX; 2], search: self.number };
        }
        for (end, cost) in costs.into_iter().enumerate() {
            if cost < label.costs[end] * WORTHWHILE {
                (label.ways[end], label.costs[end]) = (index, cost);
            }
        }
        if label.ways.contains(&index) {
            let priority = match (self.walker.map(|walker| flat(walker.at)), self.bound) {
                (Some(walker), None) => way.window.cost_through(opening, walker),
                (Some(walker), Some((rate, most))) => {
                    let distance = nearest_on_segment(opening[0], opening[1], walker).distance(walker);
                    way.window.least_cost(opening) + distance.min(most) * rate
                }
                (None, _) => way.window.least_cost(opening),
            };
            self.ways.push(way);
            self.open.push(Cheapest::new(priority, index));
        }
    }

    #[inline]
    fn label(&self, portal: u32) -> Option<&Label> {
        self.labels.get(portal as usize).filter(|label| label.search == self.number)
    }

    /// The best way out of a spot's triangle and its cost, as far as is known yet.
    pub fn way_from(&self, mesh: &NavMesh, from: NavPoint) -> Option<(u32, f32)> {
        let rate = mesh.triangle(from.triangle).travel_cost;
        let direct =
            (from.triangle == self.goal.triangle).then(|| (NONE, from.at.distance(self.goal.at) * rate));
        if direct.is_some() && cost_bound(mesh, from.at).is_none() {
            return direct;
        }
        let labels = mesh.portals_of(from.triangle).filter_map(|portal| self.label(portal));
        let priced = labels.flat_map(|label| label.ways).filter_map(|index| {
            let Way { window, portal, .. } = self.ways.get(index as usize)?;
            let (opening, at) = (mouth(mesh.portal(*portal)), flat(from.at));
            let cost = if window.rate() == rate {
                window.cost_from(opening, at)
            } else {
                window.crossing(opening, at, rate).1
            };
            Some((index, cost))
        });
        direct.into_iter().chain(priced).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// For a way that [`Self::way_from`] has given. Far from a corner it takes no walk along the way.
    pub(super) fn heading(&self, mesh: &NavMesh, from: NavPoint, (first, cost): (u32, f32)) -> Heading {
        let here = flat(from.at);
        let far_corner = self.ways.get(first as usize).and_then(|way| {
            let portal = mesh.portal(way.portal);
            let (corner, _) = way.window.last_corner(mouth(portal), here);
            let is_plain = !portal.is_link() && way.window.rate() == mesh.triangle(from.triangle).travel_cost;
            (is_plain && corner.distance(here) > NEAR_CORNER)
                .then(|| (corner, way.window.bend_at(corner, here)))
        });
        match far_corner {
            Some((corner, bend)) => Heading::Towards(corner, (cost - corner.distance(here)).max(0.0), bend),
            None => Corridor { mesh, access: self.access, goal: self.goal, ways: &self.ways }
                .heading(here, first, cost),
        }
    }

    /// Writes the first corners of the way from a spot. False if the search has not reached it.
    pub fn write_route(&self, mesh: &NavMesh, from: NavPoint, most_corners: usize, path: &mut Path) -> bool {
        let Some((first, cost)) = self.way_from(mesh, from) else { return false };
        path.clear();
        let corridor = Corridor { mesh, access: self.access, goal: self.goal, ways: &self.ways };
        if !corridor.pull_taut(from, first, most_corners, path) {
            path.length_beyond = (cost - path.length_from(from.at)).max(0.01);
        }
        true
    }
}
