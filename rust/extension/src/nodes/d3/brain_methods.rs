//! The methods that `EnemyFSM` and `FleeBrain` have in common.

/// Methods that can reach a game's scripts take `gd_self`, so that those can call back in.
macro_rules! brain_methods {
    ($class:ident) => {
        #[godot_dyn]
        impl crate::enemy::ViewNode for $class {
            fn view(&self) -> std::rc::Rc<crate::enemy::NodeView> {
                self.view.clone()
            }
        }

        #[godot_dyn]
        impl crate::support::registry::BrainNode for $class {
            fn faction(&self) -> Option<enemy_ai_core::base::ids::TargetGroupId> {
                self.view.profile().config.senses.faction
            }

            fn flies(&self) -> bool {
                self.view.profile().config.motion.flies()
            }

            fn rotates_body(&self) -> bool {
                self.view.setup().rotates_body
            }

            fn is_in_side_view(&self) -> bool {
                self.view.setup().is_in_side_view
            }
        }

        #[godot_api]
        impl INode3D for $class {
            fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
                if let Some(notice) = super::brain_notices::notice_of(what) {
                    crate::enemy::register::notify(&self.view, notice);
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.check_setup()
            }
        }

        #[godot_api(secondary)]
        impl $class {
            /// The current state, such as `&"idle"`.
            #[func]
            fn get_state(&self) -> StringName {
                crate::support::state_names::name(crate::enemy::queries::read(&self.view, |brain| {
                    brain.state()
                }))
            }

            /// The state before the current one.
            #[func]
            fn get_previous_state(&self) -> StringName {
                crate::support::state_names::name(crate::enemy::queries::read(&self.view, |brain| {
                    brain.previous_state()
                }))
            }

            /// Why it entered the current state, in words meant for people. Inside a
            /// `state_changed` handler, it is the reason for that change.
            #[func]
            fn get_state_reason(&self) -> GString {
                crate::enemy::queries::reason(&self.view)
            }

            /// Changes the state now. Changing to the current state does nothing, and `&"dead"`
            /// is final. A calm state drops the target, which may then be noticed again.
            /// `reason` is what `get_state_reason()` will return.
            #[func(gd_self)]
            fn change_state(this: Gd<Self>, state: StringName, #[opt(default = "")] reason: GString) {
                let view = this.bind().view.clone();
                crate::enemy::commands::change_state(&view, &state.to_string(), &reason.to_string());
            }

            /// Whom it is hunting or fleeing from, or `null`.
            #[func]
            fn get_current_target(&self) -> Option<Gd<Node3D>> {
                crate::enemy::queries::read(&self.view, |brain| brain.target())
                    .and_then(|target| crate::space::d3::cast(&crate::space::actor_node(target)?))
            }

            /// Whether it senses its current target now, and does not merely remember it.
            #[func]
            fn can_see_target(&self) -> bool {
                self.get_current_target().is_some()
                    && crate::enemy::queries::read(&self.view, |brain| brain.senses_target())
            }

            /// Where it is going, in global coordinates. At rest, that is the body's position.
            #[func]
            fn get_destination(&self) -> Vector3 {
                crate::space::d3::to_engine(crate::enemy::queries::destination(&self.view))
            }

            /// The setup mistakes that the editor would warn of, each with its fix.
            #[func]
            fn check_setup(&self) -> PackedStringArray {
                crate::nodes::checks::pack(crate::nodes::checks::of_brain(&self.to_gd().upcast(), &self.view))
            }

            /// The velocity that it wants in this tick. Only a flier's has a height. With `move_body` off,
            // 2D: /// The velocity that it wants in this tick, in pixels a second. With `move_body` off,
            /// your script moves the body by it.
            #[func]
            fn get_desired_velocity(&self) -> Vector3 {
                crate::space::d3::to_engine(crate::enemy::queries::desired_velocity(&self.view))
            }

            /// Call it from a `link_reached` handler to cross that link your own way. The body is
            /// left alone until you call `finish_link()`, or it dies.
            #[func]
            fn take_over_link(&self) {
                crate::enemy::commands::take_over_link(&self.view);
            }

            /// Ends `take_over_link()`. It goes on from wherever you have put the body.
            #[func]
            fn finish_link(&self) {
                crate::enemy::commands::finish_link(&self.view);
            }

            /// Its position, health, state, timers, target and random state, in a dictionary that
            /// survives a trip through JSON. Its properties and its profile are not in it.
            #[func(gd_self)]
            fn save_state(this: Gd<Self>) -> VarDictionary {
                let view = this.bind().view.clone();
                crate::enemy::saving::save_state(&view)
            }

            /// Restores what `save_state()` returned, even after death. A damaged or newer save is
            /// refused with an error, and changes nothing.
            #[func(gd_self)]
            fn load_state(this: Gd<Self>, saved: Variant) -> godot::global::Error {
                let view = this.bind().view.clone();
                crate::enemy::saving::load_state(&view, &saved)
            }

            /// The body's `AIHealth`, which is made if you did not place one.
            #[func(gd_self)]
            fn get_health(this: Gd<Self>) -> Gd<crate::nodes::health::AIHealth> {
                let view = this.bind().view.clone();
                Gd::from_instance_id(crate::enemy::combat::health::vitals(&view).node)
            }

            /// Passes damage to the body's `AIHealth`. `source` is the attacker, or `null`.
            #[func(gd_self)]
            fn take_damage(
                this: Gd<Self>,
                amount: f64,
                source: Option<Gd<Node>>,
                #[opt(default = "")] damage_type: StringName,
            ) {
                crate::nodes::health::AIHealth::take_damage(
                    Self::get_health(this),
                    amount,
                    source,
                    damage_type,
                );
            }
        }
    };
}
