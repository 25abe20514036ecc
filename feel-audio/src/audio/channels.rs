//! Named groups of voices, each with a volume, and what `duck` and `low_pass` do to them.

use std::ops::Index;

use feel::{NameId, Player, Target};

use super::Audio;
use crate::Output;
use crate::command::{Command, Tone};
use crate::leaves::{Duck, LowPass, live_levels};

/// The most channels, with the four that are always there.
pub const MAX_CHANNELS: usize = 16;

/// The indices of stock channels. Every other channel feeds the master.
const MASTER: usize = 0;
const SFX: usize = 1;
pub(crate) const MUSIC: usize = 2;

/// The lowest that a low-pass filter closes, in octaves below open: to about 20 Hz.
const MOST_OCTAVES: f32 = 10.0;

/// A channel's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channel {
    /// From 0 to 1, as a share of the amplitude.
    pub volume: f32,
    /// Whether its sounds slow down in slow motion and wait through a pause.
    pub follows_time: bool,
    /// Whether its sounds are panned and faded by where they are played.
    pub positional: bool,
}

impl Channel {
    /// What `sfx` starts as, and every channel of the game's own.
    pub const IN_WORLD: Self = Self { volume: 1.0, follows_time: true, positional: true };
    /// What `ui` starts as, and `music` but for its volume of 0.7.
    pub const APART: Self = Self { volume: 1.0, follows_time: false, positional: false };
}

struct Slot {
    name: NameId,
    settings: Channel,
    /// What cues do to it now.
    shaping: Tone,
    /// The comfort scale on the master, and 1 on the others.
    comfort: f32,
    /// How often the game has stopped it.
    stops: u32,
}

impl Slot {
    fn new(name: NameId, settings: Channel) -> Self {
        Self { name, settings, shaping: Tone::NEUTRAL, comfort: 1.0, stops: 0 }
    }

    fn command(&self, index: usize) -> Command {
        Command::Tone(
            index,
            Tone { gain: self.shaping.gain * self.settings.volume * self.comfort, ..self.shaping },
        )
    }
}

pub(super) struct Channels(Vec<Slot>);

impl Channels {
    pub fn new() -> Self {
        let stock = [
            ("master", Channel::IN_WORLD),
            ("sfx", Channel::IN_WORLD),
            ("music", Channel { volume: 0.7, ..Channel::APART }),
            ("ui", Channel::APART),
        ];
        let mut slots = Vec::with_capacity(MAX_CHANNELS);
        slots.extend(stock.map(|(name, settings)| Slot::new(name.into(), settings)));
        Self(slots)
    }

    fn find(&self, name: NameId) -> Option<usize> {
        self.0.iter().position(|slot| slot.name == name)
    }

    pub fn send_all(&self, output: &mut Output) {
        self.0.iter().enumerate().for_each(|(index, slot)| output.send(slot.command(index)));
    }
}

impl Index<usize> for Channels {
    type Output = Channel;

    fn index(&self, index: usize) -> &Channel {
        &self.0[index].settings
    }
}

impl Audio {
    /// A channel's settings. `master`, `sfx`, `music` and `ui` are there from the start.
    pub fn channel(&self, name: &str) -> Channel {
        self.channels.find(name.into()).map_or(Channel::IN_WORLD, |index| self.channels[index])
    }

    /// Sets a channel, making it if it is new. The volume is clamped; one that is not a number is
    /// reported and ignored. The other two settings apply to the sounds that start from now on.
    pub fn set_channel(&mut self, name: &str, channel: Channel) {
        if channel.volume.is_nan() {
            self.mistake = Some("a channel's volume was not a number, and was ignored");
        } else if let Some(index) = self.find_or_add_channel(name.into()) {
            let slot = &mut self.channels.0[index];
            slot.settings = Channel { volume: channel.volume.clamp(0.0, 1.0), ..channel };
            self.output.send(slot.command(index));
        }
    }

    /// Sets a channel's volume, from 0 to 1. That of `master` applies to everything.
    pub fn set_volume(&mut self, channel: &str, volume: f32) {
        self.set_channel(channel, Channel { volume, ..self.channel(channel) });
    }

    /// Cuts every voice of a channel, or with `master` of all channels.
    pub fn stop_channel(&mut self, name: &str) {
        let Some(stopped) = self.channels.find(name.into()) else { return };
        let is_stopped = |index| stopped == MASTER || stopped == index;
        for (index, slot) in self.channels.0.iter_mut().enumerate() {
            slot.stops = slot.stops.wrapping_add(is_stopped(index).into());
        }
        self.cut_where(|_, voice| is_stopped(voice.request.channel));
    }

    /// The index of a channel, which is made on first use. Past the limit, that of `sfx`.
    #[inline]
    pub(crate) fn channel_index(&mut self, name: NameId) -> usize {
        self.find_or_add_channel(name).unwrap_or(SFX)
    }

    #[inline]
    pub(crate) fn set_comfort(&mut self, scale: f32) {
        let master = &mut self.channels.0[MASTER];
        if std::mem::replace(&mut master.comfort, scale) != scale {
            self.output.send(master.command(MASTER));
        }
    }

    pub(crate) fn channel_at(&self, index: usize) -> Channel {
        self.channels[index]
    }

    /// A number that changes when the game stops the channel.
    pub(crate) fn stops_of(&self, index: usize) -> u32 {
        self.channels.0[index].stops
    }

    #[inline]
    fn find_or_add_channel(&mut self, name: NameId) -> Option<usize> {
        self.channels.find(name).or_else(|| {
            let slots = &mut self.channels.0;
            if slots.len() == MAX_CHANNELS {
                self.mistake =
                    Some("there are more than 16 sound channels; the rest play on `sfx`");
                return None;
            }
            slots.push(Slot::new(name, Channel::IN_WORLD));
            Some(slots.len() - 1)
        })
    }

    /// Works out each channel's duck and filter from the live levels alone, so none can be left on.
    pub(super) fn shape_channels(&mut self, player: &Player) {
        self.set_comfort(player.comfort().sound);
        let mut tones = [Tone::NEUTRAL; MAX_CHANNELS];
        for level in live_levels(player, Target::WORLD) {
            let amount = level.amount.x;
            if let Some(duck) = level.settings::<Duck>()
                && let Some(index) = self.find_or_add_channel(duck.channel.id())
            {
                tones[index].gain = tones[index].gain.min((1.0 - amount).max(0.0));
            } else if let Some(low_pass) = level.settings::<LowPass>()
                && let Some(index) = self.find_or_add_channel(low_pass.channel.id())
            {
                tones[index].octaves = tones[index].octaves.max(amount.min(MOST_OCTAVES));
            }
        }
        for (index, (slot, tone)) in self.channels.0.iter_mut().zip(tones).enumerate() {
            if std::mem::replace(&mut slot.shaping, tone) != tone {
                self.output.send(slot.command(index));
            }
        }
    }
}
