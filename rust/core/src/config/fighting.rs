//! An agent's attacks, and its tactics.

use super::effects::{Payload, Variant};
use super::view::View;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttackType {
    Melee,
    Instant,
    Projectile,
}

#[derive(Clone, Debug)]
pub struct Attack {
    pub kind: AttackType,
    pub min_range: f32,
    pub range: f32,
    pub damage: f32,
    /// Before this attack may be chosen again.
    pub cooldown: f32,
    pub weight: f32,
    pub windup: f32,
    /// The wind-up lasts until the host calls for the hit.
    pub timed_by_animation: bool,
    /// How long the attack lasts after the wind-up.
    pub active_time: f32,
    pub knockback: f32,
    pub projectile_speed: f32,
    /// The whole cone, in degrees.
    pub spread: f32,
    pub view: View,
    /// From 0 to 1: how much of the target's movement is allowed for.
    pub lead: f32,
    /// It hits all within this distance of where a shot ends, or of the attacker of a melee attack.
    pub blast_radius: f32,
    /// Above 0 a projectile flies in an arc, at up to its speed.
    pub projectile_gravity: f32,
    /// With either of these it hurts nobody: it heals a friend, or asks the host for so many helpers.
    pub heal_amount: f32,
    pub summon_count: u32,
    pub summon_variant: Option<Arc<Variant>>,
    /// For a summoning on death: how many generations split.
    pub max_splits: u32,
    /// The place in the config of the one that follows it in a combo.
    pub next: Option<u8>,
    /// For how long it stands still afterwards.
    pub recovery_time: f32,
    /// Above 0, a melee attack is a charge or, with a height, a leap.
    pub travel_distance: f32,
    pub travel_height: f32,
    pub travel_speed: f32,
    pub shot_count: u32,
    /// 0 fires all at once.
    pub shot_interval: f32,
    /// In degrees: what its shots are spread over, or the arc that a melee attack hits.
    pub fan_angle: f32,
    /// In degrees a second.
    pub homing: f32,
    pub shows_telegraph: bool,
    /// The host's number for what shows that.
    pub telegraph_look: Option<i64>,
    pub self_destructs: bool,
    pub payload: Option<Arc<Payload>>,
}

impl Attack {
    #[inline]
    pub fn arcs(&self) -> bool {
        self.projectile_gravity > 0.0 && self.kind == AttackType::Projectile
    }

    /// Whether it keeps its height, since a flat view would not show why it missed.
    #[inline]
    pub(crate) fn stays_level(&self) -> bool {
        self.view == View::Side || self.view == View::TopDown && !self.arcs()
    }

    /// The view that its flight rises and falls in. A straight shot is as it would be from above.
    #[inline]
    pub(crate) fn flight_view(&self) -> View {
        if self.arcs() { self.view } else { View::TopDown }
    }

    #[inline]
    pub fn is_support(&self) -> bool {
        self.heal_amount > 0.0 || self.summon_count > 0
    }

    /// Whether it is a melee attack that hurts.
    #[inline]
    pub(crate) fn is_blow(&self) -> bool {
        self.kind == AttackType::Melee && !self.is_support()
    }

    #[inline]
    pub fn travels(&self) -> bool {
        (self.travel_distance > 0.0 || self.travel_height > 0.0) && self.is_blow()
    }

    #[inline]
    pub fn leaps(&self) -> bool {
        self.travel_height > 0.0 && self.is_blow()
    }

    /// Whether its aim is fixed as its wind-up starts.
    #[inline]
    pub(crate) fn is_committed(&self) -> bool {
        self.shows_telegraph && !self.is_support() || self.travels() || self.is_blow() && self.fan_angle > 0.0
    }

    pub(crate) fn shots(&self) -> u16 {
        if self.kind == AttackType::Melee { 1 } else { self.shot_count.clamp(1, u16::MAX.into()) as u16 }
    }

    /// As a corpse makes it.
    pub fn from_corpse(self) -> Self {
        let is_plain_blow = self.is_blow() && self.blast_radius == 0.0 && self.fan_angle == 0.0;
        Self {
            blast_radius: if is_plain_blow { self.ranges().1 } else { self.blast_radius },
            timed_by_animation: false,
            travel_distance: 0.0,
            travel_height: 0.0,
            ..self
        }
    }

    /// What one of this variant splits into by it. `None` for the last generation.
    pub fn piece_of(&self, parent: Option<&Variant>) -> Option<Variant> {
        let piece =
            Variant { splits: 1, ..self.summon_variant.as_deref().cloned().unwrap_or_else(Variant::piece) };
        Some(parent.unwrap_or(&Variant::default()).times(&piece))
            .filter(|it| u32::from(it.splits) <= self.max_splits)
    }

    /// Its weight as an attack on a foe.
    #[inline]
    pub(crate) fn offence(&self) -> f32 {
        if self.is_support() { 0.0 } else { self.weight }
    }

    /// Whether it is a straight shot, which is what a magazine holds.
    pub(crate) fn is_gunshot(&self) -> bool {
        self.kind != AttackType::Melee && !self.arcs() && !self.is_support()
    }

    /// Whether it is a straight shot that bursts.
    pub(crate) fn is_rocket(&self) -> bool {
        self.is_gunshot() && self.blast_radius > 0.0
    }

    /// The least and the most. A reversed pair is swapped.
    #[inline]
    pub fn ranges(&self) -> (f32, f32) {
        (self.min_range.min(self.range), self.min_range.max(self.range))
    }

    /// The least and the most range among some attacks.
    pub fn span<'a>(attacks: impl Iterator<Item = &'a Self>) -> Option<(f32, f32)> {
        attacks.map(Self::ranges).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}

impl Default for Attack {
    fn default() -> Self {
        Self {
            kind: AttackType::Melee,
            min_range: 0.0,
            range: 2.0,
            damage: 10.0,
            cooldown: 0.0,
            weight: 1.0,
            windup: 0.3,
            timed_by_animation: false,
            active_time: 0.2,
            knockback: 0.0,
            projectile_speed: 20.0,
            spread: 0.0,
            view: View::Spatial,
            lead: 1.0,
            blast_radius: 0.0,
            projectile_gravity: 0.0,
            heal_amount: 0.0,
            summon_count: 0,
            summon_variant: None,
            max_splits: 1,
            next: None,
            recovery_time: 0.0,
            travel_distance: 0.0,
            travel_height: 0.0,
            travel_speed: 10.0,
            shot_count: 1,
            shot_interval: 0.0,
            fan_angle: 0.0,
            homing: 0.0,
            shows_telegraph: false,
            telegraph_look: None,
            self_destructs: false,
            payload: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Combat {
    pub basic: Attack,
    /// If there are any, they replace the basic attack.
    pub listed: Vec<Attack>,
    /// From the start of any attack to the start of the next.
    pub cooldown: f32,
    pub starts_on_cooldown: bool,
    pub makes_hitbox: bool,
    /// 0 is no limit.
    pub max_attackers: u32,
    /// How far beyond its reach a fighter waits for its turn.
    pub waiting_gap: f32,
    /// 0 stays wherever it can attack from.
    pub preferred_distance: f32,
    pub friendly_fire: bool,
    /// The shots between two reloads. 0 is endless.
    pub magazine_size: u32,
    pub reload_time: f32,
    /// Its damage is that of one second.
    pub contact: Attack,
    pub on_death: Option<Attack>,
    /// How far up and down its straight shots may point, in degrees.
    pub aim_limit: f32,
    /// What it suffers from a foe who lands on it, and how high that one bounces.
    pub stomp_damage: f32,
    pub stomp_bounce: f32,
}

impl Default for Combat {
    fn default() -> Self {
        Self {
            basic: Attack::default(),
            listed: Vec::new(),
            cooldown: 1.0,
            starts_on_cooldown: false,
            makes_hitbox: false,
            max_attackers: 0,
            waiting_gap: 1.5,
            preferred_distance: 0.0,
            friendly_fire: false,
            magazine_size: 0,
            reload_time: 2.0,
            contact: Attack { damage: 0.0, ..Attack::default() },
            on_death: None,
            aim_limit: 90.0,
            stomp_damage: 0.0,
            stomp_bounce: 1.5,
        }
    }
}

impl Combat {
    /// These two stand where the place of an attack would.
    pub const CONTACT: u8 = 254;
    pub const ON_DEATH: u8 = 255;

    /// Whether it has to know where those on its own side are.
    pub fn minds_friends(&self) -> bool {
        self.friendly_fire || self.listed.iter().any(|attack| attack.heal_amount > 0.0 || attack.arcs())
    }

    #[inline]
    pub fn attacks(&self) -> &[Attack] {
        if self.listed.is_empty() { std::slice::from_ref(&self.basic) } else { &self.listed }
    }

    /// The list may have been edited since `index` was chosen.
    pub fn attack(&self, index: u8) -> &Attack {
        self.attacks().get(usize::from(index)).unwrap_or(match (index, &self.on_death) {
            (Self::CONTACT, _) => &self.contact,
            (Self::ON_DEATH, Some(attack)) => attack,
            _ => &self.basic,
        })
    }

    /// How many attacks follow this one in its combo. None comes twice, so a loop ends.
    pub(crate) fn links_after(&self, opener: u8) -> u8 {
        let mut is_seen = [false; 256];
        let chain = std::iter::successors(Some(opener), |index| self.attack(*index).next);
        chain.take_while(|index| !std::mem::replace(&mut is_seen[usize::from(*index)], true)).skip(1).count()
            as u8
    }

    pub fn splits(&self) -> bool {
        self.on_death.as_ref().is_some_and(|attack| attack.summon_count > 0)
    }

    pub(crate) fn shoots(&self) -> bool {
        self.attacks().iter().any(|attack| attack.kind != AttackType::Melee && !attack.is_support())
    }

    #[inline]
    pub fn longest_range(&self) -> f32 {
        Attack::span(self.attacks().iter().filter(|attack| !attack.is_support()))
            .map_or(0.0, |(_, most)| most)
    }

    pub(crate) fn only_touches(&self) -> bool {
        self.contact.damage > 0.0 && self.attacks().iter().all(|attack| attack.offence() == 0.0)
    }

    pub(crate) fn shot_range(&self) -> f32 {
        let shots =
            self.attacks().iter().filter(|attack| attack.kind != AttackType::Melee && !attack.is_support());
        Attack::span(shots).map_or(0.0, |(_, most)| most)
    }

    pub fn melee_range(&self) -> f32 {
        let melee = self.attacks().iter().filter(|attack| attack.is_blow() && !attack.travels());
        Attack::span(melee).map_or(0.0, |(_, most)| most)
    }
}
