//! Where in a blend space a velocity lies.

use super::clip_names::ClipRole;
use glam::Vec2;

/// A clip counts for a direction within about 20 degrees of it.
const LEAST_ALIGNMENT: f32 = 0.94;

pub struct BlendPoint {
    pub at: Vec2,
    pub role: Option<ClipRole>,
    /// The ground speed at which its clip looks right, if that is known.
    pub speed: Option<f32>,
}

struct Axis {
    direction: Vec2,
    /// Each clip's ground speed and its distance from the idle, in rising order.
    stops: Vec<(f32, f32)>,
}

pub struct BlendMap {
    idle: Vec2,
    /// Ahead, back, right and left.
    axes: [Axis; 4],
}

impl BlendMap {
    /// Clips whose speed is unknown are taken to suit the body's own walk and run.
    pub fn new(points: &[BlendPoint], [walk_speed, run_speed]: [f32; 2]) -> Self {
        let place = |role| points.iter().find(|point| point.role == Some(role)).map(|point| point.at);
        let idle = place(ClipRole::Idle).unwrap_or_default();
        let way = |role| (place(role)? - idle).try_normalize();
        let ahead = way(ClipRole::Run).or(way(ClipRole::Walk)).unwrap_or(Vec2::Y);
        let across = if ahead.x.abs() > ahead.y.abs() { Vec2::Y } else { Vec2::X };
        let right =
            way(ClipRole::StrafeRight).or(way(ClipRole::StrafeLeft).map(|left| -left)).unwrap_or(across);
        let farthest = points.iter().map(|point| (point.at - idle).dot(ahead)).fold(1e-3, f32::max);
        let axis = |direction: Vec2| {
            let along = points
                .iter()
                .filter(|point| (point.at - idle).normalize_or_zero().dot(direction) > LEAST_ALIGNMENT);
            let stop = |point: &BlendPoint| {
                let distance = point.at.distance(idle);
                let usual = if point.role == Some(ClipRole::Walk) {
                    walk_speed
                } else {
                    run_speed * distance / farthest
                };
                (point.speed.unwrap_or(usual), distance)
            };
            let mut stops: Vec<_> = along.map(stop).collect();
            stops.sort_by(|a, b| a.1.total_cmp(&b.1));
            stops.dedup_by(|farther, nearer| farther.0 <= nearer.0);
            Axis { direction, stops }
        };
        Self { idle, axes: [ahead, way(ClipRole::Back).unwrap_or(-ahead), right, -right].map(axis) }
    }

    /// The position, and the playback rate that keeps the feet on the ground. `velocity` has X to the
    /// body's right, and Y ahead.
    pub fn locate(&self, velocity: Vec2) -> (Vec2, f32) {
        let Some(shares) =
            Some(velocity.abs() / velocity.abs().element_sum()).filter(|shares| shares.is_finite())
        else {
            return (self.idle, 1.0);
        };
        let sides =
            [(usize::from(velocity.y < 0.0), shares.y), (2 + usize::from(velocity.x < 0.0), shares.x)];
        sides.into_iter().fold((self.idle, 0.0), |(position, total_rate), (side, share)| {
            let axis = Some(&self.axes[side]).filter(|axis| !axis.stops.is_empty()).unwrap_or(&self.axes[0]);
            let (distance, rate) = along_axis(velocity.length(), &axis.stops);
            (position + axis.direction * distance * share, total_rate + rate * share)
        })
    }
}

fn along_axis(speed: f32, stops: &[(f32, f32)]) -> (f32, f32) {
    let mut below = (0.0, 0.0);
    for &stop in stops {
        if speed < stop.0 {
            return (below.1 + (stop.1 - below.1) * (speed - below.0) / (stop.0 - below.0), 1.0);
        }
        below = stop;
    }
    (below.1, if below.0 > 0.0 { speed / below.0 } else { 1.0 })
}

#[cfg(test)]
mod tests {
    use super::ClipRole::*;
    use super::*;

    fn map(points: &[([f32; 2], Option<ClipRole>)]) -> BlendMap {
        let points: Vec<_> =
            points.iter().map(|&(at, role)| BlendPoint { at: at.into(), role, speed: None }).collect();
        BlendMap::new(&points, [2.0, 4.0])
    }

    #[test]
    fn a_line_is_followed_between_its_clips_and_sped_up_beyond_them() {
        let line = map(&[([0.0, -1.0], Some(Idle)), ([0.0, 0.0], Some(Walk)), ([0.0, 1.0], Some(Run))]);
        let answers =
            [0.0, 1.0, 3.0, 6.0].map(|speed| line.locate(Vec2::Y * speed)).map(|(at, rate)| (at.y, rate));
        assert_eq!(answers, [(-1.0, 1.0), (-0.5, 1.0), (0.5, 1.0), (1.0, 1.5)]);
        assert_eq!(line.locate(Vec2::NEG_X * 2.0).0, Vec2::ZERO, "with no strafe it walks");
    }

    #[test]
    fn a_plane_may_be_laid_out_any_way_round() {
        for (ahead, right) in [(Vec2::Y, Vec2::X), (Vec2::NEG_Y, Vec2::X), (Vec2::X, Vec2::NEG_Y)] {
            let roles = [
                (Vec2::ZERO, Idle),
                (ahead, Run),
                (-ahead, Back),
                (right, StrafeRight),
                (-right, StrafeLeft),
            ];
            let plane = map(&roles.map(|(at, role)| (at.into(), Some(role))));
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                assert_eq!(plane.locate(way * 4.0), (right * way.x + ahead * way.y, 1.0));
            }
        }
    }

    #[test]
    fn clips_of_unknown_names_have_the_run_at_the_far_end() {
        let line = map(&[([0.0, 0.0], None), ([0.0, 5.0], None), ([0.0, 10.0], None)]);
        assert_eq!(line.locate(Vec2::Y * 2.0), (Vec2::Y * 5.0, 1.0));
    }
}
