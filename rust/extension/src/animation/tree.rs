//! Drives an `AnimationTree`.

use super::blend_space::BlendSpace;
use super::driver::{Cycle, Driver, Layering, does_not_loop, length, while_looping};
use super::tree_map::{Step, TreeMap};
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{Animation, AnimationNode, AnimationNodeStateMachinePlayback, AnimationTree};
use godot::prelude::*;

/// A tree cannot seek, so it gets out of step with others by hurrying through up to this many seconds.
const LONGEST_SKIP: f32 = 0.35;
const FADE_OUT: &str = "fadeout_time";

pub struct TreeDriver {
    tree: Gd<AnimationTree>,
    map: TreeMap,
    /// The last move that replaced another.
    playing: Option<usize>,
    forced_loops: Vec<Gd<Animation>>,
    /// It leaves a transition node to the game until it has needed one of its inputs.
    switched: Vec<StringName>,
    /// A one-shot that shows a death, and so must not fade out.
    lasting: Option<Gd<AnimationNode>>,
}

impl TreeDriver {
    pub fn new(tree: Gd<AnimationTree>) -> Self {
        Self {
            map: TreeMap::of(&tree),
            tree,
            playing: None,
            forced_loops: Vec::new(),
            switched: Vec::new(),
            lasting: None,
        }
    }

    fn named_clip(&self, name: &StringName) -> Option<Gd<Animation>> {
        self.tree.has_animation(name).then(|| self.tree.get_animation(name))?
    }

    fn one_shot(&self, index: usize) -> Option<(&StringName, &Gd<AnimationNode>)> {
        self.map.moves[index].route.iter().find_map(|step| match step {
            Step::OneShot(request, node) => Some((request, node)),
            _ => None,
        })
    }

    fn playback(&self, index: usize) -> Option<(&Gd<AnimationNodeStateMachinePlayback>, &StringName)> {
        match self.map.moves[index].route.last()? {
            Step::State(playback, state) => Some((playback, state)),
            _ => None,
        }
    }

    /// `hops` is how many transitions it takes without waiting for the end of a clip.
    fn go_to(&mut self, index: usize, restarts: bool, hops: usize) {
        let (route, is_fresh) = (self.map.moves[index].route.clone(), self.playing.is_none());
        // The first step of a tree that has just been switched on resets it.
        if is_fresh {
            self.advance(0.0);
        }
        for (place, step) in route.iter().enumerate() {
            let is_last = place + 1 == route.len();
            match step.clone() {
                _ if !self.tree.is_instance_valid() => {}
                Step::OneShot(request, _) => self.tree.set(&request, &OneShotRequest::FIRE.to_variant()),
                Step::Input(request, input) if self.switched.contains(&request) || is_last => {
                    self.tree.set(&request, &input.to_variant());
                    if !self.switched.contains(&request) {
                        self.switched.push(request);
                    }
                }
                Step::Input(..) => {}
                Step::State(mut playback, state) => {
                    let is_there = playback.get_current_node() == state;
                    if is_fresh || !playback.is_playing() || is_there && is_last && restarts {
                        playback.start(&state);
                    } else if !is_there || !playback.get_travel_path().is_empty() {
                        self.travel(playback, &state, hops);
                    }
                }
            }
        }
        if self.one_shot(index).is_none() {
            self.playing = Some(index);
        }
    }

    fn travel(
        &mut self,
        mut playback: Gd<AnimationNodeStateMachinePlayback>,
        state: &StringName,
        hops: usize,
    ) {
        let from = playback.get_current_node();
        playback.travel(state);
        self.advance(0.0);
        for _ in usize::from(playback.get_current_node() != from)..hops {
            if playback.get_travel_path().is_empty() {
                break;
            }
            playback.next();
            self.advance(0.0);
        }
    }
}

impl Driver for TreeDriver {
    fn move_names(&self) -> Vec<String> {
        self.map.moves.iter().map(|it| it.name.clone()).collect()
    }

    fn clip(&self, index: usize) -> Option<Gd<Animation>> {
        let [name] = self.map.moves[index].clips.as_slice() else { return None };
        self.named_clip(name)
    }

    fn blend_spaces(&self) -> &[BlendSpace] {
        &self.map.spaces
    }

    fn reset(&mut self) {
        let requests = (0..self.map.moves.len()).filter_map(|index| self.one_shot(index));
        requests.for_each(|(request, _)| self.tree.clone().set(request, &OneShotRequest::ABORT.to_variant()));
        (self.playing, self.lasting) = (None, None);
    }

    fn keep_cycle(&mut self, Cycle { index, phase, .. }: Cycle) -> f32 {
        if self.playing == Some(index) {
            return 0.0;
        }
        self.go_to(index, false, 1);
        self.playing = Some(index);
        let cycle = Some(&self.map.moves[index]).filter(|it| !it.leads_on && self.tree.is_instance_valid());
        let clips = cycle.iter().flat_map(|it| &it.clips).filter_map(|name| self.named_clip(name));
        self.forced_loops = clips.filter(does_not_loop).collect();
        phase * LONGEST_SKIP
    }

    fn cycle_position(&self) -> Option<f64> {
        Some(self.playback(self.playing?)?.0.get_current_play_position().into())
    }

    fn start_once(&mut self, index: usize, is_death: bool) {
        self.go_to(index, true, if is_death { self.map.moves.len() } else { 1 });
        if self.one_shot(index).is_none() {
            self.forced_loops.clear();
        } else if is_death {
            self.lasting = self.one_shot(index).map(|one_shot| one_shot.1.clone());
            self.advance(0.0);
        }
    }

    fn cancel_once(&mut self, index: usize) {
        if let Some((request, _)) = self.one_shot(index) {
            self.tree.clone().set(request, &OneShotRequest::FADE_OUT.to_variant());
        }
    }

    fn once_length(&self, index: usize) -> Option<f64> {
        let Some((playback, state)) = self.playback(index) else {
            return Some(self.clip(index).map_or(0.0, |clip| length(&clip)));
        };
        let length = if playback.get_current_node() == *state { playback.get_current_length() } else { 0.0 };
        // The engine gives a state that loops a length of years.
        let length = self.hold_time(index).unwrap_or(length.into());
        playback.get_travel_path().is_empty().then_some(length)
    }

    fn layering(&self, index: usize) -> Layering {
        match self.one_shot(index) {
            Some((_, node)) if node.is_filter_enabled() => Layering::Filtered,
            Some(_) => Layering::Covers,
            None => Layering::Replaces,
        }
    }

    fn hold_time(&self, index: usize) -> Option<f64> {
        let would_go_on = |clip: &Gd<Animation>| self.one_shot(index).is_some() || !does_not_loop(clip);
        self.clip(index).filter(would_go_on).map(|clip| length(&clip))
    }

    fn advance(&mut self, delta: f64) {
        if !self.tree.is_instance_valid() {
            return;
        }
        // Other enemies share the node, so its fade is put back.
        let fade = self.lasting.clone().map(|node| (node.get(FADE_OUT), node));
        fade.iter().for_each(|(_, node)| node.clone().set(FADE_OUT, &0.0.to_variant()));
        while_looping(&mut self.forced_loops, || self.tree.advance(delta));
        fade.into_iter().for_each(|(time, mut node)| node.set(FADE_OUT, &time));
    }
}
