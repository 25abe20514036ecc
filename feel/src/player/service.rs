//! Things that a game or an adapter keeps in the player for its leaves to use.

use std::any::{Any, TypeId};

use super::Player;
use crate::Changes;

/// Something that leaves reach through [`Context::service`](super::Context::service), such as a
/// pool of particles. A player holds one of each type.
pub trait Service: Any + Send {
    /// Runs at the end of each update, in the order added. Meanwhile the service is out of the
    /// player, so it must not play cues that need it.
    fn update(&mut self, _player: &mut Player) {}

    /// Runs after anything has been defined or loaded, before any cue restarts.
    fn redefined(&mut self, _player: &mut Player, _changes: &Changes) {}

    /// Drops what belongs to the level. See [`Player::clear_level`].
    fn clear_level(&mut self, _player: &mut Player) {}
}

#[derive(Default)]
pub(super) struct Services(Vec<(TypeId, Option<Box<dyn Service>>)>);

impl Services {
    fn index<S: Service>(&self) -> Option<usize> {
        self.0.iter().position(|(id, _)| *id == TypeId::of::<S>())
    }

    #[inline]
    pub fn get_mut<S: Service>(&mut self) -> Option<&mut S> {
        let index = self.index::<S>()?;
        (self.0[index].1.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }
}

impl Player {
    /// Adds a service, in place of any of the same type.
    pub fn add_service<S: Service>(&mut self, service: S) {
        let services = &mut self.scene.services;
        match services.index::<S>() {
            Some(index) => services.0[index].1 = Some(Box::new(service)),
            None => services.0.push((TypeId::of::<S>(), Some(Box::new(service)))),
        }
    }

    /// The service of type `S`.
    pub fn service<S: Service>(&self) -> Option<&S> {
        let services = &self.scene.services;
        (services.0[services.index::<S>()?].1.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The service of type `S`.
    #[inline]
    pub fn service_mut<S: Service>(&mut self) -> Option<&mut S> {
        self.scene.services.get_mut()
    }

    /// The service of type `S`, which is made and added if the player has none.
    #[inline]
    pub fn service_or<S: Service>(&mut self, make: impl FnOnce() -> S) -> &mut S {
        if self.service::<S>().is_none() {
            self.add_service(make());
        }
        self.service_mut().expect("it has just been added")
    }

    /// Lends out the service of type `S` together with the rest of the player.
    pub fn with_service<S: Service, R>(
        &mut self,
        work: impl FnOnce(&mut S, &mut Self) -> R,
    ) -> Option<R> {
        let index = self.scene.services.index::<S>()?;
        self.lend(index, |service, player| {
            Some(work((service as &mut dyn Any).downcast_mut()?, player))
        })?
    }

    fn lend<R>(
        &mut self,
        index: usize,
        work: impl FnOnce(&mut dyn Service, &mut Self) -> R,
    ) -> Option<R> {
        let mut service = self.scene.services.0[index].1.take()?;
        let result = work(&mut *service, self);
        self.scene.services.0[index].1.get_or_insert(service);
        Some(result)
    }

    pub(super) fn each_service(&mut self, hook: impl Fn(&mut dyn Service, &mut Self)) {
        for index in 0..self.scene.services.0.len() {
            self.lend(index, &hook);
        }
    }
}
