//! The order of a frame's layers.

use feel::{NameId, Player, Slot, Space};

use super::gpu::Surface;
use super::targets::Sheet;
use super::{Diversion, Painter};
use crate::draw::{Batch, Layer};

/// What has been drawn so far in a frame.
#[derive(Default)]
pub struct Progress {
    drawn: Vec<NameId>,
    /// The layers that the game has drawn itself in this frame, and in the last. It is left to
    /// draw the latter again.
    by_hand: [Vec<NameId>; 2],
    /// Whether anything is waiting to go under or among the sprites.
    pub waiting: bool,
    next_sorted: usize,
    /// The layers that the game is drawing on.
    open: Vec<NameId>,
    /// The sprites whose followers have been drawn.
    led: Vec<Slot>,
}

impl Progress {
    pub fn begin_frame(&mut self) {
        self.drawn.clear();
        self.led.clear();
        self.by_hand.swap(0, 1);
        self.by_hand[0].clear();
        (self.waiting, self.next_sorted) = (true, 0);
    }

    fn is_left_to_us(&self, name: NameId) -> bool {
        !self.drawn.contains(&name) && !self.by_hand[1].contains(&name)
    }
}

impl Painter {
    /// Draws a layer now, unless it has been drawn in this frame. The next frame leaves it to the
    /// caller again.
    pub fn draw_layer(&mut self, player: &Player, layer: Layer) {
        if !self.progress.by_hand[0].contains(&layer.name) {
            self.progress.by_hand[0].push(layer.name);
        }
        if !self.progress.drawn.contains(&layer.name) {
            self.draw_whole(player, layer);
        }
    }

    /// Draws the sorted items that stand no further down the screen than the world's `y`.
    pub fn draw_sorted_up_to(&mut self, player: &Player, y: f32) {
        self.draw_if_left(player, Layer::UNDER);
        let space = player.space();
        self.draw_sorted(&space, y * space.down());
    }

    pub(super) fn draw_before_sprite(&mut self, player: &Player, slot: Option<Slot>, y: f32) {
        self.draw_sorted_up_to(player, y);
        self.progress.waiting = self.list.has_sorted();
        if let Some(slot) = slot.filter(|slot| {
            self.list.behind(*slot).next().is_some() && !self.progress.led.contains(slot)
        }) {
            self.progress.led.push(slot);
            self.stage.draw_batches(&player.space(), self.list.behind(slot));
        }
    }

    /// Draws what is left of the layers that lights and distortion act on.
    pub(super) fn draw_world_layers(&mut self, player: &Player) {
        for layer in [Layer::UNDER, Layer::SORTED, Layer::EFFECTS] {
            self.draw_if_left(player, layer);
        }
        let is_next = |progress: &Progress, name| {
            ![Layer::TEXT.name, Layer::HUD.name].contains(&name) && progress.is_left_to_us(name)
        };
        loop {
            let next = self.list.unsorted().find(|batch| is_next(&self.progress, batch.layer));
            let Some(Batch { layer, .. }) = next else { return };
            self.draw_whole(player, Layer::new(layer));
        }
    }

    pub(super) fn draw_if_left(&mut self, player: &Player, layer: Layer) {
        if self.progress.is_left_to_us(layer.name) {
            self.draw_whole(player, layer);
        }
    }

    fn draw_whole(&mut self, player: &Player, layer: Layer) {
        self.progress.drawn.push(layer.name);
        let space = player.space();
        if layer.is_sorted() {
            let left = self.list.all_behind().filter(|(slot, _)| !self.progress.led.contains(slot));
            self.stage.draw_batches(&space, left.map(|(_, batch)| batch));
            self.draw_sorted(&space, f32::INFINITY);
            self.progress.waiting = false;
        } else if self.list.unsorted().any(|batch| batch.layer == layer.name) {
            let outer = self.stage.surface;
            let is_diverted = self.stage.depth > 0;
            let own = if layer.is_screen_space() { self.hud } else { self.world };
            self.stage.surface =
                if is_diverted { Surface { pass: outer.pass, ..own } } else { own };
            // A layer that the game has opened is being filtered already.
            let is_open = self.progress.open.contains(&layer.name);
            let diversion = (!is_open).then(|| self.divert_layer(player, layer)).flatten();
            let batches = self.list.unsorted().filter(|batch| batch.layer == layer.name);
            self.stage.draw_batches(&space_of(player, layer), batches);
            self.resume(diversion);
            self.stage.surface = outer;
            if diversion.is_some() {
                self.stage.aim_macroquad();
            }
        }
    }

    /// Starts the game's own drawing on a layer, under the layer's filters.
    pub fn open_layer(&mut self, player: &Player, layer: Layer) -> Option<Diversion> {
        self.progress.open.push(layer.name);
        self.divert_layer(player, layer)
    }

    /// Draws the layer's effects over what the game has drawn, and runs its filters.
    pub fn close_layer(&mut self, player: &Player, layer: Layer, diversion: Option<Diversion>) {
        self.draw_layer(player, layer);
        self.progress.open.pop();
        self.resume(diversion);
    }

    fn draw_sorted(&mut self, space: &Space, depth: f32) {
        let next = &mut self.progress.next_sorted;
        let due = std::iter::from_fn(|| {
            let (_, batch) =
                self.list.sorted(*next).filter(|(at, _)| *at <= depth || !at.is_finite())?;
            *next += 1;
            Some(batch)
        });
        self.stage.draw_batches(space, due);
    }
}

/// The space that a layer's positions are in.
pub(super) fn space_of(player: &Player, layer: Layer) -> Space {
    if layer.is_screen_space() { Space::PIXELS } else { player.space() }
}

impl super::painter::Stage {
    fn draw_batches<'a>(&mut self, space: &Space, batches: impl Iterator<Item = Batch<'a>>) {
        for (index, batch) in batches.enumerate() {
            if index == 0 {
                self.flush();
            }
            if let Some(Sheet { texture, .. }) = self.textures.get(batch.texture) {
                self.geometry.draw(&mut self.gpu, &self.surface, space, texture, batch.geometry);
            }
        }
    }
}
