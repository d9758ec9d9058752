//! For setters that send signals.

use godot::obj::WithBaseField;
use godot::prelude::*;

/// A handler may free the node, which aborts the game if a setter has it bound. The engine calls
/// these setters with a handle. The second form only satisfies godot-rust's check of their type.
pub(super) trait Unbound<T: GodotClass> {
    fn handle(self) -> Gd<T>;
}

impl<T: GodotClass> Unbound<T> for Gd<T> {
    fn handle(self) -> Self {
        self
    }
}

impl<T: WithBaseField> Unbound<T> for &mut T {
    fn handle(self) -> Gd<T> {
        self.to_gd()
    }
}
