//! The dictionary of `resistances`, which a script may also edit in place.

use super::table::Table;
use super::values::{Amount, Kind, Plain};
use enemy_ai_core::config::Resistances;
use godot::prelude::*;

const RULE: &str = "a dictionary from names of damage types to numbers of 0 or more";

pub type ResistanceTable = Table<f64>;

#[derive(Clone, Default)]
pub struct ResistanceList(Dictionary<StringName, f64>);

impl ResistanceList {
    fn rows(&self) -> impl Iterator<Item = (String, Option<f32>)> {
        let rows = (!self.0.is_empty()).then(|| self.0.iter_shared()).into_iter().flatten();
        rows.map(|(name, value)| (name.to_string(), Amount::store(&value).ok()))
    }

    pub fn read(&self) -> Resistances {
        Resistances(self.rows().filter_map(|(name, value)| Some((name, value?))).collect())
    }

    /// Changes with any edit.
    pub(super) fn fingerprint(&self) -> u32 {
        if self.0.is_empty() { 0 } else { self.0.hash_u32() }
    }

    pub fn mistake(&self) -> Option<String> {
        let (name, _) = self.rows().find(|row| row.1.is_none())?;
        Some(format!("its resistance to \"{name}\" is ignored. Make it a number of 0 or more."))
    }
}

impl Kind<ResistanceList, ResistanceTable> for Plain {
    fn show(stored: &ResistanceList) -> ResistanceTable {
        Table::of(&stored.0)
    }

    fn store(shown: &ResistanceTable) -> Result<ResistanceList, String> {
        Some(ResistanceList(shown.typed(RULE)?))
            .filter(|list| list.mistake().is_none())
            .ok_or_else(|| RULE.into())
    }
}
