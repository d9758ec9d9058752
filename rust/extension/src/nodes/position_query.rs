//! The methods of `AIPositionQuery`, which need a brain.

use super::d2::EnemyFSM2D;
use super::d3::EnemyFSM;
use crate::enemy::NodeView;
use crate::resources::AIPositionQuery;
use crate::runtime;
use crate::space::{d2, d3};
use crate::support::convert::actor_id;
use crate::support::{report, scene};
use glam::Vec3;
use godot::prelude::*;

const SCORE_HOOK: &str = "_score";

#[godot_api(secondary)]
impl AIPositionQuery {
    /// The global position with the best score, or `Vector3.INF` if no place will do.
    #[func(gd_self)]
    fn find_best(this: Gd<Self>, brain: Option<Gd<EnemyFSM>>) -> Vector3 {
        Self::find_all(this, brain).get(0).unwrap_or(Vector3::INF)
    }

    /// All places that will do, the best first. If a script on this resource has a method
    /// `_score(at: Vector3) -> float`, that is added to each score, and `-INF` rules a place out.
    #[func(gd_self)]
    fn find_all(this: Gd<Self>, brain: Option<Gd<EnemyFSM>>) -> PackedVector3Array {
        Self::places(this, brain.map(Gd::upcast)).map(d3::to_engine).collect()
    }

    /// As `find_best()`, in pixels. It is `Vector2.INF` if no place will do.
    #[func(gd_self)]
    fn find_best_2d(this: Gd<Self>, brain: Option<Gd<EnemyFSM2D>>) -> Vector2 {
        Self::find_all_2d(this, brain).get(0).unwrap_or(Vector2::INF)
    }

    /// As `find_all()`, in pixels. `_score` gets a `Vector2`.
    #[func(gd_self)]
    fn find_all_2d(this: Gd<Self>, brain: Option<Gd<EnemyFSM2D>>) -> PackedVector2Array {
        Self::places(this, brain.map(Gd::upcast)).map(d2::to_engine).collect()
    }
}

impl AIPositionQuery {
    fn places(this: Gd<Self>, brain: Option<Gd<Node>>) -> impl Iterator<Item = Vec3> {
        let view = brain.filter(scene::is_in_tree).and_then(NodeView::of);
        report::accepts(this.instance_id(), "the query", view.is_some(), "an EnemyFSM that is in the tree");
        let scores = view.and_then(|view| Self::score_places(this, &view)).unwrap_or_default();
        scores.into_iter().filter(|place| place.1.is_finite()).map(|place| place.0)
    }

    fn score_places(mut this: Gd<Self>, view: &NodeView) -> Option<Vec<(Vec3, f32)>> {
        let survey = this.bind().settings.lock().clone();
        let body = actor_id(view.body()?.instance_id());
        let mut scores = runtime::with_world(view.body()?.world()?, |context| {
            context.rays.reach_space();
            context.sim.borrow_mut().survey(body, &survey, &mut *context.rays)
        })?;
        if this.has_method(SCORE_HOOK) {
            for (at, score) in scores.iter_mut().filter(|place| place.1.is_finite()) {
                let bonus = this
                    .call(SCORE_HOOK, vslice![view.space.to_variant(*at)])
                    .try_to_relaxed()
                    .unwrap_or(0.0_f32);
                *score = if bonus.is_nan() { f32::NEG_INFINITY } else { (*score + bonus).min(f32::MAX) };
            }
            scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        view.agent.with(|agent| agent.brain_mut().show_scores(scores.clone()));
        Some(scores)
    }
}
