//! Changes a navmesh in place. Each change costs what it touches, and leaves the rest as it was numbered.

use super::motion::GroundMotion;
use super::parts::{Journal, JumpId, Link, LinkId, LinkKey, Move, PlacedObstacle, RegionId, Tolerances};
use super::patch::Patch;
use super::slots::Slots;
use super::source::{LinkSource, MeshSource};
use super::triangles::NavMesh;
use super::{bargains, carving, links, regions, seams, wiring};
use crate::base::math::Bounds;
use crate::world::nav::obstacles::{Barriers, Obstacle, ObstacleId};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;

/// A walker who has missed more revisions than this plans again, wherever they were.
const REVISIONS_KEPT: usize = 16;
/// Beyond this many places, a revision is remembered by the box round them all.
const MOST_AREAS: usize = 16;
/// Regions move as one if they stay within this many metres of that.
const SAME_MOTION: f32 = 2e-3;
/// No bake is taken to keep further from walls than this, in metres.
const MOST_CLEARANCE: f32 = 5.0;

/// Changes that take effect together.
#[derive(Default)]
pub struct MeshEdit {
    removed: Vec<RegionId>,
    added: Vec<Patch>,
    added_ids: FxHashSet<RegionId>,
    placed: Vec<(RegionId, Affine3A)>,
    links: Vec<(LinkKey, Option<LinkSource>)>,
    obstacles: Vec<(ObstacleId, Option<Obstacle>)>,
}

impl MeshEdit {
    /// It takes the place of any region with its id.
    pub fn set_region(&mut self, patch: Patch) {
        self.remove_region(patch.region.id);
        self.added_ids.insert(patch.region.id);
        self.added.push(patch);
    }

    pub fn remove_region(&mut self, id: RegionId) {
        self.removed.push(id);
        if self.added_ids.remove(&id) {
            self.added.retain(|known| known.region.id != id);
        }
    }

    /// Shifts and turns it, with all that is on it. A region that changes its scale must be set again.
    pub fn move_region(&mut self, id: RegionId, transform: Affine3A) {
        self.placed.push((id, transform));
    }

    /// `None` removes it. To switch one off for a while, it is cheaper to give it no layers.
    pub fn set_link(&mut self, id: LinkId, link: Option<LinkSource>) {
        self.links.push((LinkKey::Placed(id), link));
    }

    pub(crate) fn set_jump(&mut self, id: JumpId, link: Option<LinkSource>) {
        self.links.push((LinkKey::Found(id), link));
    }

    /// `None` removes it.
    pub fn set_obstacle(&mut self, id: ObstacleId, obstacle: Option<Obstacle>) {
        self.obstacles.push((id, obstacle));
    }

    pub fn is_empty(&self) -> bool {
        self.removed.is_empty()
            && self.placed.is_empty()
            && self.links.is_empty()
            && self.obstacles.is_empty()
    }

    pub(crate) fn apply(self, mesh: &mut NavMesh) -> (Journal, GroundMotion) {
        let added = replace_regions(mesh, &self.removed, self.added);
        let motion = move_regions(mesh, &self.placed);
        seams::rejoin(mesh, &added, |a, b| a != b);
        let mut moved: Vec<u32> = motion.move_of.keys().copied().collect();
        moved.sort_unstable();
        seams::rejoin(mesh, &moved, |a, b| motion.move_of.get(&a) != motion.move_of.get(&b));
        place_obstacles(mesh, self.obstacles, &added, &motion);
        attach_links(mesh, self.links, &motion);
        let mut journal = std::mem::take(&mut mesh.journal);
        if !journal.triangles.is_empty() {
            for list in [&mut journal.triangles, &mut journal.portals] {
                list.sort();
                list.dedup();
            }
            bargains::survey(mesh);
            remember(mesh, std::mem::take(&mut journal.areas));
        }
        (journal, motion)
    }
}

impl NavMesh {
    pub fn empty(tolerances: Tolerances) -> Self {
        Self { tolerances, ..Self::default() }
    }

    /// Polygons with bad indices or coordinates are left out. Regions and links get their places as ids.
    pub fn build(source: &MeshSource) -> Self {
        let (mut mesh, mut edit) = (Self::empty(Tolerances::of(source)), MeshEdit::default());
        for (region, id) in source.regions.iter().zip(0..) {
            edit.added.push(Patch::build(RegionId(id), region, &mesh.tolerances));
        }
        edit.links.extend(
            source.links.iter().zip(0..).map(|(link, id)| (LinkKey::Placed(LinkId(id)), Some(*link))),
        );
        edit.apply(&mut mesh);
        wiring::group(&mut mesh.triangles, &mut mesh.portals);
        mesh.free_portals = Slots::default();
        mesh
    }
}

/// Returns the places of the new ones.
fn replace_regions(mesh: &mut NavMesh, removed: &[RegionId], added: Vec<Patch>) -> Vec<u32> {
    for id in removed {
        if let Some(slot) = mesh.region_slots.get(id).copied() {
            regions::remove(mesh, slot);
        }
    }
    let added: Vec<u32> = added.into_iter().map(|patch| regions::insert(mesh, patch)).collect();
    if !removed.is_empty() || !added.is_empty() {
        regions::index(mesh, true);
    }
    added
}

fn move_regions(mesh: &mut NavMesh, placed: &[(RegionId, Affine3A)]) -> GroundMotion {
    let mut ground = GroundMotion::default();
    for (id, transform) in placed {
        let Some(&slot) = mesh.region_slots.get(id) else { continue };
        let Some(region) =
            mesh.regions[slot as usize].as_mut().filter(|region| region.transform != *transform)
        else {
            continue;
        };
        let before = std::mem::replace(&mut region.transform, *transform);
        let bounds_before = region.tree.bounds();
        let own = Move::between(before, *transform, bounds_before);
        let agrees = |other: &Move| {
            let is_near = |point: &Vec3| other.carry(*point).distance(own.carry(*point)) <= SAME_MOTION;
            [bounds_before.min, bounds_before.max].iter().all(is_near)
        };
        let index = ground.moves.iter().position(agrees).unwrap_or_else(|| {
            ground.moves.push(own);
            ground.moves.len() - 1
        });
        ground.moves[index].bounds_before = ground.moves[index].bounds_before.union(bounds_before);
        ground.move_of.insert(slot, index);
        regions::carry(mesh, slot, &ground.moves[index]);
    }
    if !ground.is_still() {
        regions::index(mesh, false);
        ground.measure(mesh);
    }
    ground
}

fn place_obstacles(
    mesh: &mut NavMesh,
    mut changes: Vec<(ObstacleId, Option<Obstacle>)>,
    added: &[u32],
    ground: &GroundMotion,
) {
    let move_of = |region: Option<u32>| ground.move_of.get(&region?).copied();
    if !ground.is_still() || !added.is_empty() {
        for placed in mesh.obstacles.values_mut() {
            if let Some(index) = move_of(placed.region) {
                placed.obstacle.outline.carry(|point| ground.moves[index].carry(point));
            }
        }
        let disturbed = mesh.obstacles.iter().filter(|(_, placed)| {
            let has_shifted = |region| move_of(Some(region)) != move_of(placed.region);
            let mut is_disturbed =
                placed.triangles.iter().any(|whole| has_shifted(mesh.triangle(*whole).region));
            for_each_under(
                mesh,
                &placed.obstacle,
                |region| has_shifted(region) || added.contains(&region),
                |_| is_disturbed = true,
            );
            is_disturbed
        });
        changes.splice(0..0, disturbed.map(|(id, placed)| (*id, Some(placed.obstacle.clone()))));
    }
    let mut cut = Vec::new();
    for (id, obstacle) in changes {
        if let Some(old) = mesh.obstacles.remove(&id) {
            mesh.journal.areas.push(reach_of(mesh, &old));
            for whole in old.triangles {
                mesh.carvings.entry(whole).or_default().obstacles.retain(|other| *other != id);
                cut.push(whole);
            }
        }
        let Some(obstacle) = obstacle else { continue };
        let mut triangles = Vec::new();
        for_each_under(mesh, &obstacle, |_| true, |whole| triangles.push(whole));
        for whole in &triangles {
            mesh.carvings.entry(*whole).or_default().obstacles.push(id);
        }
        cut.extend(&triangles);
        let floor = mesh.likeliest_floor(obstacle.outline.centre(), f32::MAX, |_| true, |_| true);
        mesh.barriers_seen = mesh.barriers_seen | obstacle.barriers();
        let placed =
            PlacedObstacle { obstacle, triangles, region: floor.map(|floor| mesh.triangle(floor.0).region) };
        mesh.journal.areas.push(reach_of(mesh, &placed));
        mesh.obstacles.insert(id, placed);
    }
    cut.sort_unstable();
    cut.dedup();
    for whole in cut {
        carving::carve(mesh, whole);
    }
}

fn reach_of(mesh: &NavMesh, placed: &PlacedObstacle) -> Bounds {
    placed.obstacle.outline.reach(placed.region.map_or(0.0, |region| mesh.region(region).clearance))
}

/// Visits the regions' own triangles that it may cut, given each region's own clearance.
fn for_each_under(
    mesh: &NavMesh,
    obstacle: &Obstacle,
    accept_region: impl Fn(u32) -> bool,
    mut visit: impl FnMut(u32),
) {
    mesh.tree.for_each_overlapping(&obstacle.outline.reach(MOST_CLEARANCE), |slot| {
        if accept_region(slot) {
            let region = mesh.region(slot);
            let reach = obstacle.outline.reach(obstacle.margin(region.clearance));
            region.tree.for_each_overlapping(&reach, |index| visit(region.triangles.start + index));
        }
    });
}

fn attach_links(mesh: &mut NavMesh, changes: Vec<(LinkKey, Option<LinkSource>)>, ground: &GroundMotion) {
    let mut all = std::mem::take(&mut mesh.links);
    let (mut changed, edited) = (Vec::new(), condensed(mesh.journal.areas.clone()));
    let lost = std::mem::take(&mut mesh.journal.lost_jumps);
    if !lost.is_empty() || !ground.is_still() {
        all.retain(|key, link| {
            let LinkKey::Found(id) = key else { return true };
            let stays = !lost.iter().any(|run| run.contains(&id.triangle)) && carry_jump(mesh, link, ground);
            if !stays {
                links::detach(mesh, link);
            }
            stays
        });
    }
    for (id, source) in changes {
        match source {
            Some(source) => {
                all.entry(id)
                    .or_insert(Link { source, jumper: id.jumper(), anchor: None, barriers: Barriers::NONE })
                    .source = source;
                changed.push(id);
            }
            None => all.remove(&id).iter_mut().for_each(|link| links::detach(mesh, link)),
        }
    }
    changed.sort_unstable();
    let swept = ground.moves.iter().flat_map(|by| {
        let Bounds { min, max } = by.bounds_before;
        let corners = (0..8)
            .map(|bits: u8| Vec3::select([bits & 1 != 0, bits & 2 != 0, bits & 4 != 0].into(), min, max));
        [by.bounds_before, Bounds::around(corners.map(|corner| by.carry(corner)))]
    });
    let areas: Vec<Bounds> = edited.into_iter().chain(swept).collect();
    for (id, link) in &mut all {
        let around = Bounds::around([link.source.start, link.source.end])
            .grown(Vec3::splat(mesh.tolerances.link_radius));
        let is_loose = link.anchor.is_some() && links::portal_of(mesh, link).is_none();
        if is_loose || changed.binary_search(id).is_ok() || areas.iter().any(|area| area.overlaps(&around)) {
            links::attach(mesh, link);
        }
    }
    let barred = all.values().filter(|link| link.barriers != Barriers::NONE);
    mesh.barred_links = barred.filter_map(|link| Some((link.anchor?.1, link.barriers))).collect();
    mesh.links = all;
}

/// False if its two ends have gone different ways.
fn carry_jump(mesh: &NavMesh, link: &mut Link, ground: &GroundMotion) -> bool {
    let Some(portal) = links::portal_of(mesh, link).map(|index| mesh.portal(index)) else {
        return ground.is_still();
    };
    let [start, end] =
        [portal.from, portal.to].map(|triangle| ground.move_of.get(&mesh.triangle(triangle).region));
    if let Some(by) = start.map(|index| &ground.moves[*index]) {
        (link.source.start, link.source.end) = (by.carry(link.source.start), by.carry(link.source.end));
    }
    start == end
}

fn condensed(areas: Vec<Bounds>) -> Vec<Bounds> {
    if areas.len() <= MOST_AREAS { areas } else { vec![areas.into_iter().fold(Bounds::EMPTY, Bounds::union)] }
}

fn remember(mesh: &mut NavMesh, areas: Vec<Bounds>) {
    mesh.revision += 1;
    mesh.history.push_back(condensed(areas));
    if mesh.history.len() > REVISIONS_KEPT {
        mesh.history.pop_front();
    }
}
