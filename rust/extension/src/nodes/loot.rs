use super::{checks, siblings};
use crate::enemy::combat::drops::Drops;
use crate::resources::values::{Kind, Share, UpTo};
use crate::support::convert::{lookup, seed_or_fresh, to_core, to_engine};
use crate::support::{report, scene};
use crate::{space, spawner};
use enemy_ai_core::base::random::Random;
use glam::Vec2;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

type Pieces = UpTo<1_000>;

/// Drops loot on the floor when its parent dies. A flier's comes down where a player can walk.
///
/// Add it beside a brain or an `AIHealth`, once for each kind of loot. The loot is added beside
/// the dead body, and only on the multiplayer authority.
///
/// ```gdscript
/// func throw_upwards(loot: AILoot) -> void:
///     loot.dropped.connect(func(coin: RigidBody3D) -> void: coin.linear_velocity = Vector3.UP * 4.0)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AILoot {
    /// What is dropped. Its root must be a `Node3D`.
    #[export]
    scene: Option<Gd<PackedScene>>,
    /// The chance that a death drops any of it.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    chance: f64,
    /// The fewest pieces in a drop.
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 1)]
    count_min: i64,
    /// The most pieces in a drop. It counts as `count_min` if it is lower.
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 1)]
    count_max: i64,
    /// The pieces are scattered within this distance, in metres.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.5)]
    spread: f64,
    /// The same seed gives the same drops. 0 picks one.
    #[export]
    random_seed: i64,
    random: Option<Random>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AILoot {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::READY {
            siblings::when_complete(self.to_gd(), |this, siblings| {
                siblings.on_death(&this, |this| _ = Self::drop_loot(this));
                checks::warn_in_play(this.instance_id(), &this.bind().check_setup());
            });
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AILoot {
    /// One piece was added to the level.
    #[signal]
    fn dropped(item: Gd<Node3D>);

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        checks::pack(checks::list([
            (self.scene.is_none(), "It drops nothing. Set scene."),
            (
                !siblings::exist(&self.base()),
                "Its parent cannot die, so it drops nothing. Put it beside a brain or an AIHealth.",
            ),
        ]))
    }

    #[func]
    fn set_chance(&mut self, value: f64) {
        self.chance =
            checks::number::<Share>(self.base().instance_id(), "chance", value).unwrap_or(self.chance);
    }

    #[func]
    fn set_spread(&mut self, value: f64) {
        self.spread =
            checks::number::<UpTo<1_000>>(self.base().instance_id(), "spread", value).unwrap_or(self.spread);
    }

    #[func]
    fn set_count_min(&mut self, count: i64) {
        self.count_min = self.checked_count("count_min", count).unwrap_or(self.count_min);
    }

    #[func]
    fn set_count_max(&mut self, count: i64) {
        self.count_max = self.checked_count("count_max", count).unwrap_or(self.count_max);
    }
}

impl AILoot {
    fn checked_count(&self, property: &str, count: i64) -> Option<i64> {
        report::checked(self.base().instance_id(), property, &count, Pieces::store(&count))
            .map(|_: u32| count)
    }

    fn roll(&mut self) -> Vec<Vec2> {
        let seed = self.random_seed;
        let random = self.random.get_or_insert_with(|| Random::new(seed_or_fresh(seed)));
        let extra = random.below((self.count_max - self.count_min).max(0) as usize + 1);
        let count = if f64::from(random.unit()) < self.chance { self.count_min as usize + extra } else { 0 };
        (0..count).map(|_| random.in_ring(0.0, self.spread as f32)).collect()
    }

    fn drop_loot(mut this: Gd<Self>) -> Option<()> {
        let node = Some(this.clone().upcast::<Node>()).filter(|node| node.is_inside_tree())?;
        scene::is_authority(&node).filter(|is_authority| *is_authority)?;
        let loot = this.bind().scene.clone()?;
        let offsets = this.bind_mut().roll();
        let body = node.get_parent().and_then(space::of).or_else(|| space::of(node.clone()))?;
        let drops = Drops::new(&body, to_core(this.get_global_position()), offsets)?;
        let enemy =
            scene::ancestry(node.clone()).find(|node| spawner::is_spawned(node)).or(node.get_parent())?;
        let (id, level) = (this.instance_id(), enemy.get_parent()?.instance_id());
        // Death often comes in a physics callback, where no collider may be added.
        let add_all = move |_: &[&Variant]| {
            _ = drops
                .places()
                .into_iter()
                .flatten()
                .try_for_each(|at| Self::add(id, level, &loot, to_engine(at)))
        };
        Callable::from_fn("AILoot.drop", add_all).call_deferred(&[]);
        Some(())
    }

    fn add(id: InstanceId, level: InstanceId, loot: &Gd<PackedScene>, at: Vector3) -> Option<()> {
        let mut level = lookup::<Node>(Some(level)).filter(scene::is_in_tree)?;
        let Some(mut item) = scene::instantiate::<Node3D>(loot) else {
            report::warn(
                id,
                "it drops nothing, because the root of its scene is not a Node3D. Change its type.",
            );
            return None;
        };
        // It must not follow a spawner that moves, but should ride a deck.
        let ground = level.clone().try_cast::<Node3D>().ok().filter(|level| !level.is_class("EnemySpawner"));
        item.set_as_top_level(ground.is_none());
        item.set_position(ground.map_or(at, |ground| ground.to_local(at)));
        level.add_child_ex(&item).force_readable_name(true).done();
        if let Some(this) = lookup::<Self>(Some(id)).filter(|_| item.is_instance_valid()) {
            this.signals().dropped().emit(&item);
        }
        Some(())
    }
}
