//! What is kept of one enemy, split by how often it is read.

use crate::behavior::StateId;
use crate::ids::ActorId;
use crate::locomotion::{Flier, Intent, Jump};
use crate::nav::mesh::{NONE, NavPoint};
use crate::random::Random;
use glam::{Vec2, Vec3};

/// It is never used for another enemy of the same horde. The first is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct EnemyId(pub u32);

/// The host chooses the numbers, below 2 to the power of 31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HordeId(pub u32);

const HORDE_BIT: u64 = 1 << 63;

impl HordeId {
    /// How others know one of its enemies. The host's own actors must leave the top bit clear.
    pub fn actor(self, enemy: EnemyId) -> ActorId {
        ActorId(HORDE_BIT | u64::from(self.0) << 32 | u64::from(enemy.0))
    }

    pub fn of(actor: ActorId) -> Option<(Self, EnemyId)> {
        (actor.0 & HORDE_BIT != 0)
            .then_some((Self(((actor.0 ^ HORDE_BIT) >> 32) as u32), EnemyId(actor.0 as u32)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Presence {
    Living,
    Dead,
    /// The host moves it and shows it.
    Lent,
}

/// The `remaining` of one to whom all give way, and of one who gives way to all.
pub(super) const HOLDS_GROUND: f32 = -1.0;
pub(super) const HAS_NO_GOAL: f32 = 1e9;

/// Read in every tick. An enemy plans a straight stride of a few ticks, and only moves until it ends.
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
}

/// Something to show, which stays until it has been drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    None,
    Attack(u8),
    /// A hit that does not break off its attack.
    Flash,
    Hit,
}

#[derive(Clone, Copy)]
pub(super) enum Route {
    Unknown,
    Straight,
    /// As [`crate::nav::path::Heading::Towards`].
    Corner(Vec2, f32, f32),
    /// The two ends of a link.
    Link(Vec3, Vec3),
    Jumping(Jump),
}

impl Route {
    /// `None` unless it leads round a corner.
    pub fn bend(&self) -> Option<f32> {
        if let Self::Corner(.., bend) = *self { Some(bend).filter(|bend| *bend != 0.0) } else { None }
    }
}

/// How many listed attacks have a cooldown of their own. Later ones share them.
pub(super) const OWN_COOLDOWNS: usize = 6;

/// With what it wants of its next stride, since that may have to wait for the sky.
#[derive(Clone)]
pub(super) struct Wings {
    pub flier: Flier,
    pub intent: Intent,
    pub push: Vec3,
}

/// Read at the start of a stride.
#[derive(Clone)]
pub(super) struct Mind {
    /// Where the stride ends, on the navmesh.
    pub spot: NavPoint,
    pub state: StateId,
    pub target: Option<ActorId>,
    /// Where it is going. In a fight, where it last sensed its target.
    pub goal: Vec3,
    pub route: Route,
    pub wings: Option<Box<Wings>>,
    /// How wide it passes its next corner, in metres.
    pub berth: f32,
    /// 1 or -1: the way that it goes round a crowd.
    pub hand: f32,
    /// These count down, in seconds.
    pub route_in: f32,
    pub sense_in: f32,
    pub state_time: f32,
    pub cooldown: f32,
    pub stagger_cooldown: f32,
    pub own_cooldowns: [f32; OWN_COOLDOWNS],
    /// The attack that it is winding up, and the time until it lands.
    pub swing: Option<(u8, f32)>,
    /// A shut door that it is breaking down.
    pub door: Option<ActorId>,
    /// The last ray to its target was clear.
    pub sees: bool,
    /// For how long it has not sensed its target. Below 0 it knows where that is, since it was attacked.
    pub unsensed_time: f32,
    pub suspicion: f32,
    pub shove: Vec2,
    pub health: f32,
    pub home: Vec3,
    pub random: Random,
    /// These wrap round. Other peers learn from them what has happened.
    pub swings: u8,
    pub last_attack: u8,
}

impl Motion {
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
        }
    }

    /// Makes it think in the next tick.
    pub fn interrupt(&mut self) {
        self.stride_ticks -= std::mem::take(&mut self.ticks_left);
    }
}

impl Mind {
    pub fn new(feet: Vec3, health: f32, mut random: Random) -> Self {
        Self {
            spot: NavPoint { triangle: NONE, at: feet },
            state: StateId::Idle,
            target: None,
            goal: feet,
            route: Route::Unknown,
            wings: None,
            berth: 0.0,
            hand: if random.unit() < 0.5 { 1.0 } else { -1.0 },
            route_in: 0.0,
            sense_in: 0.0,
            state_time: 0.0,
            cooldown: 0.0,
            stagger_cooldown: 0.0,
            own_cooldowns: [0.0; OWN_COOLDOWNS],
            swing: None,
            door: None,
            sees: false,
            unsensed_time: 0.0,
            suspicion: 0.0,
            shove: Vec2::ZERO,
            health,
            home: feet,
            random,
            swings: 0,
            last_attack: 0,
        }
    }

    pub fn forget_route(&mut self) {
        if !matches!(self.route, Route::Jumping(_)) {
            (self.route, self.route_in) = (Route::Unknown, 0.0);
        }
    }
}

/// Read in every frame that is drawn.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub tint: Vec3,
    pub facing: Vec2,
    pub speed: f32,
    /// From 0 to 1 through its clip, and how much of that passes in a second of a one-shot.
    pub phase: f32,
    pub pace: f32,
    /// The share of the pose that is still that of `last_row`.
    pub blend: f32,
    pub flash: f32,
    pub last_row: u16,
    pub clip: u8,
    pub act: Act,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Act {
    /// It has not been drawn yet.
    New,
    Standing,
    Walking,
    Running,
    Once,
    Dying,
}

impl Look {
    pub fn new(facing: Vec2, tint: Vec3, phase: f32) -> Self {
        Self {
            tint,
            facing,
            speed: 0.0,
            phase,
            pace: 0.0,
            blend: 0.0,
            flash: 0.0,
            last_row: 0,
            clip: 0,
            act: Act::New,
        }
    }
}
