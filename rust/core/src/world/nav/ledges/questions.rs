//! What brains, spawners and games ask of the ledges. They go by the middle of a body, in the world.

use super::platforms::{Platforms, Standing};
use super::search::Search;
use super::square::STEP_HEIGHT;
use super::trajectory::Trajectory;
use crate::base::math::{at_height, flat};
use crate::world::nav::plan::Rect;
use glam::{Vec2, Vec3};

/// One who paces turns round if less than this many metres are left ahead.
const LEAST_PACE: f32 = 0.25;

impl Platforms {
    pub(crate) fn feet_of(&self, middle: Vec3) -> Vec2 {
        flat(middle) - self.origin + Vec2::Y * self.half_size().y
    }

    pub(crate) fn middle_of(&self, feet: Vec2) -> Vec3 {
        at_height(feet + self.origin - Vec2::Y * self.half_size().y, 0.0)
    }

    /// The floor of a body that stands at this point, or else of the point.
    pub(crate) fn under(&self, at: Vec3) -> Option<Standing> {
        self.floor_of(flat(at) - self.origin)
    }

    /// Likewise, from the level's origin.
    pub(crate) fn floor_of(&self, at: Vec2) -> Option<Standing> {
        self.standing_at(at + Vec2::Y * self.half_size().y, [STEP_HEIGHT; 2], None).or_else(|| self.below(at))
    }

    pub(crate) fn has_room_for(&self, flight: &Trajectory) -> bool {
        flight
            .points()
            .zip(flight.points().skip(1))
            .all(|(from, to)| self.graph.layout.first_solid(from, to).is_none())
    }

    /// Whether its bodies can get from one floor to another at all.
    pub(crate) fn has_jumps(&self) -> bool {
        self.graph.climber.agility.leaves_its_floor()
    }

    pub(crate) fn locate(&self, at: Vec3) -> Option<Vec3> {
        Some(self.middle_of(self.under(at)?.feet))
    }

    /// Where a walk of so many metres to the right ends.
    pub(crate) fn slide(&self, from: Vec3, right: f32) -> Option<Vec3> {
        let from = self.under(from)?;
        Some(self.middle_of(self.walk(from, from.feet.x + right, f32::MAX, true).end.feet))
    }

    /// As far as it can walk the way that it faces, between two xs, or else the other way.
    pub(crate) fn pace(&self, from: Vec3, facing: f32, [left, right]: [f32; 2]) -> Option<Vec3> {
        let [ahead, behind] = if facing < 0.0 { [left, right] } else { [right, left] };
        let ahead =
            self.slide(from, ahead - from.x).filter(|end| (end.x - from.x) * facing.signum() > LEAST_PACE);
        ahead.or_else(|| self.slide(from, behind - from.x))
    }

    pub(crate) fn escape(&self, from: Vec3, threat: Vec3, enough: f32) -> Option<Vec3> {
        Some(self.middle_of(self.refuge(self.under(from)?, self.feet_of(threat), enough)))
    }

    pub(crate) fn points_of(&self, flight: &Trajectory) -> impl Iterator<Item = Vec3> {
        flight.points().map(|feet| self.middle_of(feet))
    }

    /// For two floors between which there is a way.
    pub(crate) fn path(&self, from: Standing, to: Standing) -> Vec<Vec3> {
        let mut points = vec![self.middle_of(from.feet)];
        if let Some((start, goal)) = self.place_of(from).zip(self.place_of(to)) {
            let mut search = Search::new(self.graph.clone(), goal);
            search.advance(start, u32::MAX);
            for edge in search.way(start) {
                match self.graph.jump(edge) {
                    Some(jump) => points.extend(self.points_of(&jump.flight)),
                    None => points.push(self.middle_of(self.on_ledge(edge.dest, edge.to_x).feet)),
                }
            }
        }
        points.push(self.middle_of(to.feet));
        points.dedup();
        points
    }

    /// Those that start within `radius` metres. Each comes with whether there is a way back.
    pub fn jumps_near(&self, at: Vec3, radius: f32) -> Vec<(Vec<Vec3>, bool)> {
        let (graph, feet) = (&self.graph, self.feet_of(at));
        let edges =
            graph.layout.nodes_in(Rect::around([feet]).grown(radius)).flat_map(|(node, _)| graph.exits(node));
        let jumps = edges.map(|id| graph.edge(id)).filter_map(|edge| {
            let flight =
                Some(&graph.jump(edge)?.flight).filter(|flight| flight.from.distance(feet) <= radius)?;
            Some((
                self.points_of(flight).collect(),
                graph.island_of(edge.source) == graph.island_of(edge.dest),
            ))
        });
        jumps.collect()
    }
}
