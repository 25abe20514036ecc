//! The built-in atlas: white shapes for cues to tint, named `builtin:sparkle` and so on.
//!
//! Things that point, such as `streak` and `arrow`, point along +x. `flame` and `drop` stand upright.

use feel::{Rgba, Vec2, vec2};

use super::Picture;
use super::motifs::{MOTIFS, Motif};
use crate::draw::{Image, TextureId};

const SIZE: [u16; 2] = [1024, 2048];

/// The clear pixels between images, so that a tiny one does not show its neighbour.
const GUTTER: u16 = 32;

/// Each image's name without `builtin:`, with the image. Its frames are variants to pick from.
pub fn images() -> impl Iterator<Item = (&'static str, Image)> {
    let atlas = Image::whole(TextureId::ATLAS, vec2(SIZE[0].into(), SIZE[1].into()));
    layout().map(move |(motif, [x, y])| {
        let pixels = vec2((motif.variants * motif.size[0]).into(), motif.size[1].into());
        // A square is its cell's middle, so that it is solid to its edge at any size.
        let inset = if motif.name == "square" { pixels * 0.375 } else { Vec2::ZERO };
        let image = atlas.part(vec2(x.into(), y.into()) + inset, pixels - 2.0 * inset);
        (motif.name, image.grid(motif.variants, 1))
    })
}

/// The built-in image `name`, given without `builtin:`.
pub fn image(name: &str) -> Option<Image> {
    images().find(|(other, _)| *other == name).map(|(_, image)| image)
}

/// What a missing image is drawn as: a soft disc, so that the effect still reads.
pub fn stand_in() -> Image {
    image("soft_disc").expect("the atlas has a soft disc")
}

/// Paints the atlas. The backend loads a stored copy: after changing a motif, run
/// `FEEL_STORE_ATLAS=1 cargo test --workspace --test suite atlas`.
pub fn picture() -> Picture {
    let mut atlas = Picture::from_alpha(SIZE[0], SIZE[1], &[]);
    for (motif, [left, top]) in layout() {
        let [width, height] = motif.size;
        let side = usize::from(width);
        for variant in 0..motif.variants {
            let cell = Picture::paint(width, height, false, |pixel| texel(motif, variant, pixel));
            for (row, bytes) in cell.bytes.chunks(side * 4).enumerate() {
                let start = (usize::from(top) + row) * usize::from(SIZE[0])
                    + usize::from(left + variant * width);
                atlas.bytes[start * 4..][..side * 4].copy_from_slice(bytes);
            }
        }
    }
    atlas
}

fn texel(motif: &Motif, variant: u16, pixel: Vec2) -> Rgba {
    let half = Vec2::from(motif.size.map(f32::from)) / 2.0;
    let point = (pixel - half) / half;
    let (shade, alpha) = (motif.paint)(point, variant.into());
    // A clear border keeps neighbours out when the picture is smoothed.
    let border = (half - 0.5 - (pixel - half).abs()).min_element().clamp(0.0, 1.0);
    let shade = shade.clamp(0.0, 1.0);
    Rgba([shade, shade, shade, alpha.clamp(0.0, 1.0) * border])
}

/// Fills shelves from the top left. The motifs are listed with the tall ones first.
fn layout() -> impl Iterator<Item = (&'static Motif, [u16; 2])> {
    MOTIFS.iter().scan((0, GUTTER / 2, MOTIFS[0].size[1]), |(x, y, shelf), motif| {
        let width = motif.size[0] * motif.variants + GUTTER;
        if *x + width > SIZE[0] {
            (*x, *y, *shelf) = (0, *y + *shelf + GUTTER, motif.size[1]);
        }
        *x += width;
        Some((motif, [*x - width + GUTTER / 2, *y]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_shows_something_inside_a_clear_border() {
        let atlas = picture();
        let size = vec2(SIZE[0].into(), SIZE[1].into());
        for (name, image) in images().filter(|(name, _)| *name != "square") {
            for frame in 0..image.frames() {
                let [from, to] = image.uv(frame).map(|uv| (uv * size).round().as_uvec2());
                let alpha =
                    |x: u32, y: u32| atlas.bytes[(y * u32::from(SIZE[0]) + x) as usize * 4 + 3];
                let strong =
                    (from.y..to.y).flat_map(|y| (from.x..to.x).filter(move |x| alpha(*x, y) > 100));
                assert!(strong.count() > 40, "{name} {frame} is blank");
                assert!(
                    (from.x..to.x).all(|x| alpha(x, from.y) == 0 && alpha(x, to.y - 1) == 0),
                    "{name}"
                );
            }
        }
    }
}
