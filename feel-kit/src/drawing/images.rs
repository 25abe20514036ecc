//! The pictures that cues name.

use std::path::Path;

use feel::{Error, excerpt, suggestion};
use feel_render::art::{self, Picture};
use feel_render::backend::texture_of;
use feel_render::draw::{Canvas, Image};
use macroquad::miniquad::{RawId, TextureId};
use macroquad::prelude::Texture2D;

use super::HEADLESS_TEXTURE;
use crate::Kit;

impl Kit {
    /// Lets cues draw `texture` by `name`. The kit keeps it alive until the name is given to another.
    pub fn add_image(&mut self, name: &str, texture: &Texture2D) -> Image {
        let canvas = Canvas::of(&mut self.player);
        let Some(painter) = &mut self.drawing.painter else {
            let image = Image::whole(canvas.new_texture(), HEADLESS_TEXTURE.1);
            return self.name_image(name, image);
        };
        let (before, image) = (canvas.image(name), painter.keep_texture(canvas, texture));
        canvas.name_image(name, image);
        if let Some(before) = before.filter(|before| !canvas.is_named(before.texture)) {
            painter.let_go_of(before.texture);
        }
        image
    }

    /// Lets cues draw a PNG or TGA file's bytes by `name`. Pixel art is drawn with no smoothing.
    /// Loading a name again changes its pixels wherever they are in use.
    pub fn add_image_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<Image, Error> {
        self.decode_image(name, name, bytes)
    }

    /// As [`add_image_bytes`](Self::add_image_bytes), from a file.
    pub fn load_image(&mut self, name: &str, path: impl AsRef<Path>) -> Result<Image, Error> {
        let path = path.as_ref();
        self.decode_image(name, &path.display().to_string(), &feel::file::read_bytes(path)?)
    }

    /// Gives a name to a [part](Image::part) of an image, or to one cut into a
    /// [grid](Image::grid) of frames.
    pub fn name_image(&mut self, name: &str, image: Image) -> Image {
        Canvas::of(&mut self.player).name_image(name, image);
        image
    }

    fn decode_image(&mut self, name: &str, source: &str, bytes: &[u8]) -> Result<Image, Error> {
        let decoded =
            macroquad::texture::Image::from_file_with_format(bytes, None).map_err(|error| {
                Error::in_file(source, format!("is not a PNG or TGA image: {error}"))
            })?;
        let crisp = self.player.space().snap;
        let picture =
            Picture { width: decoded.width, height: decoded.height, bytes: decoded.bytes, crisp };
        if !picture.is_whole() {
            return Err(Error::in_file(source, "must be from 1 to 65,535 pixels each way"));
        }
        // Loading a name again reuses its texture, so that a level's art does not pile up.
        let canvas = Canvas::of(&mut self.player);
        let texture =
            *self.drawing.decoded.entry(name.into()).or_insert_with(|| canvas.new_texture());
        let image = Image::whole(texture, feel::vec2(picture.width.into(), picture.height.into()));
        canvas.replace_picture(texture, picture);
        Ok(self.name_image(name, image))
    }

    /// A picture that needs no file: the 64-pixel `slime`, or the 16-pixel `pixel_slime`.
    ///
    /// An unknown name is reported and gets a stand-in. A headless kit gives an empty handle.
    pub fn builtin_texture(&mut self, name: &str) -> Texture2D {
        if let Some((_, texture)) = self.drawing.textures.iter().find(|(known, _)| known == name) {
            return texture.clone();
        }
        let picture = art::builtin(name).unwrap_or_else(|| {
            let hint = suggestion(name, art::NAMES);
            self.player.report(&format!("unknown built-in texture `{}`{hint}", excerpt(name)));
            Picture::missing()
        });
        let texture = match self.drawing.painter {
            Some(_) => texture_of(&picture),
            None => Texture2D::from_miniquad_texture(TextureId::from_raw_id(RawId::OpenGl(0))),
        };
        self.drawing.textures.push((name.to_owned(), texture.clone()));
        texture
    }
}
