//! Drawing the draw list's batches.

use feel::{Error, Space};
use macroquad::miniquad::{self as mq, VertexFormat::*, VertexStep};
use macroquad::prelude::{UniformDesc, UniformType};

use super::gpu::{
    Blending, Buffer, Call, Gpu, MOST_QUADS, MOST_VERTICES, Program, ProgramSource, Shapes, Stream,
    Surface,
};
use crate::draw::{Geometry, Quad};

pub struct GeometryRenderer {
    quads: Program,
    triangles: Program,
    buffer: Buffer,
    /// With no instancing, each quad once for each of its corners.
    repeated: Vec<Quad>,
}

impl GeometryRenderer {
    pub fn new(gpu: &mut Gpu) -> Result<Self, Error> {
        let step = if gpu.has_instancing { VertexStep::PerInstance } else { VertexStep::PerVertex };
        let mut compile = |name, vertex, fragment, streams: &[Stream]| {
            let uniforms = vec![UniformDesc::new("View", UniformType::Float4).array(3)];
            gpu.compile(ProgramSource {
                name,
                vertex,
                fragment,
                streams,
                uniforms,
                samplers: &["Texture"],
            })
        };
        let quad = [("box", Float4), ("rotation", Float1), ("color", Byte4), ("frame", Short4)];
        let quads = compile(
            "quad",
            include_str!("shaders/quad.vert"),
            include_str!("shaders/quad.frag"),
            &[(&[("corner", Float2)], VertexStep::PerVertex), (&quad, step)],
        )?;
        let vertex = [
            ("place", Float4),
            ("color", Byte4),
            ("outline", Byte4),
            ("mode", Byte4),
            ("lengths", Float4),
        ];
        let triangles = compile(
            "triangle",
            include_str!("shaders/triangle.vert"),
            include_str!("shaders/triangle.frag"),
            &[(&vertex, VertexStep::PerVertex)],
        )?;
        Ok(Self { quads, triangles, buffer: Buffer::streamed(), repeated: Vec::new() })
    }

    pub fn draw(
        &mut self,
        gpu: &mut Gpu,
        surface: &Surface,
        space: &Space,
        texture: mq::TextureId,
        geometry: Geometry,
    ) {
        let [a, b, c, d, x, y] = surface.to_clip.to_cols_array();
        let uniforms =
            &[a, b, c, d, x, y, space.down(), 0.0, surface.zoom(), f32::from(space.snap), 0.0, 0.0];
        let (textures, corners) = (&[texture], gpu.corners.id);
        let has_instancing = gpu.has_instancing;
        let mut draw = |program, buffers: &[mq::BufferId], shapes| {
            gpu.draw(
                surface,
                Call { program, buffers, textures, uniforms, shapes, blending: Blending::Over },
            );
        };
        match geometry {
            Geometry::Quads(quads) if has_instancing => {
                draw(
                    &self.quads,
                    &[corners, self.buffer.write(quads)],
                    Shapes::Instances(quads.len()),
                );
            }
            Geometry::Quads(quads) => {
                for quads in quads.chunks(MOST_QUADS) {
                    self.repeated.clear();
                    self.repeated.extend(quads.iter().flat_map(|quad| [*quad; 4]));
                    draw(
                        &self.quads,
                        &[corners, self.buffer.write(&self.repeated)],
                        Shapes::Quads(quads.len()),
                    );
                }
            }
            Geometry::Triangles(vertices) => {
                for vertices in vertices.chunks(MOST_VERTICES) {
                    draw(
                        &self.triangles,
                        &[self.buffer.write(vertices)],
                        Shapes::Triangles(vertices.len()),
                    );
                }
            }
        }
    }
}
