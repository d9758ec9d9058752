//! Long builds that run beside the game and still land on a predictable tick.

use std::thread::JoinHandle;

/// The result is handed over after a number of ticks that depends only on the size of the job,
/// so the speed of the machine never changes a decision.
pub struct Background<T> {
    worker: Option<JoinHandle<T>>,
    ticks_left: u32,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(ticks: u32, job: impl FnOnce() -> T + Send + 'static) -> Self {
        Self { worker: Some(std::thread::spawn(job)), ticks_left: ticks }
    }

    /// Call once a tick.
    pub fn poll(&mut self) -> Option<T> {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.ticks_left > 0 {
            return None;
        }
        let result = self.worker.take()?.join();
        Some(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        // A worker that outlived an unloaded library would crash the process.
        if let Some(worker) = self.worker.take() {
            drop(worker.join());
        }
    }
}
