//! Tells from a game's own script whether a target with no `AIHealth` is dead.

use crate::space;
use crate::space::Spatial;
use crate::support::convert::lookup;
use crate::support::scene;
use godot::prelude::*;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Dead,
    Alive,
    Health,
}

/// Methods or properties, the most telling first.
const NAMES: [(Meaning, &[&str]); 3] = [
    (Meaning::Dead, &["is_dead", "dead", "_is_dead", "_dead", "IsDead"]),
    (Meaning::Alive, &["is_alive", "alive", "_is_alive", "_alive", "IsAlive"]),
    (Meaning::Health, &["current_health", "current_hp", "health", "hp", "_health", "hit_points", "Health"]),
];

struct Sign {
    node: InstanceId,
    name: StringName,
    is_method: bool,
    meaning: Meaning,
}

pub struct LifeSigns {
    target: InstanceId,
    sign: OnceCell<Option<Sign>>,
    /// A health that was never above 0 is one that the game does not use.
    has_lived: Cell<bool>,
    is_dead: Cell<bool>,
}

thread_local! {
    static WATCHED: RefCell<Vec<Weak<LifeSigns>>> = RefCell::default();
}

/// This reaches scripts, so it is done between the ticks.
pub fn poll_life_signs() {
    let mut watched = WATCHED.take();
    watched.retain(|signs| signs.upgrade().and_then(|signs| signs.poll()).is_some());
    watched.extend(WATCHED.take());
    WATCHED.set(watched);
}

impl LifeSigns {
    pub fn watch(target: InstanceId) -> Rc<Self> {
        let signs =
            Rc::new(Self { target, sign: OnceCell::new(), has_lived: false.into(), is_dead: false.into() });
        WATCHED.with_borrow_mut(|watched| watched.push(Rc::downgrade(&signs)));
        signs
    }

    pub fn is_dead(&self) -> bool {
        self.is_dead.get()
    }

    /// `None` once there is nothing more to learn.
    fn poll(&self) -> Option<()> {
        let sign = self.sign.get_or_init(|| find_sign(space::find(Some(self.target))?)).as_ref()?;
        let is_alive = sign.says_alive()?;
        self.has_lived.set(self.has_lived.get() || is_alive);
        self.is_dead.set(!is_alive && (self.has_lived.get() || sign.meaning != Meaning::Health));
        Some(())
    }
}

impl Sign {
    fn says_alive(&self) -> Option<bool> {
        let mut node = lookup::<Node>(Some(self.node))?;
        let value = if self.is_method { node.try_call(&self.name, &[]).ok()? } else { node.get(&self.name) };
        match (self.meaning, value.get_type()) {
            (Meaning::Health, VariantType::INT | VariantType::FLOAT) => {
                Some(value.try_to_relaxed::<f64>().ok()? > 0.0)
            }
            (Meaning::Health, _) => None,
            (meaning, _) => Some(value.try_to::<bool>().ok()? == (meaning == Meaning::Alive)),
        }
    }
}

fn find_sign(target: Spatial) -> Option<Sign> {
    let body = target.owning_body();
    let is_component = |child: &Gd<Node>| {
        let name = child.get_name().to_string().to_lowercase();
        (name.contains("health") || name.contains("stats")) && !child.is_class("CanvasItem")
    };
    let components: Vec<_> = scene::children(&body).filter(is_component).collect();
    let holders = [target.node(), body.node()].into_iter().chain(components);
    holders.filter(|node| node.is_instance_valid() && node.get_script().is_some()).find_map(|node| {
        let names = NAMES.iter().flat_map(|(meaning, names)| names.iter().map(|name| (*meaning, *name)));
        let mut signs = names.map(|(meaning, name)| Sign {
            node: node.instance_id(),
            name: name.into(),
            is_method: node.has_method(name) && node.get_method_argument_count(name) == 0,
            meaning,
        });
        signs.find(|sign| sign.says_alive().is_some())
    })
}
