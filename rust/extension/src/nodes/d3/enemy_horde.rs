//! `EnemyHorde`: its properties and its signals. The work is done in `crate::horde`.

use super::length::{self, Distance};
use crate::horde::{HordeParts, HordeSettings, Looks, Renderer3D};
use crate::nodes::checks;
use crate::nodes::kinds::HordeNode;
use crate::resources::values::{Amount, Count, Kind, Mask, Share};
use crate::resources::{EnemyProfile, Table};
use crate::space::d3;
use crate::support::convert::lookup;
use crate::support::{report, scene};
use crate::{network, runtime};
use enemy_ai_core::base::body::Shape;
use godot::classes::Area3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::rc::Rc;

struct Size;

impl Kind<f32, f64> for Size {
    fn store(size: &f64) -> Result<f32, String> {
        let most = 100.0 * f64::from(d3::USUAL_UNITS);
        (0.01..=most)
            .contains(size)
            .then_some(*size as f32)
            .ok_or_else(|| format!("a number from 0.01 to {most}"))
    }

    fn show(size: &f32) -> f64 {
        (*size).into()
    }
}

/// Tens of thousands of animated enemies that are not nodes.
///
/// Each is known by an id. They have no colliders, so weapons find them with `intersect_ray()` and
/// `damage_sphere()`. Positions are global, and are those of the feet. A horde holds at most 500,000.
///
/// ```gdscript
/// func shoot(horde: EnemyHorde, gun: Node3D) -> void:
///     var hit := horde.intersect_ray(gun.global_position, gun.to_global(Vector3.FORWARD * 50.0))
// 2D: ///     var hit := horde.intersect_ray(gun.global_position, gun.to_global(Vector2.RIGHT * 800.0))
///     if hit:
///         horde.damage_enemy(hit.id as int, 40.0, gun)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct EnemyHorde {
    /// How its enemies sense, move and fight. If unset, they have the default settings.
    #[export]
    #[var(set)]
    profile: Option<Gd<EnemyProfile>>,
    /// What each enemy looks like, rigged or not. Its clips are found as `AIAnimator` finds them, and its
    /// hidden meshes are left out. An enemy's own scene will do. If unset, each is a capsule.
    #[cfg(d3)]
    #[export]
    #[var(set)]
    model: Option<Gd<PackedScene>>,
    /// What each enemy looks like. Its clips and their directions are found as `AIAnimator` finds them. If unset, each is a disc.
    #[cfg(not(d3))]
    #[export]
    #[var(set)]
    sprite_frames: Option<Gd<godot::classes::SpriteFrames>>,
    /// For a platformer. They stand on floors, fall, and jump as their profile allows.
    #[cfg(not(d3))]
    #[export]
    #[var(set)]
    side_view: bool,
    /// The one node that they hunt. If unset, they hunt the profile's `target_groups`.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    /// A `Path3D`, or a node whose children mark the points. With one, they patrol instead of wandering.
    #[export]
    #[var(get, set)]
    patrol_route: PhantomVar<Option<Gd<Node3D>>>,
    /// Where they go at `walk_speed` while they have no target, after any points of the `patrol_route`. On the way they
    /// ignore noises and those who hurt them.
    #[export]
    #[var(get, set)]
    goal: PhantomVar<Option<Gd<Node3D>>>,
    /// One who is further than this from its target, in metres, is moved to about three quarters as far on the other
    /// side. It keeps its id and its health. Make it twice as far as the camera sees. 0 is never.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    recycle_distance: f64,
    /// The `EnemySpawner` that makes the helpers of an `AIAttack` that has a `summon_count`.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "EnemySpawner")]
    summon_spawner: PhantomVar<Option<Gd<Node3D>>>,
    /// The radius of each body, in metres, for spacing and for hits.
    #[export(range = (0.05, 3.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.4)]
    // 2D: #[init(val = 8.0)]
    radius: f64,
    /// The height of each body, in metres.
    #[cfg(d3)]
    #[export(range = (0.1, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.8)]
    height: f64,
    /// With `side_view`, the height of each body, in pixels. 0 is twice its radius. Its position is its middle.
    #[cfg(not(d3))]
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    height: f64,
    /// The same seed gives the same behaviour. 0 picks one.
    #[export]
    #[var(set)]
    random_seed: i64,
    /// The model faces +Z, as imported characters do. Turn it off for one that faces -Z. If the model has a brain,
    /// that one's setting counts.
    #[cfg(d3)]
    #[export_group(name = "Looks")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    use_model_front: bool,
    /// From an enemy's position to the middle of its sprite, in the sprite's own pixels. Enemies are sorted by their
    /// positions, so raise the sprite until its feet are there.
    #[cfg(not(d3))]
    #[export_group(name = "Looks")]
    #[export]
    #[var(set)]
    sprite_offset: Vector2,
    /// How many times as large as its frames a sprite is drawn.
    #[cfg(not(d3))]
    #[export(range = (0.01, 8.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    sprite_scale: f64,
    /// From a default name of `AIAnimator`, such as `idle`, `walk` or `attack`, to its own name for that clip,
    /// where it finds none or the wrong one.
    #[export]
    #[var(get, set)]
    clip_names: PhantomVar<Table<StringName>>,
    /// From 0 to 1: each new enemy is darker by a random share up to this.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.25)]
    tint_variation: f64,
    /// Turn it off to draw a large horde faster.
    #[cfg(d3)]
    #[export]
    #[var(set)]
    #[init(val = true)]
    cast_shadows: bool,
    /// Far enemies are drawn with simpler meshes, and the farthest as animated pictures. 2 keeps each level of
    /// detail for twice the distance, and 0.5 for half of it.
    #[cfg(d3)]
    #[export(range = (0.01, 8.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    lod_bias: f64,
    /// The navigation layers that they walk on.
    #[export_group(name = "Navigation")]
    #[export(flags_3d_navigation)]
    #[var(set)]
    #[init(val = 1)]
    navigation_layers: i64,
    /// The physics layers of the ground, of the unbaked solids that they go round, and of the walls that
    // 2D: /// The physics layers of the tiles and the bodies that they go round, and that
    /// shelter them from `intersect_ray()`, `damage_sphere()` and `push_sphere()`.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_mask: i64,
    /// With `MOVEMENT_FLYING` in the profile, they stay inside this area.
    #[export]
    #[var(get, set)]
    fly_volume: PhantomVar<Option<Gd<Area3D>>>,
    /// What an enemy becomes within `promote_distance`: a scene with a body and an `EnemyFSM`.
    #[export_group(name = "Promotion")]
    #[export]
    #[var(set)]
    enemy_scene: Option<Gd<PackedScene>>,
    /// An enemy this near to its target, in metres, becomes a pooled `enemy_scene` node. It goes back from
    /// 1.3 times as far, or when it has no target. 0 is never.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    promote_distance: f64,
    /// No more than this many are nodes at one time. The nearest go first.
    #[export(range = (0.0, 200.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 32)]
    max_promoted: i64,
    /// The authority sends each other peer about this many bytes a second at the most. 0 sends nothing.
    #[export_group(name = "Multiplayer")]
    #[export(range = (0.0, 500000.0, 1000.0, or_greater, suffix = "B/s"))]
    #[var(set)]
    #[init(val = 64_000)]
    network_budget: i64,
    target_id: Option<InstanceId>,
    goal_id: Option<InstanceId>,
    patrol_route_id: Option<InstanceId>,
    summon_spawner_id: Option<InstanceId>,
    fly_volume_id: Option<InstanceId>,
    by_kind: Dictionary<StringName, StringName>,
    /// Shared, so that it can work while the node is not bound, and outlast a script that frees it.
    #[init(val = Rc::new(HordeParts::new(base.to_init_gd().instance_id(), &d3::Space3D, Box::<Renderer3D>::default())))]
    pub(super) parts: Rc<HordeParts>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for EnemyHorde {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification::*;
        if what == EXIT_WORLD {
            self.parts.view.horde.detach();
        }
        match what {
            POSTINITIALIZE => {
                #[cfg(not(d3))]
                d3::prepare_for_sprites(Gd::from_instance_id(self.parts.view.node_id));
                self.pass_on()
            }
            ENTER_TREE | EXIT_TREE if !scene::in_editor() => {
                let id = self.base().instance_id();
                #[cfg(not(d3))]
                self.pass_on();
                if what == ENTER_TREE {
                    network::offer(id, self.parts.clone())
                } else {
                    network::withdraw(id)
                }
                runtime::set_ticker(self.base().instance_id(), (what == ENTER_TREE).then_some(Self::tick));
                self.parts.draw_in_frames_of((what == ENTER_TREE).then(|| self.base().get_tree()));
            }
            PAUSED | UNPAUSED | DISABLED | ENABLED if self.base().is_inside_tree() => {
                self.parts.view.horde.with(|horde| horde.is_paused = !self.base().can_process())
            }
            PREDELETE => self.parts.close(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl EnemyHorde {
    /// An enemy died, at this global position.
    #[signal]
    fn enemy_died(id: i64, at: Vector3);
    /// An enemy took damage, at this global position. It comes before `enemy_died`.
    #[signal]
    fn enemy_damaged(id: i64, amount: f64, at: Vector3);
    /// An enemy got to the `goal`, or to the end of its lane. It stays there until you `despawn()` it.
    #[signal]
    fn enemy_arrived(id: i64);
    /// An enemy cannot go on towards the `goal`, or along its lane. It keeps trying.
    #[signal]
    fn enemy_stuck(id: i64);
    /// A foe has landed on an enemy whose profile has a `stomp_damage`. That damage comes next.
    #[signal]
    fn enemy_stomped(id: i64, by: Option<Gd<Node3D>>);
    /// An enemy has seen one of its faction die, or lie dead, at this global position. It comes once for each pair.
    #[signal]
    fn corpse_found(id: i64, at: Vector3);
    /// An enemy's attack landed. For a victim that is in a horde, `target` is that horde.
    #[signal]
    fn attack_hit(id: i64, target: Option<Gd<Node3D>>, damage: f64);
    /// An enemy became a node. `enemy` is the root of its `enemy_scene`. It keeps its id.
    #[signal]
    fn enemy_promoted(id: i64, enemy: Gd<Node3D>);

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        self.parts.view.read_profile();
        checks::pack(checks::of_horde(&self.parts))
    }

    #[func]
    fn set_profile(&mut self, value: Option<Gd<EnemyProfile>>) {
        self.profile = value;
        self.pass_on();
    }

    #[cfg(d3)]
    #[func]
    fn set_model(&mut self, value: Option<Gd<PackedScene>>) {
        self.model = value;
        self.pass_on();
    }

    #[cfg(not(d3))]
    #[func]
    fn set_sprite_frames(&mut self, value: Option<Gd<godot::classes::SpriteFrames>>) {
        self.sprite_frames = value;
        self.pass_on();
    }

    #[cfg(not(d3))]
    #[func]
    fn set_sprite_offset(&mut self, value: Vector2) {
        let checked = d3::is_place(value).then_some(value).ok_or_else(|| "a finite offset".into());
        self.sprite_offset = report::checked(self.base().instance_id(), "sprite_offset", &value, checked)
            .unwrap_or(self.sprite_offset);
        self.pass_on();
    }

    #[cfg(not(d3))]
    #[func]
    fn set_sprite_scale(&mut self, value: f64) {
        self.sprite_scale = self.checked::<Size, f32, _>("sprite_scale", value).unwrap_or(self.sprite_scale);
        self.pass_on();
    }

    #[func]
    fn set_enemy_scene(&mut self, value: Option<Gd<PackedScene>>) {
        self.enemy_scene = value;
        self.pass_on();
    }

    #[cfg(d3)]
    #[func]
    fn set_use_model_front(&mut self, value: bool) {
        self.use_model_front = value;
        self.pass_on();
    }

    #[cfg(d3)]
    #[func]
    fn set_cast_shadows(&mut self, value: bool) {
        self.cast_shadows = value;
        self.pass_on();
    }

    #[cfg(d3)]
    #[func]
    fn set_lod_bias(&mut self, value: f64) {
        self.lod_bias = self.checked::<Size, f32, _>("lod_bias", value).unwrap_or(self.lod_bias);
        self.pass_on();
    }

    #[func]
    fn set_radius(&mut self, value: f64) {
        self.radius = self.checked::<Size, f32, _>("radius", value).unwrap_or(self.radius);
        self.pass_on();
    }

    #[cfg(d3)]
    #[func]
    fn set_height(&mut self, value: f64) {
        self.height = self.checked::<Size, f32, _>("height", value).unwrap_or(self.height);
        self.pass_on();
    }

    #[cfg(not(d3))]
    #[func]
    fn set_height(&mut self, value: f64) {
        self.height = self.checked::<length::Length<100>, f32, _>("height", value).unwrap_or(self.height);
        self.pass_on();
    }

    #[cfg(not(d3))]
    #[func]
    fn set_side_view(&mut self, value: bool) {
        self.side_view = value;
        self.pass_on();
    }

    #[func]
    fn set_tint_variation(&mut self, value: f64) {
        self.tint_variation =
            self.checked::<Share, f32, _>("tint_variation", value).unwrap_or(self.tint_variation);
        self.pass_on();
    }

    #[func]
    fn set_navigation_layers(&mut self, value: i64) {
        self.navigation_layers =
            self.checked::<Mask, u32, _>("navigation_layers", value).unwrap_or(self.navigation_layers);
        self.pass_on();
    }

    #[func]
    fn set_collision_mask(&mut self, value: i64) {
        self.collision_mask =
            self.checked::<Mask, u32, _>("collision_mask", value).unwrap_or(self.collision_mask);
        self.pass_on();
    }

    #[func]
    fn set_promote_distance(&mut self, value: f64) {
        self.promote_distance =
            self.checked::<Distance, f32, _>("promote_distance", value).unwrap_or(self.promote_distance);
        self.pass_on();
    }

    #[func]
    fn set_max_promoted(&mut self, value: i64) {
        self.max_promoted = self.checked::<Count, u32, _>("max_promoted", value).unwrap_or(self.max_promoted);
        self.pass_on();
    }

    #[func]
    fn set_network_budget(&mut self, value: i64) {
        self.network_budget =
            self.checked::<Amount, u32, _>("network_budget", value).unwrap_or(self.network_budget);
        self.pass_on();
    }

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        lookup(self.target_id)
    }

    #[func]
    fn set_target(&mut self, target: Option<Gd<Node3D>>) {
        self.target_id = target.map(|target| target.instance_id());
        self.pass_on();
    }

    #[func]
    fn get_goal(&self) -> Option<Gd<Node3D>> {
        lookup(self.goal_id)
    }

    #[func]
    fn set_goal(&mut self, goal: Option<Gd<Node3D>>) {
        self.goal_id = goal.map(|goal| goal.instance_id());
        self.pass_on();
    }

    #[func]
    fn set_recycle_distance(&mut self, value: f64) {
        self.recycle_distance =
            self.checked::<Distance, f32, _>("recycle_distance", value).unwrap_or(self.recycle_distance);
        self.pass_on();
    }

    #[func]
    fn get_patrol_route(&self) -> Option<Gd<Node3D>> {
        lookup(self.patrol_route_id)
    }

    #[func]
    fn set_patrol_route(&mut self, route: Option<Gd<Node3D>>) {
        self.patrol_route_id = route.map(|route| route.instance_id());
        self.pass_on();
    }

    #[func]
    fn get_summon_spawner(&self) -> Option<Gd<Node3D>> {
        lookup(self.summon_spawner_id)
    }

    #[func]
    fn set_summon_spawner(&mut self, spawner: Option<Gd<Node3D>>) {
        if let Some(other) = spawner.as_ref().filter(|node| !node.is_class("EnemySpawner")) {
            let refusal = Err::<(), _>("an EnemySpawner".into());
            report::checked(self.base().instance_id(), "summon_spawner", &other.get_name(), refusal);
            return;
        }
        self.summon_spawner_id = spawner.map(|spawner| spawner.instance_id());
        self.pass_on();
    }

    #[func]
    fn get_fly_volume(&self) -> Option<Gd<Area3D>> {
        lookup(self.fly_volume_id)
    }

    #[func]
    fn set_fly_volume(&mut self, area: Option<Gd<Area3D>>) {
        self.fly_volume_id = area.map(|area| area.instance_id());
        self.pass_on();
    }

    #[func]
    fn get_clip_names(&self) -> Table<StringName> {
        Table::of(&self.by_kind)
    }

    #[func]
    fn set_clip_names(&mut self, names: Table<StringName>) {
        let typed = names.typed("a dictionary from kinds of clip to names of clips");
        self.by_kind = report::checked(self.base().instance_id(), "clip_names", &names, typed)
            .unwrap_or(self.by_kind.clone());
        self.pass_on();
    }

    #[func]
    fn set_random_seed(&mut self, seed: i64) {
        self.random_seed = seed;
        self.parts.set_seed(seed);
    }
}

impl EnemyHorde {
    fn checked<K: Kind<Stored, Shown>, Stored, Shown: ToGodot>(
        &self,
        property: &str,
        value: Shown,
    ) -> Option<Shown> {
        checks::accepted::<K, _, _>(self.base().instance_id(), property, value)
    }

    /// The parent of a node that serves all of its members.
    pub(super) fn above(node: &Node) -> Option<Gd<Self>> {
        node.get_parent().filter(|parent| parent.is_class("EnemyHorde"))?.try_cast().ok()
    }

    /// The node is no longer bound when this returns, so the parts may run scripts.
    pub(super) fn parts_of(this: &Gd<Self>) -> Rc<HordeParts> {
        this.bind().parts.clone()
    }

    fn tick(id: InstanceId, delta: f32) {
        lookup::<Self>(Some(id)).and_then(|this| Self::parts_of(&this).tick(delta));
    }

    /// With the height of a body, in metres.
    #[cfg(d3)]
    fn looks(&self) -> (Looks, Shape) {
        let looks = Looks {
            model: self.model.clone(),
            uses_model_front: self.use_model_front,
            casts_shadows: self.cast_shadows,
            lod_bias: self.lod_bias as f32,
            ..Looks::default()
        };
        (looks, Shape::round(self.radius as f32, self.height as f32))
    }

    #[cfg(not(d3))]
    fn looks(&self) -> (Looks, Shape) {
        d3::refresh_scale();
        let (sprite_frames, sprite_offset, sprite_scale) =
            (self.sprite_frames.clone(), self.sprite_offset, self.sprite_scale as f32);
        let top = sprite_frames
            .as_ref()
            .and_then(d3::frame_size)
            .map(|size| (size.y * 0.5 - sprite_offset.y) * sprite_scale);
        let height = d3::metres(top.unwrap_or(self.radius as f32)).max(d3::LOWEST_BODY);
        let (radius, own) =
            (length::metres(self.radius), length::metres(self.height) * f32::from(self.side_view));
        let half_size = glam::Vec2::new(radius, if own > 0.0 { own * 0.5 } else { radius });
        let shape = Shape { height, ..Shape::on_screen(half_size) }.for_enemy(self.side_view);
        (Looks { sprite_frames, sprite_offset, sprite_scale, ..Looks::default() }, shape)
    }

    fn pass_on(&self) {
        let (looks, shape) = self.looks();
        self.parts.was_edited.set(true);
        self.parts.view.settings.replace(HordeSettings {
            profile: self.profile.clone(),
            looks,
            is_in_side_view: shape.is_side_on,
            clip_names: self.by_kind.clone(),
            target: self.target_id,
            goal: self.goal_id,
            fly_volume: self.fly_volume_id,
            patrol_route: self.patrol_route_id,
            summon_spawner: self.summon_spawner_id,
            enemy_scene: self.enemy_scene.clone(),
            promote_distance: length::metres(self.promote_distance),
            max_promoted: self.max_promoted as usize,
            network_budget: self.network_budget as usize,
        });
        self.parts.view.horde.with(|horde| {
            horde.shape = shape;
            (horde.layers, horde.navigation.collision_mask) =
                (self.navigation_layers as u32, self.collision_mask as u32);
            (horde.tint_variation, horde.recycle_distance) =
                (self.tint_variation as f32, length::metres(self.recycle_distance));
        });
    }
}

#[godot_dyn]
impl HordeNode for EnemyHorde {
    fn parts(&self) -> Rc<HordeParts> {
        self.parts.clone()
    }
}
