//! The frames that each particle type can show, looked up once a frame.

use std::ops::Range;

use feel::{Vec2, vec2};
use feel_render::art::atlas;
use feel_render::draw::{Canvas, Frame, TextureId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::design::{MAX_FRAMES, Species};

/// One frame of one image.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    pub texture: TextureId,
    pub frame: Frame,
    /// Its width and height at a size of 1.
    pub shape: Vec2,
}

/// What all of a type's pictures have in common.
#[derive(Clone, Copy)]
pub(super) struct Likeness {
    pub one_texture: bool,
    pub one_shape: bool,
}

pub(super) struct Album {
    /// Each type's place in `pictures`, by the type's address.
    known: FxHashMap<usize, (Range<usize>, Likeness)>,
    /// The one asked for last, which is often the next too.
    recent: Option<(usize, Range<usize>, Likeness)>,
    pictures: Vec<Picture>,
}

impl Album {
    pub fn new() -> Self {
        Self {
            known: FxHashMap::with_capacity_and_hasher(256, FxBuildHasher),
            recent: None,
            pictures: Vec::with_capacity(1024),
        }
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.recent = None;
        self.pictures.clear();
    }

    /// A type's pictures, image by image. There is at least one.
    #[inline]
    pub fn of(&mut self, species: &Species, canvas: &Canvas) -> (&[Picture], Likeness) {
        let address = std::ptr::from_ref(species).addr();
        self.recent.take_if(|recent| recent.0 != address);
        let (_, range, likeness) = self.recent.get_or_insert_with(|| {
            let entry = self.known.entry(address);
            let (range, likeness) =
                entry.or_insert_with(|| list(species, canvas, &mut self.pictures));
            (address, range.clone(), *likeness)
        });
        (&self.pictures[range.clone()], *likeness)
    }
}

#[inline(never)]
fn list(
    species: &Species,
    canvas: &Canvas,
    pictures: &mut Vec<Picture>,
) -> (Range<usize>, Likeness) {
    let (given, start) = (&species.given, pictures.len());
    for name in &species.images {
        let cut = |image: feel_render::draw::Image| match &given.frames {
            Some(frames) => image.grid(frames.columns as u16, frames.rows as u16),
            None => image,
        };
        let image = canvas.image(name).map_or_else(atlas::stand_in, cut);
        let frames = given
            .frames
            .as_ref()
            .map_or(0..image.frames().min(MAX_FRAMES), |frames| frames.in_use());
        let pixels = image.frame_pixels().max(Vec2::splat(1e-3));
        let shape =
            if given.native_size { pixels } else { pixels / pixels.x } * vec2(given.aspect, 1.0);
        let texture = image.texture;
        pictures.extend(frames.map(|frame| Picture {
            texture,
            frame: image.frame(frame, species.blend),
            shape,
        }));
    }
    let (first, listed) = (pictures[start], &pictures[start..]);
    let likeness = Likeness {
        one_texture: listed.iter().all(|picture| picture.texture == first.texture),
        one_shape: listed.iter().all(|picture| picture.shape == first.shape),
    };
    (start..pictures.len(), likeness)
}
