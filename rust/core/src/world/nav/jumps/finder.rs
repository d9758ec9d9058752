//! Keeps the jumps of a map up to date for each kind of jumper on it, a little in each tick.

use super::arc::JumpArc;
use super::jumper::Jumper;
use super::trial::{LEAST_SPAN, Trial};
use crate::base::math::{Bounds, flat};
use crate::world::nav::mesh::{Brink, JumpId, LinkSource, MeshEdit, NavMesh};
use crate::world::rays::Rays;
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

const MOST_KINDS: usize = u16::BITS as usize;
/// Questions to physics in a tick: for a new kind, while there is new ground, and on the endless round that notices
/// what has changed unannounced.
const FIRST_BUDGET: i32 = 4000;
const BUDGET: i32 = 400;
const ROUND_BUDGET: i32 = 16;
// In ticks.
/// A kind that nobody has asked for rests, and may lose its place.
const UNWANTED_TICKS: u32 = 120;
/// New ground is looked at a second time, since colliders may come after their navmesh.
const SECOND_LOOK: u32 = 20;
/// A jump that has been found blocked is tried again after these.
const RETRIES: [u32; 4] = [30, 120, 360, 900];
/// Ground that has moved counts as still after this.
const SETTLING_TICKS: u32 = 10;
/// A look at a jump serves all who take it in this time.
const TRUSTED_TICKS: u32 = 15;
/// Beyond this many places that await a look, all of the map does.
const MOST_AREAS: usize = 256;
/// A jump costs as much as so many times its length on foot, and so many metres more.
const TRAVEL_COST: f32 = 1.5;
const ENTER_COST: f32 = 2.0;
/// A bake may stop this much further from an edge than its radius says, in metres.
const BAKE_ERROR: f32 = 0.5;

const EVERYWHERE: Bounds = Bounds { min: Vec3::MIN, max: Vec3::MAX };

struct Kind {
    jumper: Jumper,
    /// The tick in which one of them last asked, and where that one was.
    wanted: (u32, Vec3),
    /// Each with the tick in which it is due.
    areas: Vec<(u32, Bounds)>,
    /// The triangles to look at, the last one first, and the next place on that one.
    queue: Vec<u32>,
    next_brink: u32,
    is_on_round: bool,
    credit: i32,
}

#[derive(Default)]
pub(crate) struct JumpFinder {
    kinds: Vec<Kind>,
    tick: u32,
    /// By region, the tick of its last move.
    moving: FxHashMap<u32, u32>,
    checked: FxHashMap<([IVec3; 2], u16), Option<JumpArc>>,
    blocked: Vec<([Vec3; 2], u16)>,
}

impl JumpFinder {
    /// The bit of the jumps that this one may take. It has to ask again now and then.
    pub fn admit(&mut self, jumper: Jumper, at: Vec3) -> u16 {
        let known = self.kinds.iter().position(|kind| kind.jumper == jumper);
        let index = known
            .or_else(|| self.add(jumper))
            .or_else(|| self.kinds.iter().position(|kind| jumper.can_make_jumps_of(&kind.jumper)));
        index.map_or(0, |index| {
            self.kinds[index].wanted = (self.tick, at);
            1 << index
        })
    }

    fn add(&mut self, jumper: Jumper) -> Option<usize> {
        let mut kind = Kind {
            jumper,
            wanted: (self.tick, Vec3::ZERO),
            areas: Vec::new(),
            queue: Vec::new(),
            next_brink: 0,
            is_on_round: false,
            credit: 0,
        };
        kind.start_over(self.tick);
        // The new kind's look at the map replaces the jumps of the old one.
        let unwanted = self.kinds.iter().position(|kind| !kind.is_wanted(self.tick));
        match unwanted.filter(|_| self.kinds.len() >= MOST_KINDS / 2) {
            Some(index) => self.kinds[index] = kind,
            None => {
                return (self.kinds.len() < MOST_KINDS)
                    .then(|| self.kinds.push(kind))
                    .map(|()| self.kinds.len() - 1);
            }
        }
        unwanted
    }

    pub fn forget_mesh(&mut self) {
        self.kinds.iter_mut().for_each(|kind| kind.start_over(self.tick));
        (self.moving, self.checked, self.blocked) = Default::default();
    }

    /// For the places where regions have come or gone, and the regions that have moved.
    pub fn follow_edit(&mut self, ground: &[Bounds], moved: impl Iterator<Item = u32>) {
        if !self.kinds.is_empty() {
            ground.iter().for_each(|area| self.look_at(*area, &[0, SECOND_LOOK]));
            self.moving.extend(moved.map(|region| (region, self.tick)));
        }
    }

    fn look_at(&mut self, area: Bounds, delays: &[u32]) {
        for kind in &mut self.kinds {
            let area = area.grown(reach(&kind.jumper, BAKE_ERROR));
            kind.areas.extend(delays.iter().map(|delay| (self.tick + delay, area)));
            if kind.areas.len() > MOST_AREAS {
                kind.areas = vec![(self.tick, EVERYWHERE)];
            }
        }
    }

    /// The flight between the ends of a jump of this kind, unless something has come in its way.
    pub fn confirm(&mut self, ends: [Vec3; 2], kind: u16, rays: &mut dyn Rays) -> Option<JumpArc> {
        let jumper = self.kinds.get(kind.trailing_zeros() as usize)?.jumper;
        *self.checked.entry((ends.map(|end| (end * 32.0).as_ivec3()), kind)).or_insert_with(|| {
            let [there, _] = Trial { jumper, rays, cost: 0 }.flights(ends);
            self.blocked.extend(there.is_none().then_some((ends, kind)));
            there
        })
    }

    /// Call once a tick. `None` if no jump has changed.
    pub fn advance(&mut self, mesh: Option<&NavMesh>, rays: &mut dyn Rays) -> Option<MeshEdit> {
        (!self.kinds.is_empty()).then(|| self.tick += 1)?;
        let (mesh, tick, mut edit) = (mesh?, self.tick, MeshEdit::default());
        if tick.is_multiple_of(TRUSTED_TICKS) {
            self.checked.clear();
        }
        for (ends, kind) in std::mem::take(&mut self.blocked) {
            mesh.jumps_between(ends, kind).for_each(|id| edit.set_jump(id, None));
            self.look_at(Bounds::around(ends), &RETRIES);
        }
        let settled: Vec<_> = self.moving.extract_if(|_, moved| tick > *moved + SETTLING_TICKS).collect();
        settled
            .iter()
            .filter_map(|(region, _)| mesh.bounds_of_region(*region))
            .for_each(|area| self.look_at(area, &[0]));

        let wanted = self.kinds.iter().filter(|kind| kind.is_wanted(tick)).count() as i32;
        for (kind, index) in self.kinds.iter_mut().zip(0..).filter(|kind| kind.0.is_wanted(tick)) {
            kind.fill_queue(mesh, tick);
            kind.credit += if kind.is_on_round { ROUND_BUDGET } else { BUDGET } / wanted;
            let mut trial = Trial { jumper: kind.jumper, rays, cost: 0 };
            while kind.credit > 0
                && let Some((triangle, place)) = kind.next_place(mesh)
            {
                let brink = mesh.brink(triangle, place);
                let found =
                    brink.map(|brink| find(mesh, &brink, &self.moving, &mut trial)).unwrap_or_default();
                for (link, number) in found.into_iter().zip(0..) {
                    let id = JumpId { triangle, place, number, kind: 1 << index };
                    if !mesh.has_jump(id, link.map(|link| link.0)) {
                        edit.set_jump(id, link.map(|link| link.0));
                    }
                }
                kind.credit -= 1 + std::mem::take(&mut trial.cost) as i32;
            }
            kind.credit = kind.credit.min(0);
        }
        Some(edit).filter(|edit| !edit.is_empty())
    }
}

impl Kind {
    fn is_wanted(&self, tick: u32) -> bool {
        tick <= self.wanted.0 + UNWANTED_TICKS
    }

    fn start_over(&mut self, tick: u32) {
        (self.areas, self.queue) = (vec![(tick, EVERYWHERE), (tick + SECOND_LOOK, EVERYWHERE)], Vec::new());
        self.credit = FIRST_BUDGET;
    }

    fn fill_queue(&mut self, mesh: &NavMesh, tick: u32) {
        // Starting again for each new area would never get to the far ones.
        if !self.queue.is_empty() && !self.is_on_round {
            return;
        }
        let mut due: Vec<_> = self.areas.extract_if(.., |area| area.0 <= tick).map(|area| area.1).collect();
        if !due.is_empty() || self.queue.is_empty() {
            let is_on_round = due.is_empty();
            due.extend(is_on_round.then_some(EVERYWHERE));
            self.queue = due.iter().flat_map(|area| mesh.rim_triangles_in(area)).collect();
            let distance =
                |triangle: u32| mesh.triangle(triangle).centre().distance_squared(flat(self.wanted.1));
            self.queue
                .sort_by_cached_key(|triangle| std::cmp::Reverse((distance(*triangle).to_bits(), *triangle)));
            self.queue.dedup();
            (self.next_brink, self.is_on_round) = (0, is_on_round);
        }
    }

    fn next_place(&mut self, mesh: &NavMesh) -> Option<(u32, u32)> {
        while self.next_brink >= mesh.brink_count(*self.queue.last()?) {
            self.queue.pop();
            self.next_brink = 0;
        }
        self.next_brink += 1;
        Some((*self.queue.last()?, self.next_brink - 1))
    }
}

/// How far a landing can be from its take-off, on a navmesh that keeps this far from edges.
fn reach(jumper: &Jumper, clearance: f32) -> Vec3 {
    let across = jumper.distance.max(LEAST_SPAN).max(jumper.radius) + (clearance + BAKE_ERROR) * 2.0;
    Vec3::new(across, jumper.drop + BAKE_ERROR, across)
}

/// One for each floor below or beyond this place.
fn find(
    mesh: &NavMesh,
    brink: &Brink,
    moving: &FxHashMap<u32, u32>,
    trial: &mut Trial,
) -> [Option<(LinkSource, JumpArc)>; Brink::MOST_LANDINGS] {
    let clear_of_edge = brink.clearance + BAKE_ERROR + trial.jumper.radius;
    let holds_still = |region| {
        region == brink.region || !moving.contains_key(&region) && !moving.contains_key(&brink.region)
    };
    let (landings, looked_at) =
        mesh.landings(brink, clear_of_edge, reach(&trial.jumper, brink.clearance), holds_still);
    trial.cost += 1 + looked_at / 8;
    landings.map(|landing| {
        let mut ends = [brink.spot.at, landing?];
        let [there, back] = trial.flights(ends);
        if there.is_none() {
            ends.reverse();
        }
        let plain = LinkSource::new(ends[0], ends[1], there.is_some() && back.is_some());
        Some((
            LinkSource { layers: u32::MAX, travel_cost: TRAVEL_COST, enter_cost: ENTER_COST, ..plain },
            there.or(back)?,
        ))
    })
}

/// All within `radius` metres, found at once, each with whether it can also be made the other way.
pub fn jumps_near(
    mesh: &NavMesh,
    jumper: Jumper,
    at: Vec3,
    radius: f32,
    rays: &mut dyn Rays,
) -> Vec<(JumpArc, bool)> {
    let (mut trial, moving) = (Trial { jumper, rays, cost: 0 }, FxHashMap::default());
    let triangles = mesh.rim_triangles_in(&Bounds::around([at]).grown(Vec3::splat(radius)));
    let brinks = triangles.iter().flat_map(|triangle| {
        (0..mesh.brink_count(*triangle)).filter_map(|place| mesh.brink(*triangle, place))
    });
    let near = brinks.filter(|brink| brink.spot.at.distance(at) <= radius);
    near.flat_map(|brink| find(mesh, &brink, &moving, &mut trial))
        .flatten()
        .map(|(link, arc)| (arc, link.two_way))
        .collect()
}
