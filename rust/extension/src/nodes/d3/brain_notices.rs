//! The notifications that a brain acts on.

use crate::enemy::register::Notice;
use godot::classes::notify::Node3DNotification;

pub(super) fn notice_of(what: Node3DNotification) -> Option<Notice> {
    use Node3DNotification::*;
    match what {
        ENTER_WORLD => Some(Notice::EnteredWorld),
        EXIT_WORLD => Some(Notice::LeftWorld),
        PAUSED | UNPAUSED | DISABLED | ENABLED => Some(Notice::ProcessingChanged),
        PREDELETE => Some(Notice::AboutToBeFreed),
        _ => None,
    }
}
