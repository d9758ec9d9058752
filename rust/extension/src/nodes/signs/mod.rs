//! Turns what is known of some bodies into instances for `overhead.gdshader`. A number is a drop in health, so it
//! shows alike for a node, a member and another peer's enemy.

use crate::support::convert::texture;
use crate::support::save;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::horde::Gauge;
use enemy_ai_core::rules::damage::Health;
use glam::{Vec2, Vec3};
use godot::classes::Image;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// In metres.
const BAR_HEIGHT: f32 = 0.13;
const DIGIT_SIZE: Vec2 = Vec2::new(0.34, 0.42);
const DIGIT_STEP: f32 = 0.22;
const MARK_SIZE: Vec2 = Vec2::new(0.52, 0.65);
const NUMBER_RISE: f32 = 0.7;
/// In seconds.
const NUMBER_TIME: f32 = 0.9;
const POP_TIME: f32 = 0.12;
const ALARM_TIME: f32 = 1.2;
/// What a bar has lost stays white for this long, and then drains by this share of the bar in a second.
const TRAIL_TIME: f32 = 0.35;
const TRAIL_SPEED: f32 = 0.9;
/// A new one takes the place of the oldest.
const MOST_NUMBERS: usize = 400;
/// The shader's numbers for what is no digit.
pub const BAR: f32 = -1.0;
const QUESTION_MARK: f32 = 10.0;
const EXCLAMATION_MARK: f32 = 11.0;
const SUSPICION_COLOR: Color = Color::from_rgb(1.0, 0.78, 0.15);
const ALARM_COLOR: Color = Color::from_rgb(1.0, 0.25, 0.18);

pub type Sign = [f32; 20];

pub(super) struct Style {
    /// `None` shows none. With whether it shows at full health too.
    pub bar: Option<(Color, bool)>,
    pub bar_width: f32,
    pub number_color: Option<Color>,
    pub shows_suspicion: bool,
    pub max_distance: f32,
}

struct Seen {
    health: Health,
    /// Damage that is too little to show yet.
    unshown: f32,
    trail: f32,
    since_hit: f32,
    alarmed_for: f32,
    is_current: bool,
}

struct Number {
    at: Vec3,
    value: u32,
    age: f32,
    /// From -1 to 1: the side that it drifts to.
    drift: f32,
}

#[derive(Default)]
pub(super) struct Signs {
    seen: FxHashMap<EnemyId, Seen>,
    numbers: VecDeque<Number>,
    number_count: u32,
    saves_read: u32,
    pub all: Vec<Sign>,
}

/// The digits and the marks, side by side. They are kept here, so that they do not depend on a project's import settings.
/// The picture is `glyphs.svg`, as a PNG: a small template reads no other kind.
pub fn glyphs() -> Variant {
    let mut glyphs = Image::new_gd();
    glyphs.load_png_from_buffer(&include_bytes!("glyphs.png").as_slice().into());
    glyphs.generate_mipmaps();
    texture(Some(glyphs))
}

impl Style {
    /// `offset` is across the screen, in metres.
    fn sign(
        &self,
        at: Vec3,
        (size, offset): (Vec2, Vec2),
        color: Color,
        [kind, value, trail]: [f32; 3],
    ) -> Sign {
        #[rustfmt::skip]
        let floats = [
            size.x, 0.0, offset.x, at.x,
            0.0, size.y, offset.y, at.y,
            0.0, 0.0, self.max_distance, at.z,
            color.r, color.g, color.b, color.a,
            kind, value, trail, 0.0,
        ];
        floats
    }
}

impl Signs {
    pub fn update(&mut self, gauges: impl Iterator<Item = Gauge>, style: &Style, delta: f32) {
        self.all.clear();
        if std::mem::replace(&mut self.saves_read, save::saves_read()) != self.saves_read {
            self.seen.clear();
            self.numbers.clear();
        }
        gauges.for_each(|gauge| self.show_gauge(&gauge, style, delta));
        self.seen.retain(|_, seen| std::mem::take(&mut seen.is_current));
        self.numbers.retain_mut(|number| {
            number.age += delta;
            number.age < NUMBER_TIME
        });
        if let Some(color) = style.number_color {
            self.all.extend(self.numbers.iter().flat_map(|number| number.digits(color, style)));
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.all.iter().map(|sign| Vec3::new(sign[3], sign[7], sign[11])))
    }

    fn show_gauge(
        &mut self,
        &Gauge { id, head, size, health, suspicion }: &Gauge,
        style: &Style,
        delta: f32,
    ) {
        let alarmed_for = if suspicion < 1.0 { 0.0 } else { ALARM_TIME };
        let new = Seen {
            health,
            unshown: 0.0,
            trail: health.share(),
            since_hit: 0.0,
            alarmed_for,
            is_current: true,
        };
        let seen = self.seen.entry(id).or_insert(new);
        let lost = (seen.health.current() - health.current()).max(0.0)
            * f32::from(seen.health.max() == health.max());
        (seen.health, seen.is_current, seen.unshown) = (health, true, seen.unshown + lost);
        seen.since_hit = if lost > 0.0 { 0.0 } else { seen.since_hit + delta };
        seen.trail =
            (seen.trail - TRAIL_SPEED * delta * f32::from(seen.since_hit > TRAIL_TIME)).max(health.share());
        seen.alarmed_for = if suspicion < 1.0 { 0.0 } else { seen.alarmed_for + delta };
        if seen.unshown >= 0.5 {
            self.number_count = self.number_count.wrapping_add(1);
            let (value, drift) =
                (std::mem::take(&mut seen.unshown).round() as u32, (self.number_count as f32 * 2.4).sin());
            self.numbers.drain(..(self.numbers.len() + 1).saturating_sub(MOST_NUMBERS));
            self.numbers.push_back(Number { at: head, value, age: 0.0, drift });
        }
        if health.is_dead() {
            return;
        }
        if let Some((color, _)) =
            style.bar.filter(|(_, shows_when_full)| *shows_when_full || health.share() < 1.0)
        {
            let shape = (Vec2::new(style.bar_width * size, BAR_HEIGHT), Vec2::ZERO);
            self.all.push(style.sign(head, shape, color, [BAR, health.share(), seen.trail]));
        }
        if style.shows_suspicion && suspicion > 0.0 && seen.alarmed_for < ALARM_TIME {
            let (mark, color) = if suspicion < 1.0 {
                (QUESTION_MARK, SUSPICION_COLOR)
            } else {
                (EXCLAMATION_MARK, ALARM_COLOR)
            };
            let shape = (MARK_SIZE, Vec2::Y * (BAR_HEIGHT + MARK_SIZE.y * 0.5));
            self.all.push(style.sign(head, shape, color, [mark, suspicion, 0.0]));
        }
    }
}

impl Number {
    fn digits(&self, color: Color, style: &Style) -> impl Iterator<Item = Sign> {
        let (life, count) = (self.age / NUMBER_TIME, self.value.max(1).ilog10() + 1);
        let scale = 1.0 + (1.0 - self.age / POP_TIME).max(0.0) * 0.6;
        let flight = 1.0 - (1.0 - life).powi(3);
        let middle = Vec2::new(self.drift * 0.45 * flight, DIGIT_SIZE.y * 0.6 + NUMBER_RISE * flight);
        let color = color.with_alpha(color.a * ((1.0 - life) * 4.0).min(1.0));
        (0..count).map(move |place| {
            let offset = middle + Vec2::X * ((count - 1) as f32 * 0.5 - place as f32) * DIGIT_STEP * scale;
            let digit = self.value / 10_u32.pow(place) % 10;
            style.sign(self.at, (DIGIT_SIZE * scale, offset), color, [digit as f32, 1.0, 0.0])
        })
    }
}
