//! Accepting or refusing a play.

use super::engine::{Cursor, Engine, Scene};
use super::links::{NONE, lead};
use super::playbacks::{Playback, Timer};
use super::{Event, EventKind, Handle, Overflow, Refusal};
use crate::compile::{Next, OPEN, Program};
use crate::describe::{Checker, Field, Limits};
use crate::error::excerpt;
use crate::library::Library;
use crate::name::suggestion;
use crate::random::derive;
use crate::trigger::Extra;
use crate::{CueId, Overlap, Rng, Target, Trigger};

impl Engine<'_> {
    /// `name` is how the game named the cue, if not by its id.
    pub fn play(&mut self, cue: CueId, name: Option<&str>, trigger: &Trigger) -> Handle {
        let Some(program) = self.library.current(cue) else {
            self.scene.report_unknown(self.library, cue, name);
            return Handle::refused(cue, Refusal::UnknownCue);
        };
        self.try_play(cue, program, trigger).unwrap_or_else(|why| self.refuse(cue, trigger, why))
    }

    #[inline(always)]
    fn try_play(
        &mut self,
        cue: CueId,
        program_index: u32,
        trigger: &Trigger,
    ) -> Result<Handle, Refusal> {
        let program = self.library.program(program_index);
        let options = &program.cue;
        self.check_arguments(program, trigger)?;
        let scene = &mut *self.scene;
        if !scene.enabled {
            return Err(Refusal::Disabled);
        }
        let no_owner =
            if trigger.cause.owner.key().is_some() { Refusal::Budget } else { Refusal::OwnerGone };
        let owner = scene.claim(trigger.cause.owner).ok_or(no_owner)?;
        if !scene.targets.records[owner as usize].enabled {
            return Err(Refusal::Disabled);
        }
        let cools = options.cooldown > 0.0;
        if cools && scene.cooldowns.contains_key(&(cue, scene.targets.slot(owner))) {
            return Err(Refusal::Cooldown);
        }
        if options.overlap == Overlap::Ignore && self.live_on(owner, cue).is_some() {
            return Err(Refusal::Overlap);
        }

        let plays = &mut self.scene.plays[cue.0 as usize];
        *plays += 1;
        let seed =
            trigger.seed.unwrap_or_else(|| derive(self.scene.seed ^ program.name.id().0, *plays));
        let mut rng = Rng::new(!seed);
        if options.chance < 1.0 && rng.unit() >= options.chance {
            return Err(Refusal::Chance);
        }
        let intensity = trigger.intensity.unwrap_or_else(|| options.intensity.draw(&mut rng));

        if cools && self.scene.cooldowns.len() >= self.scene.playbacks.budget {
            return Err(self.over_budget());
        }
        while options.overlap == Overlap::Restart
            && let Some(older) = self.live_on(owner, cue)
        {
            self.stop(older);
        }
        if !self.has_room(program) {
            self.make_room(program)?;
        }

        let extras = if trigger.extras.is_empty() { NONE } else { self.keep_extras(trigger) };
        let scene = &mut *self.scene;
        if cools {
            scene
                .cooldowns
                .insert((cue, scene.targets.slot(owner)), (options.cooldown.into(), options.clock));
            scene.targets.records[owner as usize].pins += 1;
        }
        scene.runs.spare -= program.width;
        scene.last_serial += 1;
        let slot = scene.playbacks.vacancy();
        let handle = Handle { serial: scene.last_serial, slot, cue };
        let record = &mut scene.targets.records[owner as usize];
        let retiring = record.retiring;
        let playback = Playback {
            handle,
            cause: trigger.cause,
            seed,
            intensity,
            program: program_index,
            owner,
            links: lead(&mut scene.playbacks.records, &mut record.first_playback, slot),
            extras,
            first_run: NONE,
            recent_cycles: 0,
            calls_raised: 0,
            calls_to_skip: 0,
            released: retiring,
            halted: false,
            detached: false,
            instant: trigger.duration == Some(0.0),
            newborn: scene.agenda.is_open(),
        };
        let speed = trigger
            .duration
            .filter(|seconds| *seconds > 0.0)
            .map_or(1.0, |seconds| program.seconds / f64::from(seconds));
        scene
            .playbacks
            .fill(playback, Timer { wake: f64::INFINITY, speed, pace: 0, clock: options.clock });
        scene.announce(scene.event_of(slot, EventKind::Started));

        self.walk(
            &Cursor { playback: slot, program, time: 0.0, releasing: false },
            Next::Op(0),
            NONE,
        );
        self.settle(slot);
        Ok(handle)
    }

    #[inline(always)]
    fn check_arguments(&mut self, program: &Program, trigger: &Trigger) -> Result<(), Refusal> {
        let fault = trigger.fault().or(match trigger.duration {
            Some(_) if program.seconds == OPEN => {
                Some("it lasts until release, so it takes no duration")
            }
            Some(seconds) if seconds > 0.0 && program.seconds == 0.0 => {
                Some("it takes no time, so it cannot be stretched")
            }
            _ => None,
        });
        let cue = &program.name;
        if let Some(fault) = fault {
            self.scene
                .reports
                .once((cue, fault), || format!("cue `{cue}` was not played: {fault}"));
            return Err(Refusal::Invalid);
        }
        if trigger.extras.is_empty() { Ok(()) } else { self.check_params(program, trigger) }
    }

    fn check_params(&mut self, program: &Program, trigger: &Trigger) -> Result<(), Refusal> {
        let cue = &program.name;
        for (id, extra) in &trigger.extras {
            let Extra::Param(amount) = *extra else { continue };
            let mut readers = program.params.iter().filter(|used| used.name.id() == *id);
            if let Some(unfit) = readers.find(|used| !(used.fits)(amount, used.limits)) {
                let name = &unfit.name;
                self.scene.reports.once((cue, name, "param"), || {
                    let why = amount.check(unfit.limits, &mut Checker::default()).err();
                    let why = why.map_or("is of the wrong sort".into(), |problem| problem.message);
                    format!("cue `{cue}` was not played: its parameter `{name}` {why}")
                });
                return Err(Refusal::Invalid);
            }
            // Callbacks can read any parameter.
            if let crate::Amount::Number(number) = amount
                && !Limits::ANY.allow(number)
            {
                self.scene.reports.once((cue, id), || {
                    format!("cue `{cue}` was not played: a parameter is {number}")
                });
                return Err(Refusal::Invalid);
            }
        }
        Ok(())
    }

    /// Stores the parameters and roles. Roles become handles, so that a reused key is not hit.
    fn keep_extras(&mut self, trigger: &Trigger) -> u32 {
        let mut extras = trigger.extras.clone();
        for (_, extra) in &mut extras {
            if let Extra::Role(target) = extra
                && let Some(index) = self.scene.claim(*target)
            {
                self.scene.targets.records[index as usize].pins += 1;
                *target = self.scene.targets.slot(index).into();
            }
        }
        self.scene.playbacks.extras.insert(extras) as u32
    }

    /// The oldest live playback of `cue` on `owner`.
    #[inline]
    fn live_on(&self, owner: u32, cue: CueId) -> Option<u32> {
        let (mut slot, mut oldest) =
            (self.scene.targets.records[owner as usize].first_playback, None);
        while let Some(playback) = self.scene.playbacks.records.get(slot as usize) {
            if playback.handle.cue == cue && !playback.detached {
                oldest = Some(slot);
            }
            slot = playback.links.next;
        }
        oldest
    }

    #[inline]
    fn has_room(&self, program: &Program) -> bool {
        self.scene.playbacks.count() < self.scene.playbacks.budget
            && self.scene.runs.spare >= program.width
    }

    #[cold]
    fn make_room(&mut self, program: &Program) -> Result<(), Refusal> {
        let could_fit = program.width <= self.scene.runs.budget;
        while !self.has_room(program) {
            let refusal = self.over_budget();
            if self.scene.overflow == Overflow::DropNewest || !could_fit {
                return Err(refusal);
            }
            let oldest = self.oldest_playback().ok_or(refusal)?;
            self.stop(oldest);
        }
        Ok(())
    }

    /// Sorts the live playbacks only when the last sorted batch has run out.
    fn oldest_playback(&mut self) -> Option<u32> {
        let scene = &mut *self.scene;
        for _ in 0..2 {
            if let Some(slot) = std::iter::from_fn(|| scene.oldest.pop())
                .find_map(|handle| scene.playbacks.find(handle))
            {
                return Some(slot);
            }
            scene.oldest.extend(scene.playbacks.live().map(|playback| playback.handle));
            scene.oldest.sort_unstable_by_key(|handle| std::cmp::Reverse(handle.serial));
        }
        None
    }

    fn over_budget(&mut self) -> Refusal {
        self.scene.dropped.playbacks += 1;
        self.scene.reports.once("playbacks", || {
            "too many cues are playing; raise `Budgets` to keep them all".into()
        });
        Refusal::Budget
    }

    #[inline(never)]
    fn refuse(&mut self, cue: CueId, trigger: &Trigger, why: Refusal) -> Handle {
        let (scene, cause) = (&mut *self.scene, &trigger.cause);
        let handle = Handle::refused(cue, why);
        let placed = || scene.targets.record(cause.owner).map(|record| record.position);
        let position = cause
            .position
            .filter(|position| position.is_finite())
            .or_else(placed)
            .unwrap_or_default();
        let value = if cause.value.is_finite() { cause.value } else { 0.0 };
        let owner = Some(cause.owner).filter(|owner| *owner != Target::WORLD);
        scene.announce(Event {
            kind: EventKind::Refused(why),
            handle,
            owner,
            position,
            value,
            tag: cause.tag,
        });
        if why == Refusal::OwnerGone {
            let name = self.library.name(cue);
            scene.reports.once((cue, why), || format!("cue `{name}` was not played: {why}"));
        }
        handle
    }
}

impl Scene {
    #[cold]
    pub fn report_unknown(&mut self, library: &Library, cue: CueId, name: Option<&str>) {
        let name = name.unwrap_or(library.name(cue));
        self.reports.once(("unknown cue", name), || {
            let hint = suggestion(name, library.cues().map(|known| library.name(known)));
            format!("unknown cue `{}`{hint}", excerpt(name))
        });
    }
}
