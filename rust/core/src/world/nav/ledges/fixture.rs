//! What the ledges depend on, beside the plan of the level.

use super::square::Stop;
use crate::world::nav::plan::Rect;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FixtureKind {
    Wall,
    /// A shut door that it can deal with.
    Doorway,
    /// The bounds are the top of the lift there.
    Stop(Stop),
    /// The piece of the plan that has this id is a lift now, and does not count.
    Lift,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fixture {
    /// That of its node or its obstacle, and a number that tells it from the others of that.
    pub id: (u64, u32),
    pub bounds: Rect,
    pub kind: FixtureKind,
}

/// The bounds of those that only one of two lists has. Both are in the order of their ids.
pub(super) fn differences<'a>(old: &'a [Fixture], new: &'a [Fixture]) -> impl Iterator<Item = Rect> + 'a {
    let lacks = |list: &[Fixture], fixture: &Fixture| {
        list.binary_search_by_key(&fixture.id, |it| it.id).ok().is_none_or(|place| list[place] != *fixture)
    };
    let pairs = [(old, new), (new, old)].into_iter().filter(move |_| old != new);
    pairs.flat_map(move |(all, others)| all.iter().filter(move |it| lacks(others, it))).map(|it| it.bounds)
}
