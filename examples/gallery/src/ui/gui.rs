//! egui in macroquad's window.
//!
//! `egui-macroquad` would do, but that on X11 its wheel barely scrolls and a released Ctrl stays
//! down, and that it ignores the screen's density.

use egui_miniquad::EguiMq;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, RenderingBackend};
use macroquad::window::{get_internal_gl, screen_dpi_scale, screen_height, screen_width};

/// What one notch of a wheel is reported as.
const NOTCH: f32 = match () {
    _ if cfg!(target_arch = "wasm32") => 50.0,
    _ if cfg!(target_os = "windows") => 120.0,
    _ if cfg!(target_os = "macos") => 20.0,
    _ => 1.0,
};

pub struct Gui {
    egui: EguiMq,
    subscriber: usize,
    /// A button has gone down since the last frame.
    pressed: bool,
    /// A release that waits a frame, since a slider misses a tap that it never sees held.
    release: Option<(MouseButton, f32, f32)>,
}

fn with_backend<R>(work: impl FnOnce(&mut dyn RenderingBackend) -> R) -> R {
    #[allow(unsafe_code)]
    // SAFETY: this is the main thread, and `work` draws nothing through macroquad while it has the loan.
    let mut gl = unsafe { get_internal_gl() };
    gl.flush();
    work(gl.quad_context)
}

impl Gui {
    pub fn new() -> Self {
        let egui = with_backend(|backend| EguiMq::new(backend));
        super::theme::apply(egui.egui_ctx());
        Self { egui, subscriber: register_input_subscriber(), pressed: false, release: None }
    }

    pub fn context(&self) -> &egui::Context {
        self.egui.egui_ctx()
    }

    pub fn run(&mut self, mut show: impl FnMut(&egui::Context)) {
        // The panels are laid out for 1280x720, and are scaled in steps for windows far from that.
        let room = (screen_width() / 1280.0).min(screen_height() / 720.0);
        let scale =
            if room >= 1.4 { 1.25 } else { (room * 10.0 + 1.0).floor().clamp(6.0, 10.0) / 10.0 };
        self.context().set_pixels_per_point(screen_dpi_scale() * scale);
        self.finish_click();
        self.pressed = false;
        let subscriber = self.subscriber;
        repeat_all_miniquad_input(self, subscriber);
        with_backend(|backend| self.egui.run(backend, |_, context| show(context)));
    }

    fn finish_click(&mut self) {
        if let Some((button, x, y)) = self.release.take() {
            self.egui.mouse_button_up_event(button, x, y);
        }
    }

    pub fn draw(&mut self) {
        with_backend(|backend| self.egui.draw(backend));
    }
}

/// X11 gives the modifiers as they were before the event.
fn after(mut modifiers: KeyMods, key: KeyCode, is_down: bool) -> KeyMods {
    match key {
        KeyCode::LeftControl | KeyCode::RightControl => modifiers.ctrl = is_down,
        KeyCode::LeftShift | KeyCode::RightShift => modifiers.shift = is_down,
        KeyCode::LeftAlt | KeyCode::RightAlt => modifiers.alt = is_down,
        _ => {}
    }
    modifiers
}

impl EventHandler for Gui {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.finish_click();
        self.egui.mouse_motion_event(x, y);
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.egui.mouse_wheel_event(x / NOTCH, y / NOTCH);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.finish_click();
        self.pressed = true;
        self.egui.mouse_button_down_event(button, x, y);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.finish_click();
        self.release = Some((button, x, y));
        if !self.pressed {
            self.finish_click();
        }
    }

    fn char_event(&mut self, letter: char, _: KeyMods, _: bool) {
        self.egui.char_event(letter);
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, _: bool) {
        self.egui.key_down_event(key, after(modifiers, key, true));
    }

    fn key_up_event(&mut self, key: KeyCode, modifiers: KeyMods) {
        self.egui.key_up_event(key, after(modifiers, key, false));
    }
}
