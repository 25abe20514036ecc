//! What the player asks for.

use macroquad::prelude::*;

/// One frame's input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    /// -1 for left and 1 for right.
    pub run: f32,
    /// Jump was pressed.
    pub jump: bool,
    /// Jump is still down, which makes the jump higher.
    pub rise: bool,
    /// Dash was pressed.
    pub dash: bool,
    /// Attack was pressed.
    pub attack: bool,
    /// The feel switch was pressed.
    pub switch_feel: bool,
    /// Restart was pressed.
    pub restart: bool,
}

impl Input {
    /// Reads the keyboard and the mouse.
    pub fn read() -> Self {
        use KeyCode::*;
        let down = |keys: &[KeyCode]| keys.iter().copied().any(is_key_down);
        let pressed = |keys: &[KeyCode]| keys.iter().copied().any(is_key_pressed);
        let jump = [Space, Up, W, Z];
        Self {
            run: f32::from(down(&[Right, D])) - f32::from(down(&[Left, A])),
            jump: pressed(&jump),
            rise: down(&jump),
            dash: pressed(&[K, C, LeftShift]) || is_mouse_button_pressed(MouseButton::Right),
            attack: pressed(&[J, X]) || is_mouse_button_pressed(MouseButton::Left),
            switch_feel: pressed(&[F]),
            restart: pressed(&[R, Enter]),
        }
    }
}

/// Remembers a press for a moment, so that one made just too early still counts.
#[derive(Default)]
pub struct Buffer {
    seconds_left: f32,
}

impl Buffer {
    const SECONDS: f32 = 0.08;

    pub fn note(&mut self, is_pressed: bool) {
        if is_pressed {
            self.seconds_left = Self::SECONDS;
        }
    }

    /// Uses the press up if it `can` be acted on. It ages by game time, so it outlasts a hit-stop.
    pub fn take(&mut self, can: bool, dt: f32) -> bool {
        let is_taken = can && self.seconds_left > 0.0;
        self.seconds_left = if is_taken { 0.0 } else { self.seconds_left - dt };
        is_taken
    }
}
