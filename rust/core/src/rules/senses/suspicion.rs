//! The meter that fills between a first glimpse and the chase.

use crate::world::actors::Actor;
use serde::{Deserialize, Serialize};

use crate::base::ids::ActorId;
use crate::config::Senses;

/// Nearer than [`PLAIN_RATE_SHARE`], the meter fills up to this many times as fast.
const FASTEST: f32 = 4.0;
/// The meter fills at its plain rate beyond this share of the sight range.
const PLAIN_RATE_SHARE: f32 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Suspicion {
    /// From 0 to 1.
    pub level: f32,
    pub suspect: Option<ActorId>,
    /// The gain in a second. It is 0 while the suspect is out of view.
    rate: f32,
}

impl Suspicion {
    pub fn is_rising(&self) -> bool {
        self.rate > 0.0
    }

    /// `found` is whom it has in view, and how far off.
    pub fn see(&mut self, found: Option<(ActorId, f32, &Actor)>, senses: &Senses) {
        self.rate = found.map_or(0.0, |(id, distance, actor)| {
            self.suspect = Some(id);
            let nearness = (senses.sight_range * PLAIN_RATE_SHARE / distance.max(0.01)).clamp(1.0, FASTEST);
            nearness * actor.visibility / senses.detection_time.max(1e-3)
        });
    }

    pub fn set_certain(&mut self, of: ActorId) {
        *self = Self { level: 1.0, suspect: Some(of), rate: 0.0 };
    }

    pub fn update(&mut self, senses: &Senses, delta: f32) {
        if self.is_rising() {
            self.level = (self.level + self.rate * delta).min(1.0);
        } else if self.level > 0.0 {
            self.level = (self.level - delta / senses.suspicion_drain_time.max(delta)).max(0.0);
            self.suspect = self.suspect.filter(|_| self.level > 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    fn time_to_notice(distance: f32, visibility: f32) -> Option<f32> {
        let mut world = TestWorld::new(60.0, &[]);
        let player = world.add_player(point(0.0, -distance));
        world.actor(player).visibility = visibility;
        let guard = world.add_agent(Vec3::ZERO, sentry_with(|config| config.senses.detection_time = 2.0));
        world.run(10.0);
        world.events_of(guard).next().map(|event| event.0)
    }

    #[test]
    fn noticing_takes_the_detection_time_and_less_up_close() {
        for (distance, time) in [(9.0, 2.0), (2.5, 1.0), (1.0, 0.5)] {
            assert_within(time_to_notice(distance, 1.0).unwrap(), time..=time + 0.2);
        }
    }

    #[test]
    fn a_dim_target_is_noticed_later_and_from_less_far() {
        assert_within(time_to_notice(5.0, 0.6).unwrap(), 3.3..=3.55);
        assert_eq!([time_to_notice(7.0, 0.6), time_to_notice(1.0, 0.0)], [None, None]);
    }

    #[test]
    fn the_meter_drains_once_the_suspect_is_out_of_view() {
        let mut world = TestWorld::new(60.0, &[]);
        let player = world.add_player(point(0.0, -9.0));
        let guard = world.add_agent(Vec3::ZERO, sentry_with(|config| config.senses.detection_time = 2.0));
        world.until(1.3, |world| world.brain(guard).sight().suspicion().0 >= 0.5);
        world.move_player(player, point(0.0, 9.0));
        world.run(1.1);
        assert_within(world.brain(guard).sight().suspicion().0, 0.2..=0.35);
        world.run(1.5);
        assert_eq!(
            (world.brain(guard).sight().suspicion(), world.state(guard)),
            ((0.0, None), StateId::Idle)
        );
    }
}
