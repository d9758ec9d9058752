//! Lets the parts of a profile tell that of their edits.

use super::values::Edited;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

/// The versions of the profiles that have read a resource.
#[derive(Default)]
pub(super) struct Users(Vec<Weak<AtomicU32>>);

impl Users {
    pub fn add(&mut self, version: &Arc<AtomicU32>) {
        self.0.retain(|known| known.strong_count() > 0 && known.as_ptr() != Arc::as_ptr(version));
        self.0.push(Arc::downgrade(version));
    }

    pub fn tell(&self) {
        self.0
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|version| _ = version.fetch_add(1, Ordering::Relaxed));
    }
}

/// The settings of a resource that is just one of the core's values.
#[derive(Default)]
pub struct Part<T> {
    pub value: T,
    latest: Option<Arc<T>>,
    users: Users,
}

impl<T: Clone> Part<T> {
    /// It is the same one until the next edit.
    pub(super) fn snapshot(&mut self) -> Arc<T> {
        self.latest.get_or_insert_with(|| Arc::new(self.value.clone())).clone()
    }

    pub(super) fn snapshot_for(&mut self, version: &Arc<AtomicU32>) -> Arc<T> {
        self.users.add(version);
        self.snapshot()
    }
}

impl<T> Edited for Part<T> {
    fn changed(&mut self) {
        self.latest = None;
        self.users.tell();
    }
}
