//! Says what is wrong with a condition, and where.

use enemy_ai_core::config::{Expression, Fact, Facts};
use std::sync::Arc;

/// Of a text that is too long, a message shows this many characters.
const MOST_SHOWN: usize = 260;

/// The one of `known` that was probably meant.
pub(super) fn near_miss<Name: AsRef<str>>(name: &str, known: impl Iterator<Item = Name>) -> Option<String> {
    let most_slips = name.len() / 8 + usize::from(name.len() > 3);
    let scored = known.map(|known| (strsim::osa_distance(name, known.as_ref()), known.as_ref().to_string()));
    scored.filter(|(slips, _)| (1..=most_slips).contains(slips)).min().map(|found| found.1)
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.chars().take(MOST_SHOWN).collect::<String>())
}

/// The error is a clause, which follows "because".
pub fn parse(text: &str) -> Result<Option<Expression>, String> {
    Expression::parse(text).map_err(|error| {
        format!("its condition {} is wrong at character {}: {}.", quoted(text), error.column, error.problem)
    })
}

/// A clause about the first fact that nothing has set. Until the game `has_settled`, that is only one which looks mistyped.
pub fn unknown_fact(condition: &Expression, has_settled: bool) -> Option<String> {
    let complain = |(fact, column): (Fact, usize)| {
        let Fact::Own(symbol) = fact else { return None };
        let declared = || Facts::read_declared(|all| all.iter().map(|name| name.name()).collect::<Vec<_>>());
        Facts::read_declared(|all| !all.contains(&symbol)).then_some(())?;
        let built_in = Fact::BUILT_IN.iter().map(|known| Arc::from(known.1));
        let (name, text) = (symbol.name(), quoted(&condition.text));
        // The game's own come and go, and a message that changed with them would be said twice.
        let fix = match near_miss(&name, built_in)
            .or_else(|| near_miss(&name, declared().into_iter().filter(|_| has_settled)))
        {
            Some(meant) => format!("Write \"{meant}\", if you meant that."),
            None if has_settled => "Correct the name, or give it a first value with set_fact().".into(),
            None => return None,
        };
        Some(format!(
            "reads the fact \"{name}\" at character {column} of {text}, and nothing has set that. {fix}"
        ))
    };
    condition.facts().into_iter().find_map(complain)
}
