//! The boundary with miniquad: programs, buffers and draws that take none of macroquad's materials.

use feel::{Error, Problem};
use macroquad::miniquad::{
    self as mq, BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource,
    BufferType, BufferUsage, Equation, PassAction, ShaderMeta, UniformBlockLayout, UniformsSource,
    VertexAttribute, VertexFormat, VertexStep,
};
use macroquad::prelude::*;

use super::camera::flattened;

/// What the backend has asked of the GPU since it was made. macroquad's own batches are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GpuCounts {
    /// Draw calls.
    pub draw_calls: u64,
    /// Times that it has drawn or copied into a target of its own.
    pub offscreen_passes: u64,
    /// Shader programs compiled.
    pub shaders_made: u64,
    /// Render targets made.
    pub targets_made: u64,

    /// Filters and warps that were not drawn, for lack of room.
    pub dropped: u64,
}

/// Lends out macroquad's GL state. `work` must call nothing of macroquad's but what it is given.
#[allow(unsafe_code)]
#[inline(always)]
pub fn with_gl<R>(work: impl FnOnce(&mut InternalGlContext) -> R) -> R {
    // SAFETY: the references do not outlive `work`, which takes no other one to the same state.
    work(&mut unsafe { get_internal_gl() })
}

/// Draws what macroquad has queued, so that a raw draw goes over it.
pub fn flush() {
    with_gl(|gl| gl.flush());
}

/// The window's size in physical pixels, and in logical ones. A minimised one counts as a pixel.
pub fn window_sizes() -> (Vec2, Vec2) {
    let pixels = Vec2::from(mq::window::screen_size()).max(Vec2::ONE);
    (pixels, pixels / mq::window::dpi_scale())
}

/// A rectangle of a framebuffer, and how the world maps onto it.
#[derive(Clone, Copy)]
pub struct Surface {
    /// `None` is the window.
    pub pass: Option<mq::RenderPass>,
    /// The rectangle's first column and row.
    pub corner: Vec2,
    /// The rectangle's size in physical pixels.
    pub size: Vec2,
    /// From the world to clip space.
    pub to_clip: Affine2,
    /// The framebuffer's size.
    pub whole: Vec2,
    /// Whether the first row is shown at the top, as a render target's is and the window's is not.
    pub rows_from_top: bool,
}

impl Surface {
    /// Where `camera` draws, in a window of `pixels`.
    pub fn of(camera: &Camera2D, pixels: Vec2) -> Self {
        let target = camera.render_target.as_ref();
        let whole = target.map_or(pixels, |it| it.texture.size());
        let (corner, size) = rectangle(camera.viewport, whole);
        let pass = target.map(|target| target.render_pass.raw_miniquad_id());
        Self {
            pass,
            corner,
            size,
            to_clip: flattened(camera.matrix()),
            whole,
            rows_from_top: pass.is_some(),
        }
    }

    /// All of a framebuffer of `size`, as `units` across and down from its top left.
    pub fn whole(pass: Option<mq::RenderPass>, size: Vec2, units: Vec2) -> Self {
        let down = vec2(1.0, if pass.is_some() { 1.0 } else { -1.0 });
        let to_clip =
            Affine2::from_mat2_translation(Mat2::from_diagonal(2.0 * down / units), -down);
        Self { pass, corner: Vec2::ZERO, size, to_clip, whole: size, rows_from_top: pass.is_some() }
    }

    /// Where macroquad's own drawing goes now.
    pub fn current() -> Self {
        let logical = (0, 0, screen_width() as i32, screen_height() as i32);
        with_gl(|gl| {
            let (pass, viewport) = (gl.quad_gl.get_active_render_pass(), gl.quad_gl.get_viewport());
            let whole = pass.map_or_else(
                || mq::window::screen_size().into(),
                |pass| {
                    UVec2::from(
                        gl.quad_context.texture_size(gl.quad_context.render_pass_texture(pass)),
                    )
                    .as_vec2()
                },
            );
            // With no viewport set, macroquad answers with the window's logical size.
            let (corner, size) = rectangle(Some(viewport).filter(|it| *it != logical), whole);
            let to_clip = flattened(gl.quad_gl.get_projection_matrix());
            Self { pass, corner, size, to_clip, whole, rows_from_top: pass.is_some() }
        })
    }

    /// From the world to the framebuffer's pixels.
    pub fn to_pixels(self) -> Affine2 {
        let half = self.size / 2.0;
        Affine2::from_scale_angle_translation(half, 0.0, self.corner + half) * self.to_clip
    }

    /// From shares of the rectangle, counted from its top left on screen, to the framebuffer's pixels.
    pub fn frame(self) -> Affine2 {
        let (down, top) = if self.rows_from_top { (1.0, 0.0) } else { (-1.0, self.size.y) };
        Affine2::from_scale_angle_translation(
            self.size * vec2(1.0, down),
            0.0,
            self.corner + vec2(0.0, top),
        )
    }

    /// The whole pixels of the rectangle that are within `margin` of the box around `points`.
    pub fn around(self, points: impl IntoIterator<Item = Vec2>, margin: f32) -> Option<Self> {
        let (least, most) =
            points.into_iter().fold((Vec2::MAX, Vec2::MIN), |(least, most), point| {
                (least.min(point), most.max(point))
            });
        let corner = (least - margin).floor().max(self.corner);
        let size = (most + margin).ceil().min(self.corner + self.size) - corner;
        size.cmpgt(Vec2::ZERO).all().then_some(Self { corner, size, ..self })
    }

    /// The same rectangle of another framebuffer.
    pub fn in_pass(self, pass: mq::RenderPass) -> Self {
        Self { pass: Some(pass), ..self }
    }

    /// Physical pixels in one world unit.
    pub fn zoom(self) -> f32 {
        self.to_pixels().matrix2.determinant().abs().sqrt()
    }
}

/// A viewport's corner and size.
fn rectangle(viewport: Option<(i32, i32, i32, i32)>, whole: Vec2) -> (Vec2, Vec2) {
    let (corner, size) = viewport.map_or((Vec2::ZERO, whole), |(x, y, width, height)| {
        (ivec2(x, y).as_vec2(), ivec2(width, height).as_vec2())
    });
    (corner, size.max(Vec2::ONE))
}

/// How a draw's colours meet those that are there.
#[derive(Clone, Copy)]
pub enum Blending {
    Replace,
    /// Leaves the alpha, which macroquad's own drawing does not keep meaningful.
    ReplaceColor,
    /// For premultiplied colour. No alpha at all is additive.
    Over,
    /// For straight colour, leaving premultiplied colour behind.
    StraightOver,
    Add,
    /// Brightens toward white without clipping.
    Screen,
}

impl Blending {
    const ALL: [Self; 6] = [
        Self::Replace,
        Self::ReplaceColor,
        Self::Over,
        Self::StraightOver,
        Self::Add,
        Self::Screen,
    ];

    pub fn params(self) -> PipelineParams {
        use BlendFactor::{One, OneMinusValue, Value, Zero};
        let (alpha, uncovered) =
            (Value(BlendValue::SourceAlpha), OneMinusValue(BlendValue::SourceAlpha));
        let [color_blend, alpha_blend] = match self {
            Self::Replace => [(One, Zero); 2],
            Self::ReplaceColor => [(One, Zero), (Zero, One)],
            Self::Over => [(One, uncovered); 2],
            Self::StraightOver => [(alpha, uncovered), (One, uncovered)],
            Self::Add => [(One, One); 2],
            Self::Screen => [(OneMinusValue(BlendValue::DestinationColor), One), (Zero, One)],
        }
        .map(|(source, destination)| Some(BlendState::new(Equation::Add, source, destination)));
        PipelineParams { color_blend, alpha_blend, ..Default::default() }
    }
}

/// A fragment shader made of `parts`, after the functions that they share.
pub fn fragment(parts: &[&str]) -> String {
    ["#version 100\nprecision highp float;\n", include_str!("shaders/common.glsl")].concat()
        + &parts.concat()
}

pub type Attribute = (&'static str, VertexFormat);

/// One vertex buffer's attributes, and whether it steps by instance.
pub type Stream<'a> = (&'a [Attribute], VertexStep);

/// The uniforms of a program that has one array of `vec4`s.
pub fn vectors(name: &str, count: usize) -> Vec<UniformDesc> {
    vec![UniformDesc::new(name, UniformType::Float4).array(count)]
}

pub struct ProgramSource<'a> {
    pub name: &'a str,
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub streams: &'a [Stream<'a>],
    pub uniforms: Vec<UniformDesc>,
    pub samplers: &'a [&'a str],
}

pub struct Program {
    shader: mq::ShaderId,
    /// One for each [`Blending`].
    pipelines: [mq::Pipeline; Blending::ALL.len()],
}

impl Drop for Program {
    fn drop(&mut self) {
        delete(|context| {
            self.pipelines.iter().for_each(|pipeline| context.delete_pipeline(*pipeline));
            context.delete_shader(self.shader);
        });
    }
}

/// Frees something, unless a panic may have taken the window away.
pub fn delete(work: impl FnOnce(&mut dyn mq::RenderingBackend)) {
    if !std::thread::panicking() {
        with_gl(|gl| {
            // This empties miniquad's cache of bindings, which would take a new texture that has
            // been given a deleted one's name to be bound already.
            gl.quad_context.commit_frame();
            work(gl.quad_context);
        });
    }
}

/// A buffer that grows to hold what it is given.
pub struct Buffer {
    pub id: BufferId,
    bytes: usize,
}

impl Buffer {
    fn fixed<T>(kind: BufferType, items: &[T]) -> Self {
        let source = BufferSource::slice(items);
        let id = with_gl(|gl| gl.quad_context.new_buffer(kind, BufferUsage::Immutable, source));
        Self { id, bytes: size_of_val(items) }
    }

    fn with_room(bytes: usize) -> Self {
        let (kind, source) = (BufferType::VertexBuffer, BufferSource::empty::<u8>(bytes));
        Self {
            id: with_gl(|gl| gl.quad_context.new_buffer(kind, BufferUsage::Stream, source)),
            bytes,
        }
    }

    fn write<T>(&mut self, items: &[T]) -> BufferId {
        if size_of_val(items) > self.bytes {
            *self = Self::with_room(size_of_val(items).next_power_of_two());
        }
        with_gl(|gl| gl.quad_context.buffer_update(self.id, BufferSource::slice(items)));
        self.id
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        delete(|context| context.delete_buffer(self.id));
    }
}

/// How a draw's vertices make triangles.
#[derive(Clone, Copy)]
pub enum Shapes {
    /// This many vertices, three to a triangle.
    Triangles(usize),
    /// This many quads of four vertices.
    Quads(usize),
    /// One quad, this many times.
    Instances(usize),
}

/// What a draw samples, and how it blends.
pub struct Paint<'a, U> {
    pub textures: &'a [mq::TextureId],
    pub uniforms: &'a U,
    pub blending: Blending,
}

impl<U> Copy for Paint<'_, U> {}

impl<U> Clone for Paint<'_, U> {
    fn clone(&self) -> Self {
        *self
    }
}

pub struct Call<'a, U> {
    pub program: &'a Program,
    pub buffers: &'a [BufferId],
    pub paint: Paint<'a, U>,
    pub shapes: Shapes,
}

/// The most quads, and the most triangles' vertices, that 16-bit indices reach.
pub const MOST_QUADS: usize = 16_383;
pub const MOST_VERTICES: usize = MOST_QUADS * 4;

pub struct Gpu {
    pub counts: GpuCounts,
    pub has_instancing: bool,
    /// The corners of [`MOST_QUADS`] unit squares.
    pub corners: Buffer,
    quad_indices: Buffer,
    counting: Buffer,
    /// miniquad writes a buffer in place, and a driver may then wait for the draw that last read
    /// it. A frame's draws therefore take these in turn.
    streams: [Buffer; 16],
    streamed: usize,
}

impl Gpu {
    pub fn new() -> Result<Self, Error> {
        let info = with_gl(|gl| gl.quad_context.info());
        if info.backend != mq::Backend::OpenGl {
            return Err(Problem::new(
                "feel draws with OpenGL; leave `apple_gfx_api` at its default",
            )
            .into());
        }
        let quads =
            (0..MOST_QUADS as u16).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|at| quad * 4 + at));
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].repeat(MOST_QUADS);
        Ok(Self {
            counts: GpuCounts::default(),
            has_instancing: info.features.instancing,
            corners: Buffer::fixed(BufferType::VertexBuffer, &corners),
            quad_indices: Buffer::fixed(BufferType::IndexBuffer, &Vec::from_iter(quads)),
            counting: Buffer::fixed(
                BufferType::IndexBuffer,
                &Vec::from_iter(0..MOST_VERTICES as u16),
            ),
            streams: std::array::from_fn(|_| Buffer::with_room(1 << 16)),
            streamed: 0,
        })
    }

    /// Starts the turn of buffers again, so that each keeps about the same size.
    pub fn begin_frame(&mut self) {
        self.streamed = 0;
    }

    /// Uploads `items` for the next draw.
    pub fn stream<T>(&mut self, items: &[T]) -> BufferId {
        self.streamed = (self.streamed + 1) % self.streams.len();
        self.streams[self.streamed].write(items)
    }

    pub fn compile(&mut self, source: ProgramSource) -> Result<Program, Error> {
        let ProgramSource { name, vertex, fragment, streams, uniforms, samplers } = source;
        let images = samplers.iter().map(|name| (*name).to_owned()).collect();
        let meta = ShaderMeta { uniforms: UniformBlockLayout { uniforms }, images };
        let layout = |stream: &Stream| BufferLayout { step_func: stream.1, ..Default::default() };
        let layouts: Vec<_> = streams.iter().map(layout).collect();
        let mut attributes = Vec::new();
        for (buffer, (fields, _)) in streams.iter().enumerate() {
            attributes.extend(
                fields
                    .iter()
                    .map(|(name, format)| VertexAttribute::with_buffer(name, *format, buffer)),
            );
        }
        self.counts.shaders_made += 1;
        with_gl(|gl| {
            let shader = gl.quad_context.new_shader(ShaderSource::Glsl { vertex, fragment }, meta);
            let shader = shader.map_err(|error| {
                Problem::new(format!("the `{name}` shader did not compile: {error}"))
            })?;
            let pipelines = Blending::ALL.map(|blending| {
                gl.quad_context.new_pipeline(&layouts, &attributes, shader, blending.params())
            });
            Ok(Program { shader, pipelines })
        })
    }

    /// Draws at once, ahead of whatever macroquad has queued.
    pub fn draw<U>(&mut self, surface: &Surface, call: Call<U>) {
        let (indices, count, instances) = match call.shapes {
            Shapes::Triangles(vertices) => (&self.counting, vertices, 1),
            Shapes::Quads(quads) => (&self.quad_indices, quads * 6, 1),
            Shapes::Instances(instances) => (&self.quad_indices, 6, instances),
        };
        let (corner, size) = (surface.corner.as_ivec2(), surface.size.as_ivec2());
        self.counts.draw_calls += 1;
        with_gl(|gl| {
            let context = &mut *gl.quad_context;
            context.begin_pass(surface.pass, PassAction::Nothing);
            context.apply_pipeline(&call.program.pipelines[call.paint.blending as usize]);
            context.apply_viewport(corner.x, corner.y, size.x, size.y);
            context.apply_bindings_from_slice(call.buffers, indices.id, call.paint.textures);
            context.apply_uniforms(UniformsSource::table(call.paint.uniforms));
            context.draw(0, count as i32, instances as i32);
            context.end_render_pass();
        });
    }
}
