//! The threads that agents are updated on.

use super::steps;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;

/// The library for the web has none, so that a game needs no special server.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");
/// Waking the threads costs about as much as updating this many agents.
const LEAST_SHARED_JOBS: usize = 512;
/// The agents that a thread takes at a time.
const BATCH: usize = 64;
/// More would only wait for memory, and take cores from the game.
const MOST_THREADS: usize = 8;

/// They start when there is first enough to do. Clones share them, and the last clone joins them.
#[derive(Clone)]
pub struct Workers {
    count: usize,
    pool: Arc<OnceLock<Option<Pool>>>,
}

/// One for each core, up to a limit.
impl Default for Workers {
    fn default() -> Self {
        Self::new(std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS))
    }
}

impl Workers {
    /// The count includes the caller's thread, so with 1 no other is started.
    pub fn new(count: usize) -> Self {
        Self { count, pool: Arc::default() }
    }

    /// Runs `work` on each pair. `jobs` is how many of them have anything to do.
    pub(crate) fn for_each<A: Send, B: Send>(
        &self,
        first: &mut [A],
        second: &mut [B],
        jobs: usize,
        work: impl Fn(&mut A, &mut B) + Send + Sync,
    ) {
        let batches = first.chunks_mut(BATCH).zip(second.chunks_mut(BATCH));
        self.share(batches, jobs, |(first, second)| {
            first.iter_mut().zip(second).for_each(|(a, b)| work(a, b))
        });
    }

    /// Runs `work` on each batch. All of them together cost about as much as updating `jobs` agents.
    pub(crate) fn share<Batch>(
        &self,
        batches: impl Iterator<Item = Batch> + Send,
        jobs: usize,
        work: impl Fn(Batch) + Sync,
    ) {
        let Some(pool) = self.pool_for(jobs) else {
            return batches.for_each(work);
        };
        // The caller takes batches too, so a thread that wakes late holds nobody up.
        let batches = Mutex::new(batches);
        let take_batches = || std::iter::from_fn(|| batches.lock().ok()?.next()).for_each(&work);
        pool.rayon.in_place_scope(|scope| {
            (1..self.count).for_each(|_| scope.spawn(|_| take_batches()));
            take_batches();
        });
    }

    /// As [`Self::share`]. On one thread, each batch is a step.
    pub(crate) async fn share_in_steps<Batch>(
        &self,
        batches: impl Iterator<Item = Batch> + Send,
        jobs: usize,
        work: impl Fn(Batch) + Sync,
    ) {
        if self.pool_for(jobs).is_some() {
            return self.share(batches, jobs, work);
        }
        for batch in batches {
            work(batch);
            steps::end().await;
        }
    }

    fn pool_for(&self, jobs: usize) -> Option<&Pool> {
        let is_worthwhile = HAS_THREADS && self.count > 1 && jobs >= LEAST_SHARED_JOBS;
        is_worthwhile.then(|| self.pool.get_or_init(|| Pool::start(self.count - 1)).as_ref())?
    }
}

/// The first field tells the threads to end when it is dropped, and the second waits for them.
struct Pool {
    rayon: ThreadPool,
    _threads: Joined,
}

/// A thread that outlived an unloaded library would crash the process, which rules out rayon's global pool.
struct Joined(Vec<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Pool {
    /// `None` on a system that has no threads to give.
    fn start(count: usize) -> Option<Self> {
        let mut threads = Joined(Vec::new());
        let spawn = |worker: rayon::ThreadBuilder| {
            threads.0.push(std::thread::Builder::new().name("Enemy AI".into()).spawn(|| worker.run())?);
            Ok(())
        };
        let rayon = ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build().ok()?;
        Some(Self { rayon, _threads: threads })
    }
}
