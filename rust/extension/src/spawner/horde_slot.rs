//! The hordes that a spawner fills.

use super::fit::Fit;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::config::Variant;
use enemy_ai_core::spawn::SpawnPoint;
use glam::Vec3;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// The paths of its waves are followed again after this many ticks.
const REVIEW_TICKS: u32 = 30;

/// None of these runs scripts.
pub trait Fillable {
    fn fit(&self) -> Fit;
    fn alive_count(&self) -> u32;
    fn living(&self) -> Vec<(EnemyId, Vec3)>;
    fn relocate(&self, id: EnemyId, feet: Vec3);
    fn add(&self, place: SpawnPoint, variant: Option<Arc<Variant>>);
    /// Whether more may come of those who have died.
    fn awaits_pieces(&self) -> bool;
    /// Its members know where their targets are, until the next call is overdue.
    fn hunt(&self);
}

#[derive(Default)]
pub struct HordeSlots {
    pub own: RefCell<Option<Weak<dyn Fillable>>>,
    /// Those that the entries of its waves name.
    listed: RefCell<Vec<Weak<dyn Fillable>>>,
    review_in: Cell<u32>,
}

impl HordeSlots {
    pub fn own(&self) -> Option<Rc<dyn Fillable>> {
        self.own.borrow().as_ref()?.upgrade()
    }

    /// Each once.
    pub fn all(&self) -> Vec<Rc<dyn Fillable>> {
        let own = self.own();
        let is_other = |horde: &Rc<dyn Fillable>| own.as_ref().is_none_or(|own| !Rc::ptr_eq(own, horde));
        own.clone()
            .into_iter()
            .chain(self.listed.borrow().iter().filter_map(Weak::upgrade).filter(is_other))
            .collect()
    }

    pub fn list(&self, horde: &Rc<dyn Fillable>) {
        let (horde, mut listed) = (Rc::downgrade(horde), self.listed.borrow_mut());
        if !listed.iter().any(|known| known.ptr_eq(&horde)) {
            listed.push(horde);
        }
    }

    /// Call it in every tick.
    pub fn review<All: Iterator<Item = Rc<dyn Fillable>>>(&self, find_all: impl FnOnce() -> All) {
        if self.review_in.replace((self.review_in.get() + 1) % REVIEW_TICKS) == 0 {
            self.listed.take();
            find_all().for_each(|horde| self.list(&horde));
        }
    }
}
