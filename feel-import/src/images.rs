//! The `images` section of a cue file.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use feel::file::{Files, folder_of, relative_path};
use feel::{Asset, Changes, Error, Name, NameId, Player, Rgba, Service, excerpt, record};
use feel_render::art::{Picture, atlas};
use feel_render::draw::{Canvas, Image, TextureId};

use crate::pixels::{self, BLACK_LEVEL, Format};

/// The most pixels in all of one player's `images`: two of the largest.
const MAX_PIXELS: usize = 2 * pixels::MAX_SIDE * pixels::MAX_SIDE;

record! {
    /// A PNG, JPEG or TIFF picture that cues can name. One that cannot be read is reported, and a
    /// built-in picture of 64 pixels stands in.
    pub fn image_file(
        /// A path from the cue file's folder, or a base64 `data:` URI. Empty asks for the stand-in,
        /// unless the game has an image of this name.
        source: String,
    ) -> ImageFile {
        /// Turns black clear, if the picture has no transparency of its own.
        key_black: bool = false,
    }
}

impl Asset for ImageFile {
    const SECTION: &'static str = "images";
    const NOUN: &'static str = "image";

    fn file(&self) -> Option<&str> {
        Some(&*self.source).filter(|source| !source.is_empty() && !source.starts_with("data:"))
    }
}

impl ImageFile {
    /// An image that carries its file's bytes with it.
    pub fn embedding(bytes: &[u8]) -> Self {
        let media_type = Format::of(bytes).map_or("", Format::media_type);
        Self {
            source: format!("data:{media_type};base64,{}", STANDARD.encode(bytes)),
            key_black: false,
        }
    }

    pub(crate) fn stand_in() -> Self {
        Self { source: String::new(), key_black: false }
    }

    /// The bytes of its file, if it names one.
    fn content(&self, files: &Files, folder: &Path) -> Result<Option<Arc<Vec<u8>>>, String> {
        let Some(path) = self.file().and_then(|path| relative_path(path).ok()) else {
            return Ok(None);
        };
        Ok(Some(files.read(folder, &path)?.ok_or("is not found")?))
    }

    /// Fails if it has more pixels than there is `room` for.
    fn decode(&self, file: Option<Arc<Vec<u8>>>, room: usize) -> Result<Picture, String> {
        let bytes = match file {
            Some(bytes) => bytes,
            None => from_base64(self.source.split_once("base64,").unwrap_or_default().1)?.into(),
        };
        if pixels::measure(&bytes)?.iter().product::<usize>() > room {
            return Err(format!("is past the limit of {MAX_PIXELS} pixels for all images"));
        }
        let mut picture = pixels::decode(&bytes)?;
        if self.key_black && pixels::is_opaque(&picture) {
            pixels::key_black(&mut picture, BLACK_LEVEL, 1.0);
        }
        Ok(picture)
    }
}

pub(crate) fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let mut digits = text.as_bytes().to_vec();
    digits.retain(|digit| !digit.is_ascii_whitespace() && *digit != b'=');
    STANDARD_NO_PAD.decode(digits).map_err(|error| format!("is damaged: {error}"))
}

/// Lets `player`'s cue files have `images`, which imported files need.
pub fn install(player: &mut Player) {
    player.registry_mut().add_section::<ImageFile>();
    player.add_service(Images::default());
}

#[derive(Clone, Copy)]
struct Made {
    /// A hash of its definition and its file, which spares decoding it at each reload.
    version: u64,
    texture: TextureId,
    pixels: usize,
    /// Whether it came from a file, and is no stand-in.
    is_real: bool,
}

/// Keeps the canvas's pictures up with the definitions.
#[derive(Default)]
struct Images {
    made: HashMap<NameId, Made>,
    pixels: usize,
}

impl Service for Images {
    fn redefined(&mut self, player: &mut Player, changes: &Changes) {
        changes.assets::<ImageFile>().for_each(|name| self.refresh(name, player));
    }
}

impl Images {
    fn refresh(&mut self, name: &Name, player: &mut Player) {
        let Some((image, source)) = player.asset::<ImageFile>(name) else { return };
        let (folder, made) =
            (folder_of(source.unwrap_or_default()), self.made.get(&name.id()).copied());
        let file = image.content(player.files(), folder);
        let version = self.made.hasher().hash_one((&image.source, image.key_black, &file));
        if made.is_some_and(|made| made.version == version) {
            return;
        }
        let others = self.pixels - made.map_or(0, |made| made.pixels);
        let room = MAX_PIXELS.saturating_sub(others);
        let decoded = (!image.source.is_empty()).then(|| image.decode(file?, room)).transpose();
        let decoded = match decoded {
            Ok(decoded) => decoded,
            Err(why) => {
                let instead = if made.is_some_and(|made| made.is_real) {
                    "the last good picture"
                } else {
                    "a built-in picture"
                };
                let shown = excerpt(name.as_str());
                let message = format!("{instead} stands in for the image `{shown}`, which {why}");
                player.report(&Error::in_file(source.unwrap_or("images"), message).to_string());
                None
            }
        };
        let is_real = decoded.is_some();
        // A picture that is being saved, or was saved badly, leaves the last good one.
        if !is_real && made.is_some_and(|made| made.is_real) {
            return;
        }
        let crisp = player.space().snap;
        let canvas = Canvas::of(player);
        if decoded.is_none() && made.is_none() && canvas.image(name).is_some() {
            return;
        }
        let picture = Picture { crisp, ..decoded.unwrap_or_else(soft_disc) };
        let texture = made.map_or_else(|| canvas.new_texture(), |made| made.texture);
        let pixels = picture.bytes.len() / 4;
        let size = feel::vec2(picture.width.into(), picture.height.into());
        canvas.replace_picture(texture, picture);
        let image = likeness(name).filter(|_| !is_real).unwrap_or(Image::whole(texture, size));
        canvas.name_image(name.as_str(), image);
        self.made.insert(name.id(), Made { version, texture, pixels, is_real });
        self.pixels = others + pixels;
    }
}

/// The built-in picture that a missing image's name speaks of, as `IMAGE_FX_LEAF1` does.
fn likeness(name: &Name) -> Option<Image> {
    let name = name.as_str().to_lowercase();
    let words = Vec::from_iter(name.split(|letter: char| !letter.is_alphabetic()));
    let known =
        ["snowflake", "leaf", "petal", "feather", "smoke", "flame", "bubble", "star", "drop"];
    known.into_iter().find(|word| words.contains(word)).and_then(atlas::image)
}

fn soft_disc() -> Picture {
    Picture::paint(64, 64, false, |point| {
        let inside = (1.0 - (point / 32.0 - 1.0).length_squared()).max(0.0);
        Rgba([1.0, 1.0, 1.0, inside * inside])
    })
}
