//! The work that path searches may do in one tick.

/// Portals that the shared searches may settle in one tick, and likewise the private ones.
pub(super) const PORTALS_PER_TICK: u32 = 1500;
/// The private ones may settle so many more for each in the queue.
const PORTALS_PER_WAITING: u32 = 4;
/// The portals that one question to a path server counts as.
const SERVER_QUERY_PORTALS: u32 = 200;

#[derive(Default)]
pub(crate) struct SearchBudget {
    portals_left: i32,
    /// Searches started in this tick.
    pub searches: u32,
    /// Set when a request had to wait, so that its agent can be served first next time.
    pub refused: bool,
    /// How many searches have had to wait in this tick, and in the last.
    waiting: [u32; 2],
    /// The most that have waited at one time, since nobody last did.
    queue: u32,
}

impl SearchBudget {
    pub fn begin_tick(&mut self) {
        // A search that ran over is paid for by the following ticks.
        let portals_left = self.portals_left.min(0) + PORTALS_PER_TICK as i32;
        *self = Self { portals_left, waiting: [0, self.waiting[0]], queue: self.queue, ..Self::default() };
    }

    /// Where no search is cheap, a long queue gets more, so that the wait does not grow with it.
    pub fn allow_for_queue(&mut self, is_large: bool) {
        self.queue =
            if is_large { self.queue.max(self.waiting[1]) * u32::from(self.waiting[1] > 0) } else { 0 };
        self.portals_left += (self.queue * PORTALS_PER_WAITING) as i32;
    }

    pub fn allows_search(&mut self) -> bool {
        self.refused |= self.portals_left <= 0;
        self.waiting[0] += u32::from(self.portals_left <= 0);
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
