//! What the player keeps for drawing: who writes into the list, the images, and the last sprites.

use std::any::TypeId;

use feel::{Context, Name, NameId, Player, Rgba, Service, Slot, Vec2, excerpt, suggestion, vec2};
use glam::Affine2;
use rustc_hash::FxHashMap;

use super::{DrawList, Image, TextureId};
use crate::Placement;
use crate::art::{Picture, atlas};

/// A service with something to show.
pub trait Draw: Service {
    /// Writes it as it is now. This may be asked any number of times between updates.
    fn draw(&mut self, player: &Player, list: &mut DrawList);
}

type Source = fn(&mut Player, &mut DrawList);

/// Has `player`'s service of type `S` write into each frame's list, after those added before it.
pub fn add_source<S: Draw>(player: &mut Player) {
    let source: Source = |player, list| {
        player.with_service(|service: &mut S, player| service.draw(player, list));
    };
    let sources = &mut Canvas::of(player).sources;
    if sources.iter().all(|(id, _)| *id != TypeId::of::<S>()) {
        sources.push((TypeId::of::<S>(), source));
    }
}

/// The image that a leaf names. A missing one is reported once, and gets a stand-in.
pub fn image_named(context: &mut Context, name: &Name) -> Image {
    let found = context.service::<Canvas>().and_then(|canvas| canvas.image(name));
    found.unwrap_or_else(|| {
        let first_time = context.service::<Canvas>().and_then(|canvas| canvas.complaint(name));
        if let Some(message) = first_time {
            context.report_once(("image", name.id()), || message);
        }
        atlas::stand_in()
    })
}

/// How a target was last drawn, before its pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastSprite {
    /// What it sampled.
    pub texture: TextureId,
    /// The texture's coordinates at its top left and bottom right on screen, flips included.
    pub uv: [Vec2; 2],
    /// Where it was. [`Placement::corners`] applies a pose.
    pub placement: Placement,
    /// From its target's position to its pivot.
    pub offset: Vec2,
    /// Its tint.
    pub color: Rgba,
}

impl LastSprite {
    /// The same sprite, for its target at `position`.
    pub(crate) fn moved_to(mut self, position: Vec2) -> Self {
        self.placement.position = position + self.offset;
        self
    }
}

/// What the camera showed when a frame was last begun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// From the window's pixels, with +y down, to the world.
    pub to_world: Affine2,
    /// The window's width and height in those pixels.
    pub size: Vec2,
}

/// The service that drawing leaves share.
pub struct Canvas {
    /// What the camera shows, or `None` before the first frame. The backend sets it.
    pub view: Option<View>,
    sources: Vec<(TypeId, Source)>,
    images: FxHashMap<NameId, (Name, Image)>,
    missing: Vec<NameId>,
    textures_made: u32,
    uploads: Vec<(TextureId, Picture)>,
    /// By the index of each target's slot.
    sprites: Vec<Option<(Slot, LastSprite)>>,
}

impl Service for Canvas {}

impl Canvas {
    /// `player`'s canvas, which is added if it has none.
    #[inline]
    pub fn of(player: &mut Player) -> &mut Self {
        player.service_or(Self::new)
    }

    #[cold]
    fn new() -> Self {
        let named =
            atlas::images().map(|(name, image)| (Name::new(&format!("builtin:{name}")), image));
        Self {
            view: None,
            sources: Vec::new(),
            images: named.map(|(name, image)| (name.id(), (name, image))).collect(),
            missing: Vec::new(),
            textures_made: 0,
            uploads: Vec::new(),
            sprites: Vec::with_capacity(1024),
        }
    }

    /// The image of this name, such as `builtin:sparkle`.
    pub fn image(&self, name: impl Into<NameId>) -> Option<Image> {
        self.images.get(&name.into()).map(|(_, image)| *image)
    }

    /// Every image with its name, in no order.
    pub fn images(&self) -> impl Iterator<Item = (&Name, Image)> {
        self.images.values().map(|(name, image)| (name, *image))
    }

    /// Lets cues use `image` under `name`, in place of any that had the name.
    pub fn name_image(&mut self, name: &str, image: Image) {
        self.images.insert(name.into(), (name.into(), image));
    }

    /// Whether any name stands for a part of `texture`.
    pub fn is_named(&self, texture: TextureId) -> bool {
        self.images().any(|(_, image)| image.texture == texture)
    }

    /// Makes a texture of `picture`.
    pub fn add_picture(&mut self, picture: Picture) -> Image {
        let image =
            Image::whole(self.new_texture(), vec2(picture.width.into(), picture.height.into()));
        self.replace_picture(image.texture, picture);
        image
    }

    /// Gives a texture other pixels, from the next frame on.
    pub fn replace_picture(&mut self, texture: TextureId, picture: Picture) {
        self.uploads.retain(|(other, _)| *other != texture);
        self.uploads.push((texture, picture));
    }

    /// For a backend: a name for a texture of its own.
    pub fn new_texture(&mut self) -> TextureId {
        self.textures_made = self.textures_made.wrapping_add(1).max(1);
        TextureId(self.textures_made)
    }

    /// For a backend: the pictures that it has not been given yet.
    pub fn take_uploads(&mut self) -> impl Iterator<Item = (TextureId, Picture)> {
        self.uploads.drain(..)
    }

    /// How the target in `slot` was last drawn.
    #[inline]
    pub fn last_sprite(&self, slot: Slot) -> Option<&LastSprite> {
        self.sprites
            .get(slot.index())?
            .as_ref()
            .filter(|(drawn, _)| *drawn == slot)
            .map(|(_, sprite)| sprite)
    }

    /// For a backend: notes how a target has been drawn.
    #[inline(always)]
    pub fn record_sprite(&mut self, slot: Slot, sprite: LastSprite) {
        if self.sprites.len() <= slot.index() {
            self.sprites.resize(slot.index() + 1, None);
        }
        self.sprites[slot.index()] = Some((slot, sprite));
    }

    pub(super) fn source(&self, index: usize) -> Option<Source> {
        self.sources.get(index).map(|(_, source)| *source)
    }

    /// What to report if the image `name` is missing. Only the first to ask is told, so that later
    /// plays allocate nothing.
    pub fn complaint(&mut self, name: &Name) -> Option<String> {
        if self.image(name).is_some() || self.missing.contains(&name.id()) {
            return None;
        }
        self.missing.push(name.id());
        let hint = suggestion(name.as_str(), self.images().map(|(name, _)| name.as_str()));
        Some(format!("there is no image named `{}`{hint}", excerpt(name.as_str())))
    }
}
