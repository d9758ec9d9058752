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

    pub fn with_current(self, current: f32) -> Self {
        Self { current: current.clamp(0.0, self.max), ..self }
    }

    /// Neither damage nor healing reaches the dead.
    pub fn changed_by(self, amount: f32) -> Self {
        if self.is_dead() { self } else { self.with_current(self.current + amount) }
    }
}
