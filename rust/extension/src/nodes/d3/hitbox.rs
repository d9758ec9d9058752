use super::enemy_fsm::EnemyFSM;
use crate::nodes::checks;
use crate::space::d3::hitbox;
use crate::support::scene;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

/// The area that an enemy's swing makes live.
///
/// Put it anywhere under the enemy's body, on a weapon for instance, and give it a collision
// 2D: /// Put it under the enemy's brain, which turns it, and give it a collision
/// shape. The enemy then hits the targets that it touches, each once a swing, and no longer hits
/// by range. Its `collision_mask` must include the targets' layer.
///
/// ```gdscript
/// func show_trail(hitbox: AIHitbox, trail: Node3D) -> void:
///     trail.visible = hitbox.is_live()
/// ```
#[derive(GodotClass)]
#[class(tool, base = Area3D)]
pub struct AIHitbox {
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for AIHitbox {
    fn init(base: Base<Area3D>) -> Self {
        hitbox::set_live(&mut base.to_init_gd(), false);
        Self { base }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIHitbox {
    /// Whether a swing is making it live now.
    #[func]
    fn is_live(&self) -> bool {
        self.base().is_monitoring()
    }

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        let mut ancestry = scene::ancestry(self.to_gd()).skip(1);
        // A weapon's own scene has no body yet.
        let is_on_a_body = ancestry.clone().any(|node| node.is_class("PhysicsBody3D"));
        let has_brain = ancestry.any(|node| scene::children::<EnemyFSM>(&node).next().is_some());
        checks::pack(checks::list([
            (
                is_on_a_body && !has_brain,
                "Its body has no EnemyFSM, so it is never live. Add one to the body.",
            ),
            (
                self.base().get_collision_mask() == 0,
                "It can touch nothing. Add your targets' layer to its collision_mask.",
            ),
        ]))
    }
}
