//! The setup mistakes that can be seen without playing. Each says its cause and its fix.

use crate::enemy::movement::{bake, patrol_route};
use crate::enemy::scripting::StateNode;
use crate::enemy::{NodeView, behaviour};
use crate::horde::HordeParts;
use crate::resources::values::Kind;
use crate::space;
use crate::space::Space;
use crate::space::Spatial;
use crate::support::vitals::Vitals;
use crate::support::{registry, report, scene};
use enemy_ai_core::config::NodeOnly;
use enemy_ai_core::config::{AttackType, Role};
use godot::classes::NavigationRegion3D;
use godot::prelude::*;

/// Scenes within scenes are searched for a brain down to this depth.
const DEEPEST_SCENE: u32 = 8;
/// Keeps the messages whose condition holds.
pub fn list<const COUNT: usize>(mistakes: [(bool, &str); COUNT]) -> Vec<String> {
    mistakes.into_iter().filter(|mistake| mistake.0).map(|mistake| mistake.1.into()).collect()
}

pub fn pack(mistakes: Vec<String>) -> PackedStringArray {
    mistakes.iter().map(GString::from).collect()
}

/// A clause from the log as a sentence for the editor.
pub fn capitalised(clause: &str) -> String {
    clause[..1].to_uppercase() + &clause[1..]
}

/// For bodies that scripts build, which no editor sees.
pub fn warn_in_play(node: InstanceId, mistakes: &PackedStringArray) {
    mistakes.as_slice().iter().for_each(|mistake| report::warn_once(node, &mistake.to_string()));
}

/// The value, if a property of this kind may have it.
pub fn number<K: Kind<f32, f64>>(node: InstanceId, property: &str, value: f64) -> Option<f64> {
    accepted::<K, _, _>(node, property, value)
}

pub fn accepted<K: Kind<Stored, Shown>, Stored, Shown: ToGodot>(
    node: InstanceId,
    property: &str,
    value: Shown,
) -> Option<Shown> {
    report::checked(node, property, &value, K::store(&value)).map(|_| value)
}

pub fn of_brain(node: &Gd<Node>, view: &NodeView) -> Vec<String> {
    let is_scene_root = scene::in_editor() && node.get_owner().is_none();
    let Some(body) = view.body().filter(|_| !is_scene_root) else {
        return vec![capitalised(&view.parent_mistake())];
    };
    let (space, name) = (view.space, view.space.name());
    let (profile, setup, shape) = (view.profile(), view.setup().clone(), body.measure());
    let config = &profile.config;
    let brains: Vec<_> = scene::children(&body).filter_map(NodeView::of).collect();
    let of_role = |role| brains.iter().filter(move |brain| brain.role == role);
    let is_level = scene::children(&body)
        .chain([body.node()])
        .any(|it: Gd<Node>| it.is_class(&format!("NavigationRegion{name}")) || it.is_class("TileMapLayer"));
    let wrong_scale = bake::wrong_scale(space, shape.radius, config).filter(|_| !is_level);
    let has_collider = body.space().measure_collider(&body).is_some();
    let own_flee =
        registry::children::<dyn StateNode>(node).any(|state| state.dyn_bind().effective_name() == "flee");
    let is_melee = config.combat.attacks().iter().all(|attack| attack.kind == AttackType::Melee);
    let route = space::find(setup.patrol_route).filter(Spatial::is_in_tree);
    let mut mistakes = list([
        (
            is_level,
            &format!(
                "Its parent holds the {}, so it would move the whole level. Put it under the CharacterBody{name} that it should drive.",
                if space.is_flat() { "ground" } else { "navmesh" }
            ),
        ),
        (
            space.collision_mask(&body).is_some() && !has_collider,
            &format!(
                "Its body has no collision shape, so {}. Add a CollisionShape{name} with a shape to the body.",
                if space.is_flat() { "its size is unknown" } else { "it would fall through the floor" }
            ),
        ),
        (
            of_role(config.role).next().is_some_and(|first| !std::ptr::eq(&**first, view)),
            "Its body already has a brain of this kind, so this one does nothing. Remove one of them.",
        ),
        (
            setup.assigned_target == Some(body.instance_id()),
            "It is set to go after its own body. Choose another node, or clear that property.",
        ),
        (route.as_ref().is_some_and(patrol_route::is_empty), EMPTY_ROUTE),
        (
            config.reaction.flee_below_health > 0.0 && of_role(Role::Prey).next().is_none() && !own_flee,
            "It cannot flee, although flee_below_health is set. Add a FleeBrain beside it.",
        ),
        (
            config.role == Role::Hunter
                && !is_level
                && wrong_scale.is_none()
                && is_melee
                && config.combat.contact.damage == 0.0
                && config.combat.longest_range() <= shape.radius,
            "Its attack does not reach beyond its own body. Raise attack_range, which is measured between the two bodies' origins.",
        ),
    ]);
    mistakes.extend(wrong_scale.as_deref().map(capitalised));
    mistakes.extend(profile.mistakes().map(|pair| pair.1));
    behaviour::with_vocabulary(node, false, |known| mistakes.extend(profile.row_mistakes(known)));
    mistakes.extend(
        space.navigation_agent(&body).and_then(|agent| agent.ignored_settings()).as_deref().map(capitalised),
    );
    let widest_bake = || {
        let top = std::iter::successors(Some(node.clone()), |node| node.get_owner()).last()?;
        let regions = scene::descendants::<NavigationRegion3D>(&top).into_iter().chain(top.try_cast().ok());
        regions.filter_map(|region| Some(region.get_navigation_mesh()?.get_agent_radius())).reduce(f32::max)
    };
    mistakes.extend(
        (has_collider && !config.motion.flies() && !space.is_flat())
            .then(widest_bake)
            .flatten()
            .and_then(|radius| bake::too_wide(shape.half_width(), radius))
            .map(|text| capitalised(&text)),
    );
    mistakes
}

pub fn of_health(node: &Gd<Node>) -> Vec<String> {
    let body = node
        .get_parent()
        .filter(|parent| space::of(parent.clone()).is_some() && NodeView::of(parent.clone()).is_none());
    let is_second =
        body.as_ref().and_then(|body| Vitals::of(body)).is_some_and(|first| first.node != node.instance_id());
    list([
        (
            body.is_none(),
            "Its parent is not a 3D body or a 2D body, so no damage finds it. Put it directly under the body.",
        ),
        (is_second, "Its parent already has an AIHealth, so this one takes no damage. Remove one of them."),
    ])
}

/// Looks through the scene's file, since making an instance would run the game's tool scripts.
pub fn has_brain(scene: &Gd<PackedScene>, space: &dyn Space) -> bool {
    let brains = ["EnemyFSM", "FleeBrain"].map(|class| space.own_class(class));
    has_any(scene, &brains, 0)
}

fn has_any(scene: &Gd<PackedScene>, classes: &[String], depth: u32) -> bool {
    let Some(state) = scene.get_state().filter(|_| depth < DEEPEST_SCENE) else { return false };
    (0..state.get_node_count()).any(|index| {
        classes.iter().any(|class| state.get_node_type(index) == class.as_str())
            || state.get_node_instance(index).is_some_and(|inner| has_any(&inner, classes, depth + 1))
    })
}

const EMPTY_ROUTE: &str =
    "Its patrol_route has no points. Give the path a curve, or the node markers as children.";

pub fn of_horde(HordeParts { view, .. }: &HordeParts) -> Vec<String> {
    let (settings, profile) = (view.settings.borrow(), view.profile());
    let summons = profile.config.combat.listed.iter().any(|attack| attack.summon_count > 0);
    let mut mistakes = list([
        (
            settings.promote_distance > 0.0 && settings.enemy_scene.is_none(),
            "It has no enemy_scene, so nobody is promoted. Set one, or set promote_distance to 0.",
        ),
        (
            settings.enemy_scene.as_ref().is_some_and(|scene| !has_brain(scene, view.space)),
            &format!("Its enemy_scene has no brain. Give its body an {}.", view.space.own_class("EnemyFSM")),
        ),
        (
            space::find(settings.patrol_route)
                .filter(Spatial::is_in_tree)
                .as_ref()
                .is_some_and(patrol_route::is_empty),
            EMPTY_ROUTE,
        ),
        (
            summons && settings.summon_spawner.is_none(),
            "An attack of its profile summons, and it has no summon_spawner. Set one.",
        ),
    ]);
    mistakes.extend(profile.mistakes().map(|pair| capitalised(&pair.1)));
    mistakes.extend(view.wrong_scale().as_deref().map(capitalised));
    mistakes.extend(profile.row_mistakes(&settings.vocabulary(false)));
    mistakes.extend(profile.config.for_members().1.iter().map(|NodeOnly { name, reason, .. }| {
        format!("Its profile sets {name}, which a member of a horde lacks, because {reason}. Reset it, or use it in the profile of the enemy_scene.")
    }));
    mistakes
}
