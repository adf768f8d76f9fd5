//! Long jobs, written as futures that pause after about a millisecond of work.
//!
//! The core has no clock, so a job counts its work instead. A page polls the job until its frame is used up, and
//! cancels by dropping it. Everyone else calls [`finish`].

use std::cell::Cell;
use std::ops::Range;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Work between pauses, in units of about one short hash.
const SLICE: usize = 100_000;

#[derive(Default)]
pub struct Pace {
    spent: Cell<usize>,
    progress: Cell<(&'static str, f64)>,
}

impl Pace {
    /// What the job is doing, and the fraction of that which is done.
    pub fn progress(&self) -> (&'static str, f64) {
        self.progress.get()
    }

    pub fn tell(&self, stage: &'static str, done: usize, total: usize) {
        self.progress.set((stage, done as f64 / total.max(1) as f64));
    }

    /// Counts work, and pauses if a slice of it is done.
    pub fn spend(&self, work: usize) -> impl Future<Output = ()> {
        self.spent.set(self.spent.get().saturating_add(work));
        std::future::poll_fn(|_| match self.spent.get() {
            ..SLICE => Poll::Ready(()),
            _ => {
                self.spent.set(0);
                Poll::Pending
            }
        })
    }

    /// Pauses after work that wasn't counted.
    pub fn pause(&self) -> impl Future<Output = ()> {
        self.spend(SLICE)
    }

    /// Runs `work` over `0..total` in batches, where each item costs `cost`.
    pub async fn each(&self, stage: &'static str, total: usize, cost: usize, work: &mut dyn FnMut(Range<usize>)) {
        let batch = (SLICE / 4 / cost.max(1)).max(1);
        for start in (0..total).step_by(batch) {
            let end = total.min(start + batch);
            work(start..end);
            self.tell(stage, end, total);
            self.spend((end - start) * cost).await;
        }
    }
}

/// Runs a job to its end without pausing.
pub fn finish<T>(job: impl Future<Output = T>) -> T {
    let mut job = pin!(job);
    loop {
        if let Poll::Ready(result) = job.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

/// Moves a job out of its caller's state machine, so that the lean build can drop a job that it never starts.
pub fn apart<'a, T>(job: impl Future<Output = T> + 'a) -> Pin<Box<dyn Future<Output = T> + 'a>> {
    Box::pin(job)
}
