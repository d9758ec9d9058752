//! What to pass to a game's own damage method, judged by the types and names of its parameters.

use crate::base::words::{is_among, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterType {
    Number,
    Node,
    Vector,
    Untyped,
    Other,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterType,
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    Amount,
    Source,
    /// Where the victim was hit.
    Point,
    SourcePosition,
    Direction,
    Normal,
    /// The knockback, or the direction if there is none.
    Push,
    /// Zero, or whatever else its type starts as.
    Blank,
}

const AMOUNT: &str = "amount damage dmg value hp health points";
const SOURCE: &str = "source attacker from by dealer instigator who origin sender shooter enemy";
const POINT: &str = "point position pos location at where";
const PUSH: &str = "knockback knock push force impulse velocity";

/// The list ends early where defaults remain.
pub fn damage_arguments(parameters: &[Parameter]) -> Vec<Argument> {
    use {Argument::*, ParameterType::*};
    let by_name = |parameter: &Parameter| {
        let words = words(&parameter.name);
        let says = |list| words.iter().any(|word| is_among(word, list));
        match parameter.kind {
            Number if says(PUSH) || says("type kind id") => Some(Blank),
            Vector | Untyped if says("direction dir") => Some(Direction),
            Vector | Untyped if says("normal") => Some(Normal),
            Vector | Untyped if says(PUSH) => Some(Push),
            Vector | Untyped if says(POINT) => Some(if says(SOURCE) { SourcePosition } else { Point }),
            Vector if says(SOURCE) => Some(SourcePosition),
            Untyped if says(SOURCE) => Some(Source),
            Number | Untyped if says(AMOUNT) => Some(Amount),
            _ => None,
        }
    };
    let mut taken: Vec<Argument> = parameters.iter().filter_map(by_name).collect();
    let mut arguments = Vec::new();
    for parameter in parameters {
        let by_type: &[Argument] = match parameter.kind {
            Number => &[Amount],
            Node => &[Source],
            Vector => &[Point, Direction],
            Untyped => &[Amount, Source],
            Other => &[],
        };
        let unused = || by_type.iter().copied().find(|argument| !taken.contains(argument));
        let argument = by_name(parameter).or_else(unused).filter(|found| !arguments.contains(found));
        let argument = argument.unwrap_or(Blank);
        if parameter.is_optional && argument == Blank {
            break;
        }
        taken.push(argument);
        arguments.push(argument);
    }
    arguments
}

#[cfg(test)]
mod tests {
    use super::Argument::*;
    use super::*;

    /// Written as in GDScript.
    fn filled(signature: &str) -> Vec<Argument> {
        let parameter = |text: &str| {
            let (name, kind) = text.trim_end_matches('=').split_once(": ").unwrap_or((text, ""));
            let kind = match kind {
                "float" => ParameterType::Number,
                "Node" => ParameterType::Node,
                "Vector3" => ParameterType::Vector,
                "" => ParameterType::Untyped,
                _ => ParameterType::Other,
            };
            Parameter { name: name.into(), kind, is_optional: text.ends_with('=') }
        };
        damage_arguments(&signature.split(", ").map(parameter).collect::<Vec<_>>())
    }

    #[test]
    fn types_decide_where_names_say_nothing() {
        let arguments = filled("a: Vector3, b: Node, c: float, d: Vector3, e: bool, f: float");
        assert_eq!(arguments, [Point, Source, Amount, Direction, Blank, Blank]);
        assert_eq!(filled("a, b, c"), [Amount, Source, Blank]);
    }

    #[test]
    fn names_decide_between_parameters_of_one_type() {
        assert_eq!(filled("_impact_point: Vector3, force: Vector3"), [Point, Push]);
        assert_eq!(filled("hitDir: Vector3, x: Vector3"), [Direction, Point]);
        assert_eq!(filled("attacker, hit_points, from_pos"), [Source, Amount, SourcePosition]);
        assert_eq!(filled("stun: float, damage: float"), [Blank, Amount]);
    }

    #[test]
    fn a_default_that_we_cannot_better_is_kept() {
        assert_eq!(filled("amount: float, critical: bool=, source: Node="), [Amount]);

        assert_eq!(filled("amount: float, knockback: Vector3="), [Amount, Push]);
    }
}
