//! Finds what can be played in an `AnimationTree`, and how to get there.

use super::blend_space::BlendSpace;
use godot::classes::animation_node_state_machine_transition::AdvanceMode;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendTree, AnimationNodeStateMachine,
    AnimationNodeStateMachinePlayback, AnimationTree,
};
use godot::prelude::*;

/// A tree's resources can hold each other.
const DEEPEST: usize = 64;

#[derive(Clone)]
pub enum Step {
    State(Gd<AnimationNodeStateMachinePlayback>, StringName),
    /// With the path of its request.
    OneShot(StringName, Gd<AnimationNode>),
    /// The path of a transition's request, and the input's name.
    Input(StringName, GString),
}

#[derive(Clone)]
pub struct Move {
    pub name: String,
    /// From the root inwards.
    pub route: Vec<Step>,
    pub clips: Vec<StringName>,
    /// The tree goes on by itself when its clip ends.
    pub leads_on: bool,
}

#[derive(Default)]
pub struct TreeMap {
    pub moves: Vec<Move>,
    pub spaces: Vec<BlendSpace>,
}

#[derive(Clone)]
struct Place<'a> {
    tree: &'a Gd<AnimationTree>,
    path: String,
    route: Vec<Step>,
    depth: usize,
}

impl Place<'_> {
    fn by(&self, step: Step) -> Self {
        Self { route: self.route.iter().cloned().chain([step]).collect(), ..self.clone() }
    }

    fn inside(&self, name: &StringName) -> Self {
        Self { path: format!("{}/{name}", self.path), depth: self.depth + 1, ..self.clone() }
    }

    fn parameter(&self, name: &str) -> StringName {
        (&format!("{}/{name}", self.path)).into()
    }
}

impl TreeMap {
    pub fn of(tree: &Gd<AnimationTree>) -> Self {
        let mut map = Self::default();
        let root = Place { tree, path: "parameters".into(), route: Vec::new(), depth: 0 };
        tree.get_tree_root().map(|node| map.visit(node.upcast(), &root));
        // A node that is still called "OneShot 2" is known by its clip.
        let named_by_clip = |it: &Move| match it.clips.as_slice() {
            [clip] if !map.moves.iter().any(|other| other.name.eq_ignore_ascii_case(&clip.to_string())) => {
                Some(Move { name: clip.to_string(), ..it.clone() })
            }
            _ => None,
        };
        let aliases: Vec<Move> = map.moves.iter().filter_map(named_by_clip).collect();
        map.moves.extend(aliases);
        map
    }

    fn add(&mut self, name: impl ToString, place: &Place, clips: &[StringName], leads_on: bool) {
        self.moves.push(Move {
            name: name.to_string(),
            route: place.route.clone(),
            clips: clips.into(),
            leads_on,
        });
    }

    /// Returns the clips that play while this node does.
    fn visit(&mut self, node: Gd<AnimationNode>, place: &Place) -> Vec<StringName> {
        if let Some(space) = BlendSpace::read(&node, place.parameter("blend_position"), self.moves.len()) {
            let clips = space.clips();
            self.add("", place, &clips, false);
            self.spaces.push(space);
            return clips;
        }
        match_class! { node,
            clip @ AnimationNodeAnimation => vec![clip.get_animation()],
            graph @ AnimationNodeBlendTree => self.visit_graph(&graph, &"output".into(), place),
            machine @ AnimationNodeStateMachine => {
                self.visit_states(&machine, place);
                Vec::new()
            },
            _ => Vec::new(),
        }
    }

    fn visit_states(&mut self, machine: &Gd<AnimationNodeStateMachine>, place: &Place) -> Option<()> {
        // An inner machine starts anew on entry, and would forget where it was sent.
        let is_inner = place.route.iter().any(|step| matches!(step, Step::State(..)));
        let playback =
            place.tree.get(&place.parameter("playback")).try_to::<Gd<_>>().ok().filter(|_| !is_inner)?;
        let is_automatic = |index: &i32| {
            machine.get_transition(*index).is_some_and(|it| {
                it.get_advance_mode() == AdvanceMode::AUTO
                    && it.get_advance_condition().is_empty()
                    && it.get_advance_expression().is_empty()
            })
        };
        let passing: Vec<_> = (0..machine.get_transition_count())
            .filter(is_automatic)
            .map(|index| machine.get_transition_from(index))
            .collect();
        for name in machine.get_node_list().iter_shared().filter(|name| *name != "Start" && *name != "End") {
            let state = place.by(Step::State(Gd::clone(&playback), name.clone())).inside(&name);
            let clips = self.visit(machine.get_node(&name)?, &state);
            self.add(&name, &state, &clips, passing.contains(&name));
        }
        Some(())
    }

    /// Follows a blend tree's connections back from one of its nodes.
    fn visit_graph(
        &mut self,
        graph: &Gd<AnimationNodeBlendTree>,
        name: &StringName,
        place: &Place,
    ) -> Vec<StringName> {
        let Some(node) = graph.get_node(name).filter(|_| place.depth < DEEPEST) else { return Vec::new() };
        let own = place.inside(name);
        if node.get_input_count() == 0 {
            return self.visit(node, &own);
        }
        let connections: Vec<Variant> =
            graph.get("node_connections").to::<AnyArray>().iter_shared().collect();
        let mut playing = Vec::new();
        for connection in connections.chunks(3).filter(|it| it[0].to::<StringName>() == *name) {
            let (input, source) = (connection[1].to::<i32>(), connection[2].to::<StringName>());
            let (title, step) = match node.get_class().to_string().as_str() {
                "AnimationNodeOneShot" if input == 1 => {
                    (name.into(), Step::OneShot(own.parameter("request"), node.clone()))
                }
                "AnimationNodeTransition" => {
                    let title = node.get_input_name(input);
                    (title.clone(), Step::Input(own.parameter("transition_request"), title))
                }
                _ => {
                    playing.extend(self.visit_graph(
                        graph,
                        &source,
                        &Place { depth: own.depth, ..place.clone() },
                    ));
                    continue;
                }
            };
            let behind = Place { depth: own.depth, ..place.by(step) };
            let clips = self.visit_graph(graph, &source, &behind);
            self.add(title, &behind, &clips, false);
        }
        playing
    }
}
