//! What a script can name in one version of the engine.

use super::{list, text};
use serde_json::Value;
use std::collections::HashMap;
use std::ops::RangeInclusive;

/// The class that holds the global functions, constants and enums, and the names of the classes.
pub const GLOBAL: &str = "@GlobalScope";

pub struct Member {
    /// Its type, or that of its result.
    pub kind: String,
    /// How many arguments a function takes.
    pub arguments: Option<RangeInclusive<usize>>,
}

#[derive(Default)]
pub struct Class {
    pub parent: String,
    pub members: HashMap<String, Member>,
}

pub struct Api {
    pub version: &'static str,
    pub classes: HashMap<String, Class>,
}

impl Api {
    pub fn read(version: &'static str, json: &Value) -> Self {
        let mut global = Class::default();
        global.add(list(json, "utility_functions").chain(list(json, "global_constants")));
        global.add_enums(list(json, "global_enums"));
        let mut classes = HashMap::new();
        for description in list(json, "classes").chain(list(json, "builtin_classes")) {
            let mut class = Class { parent: text(description, "inherits").into(), ..Class::default() };
            for members in ["methods", "properties", "members", "signals", "constants"] {
                class.add(list(description, members));
            }
            class.add_enums(list(description, "enums"));
            let name = text(description, "name");
            global.members.insert(name.into(), Member { kind: name.into(), arguments: None });
            classes.insert(name.into(), class);
        }
        classes.insert(GLOBAL.into(), global);
        Self { version, classes }
    }

    /// A member of the class or of one that it inherits.
    pub fn member(&self, class: &str, name: &str) -> Option<&Member> {
        std::iter::successors(self.classes.get(class), |class| self.classes.get(&class.parent))
            .find_map(|class| class.members.get(name))
    }
}

impl Class {
    fn add<'a>(&mut self, members: impl Iterator<Item = &'a Value>) {
        for member in members {
            let kinds =
                [text(&member["return_value"], "type"), text(member, "return_type"), text(member, "type")];
            let kind = kinds.concat();
            let kind = if kind.starts_with("typedarray::") { "Array".into() } else { kind };
            let arguments = member["is_vararg"].as_bool().map(|is_vararg| {
                let required =
                    list(member, "arguments").filter(|argument| argument["default_value"].is_null());
                required.count()..=if is_vararg { usize::MAX } else { list(member, "arguments").count() }
            });
            self.members.insert(text(member, "name").into(), Member { kind, arguments });
        }
    }

    fn add_enums<'a>(&mut self, enums: impl Iterator<Item = &'a Value>) {
        self.add(enums.flat_map(|enumeration| list(enumeration, "values").chain([enumeration])));
    }
}
