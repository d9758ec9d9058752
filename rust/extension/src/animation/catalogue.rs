//! Looks clips up by name. All copies of a model share one, since each search reads every name.

use enemy_ai_core::animation::{ClipNames, ClipRole};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// Places in the catalogue's names, the best first.
pub type Found = Rc<[usize]>;

pub struct Catalogue {
    pub names: Vec<String>,
    index: ClipNames,
    answers: RefCell<Vec<(Option<ClipRole>, StringName, Found)>>,
}

thread_local! {
    static IN_USE: RefCell<Vec<Weak<Catalogue>>> = RefCell::default();
}

impl Catalogue {
    pub fn of(names: Vec<String>) -> Rc<Self> {
        IN_USE.with_borrow_mut(|all| {
            all.retain(|known| known.strong_count() > 0);
            all.iter().filter_map(Weak::upgrade).find(|known| known.names == names).unwrap_or_else(|| {
                let index = ClipNames::new(names.iter().cloned());
                let made = Rc::new(Self { names, index, answers: RefCell::default() });
                all.push(Rc::downgrade(&made));
                made
            })
        })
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
