//! Awaiting the end of a playback.

use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use super::{Handle, Player};

/// Resolves when a playback completes or is stopped, or its player is dropped.
///
/// Something else must keep updating the player meanwhile, so await it in a coroutine or task.
#[derive(Clone, Debug)]
#[must_use = "await this, or poll `is_done`"]
pub struct Finished(Arc<Mutex<Option<Vec<Waker>>>>);

impl Finished {
    /// Whether the playback has ended.
    pub fn is_done(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_none()
    }
}

impl Future for Finished {
    type Output = ();

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(wakers) = waiting.as_mut() else { return Poll::Ready(()) };
        if !wakers.iter().any(|waker| waker.will_wake(context.waker())) {
            wakers.push(context.waker().clone());
        }
        Poll::Pending
    }
}

/// Resolves its future when dropped.
pub(super) struct Promise(Finished);

impl Drop for Promise {
    fn drop(&mut self) {
        let wakers = self.0.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        wakers.into_iter().flatten().for_each(Waker::wake);
    }
}

impl Player {
    /// A future that resolves when the playback ends, either way. Asking for one allocates.
    pub fn finished(&mut self, handle: Handle) -> Finished {
        let future = |wakers| Finished(Arc::new(Mutex::new(wakers)));
        if !self.is_active(handle) {
            return future(None);
        }
        let promise = self.scene.promises.entry(handle.serial);
        promise.or_insert_with(|| Promise(future(Some(Vec::new())))).0.clone()
    }
}
