use crate::convert::lookup;
use crate::pawn::Pawn;
use crate::profiles::EnemyProfile;
use enemy_ai_core::rules::Role;
use godot::prelude::*;
use std::rc::Rc;

/// Makes its parent body an enemy that wanders, patrols, notices, chases, attacks and dies.
///
/// Add it under a `CharacterBody3D`, a `RigidBody3D` or a plain `Node3D`. With nothing set, it
/// hunts members of the group `player`. It uses the body's `NavigationAgent3D` and `AIHealth`,
/// and makes them if there are none.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct EnemyFSM {
    /// How it senses, moves and fights. Without one it uses a profile's defaults.
    #[export]
    #[var(get, set)]
    profile: PhantomVar<Option<Gd<EnemyProfile>>>,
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
    /// The same seed gives the same decisions. 0 picks one.
    #[export]
    #[var(get, set)]
    random_seed: PhantomVar<i64>,
    /// Shows its state, its route, its sight range (red), its lose range (green) and its cone.
    #[export]
    #[var(get, set)]
    debug_draw: PhantomVar<bool>,
    #[init(val = Pawn::new(Role::Hunter, &base))]
    pub pawn: Rc<Pawn>,
    base: Base<Node3D>,
}

#[godot_api]
impl EnemyFSM {
    /// The state changed. `get_state_reason()` says why.
    #[signal]
    fn state_changed(from: StringName, to: StringName);
    /// It has a new target, which may have replaced another.
    #[signal]
    fn target_acquired(target: Gd<Node3D>);
    /// It has no target any more.
    #[signal]
    fn target_lost();
    /// A swing began. The hit follows after `attack_windup`, unless the target gets away.
    #[signal]
    fn attack_started(target: Gd<Node3D>);
    /// A swing hit, whether or not the target can take damage.
    #[signal]
    fn attack_hit(target: Gd<Node3D>, damage: f64);
    /// Something is in its way, and stepping aside did not help.
    #[signal]
    fn stuck();
    /// It died. This comes once in a life.
    #[signal]
    fn died();

    /// Sets `target`. A spawner calls this on each enemy that it spawns.
    #[func]
    fn setup(&mut self, target: Option<Gd<Node3D>>) {
        self.set_target(target);
    }

    #[func]
    fn get_profile(&self) -> Option<Gd<EnemyProfile>> {
        self.pawn.setup().profile.as_ref()?.0.clone().try_cast().ok()
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<EnemyProfile>>) {
        let profile = profile.map(|profile| (profile.clone().upcast(), profile.bind().settings.clone()));
        self.pawn.configure(|setup| setup.profile = profile);
    }

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        lookup(self.pawn.setup().named)
    }

    #[func]
    fn set_target(&mut self, target: Option<Gd<Node3D>>) {
        self.pawn.name(target);
    }

    #[func]
    fn get_patrol_route(&self) -> Option<Gd<Node3D>> {
        lookup(self.pawn.setup().patrol_route)
    }

    #[func]
    fn set_patrol_route(&mut self, route: Option<Gd<Node3D>>) {
        self.pawn.configure(|setup| setup.patrol_route = route.map(|route| route.instance_id()));
    }

    #[func]
    fn get_random_seed(&self) -> i64 {
        self.pawn.setup().seed
    }

    #[func]
    fn set_random_seed(&mut self, seed: i64) {
        self.pawn.set_seed(seed);
    }

    #[func]
    fn get_debug_draw(&self) -> bool {
        self.pawn.setup().debug_draw
    }

    #[func]
    fn set_debug_draw(&mut self, enabled: bool) {
        self.pawn.configure(|setup| setup.debug_draw = enabled);
    }
}

brain_methods!(EnemyFSM);
