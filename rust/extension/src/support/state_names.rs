//! The names of states. A game's own are numbered as they turn up.

use enemy_ai_core::rules::transitions::StateId;
use godot::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};

fn custom_names() -> MutexGuard<'static, Vec<String>> {
    static NAMES: Mutex<Vec<String>> = Mutex::new(Vec::new());
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn name(state: StateId) -> StringName {
    match state {
        StateId::Custom(index) => {
            custom_names().get(usize::from(index)).map(StringName::from).unwrap_or_default()
        }
        _ => StateId::BUILT_IN.iter().find(|known| known.0 == state).map_or("", |known| known.1).into(),
    }
}

pub fn find(name: &str) -> Option<StateId> {
    let built_in = StateId::BUILT_IN.iter().find(|known| known.1 == name).map(|known| known.0);
    built_in.or_else(|| {
        custom_names().iter().position(|known| known == name).map(|index| StateId::Custom(index as u16))
    })
}

/// `None` once the numbers have run out.
pub fn find_or_add(name: &str) -> Option<StateId> {
    find(name).or_else(|| add(name))
}

fn add(name: &str) -> Option<StateId> {
    let mut names = custom_names();
    let index = u16::try_from(names.iter().position(|known| known == name).unwrap_or(names.len())).ok()?;
    if usize::from(index) == names.len() {
        names.push(name.into());
    }
    Some(StateId::Custom(index))
}
