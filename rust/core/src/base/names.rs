//! Actors in a save. Their ids last only as long as the game runs, so a save numbers them, and lists the host's
//! name for each number. The members of a horde share one name.

use super::ids::{ActorId, EnemyId, HordeId};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// From ids to a save's numbers, or back. One who has no name, or is not found, becomes [`NOBODY`].
pub type Rename<'a> = &'a dyn Fn(ActorId) -> ActorId;

pub const NOBODY: ActorId = ActorId(0);
/// Stands for its whole horde, since no member has this id.
const NO_MEMBER: EnemyId = EnemyId(0);

pub struct Numbering<'a> {
    name_of: &'a dyn Fn(ActorId) -> Option<String>,
    names: RefCell<Vec<String>>,
    places: RefCell<FxHashMap<ActorId, Option<u32>>>,
}

impl<'a> Numbering<'a> {
    pub fn new(name_of: &'a dyn Fn(ActorId) -> Option<String>) -> Self {
        Self { name_of, names: RefCell::default(), places: RefCell::default() }
    }

    pub fn number(&self, id: ActorId) -> ActorId {
        let member = HordeId::of(id);
        let named = member.map_or(id, |(horde, _)| horde.actor(NO_MEMBER));
        let place = *self.places.borrow_mut().entry(named).or_insert_with(|| {
            let name = (self.name_of)(named)?;
            self.names.borrow_mut().push(name);
            Some(self.names.borrow().len() as u32 - 1)
        });
        match (place, member) {
            (Some(place), Some((_, enemy))) => HordeId(place).actor(enemy),
            (Some(place), None) => ActorId(u64::from(place) + 1),
            (None, _) => NOBODY,
        }
    }

    pub fn into_names(self) -> Vec<String> {
        self.names.into_inner()
    }
}

/// Whom each name of a save leads to now.
pub struct Found(Vec<Option<ActorId>>);

impl Found {
    pub fn new(names: &[String], find: &dyn Fn(&str) -> Option<ActorId>) -> Self {
        Self(names.iter().map(|name| find(name)).collect())
    }

    pub fn at(&self, place: usize) -> Option<ActorId> {
        *self.0.get(place)?
    }

    pub fn actor(&self, number: ActorId) -> ActorId {
        let found = match HordeId::of(number) {
            Some((place, enemy)) => {
                self.at(place.0 as usize).and_then(HordeId::of).map(|it| it.0.actor(enemy))
            }
            None => number.0.checked_sub(1).and_then(|place| self.at(place as usize)),
        };
        found.unwrap_or(NOBODY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn actors_come_back_under_their_new_ids_and_a_horde_takes_one_name() {
        let member = |horde, id| HordeId(horde).actor(EnemyId(id));
        let name_of =
            |id| (id != ActorId(9)).then(|| if id == ActorId(5) { "hero" } else { "pack" }.to_string());
        let numbering = Numbering::new(&name_of);
        let numbers = [member(3, 7), ActorId(5), ActorId(9), member(3, 8)].map(|id| numbering.number(id));
        let names = numbering.into_names();
        let found = Found::new(&names, &|name| Some(if name == "hero" { ActorId(50) } else { member(4, 0) }));
        assert_eq!(names, ["pack", "hero"]);
        assert_eq!(numbers.map(|it| found.actor(it)), [member(4, 7), ActorId(50), NOBODY, member(4, 8)]);
    }
}
