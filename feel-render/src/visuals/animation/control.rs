//! The game's side of animation, and the carrying out of frame events.

use feel::{NameId, Player, Service, Slot, Target, Vec2, excerpt, on, suggestion};

use super::animator::{ClipFrame, ClipMode, OneShot, Request};
use super::clips::Animation;
use super::frame_event::FrameEvent;
use super::look::LookRig;
use super::rigs::{Agenda, Due, MOST_EVENTS, MOST_SOCKETS, NoClip, Rig, Rigs};
use crate::visuals::{slash, trails};

/// Clips, frame events, sockets and looking, for a [`Player`] or a kit.
pub trait Animating {
    /// Gives `target` the clips and frame events of the [`Animation`] named `animation`.
    ///
    /// Asking for the one that it has changes nothing. A key with an animation keeps its storage
    /// until it is removed or retired, or the level is cleared.
    fn set_animation(&mut self, target: impl Into<Target>, animation: &str);

    /// Switches to `clip`, unless it is playing already or a one-shot holds the lock. It is meant
    /// to be called every frame.
    fn play_clip(&mut self, target: impl Into<Target>, clip: &str) {
        self.play_clip_as(target, clip, ClipMode::Play);
    }

    /// Asks for `clip` in any mode, and gives whether it was started.
    fn play_clip_as(&mut self, target: impl Into<Target>, clip: &str, mode: ClipMode) -> bool;

    /// Clears a one-shot's lock, so that [`play_clip`](Self::play_clip) works again.
    fn unlock_clip(&mut self, target: impl Into<Target>);

    /// The picture that `target`'s clip has reached, if it has clips.
    fn clip_frame(&self, target: impl Into<Target>) -> Option<ClipFrame>;

    /// Says which frame the game's own animator shows, and fires the events up to it at once.
    ///
    /// Another clip, or an earlier frame of the same one, begins a new pass.
    fn feed_frame(&mut self, target: impl Into<Target>, clip: &str, frame: u32);

    /// Takes the oldest unread frame event whose action is the game's own.
    fn next_frame_event(&mut self) -> Option<FrameEvent>;

    /// Says which way `target` faces, in the world's axes. A zero vector keeps the way it had.
    fn set_facing(&mut self, target: impl Into<Target>, direction: impl Into<[f32; 2]>);

    /// Says where a socket of `target` is in the world. A target can have eight.
    fn set_socket(&mut self, target: impl Into<Target>, name: &str, point: impl Into<[f32; 2]>);

    /// Where a socket is in the world: as it was last set, or else as the current frame has it.
    fn socket(&self, target: impl Into<Target>, name: &str) -> Option<Vec2>;

    /// Turns `target`'s aiming part toward a point of the world, or with `None` lets it go.
    fn look_at(&mut self, target: impl Into<Target>, point: Option<Vec2>);

    /// Sets how far and how quickly `target`'s aiming part turns.
    fn set_look_rig(&mut self, target: impl Into<Target>, rig: LookRig);

    /// Radians from +x toward +y to add to the aiming part, once that is mirrored for its facing.
    fn look_angle(&self, target: impl Into<Target>) -> f32;
}

impl Animating for Player {
    fn set_animation(&mut self, target: impl Into<Target>, animation: &str) {
        let found = self.with_service(|rigs: &mut Rigs, player| rigs.sheet(player, animation));
        let Some(sheet) = found.flatten() else {
            let hint =
                suggestion(animation, self.asset_names::<Animation>().map(|name| name.as_str()));
            let message = || format!("unknown animation `{}`{hint}", excerpt(animation));
            return self.report_once(("animation", animation), message);
        };
        with_rig(self, target.into(), |rig, agenda| rig.wear(sheet, agenda));
    }

    fn play_clip_as(&mut self, target: impl Into<Target>, clip: &str, mode: ClipMode) -> bool {
        let request = Request { mode, shot: OneShot::default(), late: 0.0, update: None };
        let asked =
            with_rig(self, target.into(), |rig, agenda| rig.request(clip.into(), request, agenda));
        asked.unwrap_or(Ok(false)).unwrap_or_else(|fault| {
            self.report_once(("clip", clip), || fault.message(clip));
            false
        })
    }

    fn unlock_clip(&mut self, target: impl Into<Target>) {
        with_rig(self, target.into(), |rig, agenda| {
            rig.animate(agenda, |animator, sink| animator.cancel(sink))
        });
    }

    fn clip_frame(&self, target: impl Into<Target>) -> Option<ClipFrame> {
        let rig = rig_of(self, target.into())?;
        rig.animator.as_ref()?.frame(rig.side() < 0.0)
    }

    fn feed_frame(&mut self, target: impl Into<Target>, clip: &str, frame: u32) {
        let fed = with_rig(self, target.into(), |rig, agenda| {
            rig.animate(agenda, |animator, sink| animator.feed(clip.into(), frame, sink))
        });
        if fed == Some(None) {
            self.report_once("feed_frame", || NoClip(None).message(clip));
        }
    }

    fn next_frame_event(&mut self) -> Option<FrameEvent> {
        self.service_mut::<Rigs>()?.unread.pop_front()
    }

    fn set_facing(&mut self, target: impl Into<Target>, direction: impl Into<[f32; 2]>) {
        let direction = finite(self, "facing", direction.into().into());
        if let Some(facing) = direction.and_then(Vec2::try_normalize) {
            with_rig(self, target.into(), |rig, _| rig.facing = facing);
        }
    }

    fn set_socket(&mut self, target: impl Into<Target>, name: &str, point: impl Into<[f32; 2]>) {
        let Some(point) = finite(self, "socket", point.into().into()) else { return };
        let name = NameId::new(name);
        let stored = with_rig(self, target.into(), |rig, _| {
            let mut places = rig.sockets.iter_mut();
            let place = places.find(|place| place.is_none_or(|socket| socket.0 == name));
            place.map(|place| *place = Some((name, point)))
        });
        if stored == Some(None) {
            self.report_once("sockets", || {
                format!("a target can have only {MOST_SOCKETS} sockets")
            });
        }
    }

    fn socket(&self, target: impl Into<Target>, name: &str) -> Option<Vec2> {
        let slot = self.slot(target)?;
        self.service::<Rigs>()?.socket(slot, name.into(), self.position(slot)?, &self.space())
    }

    fn look_at(&mut self, target: impl Into<Target>, point: Option<Vec2>) {
        let point = point.and_then(|point| finite(self, "point to look at", point));
        with_rig(self, target.into(), |rig, _| rig.look.point = point);
    }

    fn set_look_rig(&mut self, target: impl Into<Target>, look: LookRig) {
        if look.is_valid() {
            with_rig(self, target.into(), |rig, _| rig.look.rig = look);
        } else {
            self.report_once("look rig", || {
                format!("{look:?} was ignored: `limit` goes from 0 to π, and `lag` is 0 or more")
            });
        }
    }

    fn look_angle(&self, target: impl Into<Target>) -> f32 {
        rig_of(self, target.into()).map_or(0.0, |rig| rig.look.angle * rig.side())
    }
}

fn finite(player: &mut Player, what: &str, vector: Vec2) -> Option<Vec2> {
    if !vector.is_finite() {
        player.report_once(what, || format!("a target's {what} was not finite, and was ignored"));
    }
    vector.is_finite().then_some(vector)
}

fn rig_of(player: &Player, target: Target) -> Option<&Rig> {
    player.service::<Rigs>()?.get(player.slot(target)?)
}

/// Changes a target's rig, then carries out whatever that set off.
fn with_rig<R>(
    player: &mut Player,
    target: Target,
    work: impl FnOnce(&mut Rig, &mut Agenda) -> R,
) -> Option<R> {
    let slot = player.claim(target)?;
    let (rig, agenda) = player.service_mut::<Rigs>()?.entry(slot, target);
    let result = work(rig, agenda);
    carry_out(player);
    Some(result)
}

fn carry_out(player: &mut Player) {
    // A frame event's cue can start the clip that fires it again, so the rest waits its turn.
    for _ in 0..MOST_EVENTS {
        match player.service_mut::<Rigs>().and_then(|rigs| rigs.agenda.pop()) {
            Some((Due::Call(event), _)) => player.raise(event),
            Some((Due::Frame(slot, event), late)) if player.has_target(slot) => {
                act_on(player, slot, event, late)
            }
            Some(_) => {}
            None => return,
        }
    }
}

fn act_on(player: &mut Player, slot: Slot, mut event: FrameEvent, late: f32) {
    if player.slot(event.target) != Some(slot) {
        // It was retired after the frame was reached, and its key may be another's by now.
        event.target = slot.into();
    }
    let (target, name) = (event.target, event.argument.as_str());
    match event.action.as_str() {
        "fx" | "trail" | "slash" if !player.is_enabled() => {}
        "trail" => trails::start_on_socket(player, target, &event.argument),
        "slash" if slash::show_built_in(player, target, name, event.facing, late) => {}
        "fx" | "slash" => drop(player.play(name, on(target).direction(event.facing).late(late))),
        _ => {
            let Some(rigs) = player.service_mut::<Rigs>() else { return };
            let is_full = rigs.unread.len() == MOST_EVENTS;
            if is_full {
                rigs.unread.pop_front();
                rigs.agenda.dropped += 1;
            }
            rigs.unread.push_back(event);
            if is_full {
                player.report_once("frame events", || {
                    "frame events are piling up unread; read them with `next_frame_event`".into()
                });
            }
        }
    }
}

/// Moves the rigs on. It stands apart from them so that the cues which it plays can reach them.
pub(super) struct Driver;

impl Service for Driver {
    fn update(&mut self, player: &mut Player) {
        player.with_service(Rigs::advance);
        carry_out(player);
    }
}
