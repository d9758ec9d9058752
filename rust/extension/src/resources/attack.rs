use super::values::*;
use enemy_ai_core::config::{Attack, AttackType};
use godot::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

#[derive(Default)]
pub struct AttackSettings {
    pub(super) config: Attack,
    pub(super) name: String,
    pub(super) scene: Scene,
    pub(super) blast_scene: Scene,
    /// The versions of the profiles that have read it.
    users: Vec<Weak<AtomicU32>>,
}

impl AttackSettings {
    pub(super) fn add_user(&mut self, version: &Arc<AtomicU32>) {
        self.users.retain(|known| known.strong_count() > 0 && known.as_ptr() != Arc::as_ptr(version));
        self.users.push(Arc::downgrade(version));
    }
}

impl Edited for AttackSettings {
    fn changed(&mut self) {
        self.users
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|version| _ = version.fetch_add(1, Ordering::Relaxed));
    }
}

declare_resource! {
    /// One of the several attacks of an `EnemyProfile`.
    ///
    /// Each time that the enemy may attack, it picks by weight among those that are in range and
    /// off their own cooldown.
    ///
    /// ```gdscript
    /// func add_slam(profile: EnemyProfile) -> void:
    ///     var slam := AIAttack.new()
    ///     slam.attack_name = &"slam"
    ///     slam.damage = 30.0
    ///     slam.cooldown = 6.0
    ///     profile.attacks.append(slam)
    /// ```
    AIAttack holds AttackSettings = AttackSettings::default(); {
        /// What `EnemyFSM.get_attack_name()` returns. An `AIAnimator` plays the animation of this
        /// name, if there is one.
        #[export]
        attack_name: StringName as Plain => name;
        /// Whether it is a melee attack or a shot.
        #[export(enum = (Melee, Instant, Projectile))]
        attack_type: i64 as Plain => config.kind;
        /// It is not chosen for a target nearer than this, in metres.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
        min_range: f64 as Distance => config.min_range;
        /// The reach in metres, measured as `EnemyProfile`'s `attack_range` is.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
        max_range: f64 as Distance => config.range;
        /// How likely it is to be chosen, against the others. 0 is never.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        weight: f64 as Amount => config.weight;
        /// From its start until it may be chosen again, in seconds. The profile's `attack_cooldown`
        /// lies between any two attacks.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
        cooldown: f64 as Amount => config.cooldown;
        /// The damage of one hit.
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        damage: f64 as Amount => config.damage;
        /// How far a hit pushes its victim, in metres. A victim without a brain is pushed only if
        /// it has a method `knock_back(push: Vector3)`.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        knockback: f64 as Distance => config.knockback;

        /// Above 0 it hits an area, in metres: round where a shot ends, or round the attacker of a melee attack.
        /// Walls give shelter. A shot's damage falls to half at the edge.
        #[export_group(name = "Area")]
        #[export(range = (0.0, 15.0, 0.01, or_greater, suffix = "m"))]
        blast_radius: f64 as UpTo<1_000> => config.blast_radius;
        /// The explosion. It is freed after 5 s. Without one, a ball of fire shows.
        #[export]
        blast_scene: Scene as Plain => blast_scene,
            hidden if |it| it.config.blast_radius == 0.0;
        /// Above 0 it hurts nobody, and heals a leader or a member of its faction who is within `max_range` and
        /// below three quarters of full health.
        #[export_group(name = "Support")]
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        heal_amount: f64 as Amount => config.heal_amount;
        /// Above 0 it hurts nobody, and calls up this many enemies from the `EnemyFSM`'s `summon_spawner`.
        #[export(range = (0.0, 20.0, 1.0))]
        summon_count: i64 as UpTo<100> => config.summon_count;
        /// From its start to its hit, in seconds.
        #[export_group(name = "Timing")]
        #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
        windup: f64 as Amount => config.windup;
        /// The wind-up lasts until an animation's method track calls `land_hit()` on the
        /// `EnemyFSM`. Not in a horde.
        #[export]
        timed_by_animation: bool as Plain => config.timed_by_animation;
        /// How long it goes on after the wind-up, in seconds. An `AIHitbox` is live for this time.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        active_time: f64 as Amount => config.active_time;

        /// What flies. The addon moves it and finds what it hits, so it needs only looks. Without
        /// one, a small glowing bolt flies.
        #[export_group(name = "Shots")]
        #[export]
        projectile_scene: Scene as Plain => scene,
            hidden if |it| it.config.kind != AttackType::Projectile;
        /// How fast a projectile flies, in metres a second. An arc may be slower.
        #[export(range = (1.0, 100.0, 0.01, or_greater, suffix = "m/s"))]
        projectile_speed: f64 as Positive => config.projectile_speed,
            hidden if |it| it.config.kind != AttackType::Projectile;
        /// Above 0 a projectile flies in an arc, and is thrown only if that is clear. In metres a second squared.
        /// With a `blast_radius` it is a grenade.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m/s²"))]
        projectile_gravity: f64 as UpTo<1_000> => config.projectile_gravity,
            hidden if |it| it.config.kind != AttackType::Projectile;
        /// The whole cone within which a shot strays, in degrees.
        #[export(range = (0.0, 90.0, 0.1, degrees))]
        spread: f64 as UpTo<180> => config.spread,
            hidden if |it| it.config.kind == AttackType::Melee;
        /// How far a projectile is aimed ahead of a moving target: 0 is not at all, and 1 is where
        /// the two will meet.
        #[export(range = (0.0, 1.0, 0.01))]
        lead: f64 as Share => config.lead,
            hidden if |it| it.config.kind != AttackType::Projectile;
    }
    constants {
        /// A melee attack, which lands by range or by the body's `AIHitbox`.
        ATTACK_MELEE = 0;
        /// A shot that arrives at once.
        ATTACK_INSTANT = 1;
        /// A shot that flies, and can be dodged.
        ATTACK_PROJECTILE = 2;
    }
}
