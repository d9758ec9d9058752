use crate::nodes::fixture_state::{self, FixtureState, Stateful};
use crate::nodes::{checks, siblings};
use crate::resources::values::Share;
use crate::runtime::fixtures::{self, Fixture};
use crate::space::World;
use crate::space::d3::{self, AreaParts};
use crate::support::scene;
use crate::{network, runtime};
use enemy_ai_core::rules::damage::AreaPart;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

/// A shadow or a bush: whoever is inside is harder to see.
///
/// Give it a `CollisionShape3D`. Its layers and its mask do not matter. It hides corpses too. Where areas overlap, the darkest
/// counts.
///
/// ```gdscript
/// func switch_lamp(lamp: OmniLight3D, shadow: AIVisibilityArea) -> void:
// 2D: /// func switch_lamp(lamp: PointLight2D, shadow: AIVisibilityArea2D) -> void:
///     lamp.visible = not lamp.visible
///     shadow.visibility = 1.0 if lamp.visible else 0.3
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct AIVisibilityArea {
    /// From 0 to 1. It scales the ranges at which enemies notice and keep someone inside, and how fast their suspicion builds.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.3)]
    visibility: f64,
    /// What its world has last been told.
    furnished: Option<(World, f64, Vec<AreaPart>)>,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for AIVisibilityArea {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification::*;
        match what {
            ENTER_WORLD | EXIT_WORLD | TRANSFORM_CHANGED | CHILD_ORDER_CHANGED | READY
                if scene::in_editor() => {}
            ENTER_WORLD => {
                fixture_state::enter(self.base().instance_id());
                fixtures::poll(self.base().instance_id(), true);
            }
            EXIT_WORLD => {
                let id = self.base().instance_id();
                network::withdraw(id);
                fixtures::poll(id, false);
                self.furnished = None;
                runtime::for_each_world(move |context| {
                    context.sim.borrow_mut().scenery.shades.set(id.to_i64() as u64, 1.0, Vec::new())
                });
            }
            TRANSFORM_CHANGED | CHILD_ORDER_CHANGED => fixtures::mark_changed(self.base().instance_id()),
            READY => siblings::when_complete(self.to_gd(), |this, _| {
                checks::warn_in_play(this.instance_id(), &this.bind().check_setup())
            }),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIVisibilityArea {
    #[func]
    fn set_visibility(&mut self, visibility: f64) {
        self.visibility = checks::number::<Share>(self.base().instance_id(), "visibility", visibility)
            .unwrap_or(self.visibility);
        self.furnished.is_some().then(|| fixtures::mark_changed(self.base().instance_id()));
    }

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        checks::pack(checks::list([(
            !AreaParts::has_any(&self.to_gd().upcast::<Node>()),
            "It hides nobody, because it has no shape. Add a CollisionShape3D with a shape.",
        )]))
    }
}

#[godot_dyn]
impl Fixture for AIVisibilityArea {
    fn furnish(&mut self) {
        let node = d3::spatial(self.to_gd());
        let Some(world) = node.is_in_tree().then(|| node.world()).flatten() else { return };
        let now = (world, self.visibility, AreaParts::under(&node).read().flatten().collect::<Vec<_>>());
        if self.furnished.as_ref() != Some(&now) {
            let id = node.instance_id().to_i64() as u64;
            runtime::with_world(world, |context| {
                context.sim.borrow_mut().scenery.shades.set(id, now.1 as f32, now.2.clone())
            })
            .inspect(|_| self.furnished = Some(now));
        }
    }
}

#[godot_dyn]
impl Stateful for AIVisibilityArea {
    fn state(&self) -> FixtureState {
        FixtureState::Shade { visibility: self.visibility }
    }

    fn restorer(&self) -> fn(Gd<Node>, FixtureState) -> Option<()> {
        |node, state| {
            let FixtureState::Shade { visibility } = state else { return None };
            node.cast::<Self>().bind_mut().set_visibility(visibility);
            Some(())
        }
    }
}
