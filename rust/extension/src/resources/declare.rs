//! Declares a resource class from a table of its properties.

/// Adds the rows that both profiles have to a [`declare_resource`].
macro_rules! declare_profile {
    (
        $(#[$($class_attribute:tt)*])*
        $class:ident for $role:ident { $($rows:tt)* }
        constants { $($constants:tt)* }
    ) => {
        declare_resource! {
            $(#[$($class_attribute)*])*
            $class holds super::settings::Settings = super::settings::Settings::new(enemy_ai_core::config::Role::$role); {
                /// Its health, unless you gave the body an `AIHealth` of your own.
                #[export(range = (1.0, 1000.0, 0.01, or_greater, or_less))]
                max_health: f64 as Positive => config.life.max_health;
                /// Speed while wandering and patrolling, in metres a second.
                #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
                walk_speed: f64 as Speed => config.motion.walk_speed;
                /// Speed while pursuing or fleeing, in metres a second.
                #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
                run_speed: f64 as Speed => config.motion.run_speed;
                /// How the body is moved. It can be changed while playing.
                #[export(enum = (Physics, Navmesh, Flying))]
                movement_mode: i64 as Plain => config.motion.mode;
                /// How high it flies above the ground, or above its target, in metres.
                #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
                fly_height: f64 as UpTo<1_000> => config.motion.fly_height,
                    hidden if |it| !it.config.motion.flies();
                $($rows)*

                /// How fast the body turns, in degrees a second. 0 turns at once.
                #[export_group(name = "Movement")]
                #[export(range = (0.0, 1440.0, 1.0, or_greater, suffix = "°/s"))]
                turn_speed: f64 as Amount => config.motion.turn_speed;
                /// How fast a flier can change its velocity, in metres a second squared.
                #[export(range = (1.0, 50.0, 0.01, or_greater, suffix = "m/s²"))]
                fly_acceleration: f64 as Positive => config.motion.fly_acceleration,
                    hidden if |it| !it.config.motion.flies();
                /// Steers round other agents and queues behind them.
                #[export]
                keep_spacing: bool as Plain => config.motion.keeps_spacing;
                /// The gap that it leaves between its body and another agent's, in metres.
                #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
                spacing: f64 as UpTo<20> => config.motion.spacing,
                    hidden if |it| !it.config.motion.keeps_spacing;

                /// It jumps up ledges and over walls of up to this height, in metres, with no link placed. 0 is never.
                #[export_group(name = "Jumping")]
                #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
                jump_height: f64 as UpTo<20> => config.motion.jump_height,
                    hidden if |it| it.config.motion.flies();
                /// It jumps down from up to this height, in metres, or from `jump_height` if that is more.
                #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
                drop_height: f64 as UpTo<100> => config.motion.drop_height,
                    hidden if |it| it.config.motion.flies();
                /// It jumps over gaps of up to this width, in metres. 0 is never.
                #[export(range = (0.0, 8.0, 0.01, or_greater, suffix = "m"))]
                jump_distance: f64 as UpTo<20> => config.motion.jump_distance,
                    hidden if |it| it.config.motion.flies();
                /// In a side view, it gets along its floor in hops of this height, in metres. 0 walks.
                #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
                hop_height: f64 as UpTo<20> => config.motion.hop_height,
                    hidden if |it| it.config.motion.flies();
                /// How long it rests between two hops, in seconds.
                #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
                hop_pause: f64 as Amount => config.motion.hop_pause,
                    hidden if |it| it.config.motion.flies() || it.config.motion.hop_height == 0.0;

                /// The shortest pause between two walks, in seconds.
                #[export_group(name = "Wandering")]
                #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "s"))]
                idle_time_min: f64 as Amount => config.roam.idle_time_min;
                /// The longest pause between two walks, in seconds.
                #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "s"))]
                idle_time_max: f64 as Amount => config.roam.idle_time_max;
                /// The farthest that a destination lies from the anchor, in metres. 0 never wanders.
                #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
                wander_radius: f64 as Distance => config.roam.wander_radius;
                /// The nearest that a destination lies to the anchor, where there is room, in metres.
                #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
                wander_radius_min: f64 as Distance => config.roam.wander_radius_min,
                    hidden if |it| it.config.roam.wander_radius == 0.0;
                /// How long one walk may take, in seconds.
                #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
                wander_timeout: f64 as Amount => config.roam.wander_timeout,
                    hidden if |it| it.config.roam.wander_radius == 0.0;
                /// Whether it roams from where it stands, or around its home: the place where it started.
                #[export(enum = (Here, Home))]
                wander_anchor: i64 as Plain => config.roam.wander_anchor,
                    hidden if |it| it.config.roam.wander_radius == 0.0;
                /// Destinations stay inside this box, which is measured from its home along the
                /// world's axes. An axis whose size is 0 is unlimited.
                #[export]
                wander_box: Aabb as Plain => config.roam.wander_box,
                    hidden if |it| it.config.roam.wander_radius == 0.0;

                /// It dies once it has fallen this far, in metres, so that one who drops out of the
                /// level does not hold up a wave. A drop of under 5 m is never fatal, and 0 is no limit. A horde
                /// falls only in a side view.
                #[export_group(name = "Life")]
                #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
                fatal_fall_height: f64 as Distance => config.life.fatal_fall_height;
                /// How long the corpse lies before it starts to go, in seconds.
                #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
                corpse_time: f64 as Amount => config.life.corpse_time,
                    hidden if |it| it.config.life.corpse_removal == enemy_ai_core::config::CorpseRemoval::Keep;
                /// How the corpse goes. The body is then freed, or returned to its spawner's pool.
                #[export(enum = (Sink, Fade, Vanish, Keep))]
                corpse_removal: i64 as Plain => config.life.corpse_removal;
            }
            constants {
                $($constants)*
                /// Physics moves the body, so it collides and falls.
                MOVEMENT_PHYSICS = 0;
                /// The body glides on the navmesh without colliding. This is far cheaper, for crowds.
                MOVEMENT_NAVMESH = 1;
                /// The body flies round whatever is on its `collision_mask`. It needs no navmesh.
                MOVEMENT_FLYING = 2;
                /// Each walk starts from where it stands.
                WANDER_FROM_HERE = 0;
                /// Every walk ends near where it started its life.
                WANDER_AROUND_HOME = 1;
                /// The corpse sinks into the ground over a second.
                CORPSE_SINK = 0;
                /// The corpse fades out over a second.
                CORPSE_FADE = 1;
                /// The corpse goes at once.
                CORPSE_VANISH = 2;
                /// The corpse stays until the game removes it.
                CORPSE_KEEP = 3;
            }
        }
    };
}

/// Each row reads `name: ShownType as Kind => path.into.settings;`, and becomes an exported
/// property with a checking setter. `, hidden if |settings| ...` keeps it out of the inspector.
macro_rules! declare_resource {
    (
        $(#[$($class_attribute:tt)*])*
        $class:ident holds $settings:ty = $initial:expr; {
            $($(#[$($attribute:tt)*])* $name:ident: $shown:ident as $kind:ty => $($field:ident).+
                $(, hidden if $is_hidden:expr)?;)*
        }
        constants { $($(#[$($constant_attribute:tt)*])* $constant:ident = $value:tt;)* }
    ) => {
        pastey::paste! {
            $(#[$($class_attribute)*])*
            #[derive(GodotClass)]
            #[class(tool, init, base = Resource)]
            pub struct $class {
                $(
                    $(#[$($attribute)*])*
                    #[var(get, set)]
                    $name: PhantomVar<$shown>,
                )*
                #[init(val = super::values::Shared::new($initial))]
                pub settings: super::values::Shared<$settings>,
                base: Base<Resource>,
            }

            #[godot_api]
            impl godot::classes::IResource for $class {
                fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
                    super::inspector::present(property, |name| self.hides(name));
                }
            }

            impl $class {
                /// Whether the other settings leave this property with no effect.
                fn hides(&self, property: &str) -> bool {
                    let rules: &[(&str, fn(&$settings) -> bool)] = &[$($((stringify!($name), $is_hidden),)?)*];
                    rules.iter().any(|(name, is_hidden)| *name == property && is_hidden(&self.settings.lock()))
                }

                fn hidden_properties(&self) -> Vec<&'static str> {
                    let names = crate::support::scene::in_editor().then_some([$(stringify!($name)),*]).into_iter().flatten();
                    names.filter(|name| self.hides(name)).collect()
                }

                /// Rebuilding the inspector interrupts a drag, so that is done only when it must be.
                fn announce_edit(&self, hidden_before: Vec<&'static str>) {
                    self.settings.lock().changed();
                    if self.hidden_properties() != hidden_before {
                        self.to_gd().notify_property_list_changed();
                    }
                    self.to_gd().emit_changed();
                }
            }

            #[godot_api]
            impl $class {
                $(
                    $(#[$($constant_attribute)*])*
                    #[constant]
                    const $constant: i64 = $value;
                )*
                // None takes `&mut self`, since godot-rust can panic when that meets a reader on another thread.
                $(
                    #[func]
                    fn [<get_ $name>](&self) -> $shown {
                        <$kind>::show(&self.settings.lock().$($field).+)
                    }

                    #[func]
                    fn [<set_ $name>](&self, value: $shown) {
                        let id = self.base().instance_id();
                        if let Some(stored) = crate::support::report::checked(id, stringify!($name), &value, <$kind>::store(&value)) {
                            let hidden = self.hidden_properties();
                            let _freed_after_the_lock = std::mem::replace(&mut self.settings.lock().$($field).+, stored);
                            self.announce_edit(hidden);
                        }
                    }
                )*
            }
        }
    };
}

/// The order of each list is the numbering that scenes store.
macro_rules! choices {
    ($($choice:ident: $($variant:ident),+;)+) => {$(
        impl super::values::Kind<$choice, i64> for super::values::Plain {
            fn show(stored: &$choice) -> i64 {
                [$($choice::$variant),+].iter().position(|variant| variant == stored).unwrap_or(0) as i64
            }

            fn store(shown: &i64) -> Result<$choice, String> {
                let all = [$($choice::$variant),+];
                let found = usize::try_from(*shown).ok().and_then(|index| all.get(index));
                found.copied().ok_or_else(|| format!("one of its constants, from 0 to {}", all.len() - 1))
            }
        }
    )+};
}
