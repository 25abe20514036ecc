//! What the player is doing, and what it costs.

use std::collections::VecDeque;

use egui::{Align2, Color32, Rect, Sense, TextStyle, Ui, pos2, vec2};
use feel_kit::Kit;
use feel_kit::feel::Category;
use feel_kit::prelude::VisualBudgets;

use super::editor::Tone;
use super::{Editor, theme};
use crate::stage::Losses;

const FRAMES: usize = 120;
const MOST_LISTED: usize = 6;

/// A frame's length, and then the parts of it that were measured.
type Frame = (f32, [f32; 3]);

#[derive(Default)]
pub struct Monitor {
    frames: VecDeque<Frame>,
    /// The draw calls so far, and in the last frame.
    draw_calls: (u64, u64),
}

impl Monitor {
    pub fn note_frame(&mut self, seconds: f32, costs: [f32; 3], kit: &Kit) {
        self.frames.push_front((seconds, costs));
        self.frames.truncate(FRAMES);
        let total = kit.gpu_counts().draw_calls;
        self.draw_calls = (total, total - self.draw_calls.0);
    }

    pub fn show(&self, ui: &mut Ui, editor: &mut Editor) {
        ui.spacing_mut().item_spacing.y = 2.0;
        self.cost(ui);
        pools(ui, editor.stage.losses(&mut editor.kit), &mut editor.kit);
        playbacks(ui, &editor.kit);
        for (title, tones, none) in [
            ("Refusals", &[Tone::Refusal][..], "No play has been refused."),
            ("Events and warnings", &[Tone::Event, Tone::Warning], "None so far."),
        ] {
            theme::section(ui, title);
            let lines = Vec::from_iter(editor.log.iter().filter(|(tone, _)| tones.contains(tone)));
            if lines.is_empty() {
                ui.label(theme::dim(none));
            }
            for same in lines.chunk_by(|a, b| a == b).take(MOST_LISTED) {
                let (tone, line) = same[0];
                let times =
                    if same.len() > 1 { format!("  ×{}", same.len()) } else { String::new() };
                let color = if *tone == Tone::Event { theme::TEXT } else { theme::WARM };
                theme::prose(ui, &format!("{line}{times}"), color);
            }
        }
    }

    fn cost(&self, ui: &mut Ui) {
        theme::section(ui, "Frame cost");
        let parts = [
            ("cues", Category::Motion),
            ("stage", Category::Particles),
            ("panels", Category::Distortion),
        ];
        let parts = parts.map(|(name, like)| (name, theme::of_category(Some(like))));
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 44.0), Sense::hover());
        ui.painter().rect_filled(rect, 4.0, theme::WELL);
        let tallest = self.frames.iter().map(|it| it.1.iter().sum()).fold(0.002, f32::max);
        let width = rect.width() / FRAMES as f32;
        for (age, (_, costs)) in self.frames.iter().enumerate() {
            let mut foot = pos2(rect.right() - age as f32 * width, rect.bottom());
            for (cost, (_, color)) in costs.iter().zip(parts) {
                let size = vec2(width, cost / tallest * rect.height());
                ui.painter().rect_filled(
                    Rect::from_two_pos(foot, foot - size),
                    0.0,
                    color.gamma_multiply(0.8),
                );
                foot.y -= size.y;
            }
        }
        let mean = |of: &dyn Fn(&Frame) -> f32| {
            self.frames.iter().map(of).sum::<f32>() / self.frames.len().max(1) as f32 * 1000.0
        };
        ui.columns(3, |columns| {
            for (index, (name, color)) in parts.into_iter().enumerate() {
                columns[index]
                    .colored_label(color, format!("{name} {:.2} ms", mean(&|it| it.1[index])));
            }
        });
        let (frame, calls) = (mean(&|it| it.0), self.draw_calls.1);
        ui.label(theme::dim(format!("{frame:.1} ms a frame, {calls} draw calls by the kit")));
    }
}

/// A bar that is `share` full, with a name at its left and a figure at its right.
fn meter(ui: &mut Ui, name: &str, figure: &str, share: f32, color: Color32) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 17.0), Sense::hover());
    let painter = ui.painter();
    painter.rect_filled(rect, 3.0, theme::WELL);
    if share > 0.0 {
        let filled = rect.with_max_x(rect.left() + (rect.width() * share.min(1.0)).max(3.0));
        painter.rect_filled(filled, 3.0, color.gamma_multiply(0.4));
    }
    let (room, font) = (rect.shrink2(vec2(6.0, 0.0)), TextStyle::Small.resolve(ui.style()));
    let figure = painter.text(room.right_center(), Align2::RIGHT_CENTER, figure, font, theme::DIM);
    theme::line(ui, room.with_max_x(figure.left() - 6.0), name, TextStyle::Small, theme::TEXT);
    response
}

fn pools(ui: &mut Ui, lost: Losses, kit: &mut Kit) {
    theme::section(ui, "Pools");
    let (counts, budgets, particles) = (kit.counts(), kit.budgets(), kit.particle_counts());
    let (visuals, room, audio) =
        (kit.visual_counts(), VisualBudgets::default(), kit.audio().counts());
    let voices = kit.audio().settings().voices;
    let lights = kit.lights();
    let pools = [
        ("playbacks", counts.playing, budgets.playbacks, lost.playbacks),
        ("runs", counts.runs, budgets.runs, lost.runs),
        ("particles", particles.alive, particles.capacity, lost.particles),
        ("voices", audio.voices, voices, lost.voices),
        ("lights", lights.lamps().count(), lights.budget(), lost.lights),
        ("callouts", visuals.callouts.live, room.callouts, visuals.callouts.dropped),
        ("rings", visuals.impacts.live, room.impacts, visuals.impacts.dropped),
        ("slashes", visuals.slashes.live, room.impacts, visuals.slashes.dropped),
        ("cards", visuals.cards.live, room.cards, visuals.cards.dropped),
        ("trails", visuals.trails.live, room.trails, visuals.trails.dropped),
        ("afterimages", visuals.afterimages.live, room.afterimages, visuals.afterimages.dropped),
        ("decals", visuals.decals.live, room.decals, visuals.decals.dropped),
    ];
    let motors = kit.rumble();
    ui.columns(2, |columns| {
        for (index, (name, live, budget, lost)) in pools.into_iter().enumerate() {
            let (figure, color) = match lost {
                0 => (format!("{live} / {budget}"), theme::ACCENT),
                _ => (format!("{live} / {budget}, {lost} lost"), theme::ERROR),
            };
            meter(
                &mut columns[index % 2],
                name,
                &figure,
                live as f32 / budget.max(1) as f32,
                color,
            );
        }
        for (ui, (name, level)) in
            columns.iter_mut().zip([("low motor", motors.low), ("high motor", motors.high)])
        {
            meter(ui, name, &format!("{level:.2}"), level, theme::WARM);
        }
    });
    let Losses { freezes, flashes, .. } = lost;
    ui.label(theme::dim(format!("{freezes} freezes skipped, flashes softened {flashes} times")));
    if let Some(why) = kit.audio().output().failure() {
        ui.label(theme::dim("There is no sound device.")).on_hover_text(why);
    }
}

fn playbacks(ui: &mut Ui, kit: &Kit) {
    theme::section(ui, &format!("Live playbacks: {}", kit.counts().playing));
    let top = ui.cursor().top();
    for handle in kit.playing().take(MOST_LISTED) {
        let Some(info) = kit.inspect(handle) else { continue };
        let leaves = Vec::from_iter(kit.live_leaves(handle).map(|leaf| leaf.node.type_name()));
        let name = format!("{}:  {}", kit.cue_name(handle.cue()), leaves.join(", "));
        let (figure, share) = match info.duration {
            Some(length) => (format!("{:.2} / {length:.2} s", info.seconds), info.seconds / length),
            None => (
                format!(
                    "{:.2} s, {}",
                    info.seconds,
                    if info.released { "released" } else { "held" }
                ),
                1.0,
            ),
        };
        meter(ui, &name, &figure, share, theme::ACCENT).on_hover_text(&name);
    }
    // What follows stays still while a few playbacks come and go.
    ui.add_space((top + 3.0 * 19.0 - ui.cursor().top()).max(0.0));
}
