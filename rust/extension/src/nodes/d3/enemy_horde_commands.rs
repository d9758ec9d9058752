//! The methods of `EnemyHorde` that are not accessors.

use super::enemy_horde::EnemyHorde;
use super::length;
use crate::enemy::combat::IncomingHit;
use crate::nodes::hurting::accepts_amount;
use crate::resources::values::{Kind, Plain};
use crate::resources::{AIEffect, AIVariant};
use crate::space::d3;
use crate::space::d3::to_aim;
use crate::space::d3::{is_place, to_core, to_engine};
use crate::support::convert::{PLACE_RULE, widen};
use crate::support::{report, save, state_names};
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::base::math::flat;
use enemy_ai_core::horde::{EnemyInfo, RayHit};
use glam::Vec3;
use godot::prelude::*;

const CLASS: &str = "EnemyHorde";
// 2D: const CLASS: &str = "EnemyHorde";
/// In metres.
const LONGEST_PUSH: f32 = 100.0;

/// No enemy has the id 0.
pub(super) fn enemy(id: i64) -> EnemyId {
    EnemyId(id.try_into().unwrap_or(0))
}

fn describe(hit: RayHit) -> VarDictionary {
    vdict! { "id" => hit.id.0, "position" => to_engine(hit.point) }
}

pub(super) fn accepts_places(node: InstanceId, call: &str, places: &[Vector3]) -> bool {
    report::accepts(node, call, places.iter().copied().all(is_place), PLACE_RULE)
}

impl EnemyHorde {
    fn info(&self, id: i64) -> Option<EnemyInfo> {
        self.parts.view.horde.with(|horde| horde.get(enemy(id)))
    }

    fn afflict(
        this: &Gd<Self>,
        call: &str,
        enemies: &[EnemyId],
        effect: Option<Gd<AIEffect>>,
        source: Option<Gd<Node>>,
    ) -> usize {
        report::accepts(this.instance_id(), call, effect.is_some(), "an AIEffect");
        effect.map_or(0, |effect| {
            Self::parts_of(this).apply_effect(enemies, &AIEffect::snapshot(&effect), source)
        })
    }

    fn touched(&self, call: &str, center: Vector3, radius: f64, through_walls: bool) -> Vec<EnemyId> {
        let node = self.base().instance_id();
        let is_valid = accepts_places(node, call, &[center])
            && report::accepts(node, call, radius >= 0.0, "a radius of 0 or more");
        let search = || {
            self.parts
                .view
                .horde
                .with(|horde| horde.within_sphere(to_aim(center), length::metres(radius.min(1e9))))
        };
        let mut touched = is_valid.then(search).unwrap_or_default();
        if !through_walls {
            self.parts.view.keep_exposed(&mut touched, to_aim(center));
        }
        touched
    }
}

#[godot_api(secondary)]
impl EnemyHorde {
    /// Adds an enemy at a global position, from which it walks onto the navmesh. Returns its id, which is
    /// never used again, or 0 if that was refused.
    #[func]
    fn spawn(&self, at: Vector3) -> i64 {
        self.spawn_variant(at, None)
    }

    /// As `spawn()`, for an elite. It keeps the settings that the variant has now.
    #[func]
    fn spawn_variant(&self, at: Vector3, variant: Option<Gd<AIVariant>>) -> i64 {
        let view = &self.parts.view;
        let problem = match () {
            _ if !accepts_places(view.node_id, "spawn", &[at]) => return 0,
            _ if view.is_remote() => "another peer is its authority. Call it there.",
            _ => match view.spawn(to_core(at), None, variant.as_ref().map(AIVariant::snapshot)) {
                Some(id) => return id.0.into(),
                None => "it holds 500,000 enemies, corpses included. Despawn some first.",
            },
        };
        report::error(view.node_id, &format!("spawn was refused, because {problem}"));
        0
    }

    /// Removes an enemy or a corpse at once. Returns `false` if it is gone already.
    #[func(gd_self)]
    fn despawn(this: Gd<Self>, id: i64) -> bool {
        Self::parts_of(&this).despawn(enemy(id))
    }

    /// Removes all of its enemies and corpses at once.
    #[func(gd_self)]
    fn despawn_all(this: Gd<Self>) {
        Self::parts_of(&this).clear();
    }

    /// The number of its enemies that are alive, promoted or not.
    #[func]
    fn get_alive_count(&self) -> i64 {
        self.parts.view.horde.with(|horde| horde.alive_count() as i64)
    }

    /// The ids of the living. Their order changes from tick to tick.
    #[func]
    fn get_ids(&self) -> PackedInt64Array {
        self.parts.view.horde.with(|horde| horde.living().map(|(id, _)| i64::from(id.0)).collect())
    }

    /// The positions of the living, in the order of `get_ids()`.
    #[func]
    fn get_positions(&self) -> PackedVector3Array {
        self.parts.view.horde.with(|horde| horde.living().map(|(_, feet)| to_engine(feet)).collect())
    }

    /// The ids of the living whose bodies a sphere touches, in rising order. Walls do not matter.
    #[func]
    fn get_ids_in_sphere(&self, center: Vector3, radius: f64) -> PackedInt64Array {
        self.touched("get_ids_in_sphere", center, radius, true).iter().map(|id| i64::from(id.0)).collect()
    }

    /// Where an enemy or its corpse is, or `Vector3.INF` if it is gone.
    #[func]
    fn get_enemy_position(&self, id: i64) -> Vector3 {
        self.info(id).map_or(Vector3::INF, |info| to_engine(info.feet))
    }

    /// Puts an enemy somewhere else at once. Returns as `damage_enemy()` does.
    #[func(gd_self)]
    fn set_enemy_position(this: Gd<Self>, id: i64, at: Vector3) -> bool {
        accepts_places(this.instance_id(), "set_enemy_position", &[at])
            && Self::parts_of(&this).relocate(enemy(id), to_core(at))
    }

    /// Raises an enemy's health, up to its maximum. Returns as `damage_enemy()` does.
    #[func(gd_self)]
    fn heal_enemy(this: Gd<Self>, id: i64, amount: f64) -> bool {
        accepts_amount(this.instance_id(), "heal_enemy", amount)
            && Self::parts_of(&this).heal(enemy(id), amount as f32)
    }

    /// How far an enemy has to walk to the `goal` or along its lane, in metres. It is `INF` if it has neither, has not set
    /// off yet or is gone, and on other peers.
    #[func]
    fn get_enemy_distance_left(&self, id: i64) -> f64 {
        length::units(self.info(id).map_or(f32::INFINITY, |info| info.distance_left))
    }

    /// An enemy's state, named as those of `EnemyFSM` are. It is empty if the enemy is gone.
    #[func]
    fn get_enemy_state(&self, id: i64) -> StringName {
        self.info(id).map(|info| state_names::name(info.state)).unwrap_or_default()
    }

    /// An enemy's health, which is 0 if it is dead or gone.
    #[func]
    fn get_enemy_health(&self, id: i64) -> f64 {
        self.info(id).map_or(0.0, |info| widen(info.health))
    }

    /// The root of a promoted enemy's scene, or else `null`.
    #[func]
    fn get_enemy_node(&self, id: i64) -> Option<Gd<Node3D>> {
        d3::cast(&self.parts.node_of(enemy(id))?)
    }

    /// Multiplies an enemy's colours by this one. Returns `false` if it is gone.
    #[func]
    fn set_enemy_tint(&self, id: i64, tint: Color) -> bool {
        let tint = Plain::store(&tint).ok();
        report::accepts(self.base().instance_id(), "set_enemy_tint", tint.is_some(), "a finite colour");
        tint.is_some_and(|tint| self.parts.view.horde.with(|horde| horde.set_tint(enemy(id), tint)))
    }

    /// Lowers an enemy's health. It turns on `source`, which may be `null`. Returns `false` if it is dead or
    /// gone, or if another peer is the authority.
    #[func(gd_self)]
    fn damage_enemy(
        this: Gd<Self>,
        id: i64,
        amount: f64,
        source: Option<Gd<Node>>,
        #[opt(default = "")] damage_type: StringName,
    ) -> bool {
        accepts_amount(this.instance_id(), "damage_enemy", amount)
            && Self::parts_of(&this).damage(&[enemy(id)], IncomingHit::typed(amount, source, &damage_type))
                > 0
    }

    /// Damages every enemy whose body a sphere touches. Returns how many it hit. What is on its
    /// `collision_mask` shelters them, unless `through_walls` is on.
    #[func(gd_self)]
    fn damage_sphere(
        this: Gd<Self>,
        center: Vector3,
        radius: f64,
        amount: f64,
        source: Option<Gd<Node>>,
        #[opt(default = false)] through_walls: bool,
        #[opt(default = "")] damage_type: StringName,
    ) -> i64 {
        let touched = accepts_amount(this.instance_id(), "damage_sphere", amount)
            .then(|| this.bind().touched("damage_sphere", center, radius, through_walls));
        Self::parts_of(&this)
            .damage(&touched.unwrap_or_default(), IncomingHit::typed(amount, source, &damage_type))
            as i64
    }

    /// Starts or renews an effect on an enemy. `source` may be `null`. Returns `false` if it is dead, gone or immune, or
    /// if another peer is the authority.
    #[func(gd_self)]
    fn apply_effect(this: Gd<Self>, id: i64, effect: Option<Gd<AIEffect>>, source: Option<Gd<Node>>) -> bool {
        Self::afflict(&this, "apply_effect", &[enemy(id)], effect, source) > 0
    }

    /// Likewise for every enemy whose body a sphere touches. Returns how many took it. Walls shelter them as in
    /// `damage_sphere()`.
    #[func(gd_self)]
    fn apply_effect_in_sphere(
        this: Gd<Self>,
        center: Vector3,
        radius: f64,
        effect: Option<Gd<AIEffect>>,
        source: Option<Gd<Node>>,
        #[opt(default = false)] through_walls: bool,
    ) -> i64 {
        let touched = this.bind().touched("apply_effect_in_sphere", center, radius, through_walls);
        Self::afflict(&this, "apply_effect_in_sphere", &touched, effect, source) as i64
    }

    /// Whether an enemy has an effect of this `effect_name`. Other peers see only its tint, unless it is promoted.
    #[func]
    fn has_effect(&self, id: i64, effect_name: StringName) -> bool {
        self.parts.read_status(enemy(id), |status| status.stacks_of(&effect_name.to_string())).unwrap_or(0)
            > 0
    }

    /// Ends an effect on an enemy, with all its stacks. Returns whether it had it.
    #[func(gd_self)]
    fn remove_effect(this: Gd<Self>, id: i64, effect_name: StringName) -> bool {
        Self::parts_of(&this).remove_effect(enemy(id), &effect_name.to_string())
    }

    /// A copy of the variant of an enemy or its corpse, or `null`. Other peers know only its size and its health.
    #[func]
    fn get_enemy_variant(&self, id: i64) -> Option<Gd<AIVariant>> {
        Some(AIVariant::of(&*self.parts.read_status(enemy(id), |status| status.variant.clone())??))
    }

    /// Staggers an enemy, and slides it along the ground by `push`, in metres. Returns as `damage_enemy()` does.
    #[func(gd_self)]
    fn push_enemy(this: Gd<Self>, id: i64, push: Vector3) -> bool {
        report::accepts(this.instance_id(), "push_enemy", is_place(push), "a finite push")
            && Self::parts_of(&this).knock_back(enemy(id), to_core(push).clamp_length_max(LONGEST_PUSH))
    }

    /// Pushes every enemy whose body a sphere touches away from its centre, by `distance` metres. Returns how
    /// many it pushed. Walls shelter them as in `damage_sphere()`.
    #[func(gd_self)]
    fn push_sphere(
        this: Gd<Self>,
        center: Vector3,
        radius: f64,
        distance: f64,
        #[opt(default = false)] through_walls: bool,
    ) -> i64 {
        let is_valid =
            report::accepts(this.instance_id(), "push_sphere", distance.is_finite(), "a finite distance");
        let (touched, parts) = (
            is_valid.then(|| this.bind().touched("push_sphere", center, radius, through_walls)),
            Self::parts_of(&this),
        );
        let push = |id: &EnemyId| {
            let feet = parts.view.horde.with(|horde| horde.feet_of(*id)).unwrap_or_default();
            let away = flat(feet - to_core(center)).normalize_or_zero()
                * length::metres(distance).clamp(-LONGEST_PUSH, LONGEST_PUSH);
            parts.knock_back(*id, Vec3::new(away.x, 0.0, away.y))
        };
        touched.into_iter().flatten().filter(push).count() as i64
    }

    /// The first living enemy on a line: its `id`, and the `position` of the hit. It is empty on a miss. Each
    /// body is an upright cylinder. What is on its `collision_mask` stops the line, unless `through_walls` is on.
    // 2D: /// body is a circle. What is on its `collision_mask` stops the line, unless `through_walls` is on.
    #[func]
    fn intersect_ray(
        &self,
        from: Vector3,
        to: Vector3,
        #[opt(default = false)] through_walls: bool,
    ) -> VarDictionary {
        let cast = || self.parts.view.horde.with(|horde| horde.intersect_ray(to_aim(from), to_aim(to)));
        let hit = accepts_places(self.parts.view.node_id, "intersect_ray", &[from, to]).then(cast).flatten();
        let hit = hit
            .filter(|hit| through_walls || self.parts.view.wall_between(to_aim(from), hit.point).is_none());
        hit.map(describe).unwrap_or_default()
    }

    /// As `intersect_ray()`, for every enemy on the line, the nearest first.
    #[func]
    fn intersect_ray_all(
        &self,
        from: Vector3,
        to: Vector3,
        #[opt(default = false)] through_walls: bool,
    ) -> Array<VarDictionary> {
        let view = &self.parts.view;
        let cast = || {
            let (from, to) = (to_aim(from), to_aim(to));
            let end = (!through_walls).then(|| view.wall_between(from, to)).flatten().unwrap_or(to);
            view.horde.with(|horde| horde.intersect_ray_all(from, end))
        };
        accepts_places(view.node_id, "intersect_ray_all", &[from, to])
            .then(cast)
            .into_iter()
            .flatten()
            .map(describe)
            .collect()
    }

    /// Its enemies and their corpses, in a dictionary that survives a trip through JSON.
    #[func]
    fn save_state(&self) -> VarDictionary {
        save::write(self.base().instance_id(), ("save_state", CLASS), self.parts.save())
    }

    /// Replaces its enemies with those that `save_state()` returned, under the same ids. A damaged or newer
    /// save is refused with an error, and changes nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, saved: Variant) -> godot::global::Error {
        let (id, parts) = (this.instance_id(), Self::parts_of(&this));
        let loaded = save::read(CLASS, &saved).and_then(|saved| parts.check(saved)).map(|mut checked| {
            parts.load_nodes(&mut checked);
            parts.load_members(&checked);
        });
        save::outcome(id, "load_state", loaded)
    }
}
