//! Measures the pressure on the players, for the director. Of several, the hardest pressed counts.

use crate::base::ids::ActorId;
use crate::rules::damage::Health;
use glam::Vec3;

/// How often the enemies near the players are counted, in seconds.
const COUNT_INTERVAL: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlayerStatus {
    pub id: ActorId,
    pub position: Vec3,
    pub health: Option<Health>,
}

impl PlayerStatus {
    pub fn new(id: ActorId, position: Vec3, health: Option<Health>) -> Self {
        Self { id, position, health }
    }
}

#[derive(Default)]
pub(crate) struct PressureGauge {
    last_tick: Vec<PlayerStatus>,
    enemies_near: u32,
    count_in: f32,
}

impl PressureGauge {
    /// The share of their health that a player has lost since the last call.
    pub fn damage(&mut self, players: &[PlayerStatus]) -> f32 {
        let loss = |player: &PlayerStatus| {
            let (now, then) =
                (player.health?, self.last_tick.iter().find(|then| then.id == player.id)?.health?);
            // Both are shares of the present maximum, so that changing it is no damage.
            Some(now.with_current(then.current()).share() - now.share())
        };
        let damage = players.iter().filter_map(loss).fold(0.0, f32::max);
        players.clone_into(&mut self.last_tick);
        damage
    }

    /// `enemies` gives their positions, and is called only when a count is due.
    pub fn enemies_near(
        &mut self,
        players: &[PlayerStatus],
        range: f32,
        enemies: impl FnOnce() -> Vec<Vec3>,
        delta: f32,
    ) -> u32 {
        self.count_in -= delta;
        if self.count_in <= 0.0 {
            let enemies = enemies();
            let near = |player: &PlayerStatus| {
                enemies.iter().filter(|enemy| enemy.distance(player.position) <= range).count() as u32
            };
            (self.enemies_near, self.count_in) =
                (players.iter().map(near).max().unwrap_or(0), COUNT_INTERVAL);
        }
        self.enemies_near
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn player(id: u64, current: f32, max: f32) -> PlayerStatus {
        PlayerStatus::new(
            ActorId(id),
            Vec3::X * 20.0 * id as f32,
            Some(Health::full(max).with_current(current)),
        )
    }

    #[test]
    fn damage_is_the_largest_share_that_any_player_lost() {
        let mut gauge = PressureGauge::default();
        assert_eq!(gauge.damage(&[player(0, 75.0, 100.0), player(1, 400.0, 400.0)]), 0.0);
        assert_eq!(gauge.damage(&[player(1, 300.0, 400.0), player(0, 25.0, 100.0)]), 0.5);
    }

    #[test]
    fn healing_and_a_new_maximum_are_no_damage() {
        let mut gauge = PressureGauge::default();
        for (current, max) in [(90.0, 100.0), (99.0, 100.0), (99.0, 150.0), (50.0, 50.0)] {
            assert_eq!(gauge.damage(&[player(0, current, max)]), 0.0, "{current} of {max}");
        }
    }

    #[test]
    fn enemies_are_counted_round_the_most_crowded_player_four_times_a_second() {
        let (mut gauge, mut counts) = (PressureGauge::default(), 0);
        let players = [player(0, 1.0, 1.0), player(1, 1.0, 1.0)];
        for _ in 0..16 {
            let enemies = || {
                counts += 1;
                [2.0, 13.0, 15.0, 25.0].map(|x| Vec3::X * x).to_vec()
            };
            assert_eq!(gauge.enemies_near(&players, 6.0, enemies, 1.0 / 16.0), 2);
        }
        assert_eq!(counts, 4);
    }
}
