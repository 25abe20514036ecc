//! Accepting or refusing a play.

use super::engine::{Cursor, Engine, Scene};
use super::handle::PackedHandle;
use super::links::{NONE, lead};
use super::playbacks::{Playback, Timer};
use super::targets::Record;
use super::update::Jump;
use super::{Event, EventKind, Handle, Refusal};
use crate::compile::{Next, OPEN, Program};
use crate::describe::Limits;
use crate::library::Library;
use crate::random::derive;
use crate::trigger::{Cause, Extra};
use crate::{Clock, CueId, NameId, Overlap, Rng, Trigger};

impl Engine<'_> {
    /// `name` is how the game named the cue, if not by its id. An [ordinary](Trigger::is_ordinary)
    /// trigger is not checked again.
    pub fn play(
        &mut self,
        cue: CueId,
        name: Option<&str>,
        trigger: &Trigger,
        ordinary: bool,
    ) -> PackedHandle {
        let Some(program) = self.library.current(cue) else {
            self.scene.report_unknown(self.library, cue, name);
            return Handle::refused(cue, Refusal::UnknownCue).into();
        };
        let played = if ordinary && !self.library.program(program).is_guarded {
            self.try_play::<false>(cue, program, trigger)
        } else {
            self.try_guarded_play(cue, program, trigger)
        };
        self.scene.carried.clear();
        played.unwrap_or_else(|why| self.refuse(cue, trigger, why)).into()
    }

    #[inline(never)]
    fn try_guarded_play(
        &mut self,
        cue: CueId,
        program: u32,
        trigger: &Trigger,
    ) -> Result<Handle, Refusal> {
        let mirror = self.library.program(program).mirror.filter(|_| trigger.backwards);
        self.try_play::<true>(cue, mirror.unwrap_or(program), trigger)
    }

    /// Most plays cannot trip any guard, and get a copy of this with those compiled out.
    #[inline(always)]
    fn try_play<const GUARDED: bool>(
        &mut self,
        cue: CueId,
        program_index: u32,
        trigger: &Trigger,
    ) -> Result<Handle, Refusal> {
        let program = self.library.program(program_index);
        let options = &program.cue;
        if GUARDED {
            self.check_arguments(program, trigger)?;
        }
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
        let cools = GUARDED && options.cooldown > 0.0;
        if cools
            && scene
                .cooldowns
                .get(&(cue, NONE, scene.targets.slot(owner)))
                .is_some_and(|(left, _)| *left > crate::time::EPSILON)
        {
            return Err(Refusal::Cooldown);
        }
        if GUARDED && options.overlap == Overlap::Ignore && self.live_on(owner, cue).is_some() {
            return Err(Refusal::Overlap);
        }

        let plays = &mut self.scene.tallies[cue.0 as usize].plays;
        *plays += 1;
        let seed =
            trigger.seed.unwrap_or_else(|| derive(self.scene.seed ^ program.name.id().0, *plays));
        let mut rng = Rng::new(!seed);
        if GUARDED && options.chance < 1.0 && rng.unit() >= options.chance {
            return Err(Refusal::Chance);
        }
        let intensity = trigger.intensity.unwrap_or_else(|| options.intensity.draw(&mut rng));

        while options.overlap == Overlap::Restart
            && let Some(older) = self.live_on(owner, cue)
        {
            self.carry_over(older, program_index);
            self.stop(older);
        }
        if GUARDED && let Some(cap) = options.max_playing {
            self.keep_within_cap(cue, cap)?;
        }
        if !self.has_room(program.width) {
            self.make_room(program)?;
        }
        if cools
            && let cooldown = (cue, NONE, self.scene.targets.slot(owner))
            && !self.scene.start_cooldown(cooldown, options.cooldown.into(), options.clock)
        {
            self.over_budget();
            return Err(Refusal::Budget);
        }
        // The line of playbacks to replace is by priority, and this one might belong at its front.
        if self.scene.weakest.first().is_some_and(|(priority, _)| options.priority < *priority) {
            self.scene.weakest.clear();
        }

        let extras =
            if GUARDED && !trigger.extras.is_empty() { self.keep_extras(trigger) } else { NONE };
        let duration = trigger.duration.filter(|_| GUARDED);
        let admitted =
            Admitted { cue, program: program_index, owner, extras, seed, intensity, duration };
        let handle = self.scene.begin(program, trigger, admitted);
        let start = Cursor { playback: handle.slot, program, time: 0.0, releasing: false };
        if GUARDED && trigger.late > 0.0 && !self.scene.agenda.is_open() {
            let time = f64::from(trigger.late) * self.scene.playbacks[handle.slot].rate;
            self.jump(handle.slot, Jump::CatchUp, time, |engine| {
                engine.walk(&start, Next::Op(0), NONE)
            });
        } else {
            self.open(&start);
        }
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
            _ if !trigger.backwards || program.backwards => None,
            _ if program.seconds == OPEN => {
                Some("it lasts until release, so it cannot play backwards")
            }
            _ => Some("a hook can play a cue backwards only once the game has"),
        });
        let cue = &program.name;
        if let Some(fault) = fault {
            self.scene
                .reports
                .once((cue, fault), || format!("cue `{cue}` was not played: {fault}"));
            return Err(Refusal::Invalid);
        }
        if trigger.extras.is_empty() && program.params.is_empty() {
            Ok(())
        } else {
            self.check_params(program, trigger)
        }
    }

    #[inline(never)]
    fn check_params(&mut self, program: &Program, trigger: &Trigger) -> Result<(), Refusal> {
        let cue = &program.name;
        let Cause { value, size, .. } = trigger.cause;
        let own =
            [("value", Some(value as f32)), ("size", Some(size)), ("intensity", trigger.intensity)];
        let is_read = |id: &NameId| program.params.iter().any(|used| used.name.id() == *id);
        let own = own.map(|(name, number)| {
            Some((NameId::ascii(name), Extra::Param(crate::Amount::Number(number?))))
        });
        for (id, extra) in
            trigger.extras.iter().chain(own.iter().flatten().filter(|(id, _)| is_read(id)))
        {
            let Extra::Param(amount) = *extra else { continue };
            let mut readers = program.params.iter().filter(|used| used.name.id() == *id);
            if let Some(unfit) = readers.find(|used| !(used.fits)(amount, used.limits)) {
                let name = &unfit.name;
                self.scene.reports.once((cue, name, "param"), || {
                    let why = unfit.fault(amount).unwrap_or_default();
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
    #[inline(never)]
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

    #[inline(never)]
    fn refuse(&mut self, cue: CueId, trigger: &Trigger, why: Refusal) -> Handle {
        let (scene, cause) = (&mut *self.scene, &trigger.cause);
        let handle = Handle::refused(cue, why);
        let placed =
            scene.targets.record(cause.owner).map_or(glam::Vec2::ZERO, |record| record.position);
        let position = cause.position.filter(|position| position.is_finite());
        let value = if cause.value.is_finite() { cause.value } else { 0.0 };
        let event = Event::of(
            EventKind::Refused(why),
            handle,
            &Cause { position, value, ..*cause },
            placed,
        );
        scene.announce(event);
        scene.refusals.truncate(31);
        scene.refusals.push_front(event);
        if why == Refusal::OwnerGone {
            let name = self.library.name(cue);
            scene.reports.once((cue, why), || format!("cue `{name}` was not played: {why}"));
        }
        handle
    }
}

/// What has been settled about a play that is going ahead.
struct Admitted {
    cue: CueId,
    program: u32,
    owner: u32,
    extras: u32,
    seed: u64,
    intensity: f32,
    duration: Option<f32>,
}

impl Scene {
    /// Makes the playback, and says that it has started.
    #[inline(always)]
    fn begin(&mut self, program: &Program, trigger: &Trigger, admitted: Admitted) -> Handle {
        let Admitted { cue, program: index, owner, extras, seed, intensity, duration } = admitted;
        let Record { retiring, position: placed, .. } = self.targets.records[owner as usize];
        let slot = self.playbacks.vacancy();
        let playback = Playback {
            intensity,
            rate: duration
                .filter(|seconds| *seconds > 0.0)
                .map_or(1.0, |seconds| program.seconds / f64::from(seconds)),
            instant: duration == Some(0.0),
            reserved: program.width as u32,
            withheld: program.withheld.changed(trigger.withheld, trigger.accepted),
            extras,
            released: retiring,
            seeded: trigger.seed.is_some(),
            ..Playback::new(trigger.cause, index, owner, seed)
        };
        let handle = self.add_playback(slot, playback, cue, program.cue.clock);
        self.tallies[cue.0 as usize].live += 1;
        self.announce(Event::of(EventKind::Started, handle, &trigger.cause, placed));
        handle
    }

    #[inline(always)]
    fn add_playback(
        &mut self,
        slot: u32,
        mut playback: Playback,
        cue: CueId,
        clock: Clock,
    ) -> Handle {
        self.runs.spare -= playback.reserved as usize;
        self.last_serial += 1;
        let first = &mut self.targets.records[playback.owner as usize].first_playback;
        playback.links = lead(&mut self.playbacks.records, first, slot);
        playback.handle = Handle { serial: self.last_serial, slot, cue };
        playback.newborn = self.agenda.is_open();
        self.playbacks
            .fill(playback, Timer { wake: f64::INFINITY, speed: playback.rate, pace: 0, clock });
        playback.handle
    }

    /// A playback on `host` that the game does not see, with the program and clock of `source`.
    pub fn add_hidden(&mut self, source: u32, host: u32, seed: u64) -> u32 {
        let clock = self.playbacks.timers[source as usize].clock;
        let cause = crate::on(self.targets.records[host as usize].name).cause;
        let playback = Playback::new(cause, self.playbacks[source].program, host, seed);
        let slot = self.playbacks.vacancy();
        self.add_playback(slot, Playback { hidden: true, ..playback }, CueId::UNKNOWN, clock).slot
    }

    #[cold]
    pub fn report_unknown(&mut self, library: &Library, cue: CueId, name: Option<&str>) {
        let name = name.unwrap_or(library.name(cue));
        self.reports.once(("unknown cue", name), || library.unknown_cue(name));
    }
}
