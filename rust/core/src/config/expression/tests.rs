use super::*;
use crate::base::symbol::Symbol;
use crate::config::{Fact, FactValue, Facts};
use proptest::prelude::*;

/// Its health is 0.25, and the other built-in facts are 0.
struct Known(Facts);

impl FactReader for Known {
    fn number(&mut self, fact: Fact) -> f64 {
        match fact {
            Fact::Own(name) => self.own(name).map_or(f64::NAN, FactValue::number),
            _ => f64::from(fact == Fact::Health) * 0.25,
        }
    }

    fn own(&self, name: Symbol) -> Option<&FactValue> {
        self.0.get(name)
    }
}

fn known() -> Known {
    let mut facts = Facts::default();
    let text = FactValue::Text("rain or (snow)".into());
    for (name, value) in
        [("hour", FactValue::Number(7.0)), ("weather", text), ("nöte", FactValue::YesOrNo(true))]
    {
        facts.set(Symbol::plain(name).unwrap(), Some(value));
    }
    Known(facts)
}

fn holds(text: &str) -> bool {
    Expression::parse(text).unwrap().unwrap().holds(&mut known())
}

#[test]
fn it_reads_as_gdscript_would() {
    let true_ones = [
        "health < 0.3 and hour > 5",
        "not health > .3",
        "true or false and false",
        "1 + 2 * 3 == hour && -hour < 0",
        "hour - 2 - 1 == 4",
        "(hour + 20) % 24 == 3",
        "!has_target || has_target",
        "weather == 'rain or (snow)' and weather != &\"sun\"",
        "\u{a0}Health<0.3 AND\r\n NOT(HasTarget)\t",
        "nöte",
        "has_target == false and 6 < hour <= 7 < 8",
    ];
    true_ones.into_iter().for_each(|text| assert!(holds(text), "{text}"));
    ["not true or false", "8 < hour < 20", "1 < hour < 5", "weather == \"rain\"", "0 / 0"]
        .into_iter()
        .for_each(|text| assert!(!holds(text), "{text}"));
}

#[test]
fn a_fact_with_no_value_is_not_true_and_compares_with_nothing() {
    let answers = ["orbit", "orbit < 1", "orbit >= 0", "orbit == 0", "not orbit", "orbit != 3"].map(holds);
    assert_eq!(answers, [false, false, false, false, true, true]);
}

#[test]
fn a_mistake_is_told_with_its_place() {
    let mistakes = [
        ("health = 1", 8, "=="),
        ("health <", 9, "ends"),
        ("(hour > 1", 10, "not closed"),
        ("hour > 22 or < 6", 14, "Name the fact"),
        ("health < 0,3", 11, "0.5"),
        ("nöte and health < 30", 10, "share"),
        ("OS.execute('rm')", 3, "facts only"),
        ("hour > randf()", 13, "facts only"),
        ("$Player", 1, "facts only"),
        ("hour + 'x'", 8, "text"),
        ("1 < hour + 1 < 5", 1, "Join"),
        ("hour hour", 6, "not understood"),
    ];
    for (text, column, part) in mistakes {
        let error = Expression::parse(text).unwrap_err();
        assert!(error.column == column && error.problem.contains(part), "{text}: {error:?}");
    }
}

#[test]
fn one_over_a_limit_is_refused_and_one_at_it_is_not() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert!(holds(&nested(16)) && holds(&format!("{}0", "!".repeat(255))));
    assert_eq!(Expression::parse(&nested(17)).unwrap_err().column, 17);
    assert_eq!(Expression::parse(&"1".repeat(257)).unwrap_err().column, 257);
    assert_eq!(Expression::parse(" "), Ok(None));
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases())]

    #[test]
    fn any_text_is_parsed_or_refused_at_a_place_within_it(text in "(hour|not |and|ö|[ ()<>=!&|'\"0-9.%*/+-]){0,24}") {
        match Expression::parse(&text) {
            Ok(parsed) => drop(parsed.map(|it| (it.holds(&mut known()), it.facts()))),
            Err(error) => prop_assert!((1..=text.chars().count() + 1).contains(&error.column)),
        }
    }

    #[test]
    fn arithmetic_and_logic_agree_with_rust([a, b, c, d] in prop::array::uniform4(-9..10)) {
        let text = format!("{a} + {b} * {c} > {d} - hour or not {a} <= {b} and {c} != {d}");
        prop_assert_eq!(holds(&text), a + b * c > d - 7 || a > b && c != d);
    }
}
