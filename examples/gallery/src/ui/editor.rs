//! What every panel works on, and keeping its parts in step.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};

use feel_kit::feel::{Category, EventKind};
use feel_kit::import::View;
use feel_kit::{Error, Kit};
use macroquad::miniquad::date::now;

use crate::model::outline::{Row, Sort, outline};
use crate::model::tree::Tree;
use crate::model::{Entry, Outside, Path, Shelf};
use crate::stage::{Setting, Stage, Take};

const LOG_LINES: usize = 40;

pub struct Editor {
    pub kit: Kit,
    pub shelf: Shelf,
    pub stage: Stage,
    /// The picked cue's tree, with its runs in real seconds.
    pub rows: Vec<Row>,
    /// Goes up whenever a sheet or the pick changes.
    pub revision: u64,
    /// The kit's reports, and the cues' events and refusals, the latest first.
    pub log: VecDeque<(Tone, String)>,
    /// What has just happened, and when.
    pub toast: Option<(Tone, String, f64)>,
    reports: Receiver<String>,
    /// What the stage was last prepared for.
    prepared: Option<(Entry, Take, Setting)>,
    scrub: Option<f32>,
    replay: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Event,
    Warning,
    Refusal,
}

impl Editor {
    pub fn new(mut kit: Kit) -> Result<Self, Error> {
        kit.add_filter("negative", Category::Flash, include_str!("../../negative.glsl"))?;
        let (sender, reports) = channel();
        kit.set_reporter(move |line| _ = sender.send(line.to_owned()));
        Ok(Self {
            stage: Stage::new(&mut kit),
            kit,
            shelf: Shelf::new(),
            rows: Vec::new(),
            revision: 0,
            log: VecDeque::new(),
            toast: None,
            reports,
            prepared: None,
            scrub: None,
            replay: false,
        })
    }

    pub fn open(&mut self, path: &std::path::Path) -> usize {
        let index = self.shelf.open(path, &mut self.kit);
        if let Outside::Broken { error, .. } = &self.shelf.sheets[index].outside {
            eprintln!("{error}");
        }
        index
    }

    pub fn tell(&mut self, tone: Tone, message: impl ToString) {
        self.toast = Some((tone, message.to_string(), now()));
    }

    pub fn selected_row(&self) -> Option<&Row> {
        self.rows.iter().find(|row| row.place == self.shelf.selected)
    }

    /// Changes the picked cue's tree. `change` gives the node to select.
    pub fn reshape(&mut self, change: impl FnOnce(&mut Tree) -> Path) {
        let (sheet, registry, mut path) = (self.shelf.picked.sheet, self.kit.registry(), None);
        self.shelf.edit(sheet, |root| path = Some(change(&mut Tree { root, registry })));
        (self.shelf.selected.sheet, self.shelf.selected.path) = (sheet, path.unwrap_or_default());
    }

    /// Plays an edit again once it is finished, this time with its sound.
    pub fn end_gesture(&mut self) {
        self.replay |= self.shelf.end_gesture() && !self.stage.paused;
    }

    pub fn scrub_to(&mut self, seconds: f32) {
        self.stage.paused = true;
        self.scrub = Some(seconds.max(0.0));
    }

    pub fn replay(&mut self) {
        (self.replay, self.stage.paused) = (true, false);
    }

    pub fn toggle_pause(&mut self) {
        self.stage.paused ^= true;
        self.replay |= !self.stage.paused && self.stage.time() >= self.stage.length();
    }

    /// Plays at once over what is there. Changes to the take so far need no rehearsal.
    pub fn press(&mut self) {
        self.stage.press(&mut self.kit);
        self.accept_take();
    }

    pub fn let_go(&mut self) {
        if self.stage.let_go(&mut self.kit) {
            self.accept_take();
            self.lay_out();
        }
    }

    /// Lets the take and the setting go on as they now are, without being run again.
    pub fn accept_take(&mut self) {
        if let Some((_, take, setting)) = &mut self.prepared {
            (*take, *setting) = (self.stage.take.clone(), self.stage.setting.clone());
        }
    }

    /// Has the stage run again to the playhead, for a change that it cannot see.
    pub fn refresh(&mut self) {
        self.scrub = self.scrub.or(self.stage.paused.then(|| self.stage.time()));
    }

    /// Brings the player, the stage and the rows up to date with what the panels have changed.
    pub fn settle(&mut self) {
        let view = if self.stage.setting.top_down { View::TopDown } else { View::Side };
        if std::mem::replace(&mut self.kit.importer_mut().view, view) != view {
            self.shelf.poll(&mut self.kit, true);
        }
        let edited = self.shelf.sync(&mut self.kit);
        let repicked = self.prepared.as_ref().is_none_or(|it| it.0 != self.shelf.picked);
        if repicked {
            self.stage.take.params.clear();
            self.stage.take.position = None;
            self.replay();
        }
        if edited || repicked {
            self.replay |= !self.shelf.is_in_gesture() && !self.stage.paused;
            self.revision += 1;
            self.stage.setting.roles = self.roles();
        }
        let is_stale = |(_, take, setting): &(_, Take, Setting)| {
            *take != self.stage.take || *setting != self.stage.setting
        };
        if edited || repicked || self.prepared.as_ref().is_some_and(is_stale) {
            let cue = self.shelf.playable(&self.kit);
            self.stage.prepare(&mut self.kit, cue);
            let Stage { take, setting, .. } = &self.stage;
            self.prepared = Some((self.shelf.picked.clone(), take.clone(), setting.clone()));
            self.lay_out();
        }
        if self.selected_row().is_none() {
            self.shelf.selected = self.row_to_select().place.clone();
        }
        if std::mem::take(&mut self.replay) {
            self.stage.replay(&mut self.kit);
        }
        if let Some(seconds) = self.scrub.take() {
            self.stage.seek(&mut self.kit, seconds.min(self.stage.length()));
        }
    }

    /// In place of a row that is gone, its neighbour; in a cue just picked, the fault or the first leaf.
    fn row_to_select(&self) -> &Row {
        let (gone, sheet) = (&self.shelf.selected.path, self.shelf.sheet());
        let nodes = || self.rows.iter().filter(|row| row.is_node());
        let neighbour =
            nodes().rfind(|row| !gone.0.is_empty() && row.place.path.parent() == gone.parent());
        let faulty = || nodes().rfind(|row| sheet.fault_in(&row.place.path).is_some());
        let leaf = || nodes().find(|row| row.sort == Sort::Leaf);
        neighbour.or_else(faulty).or_else(leaf).unwrap_or(&self.rows[0])
    }

    fn lay_out(&mut self) {
        let pace = self.stage.pace();
        self.rows = outline(&self.shelf, &self.kit, pace.authored(self.stage.take.hold));
        let mut end = 0.0_f32;
        for row in &mut self.rows {
            // Time leaves and sounds last as long as they say, whatever the cue's clock does.
            let is_real = matches!(row.category, Some(Category::Time | Category::Sound));
            for run in &mut row.runs {
                let start = pace.real(run.start);
                *run =
                    start..if is_real { start + (run.end - run.start) } else { pace.real(run.end) };
                end = end.max(if row.category == Some(Category::Sound) { run.end } else { 0.0 });
            }
        }
        self.stage.last_until(end);
    }

    /// The roles that the picked cue needs someone to play.
    fn roles(&self) -> Vec<String> {
        let mut roles = Vec::new();
        for (path, json) in self.shelf.picked_values() {
            let mut keys = path.keys_back();
            let is_role = matches!(
                (keys.next(), keys.next()),
                (Some("target" | "targets" | "host" | "fly_to"), _) | (Some("to"), Some("fly_to"))
            );
            let name = json.as_str().filter(|_| is_role);
            let name = name.filter(|name| !["owner", "camera", "screen", "world"].contains(name));
            roles.extend(name.map(str::to_owned));
        }
        roles
    }

    pub fn update(&mut self, frame_time: f32) {
        self.stage.update(&mut self.kit, frame_time);
        // A loop's next seed is no reason to rehearse.
        self.accept_take();
        while let Some(event) = self.kit.next_event() {
            let cue = self.kit.cue_name(event.cue());
            match event.kind {
                EventKind::Call(name) => {
                    let line = format!("{cue} raised `{}`", self.kit.event_name(name));
                    self.log.push_front((Tone::Event, line));
                }
                EventKind::Refused(why) => {
                    let line = format!("{cue} was refused: {why}");
                    self.tell(Tone::Refusal, &line);
                    self.log.push_front((Tone::Refusal, line));
                }
                _ => {}
            }
        }
        let refused = self.shelf.refused.take().map(|error| error.to_string());
        for line in Vec::from_iter(self.reports.try_iter().chain(refused)) {
            eprintln!("feel: {line}");
            // Having no sound device is no fault of the cue on the stage.
            if !self.kit.audio().output().failure().is_some_and(|why| line.contains(why)) {
                self.tell(Tone::Warning, &line);
            }
            self.log.push_front((Tone::Warning, line));
        }
        self.log.truncate(LOG_LINES);
    }
}

#[cfg(test)]
mod tests;
