use crate::enemy::commands;
use crate::resources::FleeProfile;
use crate::support::convert::lookup;
use godot::prelude::*;

declare_brain! {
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
    FleeBrain for Prey with FleeProfile {
        /// How it senses, moves and runs away. Without one it uses a profile's defaults.
        #[export]
        #[var(get, set)]
        profile: PhantomVar<Option<Gd<FleeProfile>>>,
        /// The only one to flee from. Without it, it flees from the profile's `threat_groups`.
        #[export]
        #[var(get, set)]
        threat: PhantomVar<Option<Gd<Node3D>>>,
    }
    members {
        /// A threat is closing in, and it has no way out.
        #[signal]
        fn cornered();

        /// Sets `threat`. A spawner calls this on each animal that it spawns.
        #[func]
        fn setup(&mut self, threat: Option<Gd<Node3D>>) {
            self.set_threat(threat);
        }

        #[func]
        fn get_threat(&self) -> Option<Gd<Node3D>> {
            lookup(self.view.setup().assigned_target)
        }

        #[func]
        fn set_threat(&mut self, threat: Option<Gd<Node3D>>) {
            commands::assign_target(&self.view, threat.map(|threat| threat.instance_id()));
        }
    }
    signals {
        Cornered => cornered(),
    }
}
