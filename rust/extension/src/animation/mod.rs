//! Playing a body's animations.

mod aim;
mod blend_space;
mod blender;
mod catalogue;
mod clock;
mod corpse;
mod driver;
mod figure;
mod gaits;
mod joint;
mod lod;
mod measures;
mod one_shot;
mod overlays;
mod performer;
mod player;
mod pose_table;
mod problems;
mod ragdoll;
mod repertoire;
mod root_motion;
mod settings;
mod subject;
mod tree;
mod tree_map;
mod unplayable;

pub use joint::Joint;
pub use performer::Performer;
pub use pose_table::{PoseTable, rest_pose};
pub use problems::{NO_SUCH_CLIP, has_unused_moves, missing_clips};
pub use ragdoll::tame_bones;
pub use repertoire::Repertoire;
pub use settings::Settings;
pub use subject::{AttackCue, Situation, Subject};
pub use unplayable::NO_CLIPS;
