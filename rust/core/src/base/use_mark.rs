//! Tells whether anyone has looked at something, without a lock.

use std::sync::atomic::{AtomicBool, Ordering};

/// Any thread may set it. It is only ever set during a tick, so their order does not matter.
#[derive(Debug, Default)]
pub(crate) struct UseMark(AtomicBool);

impl UseMark {
    pub fn new(is_set: bool) -> Self {
        Self(is_set.into())
    }

    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }

    #[inline]
    pub fn set(&self) {
        // Writing each time would make the threads fight over the cache line.
        if !self.0.load(Ordering::Relaxed) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
}

impl Clone for UseMark {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}
