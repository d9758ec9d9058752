//! The built-in states, and the one place that dispatches to them.

mod cover;
mod dead;
mod fight;
mod flee;
mod follow;
mod idle;
mod investigate;
mod march;
mod ordered;
mod panic;
mod patrol;
mod returning;
mod stagger;
mod wander;

use super::scripts::Scripts;
use super::state::State;
use crate::config::StateId;
use serde::{Deserialize, Serialize};

/// Each row is a `StateId` and its type. The names and the fields of the `saved` ones are part of the saved format.
/// The `passing` ones are saved as momentum, and the `plain` ones hold nothing from one tick to the next.
macro_rules! states {
    (
        saved { $($saved:ident: $saved_type:ty,)* }
        passing { $($passing:ident: $passing_type:ty,)* }
        plain { $($plain:ident: $plain_type:ty,)* }
    ) => {
        states!(@all $($saved: $saved_type,)* $($passing: $passing_type,)* $($plain: $plain_type,)*);
        states!(@kept SavedTimers, save, load, $($saved: $saved_type,)*);
        states!(@kept StateMomentum, momentum, regain, $($passing: $passing_type,)*);
    };
    (@all $($id:ident: $type:ty,)*) => {
        pub(crate) enum ActiveState {
            $($id($type),)*
            Scripted(ordered::HostState),
        }

        impl ActiveState {
            pub fn enter(id: StateId, scripts: &Scripts) -> Self {
                match id {
                    _ if id != StateId::Dead && scripts.replaces(id) => Self::Scripted(ordered::HostState(id)),
                    StateId::Custom(_) => Self::Scripted(ordered::HostState(id)),
                    $(StateId::$id => Self::$id(Default::default()),)*
                }
            }

            #[inline]
            pub fn id(&self) -> StateId {
                match self {
                    $(Self::$id(_) => StateId::$id,)*
                    Self::Scripted(state) => state.0,
                }
            }

            #[inline]
            pub fn get(&mut self) -> &mut dyn State {
                match self {
                    $(Self::$id(state) => state,)*
                    Self::Scripted(state) => state,
                }
            }
        }
    };
    (@kept $copy:ident, $write:ident, $read:ident, $($id:ident: $type:ty,)*) => {
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum $copy {
            $($id($type),)*
        }

        impl ActiveState {
            pub fn $write(&self) -> Option<$copy> {
                match self {
                    $(Self::$id(state) => Some($copy::$id(state.clone())),)*
                    _ => None,
                }
            }

            /// The copy of another state is ignored.
            pub fn $read(&mut self, copy: $copy) {
                match (self, copy) {
                    $((Self::$id(state), $copy::$id(kept)) => *state = kept,)*
                    _ => {}
                }
            }
        }
    };
}

// The large ones are boxed, so that a crowd that never enters them stays small.
states! {
    saved {
        Idle: idle::Idle,
        Wander: wander::Wander,
        Patrol: patrol::Patrol,
        Investigate: Box<investigate::Investigate>,
        Dead: crate::rules::corpse::Corpse,
    }
    passing {
        Flee: Box<flee::FleeState>,
        Cover: cover::Cover,
        Follow: Box<follow::Follow>,
    }
    plain {
        Pursuit: fight::Pursuit,
        Attack: fight::Attacking,
        Returning: returning::Returning,
        Stagger: stagger::Stagger,
        Ordered: ordered::Ordered,
    }
}
