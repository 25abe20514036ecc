//! Colours.

use super::marker::{Array, Same};
use super::primitives::read_numbers;
use super::{Checker, Field, IntoField, Json, Kind, Limits, Reader};
use crate::Problem;
use crate::error::excerpt;

/// A colour in sRGB with straight alpha, each part from 0 to 1.
///
/// Builders take `0xRRGGBB`, `[r, g, b]`, or anything that turns into `[f32; 4]`, as macroquad's
/// `Color` does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgba(pub [f32; 4]);

impl Rgba {
    /// Opaque white.
    pub const WHITE: Self = Self([1.0; 4]);

    /// The opaque colour `0xRRGGBB`.
    pub fn hex(rgb: u32) -> Self {
        // Red keeps the high bits, so that checking refuses `0xRRGGBBAA`.
        Self([rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff, 0xff].map(|part| part as f32 / 255.0))
    }

    /// Reads a CSS colour such as `gold`, `#ffe0c0` or `hsl(30 100% 50%)`.
    pub fn css(text: &str) -> Result<Self, Problem> {
        let shown = || excerpt(text);
        // The parser takes bare hex digits, which would make a colour of the word `bad`.
        if !text.trim().is_empty() && text.trim().chars().all(|digit| digit.is_ascii_hexdigit()) {
            let shown = shown();
            return Err(Problem::new(format!(
                "`{shown}` is not a colour; did you mean `#{shown}`?"
            )));
        }
        let color = csscolorparser::parse(text).map_err(|_| {
            Problem::new(format!("`{}` is not a CSS colour such as `gold` or `#ffe0c0`", shown()))
        })?;
        Ok(Self(color.clamp().to_array()))
    }

    /// This colour moved `share` of the way to `other`.
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|part| self.0[part] + (other.0[part] - self.0[part]) * share))
    }
}

impl From<Rgba> for [f32; 4] {
    fn from(color: Rgba) -> Self {
        color.0
    }
}

impl From<[f32; 4]> for Rgba {
    fn from(parts: [f32; 4]) -> Self {
        Self(parts)
    }
}

impl Field for Rgba {
    fn kind() -> Kind {
        Kind::Color
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        const WANTED: &str = "a colour such as \"#ffe0c0\", \"gold\" or [1, 0.8, 0.3]";
        match json {
            Json::String(text) => Self::css(text),
            Json::Array(parts) if parts.len() == 3 => {
                read_numbers::<3>(json, reader, WANTED).map(IntoField::into_field)
            }
            _ => read_numbers(json, reader, WANTED).map(Self),
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        let parts = &self.0[..if self.0[3] == 1.0 { 3 } else { 4 }];
        let byte = |part: f32| (part * 255.0).round() as u8;
        if parts.iter().any(|part| f32::from(byte(*part)) / 255.0 != *part) {
            return parts.to_vec().write();
        }
        let digits: String = parts.iter().map(|part| format!("{:02x}", byte(*part))).collect();
        Ok(format!("#{digits}").into())
    }

    fn check(&self, _: Limits, _: &mut Checker) -> Result<(), Problem> {
        match self.0.iter().find(|part| !Limits::UNIT.allow(**part)) {
            Some(part) => {
                Err(Problem::new(format!("a colour's parts go from 0 to 1, but one is {part}")))
            }
            None => Ok(()),
        }
    }
}

impl IntoField<Rgba, Same> for u32 {
    fn into_field(self) -> Rgba {
        Rgba::hex(self)
    }
}

impl IntoField<Rgba, Same> for [f32; 3] {
    fn into_field(self) -> Rgba {
        Rgba([self[0], self[1], self[2], 1.0])
    }
}

impl<C: Into<[f32; 4]>> IntoField<Rgba, Array> for C {
    fn into_field(self) -> Rgba {
        Rgba(self.into())
    }
}
