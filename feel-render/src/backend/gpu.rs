//! The boundary with miniquad: programs, buffers and draws that take none of macroquad's materials.

use feel::{Error, Problem};
use macroquad::miniquad::{
    self as mq, BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource,
    BufferType, BufferUsage, Equation, PassAction, ShaderMeta, UniformBlockLayout, UniformsSource,
    VertexAttribute, VertexFormat, VertexStep,
};
use macroquad::prelude::*;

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
}

/// Lends out macroquad's GL state. `work` must call nothing of macroquad's but what it is given.
#[allow(unsafe_code)]
#[inline]
pub fn with_gl<R>(work: impl FnOnce(&mut InternalGlContext) -> R) -> R {
    // SAFETY: the references do not outlive `work`, which takes no other one to the same state.
    work(&mut unsafe { get_internal_gl() })
}

/// Draws what macroquad has queued, so that a raw draw goes over it.
pub fn flush() {
    with_gl(|gl| gl.flush());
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
}

impl Surface {
    pub fn of(camera: &Camera2D) -> Self {
        let target = camera.render_target.as_ref();
        let whole = target.map_or_else(|| mq::window::screen_size().into(), |it| it.texture.size());
        let (corner, size) =
            camera.viewport.map_or((Vec2::ZERO, whole), |(x, y, width, height)| {
                (ivec2(x, y).as_vec2(), ivec2(width, height).as_vec2())
            });
        let pass = target.map(|target| target.render_pass.raw_miniquad_id());
        Self { pass, corner, size: size.max(Vec2::ONE), to_clip: super::camera::to_clip(camera) }
    }

    /// From the world to the rectangle's own pixels.
    pub fn to_pixels(self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.size / 2.0, 0.0, self.size / 2.0) * self.to_clip
    }

    /// Physical pixels in one world unit.
    pub fn zoom(self) -> f32 {
        self.to_pixels().matrix2.determinant().abs().sqrt()
    }
}

/// One over the other, for premultiplied colour. No alpha at all is additive.
pub fn over() -> BlendState {
    blend(BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha))
}

pub fn blend(source: BlendFactor, destination: BlendFactor) -> BlendState {
    BlendState::new(Equation::Add, source, destination)
}

/// One vertex buffer's attributes, and whether it steps by instance.
pub type Stream<'a> = (&'a [(&'static str, VertexFormat)], VertexStep);

pub struct ProgramSource<'a> {
    pub name: &'a str,
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub streams: &'a [Stream<'a>],
    pub uniforms: Vec<UniformDesc>,
    pub samplers: &'a [&'a str],
    pub blend: Option<BlendState>,
}

pub struct Program {
    shader: mq::ShaderId,
    pipeline: mq::Pipeline,
}

impl Drop for Program {
    fn drop(&mut self) {
        delete(|context| {
            context.delete_pipeline(self.pipeline);
            context.delete_shader(self.shader);
        });
    }
}

/// Frees something, unless a panic may have taken the window away.
pub fn delete(work: impl FnOnce(&mut dyn mq::RenderingBackend)) {
    if !std::thread::panicking() {
        with_gl(|gl| work(gl.quad_context));
    }
}

/// A buffer that grows to hold what it is given.
pub struct Buffer {
    pub id: BufferId,
    bytes: usize,
}

impl Buffer {
    pub fn streamed() -> Self {
        Self::with_room(1 << 16)
    }

    pub fn fixed<T>(kind: BufferType, items: &[T]) -> Self {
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

    pub fn write<T>(&mut self, items: &[T]) -> BufferId {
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

pub struct Call<'a, U> {
    pub program: &'a Program,
    pub buffers: &'a [BufferId],
    pub textures: &'a [mq::TextureId],
    pub uniforms: &'a U,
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
        })
    }

    pub fn compile(&mut self, source: ProgramSource) -> Result<Program, Error> {
        let ProgramSource { name, vertex, fragment, streams, uniforms, samplers, blend } = source;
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
        let params = PipelineParams { color_blend: blend, ..Default::default() };
        self.counts.shaders_made += 1;
        with_gl(|gl| {
            let shader = gl.quad_context.new_shader(ShaderSource::Glsl { vertex, fragment }, meta);
            let shader = shader.map_err(|error| {
                Problem::new(format!("the `{name}` shader did not compile: {error}"))
            })?;
            let pipeline = gl.quad_context.new_pipeline(&layouts, &attributes, shader, params);
            Ok(Program { shader, pipeline })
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
            context.apply_pipeline(&call.program.pipeline);
            context.apply_viewport(corner.x, corner.y, size.x, size.y);
            context.apply_bindings_from_slice(call.buffers, indices.id, call.textures);
            context.apply_uniforms(UniformsSource::table(call.uniforms));
            context.draw(0, count as i32, instances as i32);
            context.end_render_pass();
        });
    }
}
