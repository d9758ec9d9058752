//! The work that path searches may do in one tick.

/// Portals that the shared searches may settle in one tick, and likewise the private ones.
pub(super) const PORTALS_PER_TICK: u32 = 1500;
/// The portals that one question to a path server counts as.
const SERVER_QUERY_PORTALS: u32 = 200;

#[derive(Default)]
pub(crate) struct SearchBudget {
    portals_left: i32,
    /// Searches started in this tick.
    pub searches: u32,
    /// Set when a request had to wait, so that its agent can be served first next time.
    pub refused: bool,
}

impl SearchBudget {
    pub fn begin_tick(&mut self) {
        // A search that ran over is paid for by the following ticks.
        *self = Self { portals_left: self.portals_left.min(0) + PORTALS_PER_TICK as i32, ..Self::default() };
    }

    pub fn allows_search(&mut self) -> bool {
        self.refused |= self.portals_left <= 0;
        self.portals_left > 0
    }

    pub fn spend_on_search(&mut self, portals: u32) {
        self.portals_left -= portals as i32;
        self.searches += 1;
    }

    pub fn spend_on_server(&mut self, queries: u32) {
        (0..queries).for_each(|_| self.spend_on_search(SERVER_QUERY_PORTALS));
    }
}
