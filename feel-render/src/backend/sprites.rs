//! Sprites with their styles.
//!
//! They go through macroquad's batcher, so that they keep their order with the game's own draws. A
//! uniform for each would end the batch, so levels ride in the vertices and settings in a texture.

use feel::{Error, Problem};
use macroquad::miniquad::{
    self as mq,
    VertexFormat::{Byte4, Float2, Float3, Float4},
    VertexStep,
};
use macroquad::prelude::*;
use rustc_hash::FxHashMap;

use super::gpu::{
    Blending, Buffer, Call, Gpu, MOST_QUADS, Program, ProgramSource, Shapes, Surface, flush,
    fragment, with_gl,
};
use super::painter::Stage;
use super::targets::Sheet;
use crate::filters::{Style, StyleRow};

/// The rows in the table of styles. When it fills, what is queued is drawn and it starts again.
const ROWS: usize = 256;
const COLUMNS: usize = 9;

/// A sprite's corners, from its top left and clockwise on screen.
pub type Corners = [Vertex; 4];

/// A style's settings and its texture's size, in words that are quick to compare.
type Row = ([u64; 4], [u16; 2]);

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
    program: Program,
    buffer: Buffer,
    pub is_batching: bool,
    batch: Vec<Corners>,
    batch_texture: Option<Texture2D>,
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
            buffer: Buffer::streamed(),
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

    #[inline]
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
        let textures: &[mq::TextureId] = &[texture.raw_miniquad_id(), self.table.raw_miniquad_id()];
        let mut uniforms = [0.0; 32];
        Mat4::IDENTITY.write_cols_to_slice(&mut uniforms);
        with_gl(|gl| gl.quad_gl.get_projection_matrix()).write_cols_to_slice(&mut uniforms[16..]);

        for quads in self.batch.chunks(MOST_QUADS) {
            let (program, buffers, shapes) =
                (&self.program, &[self.buffer.write(quads)], Shapes::Quads(quads.len()));
            gpu.draw(
                surface,
                Call {
                    program,
                    buffers,
                    textures,
                    uniforms: &uniforms,
                    shapes,
                    blending: Blending::StraightOver,
                },
            );
        }
        self.batch.clear();
    }
}

impl Stage {
    /// Draws all that is queued: macroquad's batches, then the explicit one.
    pub fn flush(&mut self) {
        flush();
        if self.sprites.batch_texture.is_some() {
            let surface =
                if self.is_in_frame || self.depth > 0 { self.surface } else { Surface::current() };
            self.sprites.draw_batch(&mut self.gpu, &surface);
        }
    }

    /// Packs `style` into `corners`, three bytes to a float, and moves them out to make room for it.
    ///
    /// The normal's x is the flash's colour, and its y the flash's strength and the row. Its z and w
    /// are the texels to the opposite corner, with the dissolve and the margin in their low ten
    /// bits. The position's z holds the other levels.
    #[inline]
    pub fn dress(&mut self, corners: &mut Corners, style: &Style, texture_size: Vec2) {
        let step = |number: f32| (number + 0.5) as i32;
        let bytes = |[high, middle, low]: [f32; 3]| {
            (step(high) << 16 | step(middle) << 8 | step(low)) as f32
        };
        let [red, green, blue, strength] = style.flash;
        let (mut color, mut rest) = (0.0, 0.0);
        if strength > 0.0 {
            color =
                bytes([red, green, blue].map(|part| (part * (255.0 / strength)).clamp(0.0, 255.0)));
            rest = bytes([strength * 255.0, 0.0, 0.0]);
        }
        if !style.has_row() {
            corners.iter_mut().for_each(|corner| corner.normal = vec4(color, rest, 0.0, 0.0));
            return;
        }
        rest +=
            f32::from(self.row_of((
                bytemuck::cast(style.row),
                [texture_size.x as u16, texture_size.y as u16],
            )));
        let levels = bytes([style.outline * 64.0, style.glow * 64.0, style.colorize * 255.0]);
        let span = (corners[2].uv - corners[0].uv) * texture_size;
        let whole = |number: f32, least, most| step(number).clamp(least, most) as f32;
        let extent = vec2(whole(span.x.abs(), 1, 16_383), whole(span.y.abs(), 1, 16_383));
        let margin = whole(style.reach + 0.49, 0, 1023);
        let packed = (extent * 1024.0 + vec2(whole(style.dissolve * 1023.0, 0, 1023), margin))
            .copysign(span);
        let [across, down] = [(1, extent.x), (3, extent.y)].map(|(index, texels)| {
            (corners[index].position - corners[0].position).truncate() * (margin / texels)
        });
        for (corner, [x, y]) in
            corners.iter_mut().zip([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]])
        {
            corner.position = (corner.position.truncate() - across * x - down * y).extend(levels);
            corner.normal = vec4(color, rest, packed.x * x, packed.y * y);
        }
    }

    /// Queues a sprite. `is_styled` says whether it has been dressed.
    #[inline]
    pub fn queue(&mut self, texture: &Texture2D, corners: &Corners, is_styled: bool) {
        if self.sprites.is_batching {
            if self.sprites.batch_texture.as_ref().is_none_or(|current| current != texture) {
                self.flush();
                self.sprites.batch_texture = Some(texture.clone());
            }
            return self.sprites.batch.push(*corners);
        }
        if is_styled {
            self.sprites.was_needed = true;
            self.sprites.put_on();
        }
        with_gl(|gl| {
            gl.quad_gl.texture(Some(texture));
            gl.quad_gl.draw_mode(DrawMode::Triangles);
            gl.quad_gl.geometry(corners, &[0, 1, 2, 0, 2, 3]);
        });
    }

    #[inline]
    fn row_of(&mut self, row: Row) -> u8 {
        self.sprites.rows.get(&row).copied().unwrap_or_else(|| self.add_row(row))
    }

    #[cold]
    fn add_row(&mut self, row: Row) -> u8 {
        if self.sprites.rows.len() == ROWS {
            self.flush();
            self.sprites.rows.clear();
        }
        let (index, table) = (self.sprites.rows.len() as u8, self.sprites.table.raw_miniquad_id());
        let mut texels = [bytemuck::cast(row.1.map(u16::to_le_bytes)); COLUMNS];
        texels[..COLUMNS - 1].copy_from_slice(&bytemuck::cast::<_, StyleRow>(row.0));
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
