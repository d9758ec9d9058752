use super::volume_box;
use crate::resources::values::{Kind, UpTo};
use crate::runtime;
use crate::space::d3;
use crate::space::d3::navigation::volumes::{self, Volume};
use crate::space::d3::{is_place, to_core};
use crate::support::convert::{PLACE_RULE, widen};
use crate::support::report;
use enemy_ai_core::world::nav::NavWorld;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::rc::Rc;

/// A box that enemies go round, or that costs more to cross.
///
/// It works at once, with no new bake, and may be moved, resized and switched in play. Use it for
/// fire, a force field, a building that the player places, or mud.
///
/// ```gdscript
/// func flood(cellar: AINavVolume) -> void:
///     cellar.blocked = false
///     cellar.travel_cost = 5.0
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AINavVolume {
    /// The size of the box, in metres. It is centred on the node, and turns and scales with it.
    #[export]
    #[var(get, set)]
    size: PhantomVar<Vector3>,
    /// Nobody enters it, and whoever is inside walks out.
    #[export]
    #[var(get = is_blocked, set)]
    blocked: PhantomVar<bool>,
    /// When it is not `blocked`, a metre inside counts as this many. Below 1, enemies prefer it.
    #[export(range = (0.0, 20.0, 0.01, or_greater))]
    #[var(get, set)]
    travel_cost: PhantomVar<f64>,
    #[init(val = Volume::area(Vector3::splat(2.0 * d3::USUAL_UNITS)))]
    volume: Rc<Volume>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AINavVolume {
    fn on_notification(&mut self, what: Node3DNotification) {
        volume_box::notify(&self.volume, || self.base().clone(), what);
    }
}

#[godot_api]
impl AINavVolume {
    /// Whether there would be no way from one global position to the other, if it were `blocked` where it is now. Ask
    /// before a player builds a wall; it is cheap enough for every frame. It is for walkers on the first navigation
    /// layer, who open doors and do not jump. It is `true` while there is no navmesh.
    #[func]
    fn would_block(&self, from: Vector3, to: Vector3) -> bool {
        let (node, rule) = (d3::spatial(self.to_gd()), format!("{PLACE_RULE}, while it is in the tree"));
        let ask = || {
            let outline = volumes::outline_of(self.base().get_global_transform(), self.get_size())?;
            let ask = |nav: &mut NavWorld, access| nav.would_block(&outline, [from, to].map(to_core), access);
            runtime::with_world(node.world()?, |context| context.ask_map(None, [from, to].map(to_core), ask))?
        };
        let is_valid = is_place(from) && is_place(to) && node.is_inside_tree();
        !report::accepts(node.instance_id(), "would_block", is_valid, &rule) || ask().unwrap_or(true)
    }

    #[func]
    fn get_size(&self) -> Vector3 {
        self.volume.size.get()
    }

    #[func]
    fn set_size(&self, size: Vector3) {
        volume_box::set_size(&self.volume, self.base().instance_id(), size);
    }

    #[func]
    fn is_blocked(&self) -> bool {
        self.volume.is_blocked.get()
    }

    #[func]
    fn set_blocked(&self, blocked: bool) {
        self.volume.is_blocked.set(blocked);
    }

    #[func]
    fn get_travel_cost(&self) -> f64 {
        widen(self.volume.travel_cost.get())
    }

    #[func]
    fn set_travel_cost(&self, travel_cost: f64) {
        let checked = <UpTo<1_000_000> as Kind<f32, f64>>::store(&travel_cost);
        if let Some(travel_cost) =
            report::checked(self.base().instance_id(), "travel_cost", &travel_cost, checked)
        {
            self.volume.travel_cost.set(travel_cost);
        }
    }
}
