//! The figures under "Enemy AI" in the debugger's Monitors tab.

use godot::classes::Performance;
use godot::prelude::*;

/// The bytes in use on this library's own heap, which the engine's monitors cannot see, and the
/// allocations so far.
#[cfg(feature = "count-memory")]
fn heap() -> (f64, f64) {
    #[global_allocator]
    static HEAP: &stats_alloc::StatsAlloc<std::alloc::System> = &stats_alloc::INSTRUMENTED_SYSTEM;
    let stats = HEAP.stats();
    (
        stats.bytes_allocated as f64 - stats.bytes_deallocated as f64,
        (stats.allocations + stats.reallocations) as f64,
    )
}

/// The monitors stay, since reading a missing one is an error in a game's script.
#[cfg(not(feature = "count-memory"))]
fn heap() -> (f64, f64) {
    (0.0, 0.0)
}

/// Of the last tick, over all worlds.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub agents: usize,
    pub milliseconds: f64,
    pub rays: usize,
    pub path_queries: u32,
}

type Reading = fn(Figures) -> f64;

const MONITORS: [(&str, Reading); 6] = [
    ("Enemy AI/Agents", |figures| figures.agents as f64),
    ("Enemy AI/Tick time (ms)", |figures| figures.milliseconds),
    ("Enemy AI/Rays", |figures| figures.rays as f64),
    ("Enemy AI/Path queries", |figures| figures.path_queries.into()),
    ("Enemy AI/Memory (bytes)", |_| heap().0),
    ("Enemy AI/Allocations", |_| heap().1),
];

pub fn add(figures: fn() -> Figures) {
    for (id, read) in MONITORS {
        Performance::singleton().add_custom_monitor(id, &Callable::from_fn(id, move |_| read(figures())));
    }
}

pub fn remove() {
    let mut performance = Performance::singleton();
    for (id, _) in MONITORS {
        if performance.has_custom_monitor(id) {
            performance.remove_custom_monitor(id);
        }
    }
}
