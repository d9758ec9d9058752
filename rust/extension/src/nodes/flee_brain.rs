use crate::convert::lookup;
use crate::pawn::Pawn;
use crate::profiles::FleeProfile;
use enemy_ai_core::rules::Role;
use godot::prelude::*;
use std::rc::Rc;

/// Makes its parent body an animal that idles, wanders and flees.
///
/// With nothing set, it flees from members of the group `player`. Beside an `EnemyFSM` it
/// supplies that enemy's `flee` state, and its methods and signals speak for the same enemy.
///
/// ```gdscript
/// func make_animal(body: CharacterBody3D) -> void:
///     var brain := FleeBrain.new()
///     brain.cornered.connect(func() -> void: print("Squeak"))
///     body.add_child(brain)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FleeBrain {
    /// How it senses, moves and runs away. Without one it uses a profile's defaults.
    #[export]
    #[var(get, set)]
    profile: PhantomVar<Option<Gd<FleeProfile>>>,
    /// The only one to flee from. Without it, it flees from the profile's `threat_groups`.
    #[export]
    #[var(get, set)]
    threat: PhantomVar<Option<Gd<Node3D>>>,
    /// When off, the body is not moved, and your script moves it by `get_desired_velocity()` or by
    /// root motion. It is still carried across links.
    #[export]
    #[var(get, set)]
    move_body: PhantomVar<bool>,
    /// When off, the body is not turned, and your script turns it.
    #[export]
    #[var(get, set)]
    turn_body: PhantomVar<bool>,
    /// The same seed gives the same decisions. 0 picks one.
    #[export]
    #[var(get, set)]
    random_seed: PhantomVar<i64>,
    /// Shows its state, its route, its detect range (red) and its safe distance (green).
    #[export]
    #[var(get, set)]
    debug_draw: PhantomVar<bool>,
    /// Its state, target, health and attacks, for a `MultiplayerSynchronizer` to copy on change.
    /// Other peers then animate it and get its signals. What is inside is not for scripts.
    #[var(get, set, usage_flags = [SCRIPT_VARIABLE])]
    network_state: PhantomVar<VarArray>,
    #[init(val = Pawn::new(Role::Prey, &base))]
    pub pawn: Rc<Pawn>,
    base: Base<Node3D>,
}

#[godot_api]
impl FleeBrain {
    /// The state changed. `get_state_reason()` says why.
    #[signal]
    fn state_changed(from: StringName, to: StringName);
    /// A threat is closing in, and it has no way out.
    #[signal]
    fn cornered();
    /// It is at a link, and will jump from `from` to `to` unless you call `take_over_link()`. `link`
    /// is `null` for one that has no node.
    #[signal]
    fn link_reached(link: Gd<godot::classes::NavigationLink3D>, from: Vector3, to: Vector3);
    /// Something is in its way, and stepping aside did not help.
    #[signal]
    fn stuck();
    /// It died. This comes once in a life.
    #[signal]
    fn died();

    /// Sets `threat`. A spawner calls this on each animal that it spawns.
    #[func]
    fn setup(&mut self, threat: Option<Gd<Node3D>>) {
        self.set_threat(threat);
    }

    #[func]
    fn get_profile(&self) -> Option<Gd<FleeProfile>> {
        self.pawn.setup().profile.as_ref()?.0.clone().try_cast().ok()
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<FleeProfile>>) {
        let profile = profile.map(|profile| (profile.clone().upcast(), profile.bind().settings.clone()));
        self.pawn.configure(|setup| setup.profile = profile);
    }

    #[func]
    fn get_threat(&self) -> Option<Gd<Node3D>> {
        lookup(self.pawn.setup().named)
    }

    #[func]
    fn set_threat(&mut self, threat: Option<Gd<Node3D>>) {
        self.pawn.name(threat);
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

    #[func]
    fn get_move_body(&self) -> bool {
        !self.pawn.setup().game_moves
    }

    #[func]
    fn set_move_body(&mut self, enabled: bool) {
        self.pawn.configure(|setup| setup.game_moves = !enabled);
    }

    #[func]
    fn get_turn_body(&self) -> bool {
        !self.pawn.setup().game_turns
    }

    #[func]
    fn set_turn_body(&mut self, enabled: bool) {
        self.pawn.configure(|setup| setup.game_turns = !enabled);
    }

    #[func]
    fn get_network_state(&self) -> VarArray {
        self.pawn.network_state()
    }

    #[func]
    fn set_network_state(&mut self, state: VarArray) {
        let pawn = self.pawn.clone();
        let _lets_it_look_at_this_node = self.base_mut();
        pawn.receive(&state);
    }
}

brain_methods!(FleeBrain);
