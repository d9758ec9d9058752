//! Keeps enemies from appearing on top of the player, or before their eyes.

use super::level::SpawnProbe;
use crate::base::body::Shape;
use glam::Vec3;

/// A player's eyes, as a fraction of their height.
const EYE_HEIGHT: f32 = 0.9;
/// An enemy's shoulders, as a fraction of its height.
const SHOULDER_HEIGHT: f32 = 0.6;
/// The lowest point of an enemy that is looked at, in metres above its feet.
const ANKLE_HEIGHT: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Concealment {
    #[default]
    Anywhere,
    /// Where the camera cannot see.
    OffScreen,
    /// Where neither the camera nor a player could see, whichever way the player turned.
    BehindCover,
}

#[derive(Clone, Copy, Debug)]
struct Player {
    feet: Vec3,
    eyes: Vec3,
}

/// The default allows every place.
#[derive(Clone, Debug, Default)]
pub struct Fairness {
    min_distance: f32,
    concealment: Concealment,
    cover_mask: u32,
    players: Vec<Player>,
}

impl Fairness {
    /// `min_distance` is in metres, and `cover_mask` holds the physics layers that hide an enemy.
    pub fn new(min_distance: f32, concealment: Concealment, cover_mask: u32) -> Self {
        Self { min_distance, concealment, cover_mask, players: Vec::new() }
    }

    /// If not, the host need not look for players.
    pub fn is_restrictive(&self) -> bool {
        self.min_distance > 0.0 || self.concealment != Concealment::Anywhere
    }

    pub fn add_player(&mut self, origin: Vec3, shape: &Shape) {
        self.players.push(Player { feet: shape.feet(origin), eyes: shape.point(origin, EYE_HEIGHT) });
    }

    pub(crate) fn allows(&self, feet: Vec3, shape: &Shape, probe: &mut dyn SpawnProbe) -> bool {
        self.players.iter().all(|player| player.feet.distance(feet) >= self.min_distance)
            && (self.concealment == Concealment::Anywhere || !self.is_seen(feet, shape, probe))
    }

    fn is_seen(&self, feet: Vec3, shape: &Shape, probe: &mut dyn SpawnProbe) -> bool {
        let camera = probe.camera_position();
        // A server has no camera, so there the players' own eyes decide.
        let players_look = self.concealment == Concealment::BehindCover || camera.is_none();
        outline(shape).map(|part| feet + part).any(|part| {
            let camera = camera.filter(|_| probe.is_in_frustum(part));
            let eyes = self.players.iter().filter(|_| players_look).map(|player| player.eyes);
            camera.is_some() && probe.sees_over_walls()
                || camera
                    .into_iter()
                    .chain(eyes)
                    .any(|viewpoint| probe.is_clear(viewpoint, part, self.cover_mask))
        })
    }
}

/// The head, the ankles and the four sides, from the feet.
fn outline(shape: &Shape) -> impl Iterator<Item = Vec3> {
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .map(|side| side * shape.radius + Vec3::Y * shape.height * SHOULDER_HEIGHT);
    [Vec3::Y * shape.height, Vec3::Y * ANKLE_HEIGHT].into_iter().chain(sides)
}

#[cfg(test)]
mod tests {
    use super::super::test_level::{Physics, block};
    use super::*;

    const AHEAD: Vec3 = Vec3::new(10.0, 0.0, 0.0);

    fn allows(min_distance: f32, concealment: Concealment, physics: &mut Physics, feet: Vec3) -> bool {
        let mut fairness = Fairness::new(min_distance, concealment, 1);
        fairness.add_player(Vec3::ZERO, &Shape::default());
        fairness.allows(feet, &Shape::default(), physics)
    }

    fn with_camera() -> Physics {
        Physics { camera: Some(Vec3::Y * 2.0), ..Physics::default() }
    }

    #[test]
    fn a_place_must_be_far_enough_from_every_player() {
        let mut fairness = Fairness::new(5.0, Concealment::Anywhere, 1);
        [Vec3::ZERO, AHEAD * 2.0].iter().for_each(|at| fairness.add_player(*at, &Shape::default()));
        let allowed = [4.9, 5.1, 14.9, 15.1]
            .map(|x| fairness.allows(Vec3::X * x, &Shape::default(), &mut with_camera()));
        assert_eq!(allowed, [false, true, true, false]);
    }

    #[test]
    fn off_screen_is_outside_the_frustum_or_behind_a_wall() {
        let physics = &mut with_camera();
        assert!(!allows(0.0, Concealment::OffScreen, physics, AHEAD));
        assert!(allows(0.0, Concealment::OffScreen, physics, -AHEAD));
        physics.blocks.push(block(5.0, 0.0, 1.0, 30.0, 3.0));
        assert!(allows(0.0, Concealment::OffScreen, physics, AHEAD));
    }

    #[test]
    fn behind_cover_is_hidden_whichever_way_the_player_turns() {
        let physics = &mut with_camera();
        assert!(!allows(0.0, Concealment::BehindCover, physics, -AHEAD));
        physics.blocks.push(block(-5.0, 0.0, 1.0, 30.0, 3.0));
        assert!(allows(0.0, Concealment::BehindCover, physics, -AHEAD));
    }

    #[test]
    fn without_a_camera_the_eyes_of_the_player_decide_what_is_off_screen() {
        assert!(!allows(0.0, Concealment::OffScreen, &mut Physics::default(), -AHEAD));
    }

    #[test]
    fn a_head_or_a_shoulder_that_shows_is_not_hidden() {
        for (width, height) in [(30.0, 1.6), (0.3, 3.0)] {
            let physics = &mut Physics::default();
            physics.blocks.push(block(9.0, 0.0, 0.2, width, height));
            assert!(!allows(0.0, Concealment::BehindCover, physics, AHEAD), "{width} by {height}");
        }
    }
}
