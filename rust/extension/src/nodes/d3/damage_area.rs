use super::length::{self, Distance, Length};
use super::striker::{Rules, Striker, strike};
use crate::enemy::combat::IncomingHit;
use crate::nodes::{checks, siblings};
use crate::resources::AIEffect;
use crate::resources::list::{List, Rows};
use crate::resources::values::{Amount, Count, Kind, Plain};
use crate::runtime;
use crate::space::d3::{self, AreaParts};
use crate::space::d3::{to_core, to_engine};
use crate::space::{self, Spatial, World};
use crate::support::convert::{is_in_bounds, lookup};
use crate::support::{report, scene};
use enemy_ai_core::base::math::{at_height, flat};
use enemy_ai_core::config::Payload;
use enemy_ai_core::sim::Found;
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

thread_local! {
    /// Those in the tree, by the order in which they came.
    static AREAS: RefCell<BTreeMap<u64, Gd<AIDamageArea>>> = RefCell::default();
    static ARRIVALS: Cell<u64> = const { Cell::new(0) };
}

/// A blade, an aura, a bullet or a trap: it hurts the enemies in its shapes, be they nodes or members of hordes.
///
/// Give it a `CollisionShape3D`. It sweeps from where it was in the last tick, so a fast one misses nobody, and hits them
/// in order. What is on its `collision_mask` gives shelter. Turn off `monitoring` to put it away.
///
/// ```gdscript
/// func make_piercing(bullet: AIDamageArea, player: CharacterBody3D) -> void:
///     bullet.source = player
///     bullet.speed = 30.0
// 2D: ///     bullet.speed = 600.0
///     bullet.lifetime = 2.0
///     bullet.max_hits = 3
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct AIDamageArea {
    /// The damage of one hit.
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 10.0)]
    damage: f64,
    /// The name that `resistances` know its damage by.
    #[export]
    damage_type: StringName,
    /// It hits the same enemy again after this many seconds. 0 hits each once.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    hit_interval: f64,
    /// It is spent after this many hits. 0 is any number.
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    #[var(set)]
    max_hits: i64,
    /// How far a hit pushes, in metres: away from its origin, or along its flight.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    knockback: f64,
    /// What a hit leaves on its victim.
    #[export]
    #[var(get, set)]
    effects: PhantomVar<Rows<AIEffect>>,
    /// Whom enemies blame. If unset, that is the moving body that it is part of, if any. It spares that one, its followers
    /// and its faction.
    #[export]
    #[var(get, set)]
    source: PhantomVar<Option<Gd<Node>>>,
    /// Above 0 it flies along its own -Z, in metres a second. It is then spent at a wall, and is freed once it is spent.
    #[export_group(name = "Flight")]
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    speed: f64,
    /// It is spent and freed after this many seconds. 0 is never.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    lifetime: f64,
    effect_list: List<AIEffect>,
    source_id: Option<InstanceId>,
    /// The moving body that it is part of.
    bearer_id: Option<InstanceId>,
    /// While it is in a world: that, and its key among the areas.
    place: Option<(World, u64)>,
    striker: Striker,
    age: f64,
    hits: usize,
    is_spent: bool,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for AIDamageArea {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::CHILD_ORDER_CHANGED => self.striker.parts = None,
            Node3DNotification::ENTER_WORLD if !scene::in_editor() => self.enter(),
            Node3DNotification::EXIT_WORLD => {
                drop(self.place.take().and_then(|(_, key)| AREAS.with_borrow_mut(|areas| areas.remove(&key))))
            }
            Node3DNotification::READY => siblings::when_complete(self.to_gd(), |this, _| {
                let mistakes = this.bind().check_setup();
                let warn = |context: &mut runtime::WorldContext| {
                    mistakes
                        .as_slice()
                        .iter()
                        .for_each(|it| context.warn_once(this.instance_id(), &it.to_string()))
                };
                this.bind()
                    .place
                    .filter(|_| !mistakes.is_empty())
                    .and_then(|(world, _)| runtime::with_world(world, warn));
            }),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIDamageArea {
    /// It hit an enemy, the middle of whose body is at this global position. `amount` is its `damage`. It comes on every peer.
    #[signal]
    fn hit(at: Vector3, amount: f64);
    /// It hits no more, because of `max_hits`, its `lifetime` or a wall.
    #[signal]
    fn spent();

    /// Makes it like new: it forgets whom it has hit, its age, and where it was. Entering the tree does that too. Call it for
    /// each swing of a sword, and after you have put a pooled bullet back.
    #[func]
    fn reset(&mut self) {
        (self.striker, self.age, self.hits, self.is_spent) = Default::default();
    }

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        checks::pack(checks::list([(
            !AreaParts::has_any(&self.to_gd().upcast::<Node>()),
            "It has no shape, so it hits nobody. Add a CollisionShape3D, and set its shape.",
        )]))
    }

    #[func]
    fn set_damage(&mut self, value: f64) {
        self.damage = checks::accepted::<Amount, f32, _>(self.base().instance_id(), "damage", value)
            .unwrap_or(self.damage);
    }

    #[func]
    fn set_hit_interval(&mut self, value: f64) {
        self.hit_interval =
            checks::accepted::<Amount, f32, _>(self.base().instance_id(), "hit_interval", value)
                .unwrap_or(self.hit_interval);
    }

    #[func]
    fn set_max_hits(&mut self, value: i64) {
        self.max_hits = checks::accepted::<Count, u32, _>(self.base().instance_id(), "max_hits", value)
            .unwrap_or(self.max_hits);
    }

    #[func]
    fn set_knockback(&mut self, value: f64) {
        self.knockback =
            checks::accepted::<Length<100>, f32, _>(self.base().instance_id(), "knockback", value)
                .unwrap_or(self.knockback);
    }

    #[func]
    fn set_speed(&mut self, value: f64) {
        self.speed = checks::accepted::<Distance, f32, _>(self.base().instance_id(), "speed", value)
            .unwrap_or(self.speed);
    }

    #[func]
    fn set_lifetime(&mut self, value: f64) {
        self.lifetime = checks::accepted::<Amount, f32, _>(self.base().instance_id(), "lifetime", value)
            .unwrap_or(self.lifetime);
    }

    #[func]
    fn get_effects(&self) -> Rows<AIEffect> {
        Plain::show(&self.effect_list)
    }

    #[func]
    fn set_effects(&mut self, effects: Rows<AIEffect>) {
        let list = report::checked(self.base().instance_id(), "effects", &effects, Plain::store(&effects));
        list.into_iter().for_each(|list| self.effect_list = list);
    }

    #[func]
    fn get_source(&self) -> Option<Gd<Node>> {
        lookup(self.source_id)
    }

    #[func]
    fn set_source(&mut self, source: Option<Gd<Node>>) {
        self.source_id = source.map(|source| source.instance_id());
    }
}

/// What one tick has come to.
struct Outcome {
    victims: Vec<Found>,
    hit: IncomingHit,
    /// Where it pushes from, or else which way.
    origin: Vec3,
    flight: Option<Vec3>,
    knockback: f32,
    is_heard: bool,
    world: World,
}

impl AIDamageArea {
    fn enter(&mut self) {
        let key = ARRIVALS.replace(ARRIVALS.get() + 1);
        if key == 0 {
            runtime::add_shared_ticker(|_, delta| Self::tick_all(delta));
        }
        self.reset();
        let area = d3::spatial(self.to_gd());
        self.bearer_id = Some(area.owning_body()).filter(|body| *body != area).map(|body| body.instance_id());
        self.place = area.world().map(|world| (world, key));
        self.place
            .into_iter()
            .for_each(|_| _ = AREAS.with_borrow_mut(|areas| areas.insert(key, self.to_gd())));
    }

    fn tick_all(delta: f32) {
        let all: Vec<_> = AREAS.with_borrow(|areas| areas.values().cloned().collect());
        for area in all {
            if area.is_instance_valid() && area.is_inside_tree() && area.can_process() {
                Self::tick(area, delta);
            }
        }
    }

    /// This runs scripts, which may free it.
    fn tick(mut this: Gd<Self>, delta: f32) -> Option<()> {
        let area = d3::spatial(this.clone());
        // Each borrow ends in a system call, so a tick in which nothing happens takes only one.
        let mut own = this.bind_mut();
        let step = own.advance(&area, delta)?;
        let has_met_wall = step.is_some_and(|step| step.1);
        if let Some((to, _)) = step {
            own.base_mut().set_global_position(to_engine(to));
        }
        let outcome = own.sweep(&area);
        (outcome.is_some() || own.is_over(has_met_wall)).then_some(())?;
        drop(own);
        for (outcome, victim) in
            outcome.iter().flat_map(|it| it.victims.iter().map(move |victim| (it, victim)))
        {
            let (hit, way) = (&outcome.hit, outcome.flight.unwrap_or(victim.centre - outcome.origin));
            strike(
                *victim,
                hit,
                at_height(flat(way).normalize_or_zero() * outcome.knockback, 0.0),
                outcome.world,
            );
            (outcome.is_heard && this.is_instance_valid())
                .then(|| this.signals().hit().emit(to_engine(victim.centre), hit.amount));
        }
        let goes = this.is_instance_valid().then(|| this.bind_mut().end(has_met_wall))??;
        this.signals().spent().emit();
        // A handler may have reset it for another use.
        (goes && this.is_instance_valid() && this.bind().is_spent).then(|| this.queue_free())
    }

    /// `None` if it is idle. Within that: where it flies to, and whether that is a wall.
    fn advance(&mut self, area: &Spatial, delta: f32) -> Option<Option<(Vec3, bool)>> {
        self.striker.log.advance(delta);
        if self.is_spent || !self.base().is_monitoring() {
            self.striker.last.clear();
            return None;
        }
        self.age += f64::from(delta);
        if self.speed == 0.0 {
            return Some(None);
        }
        let (pose, walls) =
            (self.base().get_global_transform(), (self.place?.0, self.base().get_collision_mask()));
        let (from, velocity) = (to_core(pose.origin), d3::ahead_of(pose) * length::metres(self.speed));
        is_in_bounds(from).then_some(())?;
        if self.striker.last.is_empty() {
            self.striker.follow(area, from, self.hit_interval as f32);
        }
        Some(Some(self.striker.fly(from, velocity, delta, walls)))
    }

    fn sweep(&mut self, area: &Spatial) -> Option<Outcome> {
        let (world, origin) = (self.place?.0, to_core(self.base().get_global_position()));
        let from =
            self.striker.follow(area, origin, self.hit_interval as f32).filter(|from| is_in_bounds(*from))?;
        let hits_left =
            if self.max_hits == 0 { usize::MAX } else { (self.max_hits as usize).saturating_sub(self.hits) };
        let rules = Rules {
            interval: self.hit_interval as f32,
            hits_left,
            wall_mask: self.base().get_collision_mask(),
        };
        let (source, striker) = (self.source_id.or(self.bearer_id), &mut self.striker);
        let victims = runtime::with_world(world, |context| {
            striker.victims(from, rules, &|| space::actor_behind(lookup(source)?), context)
        });
        let victims = victims.filter(|victims| !victims.is_empty())?;
        self.hits += victims.len();
        let flight = (self.speed > 0.0).then(|| origin - from);
        Some(Outcome {
            victims,
            hit: self.incoming_hit(flight),
            origin,
            flight,
            knockback: length::metres(self.knockback),
            is_heard: self.base().has_connections("hit"),
            world,
        })
    }

    fn incoming_hit(&self, flight: Option<Vec3>) -> IncomingHit {
        let effects = self.effect_list.iter().map(|effect| AIEffect::snapshot(&effect)).collect();
        let damage_type =
            if self.damage_type.is_empty() { String::new() } else { self.damage_type.to_string() };
        let payload =
            Some(Payload { damage_type, effects }).filter(|it| *it != Payload::default()).map(Arc::new);
        let source = lookup(self.source_id).or_else(|| lookup(self.bearer_id));
        let hit = IncomingHit {
            payload,
            direction: flight.and_then(Vec3::try_normalize),
            ..IncomingHit::new(self.damage, source)
        };
        IncomingHit { member: hit.attacker(), ..hit }
    }

    fn is_over(&self, has_met_wall: bool) -> bool {
        let is_old = self.lifetime > 0.0 && self.age >= self.lifetime - 1e-6;
        let is_used_up = self.max_hits > 0 && self.hits >= self.max_hits as usize;
        // One that was reset meanwhile has no age.
        self.age > 0.0 && (has_met_wall || is_old || is_used_up)
    }

    /// `None` unless it has just been spent. Returns whether it should be freed.
    fn end(&mut self, has_met_wall: bool) -> Option<bool> {
        self.is_spent = self.is_over(has_met_wall);
        self.is_spent.then_some(self.speed > 0.0 || self.lifetime > 0.0)
    }
}
