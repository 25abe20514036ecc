//! What is kept for each animated target.

use std::collections::VecDeque;
use std::sync::Arc;

use feel::{Clock, Event, NameId, Player, Service, Slot, Space, Target, Vec2, excerpt, vec2};

use super::animator::{Animator, Reached, Request, Sink};
use super::clips::{Animation, Sheet};
use super::frame_event::FrameEvent;
use super::look::Look;

/// The most frame events that wait to be carried out, and separately to be read.
pub(super) const MOST_EVENTS: usize = 4096;

/// The most sockets that a game can set on one target.
pub(super) const MOST_SOCKETS: usize = 8;

pub(super) struct Rig {
    pub slot: Slot,
    /// As the game names it.
    pub target: Target,
    pub facing: Vec2,
    pub animator: Option<Animator>,
    pub look: Look,
    /// The game's own, in the world.
    pub sockets: [Option<(NameId, Vec2)>; MOST_SOCKETS],
}

impl Rig {
    /// -1 if it faces left, and 1 otherwise.
    pub fn side(&self) -> f32 {
        if self.facing.x < 0.0 { -1.0 } else { 1.0 }
    }

    /// Takes the clips of `sheet`, unless it has them already.
    pub fn wear(&mut self, sheet: Arc<Sheet>, agenda: &mut Agenda) {
        if self.animator.as_ref().is_none_or(|animator| animator.sheet.name != sheet.name) {
            self.animate(agenda, |animator, sink| animator.cancel(sink));
            self.animator = Some(Animator::new(sheet));
        }
    }

    /// Asks for a clip, and gives whether it was started.
    pub fn request(
        &mut self,
        clip: NameId,
        request: Request,
        agenda: &mut Agenda,
    ) -> Result<bool, NoClip> {
        let asked = self.animate(agenda, |animator, sink| {
            let clip =
                animator.sheet.find(clip).ok_or_else(|| NoClip(Some(animator.sheet.clone())))?;
            Ok(animator.request(clip, request, sink))
        });
        asked.unwrap_or(Err(NoClip(None)))
    }

    /// Runs `work` on the animator, and queues what it reaches.
    pub fn animate<R>(
        &mut self,
        agenda: &mut Agenda,
        work: impl FnOnce(&mut Animator, Sink) -> R,
    ) -> Option<R> {
        let Self { slot, target, facing, .. } = *self;
        let mut sink = |reached: Reached, ago| {
            let due = match reached {
                Reached::Event(event) => Due::Call(event),
                Reached::Marker(marker) => Due::Frame(
                    slot,
                    FrameEvent {
                        target,
                        clip: marker.clip.clone(),
                        frame: marker.frame,
                        action: marker.action.clone(),
                        argument: marker.argument.clone(),
                        facing,
                    },
                ),
            };
            agenda.push(due, ago);
        };
        self.animator.as_mut().map(|animator| work(animator, &mut sink))
    }
}

/// A clip was asked of a target with these clips, or with none.
pub(super) struct NoClip(pub Option<Arc<Sheet>>);

impl NoClip {
    pub fn message(&self, clip: &str) -> String {
        match &self.0 {
            Some(sheet) => sheet.animation.unknown(clip),
            None => format!(
                "clip `{}` is for a target with no animation; give it one with `set_animation`",
                excerpt(clip)
            ),
        }
    }
}

pub(super) enum Due {
    Frame(Slot, FrameEvent),
    Call(Event),
}

/// What animators have reached, and is yet to be carried out.
#[derive(Default)]
pub(super) struct Agenda {
    /// Each with its microseconds before the end of the step, negated, and its place in the queue.
    due: VecDeque<((i64, usize), Due)>,
    pub dropped: u64,
}

impl Agenda {
    fn push(&mut self, due: Due, ago: f64) {
        match self.due.len() {
            MOST_EVENTS => self.dropped += 1,
            place => self.due.push_back((((-ago * 1e6).round() as i64, place), due)),
        }
    }

    /// The next, with the seconds since it was reached.
    pub fn pop(&mut self) -> Option<(Due, f32)> {
        self.due.pop_front().map(|((micros, _), due)| (due, (-micros).max(0) as f32 / 1e6))
    }
}

/// Every target's animator, sockets and look.
#[derive(Default)]
pub struct Rigs {
    rigs: Vec<Rig>,
    /// Where in `rigs` each slot's is, if the rig there agrees.
    places: Vec<u32>,
    sheets: Vec<Arc<Sheet>>,
    pub(super) agenda: Agenda,
    pub(super) unread: VecDeque<FrameEvent>,
}

impl Rigs {
    fn place(&self, slot: Slot) -> Option<usize> {
        let place = *self.places.get(slot.index())? as usize;
        (self.rigs.get(place)?.slot == slot).then_some(place)
    }

    pub(super) fn get(&self, slot: Slot) -> Option<&Rig> {
        self.place(slot).map(|place| &self.rigs[place])
    }

    /// The rig in `slot`, which is made if there is none.
    pub(super) fn entry(&mut self, slot: Slot, target: Target) -> (&mut Rig, &mut Agenda) {
        let place = self.place(slot).unwrap_or_else(|| {
            if self.places.len() <= slot.index() {
                self.places.resize(slot.index() + 1, u32::MAX);
            }
            self.places[slot.index()] = self.rigs.len() as u32;
            let (look, sockets) = Default::default();
            self.rigs.push(Rig { slot, target, facing: Vec2::X, animator: None, look, sockets });
            self.rigs.len() - 1
        });
        (&mut self.rigs[place], &mut self.agenda)
    }

    /// Where a socket of the target at `position` is in the world.
    pub fn socket(&self, slot: Slot, name: NameId, position: Vec2, space: &Space) -> Option<Vec2> {
        let rig = self.get(slot)?;
        let given = rig.sockets.iter().flatten().find(|socket| socket.0 == name);
        given.map(|socket| socket.1).or_else(|| {
            let pixels = rig.animator.as_ref()?.socket(name)? * vec2(rig.side(), 1.0);
            Some(position + space.orient(pixels) * space.units_per_pixel)
        })
    }

    /// Frame events lost because too many were waiting.
    pub fn dropped(&self) -> u64 {
        self.agenda.dropped
    }

    pub(super) fn sheet(&mut self, player: &Player, name: &str) -> Option<Arc<Sheet>> {
        let id = NameId::new(name);
        self.sheets.iter().find(|sheet| sheet.name.id() == id).cloned().or_else(|| {
            let name = name.into();
            let (animation, _) = player.asset::<Animation>(&name)?;
            self.sheets.push(Arc::new(Sheet::new(name, animation)));
            self.sheets.last().cloned()
        })
    }

    /// The sheet to use for one that a leaf was compiled with, which edits then reach.
    pub(super) fn adopt(&mut self, sheet: &Arc<Sheet>) -> Arc<Sheet> {
        self.sheets.iter().find(|known| known.name == sheet.name).cloned().unwrap_or_else(|| {
            self.sheets.push(sheet.clone());
            sheet.clone()
        })
    }

    /// Takes up the animations that have been defined again.
    fn refresh(&mut self, player: &Player) {
        for sheet in &mut self.sheets {
            let current = player.asset::<Animation>(&sheet.name);
            let Some((edited, _)) = current.filter(|current| *current.0 != sheet.animation) else {
                continue;
            };
            *sheet = Arc::new(Sheet::new(sheet.name.clone(), edited));
            let animators = self.rigs.iter_mut().filter_map(|rig| rig.animator.as_mut());
            for animator in animators.filter(|animator| animator.sheet.name == sheet.name) {
                animator.reload(sheet.clone());
            }
        }
    }

    pub(super) fn advance(&mut self, player: &mut Player) {
        let (waiting, update) = (self.agenda.due.len(), player.time().updates());
        let mut place = 0;
        while let Some(rig) = self.rigs.get_mut(place) {
            let Some(position) = player.position(rig.slot) else {
                rig.animate(&mut self.agenda, |animator, sink| animator.cancel(sink));
                self.rigs.swap_remove(place);
                if let Some(moved) = self.rigs.get(place).filter(|rig| player.has_target(rig.slot))
                {
                    self.places[moved.slot.index()] = place as u32;
                }
                continue;
            };
            if player.slot(rig.target) != Some(rig.slot) {
                // It has been retired, and its key may be another's by now.
                rig.target = rig.slot.into();
            } else if rig.animator.is_some() {
                // An idle key would lose its storage, and with it the animation.
                player.claim(rig.target);
            }
            let dt = player.time().dt_on(Clock::Owner, rig.target);
            rig.look.advance(position, rig.side(), dt as f32);
            rig.animate(&mut self.agenda, |animator, sink| animator.step(dt, update, sink));
            place += 1;
        }
        self.agenda.due.make_contiguous()[waiting..].sort_unstable_by_key(|entry| entry.0);
    }
}

impl Service for Rigs {
    fn redefined(&mut self, player: &mut Player, _: &feel::Changes) {
        self.refresh(player);
    }
}
