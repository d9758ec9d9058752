//! Which attacks would reach the target, where it stands.

use super::verdict::Verdict;
use crate::base::body::Body;
use crate::config::{Attack, AttackType};
use crate::rules::targeting::TargetMemory;
use crate::world::actors::Actor;

/// How far a melee attack reaches above the head and below the feet, in metres.
pub(crate) const VERTICAL_REACH: f32 = 0.3;

/// A navmesh ends about this far before a table or a car, in metres. One who stands there leans over that.
pub(crate) const LEAN: f32 = 0.75;

/// How far beyond touching its target a charge hits, and a leap that has no blast, in metres.
const CHARGE_MARGIN: f32 = 0.05;
const LEAP_MARGIN: f32 = 0.75;

/// How far from the attacker a charge or a leap hits, given the distance at which the two bodies touch.
pub(crate) fn strike_radius(attack: &Attack, contact: f32) -> f32 {
    let margin = if attack.leaps() && attack.blast_radius == 0.0 { LEAP_MARGIN } else { CHARGE_MARGIN };
    attack.blast_radius.max(contact + margin)
}

/// How the target is placed, in one tick.
pub(crate) struct AttackGeometry {
    pub distance: f32,
    melee_distance: f32,
    /// The reach that it takes, which is less for one who leans.
    needed_reach: f32,
    least_reach: f32,
    allows_melee: bool,
    pub allows_shot: bool,
    allows_throw: bool,
    /// A straight shot that bursts would catch no ally.
    pub allows_blast: bool,
    contact: f32,
    /// The floor leads straight to the target, and there is floor near it.
    pub allows_charge: bool,
    pub allows_leap: bool,
}

impl AttackGeometry {
    /// Whether a shot or a throw would be clear takes more than the two bodies to tell.
    #[inline]
    pub fn of(
        target: &TargetMemory,
        actor: &Actor,
        body: &Body,
        allows_shot: bool,
        allows_throw: bool,
    ) -> Self {
        let melee_distance = actor.melee_distance(body);
        Self {
            distance: actor.origin.distance(body.origin),
            melee_distance,
            needed_reach: melee_distance,
            least_reach: actor.least_reach(body),
            allows_melee: target.chest_is_clear() && actor.is_level_with(body, VERTICAL_REACH),
            allows_shot,
            allows_throw,
            allows_blast: true,
            contact: actor.contact_distance(body),
            allows_charge: false,
            allows_leap: false,
        }
    }

    /// For one whose floor ends before it gets to the target.
    pub fn lean(&mut self, actor: &Actor, body: &Body) {
        self.needed_reach = self.needed_reach.min(actor.distance_across(body) - LEAN);
    }

    pub fn leans(&self) -> bool {
        self.needed_reach < self.melee_distance
    }

    /// Whether this shot, or this throw, has a free way and may be made.
    pub fn is_clear_for(&self, attack: &Attack) -> bool {
        if attack.arcs() {
            self.allows_throw
        } else {
            self.allows_shot && (self.allows_blast || !attack.is_rocket())
        }
    }

    /// `share` is how much of the attack's range counts.
    #[inline]
    pub fn suits(&self, attack: &Attack, share: f32) -> bool {
        let (least, most) = attack.ranges();
        let most = least + (most - least) * share;
        if attack.kind != AttackType::Melee {
            self.is_clear_for(attack) && (least..=most).contains(&self.distance)
        } else if attack.travels() {
            let most = most.min(attack.travel_distance * share + strike_radius(attack, self.contact));
            let has_way = if attack.leaps() { self.allows_leap } else { self.allows_charge };
            has_way && (least..=most.max(self.least_reach)).contains(&self.melee_distance)
        } else {
            least <= self.melee_distance && self.reaches(most)
        }
    }

    pub fn judge(&self, attack: &Attack) -> Verdict {
        let ((least, most), is_melee) = (attack.ranges(), attack.kind == AttackType::Melee);
        let distance = if is_melee { self.melee_distance } else { self.distance };
        let has_way = if attack.leaps() { self.allows_leap } else { self.allows_charge };
        match () {
            _ if self.suits(attack, 1.0) => Verdict::Suited,
            _ if distance < least => Verdict::TooNear,
            _ if distance > most => Verdict::TooFar,
            _ if is_melee && attack.travels() => {
                if has_way {
                    Verdict::TooFar
                } else {
                    Verdict::NoWay
                }
            }
            _ => Verdict::NoClearLine,
        }
    }

    /// Whether a melee attack of this range would hit.
    #[inline]
    pub fn reaches(&self, range: f32) -> bool {
        self.allows_melee && self.needed_reach <= range.max(self.least_reach)
    }

    /// How far a melee attack of this range hits, with what it gains by leaning.
    pub fn reach_of(&self, range: f32) -> f32 {
        range.max(self.least_reach) + if self.leans() { LEAN } else { 0.0 }
    }

    /// How much further off the target could be, and still be hit by this melee attack.
    pub fn reach_to_spare(&self, attack: &Attack) -> f32 {
        attack.ranges().1.max(self.least_reach) - self.needed_reach
    }
}
