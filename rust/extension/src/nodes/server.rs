use super::server_keys::Keys;
use super::world_save;
use crate::resources::factions;
use crate::space::{Space, d2};
use crate::support::convert::{PLACE_RULE, actor_id, is_in_bounds, widen};
use crate::support::save::LoadError;
use crate::support::{registry, report, save, save_file};
use crate::{runtime, space};
use enemy_ai_core::tactics::Danger;
use enemy_ai_core::world::sounds::{Sound, Sounds};
use glam::Vec3;
use godot::prelude::*;

/// With its space. `None` unless it is a vector that can be computed with.
pub(super) fn read_place(at: &Variant) -> Option<(&'static dyn Space, Vec3)> {
    space::read_place(at).filter(|place| is_in_bounds(place.1))
}

/// Tells enemies about your game: noises, dangers, and how easy someone is to see. It also finds them for your
/// weapons, and saves them all.
///
/// It serves 3D and 2D. A position is a `Vector3` in metres or a `Vector2` in pixels, and a radius has the same unit.
///
/// ```gdscript
/// func _on_stone_landed(stone: Node3D) -> void:
///     AIServer.make_noise(stone.global_position, 12.0, null)
/// ```
#[derive(GodotClass)]
#[class(tool, init, singleton, base = Object)]
pub struct AIServer {
    pub(super) keys: Keys,
    base: Base<Object>,
}

#[godot_api]
impl AIServer {
    /// The nearest to the seeker.
    #[constant]
    const BY_NEAREST: i64 = 0;
    /// Those with the shortest way left to their goal or, if they have none, to their target.
    #[constant]
    const BY_FIRST: i64 = 1;
    /// Those with the longest such way.
    #[constant]
    const BY_LAST: i64 = 2;
    /// Those with the most health left.
    #[constant]
    const BY_STRONGEST: i64 = 3;
    /// Those with the least health left.
    #[constant]
    const BY_WEAKEST: i64 = 4;

    /// Sends those who hear it to `investigate`, in the next physics tick. It is heard within the
    /// smaller of `radius` and an enemy's `hearing_range`, and less far through walls. `source` is
    /// who made it, or `null`. A noise without a source sounds in every world.
    #[func]
    fn make_noise(&self, at: Variant, radius: f64, source: Option<Gd<Node>>) {
        let id = self.base().instance_id();
        let Some((space, at)) = read_place(&at).filter(|_| radius >= 0.0 && radius.is_finite()) else {
            report::accepts(
                id,
                "make_noise",
                false,
                &format!("{PLACE_RULE}, and a finite radius of 0 or more"),
            );
            return;
        };
        let source = source.and_then(space::actor_behind);
        let world =
            source.as_ref().filter(|source| source.is_inside_tree()).and_then(|source| source.world());
        let noise = Sound {
            at,
            radius: space.metres(radius as f32),
            source: source.as_ref().map(|source| actor_id(source.instance_id())),
            faction: source.as_ref().and_then(|source| factions::of(source)),
            report: None,
        };
        runtime::for_each_world(move |context| {
            if context.world.space == space
                && world.is_none_or(|world| world == context.world)
                && !context.make_sound(noise)
            {
                context.warn_once(
                    id,
                    &format!("only {} noises are heard in one tick. Make fewer.", Sounds::MOST),
                );
            }
        });
    }

    /// Everyone runs out of this sphere, and keeps out for `duration` seconds. Call it for a player's grenade or a
    /// fire. The newest 64 count, in every world.
    #[func]
    fn report_danger(&self, at: Variant, radius: f64, duration: f64) {
        let place = read_place(&at).filter(|_| (0.0..=1e5).contains(&radius) && duration >= 0.0);
        let rule = format!("{PLACE_RULE}, a radius from 0 to 100000, and a duration of 0 or more");
        report::accepts(self.base().instance_id(), "report_danger", place.is_some(), &rule);
        if let Some((space, at)) = place {
            let danger = Danger { at, radius: space.metres(radius as f32), time_left: duration as f32 };
            runtime::for_each_world(move |context| {
                _ = (context.world.space == space).then(|| context.report_danger(danger))
            });
        }
    }

    /// The pixels in a metre of a profile, across the screen and down it. The two differ on an isometric map. They follow
    /// from the project settings under `enemy_ai/2d`.
    #[func]
    fn get_pixels_per_metre(&self) -> Vector2 {
        report::accepts_thread(self.base().instance_id(), "get_pixels_per_metre").then(d2::refresh_scale);
        d2::to_engine(Vec3::ONE)
    }

    /// Sets how easy a target is to see, from 0 (invisible) to 1 (the default). It scales the
    /// ranges at which enemies notice and keep it, and how fast their suspicion builds.
    #[func]
    fn set_visibility(&self, target: Option<Gd<Node>>, visibility: f64) {
        let valid = target.is_some() && (0.0..=1.0).contains(&visibility);
        report::accepts(
            self.base().instance_id(),
            "set_visibility",
            valid,
            "a node, and a number from 0 to 1",
        );
        if let Some(mut target) = target.filter(|_| valid) {
            runtime::set_visibility(&mut target, visibility as f32);
        }
    }

    /// Writes what `save_world()` returns to a file, such as `user://enemies.json`. It writes beside the file and
    /// then renames, so a failed write leaves the old file whole.
    #[func(gd_self)]
    fn save_to_file(this: Gd<Self>, root: Option<Gd<Node>>, path: GString) -> godot::global::Error {
        let saved = world_save::save(root).and_then(|saved| save::labelled(world_save::CLASS, saved));
        let saved = saved.ok_or_else(|| LoadError::unready("its root is not in the tree. Add it first."));
        save::outcome(
            this.instance_id(),
            "save_to_file",
            saved.and_then(|saved| save_file::write(&path, saved)),
        )
    }

    /// As `load_world()`, from a file that `save_to_file()` wrote, or that holds `save_world()` as JSON.
    #[func(gd_self)]
    fn load_from_file(this: Gd<Self>, root: Option<Gd<Node>>, path: GString) -> godot::global::Error {
        let loaded =
            save_file::read(world_save::CLASS, &path).and_then(|saved| world_save::load(root, saved));
        save::outcome(this.instance_id(), "load_from_file", loaded)
    }

    /// The state of every brain, spawner, horde, door, volume, spot, shadow and clock under `root`, with their shots in flight and
    /// the facts of `set_fact()`, in a dictionary that survives JSON.
    #[func]
    fn save_world(&self, root: Option<Gd<Node>>) -> VarDictionary {
        save::write(self.base().instance_id(), ("save_world", world_save::CLASS), world_save::save(root))
    }

    /// Restores what `save_world()` returned, in the same level or a fresh copy of it. A placed enemy
    /// that had died by then is removed, and one that has died since comes back. A save that is damaged or
    /// of another level is refused with an error, and changes nothing.
    #[func(gd_self)]
    fn load_world(this: Gd<Self>, root: Option<Gd<Node>>, saved: Variant) -> godot::global::Error {
        let loaded = save::read(world_save::CLASS, &saved).and_then(|saved| world_save::load(root, saved));
        save::outcome(this.instance_id(), "load_world", loaded)
    }

    /// What `set_visibility` last set for this target, or 1.
    #[func]
    fn get_visibility(&self, target: Option<Gd<Node>>) -> f64 {
        target.map_or(1.0, |target| widen(registry::visibility_of(&target)))
    }
}
