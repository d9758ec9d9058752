//! A body's movement in a few bytes: keys that the authority sends only when the last one stops being true,
//! and the smooth path that other peers make of them.

use crate::base::math::{at_height, flat, yaw_between};
use glam::{Vec2, Vec3};
use std::collections::VecDeque;
use std::f32::consts::TAU;

/// Positions are sent in these parts of a metre, speeds by their root, and times in these parts of a second.
const POSITION_STEPS: f32 = 64.0;
const SPEED_STEPS: f32 = 25.0;
const TIME_STEPS: f64 = 64.0;
const TIME_BITS: u32 = 12;
const SPEED_BITS: u32 = 9;
/// A key is outdated once it is off by this many metres, or radians, and after this many seconds of moving.
const PLACE_TOLERANCE: f32 = 0.1;
const YAW_TOLERANCE: f32 = 0.12;
const LONGEST_KEY: f64 = 1.0;
/// The keys that may be sent in a second, and in one burst.
const KEY_RATE: f32 = 6.0;
const KEY_BURST: f32 = 2.0;
/// A slower body stands, and a faster one has been put somewhere. In metres a second.
const STANDING_SPEED: f32 = 0.05;
const TELEPORT_SPEED: f32 = 100.0;
/// Other peers show it this many seconds behind its earliest keys, so that late ones still come in time.
const DELAY: f64 = 0.2;
/// A key that is this many seconds later than the earliest means that the clocks have parted.
const LOST_TIME: f64 = 2.0;
/// The earliest arrival is forgotten at this rate, since a connection can get slower.
const CLOCK_DRIFT: f64 = 0.02;
/// A wrong guess is made up for over this many seconds.
const SMOOTHING_TIME: f32 = 0.12;
/// It does not dash to do so: it goes only this much faster than the body, and covers a large gap in this time.
const CATCH_UP_SPEED: f32 = 1.0;
const CATCH_UP_TIME: f32 = 1.0;
const MOST_KEYS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    at: Vec3,
    yaw: f32,
    velocity: Vec2,
    time: f64,
    /// Counts teleports, up to 3.
    jumps: u32,
}

impl Key {
    fn pack(&self) -> [i32; 4] {
        let at = (self.at * POSITION_STEPS).round().as_ivec3();
        let most = (1 << (SPEED_BITS - 1)) as f32 - 1.0;
        let speed =
            |speed: f32| ((speed.abs().sqrt() * SPEED_STEPS).round().min(most).copysign(speed) + most) as u32;
        let time = (self.time * TIME_STEPS).round() as u64 as u32 % (1 << TIME_BITS);
        let rest = ((time << SPEED_BITS | speed(self.velocity.x)) << SPEED_BITS | speed(self.velocity.y))
            << 2
            | self.jumps;
        let yaw = (self.yaw / TAU * 256.0).round() as i32 & 255;
        [at.x, at.y.clamp(-(1 << 23), (1 << 23) - 1) << 8 | yaw, at.z, rest.cast_signed()]
    }

    /// Its time is that within a lap of the short clock.
    fn unpack([x, y_and_yaw, z, rest]: [i32; 4]) -> Self {
        let rest = rest.cast_unsigned();
        let speed = |shift: u32| {
            let root = ((rest >> shift) % (1 << SPEED_BITS)) as f32 - ((1 << (SPEED_BITS - 1)) as f32 - 1.0);
            root * root.abs() / (SPEED_STEPS * SPEED_STEPS)
        };
        Self {
            at: Vec3::new(x as f32, (y_and_yaw >> 8) as f32, z as f32) / POSITION_STEPS,
            yaw: yaw_between(0.0, (y_and_yaw & 255) as f32 / 256.0 * TAU),
            velocity: Vec2::new(speed(2 + SPEED_BITS), speed(2)),
            time: f64::from(rest >> (2 + 2 * SPEED_BITS)) / TIME_STEPS,
            jumps: rest & 3,
        }
    }

    fn place_at(&self, time: f64) -> Vec3 {
        self.at + at_height(self.velocity, 0.0) * (time - self.time).clamp(0.0, LONGEST_KEY * 1.5) as f32
    }
}

pub struct MotionSender {
    /// As other peers read it, and as it was last seen.
    sent: Key,
    seen: Key,
    allowance: f32,
}

impl MotionSender {
    pub fn new(at: Vec3, yaw: f32, time: f64) -> Self {
        let key = Key { at, yaw, velocity: Vec2::ZERO, time, jumps: 0 };
        Self { sent: key, seen: key, allowance: KEY_BURST }
    }

    pub fn update(&mut self, at: Vec3, yaw: f32, time: f64) -> [i32; 4] {
        let elapsed = (time - self.seen.time) as f32;
        let has_jumped = at.distance(self.seen.at)
            > TELEPORT_SPEED * elapsed.min(LONGEST_KEY as f32 * 0.1) + PLACE_TOLERANCE;
        if elapsed > 0.0 || has_jumped {
            let velocity = flat(at - self.seen.at) / elapsed;
            let velocity =
                if has_jumped || velocity.length() < STANDING_SPEED { Vec2::ZERO } else { velocity };
            self.seen = Key { at, yaw, velocity, time, jumps: (self.seen.jumps + u32::from(has_jumped)) % 4 };
            self.allowance = (self.allowance + elapsed * KEY_RATE).min(KEY_BURST);
            let was_moving = self.sent.velocity != Vec2::ZERO;
            let is_outdated = self.sent.place_at(time).distance(at) > PLACE_TOLERANCE
                || yaw_between(self.sent.yaw, yaw).abs() > YAW_TOLERANCE
                || was_moving && time - self.sent.time > LONGEST_KEY;
            // One key is always kept for a stop, since running past a target is what players notice.
            let has_stopped = was_moving && velocity == Vec2::ZERO;
            if has_jumped
                || has_stopped && self.allowance >= 1.0
                || is_outdated && self.allowance >= KEY_BURST
            {
                self.allowance = (self.allowance - 1.0).max(0.0);
                self.sent = Key { time, ..Key::unpack(self.seen.pack()) };
            }
        }
        self.sent.pack()
    }
}

#[derive(Default)]
pub struct MotionReceiver {
    /// With their times on this peer's clock.
    keys: VecDeque<Key>,
    /// The least that this clock has been ahead of a key's, and when that was last checked.
    lag: Option<(f64, f64)>,
    shown: Option<Key>,
}

impl MotionReceiver {
    /// Returns its place and yaw if it is the first.
    pub fn receive(&mut self, packed: [i32; 4], now: f64) -> Option<(Vec3, f32)> {
        let (mut key, lap) = (Key::unpack(packed), f64::from(1 << TIME_BITS) / TIME_STEPS);
        let least =
            self.lag.map_or(now - key.time, |(lag, at)| lag + (now - at).min(LOST_TIME) * CLOCK_DRIFT);
        let lateness = (now - key.time - least + lap * 0.5).rem_euclid(lap) - lap * 0.5;
        let lateness = if (0.0..LOST_TIME).contains(&lateness) { lateness } else { 0.0 };
        self.lag = Some((now - key.time - lateness, now));
        key.time = (now - lateness).max(self.keys.back().map_or(f64::MIN, |last| last.time));
        let is_first = self.keys.is_empty();
        self.keys.drain(..usize::from(self.keys.len() == MOST_KEYS));
        self.keys.push_back(key);
        is_first.then_some((key.at, key.yaw))
    }

    /// Its place and yaw now, and whether it has got there by a jump.
    pub fn advance(&mut self, now: f64) -> Option<(Vec3, f32, bool)> {
        let time = now - DELAY;
        let elapsed = self.shown.map_or(0.0, |shown| now - shown.time);
        let jumps = self.keys.back()?.jumps;
        while self.keys[0].jumps != jumps || self.keys.get(1).is_some_and(|next| next.time <= time - elapsed)
        {
            self.keys.pop_front();
        }
        let ((at, yaw), last) = (self.pose_at(time), self.shown.filter(|shown| shown.jumps == jumps));
        let (at, yaw) = last.map_or((at, yaw), |last| {
            let share = (elapsed as f32 / SMOOTHING_TIME).min(1.0);
            let onward = last.at + at - self.pose_at(time - elapsed).0;
            let is_there = onward.distance(at) < 1.0 / POSITION_STEPS;
            let step = if is_there { at } else { onward.lerp(at, share) } - last.at;
            let speed = self.keys.iter().map(|key| key.velocity.length()).fold(0.0, f32::max);
            let fastest = speed + CATCH_UP_SPEED + flat(at - last.at).length() / CATCH_UP_TIME;
            let step = at_height(flat(step).clamp_length_max(fastest * elapsed as f32), step.y);
            (last.at + step, last.yaw + yaw_between(last.yaw, yaw) * (share * 2.0).min(1.0))
        });
        self.shown = Some(Key { at, yaw, time: now, ..self.keys[0] });
        Some((at, yaw, last.is_none()))
    }

    /// It follows a key until the next is near, and then makes for that one.
    fn pose_at(&self, time: f64) -> (Vec3, f32) {
        let index = self.keys.partition_point(|key| key.time <= time).saturating_sub(1);
        let key = &self.keys[index];
        match self.keys.get(index + 1) {
            Some(next) if time > next.time - DELAY => {
                let start = key.time.max(next.time - DELAY);
                let share = ((time - start) / (next.time - start).max(1e-3)).clamp(0.0, 1.0) as f32;
                (key.place_at(start).lerp(next.at, share), key.yaw + yaw_between(key.yaw, next.yaw) * share)
            }
            _ => (key.place_at(time), key.yaw),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::testing::{TICK, assert_within};

    #[test]
    fn a_run_with_turns_and_stops_is_shown_smoothly_over_a_bad_connection() {
        for mut random in (0..20).map(Random::new) {
            let (mut at, mut velocity, mut turn) = (Vec3::new(900.0, -3.0, 40.0), Vec2::ZERO, 0.0);
            let (mut sender, mut receiver) = (MotionSender::new(at, 0.0, 0.0), MotionReceiver::default());
            let (mut sent, mut on_the_way, mut count) = (None, VecDeque::new(), 0);
            let (mut trail, mut shown) = (Vec::new(), None::<Vec3>);
            for tick in 1..6000 {
                if tick % 90 == 1 {
                    (velocity, turn) =
                        (random.direction() * [0.0, 2.0, 4.0][random.below(3)], random.between(-1.0, 1.0));
                }
                velocity = Vec2::from_angle(turn * TICK).rotate(velocity);
                at += at_height(velocity * TICK, 0.0);
                trail.push(at);
                let (time, key) =
                    (f64::from(tick) / 60.0, sender.update(at, velocity.to_angle(), f64::from(tick) / 60.0));
                if sent.replace(key) != Some(key) {
                    // A lost packet is sent again after a round trip and a half, and holds up those behind it.
                    on_the_way.push_back((time + if random.unit() < 0.05 { 0.4 } else { 0.1 }, key));
                    count += 1;
                }
                while let Some((_, key)) = on_the_way.pop_front_if(|(due, _)| *due <= time) {
                    receiver.receive(key, time + 1234.5);
                }
                if let Some((now, ..)) = receiver.advance(time + 1234.5) {
                    assert_within(shown.replace(now).unwrap_or(now).distance(now) / TICK, 0.0..=8.0);
                    let miss =
                        trail.iter().rev().take(60).map(|at| at.distance(now)).fold(f32::MAX, f32::min);
                    assert_within(miss, 0.0..=1.5);
                }
            }
            assert_within(count, 100..=400);
        }
    }

    #[test]
    fn a_steady_run_is_shown_at_a_steady_speed() {
        let place = |time: f64| at_height(Vec2::from_angle(time as f32 * 0.4) * 10.0, 0.0);
        let (mut sender, mut receiver) = (MotionSender::new(place(0.0), 0.0, 0.0), MotionReceiver::default());
        let (mut sent, mut shown) = (None, place(0.0));
        for time in (1..1200).map(|tick| f64::from(tick) / 60.0) {
            let key = sender.update(place(time), 0.0, time);
            if sent.replace(key) != Some(key) {
                receiver.receive(key, time);
            }
            let at = receiver.advance(time).unwrap().0;
            if time > 1.0 {
                assert_within(at.distance(shown) / TICK, 3.5..=4.5);
            }
            shown = at;
        }
    }

    #[test]
    fn one_at_rest_sends_nothing_and_a_teleport_is_shown_as_one() {
        let (mut sender, mut receiver) = (MotionSender::new(Vec3::ONE, 1.0, 0.0), MotionReceiver::default());
        let first = sender.update(Vec3::ONE, 1.0, 0.0);
        assert!((1..6000).all(|tick| sender.update(Vec3::ONE, 1.0, f64::from(tick) / 60.0) == first));
        assert_eq!(receiver.receive(first, 100.0).map(|first| first.0), Some(Vec3::ONE));
        receiver.advance(100.0);
        let far = Vec3::new(-9e6, 500.0, 30.0);
        receiver.receive(sender.update(far, 1.0, 100.0), 100.1);
        assert_eq!(receiver.advance(100.1).map(|(at, _, jumps)| (at, jumps)), Some((far, true)));
    }
}
