//! A view's hold on one body and the nodes under it.

use super::hitboxes::Hitboxes;
use super::navigator::Navigator;
use crate::resources::EditWatch;
use crate::space::{DebugLines, MapKey, Mover, Spatial};
use crate::support::convert::actor_id;
use enemy_ai_core::base::body::Body;
use enemy_ai_core::config::CorpseRemoval;

use godot::prelude::*;

/// What every tick reads comes first, since a crowd is limited by the memory that it touches.
#[repr(C)]
pub struct Rig {
    pub body_id: InstanceId,
    /// Of its own profile, and of that of a `FleeBrain` beside it.
    pub profile_watches: [Option<EditWatch>; 2],
    pub layers: u32,
    pub sync_in: f32,
    /// For how long it has run in this life, in seconds.
    pub age: f32,
    pub can_process: bool,
    pub glides: bool,
    /// It glides only because its ground has no collision.
    pub hovers: bool,
    pub game_moves: bool,
    pub game_turns: bool,
    /// It is under the body of another agent, as a turret is.
    pub is_carried: bool,
    pub corpse_removal: CorpseRemoval,
    /// Something waits for the next follow-up.
    pub has_work: bool,
    pub lacks_children: bool,
    pub wants_drawing: bool,
    pub drawing: Option<Box<dyn DebugLines>>,
    /// In a network game, its brain and that one's multiplayer authority.
    pub authority: Option<Box<(Gd<Node>, i32)>>,
    pub mover: Box<dyn Mover>,
    /// Most of a crowd has none.
    pub hitboxes: Option<Box<Hitboxes>>,
    pub navigator: Option<Navigator>,
    pub map: MapKey,
    pub syncs_done: u32,
    pub body_node: Spatial,
}

impl Rig {
    pub fn new(body: Spatial) -> Self {
        Self {
            body_id: body.instance_id(),
            profile_watches: [None, None],
            layers: 1,
            sync_in: 0.0,
            age: 0.0,
            can_process: true,
            glides: false,
            hovers: false,
            game_moves: false,
            game_turns: false,
            is_carried: false,
            corpse_removal: CorpseRemoval::Keep,
            has_work: false,
            lacks_children: false,
            wants_drawing: false,
            drawing: None,
            authority: None,
            mover: body.space().mover(&body),
            hitboxes: None,
            navigator: None,
            map: MapKey { map: Rid::Invalid, traveller: None },
            syncs_done: 0,
            body_node: body,
        }
    }

    /// As the mover last read or placed it.
    #[inline]
    pub fn body(&self) -> Body {
        let (origin, yaw) = self.mover.pose();
        Body {
            id: actor_id(self.body_id),
            origin,
            yaw,
            shape: self.mover.shape(),
            layers: self.layers,
            glides: self.glides,
            is_game_driven: self.game_moves,
            has_hitbox: self.has_hitbox(),
            health: 1.0,
        }
    }

    #[inline]
    pub fn has_hitbox(&self) -> bool {
        self.hitboxes.as_ref().is_some_and(|hitboxes| hitboxes.exist())
    }

    pub fn restore(&mut self) {
        if self.body_node.is_instance_valid() {
            self.mover.restore();
        }
        self.hitboxes.iter_mut().for_each(|hitboxes| hitboxes.set_live(false));
        (self.syncs_done, self.age, self.hovers) = (0, 0.0, false);
        self.navigator.iter_mut().for_each(|navigator| navigator.trip = None);
    }
}
