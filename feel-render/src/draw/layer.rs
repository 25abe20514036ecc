//! Where in the frame something is drawn.

use feel::{Name, NameId, Slot};

/// A named layer, and a place in it.
///
/// Any name is a layer. The game draws one when it likes, and those that it leaves are drawn for
/// it: the built-in ones as their constants say, and others just after [`EFFECTS`](Self::EFFECTS).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// Its name.
    pub name: NameId,
    /// When an item of [`SORTED`](Self::SORTED) is drawn. Other layers keep the order of writing.
    pub order: Order,
}

/// When a sorted item is drawn among the game's sprites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Before the first sprite that is further down the screen than this world y.
    Y(f32),
    /// Just before this target's sprite.
    Behind(Slot),
}

impl Layer {
    /// `under`: before the frame's first sprite, for decals.
    pub const UNDER: Self = Self::new(NameId::ascii("under"));
    /// `sorted`: among the sprites, by each item's [`Order`].
    pub const SORTED: Self = Self::new(NameId::ascii("sorted"));
    /// `effects`: over the sprites. The default.
    pub const EFFECTS: Self = Self::new(NameId::ascii("effects"));
    /// `text`: over lights and distortion, and under the screen's filters.
    pub const TEXT: Self = Self::new(NameId::ascii("text"));
    /// `hud`: last of all, in the window's pixels with +y down, outside shake and filters.
    pub const HUD: Self = Self::new(NameId::ascii("hud"));

    /// The names of the built-in layers, from the bottom up.
    pub const BUILT_IN: [&str; 5] = ["under", "sorted", "effects", "text", "hud"];

    /// The layer with this name.
    pub const fn new(name: NameId) -> Self {
        Self { name, order: Order::Y(0.0) }
    }

    /// The place of an item that stands at world `y`. Only [`SORTED`](Self::SORTED) heeds it.
    #[must_use]
    pub const fn at(self, y: f32) -> Self {
        Self { order: Order::Y(y), ..self }
    }

    /// The place just behind a target's sprite.
    pub const fn behind(slot: Slot) -> Self {
        Self { order: Order::Behind(slot), ..Self::SORTED }
    }

    /// Whether its items are drawn by their [`Order`].
    pub fn is_sorted(self) -> bool {
        self.name == Self::SORTED.name
    }

    /// Whether its positions are in the window's pixels and not the world's units.
    pub fn is_screen_space(self) -> bool {
        self.name == Self::HUD.name
    }
}

impl From<&Name> for Layer {
    fn from(name: &Name) -> Self {
        Self::new(name.id())
    }
}

impl From<&str> for Layer {
    fn from(name: &str) -> Self {
        Self::new(name.into())
    }
}
