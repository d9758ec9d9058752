use super::attack::AIAttack;
use super::list::Rows;
use super::resistances::ResistanceTable;
use super::transition::AITransition;
use super::values::*;
use enemy_ai_core::config::{
    AfterLosing, AttackType, CorpseRemoval, MovementMode, PatrolMode, Stance, WanderAnchor,
};
use godot::prelude::*;

type Attacks = Rows<AIAttack>;
type Transitions = Rows<AITransition>;
type OneAttack = Option<Gd<AIAttack>>;

declare_profile! {
    /// How an `EnemyFSM` senses, moves and fights.
    ///
    /// Enemies that share a profile follow its edits at once. Ready-made ones are in
    /// `res://addons/enemy_ai/presets`.
    ///
    /// ```gdscript
    /// func enrage(brain: EnemyFSM) -> void:
    ///     brain.profile = brain.profile.duplicate()
    ///     brain.profile.run_speed *= 1.5
    /// ```
    EnemyProfile for Hunter {
        /// It notices a target within this distance, in metres.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        sight_range: f64 as Distance => config.senses.sight_range;
        /// Whether it attacks in melee or shoots.
        #[export(enum = (Melee, Instant, Projectile))]
        attack_type: i64 as Plain => config.combat.basic.kind,
            hidden if |it| it.attacks.has_rows();
        /// The reach between the two bodies' origins, in metres. A melee attack also reaches as far
        /// between their feet, and any target that it stands beside. At a table or a car it leans 0.75 m further. It needs a clear line and a
        /// target at a height that it can reach.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
        attack_range: f64 as Distance => config.combat.basic.range,
            hidden if |it| it.attacks.has_rows();
        /// The damage of one hit.
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        attack_damage: f64 as Amount => config.combat.basic.damage,
            hidden if |it| it.attacks.has_rows();
        /// From the start of one swing to the start of the next, in seconds.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        attack_cooldown: f64 as Amount => config.combat.cooldown;
        /// From a `damage_type` to what that damage is multiplied by: 0.5 halves it, 2 doubles it, and 0 also refuses
        /// effects of that type. Letter case does not matter.
        #[export]
        resistances: ResistanceTable as Plain => resistances;
        /// Rules of your own for when it changes its state. The first that fits is taken, before any built-in one.
        #[export_group(name = "Behaviour")]
        #[export]
        transitions: Transitions as Plain => transitions;
        /// It visits `AISpot`s that have one of these as their `activity`, instead of wandering.
        #[export]
        activities: PackedStringArray as Plain => activities;
        /// The fact `allies_near` counts those of its faction within this distance, in metres.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        ally_range: f64 as Distance => config.behaviour.ally_range;

        /// Groups whose members are targets, the most wanted first. The nearest wins a tie.
        #[export_group(name = "Targets")]
        #[export]
        target_groups: PackedStringArray as Plain => groups;
        /// Physics layers whose bodies are targets too. They rank below every group.
        #[export(flags_3d_physics)]
        target_layers: i64 as Mask => layers;
        /// Numbers (1 to 32) of layers in `target_layers`, the most wanted first. Those left out
        /// share the last place.
        #[export]
        target_layer_priority: PackedInt32Array as Plain => layer_priority,
            hidden if |it| it.layers.count_ones() < 2;
        /// When off, it is peaceful until it is hit.
        #[export]
        chase_on_sight: bool as Plain => config.senses.chases_on_sight;
        /// Turns on whoever hits it, even unseen or from beyond `lose_range`.
        #[export]
        retaliate: bool as Plain => config.senses.retaliates;

        /// The side that it fights on. Its body joins the group of this name, and so can a player.
        /// Members never target each other, and answer each other's alerts.
        #[export_group(name = "Factions")]
        #[export]
        faction: StringName as Plain => faction;
        /// Factions whose members are targets. They rank with the first of `target_groups`.
        #[export]
        hostile_factions: PackedStringArray as Plain => hostile_factions;
        /// Its hitbox and its shots hurt anyone in their way, and it avoids shooting through
        /// allies. When off, they hurt only those whom it would hunt.
        #[export]
        friendly_fire: bool as Plain => config.combat.friendly_fire;
        /// On finding a target, it calls allies within this distance, in metres. Those who are
        /// called do not call others. 0 never calls.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        alert_range: f64 as Distance => config.hunt.alert_range;
        /// Damage builds threat, which halves in this time, in seconds.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
        threat_half_life: f64 as Amount => config.senses.threat_half_life,
            hidden if |it| !it.config.senses.retaliates;
        /// An attacker becomes the target once its threat is this many times the current target's.
        #[export(range = (1.0, 3.0, 0.01, or_greater))]
        threat_switch_ratio: f64 as UpTo<1_000> => config.senses.threat_switch_ratio,
            hidden if |it| !it.config.senses.retaliates;

        /// It keeps a target up to this distance, in metres.
        #[export_group(name = "Senses")]
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        lose_range: f64 as Distance => config.senses.lose_range;
        /// The whole view cone, in degrees; 360 senses all round. It applies to noticing a target,
        /// not to keeping one.
        #[export(range = (0.0, 360.0, 1.0, degrees))]
        field_of_view: f64 as UpTo<360> => config.senses.field_of_view;
        /// When off, it senses through walls. It still cannot strike through them.
        #[export]
        require_line_of_sight: bool as Plain => config.senses.requires_line_of_sight;
        /// The physics layers that block sight. Agents and their targets never do.
        #[export(flags_3d_physics)]
        sight_mask: i64 as Mask => config.senses.sight_mask;
        /// How long a target must be in view before the chase starts, in seconds. Within half of
        /// `sight_range` it is shorter, down to a quarter.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        detection_time: f64 as Amount => config.senses.detection_time;
        /// How long full suspicion takes to drain once nobody is in view, in seconds.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "s"))]
        suspicion_drain_time: f64 as Amount => config.senses.suspicion_drain_time,
            hidden if |it| it.config.senses.detection_time == 0.0;
        /// It walks over to look once its suspicion passes this. 1 never does.
        #[export(range = (0.0, 1.0, 0.01))]
        investigate_at_suspicion: f64 as Share => config.hunt.investigate_at_suspicion,
            hidden if |it| it.config.senses.detection_time == 0.0;
        /// A noise is heard within the smaller of this and the noise's own radius, in metres. 0 is
        /// deaf.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        hearing_range: f64 as Distance => config.senses.hearing_range;
        /// The share of its reach that a noise or an ally's call keeps behind a wall.
        #[export(range = (0.0, 1.0, 0.01))]
        hearing_through_walls: f64 as Share => config.senses.hearing_through_walls;
        /// When it sees one of its `faction` die or lie dead, it goes there and searches, once for each corpse.
        #[export]
        notices_corpses: bool as Plain => config.senses.notices_corpses;

        /// How long it keeps a target that is hidden or out of range, heading for where it last
        /// saw it, in seconds.
        #[export_group(name = "Pursuit")]
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
        memory_time: f64 as Amount => config.senses.memory_time;
        /// What it does when it has lost its target. With a leash, it goes back to its post instead
        /// of idling or wandering.
        #[export(enum = (Idle, Wander, Search))]
        after_losing_target: i64 as Plain => config.hunt.after_losing;
        /// How long it searches after reaching a noise or the end of a trail, in seconds.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        search_time: f64 as Amount => config.hunt.search_time,
            hidden if |it| !it.may_search();
        /// How far from there it searches, in metres.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
        search_radius: f64 as Distance => config.hunt.search_radius,
            hidden if |it| !it.may_search();
        /// It walks after a target until it is this near, and then runs, in metres. 0 always runs.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        run_distance: f64 as Distance => config.motion.run_distance;
        /// It gives up and goes back when it is this far from its home, or from its patrol route,
        /// in metres. 0 is no leash.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        leash_distance: f64 as Distance => config.hunt.leash_distance;
        /// Its health is restored when it is back from the end of its leash. On that way, no attacker can hurt it. It also
        /// goes back when it is hit from a place that it cannot get to.
        #[export]
        leash_heals: bool as Plain => config.hunt.heals_on_return,
            hidden if |it| it.config.hunt.leash_distance == 0.0;

        /// At a shut `AIDoor` that is not locked, it sends `open_requested` and waits.
        #[export_group(name = "Doors")]
        #[export]
        opens_doors: bool as Plain => config.motion.opens_doors;
        /// It attacks a shut `AIDoor` that it cannot open, or that stays shut for 3 s, if the door's
        /// parent has an `AIHealth`.
        #[export]
        breaks_doors: bool as Plain => config.motion.breaks_doors;

        /// Attacks to choose among. If there are any, they replace the single attack, but
        /// `attack_cooldown` still sets the pace.
        #[export_group(name = "Attack")]
        #[export]
        attacks: Attacks as Plain => attacks;
        /// Its corpse makes this attack, after the wind-up: a blast, a ring of shots, or a split. A melee attack hits all
        /// round it.
        #[export]
        attack_on_death: OneAttack as Plain => attack_on_death;
        /// The damage that it deals in each second to a foe that it touches, a quarter at a time. With an `attack_damage`
        /// of 0 it makes no swings, and runs into its target.
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        contact_damage: f64 as Amount => config.combat.contact.damage;
        /// The damage that it takes from a foe who lands on its head, in 3D or in a side view. Its touch then does not
        /// hurt. With 0 it cannot be stomped.
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        stomp_damage: f64 as Amount => config.combat.stomp_damage;
        /// How high that foe bounces under the project's gravity, in metres. Its `velocity` is set. 0 leaves it alone.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
        stomp_bounce: f64 as UpTo<100> => config.combat.stomp_bounce,
            hidden if |it| it.config.combat.stomp_damage == 0.0;
        /// From the start of a swing to its hit, in seconds.
        #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
        attack_windup: f64 as Amount => config.combat.basic.windup,
            hidden if |it| it.attacks.has_rows();
        /// The wind-up lasts until an animation's method track calls `land_hit()` on the
        /// `EnemyFSM`. Not in a horde.
        #[export]
        attack_timed_by_animation: bool as Plain => config.combat.basic.timed_by_animation,
            hidden if |it| it.attacks.has_rows();
        /// How long the swing goes on after the wind-up, in seconds. An `AIHitbox` is live for
        /// this time.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        attack_active_time: f64 as Amount => config.combat.basic.active_time,
            hidden if |it| it.attacks.has_rows();
        /// How far a hit pushes its victim, in metres. A victim without a brain is pushed only if
        /// it has a method `knock_back(push: Vector3)`.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        attack_knockback: f64 as Distance => config.combat.basic.knockback,
            hidden if |it| it.attacks.has_rows();
        /// The method that it calls on a target with no `AIHealth`. Each parameter is filled by its type: a
        /// number with the damage, a node with the attacker, and `Vector3`s with the point and the direction.
        /// Empty calls nothing.
        #[export]
        damage_method: StringName as Plain => damage_method;
        /// On reaching a target, it waits a full `attack_cooldown` before its first swing.
        #[export]
        attack_starts_on_cooldown: bool as Plain => config.combat.starts_on_cooldown;
        /// Gives a body without an `AIHitbox` one that reaches `attack_range` ahead. A body that
        /// has one always strikes with it. Not in a horde.
        #[export]
        attack_makes_hitbox: bool as Plain => config.combat.makes_hitbox,
            hidden if |it| it.only_attack().is_some_and(|kind| kind != AttackType::Melee);

        /// What flies. The addon moves it and finds what it hits, so it needs only looks. Without
        /// one, a small glowing bolt flies.
        #[export_group(name = "Shots")]
        #[export]
        projectile_scene: Scene as Plain => projectile_scene,
            hidden if |it| it.only_attack() != Some(AttackType::Projectile);
        /// How fast a projectile flies, in metres a second. It flies straight.
        #[export(range = (1.0, 100.0, 0.01, or_greater, suffix = "m/s"))]
        projectile_speed: f64 as Positive => config.combat.basic.projectile_speed,
            hidden if |it| it.only_attack() != Some(AttackType::Projectile);
        /// The whole cone within which a shot strays, in degrees.
        #[export(range = (0.0, 90.0, 0.1, degrees))]
        attack_spread: f64 as UpTo<180> => config.combat.basic.spread,
            hidden if |it| it.only_attack().is_none_or(|kind| kind == AttackType::Melee);
        /// How far up and down it can aim a straight shot, in degrees. With 0 it shoots along a level line, and only at a
        /// target that is on that.
        #[export(range = (0.0, 90.0, 0.1, degrees))]
        aim_limit: f64 as UpTo<90> => config.combat.aim_limit,
            hidden if |it| !it.may_shoot();
        /// How far a projectile is aimed ahead of a moving target: 0 is not at all, and 1 is where
        /// the two will meet.
        #[export(range = (0.0, 1.0, 0.01))]
        attack_lead: f64 as Share => config.combat.basic.lead,
            hidden if |it| it.only_attack() != Some(AttackType::Projectile);

        /// The shots between two reloads. 0 never reloads.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        magazine_size: i64 as UpTo<10_000> => config.combat.magazine_size,
            hidden if |it| !it.may_shoot();
        /// How long a reload takes, in seconds.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        reload_time: f64 as Amount => config.combat.reload_time,
            hidden if |it| !it.may_shoot() || it.config.combat.magazine_size == 0;
        /// A shooter finds cover by itself, hides there, and peeks out to fire. It goes round a target that hides.
        /// Not in a horde.
        #[export_group(name = "Tactics")]
        #[export]
        use_cover: bool as Plain => config.tactics.uses_cover,
            hidden if |it| !it.may_shoot();
        /// It circles and backs away while it shoots, and lunges while it winds up a melee attack.
        #[export]
        attack_while_moving: bool as Plain => config.tactics.attacks_while_moving;
        /// From 0 to 1: how often it avoids a hit by jumping aside. It cannot while it attacks, twice in a second,
        /// or when it has no target and is hit from behind.
        #[export(range = (0.0, 1.0, 0.01))]
        dodge_chance: f64 as Share => config.tactics.dodge_chance;
        /// From 0 to 1: how often it blocks a hit from the front. It cannot while it attacks.
        #[export(range = (0.0, 1.0, 0.01))]
        block_chance: f64 as Share => config.tactics.block_chance;
        /// From 0 to 1: the share of the damage that gets through a block.
        #[export(range = (0.0, 1.0, 0.01))]
        blocked_damage: f64 as Share => config.tactics.blocked_damage,
            hidden if |it| it.config.tactics.block_chance == 0.0;
        /// The distance that it keeps from its target between attacks, in metres. 0 stays wherever
        /// it can attack from. With `attack_while_moving` it circles there, even out of its reach, until an attack is ready.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
        preferred_distance: f64 as Distance => config.combat.preferred_distance;
        /// How many may attack one target at once. A turn is one attack and its cooldown, and the
        /// others wait in a ring. 0 is no limit.
        #[export(range = (0.0, 10.0, 1.0, or_greater))]
        max_attackers: i64 as Count => config.combat.max_attackers;
        /// How far beyond the reach of its melee attacks it waits for its turn, in metres.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        waiting_gap: f64 as Distance => config.combat.waiting_gap,
            hidden if |it| it.config.combat.max_attackers == 0;
        /// With a `FleeBrain` beside it, it flees when its health is below this share of the
        /// maximum. 0 never flees. Not in a horde.
        #[export(range = (0.0, 1.0, 0.01))]
        flee_below_health: f64 as Share => config.reaction.flee_below_health;
        /// When it is cornered while fleeing for its health, it fights for five seconds. Not in a horde.
        #[export]
        fight_when_cornered: bool as Plain => config.reaction.fights_when_cornered,
            hidden if |it| it.config.reaction.flee_below_health == 0.0;

        /// A hit with at least this much damage staggers it, which cancels a swing. 0 is never.
        #[export_group(name = "Stagger")]
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        stagger_threshold: f64 as Amount => config.reaction.stagger_threshold;
        /// It also staggers once hits have added up to this much damage. 0 is never.
        #[export(range = (0.0, 500.0, 0.01, or_greater))]
        poise: f64 as Amount => config.reaction.poise;
        /// Its poise is whole again this long after the last hit, in seconds.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        poise_recovery_time: f64 as Amount => config.reaction.poise_recovery_time,
            hidden if |it| it.config.reaction.poise == 0.0;
        /// How long a stagger lasts, in seconds.
        #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
        stagger_time: f64 as Amount => config.reaction.stagger_time;
        /// After a stagger, damage causes no other for this long, in seconds.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        stagger_cooldown: f64 as Amount => config.reaction.stagger_cooldown,
            hidden if |it| it.config.reaction.stagger_threshold + it.config.reaction.poise == 0.0;
        /// How far a staggering hit pushes it away from the source, in metres.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        stagger_distance: f64 as Distance => config.reaction.stagger_distance,
            hidden if |it| it.config.reaction.stagger_threshold + it.config.reaction.poise == 0.0;
        /// Scales how far anything pushes it. At 0, knockback neither moves nor staggers it.
        #[export(range = (0.0, 2.0, 0.01, or_greater))]
        knockback_scale: f64 as UpTo<100> => config.reaction.knockback_scale;

        /// Which fights it starts. A defensive companion lets its `leader` sneak past. Not in a horde.
        #[export_group(name = "Following")]
        #[export(enum = (Aggressive, Defensive, Passive))]
        stance: i64 as Plain => config.tactics.stance;
        /// A companion stays this near to its `leader`, in metres. It leaves a fight from four times as far, or from
        /// 15 m if that is more. Not in a horde.
        #[export(range = (1.0, 15.0, 0.01, or_greater, suffix = "m"))]
        follow_distance: f64 as Distance => config.tactics.follow_distance;
        /// A companion that is this far behind, in metres, or has no way to its leader, is teleported there. 0 is never.
        /// Not in a horde.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
        catch_up_distance: f64 as Distance => config.tactics.catch_up_distance;
        /// The order in which it visits the points of its `patrol_route`.
        #[export_group(name = "Patrol")]
        #[export(enum = (Loop, BackAndForth, Random, Once))]
        patrol_mode: i64 as Plain => config.roam.patrol_mode;
        /// How long it waits at each point, in seconds. It does not wait on a lane.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "s"))]
        patrol_wait_time: f64 as Amount => config.roam.patrol_wait_time;
    }
    constants {
        /// It stands a while after losing its target.
        AFTER_LOSING_IDLE = 0;
        /// It walks off at once after losing its target.
        AFTER_LOSING_WANDER = 1;
        /// It searches where it lost its target, and then goes back to its post.
        AFTER_LOSING_SEARCH = 2;
        /// A melee attack, which lands by range or by the body's `AIHitbox`.
        ATTACK_MELEE = 0;
        /// A shot that arrives at once.
        ATTACK_INSTANT = 1;
        /// A shot that flies, and can be dodged.
        ATTACK_PROJECTILE = 2;
        /// The first point follows the last.
        PATROL_LOOP = 0;
        /// It turns round at each end of the route.
        PATROL_BACK_AND_FORTH = 1;
        /// Any other point may come next.
        PATROL_RANDOM = 2;
        /// The route is a lane: it walks it without a pause, and arrives at the last point.
        PATROL_ONCE = 3;
        /// It attacks every target that it notices.
        STANCE_AGGRESSIVE = 0;
        /// It attacks only those who hunt or hit it or its leader, and does not go to look at noises.
        STANCE_DEFENSIVE = 1;
        /// It attacks only when it is ordered to.
        STANCE_PASSIVE = 2;
    }
}

choices! {
    MovementMode: Physics, Navmesh, Flying;
    WanderAnchor: Here, Home;
    PatrolMode: Loop, BackAndForth, Random, Once;
    AfterLosing: Idle, Wander, Search;
    AttackType: Melee, Instant, Projectile;
    Stance: Aggressive, Defensive, Passive;
    CorpseRemoval: Sink, Fade, Vanish, Keep;
}
