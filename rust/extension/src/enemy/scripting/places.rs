//! Where a step goes.

use crate::enemy::view::{NodeView, StepProgress};
use crate::resources::{Place, Step};
use crate::space::{self, Spatial, actor_node};
use crate::support::convert::is_in_bounds;
use crate::support::scene;
use glam::Vec3;
use godot::prelude::*;

/// It stops this many metres before another body.
const GAP: f32 = 0.4;

pub(super) struct Goal {
    pub feet: Vec3,
    /// It has arrived this many metres from there, beside its own radius. `None` where nothing stands.
    pub room: Option<f32>,
}

fn goal_at(node: &Spatial) -> Option<Goal> {
    let (origin, shape) = (
        node.position()?,
        node.space().measure_collider(node).filter(|_| node.space().collision_mask(node).is_some()),
    );
    Some(Goal {
        feet: shape.map_or(origin, |shape| shape.feet(origin)),
        room: shape.map(|shape| shape.radius + GAP),
    })
}

fn nearest_in(group: &str, body: &Spatial) -> Option<Spatial> {
    let (from, all) = (body.position()?, scene::tree()?.get_nodes_in_group(group));
    let others =
        all.iter_shared().filter_map(space::of).filter(|node| node != body && node.world() == body.world());
    others
        .filter_map(|node| Some((node.position()?.distance(from), node)))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|found| found.1)
}

/// `None` if there is no such place.
pub(super) fn find(step: &Step, state: &Node, view: &NodeView, progress: &mut StepProgress) -> Option<Goal> {
    let at = |feet| Goal { feet, room: None };
    let goal = match step.place {
        Place::Target => {
            let (id, then, is_sensed) = view
                .brain(|brain| Some((brain.target()?, brain.scene_of_trouble()?, brain.senses_target())))?;
            let now = || actor_node(id).and_then(|node| goal_at(&node));
            is_sensed.then(now).flatten().unwrap_or(Goal { feet: then, room: is_sensed.then_some(GAP * 2.0) })
        }
        Place::Home => at(view.brain(|brain| brain.home())?),
        Place::Clue => at(view.brain(|brain| brain.last_clue().or(brain.scene_of_trouble()))?),
        Place::Node => {
            goal_at(&space::of(state.is_inside_tree().then(|| state.get_node_or_null(&step.node))??)?)?
        }
        Place::Group => {
            let node = space::find(progress.place)
                .filter(Spatial::is_in_tree)
                .or_else(|| nearest_in(&step.group, &view.body()?))?;
            progress.place = Some(node.instance_id());
            goal_at(&node)?
        }
    };
    is_in_bounds(goal.feet).then_some(goal)
}
