//! The built-in states, and the one place that dispatches to them.

mod cover;
mod dead;
mod fight;
mod flee;
mod follow;
mod idle;
mod investigate;
mod ordered;
mod patrol;
mod returning;
mod stagger;
mod wander;

use super::scripts::Scripts;
use super::state::State;
use crate::rules::transitions::StateId;
use serde::{Deserialize, Serialize};

/// Each row is a `StateId` and its type. The names of the saved ones are part of the saved format.
macro_rules! states {
    (saved { $($saved:ident: $saved_type:ty,)* } unsaved { $($unsaved:ident: $unsaved_type:ty,)* }) => {
        pub(crate) enum ActiveState {
            $($saved($saved_type),)*
            $($unsaved($unsaved_type),)*
            Scripted(ordered::HostState),
        }

        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum SavedTimers {
            $($saved($saved_type),)*
        }

        impl ActiveState {
            pub fn enter(id: StateId, scripts: &Scripts) -> Self {
                match id {
                    _ if id != StateId::Dead && scripts.replaces(id) => Self::Scripted(ordered::HostState(id)),
                    StateId::Custom(_) => Self::Scripted(ordered::HostState(id)),
                    $(StateId::$saved => Self::$saved(Default::default()),)*
                    $(StateId::$unsaved => Self::$unsaved(Default::default()),)*
                }
            }

            #[inline]
            pub fn id(&self) -> StateId {
                match self {
                    $(Self::$saved(_) => StateId::$saved,)*
                    $(Self::$unsaved(_) => StateId::$unsaved,)*
                    Self::Scripted(state) => state.0,
                }
            }

            #[inline]
            pub fn get(&mut self) -> &mut dyn State {
                match self {
                    $(Self::$saved(state) => state,)*
                    $(Self::$unsaved(state) => state,)*
                    Self::Scripted(state) => state,
                }
            }

            pub fn save(&self) -> Option<SavedTimers> {
                match self {
                    $(Self::$saved(state) => Some(SavedTimers::$saved(state.clone())),)*
                    _ => None,
                }
            }

            /// The timers of another state are ignored.
            pub fn load(&mut self, timers: SavedTimers) {
                match (self, timers) {
                    $((Self::$saved(state), SavedTimers::$saved(saved)) => *state = saved,)*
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
    unsaved {
        Pursuit: fight::Pursuit,
        Attack: fight::Attacking,
        Returning: returning::Returning,
        Stagger: stagger::Stagger,
        Flee: Box<flee::FleeState>,
        Ordered: ordered::Ordered,
        Cover: cover::Cover,
        Follow: Box<follow::Follow>,
    }
}
