//! Looks clips up by name. All copies of a model share one, since each search reads every name.

use super::driver::{Driver, is_still};
use enemy_ai_core::animation::{ClipNames, ClipRole};
use enemy_ai_core::base::symbol::Symbol;
use godot::classes::Animation;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// Places in the catalogue's names, the best first.
pub type Found = Rc<[usize]>;

pub struct Catalogue {
    pub names: Vec<String>,
    /// Those behind the names, where they are known.
    clips: Vec<Option<InstanceId>>,
    pub index: ClipNames,
    answers: RefCell<Vec<(Option<ClipRole>, StringName, Found)>>,
    activities: RefCell<FxHashMap<Symbol, Option<usize>>>,
}

thread_local! {
    static IN_USE: RefCell<Vec<Weak<Catalogue>>> = RefCell::default();
}

impl Catalogue {
    pub fn of(driver: &dyn Driver) -> Rc<Self> {
        let names = driver.move_names();
        let clips: Vec<_> =
            (0..names.len()).filter(|_| !driver.is_sprite()).map(|index| driver.clip(index)).collect();
        Self::shared(names, &clips)
    }

    pub fn of_names(names: &[StringName]) -> Rc<Self> {
        Self::shared(names.iter().map(StringName::to_string).collect(), &[])
    }

    fn shared(names: Vec<String>, clips: &[Option<Gd<Animation>>]) -> Rc<Self> {
        let ids: Vec<_> = clips.iter().map(|clip| clip.as_ref().map(Gd::instance_id)).collect();
        IN_USE.with_borrow_mut(|all| {
            all.retain(|known| known.strong_count() > 0);
            let is_same = |known: &Rc<Self>| known.clips == ids && known.names == names;
            all.iter().filter_map(Weak::upgrade).find(is_same).unwrap_or_else(|| {
                let index = ClipNames::new(names.iter().cloned())
                    .with_stills(|index| matches!(clips.get(index), Some(Some(clip)) if is_still(clip)));
                let made = Rc::new(Self {
                    names,
                    clips: ids,
                    index,
                    answers: RefCell::default(),
                    activities: RefCell::default(),
                });
                all.push(Rc::downgrade(&made));
                made
            })
        })
    }

    pub fn for_activity(&self, name: Symbol) -> Option<usize> {
        *self.activities.borrow_mut().entry(name).or_insert_with(|| self.index.for_activity(&name.name()))
    }

    /// With a role, its usual name stands for whatever the pack calls it.
    pub fn find(&self, role: Option<ClipRole>, wanted: &StringName) -> Found {
        let mut answers = self.answers.borrow_mut();
        if let Some(known) = answers.iter().find(|known| known.0 == role && known.1 == *wanted) {
            return known.2.clone();
        }
        let name = wanted.to_string();
        let found: Found = match role {
            // A blend space has no name.
            _ if name.is_empty() => [].into(),
            Some(role) => self.index.for_role(role, &name).into(),
            None => self.index.named(&name).into(),
        };
        answers.push((role, wanted.clone(), found.clone()));
        found
    }
}
