//! The textures behind the draw list's ids.

use feel::Space;
use macroquad::miniquad::{self as mq, MipmapFilterMode};
use macroquad::prelude::*;
use rustc_hash::FxHashMap;

use super::gpu::with_gl;
use super::targets::Sheet;
use crate::art::Picture;
use crate::draw::{Canvas, Image, TextureId};

/// A sprite's texture is let go of once nothing has drawn it for this many frames.
const FRAMES_KEPT: u64 = 600;

/// What [`atlas::picture`](crate::art::atlas::picture) paints, which would hold up every start.
/// A test keeps the two the same.
const ATLAS: &[u8] = include_bytes!("../art/atlas.png");

struct Entry {
    texture: Texture2D,
    size: Vec2,
    /// `None` for one that is kept for good.
    last_drawn: Option<u64>,
    /// Whether the game made it.
    is_lent: bool,
}

pub struct Textures {
    entries: FxHashMap<TextureId, Entry>,
    ids: FxHashMap<mq::TextureId, TextureId>,
    /// The last sprite's, which is usually the next one's too.
    recent: Option<(Texture2D, TextureId, Sheet)>,
    frame: u64,
    /// Whether the atlas is sampled for pixel art.
    is_crisp: Option<bool>,
}

impl Textures {
    pub fn new() -> Self {
        let atlas = Texture2D::from_file_with_format(ATLAS, Some(ImageFormat::Png));
        atlas.set_filter(FilterMode::Linear);
        let raw = atlas.raw_miniquad_id();
        with_gl(|gl| gl.quad_context.texture_generate_mipmaps(raw));
        let (entries, ids) = Default::default();
        let mut textures = Self { entries, ids, recent: None, frame: 0, is_crisp: None };
        textures.insert(TextureId::ATLAS, atlas, None, false);
        textures
    }

    /// In pixel art the atlas has no mipmaps, which would blur its shapes and dim a spark of one pixel.
    pub fn suit(&mut self, space: &Space) {
        if self.is_crisp.replace(space.snap) != Some(space.snap) {
            let atlas = self.entries[&TextureId::ATLAS].texture.raw_miniquad_id();
            let mipmaps =
                if space.snap { MipmapFilterMode::None } else { MipmapFilterMode::Linear };
            with_gl(|gl| {
                gl.quad_context.texture_set_min_filter(atlas, FilterMode::Linear, mipmaps)
            });
        }
    }

    /// The id and size of one of the game's textures.
    #[inline(always)]
    pub fn identify(
        &mut self,
        texture: &Texture2D,
        new_id: impl FnOnce() -> TextureId,
    ) -> (TextureId, Sheet) {
        if self.recent.as_ref().is_none_or(|(recent, ..)| recent != texture) {
            self.look_up(texture, new_id);
        }
        let (_, id, sheet) = self.recent.as_ref().expect("it has just been looked up");
        (*id, *sheet)
    }

    #[inline(never)]
    fn look_up(
        &mut self,
        texture: &Texture2D,
        new_id: impl FnOnce() -> TextureId,
    ) -> (TextureId, Sheet) {
        let id = self.ids.get(&texture.raw_miniquad_id()).copied().unwrap_or_else(|| {
            let id = new_id();
            self.insert(id, texture.clone(), Some(self.frame), true);
            id
        });
        let sheet = self.get(id).expect("every id has an entry");
        self.recent = Some((texture.clone(), id, sheet));
        (id, sheet)
    }

    /// One of the game's textures as an image, kept until it is let go of.
    pub fn keep(&mut self, canvas: &mut Canvas, texture: &Texture2D) -> Image {
        let (id, sheet) = self.look_up(texture, || canvas.new_texture());
        self.insert(id, texture.clone(), None, true);
        Image::whole(id, sheet.size)
    }

    pub fn let_go_of(&mut self, id: TextureId) {
        if let Some(entry) = self.entries.get_mut(&id).filter(|entry| entry.is_lent) {
            entry.last_drawn = Some(self.frame);
        }
    }

    /// A texture with its size, for drawing now.
    pub fn get(&mut self, id: TextureId) -> Option<Sheet> {
        let entry = self.entries.get_mut(&id)?;
        entry.last_drawn = entry.last_drawn.and(Some(self.frame));
        Some(Sheet { texture: entry.texture.raw_miniquad_id(), size: entry.size })
    }

    pub fn has(&self, id: TextureId) -> bool {
        self.entries.contains_key(&id)
    }

    /// Uploads the new pictures.
    pub fn upload(&mut self, canvas: &mut Canvas) {
        for (id, picture) in canvas.take_uploads() {
            let size = vec2(picture.width.into(), picture.height.into());
            match self.entries.get(&id) {
                Some(old) if old.size == size && picture.is_whole() => {
                    old.texture.update_from_bytes(
                        picture.width.into(),
                        picture.height.into(),
                        &picture.bytes,
                    );
                    old.texture.set_filter(filter_of(&picture));
                }
                _ => self.insert(id, texture_of(&picture), None, false),
            }
        }
    }

    /// Counts a frame, and lets go of idle textures. Gives whether any went.
    pub fn age(&mut self) -> bool {
        (self.frame, self.recent) = (self.frame + 1, None);
        let before = self.entries.len();
        if self.frame.is_multiple_of(64) {
            self.entries
                .retain(|_, entry| entry.last_drawn.is_none_or(|at| self.frame - at < FRAMES_KEPT));
            self.ids.retain(|_, id| self.entries.contains_key(id));
        }
        self.entries.len() < before
    }

    fn insert(
        &mut self,
        id: TextureId,
        texture: Texture2D,
        last_drawn: Option<u64>,
        is_lent: bool,
    ) {
        self.ids.retain(|_, other| *other != id);
        self.ids.insert(texture.raw_miniquad_id(), id);
        self.entries.insert(id, Entry { size: texture.size(), texture, last_drawn, is_lent });
    }
}

/// Uploads a picture. One whose bytes do not match its size gets a stand-in.
pub fn texture_of(picture: &Picture) -> Texture2D {
    if !picture.is_whole() {
        return texture_of(&Picture::missing());
    }
    let texture = Texture2D::from_rgba8(picture.width, picture.height, &picture.bytes);
    texture.set_filter(filter_of(picture));
    texture
}

fn filter_of(picture: &Picture) -> FilterMode {
    if picture.crisp { FilterMode::Nearest } else { FilterMode::Linear }
}
