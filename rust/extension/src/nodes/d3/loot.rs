use super::enemy_horde::EnemyHorde;
use super::length::{self, Length};
use crate::enemy::combat::drops::Drops;
use crate::nodes::{checks, siblings};
use crate::resources::values::{Count, Kind, Share, UpTo};
use crate::space::Space;
use crate::space::d3;
use crate::space::d3::{to_core, to_engine};
use crate::support::convert::{lookup, seed_or_fresh};
use crate::support::{report, scene};
use crate::{runtime, space, spawner};
use enemy_ai_core::base::random::Random;
use glam::{Vec2, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::collections::VecDeque;

type Pieces = UpTo<1_000>;

/// Under a horde, the drops of this many deaths are made in one tick.
const DEATHS_IN_A_TICK: usize = 16;

/// Drops loot on the floor when its parent dies. A flier's comes down where a player can walk.
///
/// Add it beside a brain or an `AIHealth`, or under an `EnemyHorde`, once for each kind of loot. The loot is added beside
/// the dead body or the horde, and only on the multiplayer authority.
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
    // 2D: #[init(val = 8.0)]
    spread: f64,
    /// Under a horde, no more than this many pieces lie about. The oldest is freed for a new one. 0 is no limit.
    #[export(range = (0.0, 2000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 500)]
    max_items: i64,
    /// The same seed gives the same drops. 0 picks one.
    #[export]
    random_seed: i64,
    random: Option<Random>,
    /// Under a horde: the deaths whose drops are yet to be made, and the pieces that have been, the oldest first.
    waiting: VecDeque<(Vec3, Vec<Vec2>)>,
    items: VecDeque<InstanceId>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AILoot {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::READY {
            siblings::when_complete(self.to_gd(), |this, siblings| {
                siblings.on_death(&this, |this| _ = Self::drop_loot(this));
                let horde = EnemyHorde::above(&this.bind().base()).map(Gd::upcast);
                siblings::listen(horde, "enemy_died", &this, |mut this, died| {
                    _ = this.bind_mut().note_death(died[1])
                });
                checks::warn_in_play(this.instance_id(), &this.bind().check_setup());
            });
        }
        if what == Node3DNotification::EXIT_TREE && !std::mem::take(&mut self.waiting).is_empty() {
            runtime::set_ticker(self.base().instance_id(), None);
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
                !siblings::exist(&self.base()) && EnemyHorde::above(&self.base()).is_none(),
                "Its parent cannot die, so it drops nothing. Put it beside a brain or an AIHealth, or under an EnemyHorde.",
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
        self.spread = checks::number::<Length<1_000>>(self.base().instance_id(), "spread", value)
            .unwrap_or(self.spread);
    }

    #[func]
    fn set_max_items(&mut self, value: i64) {
        self.max_items = checks::accepted::<Count, u32, _>(self.base().instance_id(), "max_items", value)
            .unwrap_or(self.max_items);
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
        (0..count).map(|_| random.in_ring(0.0, length::metres(self.spread))).collect()
    }

    fn note_death(&mut self, at: &Variant) -> Option<()> {
        (self.base().is_inside_tree() && scene::is_authority(&self.base())?).then_some(())?;
        let death = (space::read_vector(at)?, Some(self.roll()).filter(|offsets| !offsets.is_empty())?);
        if self.waiting.is_empty() {
            runtime::set_ticker(self.base().instance_id(), Some(|id, _| _ = Self::drop_waiting(id)));
        }
        self.waiting.push_back(death);
        // Their pieces would be freed as soon as they were made.
        (self.max_items > 0 && self.waiting.len() > self.max_items as usize)
            .then(|| _ = self.waiting.pop_front())
    }

    fn drop_waiting(id: InstanceId) -> Option<()> {
        for _ in 0..DEATHS_IN_A_TICK {
            let mut this =
                lookup::<Self>(Some(id)).filter(|this| this.is_inside_tree() && this.can_process())?;
            let (feet, offsets) = this.bind_mut().waiting.pop_front()?;
            this.bind().waiting.is_empty().then(|| runtime::set_ticker(id, None));
            let (horde, loot) = (EnemyHorde::above(&this.bind().base())?, this.bind().scene.clone()?);
            let (view, level) =
                (EnemyHorde::parts_of(&horde).view.clone(), horde.get_parent()?.instance_id());
            let (map, mask) = (view.map_key()?, view.horde.with(|it| it.navigation.collision_mask));
            let place = (feet, to_core(this.get_position()).y);
            let drops = Drops::of_member(
                &space::of(horde.upcast())?,
                &view.profile().config,
                (&map, mask),
                place,
                offsets,
            )?;
            for at in drops.places()? {
                let item = Self::add(id, level, &loot, to_engine(at))?;
                lookup::<Self>(Some(id))?.bind_mut().keep(item);
            }
        }
        Some(())
    }

    fn keep(&mut self, item: InstanceId) {
        self.items.extend((self.max_items > 0).then_some(item));
        if self.items.len() > self.max_items as usize {
            self.items.retain(|item| item.lookup_validity());
            let excess = self.items.len().saturating_sub(self.max_items as usize);
            self.items
                .drain(..excess)
                .filter_map(|item| lookup::<Node>(Some(item)))
                .for_each(|mut item| item.queue_free());
        }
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
                .try_for_each(|at| Self::add(id, level, &loot, to_engine(at)).map(drop))
        };
        Callable::from_fn("AILoot.drop", add_all).call_deferred(&[]);
        Some(())
    }

    fn add(id: InstanceId, level: InstanceId, loot: &Gd<PackedScene>, at: Vector3) -> Option<InstanceId> {
        let mut level = lookup::<Node>(Some(level)).filter(scene::is_in_tree)?;
        let Some(mut item) = scene::instantiate::<Node3D>(loot) else {
            report::warn_once(
                id,
                "it drops nothing, because the root of its scene is not a Node3D. Change its type.",
            );
            return None;
        };
        // It must not follow a spawner that moves, but should ride a deck.
        let ground = level.clone().try_cast::<Node3D>().ok().filter(|level| !level.is_class("EnemySpawner"));
        item.set_as_top_level(false);
        ground.is_none().then(|| d3::Space3D.make_top_level(&d3::spatial(item.clone())));
        item.set_position(ground.map_or(at, |ground| ground.to_local(at)));
        let made = item.instance_id();
        level.add_child_ex(&item).force_readable_name(true).done();
        if let Some(this) = lookup::<Self>(Some(id)).filter(|_| item.is_instance_valid()) {
            this.signals().dropped().emit(&item);
        }
        Some(made)
    }
}
