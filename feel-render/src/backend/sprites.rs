//! Sprites with their styles.
//!
//! They go through macroquad's batcher, so that they keep their order with the game's own draws. A
//! uniform for each would end the batch, so levels ride in the vertices and settings in a texture.

use std::mem::ManuallyDrop;

use feel::{Error, Player, Problem, Slot};
use macroquad::miniquad::{
    self as mq,
    VertexFormat::{Byte4, Float2, Float3, Float4},
    VertexStep,
};
use macroquad::prelude::*;
use rustc_hash::FxHashMap;
use wide::{f32x4, u32x4};

use super::gpu::{
    Blending, Call, Gpu, MOST_QUADS, Paint, Program, ProgramSource, Shapes, Surface, flush,
    fragment, with_gl,
};
use super::painter::Stage;
use super::targets::Sheet;

use crate::filters::{Style, StyleRow, StyleSettings};

/// The rows in the table of styles. When it fills, what is queued is drawn and it starts again.
const ROWS: usize = 256;
const COLUMNS: usize = 9;

/// A sprite's corners, from its top left and clockwise on screen.
pub type Corners = [Vertex; 4];

/// A style's settings, and its texture's size.
type Row = (StyleRow, [u16; 2]);

/// What has been worked out from a sprite's [`StyleSettings`], and holds from frame to frame.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Fitting {
    /// What it was worked out from: the style's source, and the sprite's [`Measures`].
    source: u64,
    measures: Measures,
    /// Its [`Dress`], with no flash and levels of 0.
    normal: f32x4,
    margin: Vec2,
}

/// All that a [`Fitting`] depends on but the style's settings.
#[derive(Clone, Copy, Default)]
pub struct Measures {
    /// The sprite's texels across and down, negative where it is flipped, and then its texture's.
    pub texels: [f32; 4],
    /// Authored pixels in the sprite's width.
    pub width: f32,
    /// The outline's level, rounded up to at least 1. The margin for that serves fainter ones.
    pub outline: f32,
}

/// A style as a sprite's vertices carry it.
///
/// The normal's x is the flash's colour times its strength, and its y that strength and the row. Its
/// z and w are the texels to the opposite corner, with the dissolve and the margin in their low ten
/// bits. The position's z holds the other levels.
#[derive(Clone, Copy, Default)]
pub struct Dress {
    /// The top left corner's.
    normal: f32x4,
    levels: f32,
    /// The share of the sprite by which the style spreads beyond each side.
    pub margin: Vec2,
}

/// The nearest whole numbers to small `numbers`. `round` is a library call on x86-64.
#[inline(always)]
fn rounded(numbers: f32x4) -> [f32; 4] {
    const NO_FRACTION: f32 = 12_582_912.0;
    ((numbers + NO_FRACTION) - NO_FRACTION).to_array()
}

/// Three whole numbers from 0 to 255 in one float.
#[inline(always)]
fn packed(high: f32, middle: f32, low: f32) -> f32 {
    high * 65536.0 + (middle * 256.0 + low)
}

impl Dress {
    #[inline(always)]
    pub fn of(style: &Style, fitting: Option<&Fitting>) -> Self {
        let [red, green, blue, strength] = rounded(f32x4::from(style.flash) * 255.0);
        let (color, rest) = (packed(red, green, blue), strength * 65536.0);
        let Some(fitting) = fitting else {
            return Self { normal: [color, rest, 0.0, 0.0].into(), ..Self::default() };
        };
        let levels = f32x4::from([style.outline, style.glow, style.colorize, style.dissolve]);
        let [outline, glow, colorize, dissolve] =
            rounded(levels * f32x4::from([64.0, 64.0, 255.0, 1023.0]));
        let dissolve = dissolve.copysign(fitting.normal.as_array()[2]);
        Self {
            normal: fitting.normal + f32x4::from([color, rest, dissolve, 0.0]),
            levels: packed(outline, glow, colorize),
            margin: fitting.margin,
        }
    }

    /// The vertices at `points` of the part `uv` of a texture.
    #[inline(always)]
    pub fn corners(&self, points: [Vec2; 4], [from, to]: [Vec2; 2], color: [u8; 4]) -> Corners {
        let corner = |index: usize, uv, x: f32, y: f32| Vertex {
            position: points[index].extend(self.levels),
            uv,
            color,
            normal: (self.normal * f32x4::from([1.0, 1.0, x, y])).to_array().into(),
        };
        [
            corner(0, from, 1.0, 1.0),
            corner(1, vec2(to.x, from.y), -1.0, 1.0),
            corner(2, to, -1.0, -1.0),
            corner(3, vec2(from.x, to.y), 1.0, -1.0),
        ]
    }
}

pub struct SpriteRenderer {
    /// One that blends as macroquad's default does, and one that leaves true alpha offscreen.
    skins: [Material; 2],
    is_offscreen: bool,
    /// macroquad ends a batch at each change of material, so ours stays on once a style needs it.
    /// It draws everything else as the default one does.
    is_on: bool,
    was_needed: bool,
    table: Texture2D,
    rows: FxHashMap<Row, u8>,
    /// By the index of each target's slot.
    fittings: Vec<Fitting>,
    program: Program,
    pub is_batching: bool,
    batch: Vec<Corners>,
    batch_texture: Option<mq::TextureId>,
}

impl SpriteRenderer {
    pub fn new(gpu: &mut Gpu) -> Result<Self, Error> {
        let (vertex, fragment) = (
            include_str!("shaders/sprite.vert"),
            &fragment(&[include_str!("shaders/sprite.frag")]),
        );
        let table = Texture2D::from_rgba8(COLUMNS as u16, ROWS as u16, &[0; ROWS * COLUMNS * 4]);
        table.set_filter(FilterMode::Nearest);
        let skin = |pipeline_params| {
            let params = MaterialParams {
                pipeline_params,
                uniforms: Vec::new(),
                textures: vec!["Styles".into()],
            };
            let material = load_material(ShaderSource::Glsl { vertex, fragment }, params).map_err(
                |error| Problem::new(format!("the sprite shader did not compile: {error}")),
            )?;
            material.set_texture("Styles", table.clone());
            Ok::<_, Error>(material)
        };
        let offscreen = Blending::StraightOver.params();
        let skins = [skin(PipelineParams { alpha_blend: None, ..offscreen })?, skin(offscreen)?];
        gpu.counts.shaders_made += skins.len() as u64;
        const { assert!(size_of::<Vertex>() == 40) };
        let attributes =
            [("position", Float3), ("texcoord", Float2), ("color0", Byte4), ("normal", Float4)];
        let matrix = |name| UniformDesc::new(name, UniformType::Mat4);
        let program = gpu.compile(ProgramSource {
            name: "sprite",
            vertex,
            fragment,
            streams: &[(&attributes, VertexStep::PerVertex)],
            uniforms: vec![matrix("Model"), matrix("Projection")],
            samplers: &["Texture", "Styles"],
        })?;
        Ok(Self {
            skins,
            is_offscreen: false,
            is_on: false,
            was_needed: false,
            table,
            rows: FxHashMap::with_capacity_and_hasher(ROWS, Default::default()),
            program,
            fittings: Vec::with_capacity(1024),
            is_batching: false,
            batch: Vec::new(),
            batch_texture: None,
        })
    }

    /// Something to bind for a shader whose samples do not matter.
    pub fn any_sheet(&self) -> Sheet {
        Sheet { texture: self.table.raw_miniquad_id(), size: Vec2::ONE }
    }

    pub fn set_offscreen(&mut self, is_offscreen: bool) {
        self.is_offscreen = is_offscreen;
        self.put_on();
    }

    /// Puts our material on at once if the last frame needed it, which saves ending a batch later.
    pub fn begin_frame(&mut self) {
        if std::mem::take(&mut self.was_needed) {
            self.put_on();
        }
    }

    #[inline(always)]
    fn put_on(&mut self) {
        self.is_on = true;
        gl_use_material(&self.skins[usize::from(self.is_offscreen)]);
    }

    /// Puts macroquad's default material back, if ours is on.
    pub fn put_away(&mut self) {
        if std::mem::take(&mut self.is_on) {
            gl_use_default_material();
        }
    }

    fn draw_batch(&mut self, gpu: &mut Gpu, surface: &Surface) {
        let Some(texture) = self.batch_texture.take() else { return };
        let textures: &[mq::TextureId] = &[texture, self.table.raw_miniquad_id()];
        let mut uniforms = [0.0; 32];
        Mat4::IDENTITY.write_cols_to_slice(&mut uniforms);
        with_gl(|gl| gl.quad_gl.get_projection_matrix()).write_cols_to_slice(&mut uniforms[16..]);

        let paint = Paint { textures, uniforms: &uniforms, blending: Blending::StraightOver };
        for quads in self.batch.chunks(MOST_QUADS) {
            let (buffers, shapes) = (&[gpu.stream(quads)], Shapes::Quads(quads.len()));
            gpu.draw(surface, Call { program: &self.program, buffers, paint, shapes });
        }
        self.batch.clear();
    }
}

impl Stage {
    /// Draws all that is queued: macroquad's batches, then the explicit one.
    pub fn flush(&mut self) {
        flush();
        self.flush_batch();
    }

    /// As [`flush`](Self::flush), ahead of a change of camera, which does macroquad's part itself.
    pub fn flush_for_camera(&mut self) {
        if self.sprites.batch_texture.is_some() {
            self.flush();
        }
    }

    fn flush_batch(&mut self) {
        if self.sprites.batch_texture.is_some() {
            let surface =
                if self.is_in_frame || self.depth > 0 { self.surface } else { Surface::current() };
            self.sprites.draw_batch(&mut self.gpu, &surface);
        }
    }

    /// The fitting of `slot`'s sprite.
    #[inline(always)]
    pub fn fit(
        &mut self,
        player: &Player,
        slot: Slot,
        source: u64,
        measures: Measures,
    ) -> &Fitting {
        let Measures { texels, width, outline } = measures;
        // By their bits, so that a measure that is not a number matches itself.
        let bits = |it: &Measures| {
            (bytemuck::cast::<_, u32x4>(it.texels), it.width.to_bits(), it.outline.to_bits())
        };
        let fits = |it: &Fitting| it.source == source && bits(&it.measures) == bits(&measures);
        if !self.sprites.fittings.get(slot.index()).is_some_and(fits) {
            self.refit(player, slot, source, Measures { texels, width, outline });
        }
        &self.sprites.fittings[slot.index()]
    }

    #[cold]
    #[inline(never)]
    fn refit(&mut self, player: &Player, slot: Slot, source: u64, measures: Measures) {
        let [span, size] = bytemuck::cast::<_, [Vec2; 2]>(measures.texels);
        let StyleSettings { row, outline_width, glow_distance } =
            StyleSettings::of(player, slot.into(), (span.x / measures.width).abs());
        let row = (row, [size.x as u16, size.y as u16]);
        let row = self.sprites.rows.get(&row).copied().unwrap_or_else(|| self.add_row(row)).into();
        let texels = span.abs().round().clamp(Vec2::ONE, Vec2::splat(16_383.0));
        // Whole texels, with room for the smoothed edge, that fit in ten bits.
        let reach = (outline_width * measures.outline).max(glow_distance);
        let margin = (reach.min(1021.5) + 1.5).round_ties_even();
        let inward = (texels * 1024.0 + vec2(0.0, margin)).copysign(span);
        let (normal, margin) = ([0.0, row, inward.x, inward.y].into(), margin / texels);
        let fittings = &mut self.sprites.fittings;
        fittings.resize(fittings.len().max(slot.index() + 1), Fitting::default());
        fittings[slot.index()] = Fitting { source, measures, normal, margin };
    }

    /// Queues a sprite. `is_styled` says whether it has been dressed.
    #[inline(always)]
    pub fn queue(&mut self, texture: mq::TextureId, corners: &Corners, is_styled: bool) {
        if self.sprites.is_batching {
            if self.sprites.batch_texture != Some(texture) {
                self.flush();
                self.sprites.batch_texture = Some(texture);
            }
            return self.sprites.batch.push(*corners);
        }
        if is_styled {
            self.sprites.was_needed = true;
            self.sprites.put_on();
        }
        with_gl(|gl| {
            // It owns nothing, and dropping it would cost a call.
            let texture = ManuallyDrop::new(Texture2D::from_miniquad_texture(texture));
            gl.quad_gl.texture(Some(&texture));
            gl.quad_gl.draw_mode(DrawMode::Triangles);
            gl.quad_gl.geometry(corners, &[0, 1, 2, 0, 2, 3]);
        });
    }

    #[cold]
    fn add_row(&mut self, row: Row) -> u8 {
        if self.sprites.rows.len() == ROWS {
            self.flush();
            self.sprites.rows.clear();
            self.sprites.fittings.clear();
        }
        let (index, table) = (self.sprites.rows.len() as u8, self.sprites.table.raw_miniquad_id());
        let mut texels = [bytemuck::cast(row.1.map(u16::to_le_bytes)); COLUMNS];
        texels[..COLUMNS - 1].copy_from_slice(&row.0);
        with_gl(|gl| {
            gl.quad_context.texture_update_part(
                table,
                0,
                index.into(),
                COLUMNS as i32,
                1,
                texels.as_flattened(),
            )
        });
        self.sprites.rows.insert(row, index);
        index
    }
}
