//! Lines and a label that show what an agent is up to.

use crate::enemy::view::NodeView;
use crate::runtime::debugger::sketch::Sketch;
use crate::space;
use crate::support::state_names;
use enemy_ai_core::config::StateId;
use glam::Vec3;

/// Call once a tick, while drawing is wanted or there is a drawing to remove. This reaches scripts.
pub fn draw(view: &NodeView) -> Option<()> {
    let (is_wanted, drawing, shape) =
        view.with_rig(|rig| (rig.wants_drawing, rig.drawing.take(), rig.mover.shape()))?;
    let Some(node) = is_wanted.then(|| space::of(view.node()?)).flatten() else {
        return drawing.map(|mut drawing| drawing.remove());
    };
    let mut drawing =
        drawing.filter(|drawing| drawing.is_intact()).unwrap_or_else(|| node.space().debug_lines(&node));
    if let Some(body) = view.body().filter(|body| body.is_inside_tree() && drawing.is_intact()) {
        let (feet, yaw) = (shape.feet(body.origin()), body.facing(view.setup().uses_model_front));
        let (mut sketch, state) = (Sketch::default(), view.state());
        if state != StateId::Dead {
            view.agent.with(|agent| sketch.agent(&agent.controller, &agent.config, feet, yaw));
        }
        drawing.show(&state_names::name(state), feet + Vec3::Y * (shape.height + 0.4), &sketch.0);
    }
    view.with_rig(|rig| rig.drawing = Some(drawing))
}
