//! Long builds that run beside the game and still land on a predictable tick.

use super::steps;
use super::workers::HAS_THREADS;
use std::pin::Pin;
use std::sync::Mutex;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Without threads, a build gets this much of each tick.
const SLICE: Duration = Duration::from_millis(4);

/// The result is handed over after a number of ticks that depends only on the size of the job,
/// so neither the speed of the machine nor its lack of threads changes a decision.
pub struct Background<T> {
    /// Until the result is handed over.
    progress: Option<Progress<T>>,
    ticks_left: u32,
}

type Job<T> = Pin<Box<dyn Future<Output = T> + Send>>;

enum Progress<T> {
    OnThread(JoinHandle<T>),
    /// It is never locked: the mutex only lets other threads look at the owner.
    InSlices(Mutex<Job<T>>, Duration),
    Done(T),
}

impl<T: Send + 'static> Background<T> {
    /// The job is in [`steps`].
    pub fn start(ticks: u32, job: impl Future<Output = T> + Send + 'static) -> Self {
        if !HAS_THREADS {
            return Self::in_slices(ticks, SLICE, job);
        }
        let worker = std::thread::spawn(|| steps::take_all(job));
        Self { progress: Some(Progress::OnThread(worker)), ticks_left: ticks }
    }

    fn in_slices(ticks: u32, slice: Duration, job: impl Future<Output = T> + Send + 'static) -> Self {
        Self { progress: Some(Progress::InSlices(Mutex::new(Box::pin(job)), slice)), ticks_left: ticks }
    }

    /// Call once a tick.
    pub fn poll(&mut self) -> Option<T> {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if let Some(Progress::InSlices(job, slice)) = &mut self.progress
            && let Some(result) = work_for(*slice, job.get_mut().ok()?)
        {
            self.progress = Some(Progress::Done(result));
        }
        match self.progress.take_if(|_| self.ticks_left == 0)? {
            Progress::OnThread(worker) => {
                Some(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            }
            Progress::InSlices(job, _) => job.into_inner().ok().map(steps::take_all),
            Progress::Done(result) => Some(result),
        }
    }
}

/// Takes at least one step.
fn work_for<T>(slice: Duration, job: &mut Job<T>) -> Option<T> {
    let end = Instant::now() + slice;
    loop {
        let result = steps::take_one(job.as_mut());
        if result.is_some() || Instant::now() >= end {
            return result;
        }
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        // A worker that outlived an unloaded library would crash the process.
        if let Some(Progress::OnThread(worker)) = self.progress.take() {
            drop(worker.join());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    async fn count_to(last: u32, count: Arc<AtomicU32>) -> u32 {
        while count.fetch_add(1, Relaxed) + 1 < last {
            steps::end().await;
        }
        count.load(Relaxed)
    }

    #[test]
    fn a_result_lands_on_the_same_tick_with_a_thread_and_with_slices_of_any_length() {
        for last in [1, 3, 1000] {
            let job = || count_to(last, Arc::default());
            let in_slices = |slice| Background::in_slices(5, slice, job());
            for mut build in [Background::start(5, job()), in_slices(Duration::ZERO), in_slices(SLICE)] {
                assert_eq!([(); 6].map(|()| build.poll()), [None, None, None, None, Some(last), None]);
            }
        }
    }

    #[test]
    fn without_threads_each_tick_does_a_part_and_the_last_does_the_rest() {
        let count = Arc::<AtomicU32>::default();
        let mut build = Background::in_slices(4, Duration::ZERO, count_to(9, count.clone()));
        let done = [(); 4].map(|()| (build.poll(), count.load(Relaxed)).1);
        assert_eq!(done, [1, 2, 3, 9]);
    }
}
