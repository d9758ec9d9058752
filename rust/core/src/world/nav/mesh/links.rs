//! Joins links to the floor at their ends.

use super::parts::Link;
use super::triangles::{Crossing, NONE, NavMesh, NavPoint, Portal};
use super::wiring;
use crate::base::math::{Bounds, flat};
use crate::world::nav::obstacles::{Barriers, Obstacle, ObstacleKind};
use glam::Vec3;

/// A link whose end has moved this far, in metres, is no longer the one that a path meant.
const SAME_END: f32 = 0.5;

/// The portal at its start, while it has one.
pub(super) fn portal_of(mesh: &NavMesh, link: &Link) -> Option<u32> {
    let (triangle, ends) = link.anchor?;
    mesh.portals_of(triangle).find(|index| mesh.portal(*index).is_link() && mesh.portal(*index).ends == ends)
}

pub(super) fn detach(mesh: &mut NavMesh, link: &mut Link) {
    if let Some(index) = portal_of(mesh, link) {
        mesh.journal.areas.push(Bounds::around(mesh.portal(index).ends));
        wiring::remove_pair(mesh, index);
    }
    link.anchor = None;
}

/// A link that still joins the same triangles keeps its portals, so switching one disturbs no other way.
pub(super) fn attach(mesh: &mut NavMesh, link: &mut Link) {
    let source = link.source;
    let anchor = |point: Vec3| mesh.nearest_within(point, mesh.tolerances.link_radius);
    let (Some(start), Some(end)) = (anchor(source.start), anchor(source.end)) else {
        return detach(mesh, link);
    };
    let cost = start.at.distance(end.at) * source.travel_cost.max(0.0);
    let portal = |from: NavPoint, to: NavPoint, open| Portal {
        from: from.triangle,
        to: to.triangle,
        twin: NONE,
        ends: [from.at, to.at],
        crossing: Crossing::Link { layers: source.layers, cost, open },
        toll: source.enter_cost.max(0.0),
    };
    let pair = [portal(start, end, true), portal(end, start, source.two_way)];
    let crossed = mesh.obstacles.values().filter(|placed| bars(&placed.obstacle, [start.at, end.at]));
    let barriers = crossed.fold(Barriers::NONE, |all, placed| all | placed.obstacle.barriers());
    let joins_the_same =
        |index: &u32| (mesh.portal(*index).from, mesh.portal(*index).to) == (start.triangle, end.triangle);
    let mut has_changed = std::mem::replace(&mut link.barriers, barriers) != barriers;
    match portal_of(mesh, link).filter(joins_the_same) {
        Some(index) => {
            let indices = [index, mesh.portal(index).twin];
            for (index, new) in indices.into_iter().zip(pair) {
                let old = &mut mesh.portals[index as usize];
                has_changed |= !costs_the_same(old, &new);
                *old = Portal { twin: old.twin, ..new };
            }
            if has_changed {
                mesh.journal.portals.extend(indices);
                mesh.journal.triangles.extend([start.triangle, end.triangle]);
            }
        }
        None => {
            detach(mesh, link);
            wiring::add_pair(mesh, pair);
            has_changed = true;
        }
    }
    mesh.journal.areas.extend(has_changed.then(|| Bounds::around([start.at, end.at])));
    link.anchor = Some((start.triangle, [start.at, end.at]));
}

fn costs_the_same(a: &Portal, b: &Portal) -> bool {
    let terms = |portal: &Portal| match portal.crossing {
        Crossing::Link { layers, cost, open } => ((layers, open, portal.toll), cost),
        Crossing::Edge(_) => Default::default(),
    };
    terms(a).0 == terms(b).0 && (terms(a).1 - terms(b).1).abs() < SAME_END
}

/// A link may be there to jump a solid, so only what the game has marked shuts it.
fn bars(obstacle: &Obstacle, [from, to]: [Vec3; 2]) -> bool {
    let reach = obstacle.outline.reach(0.0);
    if !matches!(obstacle.kind, ObstacleKind::Wall | ObstacleKind::Door(_))
        || !reach.overlaps(&Bounds::around([from, to]))
    {
        return false;
    }
    let mut within = [0.0_f32, 1.0];
    let heights = [[from.y - reach.max.y, to.y - reach.max.y], [reach.min.y - from.y, reach.min.y - to.y]];
    let sides =
        obstacle.outline.sides(0.0).into_iter().map(|side| [from, to].map(|end| side.distance(flat(end))));
    for [start, end] in sides.chain(heights) {
        match (start > 0.0, end > 0.0) {
            (true, true) => return false,
            (true, false) => within[0] = within[0].max(start / (start - end)),
            (false, true) => within[1] = within[1].min(start / (start - end)),
            (false, false) => {}
        }
    }
    within[0] <= within[1]
}

impl NavMesh {
    /// The portals of links that lead from about here to about there, open or not.
    pub(crate) fn links_between(&self, ends: [Vec3; 2]) -> impl Iterator<Item = &Portal> {
        let is_near =
            move |own: &[Vec3; 2]| own.iter().zip(ends).all(|(own, end)| own.distance(end) < SAME_END);
        let near = self.links.values().filter(move |link| {
            link.anchor.is_some_and(|(_, [start, end])| is_near(&[start, end]) || is_near(&[end, start]))
        });
        let portals = near.filter_map(|link| portal_of(self, link)).map(|index| self.portal(index));
        portals
            .flat_map(|portal| [portal, self.portal(portal.twin)])
            .filter(move |portal| is_near(&portal.ends))
    }
}
