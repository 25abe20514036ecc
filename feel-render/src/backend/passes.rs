//! Running filters' shaders over a picture.

use feel::{Error, NameId, Rgba};
use macroquad::miniquad::{VertexFormat, VertexStep};
use macroquad::prelude::*;

use super::gpu::{
    Blending, Call, Gpu, Paint, Program, ProgramSource, Shapes, Surface, fragment, vectors,
};
use super::painter::Stage;
use super::targets::Sheet;
use crate::filters::{Pass, Shader};

/// A shader that works on a picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Filter(Shader),
    Scale,
    WarpField,
    Warp,
}

macro_rules! sources {
    ($($job:expr => $name:literal,)*) => {
        &[$(($job, $name, include_str!(concat!("shaders/filters/", $name, ".glsl")))),*]
    };
}

const SOURCES: &[(Job, &str, &str)] = sources![
    Job::Scale => "scale",
    Job::WarpField => "warp_field",
    Job::Warp => "warp",
    Job::Filter(Shader::Wash) => "wash",
    Job::Filter(Shader::Colorize) => "colorize",
    Job::Filter(Shader::Outline) => "outline",
    Job::Filter(Shader::Glow) => "glow",
    Job::Filter(Shader::Dissolve) => "dissolve",
    Job::Filter(Shader::HeatHaze) => "heat_haze",
    Job::Filter(Shader::Shockwave) => "shockwave",
    Job::Filter(Shader::Implosion) => "implosion",
    Job::Filter(Shader::ZoomBlur) => "zoom_blur",
    Job::Filter(Shader::AxisBlur) => "axis_blur",
    Job::Filter(Shader::BloomPrepare) => "bloom_prepare",
    Job::Filter(Shader::Bloom) => "bloom",
    Job::Filter(Shader::Pixelate) => "pixelate",
    Job::Filter(Shader::Glitch) => "glitch",
    Job::Filter(Shader::Chromatic) => "chromatic",
    Job::Filter(Shader::SpeedLines) => "speed_lines",
    Job::Filter(Shader::Vignette) => "vignette",
    Job::Filter(Shader::Letterbox) => "letterbox",
];

pub struct Programs(Vec<(Job, Program)>);

impl Programs {
    pub fn new(gpu: &mut Gpu) -> Result<Self, Error> {
        let mut programs = Self(Vec::new());
        for (job, name, source) in SOURCES {
            programs.add(gpu, *job, name, source)?;
        }
        Ok(programs)
    }

    /// Compiles `source`, in place of any other program for `job`.
    pub fn add(&mut self, gpu: &mut Gpu, job: Job, name: &str, source: &str) -> Result<(), Error> {
        let program = gpu.compile(ProgramSource {
            name,
            vertex: include_str!("shaders/pass.vert"),
            fragment: &fragment(&[include_str!("shaders/pass.frag"), "#line 0\n", source]),
            streams: &[(&[("corner", VertexFormat::Float2)], VertexStep::PerVertex)],
            uniforms: vectors("Inputs", 11),
            samplers: &["Source", "Extra"],
        })?;
        self.0.retain(|(other, _)| *other != job);
        self.0.push((job, program));
        Ok(())
    }

    pub fn has_custom(&self, name: NameId) -> bool {
        self.0.iter().any(|(job, _)| *job == Job::Filter(Shader::Custom(name)))
    }
}

/// A shader's inputs. See `shaders/pass.frag`.
#[derive(Clone, Copy)]
pub struct Inputs {
    pub job: Job,
    pub source: Sheet,
    pub extra: Sheet,
    /// From the shader's own coordinates to the framebuffer's pixels.
    pub to_pixels: Affine2,
    pub size: Vec2,
    pub center: Vec2,
    pub level: f32,
    pub seconds: f32,
    /// Whether the source's alpha counts as 1.
    pub opaque: bool,
    pub color: Rgba,
    pub values: [f32; 12],
}

impl Inputs {
    /// `job` over `source`, in the framebuffer's own pixels.
    pub fn new(job: Job, source: Sheet) -> Self {
        Self {
            job,
            source,
            extra: source,
            to_pixels: Affine2::IDENTITY,
            size: source.size,
            center: Vec2::ZERO,
            level: 1.0,
            seconds: 0.0,
            opaque: true,
            color: Rgba::WHITE,
            values: [0.0; 12],
        }
    }

    pub fn values(mut self, numbers: &[f32]) -> Self {
        self.values[..numbers.len()].copy_from_slice(numbers);
        self
    }
}

/// What is being filtered.
#[derive(Clone, Copy)]
pub struct Host {
    /// From shares of its rectangle to the framebuffer's pixels.
    pub frame: Affine2,
    /// From the world to the framebuffer's pixels.
    pub world: Affine2,
    /// Physical pixels in one authored pixel.
    pub scale: f32,
    /// The part of the framebuffer that it and its filters cover.
    pub region: Surface,
    pub opaque: bool,
    /// Fades the whole result.
    pub opacity: f32,
}

impl Host {
    fn inputs(&self, pass: &Pass, source: Sheet, extra: Sheet) -> Inputs {
        let sides = vec2(self.frame.x_axis.length(), self.frame.y_axis.length());
        let size = sides / (self.scale * pass.size).max(1e-4);
        let to_pixels = self.frame * Affine2::from_scale(size.recip());
        let from_world = |point| (to_pixels.inverse() * self.world).transform_point2(point);
        let center = pass.local_center.or(pass.world_center.map(from_world)).unwrap_or(size / 2.0);
        let Pass { level, seconds, color, values, .. } = *pass;
        let (job, opaque) = (Job::Filter(pass.shader), self.opaque);
        Inputs {
            job,
            source,
            extra,
            to_pixels,
            size,
            center,
            level,
            seconds,
            opaque,
            color,
            values,
        }
    }
}

impl Stage {
    /// Runs one shader over `region`, reading nothing beyond it.
    pub fn run(&mut self, region: &Surface, blending: Blending, inputs: &Inputs) {
        let Some((_, program)) = self.programs.0.iter().find(|(job, _)| *job == inputs.job) else {
            return;
        };
        let pair = |a: Vec2, b: Vec2| [a.x, a.y, b.x, b.y];
        let (forth, back) = (inputs.to_pixels, inputs.to_pixels.inverse());
        let numbers = |at: usize| std::array::from_fn(|index| inputs.values[at + index]);
        let uniforms: &[[f32; 4]; 11] = &[
            back.matrix2.to_cols_array(),
            pair(back.translation, forth.translation),
            forth.matrix2.to_cols_array(),
            pair(region.corner + 0.5, region.corner + region.size - 0.5),
            pair(inputs.source.size.recip(), inputs.extra.size.recip()),
            pair(inputs.size, inputs.center),
            [inputs.level, inputs.seconds, forth.x_axis.length().recip(), inputs.opaque.into()],
            inputs.color.0,
            numbers(0),
            numbers(4),
            numbers(8),
        ];
        let (buffers, textures) =
            (&[self.gpu.corners.id], &[inputs.source.texture, inputs.extra.texture]);
        let is_own = self.targets.pool.iter().any(|target| Some(target.pass) == region.pass);
        self.gpu.counts.offscreen_passes += u64::from(is_own);
        let paint = Paint { textures, uniforms, blending };
        self.gpu.draw(region, Call { program, buffers, paint, shapes: Shapes::Quads(1) });
    }

    /// Clears `region` of the pool's target at `index`, and gives that region of it.
    pub fn clear(&mut self, region: &Surface, index: usize) -> Surface {
        let cleared = region.in_pass(self.targets.pool[index].pass);
        let nothing =
            Inputs { color: Rgba([0.0; 4]), ..Inputs::new(Job::Scale, self.sprites.any_sheet()) };
        self.run(&cleared, Blending::Replace, &nothing);
        cleared
    }

    /// Copies `region` of the scene as it is now, into the pool's first target or apart from the pool.
    pub fn copy_scene(&mut self, region: &Surface) -> Sheet {
        self.flush();
        let Some(scene) = self.scene else {
            self.gpu.counts.offscreen_passes += 1;
            return self.targets.copy_window();
        };
        self.run(
            &region.in_pass(self.targets.pool[0].pass),
            Blending::Replace,
            &Inputs::new(Job::Scale, scene),
        );
        self.targets.pool[0].sheet
    }

    /// Runs `passes` over `source`, onto the host's region. It uses the pool's targets from
    /// `first`, which may be the source.
    pub fn run_chain(&mut self, host: &Host, mut source: Sheet, first: usize, passes: &[Pass]) {
        let [mut next, mut after, prepared] = [1, 0, 2].map(|offset| {
            let target = &self.targets.pool[first + offset];
            (host.region.in_pass(target.pass), target.sheet)
        });
        let mut extra = None;
        for (index, pass) in passes.iter().enumerate() {
            let inputs = host.inputs(pass, source, extra.take().unwrap_or(source));
            if pass.shader == Shader::BloomPrepare {
                self.run(&prepared.0, Blending::Replace, &inputs);
                extra = Some(prepared.1);
            } else if index + 1 == passes.len() && host.opacity >= 1.0 {
                self.run(
                    &host.region,
                    if host.opaque { Blending::ReplaceColor } else { Blending::Over },
                    &inputs,
                );
            } else {
                self.run(&next.0, Blending::Replace, &inputs);
                source = next.1;
                std::mem::swap(&mut next, &mut after);
            }
        }
        if host.opacity < 1.0 {
            let faded = Inputs {
                color: Rgba([host.opacity; 4]),
                opaque: false,
                ..Inputs::new(Job::Scale, source)
            };
            self.run(&host.region, Blending::Over, &faded);
        }
    }
}
