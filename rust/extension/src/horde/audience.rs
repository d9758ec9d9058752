//! What each other peer knows of a horde, and what has happened since it was last told.

use enemy_ai_core::base::ids::{ActorId, EnemyId};
use enemy_ai_core::brain::SentTelegraph;
use enemy_ai_core::horde::PacketWriter;
use enemy_ai_core::rules::attack::Aim;
use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::{Rc, Weak};

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Deed {
    Volley(Aim),
    Telegraph(SentTelegraph),
    /// With its damage.
    Hit(f32),
    /// With the feet of the corpse.
    CorpseFound(Vec3),
    Stomped,
}

/// What was last sent of a promoted member's node.
#[derive(Default)]
pub(super) struct SentNode {
    /// Its brain, and the count of that one's lives.
    pub life: Option<(InstanceId, u32)>,
    pub report: Vec<u8>,
    pub motion: [i32; 4],
}

#[derive(Default)]
pub(super) struct Audience {
    pub writer: PacketWriter,
    /// Each with its target.
    pub attacks: Vec<(EnemyId, ActorId, Deed)>,
    pub nodes: FxHashMap<EnemyId, SentNode>,
}

/// The network holds them, for as long as their peers listen.
#[derive(Default)]
pub(super) struct Audiences(RefCell<Vec<Weak<RefCell<Audience>>>>);

impl Audiences {
    /// Returns whether it is new.
    pub fn include(&self, audience: &Rc<RefCell<Audience>>) -> bool {
        let mut all = self.0.borrow_mut();
        let is_new = all.iter().all(|known| known.as_ptr() != Rc::as_ptr(audience));
        all.retain(|known| known.strong_count() > 0 && known.as_ptr() != Rc::as_ptr(audience));
        all.push(Rc::downgrade(audience));
        is_new
    }

    fn for_each(&self, work: impl Fn(&mut Audience)) {
        self.0
            .borrow()
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|audience| work(&mut audience.borrow_mut()));
    }

    pub fn note_death(&self, enemy: EnemyId, feet: Vec3) {
        self.for_each(|audience| audience.writer.note_death(enemy, feet));
    }

    pub fn note_attack(&self, enemy: EnemyId, target: ActorId, deed: Deed) {
        self.for_each(|audience| audience.attacks.push((enemy, target, deed.clone())));
    }
}
