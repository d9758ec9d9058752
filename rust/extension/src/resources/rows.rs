//! Turns a profile's `AITransition`s into the core's rows, and says what is wrong with them.

use super::conditions::{self, near_miss, quoted};
use super::transition::TransitionText;
use enemy_ai_core::config::{Behaviour, EventName, Fact, StateId, TransitionRow};

/// A shorter name of a game's own is often one letter away from a built-in one.
const SHORTEST_CHECKED_EVENT: usize = 6;

fn title(number: u8) -> String {
    format!("transitions[{number}] of its profile")
}

/// The error is a message.
pub(super) fn compile(number: u8, text: &TransitionText) -> Result<TransitionRow, String> {
    let read = || {
        let state = |name: &String| {
            StateId::plain(name)
                .ok_or_else(|| format!("{} is no name of a state. Use 1 to 64 letters.", quoted(name)))
        };
        let (event, condition) = (text.event.trim(), conditions::parse(&text.condition)?);
        let to = match text.to.trim() {
            "" => return Err("it has no to_state. Set one, or remove the row.".into()),
            _ => state(&text.to)?,
        };
        if to == StateId::Ordered {
            return Err("only an order leads to \"ordered\". Lead to an AIState with steps.".into());
        }
        let too_long = || format!("{} is no name of an event. Use 1 to 64 letters.", quoted(event));
        let cause = [
            (!event.is_empty()).then(|| format!("on {event}")),
            condition.as_ref().map(|it| it.text.trim().into()),
        ];
        let cause = Some(cause.into_iter().flatten().collect::<Vec<String>>().join(", "))
            .filter(|cause| !cause.is_empty());
        Ok(TransitionRow {
            number,
            from: text
                .from
                .iter()
                .filter(|name| !name.trim().is_empty())
                .map(state)
                .collect::<Result<_, _>>()?,
            to,
            event: (!event.is_empty()).then(|| EventName::named(event).ok_or_else(too_long)).transpose()?,
            counts_allies: condition.as_ref().is_some_and(|it| it.reads(Fact::AlliesNear)),
            condition,
            cooldown: text.cooldown,
            reason: format!("transitions[{number}]: {}", cause.as_deref().unwrap_or("always")),
        })
    };
    read().map_err(|cause: String| format!("{} is ignored, because {cause}", title(number)))
}

/// What the rows of a profile may name.
pub struct Vocabulary<'a> {
    /// The game's own states, by their plain names. `None` if they are not known.
    pub states: Option<&'a [StateId]>,
    /// How to get another.
    pub advice: &'static str,
    /// The game has had its time to set its facts.
    pub has_settled: bool,
}

/// For a row that could be compiled.
pub(super) fn mistake(row: &TransitionRow, known: &Vocabulary) -> Option<String> {
    let unknown_state = || {
        let own = known.states?;
        let mut named =
            [("to_state", &row.to)].into_iter().chain(row.from.iter().map(|state| ("from_states", state)));
        let (property, state) =
            named.find(|(_, state)| matches!(state, StateId::Custom(_)) && !own.contains(state))?;
        let built_in = StateId::BUILT_IN.iter().map(|known| known.0);
        let all: Vec<_> = built_in
            .chain(own.iter().copied().filter(|it| matches!(it, StateId::Custom(_))))
            .map(StateId::name)
            .collect();
        Some(format!(
            "has \"{}\" in {property}, and there is no such state. {}, or use one of: {}.",
            state.name(),
            known.advice,
            all.join(", ")
        ))
    };
    let mistyped_event = || {
        let Some(EventName::Own(name)) = row.event else { return None };
        let name = Some(name.name()).filter(|name| name.len() >= SHORTEST_CHECKED_EVENT)?;
        let meant = near_miss(&name, EventName::BUILT_IN.iter().map(|known| known.1))?;
        Some(format!(
            "waits for the event \"{name}\", which is not built in. Write \"{meant}\", or a name that is less like that."
        ))
    };
    let unknown_fact = || conditions::unknown_fact(row.condition.as_ref()?, known.has_settled);
    unknown_state()
        .or_else(mistyped_event)
        .or_else(unknown_fact)
        .map(|clause| format!("{} {clause}", title(row.number)))
}

/// It is the same for both orders of the rows.
pub fn loop_message(behaviour: &Behaviour, rows: [u8; 2]) -> String {
    let describe = |number: u8| {
        let cause =
            behaviour.row(number).and_then(|row| row.reason.split_once(": ")).map_or("", |parts| parts.1);
        format!("transitions[{number}] ({})", quoted(cause))
    };
    let [first, second] = [rows[0].min(rows[1]), rows[0].max(rows[1])].map(describe);
    let other = if first == second { "a built-in transition".into() } else { second };
    format!(
        "{first} of its profile and {other} undo each other at once, so each is now taken only once a second. Make the conditions exclude each other, or set a cooldown."
    )
}
