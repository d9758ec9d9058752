//! Joins links to the floor at their ends.

use super::parts::{JumpId, Link, LinkKey};
use super::source::LinkSource;
use super::triangles::{Crossing, NONE, NavMesh, NavPoint, Portal};
use super::wiring;
use crate::base::math::{Bounds, flat};
use crate::world::nav::obstacles::Access;
use crate::world::nav::obstacles::{Barriers, Obstacle, ObstacleKind};
use glam::Vec3;

/// A link whose end has moved this far, in metres, is no longer the one that a path meant.
const SAME_END: f32 = 0.5;
/// A jump that was found has its ends on the mesh, and is the same while they stay within this many metres.
const JUMP_RADIUS: f32 = 0.1;

/// The portal at its start, while it has one.
pub(super) fn portal_of(mesh: &NavMesh, link: &Link) -> Option<u32> {
    let (triangle, ends) = link.anchor?;
    mesh.portals_of(triangle).find(|index| {
        let portal = mesh.portal(*index);
        portal.ends == ends && portal.is_link() && portal.jumper() == link.jumper
    })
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
    let (source, jumper) = (link.source, link.jumper);
    let anchor = |point: Vec3| {
        mesh.nearest_within(point, if jumper == 0 { mesh.tolerances.link_radius } else { JUMP_RADIUS })
    };
    let (Some(start), Some(end)) = (anchor(source.start), anchor(source.end)) else {
        return detach(mesh, link);
    };
    let cost = start.at.distance(end.at) * source.travel_cost.max(0.0);
    let portal = |from: NavPoint, to: NavPoint, open| Portal {
        from: from.triangle,
        to: to.triangle,
        twin: NONE,
        ends: [from.at, to.at],
        crossing: Crossing::Link { layers: source.layers, cost, open, jumper },
        toll: source.enter_cost.max(0.0),
    };
    let crossed = mesh.obstacles.values().filter(|placed| bars(&placed.obstacle, [start.at, end.at]));
    let barriers = crossed.fold(Barriers::NONE, |all, placed| all | placed.obstacle.barriers());
    if jumper != 0 && barriers != Barriers::NONE {
        return detach(mesh, link);
    }
    mesh.barriers_seen = mesh.barriers_seen | Barriers::jump(jumper);
    let pair = [portal(start, end, true), portal(end, start, source.two_way)];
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
        Crossing::Link { layers, cost, open, .. } => ((layers, open, portal.toll), cost),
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
    /// The link that is open from about here to about there, and fits best.
    pub(crate) fn link_between(&self, ends: [Vec3; 2], access: Access) -> Option<&Portal> {
        let misfit = |portal: &Portal| portal.ends[0].distance(ends[0]).max(portal.ends[1].distance(ends[1]));
        let mut best: Option<&Portal> = None;
        self.for_each_triangle_in(&Bounds::around([ends[0]]).grown(Vec3::splat(SAME_END)), |triangle| {
            for link in self.portals_of(triangle).map(|index| self.portal(index)).filter(|it| it.is_link()) {
                if misfit(link) < best.map_or(SAME_END, misfit) && self.is_passable(link, access) {
                    best = Some(link);
                }
            }
        });
        best
    }

    /// Those of one kind of jumper, either way.
    pub(crate) fn jumps_between(&self, ends: [Vec3; 2], kind: u16) -> impl Iterator<Item = JumpId> {
        self.links.iter().filter_map(move |(key, link)| {
            let joins = || {
                link.anchor.is_some_and(|(_, own)| {
                    own.iter().all(|own| ends.iter().any(|end| end.distance(*own) < JUMP_RADIUS))
                })
            };
            if let LinkKey::Found(id) = key { (id.kind == kind && joins()).then_some(*id) } else { None }
        })
    }

    /// Whether that is what it has under this id, to within a little.
    pub(crate) fn has_jump(&self, id: JumpId, wanted: Option<LinkSource>) -> bool {
        match (self.links.get(&LinkKey::Found(id)).map(|link| link.source), wanted) {
            (Some(own), Some(new)) => {
                own.two_way == new.two_way
                    && own.start.distance(new.start).max(own.end.distance(new.end)) < JUMP_RADIUS * 0.5
            }
            (own, new) => own.is_none() && new.is_none(),
        }
    }
}
