//! The `images` section of a cue file.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use feel::{Asset, Compiler, Error, Name, NameId, Player, Problem, Rgba, Service, excerpt, record};
use feel_render::art::Picture;
use feel_render::draw::{Canvas, Image, TextureId};

use crate::paths::{folder_of, inside, read_within};
use crate::pixels::{self, BLACK_LEVEL, Format};

record! {
    /// A PNG, JPEG or TIFF picture that cues can name. One that cannot be read is reported, and a
    /// soft disc of 64 pixels stands in.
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

    fn validate(&self, _: &mut Compiler) -> Result<(), Problem> {
        self.path().transpose().map(drop).map_err(|problem| problem.at("source"))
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

    fn path(&self) -> Option<Result<PathBuf, Problem>> {
        (!self.source.is_empty() && !self.source.starts_with("data:")).then(|| inside(&self.source))
    }

    /// The bytes of the file that it names, if it names one.
    fn read(&self, cue_file: Option<&str>) -> Option<Result<Vec<u8>, String>> {
        let (folder, path) = (folder_of(cue_file.unwrap_or_default()), self.path()?.ok()?);
        let read = read_within(folder, &folder.join(path));
        Some(read.and_then(|bytes| bytes.ok_or_else(|| "is not found".into())))
    }

    fn decode(&self, read: Option<Result<Vec<u8>, String>>) -> Result<Picture, String> {
        let embedded = || from_base64(self.source.split_once("base64,").unwrap_or_default().1);
        let mut picture = pixels::decode(&read.unwrap_or_else(embedded)?)?;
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

/// The image files that the cue file loaded from `source` names, for those who watch files.
pub fn image_paths(player: &Player, source: &str) -> Vec<PathBuf> {
    let images =
        player.asset_names::<ImageFile>().filter_map(|name| player.asset::<ImageFile>(name));
    let own = images.filter(|(_, from)| *from == Some(source));
    own.filter_map(|(image, _)| Some(folder_of(source).join(image.path()?.ok()?))).collect()
}

/// Keeps the canvas's pictures up with the definitions.
#[derive(Default)]
struct Images {
    /// A hash of what each was made from, and its texture.
    made: HashMap<NameId, (u64, TextureId)>,
    hasher: RandomState,
}

impl Service for Images {
    fn redefined(&mut self, player: &mut Player) {
        for name in Vec::from_iter(player.asset_names::<ImageFile>().cloned()) {
            self.refresh(&name, player);
        }
    }
}

impl Images {
    fn refresh(&mut self, name: &Name, player: &mut Player) {
        let Some((image, source)) = player.asset::<ImageFile>(name) else { return };
        let (read, made) = (image.read(source), self.made.get(&name.id()).copied());
        let hash = self.hasher.hash_one((&image.source, image.key_black, &read));
        if made.is_some_and(|(known, _)| known == hash) {
            return;
        }
        let decoded = (!image.source.is_empty()).then(|| image.decode(read)).transpose();
        let decoded = decoded.map_err(|why| {
            let message = format!(
                "a soft disc stands in for the image `{}`, which {why}",
                excerpt(name.as_str())
            );
            Error::in_file(source.unwrap_or("images"), message).to_string()
        });
        let decoded = decoded.unwrap_or_else(|warning| {
            player.report(&warning);
            None
        });
        let crisp = player.space().snap;
        let canvas = Canvas::of(player);
        if decoded.is_none() && made.is_none() && canvas.image(name).is_some() {
            return;
        }
        let picture = Picture { crisp, ..decoded.unwrap_or_else(soft_disc) };
        let texture = made.map_or_else(|| canvas.new_texture(), |(_, texture)| texture);
        let size = feel::vec2(picture.width.into(), picture.height.into());
        canvas.replace_picture(texture, picture);
        canvas.name_image(name.as_str(), Image::whole(texture, size));
        self.made.insert(name.id(), (hash, texture));
    }
}

fn soft_disc() -> Picture {
    Picture::paint(64, 64, false, |point| {
        let inside = (1.0 - (point / 32.0 - 1.0).length_squared()).max(0.0);
        Rgba([1.0, 1.0, 1.0, inside * inside])
    })
}
