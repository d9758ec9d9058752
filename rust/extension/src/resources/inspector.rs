//! How properties are shown.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};

/// A hidden property keeps its value, and is still saved.
pub fn present(property: &mut PropertyInfo, is_hidden: impl FnOnce(&str) -> bool) {
    if !crate::support::scene::in_editor() {
        return;
    }
    if property.hint_info.hint == PropertyHint::ENUM && !property.hint_info.hint_string.contains(" ") {
        let choices = property.hint_info.hint_string.split(",");
        let spaced: Vec<_> =
            choices.as_slice().iter().map(|choice| choice.capitalize().to_string()).collect();
        property.hint_info.hint_string = GString::from(&spaced.join(","));
    }
    if property.usage.is_set(PropertyUsageFlags::EDITOR) && is_hidden(&property.property_name.to_string()) {
        property.usage = PropertyUsageFlags::STORAGE;
    }
}
