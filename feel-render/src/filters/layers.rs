//! Layers as the hosts of filters.

use std::hash::BuildHasher;

use feel::{NameId, Player, Service, Target};
use rustc_hash::FxBuildHasher;

/// The target that hosts the filters of the layer `name`.
pub fn layer_host(name: impl Into<NameId>) -> Target {
    Target::from(FxBuildHasher.hash_one(("layer", name.into())))
}

/// Lets cues name a layer as the host `layer:NAME`, and gives that host.
pub fn bind_layer(player: &mut Player, name: &str) -> Target {
    let host = layer_host(name);
    player.bind(format!("layer:{name}").as_str(), host);
    match player.service_mut::<Unwatched>() {
        Some(hosts) if hosts.0.contains(&host) => {}
        Some(hosts) => hosts.0.push(host),
        None => player.add_service(Unwatched(vec![host])),
    }
    host
}

/// Has the flash limiter watch the layers bound so far. Call it before drawing.
///
/// It is not done at once, so that a player that draws nothing spends no targets on layers.
pub fn watch_layers(player: &mut Player) {
    while let Some(host) = player.service_mut::<Unwatched>().and_then(|hosts| hosts.0.pop()) {
        player.keep(host);
        player.set_large(host, true);
    }
}

struct Unwatched(Vec<Target>);

impl Service for Unwatched {}
