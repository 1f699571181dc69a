//! The shape of a flash of lightning.

use glam::{Vec3, Vec3Swizzles};

use super::moment::{Moment, Stroke};
use crate::explore::Strike;
use crate::foundation::dice::Dice;

const COLOR: Vec3 = Vec3::new(0.9, 0.9, 1.25);
/// The metres of each kink, and the most of those in the main channel.
const KINK: f32 = 28.0;
const MOST_KINKS: u32 = 90;

/// A channel that steps down to a height, with fainter ones that leave it and come to nothing.
fn channel(dice: &mut Dice, (mut at, ground): (Vec3, f32), kinks: u32, light: Stroke, strokes: &mut Vec<Stroke>) {
    let mut lean = dice.direction();
    for _ in 0..kinks {
        lean = (0.7 * lean + 0.7 * dice.direction()).clamp_length_max(1.0);
        let next = at + (lean + Vec3::NEG_Y).normalize_or(Vec3::NEG_Y) * KINK;
        strokes.push(Stroke { start: at, end: next, ..light });
        at = next;
        if at.y < ground {
            break;
        } else if kinks == MOST_KINKS && dice.chance(0.1) {
            channel(dice, (at, ground), 9, Stroke { opacity: 0.35 * light.opacity, ..light }, strokes);
        }
    }
}

/// From clouds whose base is at a height.
pub(crate) fn bolt(moment: &Moment, strike: Strike, base: f32) -> Vec<Stroke> {
    let (at, brightness) = (moment.eye.xz() + strike.way, strike.brightness());
    let (top, ground) = (at.extend(base).xzy(), moment.habitat(at).ground);
    let mut strokes =
        vec![Stroke { glow: 1.0, softness: 1.0, ..Stroke::new([top; 2], [1100.0; 2], COLOR, 0.55 * brightness) }];
    let light = Stroke { glow: 1.0, ..Stroke::new([top; 2], [2.0; 2], 6.0 * COLOR, brightness) };
    channel(&mut Dice(strike.seed), (top, ground), MOST_KINKS, light, &mut strokes);
    strokes
}
