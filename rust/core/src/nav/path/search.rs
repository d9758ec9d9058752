//! A search outward from a goal, over portals. It can stop and go on in a later tick.

use super::funnel;
use super::waypoints::Path;
use super::window::Window;
use crate::math::{Cheapest, flat};
use crate::nav::mesh::{Crossing, NONE, NavMesh, NavPoint, Portal};
use glam::{Vec2, Vec3};
use std::collections::BinaryHeap;

/// A portal of more metres than this may be best reached by different ways at its two ends.
const LONG_PORTAL: f32 = 2.0;
/// A way replaces another only below this share of its cost, or near ties would spread for ever.
const WORTHWHILE: f32 = 0.99;
/// The shares of the way along a long portal at which its two ends are priced.
const NEAR_RIGHT_END: f32 = 0.1;
const NEAR_LEFT_END: f32 = 0.9;

/// One way from a portal to the goal.
#[derive(Clone, Copy)]
struct Way {
    window: Window,
    portal: u32,
    /// The way that it goes on by.
    next: u32,
}

/// The best ways from near each end of a portal.
#[derive(Clone, Copy, Default)]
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
    number: u32,
    goal: NavPoint,
    layers: u32,
    /// The one walker that the search is steered towards, if it serves only one.
    walker: Option<NavPoint>,
}

impl Default for Search {
    fn default() -> Self {
        let goal = NavPoint { triangle: NONE, at: Vec3::ZERO };
        Self {
            ways: Vec::new(),
            labels: Vec::new(),
            open: BinaryHeap::new(),
            number: 0,
            goal,
            layers: 0,
            walker: None,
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

    pub fn start(&mut self, mesh: &NavMesh, goal: NavPoint, layers: u32, walker: Option<NavPoint>) {
        self.labels.resize(mesh.portals().len(), Label::default());
        self.ways.clear();
        self.ways.reserve(mesh.portals().len() * 2);
        self.open.clear();
        self.number += 1;
        (self.goal, self.layers, self.walker) = (goal, layers, walker);
        let rate = mesh.triangle(goal.triangle).travel_cost;
        let at = flat(goal.at);
        self.offer_entries(
            mesh,
            goal.triangle,
            NONE,
            |entry| Window::open(at, 0.0, rate, entry),
            |from| from.distance(at) * rate,
        );
    }

    /// The cost up to which the search is complete.
    pub fn frontier(&self) -> f32 {
        self.open.peek().map_or(f32::INFINITY, |top| top.cost())
    }

    /// Settles up to `most` portals, and returns how many.
    pub fn advance(&mut self, mesh: &NavMesh, most: u32) -> u32 {
        let mut settled = 0;
        while settled < most
            && let Some(top) = self.open.pop()
        {
            let way = self.ways[top.index() as usize];
            if !self.labels[way.portal as usize].ways.contains(&top.index()) {
                continue;
            }
            settled += 1;
            if self.walker.is_some_and(|walker| walker.triangle == mesh.portal(way.portal).from) {
                self.open.clear();
                break;
            }
            self.expand(mesh, top.index(), way);
        }
        settled
    }

    fn expand(&mut self, mesh: &NavMesh, index: u32, way: Way) {
        let (window, portal) = (way.window, mesh.portal(way.portal));
        let opening = mouth(portal);
        let rate = mesh.triangle(portal.from).travel_cost;
        let onward =
            |entry| if portal.is_link() { window.reaimed(entry) } else { window.narrowed(opening, entry) };
        if rate == window.rate() {
            self.offer_entries(mesh, portal.from, index, onward, |from| window.cost_from(opening, from));
        } else {
            // Costs change at this portal, so straight lines are measured afresh from it.
            let pivot = opening[0].midpoint(opening[1]);
            let cost = window.cost_from(opening, pivot);
            self.offer_entries(
                mesh,
                portal.from,
                index,
                |entry| Window::open(pivot, cost, rate, entry),
                |from| cost + from.distance(pivot) * rate,
            );
        }
    }

    /// Labels every portal that leads into `triangle`, for walkers who then go on by the way `next`.
    fn offer_entries(
        &mut self,
        mesh: &NavMesh,
        triangle: u32,
        next: u32,
        window_at: impl Fn([Vec2; 2]) -> Window,
        cost_from: impl Fn(Vec2) -> f32,
    ) {
        let leaves_by = self.ways.get(next as usize).map(|way| way.portal);
        for exit in mesh.portals_of(triangle).filter(|exit| Some(*exit) != leaves_by) {
            let portal = mesh.portal(exit).twin;
            let entry = mesh.portal(portal);
            if !mesh.is_passable(entry, self.layers) {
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
        let cost_at = |fraction| way.window.cost_from(opening, opening[0].lerp(opening[1], fraction));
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
            let priority = match self.walker {
                Some(walker) => way.window.cost_through(opening, flat(walker.at)),
                None => way.window.least_cost(opening),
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
        if from.triangle == self.goal.triangle {
            return Some((NONE, from.at.distance(self.goal.at)));
        }
        let labels = mesh.portals_of(from.triangle).filter_map(|portal| self.label(portal));
        let priced = labels.flat_map(|label| label.ways).filter_map(|index| {
            let way = self.ways.get(index as usize)?;
            Some((index, way.window.cost_from(mouth(mesh.portal(way.portal)), flat(from.at))))
        });
        priced.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Writes the first corners of the way from a spot. False if the search has not reached it.
    pub fn write_route(&self, mesh: &NavMesh, from: NavPoint, most_corners: usize, path: &mut Path) -> bool {
        let Some((first, cost)) = self.way_from(mesh, from) else { return false };
        path.clear();
        let step = |way: u32| (self.ways[way as usize].portal, self.ways[way as usize].next);
        let corridor = funnel::Corridor { mesh, layers: self.layers, goal: self.goal, step };
        if !corridor.pull_taut(from, first, most_corners, path) {
            path.length_beyond = (cost - path.length_from(from.at)).max(0.01);
        }
        true
    }
}
