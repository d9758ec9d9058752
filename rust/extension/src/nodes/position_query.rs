//! The methods of `AIPositionQuery`, which need a brain.

use super::enemy_fsm::EnemyFSM;
use crate::resources::AIPositionQuery;
use crate::runtime;
use crate::space::d3;
use crate::support::convert::{actor_id, to_engine};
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
        let brain = brain.filter(scene::is_in_tree);
        report::accepts(this.instance_id(), "the query", brain.is_some(), "an EnemyFSM that is in the tree");
        let scores = brain.and_then(|brain| Self::score_places(this, &brain)).unwrap_or_default();
        scores.iter().filter(|place| place.1.is_finite()).map(|place| to_engine(place.0)).collect()
    }
}

impl AIPositionQuery {
    fn score_places(mut this: Gd<Self>, brain: &Gd<EnemyFSM>) -> Option<Vec<(Vec3, f32)>> {
        let (view, survey) = (brain.bind().view.clone(), this.bind().settings.lock().clone());
        let body = actor_id(view.body()?.instance_id());
        let mut scores = runtime::with_world(d3::spatial(brain.clone()).world()?, |context| {
            context.rays.reach_space();
            context.sim.borrow_mut().survey(body, &survey, &mut *context.rays)
        })?;
        if this.has_method(SCORE_HOOK) {
            for (at, score) in scores.iter_mut().filter(|place| place.1.is_finite()) {
                let bonus =
                    this.call(SCORE_HOOK, vslice![to_engine(*at)]).try_to_relaxed().unwrap_or(0.0_f32);
                *score = if bonus.is_nan() { f32::NEG_INFINITY } else { (*score + bonus).min(f32::MAX) };
            }
            scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        view.agent.with(|agent| agent.brain_mut().show_scores(scores.clone()));
        Some(scores)
    }
}
