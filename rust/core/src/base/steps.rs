//! Long work, written as an `async` function so that it can be left between two steps and taken up later.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Items that take a microsecond or so each make a step in this number.
const SMALL_ITEMS: usize = 256;

/// Ends a step.
pub(crate) async fn end() {
    let mut has_ended = false;
    std::future::poll_fn(|_| match std::mem::replace(&mut has_ended, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

/// For a loop over small items.
pub(crate) async fn end_after(item: usize) {
    if item % SMALL_ITEMS == SMALL_ITEMS - 1 {
        end().await;
    }
}

/// Returns the result if this step was the last.
pub(crate) fn take_one<Work: Future + ?Sized>(work: Pin<&mut Work>) -> Option<Work::Output> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

pub fn take_all<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = take_one(work.as_mut()) {
            return result;
        }
    }
}
