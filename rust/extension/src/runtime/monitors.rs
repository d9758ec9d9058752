//! The figures under "Enemy AI" in the debugger's Monitors tab.

use godot::classes::Performance;
use godot::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::alloc::System;

/// Counts this library's own heap, which the engine's memory monitors cannot see.
#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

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
    ("Enemy AI/Memory (bytes)", |_| {
        HEAP.stats().bytes_allocated as f64 - HEAP.stats().bytes_deallocated as f64
    }),
    ("Enemy AI/Allocations", |_| (HEAP.stats().allocations + HEAP.stats().reallocations) as f64),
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
