//! Keys and mouse, as far as they steer the camera. Keys go by position, so any layout has its own WASD.

use std::collections::HashSet;

use glam::{DVec3, Vec2};
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window};

/// Raw motion larger than this in one event is no hand's, but a position.
const LONGEST_MOTION: f32 = 200.0;

/// What the GUI has claimed.
#[derive(Clone, Copy)]
pub(super) struct GuiClaims {
    pub keyboard: bool,
    pub pointer: bool,
    /// A tool in edit mode has the left button.
    pub left_button: bool,
}

#[derive(Default)]
pub(super) struct Input {
    held: HashSet<KeyCode>,
    /// Pressed since the last frame, so that a tap between two slow frames still counts.
    pub pressed: Vec<KeyCode>,
    command_held: bool,
    look: Vec2,
    wheel: f32,
    /// The button being dragged to look, and the pixels that it has moved.
    drag: Option<(MouseButton, f32)>,
    /// Whether a click has captured the mouse until Escape.
    pub captured: bool,
    grabbed: bool,
    cursor: Option<Vec2>,
    /// Whether raw motion has come, and whether it has proved to be positions, as in many virtual machines.
    raw_seen: bool,
    raw_is_absolute: bool,
    last_raw: Vec2,
}

impl Input {
    pub fn is_looking(&self) -> bool {
        self.captured || self.drag.is_some()
    }

    /// In physical pixels.
    pub fn cursor(&self) -> Option<Vec2> {
        self.cursor
    }

    pub fn event(&mut self, event: &WindowEvent, claims: GuiClaims) {
        match event {
            WindowEvent::Focused(false) => {
                (self.held, self.drag, self.captured, self.command_held) = Default::default()
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.command_held =
                    modifiers.state().control_key() || modifiers.state().super_key() || modifiers.state().alt_key();
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return };
                if event.state == ElementState::Released {
                    self.held.remove(&key);
                } else if !(claims.keyboard || self.command_held || event.repeat || *is_synthetic) {
                    self.held.insert(key);
                    self.pressed.push(key);
                    self.captured &= key != KeyCode::Escape;
                }
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => {
                let steers = *button == MouseButton::Right || (*button == MouseButton::Left && !claims.left_button);
                if steers && !claims.pointer && !std::mem::take(&mut self.captured) {
                    self.drag = Some((*button, 0.0));
                }
            }
            WindowEvent::MouseInput { button, .. } => {
                if let Some((_, moved)) = self.drag.take_if(|drag| drag.0 == *button) {
                    self.captured = *button == MouseButton::Left && moved < 3.0;
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let now = Vec2::new(position.x as f32, position.y as f32);
                if let Some(before) = self.cursor.replace(now).filter(|_| self.raw_is_absolute || !self.raw_seen) {
                    self.turn(now - before);
                }
            }
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::MouseWheel { delta, .. } if !claims.pointer => {
                self.wheel += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 50.0,
                };
            }
            _ => {}
        }
    }

    pub fn raw_motion(&mut self, motion: Vec2) {
        let last = std::mem::replace(&mut self.last_raw, motion);
        let large = motion.length() > LONGEST_MOTION;
        self.raw_seen = true;
        self.raw_is_absolute |= large && motion.min_element() >= 0.0 && motion.distance(last) < motion.length() * 0.3;
        // A fast flick can pass for a position, but a position is never negative.
        self.raw_is_absolute &= motion.min_element() >= 0.0;
        if !self.raw_is_absolute && !large {
            self.turn(motion);
        }
    }

    fn turn(&mut self, motion: Vec2) {
        if self.is_looking() {
            self.look += motion;
            self.drag.iter_mut().for_each(|drag| drag.1 += motion.length());
        }
    }

    /// Hides and holds the cursor while looking. Each platform has only one way to hold it, and some have none.
    pub fn update_grab(&mut self, window: &Window) {
        let grab = self.is_looking() && self.raw_seen && !self.raw_is_absolute;
        if grab != std::mem::replace(&mut self.grabbed, grab) {
            let modes: &[_] =
                if grab { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
            _ = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok());
            window.set_cursor_visible(!grab);
        }
    }

    fn is_down(&self, keys: &[KeyCode]) -> bool {
        keys.iter().any(|key| self.held.contains(key) || self.pressed.contains(key))
    }

    /// Right, up and forward.
    pub fn push(&self) -> DVec3 {
        use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyC, KeyD, KeyE, KeyQ, KeyS, KeyW, Space};
        let axis = |more: &[KeyCode], less: &[KeyCode]| f64::from(self.is_down(more)) - f64::from(self.is_down(less));
        DVec3::new(
            axis(&[KeyD, ArrowRight], &[KeyA, ArrowLeft]),
            axis(&[Space, KeyE], &[KeyC, KeyQ]),
            axis(&[KeyW, ArrowUp], &[KeyS, ArrowDown]),
        )
    }

    pub fn sprint(&self) -> bool {
        self.is_down(&[KeyCode::ShiftLeft, KeyCode::ShiftRight])
    }

    /// The mouse motion and wheel notches since the last call.
    pub fn take_motion(&mut self) -> (Vec2, f32) {
        (std::mem::take(&mut self.look), std::mem::take(&mut self.wheel))
    }

    pub fn release_keys(&mut self) {
        self.held.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_positions_are_not_taken_for_motion() {
        let mut input = Input { captured: true, ..Input::default() };
        input.raw_motion(Vec2::new(4.0, -2.0));
        assert_eq!(input.take_motion().0, Vec2::new(4.0, -2.0));
        for position in [Vec2::new(640.0, 360.0), Vec2::new(645.0, 361.0), Vec2::new(30.0, 20.0)] {
            input.raw_motion(position);
        }
        assert_eq!((input.take_motion().0, input.raw_is_absolute), (Vec2::ZERO, true));
    }
}
