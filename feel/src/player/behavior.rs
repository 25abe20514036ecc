//! Leaves that run code of their own.

use std::any::{Any, TypeId};

use slab::Slab;

use super::Context;

/// The hooks of a custom leaf. One value serves every run of the leaf; each run has its own `State`.
///
/// The order is `start`, `update` one or more times, then `finish` exactly once. A closure
/// `|context: &mut Context, progress: f32| …` is a behavior with only `update`.
#[allow(unused_variables)]
pub trait Behavior: Send + Sync + 'static {
    /// What one run keeps. Runs of one type share a pool, so a warm start allocates nothing.
    type State: Send + 'static;

    /// The leaf has been reached.
    fn start(&self, context: &mut Context) -> Self::State;

    /// Time has passed: `dt` authored seconds of it.
    ///
    /// A timed leaf gets its progress from 0 to 1, and always sees 1 unless it is cancelled. A
    /// held leaf gets its state's amount. Neither is multiplied by the intensity.
    fn update(&self, state: &mut Self::State, context: &mut Context, progress: f32, dt: f32) {}

    /// Whether a timed leaf needs `update` on its way. One that does not is sure to get only the
    /// last, and costs nothing in the frames between.
    fn needs_updates(&self) -> bool {
        true
    }

    /// The playback was released while this leaf was live.
    fn release(&self, state: &mut Self::State, context: &mut Context) {}

    /// Whether a source that the leaf owns, such as a sound, has ended. `None` means it owns none.
    ///
    /// A timed leaf whose source goes on lets its sequence move on, but keeps the playback live. A
    /// held leaf whose source has ended finishes without waiting for release.
    fn is_complete(&self, state: &mut Self::State, context: &mut Context) -> Option<bool> {
        None
    }

    /// The leaf has ended, or has been `cancelled`.
    fn finish(&self, state: Self::State, context: &mut Context, cancelled: bool) {}
}

impl<F: Fn(&mut Context, f32) + Send + Sync + 'static> Behavior for F {
    type State = ();

    fn start(&self, _: &mut Context) {}

    fn update(&self, (): &mut (), context: &mut Context, progress: f32, _: f32) {
        self(context, progress);
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Hook {
    Start,
    Update { progress: f32, dt: f32 },
    Release,
    IsComplete,
    Finish { cancelled: bool },
}

/// A [`Behavior`] with its state's type erased.
pub(crate) trait AnyBehavior: Send + Sync {
    fn needs_updates(&self) -> bool;

    /// `key` names the run's state, and is set by `Start`. Only `IsComplete` gives an answer.
    fn call(
        &self,
        hook: Hook,
        states: &mut States,
        key: &mut usize,
        context: &mut Context,
    ) -> Option<bool>;
}

impl<B: Behavior> AnyBehavior for B {
    fn needs_updates(&self) -> bool {
        Behavior::needs_updates(self)
    }

    fn call(
        &self,
        hook: Hook,
        states: &mut States,
        key: &mut usize,
        context: &mut Context,
    ) -> Option<bool> {
        let pool = states.pool::<B::State>();
        match hook {
            Hook::Start => *key = pool.insert(self.start(context)),
            Hook::Update { progress, dt } => self.update(&mut pool[*key], context, progress, dt),
            Hook::Release => self.release(&mut pool[*key], context),
            Hook::IsComplete => return self.is_complete(&mut pool[*key], context),
            Hook::Finish { cancelled } => self.finish(pool.remove(*key), context, cancelled),
        }
        None
    }
}

/// One pool for each type of state.
#[derive(Default)]
pub(crate) struct States(Vec<(TypeId, Box<dyn Any + Send>)>);

impl States {
    #[inline]
    fn pool<S: Send + 'static>(&mut self) -> &mut Slab<S> {
        let index =
            self.0.iter().position(|(id, _)| *id == TypeId::of::<S>()).unwrap_or_else(|| {
                self.0.push((TypeId::of::<S>(), Box::new(Slab::<S>::with_capacity(64))));
                self.0.len() - 1
            });
        self.0[index].1.downcast_mut().expect("the pool was picked by its type")
    }
}
