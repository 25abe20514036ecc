//! Drawing the draw list's batches.

use feel::{Error, Space};
use macroquad::miniquad::{self as mq, VertexFormat::*, VertexStep};

use super::gpu::{
    Blending, Call, Gpu, MOST_VERTICES, Paint, Program, ProgramSource, Shapes, Surface, vectors,
};
use super::instances::Instancer;
use crate::draw::Geometry;

pub struct GeometryRenderer {
    quads: Instancer,
    glyphs: Instancer,
    triangles: Program,
}

impl GeometryRenderer {
    pub fn new(gpu: &mut Gpu) -> Result<Self, Error> {
        let source = |name, vertex, fragment, streams| ProgramSource {
            name,
            vertex,
            fragment,
            streams,
            uniforms: vectors("View", 3),
            samplers: &["Texture"],
        };
        let shading = include_str!("shaders/triangle.frag");
        let quads = Instancer::new(
            gpu,
            source(
                "quad",
                include_str!("shaders/quad.vert"),
                include_str!("shaders/quad.frag"),
                &[],
            ),
            &[("box", Float4), ("rotation", Float1), ("color", Byte4), ("frame", Short4)],
        )?;
        let glyphs = Instancer::new(
            gpu,
            source("glyph", include_str!("shaders/glyph.vert"), shading, &[]),
            &[
                ("origin", Float2),
                ("sides", Float4),
                ("frame", Float4),
                ("top", Byte4),
                ("bottom", Byte4),
                ("outline", Byte4),
                ("lengths", Float3),
            ],
        )?;
        let vertex = [("place", Float4), ("color", Byte4), ("mode", Byte4), ("lengths", Float4)];
        let streams = [(&vertex[..], VertexStep::PerVertex)];
        let triangles = gpu.compile(source(
            "triangle",
            include_str!("shaders/triangle.vert"),
            shading,
            &streams,
        ))?;
        Ok(Self { quads, glyphs, triangles })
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
        let paint = Paint { textures: &[texture], uniforms, blending: Blending::Over };
        match geometry {
            Geometry::Quads(quads) => self.quads.draw(gpu, surface, paint, quads),
            Geometry::Glyphs(glyphs) => self.glyphs.draw(gpu, surface, paint, glyphs),
            Geometry::Triangles(vertices) => {
                for vertices in vertices.chunks(MOST_VERTICES) {
                    let (buffers, shapes) =
                        (&[gpu.stream(vertices)], Shapes::Triangles(vertices.len()));
                    gpu.draw(surface, Call { program: &self.triangles, buffers, paint, shapes });
                }
            }
        }
    }
}
