//! The scene with one cue, whose leaves keep their usual looks.

use feel_benches::cues::DT;
use feel_kit::audio::{Output, Recorder, synth};
use feel_kit::prelude::*;

use super::*;

pub struct WithCues {
    kit: Kit,
    hit: CueId,
    slime: Texture2D,
    recorder: Recorder,
}

impl Effects for WithCues {
    fn new(enemies: usize) -> Self {
        let mut kit = Kit::new().unwrap();
        let (output, recorder) = Output::offline(synth::SAMPLE_RATE);
        kit.audio_mut().set_output(output);
        kit.set_particle_budget(ParticleBudget::new(32 * enemies, Overflow::DropNewest)).unwrap();
        kit.set_visual_budgets(VisualBudgets { callouts: 2 * enemies, ..Default::default() })
            .unwrap();
        kit.lights_mut().set_budget(enemies / 2).unwrap();
        let effect = parallel((
            squash(),
            hit_flash(),
            transform_shake(),
            damage_number(),
            particle_burst(particle().kind(ParticleKind::Spark)).count(SPARKS as f32),
            light().radius(LIGHT_RADIUS).color(LIGHT_COLOR),
            sound("hit"),
        ));
        let hit = kit.define("hit", effect).unwrap();
        Self { slime: kit.builtin_texture("slime"), kit, hit, recorder }
    }

    fn frame(&mut self, field: &Field, samples: &mut [[f32; 2]]) {
        let kit = &mut self.kit;
        kit.update(DT);
        while kit.next_event().is_some() {}
        for Hit { enemy, direction, damage } in field.hits() {
            let owner = on(enemy as u64).at(field.enemies[enemy]);
            kit.play(self.hit, owner.direction(direction).value(damage));
        }
        kit.begin_with(&field.camera);
        clear_background(GROUND);
        for (enemy, position) in field.enemies.iter().enumerate() {
            kit.draw_sprite(enemy as u64, &self.slime, *position);
        }
        kit.end();
        self.recorder.render(samples);
    }
}

impl WithCues {
    /// Checks that nothing has been dropped, and that as much is live as on the other side.
    pub fn assert_whole(&mut self, rival: &ByHand) {
        let kit = &mut self.kit;
        let (sparks, numbers) = (kit.particle_counts(), kit.visual_counts().callouts);
        assert_eq!([sparks.overflow(), numbers.dropped, kit.lights().refused()], [0; 3]);
        assert_eq!(sparks.spawned, SPARKS as u64 * numbers.spawned);
        assert_eq!(kit.recent_refusals().count(), 0);
        let live = [numbers.live, kit.lights().lamps().count()];
        for (ours, theirs) in live.into_iter().zip(rival.live()) {
            assert!(ours.abs_diff(theirs) <= theirs / 50, "{ours} are live against {theirs}");
        }
        let ([numbers, lights], voices) = (live, kit.audio().counts().voices);
        println!(
            "Live, with none dropped: {} sparks, {numbers} numbers, {lights} lights, {voices} voices",
            sparks.alive
        );
    }
}
