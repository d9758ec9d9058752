//! What a game may ask of a map between two ticks. No budget applies.

use super::mesh::{NONE, NavPoint};
use super::obstacles::{Access, Outline};
use super::path::{Path, Search};
use super::world::NavWorld;
use crate::base::math::{at_height, flat_distance};
use glam::{Vec2, Vec3};

/// A place that is further than this from the floor, in metres, has no way to it.
const OFF_FLOOR: f32 = 1.5;
/// The turns from the wanted place on a ring that are tried, in radians.
const RING_TURNS: [f32; 8] = [0.0, 0.8, -0.8, 1.6, -1.6, 2.4, -2.4, 3.1];
/// Floor that is nearer to the centre than this share of the radius is a last resort.
const LEAST_RING_SHARE: f32 = 0.85;

impl NavWorld {
    /// All its corners, with both ends. It is empty if there is no way.
    pub fn find_path(&mut self, from: Vec3, to: Vec3, access: Access) -> Vec<Vec3> {
        let [start, goal] = [from, to].map(|at| self.locate(at, access.with_doors_shut()));
        let mut path = Path::default();
        let is_off_floor =
            if self.ledges().is_some() { (goal.at.x - to.x).abs() } else { flat_distance(goal.at, to) }
                > OFF_FLOOR;
        if is_off_floor || !self.has_floor() || !self.leads_to(start, goal, access) {
            return Vec::new();
        }
        if let Some(ledges) = self.ledges() {
            return ledges
                .under(from)
                .zip(ledges.under(to))
                .map_or(Vec::new(), |(from, to)| ledges.path(from, to));
        }
        if let Some(mesh) = self.mesh() {
            let mut search = Search::default();
            search.start(mesh, goal, access, Some(start));
            search.advance(mesh, u32::MAX);
            search.write_route(mesh, start, usize::MAX, &mut path);
        }
        self.server().into_iter().for_each(|server| server.find_route(from, to, access.layers, &mut path));
        [start.at].into_iter().chain(path.ahead().iter().map(|corner| corner.spot.at)).collect()
    }

    /// Whether there would be no way, with a wall of this outline. `None` while there is no mesh.
    pub fn would_block(&self, outline: &Outline, ends: [Vec3; 2], access: Access) -> Option<bool> {
        let (mesh, spots) = (self.mesh()?, ends.map(|at| self.locate(at, access)));
        Some(spots.iter().any(|spot| spot.triangle == NONE) || mesh.would_block(outline, spots, access))
    }

    /// Floor at about this offset from a target's feet or else elsewhere on that ring, from which the target can be
    /// reached. Where the level is smaller than the ring, it is about the farthest floor.
    pub fn floor_on_ring(
        &mut self,
        centre: Vec3,
        offset: Vec2,
        access: Access,
    ) -> impl Iterator<Item = NavPoint> + use<> {
        let goal = self.locate(centre, access.with_doors_shut());
        let below = self
            .islands(access)
            .zip(self.mesh())
            .and_then(|(islands, mesh)| islands.floor_below_perch(mesh, goal));
        let mut spots = Vec::new();
        for turn in RING_TURNS {
            let wanted = centre + at_height(Vec2::from_angle(turn).rotate(offset), 0.0);
            let spot = self.locate(wanted, access.with_doors_shut());
            if below.into_iter().chain([goal]).any(|end| self.suits_as_start(spot, end, access)) {
                spots.push(spot);
            }
        }
        let distance = |spot: &NavPoint| flat_distance(spot.at, centre).min(offset.length());
        let farthest = spots.iter().map(distance).fold(0.0, f32::max);
        spots.retain(|spot| distance(spot) >= farthest * LEAST_RING_SHARE);
        spots.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use crate::base::random::Random;
    use crate::testing::*;
    use crate::world::nav::Floor;
    use crate::world::nav::NavWorld;
    use crate::world::nav::mesh::MeshEdit;
    use crate::world::nav::obstacles::{Obstacle, ObstacleId, ObstacleKind, Outline};
    use glam::Vec3;

    const SIDE: i32 = 22;
    const CELL: f32 = 2.0;

    fn middle(cell: i32) -> Vec3 {
        point(((cell % SIDE) as f32 + 0.5) * CELL, ((cell / SIDE) as f32 + 0.5) * CELL)
    }

    fn outline(cell: i32) -> Outline {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let corners = corners.map(|(x, z)| middle(cell) + Vec3::new(x, x + 1.0, z) * CELL * 0.5);
        Outline::around(&corners, 0.0).unwrap()
    }

    fn floods(walls: &[bool]) -> bool {
        let (mut is_shut, mut open) = (walls.to_vec(), vec![0]);
        while let Some(cell) = open.pop() {
            if !std::mem::replace(&mut is_shut[cell as usize], true) {
                let steps =
                    [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, z)| (cell % SIDE + x, cell / SIDE + z));
                open.extend(
                    steps
                        .iter()
                        .filter(|(x, z)| (0..SIDE).contains(x) && (0..SIDE).contains(z))
                        .map(|(x, z)| x + z * SIDE),
                );
            }
        }
        !walls[walls.len() - 1] && is_shut[walls.len() - 1]
    }

    /// As a player would: each maze is the last with a few walls moved, and is never sealed.
    #[test]
    fn would_block_agrees_with_a_flood_fill_on_a_thousand_mazes_of_200_walls() {
        let (random, mut nav, last) = (&mut Random::new(1), NavWorld::default(), SIDE * SIDE - 1);
        let region = tile(point(0.5, 0.5), SIDE as f32 * CELL - 1.0, 1);
        nav.set_floor(Floor::Mesh(mesh_of(region).into()));
        let (mut walls, mut built, mut mazes, mut refusals) =
            (vec![false; last as usize + 1], Vec::new(), 0, 0);
        while mazes < 1000 {
            let cell = random.below(walls.len()) as i32;
            if std::mem::replace(&mut walls[cell as usize], true) {
                continue;
            }
            let blocks = !floods(&walls);
            assert_eq!(
                nav.would_block(&outline(cell), [middle(0), middle(last)], 1.into()),
                Some(blocks),
                "cell {cell}"
            );
            let mut edit = MeshEdit::default();
            (walls[cell as usize], refusals) = (!blocks, refusals + usize::from(blocks));
            if !blocks {
                built.push(cell);
                edit.set_obstacle(
                    ObstacleId(cell as u64 + 1),
                    Some(Obstacle { outline: outline(cell), kind: ObstacleKind::Wall }),
                );
            }
            if built.len() > 200 {
                let sold = built.swap_remove(random.below(200));
                (walls[sold as usize], mazes) = (false, mazes + 1);
                edit.set_obstacle(ObstacleId(sold as u64 + 1), None);
            }
            nav.edit(edit);
        }
        assert_within(refusals, 50..=1000);
        let path = nav.find_path(middle(0), middle(last), 1.into());
        assert!(path.len() > 10 && path[path.len() - 1].distance(middle(last)) < 0.01, "{path:?}");
    }
}
