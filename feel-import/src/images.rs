//! The `images` section of a cue file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use feel::{Asset, Compiler, Error, Name, NameId, Player, Problem, Rgba, Service, excerpt, record};
use feel_render::art::Picture;
use feel_render::draw::{Canvas, Image, TextureId};

use crate::paths::{folder_of, inside, read_within};
use crate::pixels::{self, BLACK_LEVEL, Format};

/// The most pixels in all of one player's `images`: two of the largest.
const MAX_PIXELS: usize = 2 * pixels::MAX_SIDE * pixels::MAX_SIDE;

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

    fn version(&self, folder: &Path) -> Version {
        let metadata = self.path().and_then(|path| folder.join(path.ok()?).metadata().ok());
        let stamp = metadata.and_then(|file| Some((file.modified().ok()?, file.len())));
        (self.source.as_ptr().addr(), self.key_black, stamp)
    }

    /// Fails if it has more pixels than there is `room` for.
    fn decode(&self, folder: &Path, room: usize) -> Result<Picture, String> {
        let bytes = match self.path() {
            Some(Ok(path)) => read_within(folder, &folder.join(path))?.ok_or("is not found")?,
            _ => from_base64(self.source.split_once("base64,").unwrap_or_default().1)?,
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

/// The image files that the cue file loaded from `source` names, for those who watch files.
pub fn image_paths(player: &Player, source: &str) -> Vec<PathBuf> {
    let images =
        player.asset_names::<ImageFile>().filter_map(|name| player.asset::<ImageFile>(name));
    let own = images.filter(|(_, from)| *from == Some(source));
    own.filter_map(|(image, _)| Some(folder_of(source).join(image.path()?.ok()?))).collect()
}

/// Tells one definition from the next without reading megabytes at every `define`: where its text
/// lies, which a new one cannot share with the one that it replaces, its key, and its file's stamp.
type Version = (usize, bool, Option<(SystemTime, u64)>);

#[derive(Clone, Copy)]
struct Made {
    version: Version,
    texture: TextureId,
    pixels: usize,
}

/// Keeps the canvas's pictures up with the definitions.
#[derive(Default)]
struct Images {
    made: HashMap<NameId, Made>,
    pixels: usize,
}

impl Service for Images {
    fn redefined(&mut self, player: &mut Player) {
        let names = Vec::from_iter(player.asset_names::<ImageFile>().cloned());
        // A dropped definition's address can be used again, so it must match nothing.
        let defined = HashSet::<NameId>::from_iter(names.iter().map(Name::id));
        let dropped = self.made.iter_mut().filter(|(name, _)| !defined.contains(name));
        dropped.for_each(|(_, made)| made.version.0 = 0);
        names.iter().for_each(|name| self.refresh(name, player));
    }
}

impl Images {
    fn refresh(&mut self, name: &Name, player: &mut Player) {
        let Some((image, source)) = player.asset::<ImageFile>(name) else { return };
        let (folder, made) =
            (folder_of(source.unwrap_or_default()), self.made.get(&name.id()).copied());
        let version = image.version(folder);
        if made.is_some_and(|made| made.version == version) {
            return;
        }
        let others = self.pixels - made.map_or(0, |made| made.pixels);
        let room = MAX_PIXELS.saturating_sub(others);
        let decoded = (!image.source.is_empty()).then(|| image.decode(folder, room)).transpose();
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
        let texture = made.map_or_else(|| canvas.new_texture(), |made| made.texture);
        let pixels = picture.bytes.len() / 4;
        let size = feel::vec2(picture.width.into(), picture.height.into());
        canvas.replace_picture(texture, picture);
        canvas.name_image(name.as_str(), Image::whole(texture, size));
        self.made.insert(name.id(), Made { version, texture, pixels });
        self.pixels = others + pixels;
    }
}

fn soft_disc() -> Picture {
    Picture::paint(64, 64, false, |point| {
        let inside = (1.0 - (point / 32.0 - 1.0).length_squared()).max(0.0);
        Rgba([1.0, 1.0, 1.0, inside * inside])
    })
}
