//! The properties and signals that `EnemyFSM` and `FleeBrain` have in common.

/// godot-rust allows accessors and signals only in a class's main block, so this makes the class.
macro_rules! declare_brain {
    (
        $(#[$($class_attribute:tt)*])*
        $class:ident for $role:ident with $profile:ident { $($properties:tt)* }
        members { $($members:tt)* }
        signals { $($variant:ident$(($($argument:ident),*))? => $signal:ident($($value:expr),*),)* }
    ) => {
        $(#[$($class_attribute)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = Node3D)]
        pub struct $class {
            $($properties)*
            /// For a platformer. It stands on floors, falls, and jumps as its profile allows.
            #[cfg(not(d3))]
            #[export]
            #[var(get, set)]
            side_view: PhantomVar<bool>,
            /// With `MOVEMENT_FLYING`, it stays inside this area. A lake makes it a swimmer. If unset, it takes
            /// that of its spawner.
            #[export]
            #[var(get, set)]
            fly_volume: PhantomVar<Option<Gd<godot::classes::Area3D>>>,
            /// When off, the body is not moved, and your script moves it by `get_desired_velocity()` or by
            /// root motion. It is still carried across links.
            #[export]
            #[var(get, set)]
            move_body: PhantomVar<bool>,
            /// When off, the body is not turned, and your script turns it.
            // 2D: /// When off, it does not turn by itself. It faces where your script rotates this node or the body.
            #[export]
            #[var(get, set)]
            turn_body: PhantomVar<bool>,
            /// Rotates the whole body to face its way, for art that is seen from straight above and faces right. When off,
            /// only this node rotates, with its children. With `side_view` it mirrors instead of rotating.
            #[cfg(not(d3))]
            #[export]
            #[var(get, set)]
            rotate_body: PhantomVar<bool>,
            /// Makes +Z the body's front, as in `look_at`. Imported models face that way.
            #[cfg(d3)]
            #[export]
            #[var(get, set)]
            use_model_front: PhantomVar<bool>,
            /// The same seed gives the same decisions. 0 picks one.
            #[export]
            #[var(get, set)]
            random_seed: PhantomVar<i64>,
            /// Shows its state and its route, and rings at the ranges where it notices a target (yellow), loses
            /// it (green) and attacks (red). An enemy also shows its field of view.
            #[export]
            #[var(get, set)]
            debug_draw: PhantomVar<bool>,
            /// Its state, target, health and attacks, for a `MultiplayerSynchronizer` to copy on change.
            /// Other peers then animate it and get its signals. What is inside is not for scripts.
            #[var(get, set, usage_flags = [SCRIPT_VARIABLE])]
            network_state: PhantomVar<VarArray>,
            /// Its body's place and facing, for a `MultiplayerSynchronizer` to copy on change, instead of the
            /// transform. It changes seldom, and other peers move the body smoothly by it.
            #[var(get, set, usage_flags = [SCRIPT_VARIABLE])]
            network_motion: PhantomVar<Vector4i>,
            #[init(val = crate::enemy::NodeView::new(enemy_ai_core::config::Role::$role, base.to_init_gd().instance_id(), &crate::space::d3::Space3D, $class::emit))]
            pub view: std::rc::Rc<crate::enemy::NodeView>,
            base: Base<Node3D>,
        }

        #[godot_api]
        impl $class {
            /// The state changed. `get_state_reason()` says why.
            #[signal]
            fn state_changed(from: StringName, to: StringName);
            /// It is at a link, and will jump from `from` to `to` unless you call `take_over_link()`. `link`
            /// is `null` for one that has no node.
            #[signal]
            fn link_reached(link: Option<Gd<godot::classes::NavigationLink3D>>, from: Vector3, to: Vector3);
            /// Something is in its way, and stepping aside did not help.
            #[signal]
            fn stuck();
            /// It died. This comes once in a life.
            #[signal]
            fn died();

            $($members)*

            #[func]
            fn get_profile(&self) -> Option<Gd<$profile>> {
                self.view.setup().profile.resource()?.try_cast().ok()
            }

            #[func]
            fn set_profile(&mut self, profile: Option<Gd<$profile>>) {
                self.view.configure(|setup| setup.profile = profile.into());
            }

            #[func]
            fn get_fly_volume(&self) -> Option<Gd<godot::classes::Area3D>> {
                crate::support::convert::lookup(self.view.setup().optional.as_ref()?.fly_volume)
            }

            #[func]
            fn set_fly_volume(&mut self, area: Option<Gd<godot::classes::Area3D>>) {
                self.view.configure_optional(|optional| optional.fly_volume = area.map(|area| area.instance_id()));
            }

            #[func]
            fn get_random_seed(&self) -> i64 {
                self.view.setup().seed
            }

            #[func]
            fn set_random_seed(&mut self, seed: i64) {
                crate::enemy::commands::set_seed(&self.view, seed);
            }

            #[func]
            fn get_debug_draw(&self) -> bool {
                self.view.setup().debug_draw
            }

            #[func]
            fn set_debug_draw(&mut self, enabled: bool) {
                self.view.configure(|setup| setup.debug_draw = enabled);
            }

            #[func]
            fn get_move_body(&self) -> bool {
                self.view.setup().move_body
            }

            #[func]
            fn set_move_body(&mut self, enabled: bool) {
                self.view.configure(|setup| setup.move_body = enabled);
            }

            #[func]
            fn get_turn_body(&self) -> bool {
                self.view.setup().turn_body
            }

            #[func]
            fn set_turn_body(&mut self, enabled: bool) {
                self.view.configure(|setup| setup.turn_body = enabled);
            }

            #[cfg(not(d3))]
            #[func]
            fn get_side_view(&self) -> bool {
                self.view.setup().is_in_side_view
            }

            #[cfg(not(d3))]
            #[func]
            fn set_side_view(&mut self, enabled: bool) {
                self.view.configure(|setup| setup.is_in_side_view = enabled);
            }

            #[cfg(not(d3))]
            #[func]
            fn get_rotate_body(&self) -> bool {
                self.view.setup().rotates_body
            }

            #[cfg(not(d3))]
            #[func]
            fn set_rotate_body(&mut self, enabled: bool) {
                self.view.configure(|setup| setup.rotates_body = enabled);
            }

            #[cfg(d3)]
            #[func]
            fn get_use_model_front(&self) -> bool {
                self.view.setup().uses_model_front
            }

            #[cfg(d3)]
            #[func]
            fn set_use_model_front(&mut self, enabled: bool) {
                self.view.configure(|setup| setup.uses_model_front = enabled);
            }

            #[func]
            fn get_network_state(&self) -> VarArray {
                crate::enemy::network::replication::network_state(&self.view)
            }

            #[func]
            fn set_network_state(&mut self, state: VarArray) {
                let view = self.view.clone();
                let _lets_it_look_at_this_node = self.base_mut();
                crate::enemy::network::replication::receive(&view, &state);
            }

            #[func]
            fn get_network_motion(&self) -> Vector4i {
                crate::enemy::network::motion::network_motion(&self.view)
            }

            #[func]
            fn set_network_motion(&mut self, motion: Vector4i) {
                let view = self.view.clone();
                let _lets_it_look_at_this_node = self.base_mut();
                crate::enemy::network::motion::receive(&view, motion);
            }
        }

        impl $class {
            fn emit(node: Gd<Node>, signal: crate::enemy::BrainSignal) {
                use crate::support::convert::lookup;
                use crate::space::d3::to_engine;
                use crate::support::state_names::name;
                use crate::enemy::BrainSignal::*;
                let node = node.cast::<Self>();
                match signal {
                    StateChanged(from, to) => node.signals().state_changed().emit(&name(from), &name(to)),
                    LinkReached(link, from, to) => {
                        let link = lookup::<godot::classes::NavigationLink3D>(link);
                        node.signals().link_reached().emit(link.as_ref(), to_engine(from), to_engine(to))
                    }
                    Stuck => node.signals().stuck().emit(),
                    Died => node.signals().died().emit(),
                    $($variant$(($($argument),*))? => node.signals().$signal().emit($($value),*),)*
                    _ => {}
                }
            }
        }

        brain_methods!($class);
    };
}
