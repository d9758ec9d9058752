//! Getting along in a crowd.
//!
//! A body looks for the free direction nearest to the one that it wants, and stands still when
//! there is none. Forces would balance, and so tremble; here, rest is exactly zero.

use super::lanes::{Lane, Traffic};
use crate::base::math::flat;
use crate::world::nav::obstacles::MovingObstacle;
use crate::world::spatial::{Crowd, Occupant};
use glam::{I8Vec2, Vec2};
use serde::{Deserialize, Serialize};

const MOST_NEIGHBOURS: usize = 12;
/// It looks this many seconds ahead, and this many metres at most.
const LOOK_AHEAD_TIME: f32 = 0.25;
const LONGEST_LOOK: f32 = 1.0;
/// Each step of a detour turns by 20 degrees.
const TURN: Vec2 = Vec2::new(0.939_692_6, 0.342_020_14);
/// Backing out of the notch between two attackers can take nearly a full about-turn.
const STEPS_TO_CIRCLE: usize = 8;
/// Rounding a ring of bodies from the notch between two of them takes 120 degrees.
const STEPS_TO_SURROUND: usize = 6;
const STEPS_TO_PASS: usize = 4;
const STEPS_IN_A_QUEUE: usize = 1;
/// After this many seconds without getting nearer, a body stops looking for a way round.
const PATIENCE: f32 = 3.0;
/// After this many seconds it leans on those who are not in the same queue, and after this many it squeezes
/// past them.
const POLITENESS: f32 = 1.0;
const SQUEEZING_TIME: f32 = 4.0;
/// Face to face with traffic, it gives way after this many seconds, and is stuck after this many.
const YIELDING_TIME: f32 = 0.2;
const JAM_TIME: f32 = 8.0;
/// How far the floor must go on for a detour to be taken, and how far it looks for a corridor's walls. In metres.
const FEELER: f32 = 0.3;
const LANE_SIGHT: f32 = 4.0;
/// Getting nearer at this share of its speed keeps a body's patience level.
const SATISFYING_PACE: f32 = 0.3;
/// Patience with attackers lasts for at least this many metres: about once round a ring of them.
const LAP: f32 = 20.0;
/// An overlap pushes at this many metres a second for each metre of its depth.
const PUSH_RATE: f32 = 6.0;
/// In metres a second.
const FASTEST_PUSH: f32 = 2.0;
/// A neighbour is no obstacle unless the step towards it, times its distance, exceeds this many square
/// metres.
const LEAST_APPROACH: f32 = 0.01;
/// After this share of [`POLITENESS`], a place that is taken counts as reached.
const WAITED_SHARE: f32 = 0.7;
/// A look at the crowd also serves a direction within about 20 degrees.
const SAME_LOOK_COSINE: f32 = 0.94;
/// A goal that has moved by more than this squared distance renews its patience. In square metres.
const NEW_GOAL_DISTANCE_SQUARED: f32 = 1.0;
/// The time for which it has stalled is counted up to this many times its patience.
const LONGEST_STALL_RATIO: f32 = 1.5;
/// Pushing starts at this share of the wanted gap, and aims for as much again.
const PUSH_GAP_SHARE: f32 = 0.25;
/// The share of a push that it takes from one who should give way.
const YIELDING_PUSH_SHARE: f32 = 0.25;
/// It walks up to such a one until this share of their two radii is left.
const LEANING_SHARE: f32 = 0.85;
/// A full list drops a neighbour whose squared distance is this many times that of a new one.
const FARTHER_RATIO: f32 = 1.2;
/// It stands still rather than go at less than this share of its speed.
const LEAST_PACE: f32 = 0.15;
/// In mid-detour, the other side must be free this many steps sooner.
const STEPS_TO_CHANGE_SIDE: usize = 3;
/// A moving obstacle is minded from this many metres.
const OBSTACLE_RANGE: f32 = 6.0;
/// It steps out of the way of one that would hit it within this many seconds, from within 80 degrees.
const DODGING_TIME: f32 = 1.2;
const HEAD_ON_COSINE: f32 = 0.17;

pub(super) struct DesiredVelocity {
    /// Zero for a body that wants to stay.
    pub direction: Vec2,
    pub speed: f32,
    pub goal: Vec2,
    pub on_last_leg: bool,
}

/// Visits the obstacles that move within some distance.
pub(super) type Obstacles<'a> = &'a dyn Fn(f32, &mut dyn FnMut(&MovingObstacle));

#[derive(Clone, Copy, Default)]
struct Neighbour {
    offset: Vec2,
    velocity: Vec2,
    /// The distance between the centres that keeps the wanted gap.
    room: f32,
    holds_ground: bool,
}

impl Neighbour {
    #[inline]
    fn blocks(&self, velocity: Vec2, time: f32) -> bool {
        let closing = (velocity - self.velocity) * time;
        let approach = closing.dot(self.offset);
        approach > LEAST_APPROACH && {
            let nearest = self.offset - closing * (approach / closing.length_squared()).min(1.0);
            nearest.length_squared() < self.room * self.room
        }
    }

    /// The share of `velocity` that keeps the gap.
    fn pace_behind(&self, velocity: Vec2, time: f32) -> f32 {
        let distance = self.offset.length().max(1e-3);
        let towards = self.offset / distance;
        (self.velocity.dot(towards) + (distance - self.room) / time) / velocity.dot(towards).max(1e-3)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Steering {
    /// Turns and scales the wanted velocity, as a complex factor.
    pub factor: Vec2,
    pub push: Vec2,
    pub lane: Lane,
    is_crossed: bool,
    /// For how long traffic has brought it to a stop, in seconds.
    jammed_for: f32,
    direction: Vec2,
    side: f32,
    /// Whether it is on its way round someone who will not move.
    is_circling: bool,
    nearest_yet: f32,
    stalled_for: f32,
    stalled_goal: Vec2,
}

impl Default for Steering {
    fn default() -> Self {
        Self {
            factor: Vec2::X,
            push: Vec2::ZERO,
            lane: Lane::default(),
            is_crossed: false,
            jammed_for: 0.0,
            direction: Vec2::ZERO,
            side: 1.0,
            is_circling: false,
            nearest_yet: f32::MAX,
            stalled_for: 0.0,
            stalled_goal: Vec2::ZERO,
        }
    }
}

impl Steering {
    /// Whether it has been held up for as long as it would wait for anyone.
    pub fn has_waited(&self) -> bool {
        self.stalled_for > POLITENESS * WAITED_SHARE
    }

    /// Whether the last look at the crowd was in about this direction.
    pub fn has_looked_along(&self, direction: Vec2) -> bool {
        self.direction.dot(direction) > SAME_LOOK_COSINE
    }

    pub fn is_jammed(&self) -> bool {
        self.jammed_for > JAM_TIME
    }

    /// `room` says how far the floor goes on along a step.
    pub fn update(
        &mut self,
        me: &Occupant,
        gap: f32,
        desired: &DesiredVelocity,
        elapsed: f32,
        (crowd, obstacles): (Option<&Crowd>, Option<Obstacles>),
        room: impl Fn(Vec2) -> f32,
    ) {
        let moving = desired.direction != Vec2::ZERO;
        self.direction = desired.direction;
        if !moving || desired.goal.distance_squared(self.stalled_goal) > NEW_GOAL_DISTANCE_SQUARED {
            (self.nearest_yet, self.stalled_for, self.stalled_goal) = (f32::MAX, 0.0, desired.goal);
            self.is_circling = false;
        }
        let gained = (self.nearest_yet - me.remaining).max(0.0) / (desired.speed * SATISFYING_PACE).max(0.01);
        let spent =
            if self.is_circling { elapsed * (desired.speed * PATIENCE / LAP).min(1.0) } else { elapsed };
        self.stalled_for = (self.stalled_for + spent - gained).clamp(0.0, PATIENCE * LONGEST_STALL_RATIO);
        self.nearest_yet = self.nearest_yet.min(me.remaining);

        let look =
            if moving { (desired.speed * LOOK_AHEAD_TIME).min(LONGEST_LOOK).min(me.remaining) } else { 0.0 };
        let mut neighbours = [Neighbour::default(); MOST_NEIGHBOURS];
        self.push = Vec2::ZERO;
        let mut count = crowd.map_or(0, |crowd| self.survey(me, gap, look, crowd, &mut neighbours));
        let bodies = count;
        if let Some(obstacles) = obstacles {
            obstacles(me.radius + gap + OBSTACLE_RANGE, &mut |obstacle| {
                if let Some(neighbour) = self.foresee(obstacle, me, gap) {
                    count = (count + 1).min(MOST_NEIGHBOURS);
                    neighbours[count - 1] = neighbour;
                }
            });
        }
        let meets_traffic = moving && count == bodies && desired.speed > 0.0 && me.remaining < f32::MAX;
        let crowd = crowd.filter(|_| meets_traffic);
        if let Some((crowd, traffic)) = crowd.and_then(|crowd| {
            Some((crowd, Traffic::ahead_of(me, desired.direction, gap, self.is_crossed, crowd)?))
        }) {
            let (is_held_up, room) = (self.stalled_for > YIELDING_TIME, |way: Vec2| room(way * LANE_SIGHT));
            let (velocity, lane) =
                traffic.steer(me, (desired.direction, desired.speed), is_held_up, crowd, room);
            self.factor = Vec2::new(velocity.dot(desired.direction), desired.direction.perp_dot(velocity));
            self.jammed_for = if self.factor.length() < LEAST_PACE { self.jammed_for + elapsed } else { 0.0 };
            self.lane = lane;
            return;
        }
        (self.lane, self.jammed_for) = Default::default();
        let is_open = |way: Vec2| room(way * FEELER) >= FEELER;
        self.factor = match count {
            _ if !moving => Vec2::X,
            0 => Vec2::X,
            _ => self.choose(desired, look / desired.speed.max(0.01), &neighbours[..count], is_open),
        };
    }

    /// An obstacle counts as someone who stands at its nearest point, and gives way to nobody.
    fn foresee(&mut self, obstacle: &MovingObstacle, me: &Occupant, gap: f32) -> Option<Neighbour> {
        if obstacle.owner.is_some_and(|owner| owner == me.id || Some(owner) == me.target || me.holds_ground) {
            return None;
        }
        let (nearest, is_inside) = obstacle.outline.nearest(me.at);
        let offset = if is_inside { (me.at - nearest).normalize_or_zero() * 1e-2 } else { nearest - me.at };
        let (contact, velocity) = (me.radius + obstacle.outline.radius(), obstacle.velocity);
        let (towards, depth) =
            (offset.normalize_or(Vec2::X), contact + gap * PUSH_GAP_SHARE - offset.length());
        // Backing off from something that comes on would only be run over later.
        let oncoming = -velocity.dot(towards);
        let is_in_its_lane = velocity.normalize_or_zero().perp_dot(offset).abs() < contact + gap;
        let is_about_to_hit = is_in_its_lane
            && depth + oncoming * DODGING_TIME > 0.0
            && oncoming > velocity.length() * HEAD_ON_COSINE;
        if is_about_to_hit && !me.holds_ground {
            let aside = velocity.perp().normalize_or_zero();
            let centre = flat(obstacle.outline.centre());
            self.push += aside * FASTEST_PUSH.copysign(aside.dot(me.at - centre));
        }
        self.push -= towards * depth.max(0.0) * PUSH_RATE;
        Some(Neighbour { offset, velocity, room: contact + gap, holds_ground: true })
    }

    /// Works out the push from overlaps, and lists those who could get in the way.
    fn survey(
        &mut self,
        me: &Occupant,
        gap: f32,
        look: f32,
        crowd: &Crowd,
        found: &mut [Neighbour],
    ) -> usize {
        let (mut count, mut push) = (0, Vec2::ZERO);
        self.is_crossed = false;
        crowd.for_each_near(me.at, me.radius + gap + look, |other, offset| {
            if other.id == me.id || !me.is_level_with(other) {
                return;
            }
            let (offset, touching) = me.approach(other, offset);
            let same_queue = me.target.is_some() && me.target == other.target;
            let gives_way = !other.holds_ground
                && if same_queue {
                    (other.remaining, other.id) > (me.remaining, me.id)
                } else {
                    self.stalled_for > POLITENESS
                };
            self.is_crossed |= !same_queue && self.stalled_for > POLITENESS && other.heading != I8Vec2::ZERO;
            // Pushing starts well inside the gap that walking keeps, so the two never fight.
            let contact = touching + gap * PUSH_GAP_SHARE;
            if offset.length_squared() < contact * contact && (other.holds_ground || !me.holds_ground) {
                let depth = contact + gap * PUSH_GAP_SHARE - offset.length();
                let share = if gives_way { YIELDING_PUSH_SHARE } else { 1.0 };
                push -=
                    offset.try_normalize().unwrap_or_else(|| apart(me, other)) * depth * share * PUSH_RATE;
            }
            let is_target = me.target == Some(other.id);
            if look == 0.0
                || is_target
                || !same_queue && !other.holds_ground && self.stalled_for > SQUEEZING_TIME
            {
                return;
            }
            // Leaning on whoever should give way pushes them back, which breaks an arch at a door.
            let room = if gives_way { touching * LEANING_SHARE } else { touching + gap };
            let neighbour =
                Neighbour { offset, velocity: other.velocity, room, holds_ground: other.holds_ground };
            if count < found.len() {
                found[count] = neighbour;
                count += 1;
            } else if let Some(farther) = found
                .iter_mut()
                .find(|kept| kept.offset.length_squared() > offset.length_squared() * FARTHER_RATIO)
            {
                *farther = neighbour;
            }
        });
        self.push = push.clamp_length_max(FASTEST_PUSH);
        count
    }

    fn choose(
        &mut self,
        desired: &DesiredVelocity,
        time: f32,
        neighbours: &[Neighbour],
        is_open: impl Fn(Vec2) -> bool,
    ) -> Vec2 {
        let wanted = desired.direction * desired.speed;
        let ahead = neighbours.iter().filter(|other| other.blocks(wanted, time));
        let Some(pace) = ahead.map(|other| other.pace_behind(wanted, time)).reduce(f32::min) else {
            return Vec2::X;
        };
        let pace = if pace < LEAST_PACE { 0.0 } else { pace.min(1.0) };

        let was_circling = self.is_circling;
        self.is_circling = desired.on_last_leg
            && self.stalled_for <= PATIENCE
            && neighbours.iter().any(|other| other.holds_ground && other.blocks(wanted, time));
        let steps = match (self.stalled_for > PATIENCE, desired.on_last_leg) {
            (true, _) => STEPS_IN_A_QUEUE,
            _ if self.is_circling => STEPS_TO_CIRCLE,
            (false, true) => STEPS_TO_SURROUND,
            (false, false) => STEPS_TO_PASS,
        };
        let is_free = |turn: Vec2| {
            let velocity = turn.rotate(wanted);
            !neighbours.iter().any(|other| other.blocks(velocity, time))
                && is_open(turn.rotate(desired.direction))
        };
        let first_free = |side: f32, steps: usize| {
            let step = Vec2::new(TURN.x, TURN.y * side);
            let turns = std::iter::successors(Some(step), |turn| Some(turn.rotate(step))).take(steps);
            turns.take_while(|turn| pace == 0.0 || turn.x > pace).enumerate().find(|(_, turn)| is_free(*turn))
        };
        let usual = first_free(self.side, steps);
        let other_steps = match usual {
            // Attackers will not move, so only a dead end is a reason to turn back.
            _ if was_circling && self.is_circling && (usual.is_some() || pace > 0.0) => 0,
            // In mid-detour the other side has to be far better, or a body would dither in a notch.
            Some((step, _)) => {
                step.saturating_sub(if self.factor.y == 0.0 { 0 } else { STEPS_TO_CHANGE_SIDE })
            }
            None => steps,
        };
        let other = first_free(-self.side, other_steps);
        if other.is_some() {
            self.side = -self.side;
        }
        other.or(usual).map_or(Vec2::X * pace, |(_, turn)| turn)
    }
}

/// A direction for two bodies on one point, opposite for the two and different for each pair.
fn apart(me: &Occupant, other: &Occupant) -> Vec2 {
    Vec2::from_angle(f32::from(me.quirk) + f32::from(other.quirk)) * if me.id < other.id { 1.0 } else { -1.0 }
}
