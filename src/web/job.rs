//! A long job, run a few milliseconds at a time. Dropping it cancels it.

use super::host::now;
use crate::pace::Pace;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

pub struct Job<T> {
    future: Pin<Box<dyn Future<Output = T>>>,
    pub pace: Rc<Pace>,
    pub started: f64,
    /// How many times it has been run.
    pub slices: u32,
}

impl<T: 'static> Job<T> {
    pub fn new<F: Future<Output = T> + 'static>(work: impl FnOnce(Rc<Pace>) -> F) -> Job<T> {
        let pace = Rc::new(Pace::default());
        Job { future: Box::pin(work(pace.clone())), pace, started: now(), slices: 0 }
    }

    /// Takes its result back, to give it again on the next run.
    pub fn hold(&mut self, result: T) {
        (self.future, self.slices) = (Box::pin(async { result }), 0);
    }

    /// Works until the job is done, or the clock passes `deadline`.
    pub fn run(&mut self, deadline: f64) -> Option<T> {
        self.slices += 1;
        loop {
            match self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(result) => return Some(result),
                Poll::Pending if now() >= deadline => return None,
                Poll::Pending => {}
            }
        }
    }
}
