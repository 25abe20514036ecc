//! Image files, and the key that turns their black clear.
//!
//! A fault's text reads on from the file's name.

use std::fmt::Display;
use std::io::Cursor;

pub use feel_render::art::Picture;

/// The most pixels each way.
pub(crate) const MAX_SIDE: usize = 8192;

/// The brightness, from 0 to 1, that the key usually takes for black.
pub(crate) const BLACK_LEVEL: f32 = 0.03;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Png,
    Jpeg,
    Tiff,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => Some(Self::Tiff),
            _ => None,
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Tiff => "image/tiff",
        }
    }
}

fn damaged(error: impl Display) -> String {
    format!("is damaged: {error}")
}

/// An image file's width and height, from its header alone. Fails past 8,192 pixels.
pub fn measure(bytes: &[u8]) -> Result<[usize; 2], String> {
    let (width, height) = match Format::of(bytes).ok_or("is not a PNG, JPEG or TIFF image")? {
        Format::Png => {
            png::Decoder::new(Cursor::new(bytes)).read_header_info().map_err(damaged)?.size()
        }
        Format::Jpeg => {
            let mut decoder = jpeg_decoder::Decoder::new(bytes);
            decoder.read_info().map_err(damaged)?;
            decoder.info().map_or((0, 0), |info| (info.width.into(), info.height.into()))
        }
        Format::Tiff => {
            let decoder = tiff::decoder::Decoder::new(Cursor::new(bytes));
            decoder.and_then(|mut decoder| decoder.dimensions()).map_err(damaged)?
        }
    };
    let size = [width as usize, height as usize];
    if size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        return Err(format!("is {width}x{height}, and the limit is {MAX_SIDE} pixels each way"));
    }
    Ok(size)
}

/// Decodes a PNG, JPEG or TIFF file, whatever it is named.
pub fn decode(bytes: &[u8]) -> Result<Picture, String> {
    let [width, height] = measure(bytes)?;
    let (samples, premultiplied) = match Format::of(bytes) {
        Some(Format::Jpeg) => (jpeg_samples(bytes)?, false),
        Some(Format::Tiff) => tiff_samples(bytes)?,
        _ => (png_samples(bytes).map_err(damaged)?, false),
    };
    let mut bytes = match samples.len() / (width * height) {
        1 => widen(&samples, |&[grey]| [grey, grey, grey, 255]),
        2 => widen(&samples, |&[grey, alpha]| [grey, grey, grey, alpha]),
        3 => widen(&samples, |&[red, green, blue]| [red, green, blue, 255]),
        _ => samples,
    };
    if premultiplied {
        for pixel in bytes.as_chunks_mut::<4>().0 {
            let alpha = u16::from(pixel[3]).max(1);
            pixel[..3]
                .iter_mut()
                .for_each(|part| *part = (u16::from(*part) * 255 / alpha).min(255) as u8);
        }
    }
    let picture = Picture { width: width as u16, height: height as u16, bytes, crisp: false };
    if picture.is_whole() { Ok(picture) } else { Err(damaged("its pixels do not fill it")) }
}

fn widen<const N: usize>(samples: &[u8], rgba: impl Fn(&[u8; N]) -> [u8; 4]) -> Vec<u8> {
    Vec::from_iter(samples.as_chunks().0.iter().map(rgba)).into_flattened()
}

fn png_samples(bytes: &[u8]) -> Result<Vec<u8>, png::DecodingError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    reader.next_frame(&mut samples)?;
    Ok(samples)
}

fn jpeg_samples(bytes: &[u8]) -> Result<Vec<u8>, String> {
    use jpeg_decoder::PixelFormat::{L8, RGB24};
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    let samples = decoder.decode().map_err(damaged)?;
    match decoder.info().map(|info| info.pixel_format) {
        Some(L8 | RGB24) => Ok(samples),
        _ => Err("is a CMYK or 16-bit JPEG; save it as RGB".into()),
    }
}

/// Also tells whether the colours are multiplied by alpha, as macOS writes them.
fn tiff_samples(bytes: &[u8]) -> Result<(Vec<u8>, bool), String> {
    use tiff::ColorType::{Gray, Multiband, RGB, RGBA};
    use tiff::tags::SampleFormat::Uint;
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let extra = decoder.get_tag_u32(tiff::tags::Tag::ExtraSamples).ok();
    let layout = decoder.image_buffer_layout().map_err(damaged)?;
    let (Gray(8) | Multiband { bit_depth: 8, num_samples: 2 } | RGB(8) | RGBA(8), Uint) =
        (decoder.colortype().map_err(damaged)?, layout.sample_format)
    else {
        return Err("is not a TIFF of 8-bit grey or RGB".into());
    };
    if extra == Some(0) {
        return Err("has a channel that is not marked as transparency; save it with transparency, or as a PNG".into());
    }
    let mut samples = vec![0; layout.complete_len];
    decoder.read_image_bytes(&mut samples).map_err(|error| match error {
        tiff::TiffError::UnsupportedError(why) => format!("cannot be read: {why}"),
        error => damaged(error),
    })?;
    // Some editors store all of one channel and then all of the next.
    if layout.planes > 1 {
        let sample = |index| samples[index % layout.planes * layout.len + index / layout.planes];
        samples = (0..samples.len()).map(sample).collect();
    }
    Ok((samples, extra == Some(1)))
}

/// The picture as a PNG file.
pub fn encode(picture: &Picture) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width.into(), picture.height.into());
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&picture.bytes)?;
        writer.finish()
    });
    written.map_err(|error| format!("cannot be encoded: {error}"))?;
    Ok(bytes)
}

/// Whether it has no transparency to speak of, whatever its file's channels were.
pub(crate) fn is_opaque(picture: &Picture) -> bool {
    picture.bytes.as_chunks::<4>().0.iter().all(|pixel| pixel[3] >= 250)
}

/// Takes opacity from brightness: clear up to `black`, and solid from `white`, both from 0 to 1.
///
/// Colours are brightened as much as they are made clear, so the result over black matches the
/// source and has no dark fringe over white. A `white` of about 0.25 keeps dark smoke solid.
pub fn key_black(picture: &mut Picture, black: f32, white: f32) {
    let table: [(u8, f32); 256] = std::array::from_fn(|level| {
        let brightness = level as f32 / 255.0;
        let alpha =
            (((brightness - black) / (white - black)).clamp(0.0, 1.0) * 255.0).round() as u8;
        (alpha, if alpha == 0 { 0.0 } else { (white / brightness).max(1.0) })
    });
    for pixel in picture.bytes.as_chunks_mut::<4>().0 {
        let [red, green, blue, _] = *pixel;
        let (alpha, gain) = table[usize::from(red.max(green).max(blue))];
        let lift = |part: u8| (f32::from(part) * gain + 0.5) as u8;
        *pixel = [lift(red), lift(green), lift(blue), alpha];
    }
}
