//! The colours of particles that differ from their type's table.

use bytemuck::cast;
use feel::Rgba;
use wide::{f32x4, u32x4};

use crate::design::Species;
use crate::effect::Setting;
use crate::lanes::{Draw, Seeds, all};

/// Applies variance, the palette and the tint to four packed colours.
#[inline(always)]
pub(super) fn dye(
    species: &Species,
    tint: Rgba,
    seeds: Seeds,
    share: f32x4,
    colors: u32x4,
) -> u32x4 {
    let given = &species.given;
    let mut factors = [all(1.0); 4];
    if !given.palette.is_empty() {
        let picked = seeds.below(Draw::Palette, given.palette.len());
        factors = f32x4::transpose(picked.map(|index| given.palette[index].0.into()));
    }
    let mut dyed = u32x4::splat(0);
    for (part, factor) in factors.into_iter().enumerate() {
        let shift = u32::from_le(0xff << (8 * part)).trailing_zeros();
        let mut level = f32x4::from_i32x4(((colors >> shift) & u32x4::splat(0xff)).cast_signed());
        if given.color_variance.is_some() || given.end_color_variance.is_some() {
            let seeds = seeds.branch(!part);
            let stray = |variance: Rgba, draw| seeds.signed(draw) * all(variance.0[part] * 255.0);
            let start =
                given.color_variance.map_or(all(0.0), |variance| stray(variance, Draw::Stray));
            let end =
                given.end_color_variance.map_or(start, |variance| stray(variance, Draw::EndStray));
            level += start + (end - start) * share;
        }
        let level = level.fast_max(all(0.0)).fast_min(all(255.0)) * factor * all(tint.0[part]);
        dyed |= level.fast_round_int().cast_unsigned() << shift;
    }
    dyed
}

/// Four packed colours with `hue` in place of their own, keeping their shares of white and black.
#[inline(never)]
pub(super) fn recolored(colors: u32x4, hue: Rgba) -> u32x4 {
    let shifts = [0, 1, 2].map(|part| u32::from_le(0xff << (8 * part)).trailing_zeros());
    let levels = shifts
        .map(|shift| f32x4::from_i32x4(((colors >> shift) & u32x4::splat(0xff)).cast_signed()));
    let [red, green, blue] = levels;
    let (most, least) = (red.fast_max(green).fast_max(blue), red.fast_min(green).fast_min(blue));
    let mut recolored = colors & u32x4::splat(u32::from_ne_bytes([0, 0, 0, 0xff]));
    for part in 0..3 {
        let wanted = least + (most - least) * all(hue.0[part].min(1.0));
        let level = levels[part] + (wanted - levels[part]) * all(hue.0[3]);
        recolored |= level.fast_round_int().cast_unsigned() << shifts[part];
    }
    recolored
}

/// One particle's colour at birth, but opaque.
pub(in crate::effect) fn own_color(
    species: &Species,
    setting: &Setting,
    seeds: Seeds,
    lane: usize,
) -> Rgba {
    let colors = u32x4::splat(cast(species.looks[0].color));
    let dyed = dye(species, setting.tint, seeds, all(0.0), colors);
    let [red, green, blue, _] = recolored(dyed, setting.hue).as_array()[lane].to_ne_bytes();
    Rgba([red, green, blue, 0xff].map(|part| f32::from(part) / 255.0))
}
