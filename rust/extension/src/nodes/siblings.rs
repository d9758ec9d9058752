//! For nodes that react to the brain or the health beside them.

use crate::enemy::NodeView;
use crate::enemy::combat::health;
use crate::support::convert::lookup;
use crate::support::scene;
use crate::support::vitals::Vitals;
use godot::prelude::*;
use std::rc::Rc;

pub struct Siblings {
    pub view: Option<Rc<NodeView>>,
    pub health: Option<Gd<Node>>,
}

pub fn exist(node: &Node) -> bool {
    node.get_parent().is_some_and(|body| NodeView::on(&body).is_some() || Vitals::of(&body).is_some())
}

/// Works at the end of the frame, when a script that builds the body has added all its parts.
pub fn when_complete<T: Inherits<Node>>(node: Gd<T>, work: fn(Gd<T>, Siblings)) {
    let id = node.instance_id();
    let find = move || {
        let node = lookup::<T>(Some(id))?;
        let body = node.upcast_ref::<Node>().get_parent()?;
        let view = NodeView::on(&body);
        let vitals = view.as_ref().map(health::vitals).or_else(|| Vitals::of(&body));
        work(node, Siblings { view, health: lookup(vitals.map(|vitals| vitals.node)) });
        Some(())
    };
    if scene::in_editor() {
        return;
    }
    Callable::from_fn("EnemyAI.find_siblings", move |_| _ = find()).call_deferred(&[]);
}

/// The connection ends with the listener.
pub fn listen<T: Inherits<Node>>(
    emitter: Option<Gd<Node>>,
    signal: &str,
    listener: &Gd<T>,
    handle: impl Fn(Gd<T>, &[&Variant]) + 'static,
) {
    let id = listener.instance_id();
    if let Some(mut emitter) = emitter.filter(|emitter| emitter.has_signal(signal)) {
        let react = move |arguments: &[&Variant]| {
            lookup(Some(id)).into_iter().for_each(|this| handle(this, arguments))
        };
        emitter.connect(signal, &listener.linked_callable("EnemyAI.listener", react));
    }
}

impl Siblings {
    pub fn brain(&self) -> Option<Gd<Node>> {
        lookup(self.view.as_ref().map(|view| view.node_id))
    }

    pub fn on_death<T: Inherits<Node>>(&self, listener: &Gd<T>, handle: fn(Gd<T>)) {
        listen(self.health.clone(), "died", listener, move |this, _| handle(this));
    }
}
