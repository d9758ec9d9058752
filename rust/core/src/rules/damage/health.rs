//! Hit points.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Health {
    max: f32,
    current: f32,
}

impl Health {
    pub fn full(max: f32) -> Self {
        Self { max, current: max }
    }

    pub fn max(self) -> f32 {
        self.max
    }

    pub fn current(self) -> f32 {
        self.current
    }

    /// From 0 to 1.
    pub fn share(self) -> f32 {
        self.current / self.max
    }

    pub fn is_dead(self) -> bool {
        self.current <= 0.0
    }

    /// Whoever is unhurt stays unhurt.
    pub fn with_max(self, max: f32) -> Self {
        Self { max, current: if self.current >= self.max { max } else { self.current.min(max) } }
    }

    /// It keeps its share.
    pub fn rescaled(self, max: f32) -> Self {
        Self { max, current: max * self.share() }
    }

    pub fn with_current(self, current: f32) -> Self {
        Self { current: current.clamp(0.0, self.max), ..self }
    }

    /// Neither damage nor healing reaches the dead.
    pub fn changed_by(self, amount: f32) -> Self {
        if self.is_dead() { self } else { self.with_current(self.current + amount) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn health_stays_within_its_limits_and_the_dead_stay_dead(
            changes in prop::collection::vec(-80.0_f32..80.0, 1..30),
        ) {
            let mut health = Health::full(100.0);
            for change in changes {
                let expected =
                    if health.is_dead() { 0.0 } else { (health.current() + change).clamp(0.0, 100.0) };
                health = health.changed_by(change);
                prop_assert_eq!((health.current(), health.is_dead()), (expected, expected == 0.0));
            }
        }
    }

    #[test]
    fn a_new_maximum_fills_only_the_unhurt() {
        let (full, hurt) = (Health::full(100.0), Health::full(100.0).with_current(60.0));
        assert_eq!(
            [full.with_max(200.0), hurt.with_max(200.0), hurt.with_max(50.0)].map(Health::current),
            [200.0, 60.0, 50.0]
        );
    }
}
