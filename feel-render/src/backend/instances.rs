//! Drawing a rectangle for each of many records, in one call.

use bytemuck::Pod;
use feel::Error;
use macroquad::miniquad::{VertexFormat, VertexStep};

use super::gpu::{
    Attribute, Call, Gpu, MOST_QUADS, Paint, Program, ProgramSource, Shapes, Surface,
};

/// A program whose vertex shader takes a record, and a `corner` of the unit square.
pub struct Instancer {
    program: Program,
    /// With no instancing, each record once for each of its corners.
    repeated: Vec<u8>,
}

impl Instancer {
    /// Compiles `source` with `record` for its streams.
    pub fn new(gpu: &mut Gpu, source: ProgramSource, record: &[Attribute]) -> Result<Self, Error> {
        let step = if gpu.has_instancing { VertexStep::PerInstance } else { VertexStep::PerVertex };
        let corner = [("corner", VertexFormat::Float2)];
        let streams = &[(&corner[..], VertexStep::PerVertex), (record, step)];
        Ok(Self {
            program: gpu.compile(ProgramSource { streams, ..source })?,
            repeated: Vec::new(),
        })
    }

    pub fn draw<U>(
        &mut self,
        gpu: &mut Gpu,
        surface: &Surface,
        paint: Paint<U>,
        records: &[impl Pod],
    ) {
        let has_instancing = gpu.has_instancing;
        let mut draw = |bytes: &[u8], shapes| {
            let buffers = &[gpu.corners.id, gpu.stream(bytes)];
            gpu.draw(surface, Call { program: &self.program, buffers, paint, shapes });
        };
        if has_instancing && !records.is_empty() {
            return draw(bytemuck::cast_slice(records), Shapes::Instances(records.len()));
        }
        for records in records.chunks(MOST_QUADS) {
            self.repeated.clear();
            for record in records {
                self.repeated.extend_from_slice(bytemuck::cast_slice(&[*record; 4]));
            }
            draw(&self.repeated, Shapes::Quads(records.len()));
        }
    }
}
