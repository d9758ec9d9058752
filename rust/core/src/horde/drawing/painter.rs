//! Turns a member into an instance for a renderer, with its own clip, phase, tint and flash.

use super::clips::{Clip, Clips};
use crate::animation::{ClipRole, FASTEST_GAIT_RATE, TOPPLE_TIME, jump_rate, topple_angle, windup_rate};
use crate::base::math::{flat, scramble};
use crate::config::{Config, CorpseRemoval};
use crate::horde::members::Horde;
use crate::horde::rows::{Act, Cue, Look, Motion, Presence};
use glam::{Vec2, Vec3};

/// In seconds.
const BLEND_TIME: f32 = 0.15;
const FLASH_TIME: f32 = 0.18;
const SMOOTHING_TIME: f32 = 0.1;
/// A gait is chosen this seldom, since that costs more than the rest of drawing a member.
const GAIT_TIME: f32 = 0.12;
/// It starts to walk above the first speed and stops below the second, in metres a second.
const WALKING_SPEEDS: [f32; 2] = [0.45, 0.2];

pub const FLOATS_EACH: usize = 20;

/// Three rows of a transform whose +Z is ahead; the tint, and the flash or, below 0, how far it has faded; its row,
/// the share of the next row, an earlier row and the share of that.
pub(super) type Instance = [f32; FLOATS_EACH];

#[derive(Clone, Copy)]
pub struct Frame {
    /// The seconds since the last frame, and by which the picture lags behind the last tick.
    pub delta: f32,
    pub lag: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Painter<'a> {
    clips: &'a Clips,
    pub frame: Frame,
    config: &'a Config,
    speeds: [f32; 2],
    height: f32,
}

impl<'a> Painter<'a> {
    pub fn new(clips: &'a Clips, frame: Frame, config: &'a Config, height: f32) -> Self {
        let speeds = [config.motion.walk_speed, config.motion.run_speed].map(|speed| speed.max(0.1));
        Self { clips, frame, config, speeds, height }
    }

    /// Lets the time of a frame pass. Returns its clip, and how many steps it is into that.
    #[inline(always)]
    pub fn pose(&self, motion: &mut Motion, look: &mut Look) -> (&Clip, f32) {
        let delta = self.frame.delta;
        let easing = (delta / SMOOTHING_TIME).min(1.0);
        look.velocity = look.velocity.lerp(flat(motion.velocity), easing);
        look.facing = look.facing.lerp(motion.facing, (easing * 2.0).min(1.0)).normalize_or(motion.facing);
        look.blend = (look.blend - delta / BLEND_TIME).max(0.0);
        look.flash = (look.flash - delta / FLASH_TIME).max(0.0);
        if motion.cue != Cue::None || motion.presence == Presence::Dead && look.act != Act::Dying {
            self.react(motion, look);
        }
        self.advance(motion, look);

        let clip = &self.clips.all[usize::from(look.clip)];
        (clip, look.phase * f32::from(clip.steps))
    }

    /// Whether it falls over, for want of a clip.
    pub fn topples(&self) -> bool {
        self.clips.of(ClipRole::Death).is_empty()
    }

    #[inline(always)]
    pub fn paint(&self, motion: &mut Motion, look: &mut Look) -> Instance {
        let ((clip, step), lag) = (self.pose(motion, look), self.frame.lag);
        let row = (step as i32).min(i32::from(clip.steps) - 1).max(0) as f32;
        let (mut at, mut flash) = (motion.feet - motion.velocity * lag, look.flash);
        let ahead = Vec3::new(look.facing.x, 0.0, look.facing.y);
        let (mut up, mut left) = (Vec3::Y, Vec3::new(ahead.z, 0.0, -ahead.x));
        if look.act == Act::Dying {
            let removal = f32::from(motion.removal) / 255.0;
            match self.config.life.corpse_removal {
                CorpseRemoval::Fade if removal > 0.0 => flash = -removal,
                _ => at.y -= removal * self.height * motion.size(),
            }
            if self.topples() {
                let (sin, cos) = topple_angle(look.phase).sin_cos();
                (up, left) = (up * cos - left * sin, left * cos + up * sin);
                // It falls in the pose that it had.
                look.blend = 1.0;
            }
        }
        let (tint, [left, up, ahead]) = (look.tint, [left, up, ahead].map(|axis| axis * motion.size()));
        #[rustfmt::skip]
        let floats = [
            left.x, up.x, ahead.x, at.x,
            left.y, up.y, ahead.y, at.y,
            left.z, up.z, ahead.z, at.z,
            tint.x, tint.y, tint.z, flash,
            f32::from(clip.first_row) + row, step - row, f32::from(look.last_row), look.blend,
        ];
        floats
    }

    fn switch(&self, look: &mut Look, act: Act, clip: u8) {
        let last = self.clips.all.get(usize::from(look.clip)).copied().unwrap_or_default();
        look.last_row = last.first_row + (look.phase * f32::from(last.steps)) as u16;
        look.blend = f32::from(look.act != Act::New);
        (look.act, look.clip) = (act, clip);
    }

    #[cold]
    fn react(&self, motion: &mut Motion, look: &mut Look) {
        let (cue, was_new) = (std::mem::replace(&mut motion.cue, Cue::None), look.act == Act::New);
        let luck = scramble(motion.id.0 ^ look.phase.to_bits()) as usize >> 16;
        let pick = |among: &[u8]| among.get(luck % among.len().max(1)).copied();
        let is_dead = motion.presence == Presence::Dead;
        look.flash = look.flash.max(f32::from(matches!(cue, Cue::Flash | Cue::Hit)));
        let deaths = self.clips.of(ClipRole::Death);
        let is_running = look.act == Act::Moving && look.gait.forward_gait() == ClipRole::Run;
        let clip = match cue {
            _ if is_dead => Some(pick(deaths).unwrap_or(0)),
            Cue::Attack(index) => self.clips.attacks.get(usize::from(index)).and_then(|among| pick(among)),
            Cue::Jump(_) => pick(self.clips.of(ClipRole::Jump)),
            Cue::Gesture(role) => pick(self.clips.of(role)),
            // One who runs only flashes, or it would slide.
            Cue::Hit if !is_running => pick(self.clips.of(ClipRole::Hit)),
            _ => None,
        };
        let Some(index) = clip.filter(|_| look.act != Act::Dying) else { return };
        let clip = &self.clips.all[usize::from(index)];
        let (act, rate) = match (cue, clip.strike_time) {
            _ if is_dead => (Act::Dying, if deaths.is_empty() { clip.length / TOPPLE_TIME } else { 1.0 }),
            (Cue::Attack(index), Some(strike)) => {
                (Act::WindingUp, windup_rate(strike, self.config.combat.attack(index).windup))
            }
            (Cue::Jump(steps), _) => (Act::Once, jump_rate(clip.length, Cue::jump_time(steps))),
            _ => (Act::Once, 1.0),
        };
        self.switch(look, act, index);
        // One that comes as a corpse lies already.
        (look.phase, look.pace) = (f32::from(is_dead && was_new && cue == Cue::None), rate / clip.length);
    }

    #[inline]
    fn advance(&self, motion: &Motion, look: &mut Look) {
        let delta = self.frame.delta;
        if matches!(look.act, Act::WindingUp | Act::Once | Act::Dying) {
            look.phase = (look.phase + look.pace * delta).min(1.0);
            let clip = &self.clips.all[usize::from(look.clip)];
            if look.act == Act::WindingUp && Some(look.phase * clip.length) >= clip.strike_time {
                (look.act, look.pace) = (Act::Once, 1.0 / clip.length);
            }
            if look.act == Act::Dying || look.phase < 1.0 {
                return;
            }
        }
        if motion.spot_clip.0 != 0 && self.play_on_spot(motion, look).is_some() {
            return;
        }
        look.since_gait += delta;
        if look.since_gait >= GAIT_TIME || !matches!(look.act, Act::Standing | Act::Moving) {
            self.choose_gait(look);
        }
        look.phase += look.pace * delta;
        if !(0.0..1.0).contains(&look.phase) {
            look.phase = look.phase.rem_euclid(1.0);
        }
    }

    /// `None` if the model lacks that clip.
    #[cold]
    fn play_on_spot(&self, motion: &Motion, look: &mut Look) -> Option<()> {
        let (place, plays_once) = motion.spot_clip.place()?;
        let index = (*self.clips.of_spots.get(place)?)?;
        if (look.act, look.clip) != (Act::OnSpot, index) {
            self.switch(look, Act::OnSpot, index);
            look.phase *= f32::from(!plays_once);
        }
        look.phase += self.frame.delta / self.clips.all[usize::from(index)].length;
        look.phase = if plays_once { look.phase.min(1.0) } else { look.phase.fract() };
        Some(())
    }

    #[inline(never)]
    fn choose_gait(&self, look: &mut Look) {
        let (act, index, rate) = self.cycle(look);
        // Those who came together choose in different frames from then on.
        look.since_gait = if look.act == Act::New { look.phase * GAIT_TIME } else { 0.0 };
        if (act, index) != (look.act, look.clip) {
            self.switch(look, act, index);
        }
        look.pace = rate / self.clips.all[usize::from(index)].length;
    }

    /// The clip that suits the way that it moves, and the rate that keeps its feet on the ground.
    #[inline]
    fn cycle(&self, look: &mut Look) -> (Act, u8, f32) {
        let speed = look.velocity.length();
        let moves = speed > WALKING_SPEEDS[usize::from(look.act == Act::Moving)];
        let own = Vec2::new(look.velocity.dot(look.facing.perp()), look.velocity.dot(look.facing));
        let role = look.gait.choose(own * f32::from(moves), self.speeds, look.since_gait);
        let has_clip = |role: ClipRole| Some((role, *self.clips.of(role).first()?));
        let gait = moves.then(|| look.gait.stand_ins(role).into_iter().find_map(has_clip));
        let Some((played, index)) = gait.flatten() else {
            let act = if moves { Act::Moving } else { Act::Standing };
            return (act, 0, f32::from(!self.clips.all[0].is_held));
        };
        let usual_speed = self.speeds[usize::from(look.gait.is_run(played))];
        let rate = speed / self.clips.all[usize::from(index)].ground_speed.unwrap_or(usual_speed);
        let is_reversed = role == ClipRole::Back && played != role;
        (Act::Moving, index, rate.min(FASTEST_GAIT_RATE) * if is_reversed { -1.0 } else { 1.0 })
    }
}

impl Horde {
    /// For when the clips are not those that it was last drawn with.
    pub fn forget_poses(&mut self) {
        self.looks.iter_mut().for_each(|look| *look = Look::new(look.facing, look.tint, look.phase));
    }
}
