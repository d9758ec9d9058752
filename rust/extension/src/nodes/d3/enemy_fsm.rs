use super::enemy_spawner::EnemySpawner;
use crate::enemy::combat::variants;
use crate::enemy::{OptionalSetup, commands};
use crate::nodes::unbound::Unbound;
use crate::resources::list::{List, Rows};
use crate::resources::values::{Kind, Plain};
use crate::resources::{AIPhase, AIVariant, EnemyProfile};
use crate::space::d3;
use crate::support::convert::lookup;
use crate::support::report;
use godot::prelude::*;

declare_brain! {
    /// Makes its parent body an enemy that wanders, patrols, notices, chases, attacks and dies.
    ///
    /// Add it under a `CharacterBody3D`, a `RigidBody3D` or a plain `Node3D`. With nothing set, it
    /// hunts members of the group `player`. It uses the body's `NavigationAgent3D` and `AIHealth`,
    /// and makes them if there are none.
    ///
    /// ```gdscript
    /// func make_enemy(body: CharacterBody3D) -> void:
    ///     var brain := EnemyFSM.new()
    ///     brain.profile = load("res://addons/enemy_ai/presets/grunt.tres")
    ///     brain.died.connect(func() -> void: print("Down"))
    ///     body.add_child(brain)
    /// ```
    EnemyFSM for Hunter with EnemyProfile {
        /// How it senses, moves and fights. Without one it uses a profile's defaults.
        #[export]
        #[var(get, set)]
        profile: PhantomVar<Option<Gd<EnemyProfile>>>,
        /// Makes it an elite: tougher, larger or faster than its profile says. It keeps its share of its health.
        #[export]
        #[var(get, set)]
        variant: PhantomVar<Option<Gd<AIVariant>>>,
        /// The only one to look for. It must still be noticed. Without it, the enemy looks among the
        /// profile's `target_groups` and `target_layers`.
        #[export]
        #[var(get, set)]
        target: PhantomVar<Option<Gd<Node3D>>>,
        /// A `Path3D`, or a node whose children mark the points. With one, it patrols instead of
        /// wandering.
        #[export]
        #[var(get, set)]
        patrol_route: PhantomVar<Option<Gd<Node3D>>>,
        /// Where it goes at `walk_speed` while it has no target, after any points of its `patrol_route`. On the way it
        /// ignores noises and those who hurt it.
        #[export]
        #[var(get, set)]
        goal: PhantomVar<Option<Gd<Node3D>>>,
        /// Where its shots start. Without one, they start at its eyes.
        #[export]
        #[var(get, set)]
        muzzle: PhantomVar<Option<Gd<Node3D>>>,
        /// Enemies with the same name here share what they see, and do not shoot through each other. With
        /// `use_cover`, some pin a target down while others flank it. Empty is alone.
        #[export]
        #[var(get, set)]
        squad: PhantomVar<StringName>,
        /// Makes it a companion: it follows this node, and fights whoever attacks that.
        #[export]
        #[var(get, set)]
        leader: PhantomVar<Option<Gd<Node3D>>>,
        /// For a boss: the profiles that it changes to as its health falls, in any order.
        #[export]
        #[var(get, set)]
        phases: PhantomVar<Rows<AIPhase>>,
        /// Makes the helpers of an `AIAttack` that has a `summon_count`.
        #[export]
        #[var(get, set)]
        summon_spawner: PhantomVar<Option<Gd<EnemySpawner>>>,
    }
    members {
        /// It has not been given an order yet.
        #[constant]
        pub const ORDER_NONE: i64 = 0;
        /// It is carrying out an order.
        #[constant]
        pub const ORDER_RUNNING: i64 = 1;
        /// It carried out its last order.
        #[constant]
        pub const ORDER_SUCCEEDED: i64 = 2;
        /// Its last order was impossible, or was cancelled.
        #[constant]
        pub const ORDER_FAILED: i64 = 3;

        /// It has a new target, which may have replaced another.
        #[signal]
        fn target_acquired(target: Gd<Node3D>);
        /// It has no target any more.
        #[signal]
        fn target_lost();
        /// A swing began. The hit follows after `attack_windup`, unless the target gets away.
        #[signal]
        fn attack_started(target: Gd<Node3D>);
        /// An attack that began is over, with its recovery, or has been broken off. Each attack of a combo sends it.
        #[signal]
        fn attack_finished();
        /// A swing hit, whether or not the target can take damage.
        #[signal]
        fn attack_hit(target: Option<Gd<Node3D>>, damage: f64);
        /// It shot. An instant shot ended at `to`; a projectile is on its way there.
        #[signal]
        fn shot_fired(from: Vector3, to: Vector3);
        /// It heard a noise that matters to it. `source` may be `null`.
        #[signal]
        fn noise_heard(at: Vector3, source: Option<Gd<Node3D>>);
        /// An order was carried out, or else failed or was cancelled.
        #[signal]
        fn order_finished(succeeded: bool);

        /// It got to its `goal`, or to the end of its lane. It stays there.
        #[signal]
        fn arrived();

        /// It has seen one of its faction die, or lie dead. It comes once for each. For a member of a horde, `corpse` is
        /// that horde, and it is `null` for a body that has gone already.
        #[signal]
        fn corpse_found(corpse: Option<Gd<Node3D>>);

        /// A foe has landed on it, and its profile has a `stomp_damage`. That damage comes next.
        #[signal]
        fn stomped(by: Option<Gd<Node3D>>);

        /// A line for the game to voice: `spotted`, `taking_cover`, `flanked`, `flanking`, `suppressing`,
        /// `reloading`, `grenade`, `dodge` or `block`.
        #[signal]
        fn callout(kind: StringName);

        /// It entered the phase at this place in `phases`. -1 is its own profile again.
        #[signal]
        fn phase_changed(index: i64);

        /// Override it in a script on this node, and return `false` to forbid a change of state. It is
        /// asked again for as long as the cause lasts. Death, orders and `change_state()` do not ask.
        #[func(virtual, gd_self)]
        fn allow_transition(_this: Gd<Self>, from: StringName, to: StringName) -> bool {
            from != to
        }

        /// Sets `target`. A spawner calls this on each enemy that it spawns.
        #[func]
        fn setup(&mut self, target: Option<Gd<Node3D>>) {
            self.set_target(target);
        }

        #[func]
        fn get_target(&self) -> Option<Gd<Node3D>> {
            lookup(self.view.setup().assigned_target)
        }

        #[func]
        fn set_target(&mut self, target: Option<Gd<Node3D>>) {
            commands::assign_target(&self.view, target.map(|target| target.instance_id()));
        }

        #[func]
        fn get_variant(&self) -> Option<Gd<AIVariant>> {
            variants::resource(&self.view)
        }

        #[func(gd_self)]
        fn set_variant(this: impl Unbound<Self>, variant: Option<Gd<AIVariant>>) {
            let view = this.handle().bind().view.clone();
            variants::set(&view, variant);
        }

        #[func]
        fn get_patrol_route(&self) -> Option<Gd<Node3D>> {
            lookup(self.view.setup().patrol_route)
        }

        #[func]
        fn set_patrol_route(&mut self, route: Option<Gd<Node3D>>) {
            self.view.configure(|setup| setup.patrol_route = route.map(|route| route.instance_id()));
        }

        /// How far it has to walk to its `goal` or along its lane, in metres. It is `INF` while that is not known.
        #[func]
        fn get_distance_left(&self) -> f64 {
            super::length::units(self.view.brain(|brain| brain.distance_left()).unwrap_or(f32::INFINITY))
        }

        #[func]
        fn get_goal(&self) -> Option<Gd<Node3D>> {
            self.read_optional(|optional| lookup(optional.goal))
        }

        #[func]
        fn set_goal(&mut self, goal: Option<Gd<Node3D>>) {
            self.view.configure_optional(|optional| optional.goal = goal.map(|goal| goal.instance_id()));
        }

        #[func]
        fn get_squad(&self) -> StringName {
            self.read_optional(|optional| Some((&optional.squad).into())).unwrap_or_default()
        }

        #[func]
        fn set_squad(&mut self, squad: StringName) {
            self.view.configure_optional(|optional| optional.squad = squad.to_string());
        }

        #[func]
        fn get_leader(&self) -> Option<Gd<Node3D>> {
            self.read_optional(|optional| lookup(optional.leader))
        }

        #[func]
        fn set_leader(&mut self, leader: Option<Gd<Node3D>>) {
            self.view.configure_optional(|optional| optional.leader = leader.map(|leader| leader.instance_id()));
        }

        #[func]
        fn get_phases(&self) -> Rows<AIPhase> {
            // A script may append to what it gets, so the list has to be its own by then.
            let list = self.read_optional(|optional| Some(optional.phases.clone())).unwrap_or_else(|| {
                let list = std::rc::Rc::<List<AIPhase>>::default();
                self.view.configure_optional(|optional| optional.phases = list.clone());
                list
            });
            Plain::show(&*list)
        }

        #[func]
        fn set_phases(&mut self, phases: Rows<AIPhase>) {
            if let Some(list) = report::checked(self.view.node_id, "phases", &phases, Plain::store(&phases)) {
                self.view.configure_optional(|optional| optional.phases = std::rc::Rc::new(list));
            }
        }

        #[func]
        fn get_summon_spawner(&self) -> Option<Gd<EnemySpawner>> {
            self.read_optional(|optional| lookup(optional.summon_spawner))
        }

        #[func]
        fn set_summon_spawner(&mut self, spawner: Option<Gd<EnemySpawner>>) {
            self.view.configure_optional(|optional| optional.summon_spawner = spawner.map(|spawner| spawner.instance_id()));
        }

        #[func]
        fn get_muzzle(&self) -> Option<Gd<Node3D>> {
            lookup(self.view.setup().muzzle)
        }

        #[func]
        fn set_muzzle(&mut self, muzzle: Option<Gd<Node3D>>) {
            self.view.configure(|setup| setup.muzzle = muzzle.map(|muzzle| muzzle.instance_id()));
        }
    }
    signals {
        TargetAcquired(target) => target_acquired(&d3::typed(&target)),
        TargetLost => target_lost(),
        AttackStarted(target) => attack_started(&d3::typed(&target)),
        AttackFinished => attack_finished(),
        Arrived => arrived(),
        AttackHit(target, damage) => attack_hit(target.as_ref().map(d3::typed).as_ref(), damage),
        ShotFired(from, to) => shot_fired(to_engine(from), to_engine(to)),
        NoiseHeard(at, source) => noise_heard(to_engine(at), source.as_ref().and_then(d3::cast::<Node3D>).as_ref()),
        Stomped(by) => stomped(lookup::<Node3D>(by).as_ref()),
        CorpseFound(corpse) => corpse_found(lookup::<Node3D>(corpse).as_ref()),
        Callout(kind) => callout(kind),
        PhaseChanged(index) => phase_changed(index),
        OrderFinished(succeeded) => order_finished(succeeded),
    }
}

impl EnemyFSM {
    fn read_optional<R>(&self, read: impl FnOnce(&OptionalSetup) -> Option<R>) -> Option<R> {
        read(self.view.setup().optional.as_ref()?)
    }
}
