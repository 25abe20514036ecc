//! How a cue's own seconds relate to real ones, which slow motion and freezes pull apart.

/// Moments of a rehearsal, each as `[authored, real]` seconds.
#[derive(Default)]
pub struct Pace(Vec<[f32; 2]>);

impl Pace {
    pub(super) fn note(&mut self, authored: f32, real: f32) {
        self.0.push([authored, real]);
    }

    pub fn real(&self, authored: f32) -> f32 {
        self.convert(authored, 0, 1)
    }

    pub fn authored(&self, real: f32) -> f32 {
        self.convert(real, 1, 0)
    }

    fn convert(&self, seconds: f32, from: usize, to: usize) -> f32 {
        let passed = self.0.partition_point(|moment| moment[from] < seconds);
        let before = self.0[..passed].last().unwrap_or(&[0.0; 2]);
        let slope = match self.0.get(passed) {
            Some(after) if after[from] > before[from] => {
                (after[to] - before[to]) / (after[from] - before[from])
            }
            _ => 1.0,
        };
        before[to] + (seconds - before[from]) * slope
    }
}
