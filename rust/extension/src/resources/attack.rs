use super::effect::AIEffect;
use super::list::{List, Rows};
use super::profile::Weapon;
use super::users::Users;
use super::values::*;
use super::variant::AIVariant;
use enemy_ai_core::config::{Attack, AttackType, Payload};
use godot::prelude::*;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

type Effects = Rows<AIEffect>;
type OwnVariant = Option<Gd<AIVariant>>;

#[derive(Default)]
pub struct AttackSettings {
    config: Attack,
    name: String,
    next_name: String,
    damage_type: String,
    pub(super) effects: List<AIEffect>,
    summon_variant: OwnVariant,
    scene: Scene,
    blast_scene: Scene,
    telegraph_scene: Scene,
    users: Users,
}

impl AttackSettings {
    /// For the profile that has this version. That has to link its combo.
    pub(super) fn read(&mut self, version: &Arc<AtomicU32>) -> (Attack, Weapon) {
        self.users.add(version);
        let effects =
            self.effects.iter().map(|effect| effect.bind().settings.lock().snapshot_for(version)).collect();
        let payload = Payload { damage_type: self.damage_type.clone(), effects };
        let attack = Attack {
            payload: (payload != Payload::default()).then(|| Arc::new(payload)),
            summon_variant: self
                .summon_variant
                .as_ref()
                .map(|it| it.bind().settings.lock().snapshot_for(version)),
            telegraph_look: self.telegraph_scene.as_ref().map(|scene| scene.instance_id().to_i64()),
            ..self.config.clone()
        };
        let [scene, blast_scene] =
            [&self.scene, &self.blast_scene].map(|scene| scene.as_ref().map(Gd::instance_id));
        (attack, Weapon { name: self.name.clone(), next_name: self.next_name.clone(), scene, blast_scene })
    }

    fn shoots(&self) -> bool {
        self.config.kind != AttackType::Melee
    }
}

impl Edited for AttackSettings {
    fn changed(&mut self) {
        self.users.tell();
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
        /// The name that a victim's `resistances` know its damage by, such as `fire`.
        #[export]
        damage_type: StringName as Plain => damage_type;
        /// What a hit leaves on a victim that has an `AIHealth`, or is a member of a horde.
        #[export]
        effects: Effects as Plain => effects;

        /// Above 0 it hits an area, in metres: round where a shot ends, or round the attacker of a melee attack.
        /// Walls give shelter. A shot's damage falls to half at the edge.
        #[export_group(name = "Area")]
        #[export(range = (0.0, 15.0, 0.01, or_greater, suffix = "m"))]
        blast_radius: f64 as UpTo<1_000> => config.blast_radius;
        /// The explosion. It is freed after 5 s. Without one, a ball of fire shows.
        #[export]
        blast_scene: Scene as Plain => blast_scene,
            hidden if |it| it.config.blast_radius == 0.0;
        /// The attacker dies once it has made this attack, as a bomber does. It then makes no `attack_on_death`.
        #[export]
        self_destructs: bool as Plain => config.self_destructs;
        /// Draws the ground that it will hit, and fills that during the wind-up. The aim is then fixed as the wind-up
        /// starts, and those who stand inside are hit, and no others. Hitboxes, `muzzle`, `lead` and `homing` play no part.
        #[export]
        show_telegraph: bool as Plain => config.shows_telegraph;
        /// Shown in place of the red area. A root that is a `MeshInstance3D` with no mesh is given the true shape.
        /// Any other is scaled by the radius. A `progress` in its script or in its `material_override` goes from 0 to 1.
        #[export]
        telegraph_scene: Scene as Plain => telegraph_scene,
            hidden if |it| !it.config.shows_telegraph;
        /// What several shots are spread over, in degrees; 360 is a ring. Above 0, a melee attack hits all within
        /// this arc. With a telegraph, 0 gives a melee attack an arc of 100.
        #[export(range = (0.0, 360.0, 1.0, degrees))]
        fan_angle: f64 as UpTo<360> => config.fan_angle,
            hidden if |it| it.config.travels();

        /// Above 0 a melee attack is a charge of this length, in metres. It goes straight on, hits each who is in its
        /// way once, and stops at walls and ledges. A `blast_radius` widens it. Raise `max_range` too.
        #[export_group(name = "Charge and leap")]
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
        travel_distance: f64 as UpTo<200> => config.travel_distance,
            hidden if |it| it.shoots();
        /// Above 0 it is a leap of this height, in metres. It lands on floor beside where the target stood, at most
        /// `travel_distance` away, and hits all within `blast_radius` of there.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        travel_height: f64 as UpTo<50> => config.travel_height,
            hidden if |it| it.shoots();
        /// The speed of a charge, and the most for a leap, in metres a second.
        #[export(range = (1.0, 30.0, 0.01, or_greater, suffix = "m/s"))]
        travel_speed: f64 as Positive => config.travel_speed,
            hidden if |it| !it.config.travels();
        /// Above 0 it hurts nobody, and heals a leader or a member of its faction who is within `max_range` and
        /// below three quarters of full health.
        #[export_group(name = "Support")]
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        heal_amount: f64 as Amount => config.heal_amount;
        /// Above 0 it hurts nobody, and calls up this many enemies from the `EnemyFSM`'s `summon_spawner`. As an
        /// `attack_on_death` with no such spawner, it splits the enemy into this many of its own kind.
        #[export(range = (0.0, 20.0, 1.0))]
        summon_count: i64 as UpTo<100> => config.summon_count;
        /// That of those whom it calls up. Without one, each piece of a splitter has 65% of its size, 40% of its health
        /// and half of its damage.
        #[export]
        summon_variant: OwnVariant as Plain => summon_variant,
            hidden if |it| it.config.summon_count == 0;
        /// How many generations of a splitter split. At 1, its pieces do not.
        #[export(range = (0.0, 5.0, 1.0))]
        max_splits: i64 as UpTo<5> => config.max_splits,
            hidden if |it| it.config.summon_count == 0;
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
        /// How long it then stands still, hit or miss, in seconds. It cannot turn, dodge or block meanwhile.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
        recovery_time: f64 as Amount => config.recovery_time;
        /// The `attack_name` of the one that follows at once, whatever its weight and its cooldown. It has 1.5 s to get
        /// within range of that. No attack comes twice in one combo, so a loop ends.
        #[export]
        next_attack: StringName as Plain => next_name;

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
        /// The shots of one attack. Together they take one place in a magazine. 0 counts as 1.
        #[export(range = (1.0, 100.0, 1.0, or_greater))]
        shot_count: i64 as UpTo<1_000> => config.shot_count,
            hidden if |it| !it.shoots();
        /// The time between two of those, in seconds. 0 fires all at once.
        #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
        shot_interval: f64 as UpTo<1_000> => config.shot_interval,
            hidden if |it| !it.shoots() || it.config.shot_count < 2;
        /// How fast a projectile turns towards its target, in degrees a second. An arc does not.
        #[export(range = (0.0, 360.0, 1.0, or_greater, suffix = "°/s"))]
        homing: f64 as UpTo<100_000> => config.homing,
            hidden if |it| it.config.kind != AttackType::Projectile || it.config.shows_telegraph;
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
