//! What is kept of one member, split by how often it is read.

use super::course::Course;
use super::spot_clip::SpotClip;
use crate::animation::{ClipRole, GaitChooser};
use crate::base::body::Body;
use crate::base::ids::{EnemyId, HordeId};
use crate::base::math::yaw_of;
use crate::brain::{Brain, Callout, History};
use crate::locomotion::{Flier, Go, Intent, Jump, Locomotion, Platformer, Progress, Trip};
use crate::rules::damage::Health;
use crate::rules::doors::DoorAhead;
use crate::rules::effects::Status;
use crate::world::nav::mesh::{NONE, NavPoint};
use crate::world::nav::path::PathEnd;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Presence {
    Living,
    Dead,
    /// The host has an agent in its place.
    Promoted,
}

/// The `remaining` of one who runs from a danger, of one to whom all others give way, and of one who gives way
/// to all.
pub(super) const GOES_FIRST: f32 = -2.0;
pub(super) const HOLDS_GROUND: f32 = -1.0;
pub(super) const HAS_NO_GOAL: f32 = 1e9;

/// In seconds.
const SHORTEST_JUMP: f32 = 0.5;
const JUMP_STEP: f32 = 0.2;
const SIZE_STEPS: u16 = 256;
/// So many members remember as much as an agent does.
const DEEP_HISTORIES: usize = 2048;
/// The `effects_due` of one who has none.
pub(super) const NEVER: u32 = u32::MAX;

/// Read in every tick. A member plans a straight stride of a few ticks, and only moves until it ends.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub feet: Vec3,
    pub velocity: Vec3,
    pub facing: Vec2,
    /// How far it has to go. Of two who meet, the nearer goes first.
    pub remaining: f32,
    pub id: EnemyId,
    pub ticks_left: u8,
    pub stride_ticks: u8,
    pub presence: Presence,
    pub cue: Cue,
    /// From 0 to 255 while the corpse sinks or fades.
    pub removal: u8,
    /// False spares its brain every sound.
    pub may_listen: bool,
    pub spot_clip: SpotClip,
    pub course: Course,
    /// That of its variant, times [`SIZE_STEPS`].
    size: u16,
}

/// Something to show, which stays until it has been drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    None,
    Attack(u8),
    /// A hit that does not break off its attack.
    Flash,
    Hit,
    /// With its time, as [`Cue::jump_steps`] gives that.
    Jump(u8),
    Gesture(ClipRole),
}

impl Cue {
    /// From 0 to 5, since a packet has no room for more.
    pub fn jump_steps(seconds: f32) -> u8 {
        ((seconds - SHORTEST_JUMP) / JUMP_STEP).round().clamp(0.0, 5.0) as u8
    }

    pub fn jump_time(steps: u8) -> f32 {
        SHORTEST_JUMP + f32::from(steps) * JUMP_STEP
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Route {
    Unknown,
    Straight,
    /// As [`crate::world::nav::path::Heading::Towards`].
    Corner(Vec2, f32, f32),
    /// The last point of a path, which may not be its goal.
    End(Vec3, PathEnd),
    /// The two ends of a link.
    Link(Vec3, Vec3),
    Jumping(Box<Jump>),
}

impl Route {
    /// `None` unless it leads round a corner.
    pub fn bend(&self) -> Option<f32> {
        if let Self::Corner(.., bend) = *self { Some(bend).filter(|bend| *bend != 0.0) } else { None }
    }
}

/// How soon a member's brain has to decide again.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(super) enum Urgency {
    /// It is only running towards a target that it senses, and has a long way to go.
    Slight,
    Routine,
    /// At its next stride, since something has happened to it.
    Prompt,
    /// In every tick, while it swings, staggers or steps aside.
    Constant,
}

/// Read at the start of a stride.
pub(super) struct Member {
    /// Where the stride ends, on the navmesh.
    pub spot: NavPoint,
    /// What its brain asked for last, in which tick, and how far its target was then.
    pub intent: Intent,
    pub decided_in: u32,
    pub target_distance: f32,
    /// To its goal as it was last known, or else infinite. The second is the part of that beyond the place that it
    /// walks to, and is infinite while it walks elsewhere.
    pub distance_left: f32,
    pub length_ahead: f32,
    pub urgency: Urgency,
    pub progress: Progress,
    pub route: Route,
    /// The seconds until its route is looked at again.
    pub route_in: f32,
    /// For how many seconds it has been held up.
    pub held_time: f32,
    /// And for how many by someone who comes the other way.
    pub opposed_time: f32,
    /// How far it turns to its right for them, in radians.
    pub veering: f32,
    /// How wide it passes its next corner, in metres.
    pub clearance: f32,
    /// As [`super::ground::Ground::error_at`]. It fades as the member walks on.
    pub ground_error: f32,
    /// The way that it goes round a crowd.
    pub keeps_left: bool,
    /// An agent is beside it, which will not make way.
    pub rounds_agent: bool,
    /// In its last stride it went on as before, and nobody held it up.
    pub is_steady: bool,
    /// As [`super::spacing::Passage`] has it.
    pub leaves_heap: bool,
    /// Its ground has been unloaded.
    pub is_stranded: bool,
    /// There is no ground for it, until the floor changes.
    pub has_no_ground: bool,
    /// A spot holds it off the floor.
    pub is_perched: bool,
    /// This wraps round. Other peers learn from it that it has attacked.
    pub swings: u8,
    pub health: Health,
    /// The tick in which its effects next have something to do.
    pub effects_due: u32,
    pub status: Option<Box<MemberStatus>>,
    pub door: Option<Box<DoorAhead>>,
    pub flier: Option<Box<Flier>>,
    pub platformer: Option<Box<Platformer>>,
    /// Boxed, so that sorting the rows does not move it.
    pub brain: Box<Brain>,
}

/// For one who has a variant, or has had an effect.
#[derive(Clone)]
pub(super) struct MemberStatus {
    pub status: Status,
    /// Without that of the status.
    pub own_tint: Vec3,
    /// The tick up to which its effects have run.
    pub advanced_in: u32,
}

impl Motion {
    #[inline]
    pub fn size(&self) -> f32 {
        f32::from(self.size) / f32::from(SIZE_STEPS)
    }

    pub fn set_size(&mut self, size: f32) {
        self.size = (size * f32::from(SIZE_STEPS)).round() as u16;
    }

    /// For a length that is kept as a whole number.
    #[inline]
    pub fn scale(&self, length: u16) -> u16 {
        (u32::from(length) * u32::from(self.size) / u32::from(SIZE_STEPS)).min(u16::MAX.into()) as u16
    }

    #[inline]
    pub fn is_large(&self) -> bool {
        self.size > SIZE_STEPS
    }

    pub fn show(&mut self, callout: Callout) {
        self.cue = callout.gesture().map_or(self.cue, Cue::Gesture);
    }

    pub fn new(id: EnemyId, feet: Vec3, facing: Vec2) -> Self {
        Self {
            feet,
            velocity: Vec3::ZERO,
            facing,
            remaining: HAS_NO_GOAL,
            id,
            ticks_left: 0,
            stride_ticks: 0,
            presence: Presence::Living,
            cue: Cue::None,
            removal: 0,
            may_listen: true,
            spot_clip: SpotClip::default(),
            course: Course::default(),
            size: SIZE_STEPS,
        }
    }

    /// `like` gives the rest.
    #[inline]
    pub fn body(&self, horde: HordeId, member: &Member, like: Body) -> Body {
        let (id, yaw) = (horde.actor(self.id), yaw_of(self.facing));
        Body {
            id,
            origin: self.feet,
            yaw,
            health: member.health.share(),
            shape: like.shape.scaled(self.size()),
            ..like
        }
    }

    /// Ends its stride where it stands.
    pub fn interrupt(&mut self) {
        self.stride_ticks -= std::mem::take(&mut self.ticks_left);
    }

    pub fn set_stride(&mut self, ticks: u32) {
        (self.stride_ticks, self.ticks_left) = (ticks as u8, ticks as u8);
    }
}

impl Member {
    /// `tick` is the horde's last, and `row` its place there.
    pub fn new(feet: Vec3, health: Health, seed: u64, (tick, row): (u32, usize)) -> Self {
        Self {
            spot: NavPoint { triangle: NONE, at: feet },
            intent: Intent::REST,
            decided_in: tick,
            target_distance: f32::MAX,
            distance_left: f32::INFINITY,
            length_ahead: f32::INFINITY,
            urgency: Urgency::Prompt,
            progress: Progress::Resting,
            route: Route::Unknown,
            route_in: 0.0,
            held_time: 0.0,
            opposed_time: 0.0,
            veering: 0.0,
            clearance: 0.0,
            ground_error: 0.0,
            keeps_left: seed & 1 == 0,
            rounds_agent: false,
            is_steady: false,
            leaves_heap: false,
            is_stranded: false,
            has_no_ground: false,
            is_perched: false,
            swings: 0,
            health,
            effects_due: NEVER,
            status: None,
            door: None,
            flier: None,
            platformer: None,
            brain: Box::new(Brain::new(
                seed,
                if row < DEEP_HISTORIES { History::DEPTH } else { History::SHALLOW_DEPTH },
            )),
        }
    }

    /// Forgets the floor that it stood on, and its way from there.
    pub fn start_from(&mut self, feet: Vec3) {
        (self.spot, self.ground_error) = (NavPoint { triangle: NONE, at: feet }, 0.0);
        (self.route, self.route_in, self.progress) = (Route::Unknown, 0.0, Progress::Resting);
        (self.is_stranded, self.has_no_ground, self.door, self.flier) = (false, false, None, None);
        self.platformer = None;
        self.prompt();
    }

    pub fn forget_route(&mut self) {
        if !matches!(self.route, Route::Jumping(_)) {
            (self.route, self.route_in) = (Route::Unknown, 0.0);
        }
    }

    #[inline]
    pub fn trip(&self) -> Trip {
        match (&self.flier, &self.platformer, self.intent.go) {
            (Some(flier), ..) => flier.trip(),
            (_, Some(platformer), _) => platformer.trip(),
            (.., Go::To(goal)) => Trip { goal: goal.at, progress: self.progress },
            _ => Trip { goal: self.spot.at, progress: self.progress },
        }
    }

    /// Has it decide at its next stride.
    pub fn prompt(&mut self) {
        if self.urgency < Urgency::Prompt {
            self.urgency = Urgency::Prompt;
        }
    }
}

/// Read in every frame that is drawn.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub tint: Vec3,
    pub facing: Vec2,
    pub velocity: Vec2,
    pub gait: GaitChooser,
    pub since_gait: f32,
    /// As [`super::drawing::Canvas`] has given it.
    pub seat: u32,
    /// From 0 to 1 through its clip, and how much of that passes in a second.
    pub phase: f32,
    pub pace: f32,
    /// The share of the pose that is still that of `last_row`.
    pub blend: f32,
    pub flash: f32,
    pub last_row: u16,
    pub clip: u8,
    /// Its level of detail or, for a sprite, its heading.
    pub level: u8,
    pub act: Act,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Act {
    /// It has not been drawn yet.
    New,
    Standing,
    Moving,
    WindingUp,
    Once,
    OnSpot,
    Dying,
}

impl Look {
    pub fn new(facing: Vec2, tint: Vec3, phase: f32) -> Self {
        Self {
            tint,
            facing,
            velocity: Vec2::ZERO,
            gait: GaitChooser::default(),
            since_gait: 0.0,
            seat: NONE,
            phase,
            pace: 0.0,
            blend: 0.0,
            flash: 0.0,
            last_row: 0,
            clip: 0,
            level: 0,
            act: Act::New,
        }
    }
}
