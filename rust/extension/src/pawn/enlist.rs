//! Joining and leaving the runtime, and giving the body what it lacks.

use super::health::MADE_BY_BRAIN;
use super::rig::Rig;
use super::{Pawn, Ticket};
use crate::convert::lookup;
use crate::nodes::{AIHealth, AIHitbox};
use crate::profiles::{Settings, SharedSettings};
use crate::{report, runtime, scene};
use enemy_ai_core::config::Role;
use godot::classes::NavigationAgent3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::rc::Rc;

impl Pawn {
    /// The node is bound during a notification, so this only takes notes.
    pub fn notify(self: &Rc<Self>, what: Node3DNotification) {
        use Node3DNotification::*;
        match what {
            ENTER_WORLD if !scene::in_editor() => runtime::admit(self.clone()),
            EXIT_WORLD if !scene::in_editor() => {
                self.leave_roster();
                if let Some(partner) = self.partner.take().upgrade() {
                    partner.partner.take();
                    partner.chores_due.set(true);
                    runtime::admit(partner);
                }
            }
            PAUSED | UNPAUSED | DISABLED | ENABLED => self.chores_due.set(true),
            PREDELETE => {
                self.membership.take();
                let unplaced =
                    lookup::<AIHealth>(self.health.get()).filter(|health| health.get_parent().is_none());
                if let Some(mut health) = unplaced.filter(|health| health.has_meta(MADE_BY_BRAIN)) {
                    health.queue_free();
                }
            }
            _ => {}
        }
    }

    #[inline]
    pub fn holds(&self, ticket: Ticket) -> bool {
        self.ticket.get() == ticket
    }

    pub fn leave_roster(&self) {
        self.ticket.set(Ticket(self.ticket.get().0.wrapping_add(1)));
        self.enlisted.set(false);
    }

    /// Links an `EnemyFSM` and the `FleeBrain` beside it.
    pub(super) fn pair_up(&self) {
        let Some(body) = self.body() else { return };
        let first = |role| scene::children(&body).filter_map(Self::of).find(|pawn| pawn.role == role);
        if let (Some(enemy), Some(animal)) = (first(Role::Hunter), first(Role::Prey)) {
            enemy.partner.replace(Rc::downgrade(&animal));
            enemy.chores_due.set(true);
            animal.partner.replace(Rc::downgrade(&enemy));
            animal.leave_roster();
        }
    }

    pub(super) fn flight_settings(&self) -> Option<SharedSettings> {
        if self.role == Role::Prey {
            Some(self.settings())
        } else {
            self.partner().map(|animal| animal.settings())
        }
    }

    /// Puts a brain that has entered the tree to work. Doing it twice is harmless.
    pub fn enlist(self: &Rc<Self>) {
        if self.enlisted.get() || !self.node().is_some_and(|node| node.is_inside_tree()) {
            return;
        }
        let Some(body) = self.body() else {
            return report::warn(
                self.node,
                "it does nothing, because its parent is not a Node3D. Put it under the body that it should drive.",
            );
        };
        self.pair_up();
        if !Self::on(&body).is_some_and(|driver| Rc::ptr_eq(&driver, self)) {
            if self.partner().is_none() {
                report::warn(
                    self.node,
                    "it does nothing, because its body already has a brain of this kind. Remove one of them.",
                );
            }
            return;
        }
        let ticket = self.ticket.get();
        let known_body = self.rig.borrow().as_ref().is_some_and(|rig| rig.body_id == body.instance_id());
        if !known_body {
            self.health.set(
                self.health.get().filter(|id| {
                    lookup::<Node>(Some(*id)).is_some_and(|health| health.get_parent().is_none())
                }),
            );
            self.rig.replace(Some(Rig::new(body.clone(), self.settings())));
        }
        self.furnish();
        // Adding nodes runs scripts, which may have removed this one.
        if let Some(world) = self.holds(ticket).then(|| body.get_world_3d()).flatten() {
            self.enlisted.set(true);
            self.chores_due.set(true);
            let collider = self
                .rig
                .borrow()
                .as_ref()
                .and_then(|rig| rig.mover.collider())
                .map(|collider| collider.get_rid());
            runtime::with_stage(&world, |stage| stage.add(self.clone(), ticket, collider));
        }
    }

    /// Finds or makes the body's health, navigation agent and hitboxes.
    pub(super) fn furnish(self: &Rc<Self>) {
        let Some(mut body) = self.body() else { return };
        let Some(shape) = self.rig.borrow().as_ref().map(|rig| rig.mover.shape) else { return };
        let mut missing: Vec<Gd<Node>> = Vec::new();

        let health = self.health();
        self.check_puppet();
        self.on_health(health.bind().vitals.get(), None);
        self.join_faction(&mut body, &self.settings().borrow().faction);
        let health_is_ours = health.has_meta(MADE_BY_BRAIN);
        missing.extend(health.get_parent().is_none().then(|| health.upcast()));

        let navigator = scene::children(&body).next().unwrap_or_else(|| {
            let mut made = NavigationAgent3D::new_alloc();
            made.set_name("NavigationAgent3D");
            made.set_radius(shape.radius);
            made.set_height(shape.height);
            // It only holds settings, and a thousand idle ones would cost half a millisecond.
            made.set_process_mode(godot::classes::node::ProcessMode::DISABLED);
            missing.push(made.clone().upcast());
            made
        });

        let (settings, mut hitboxes) = (self.settings(), Vec::new());
        if self.role == Role::Hunter {
            Settings::read_attacks(&settings);
            let combat = &settings.borrow().config.combat;
            hitboxes.extend(scene::descendants::<AIHitbox>(&body).iter().map(Gd::instance_id));
            if combat.makes_hitbox && hitboxes.is_empty() {
                let made = AIHitbox::in_front_of(
                    &shape,
                    combat.melee_range().max(0.1),
                    body.get_global_basis().get_scale(),
                );
                hitboxes.push(made.instance_id());
                missing.push(made.upcast());
            }
        }
        if let Some(rig) = self.rig.borrow_mut().as_mut() {
            (rig.navigator, rig.health_is_ours, rig.needs_furnishing) =
                (Some(navigator), health_is_ours, false);
            rig.strike.set_hitboxes(hitboxes);
        }
        for node in missing {
            if body.is_instance_valid() { body.add_child(&node) } else { node.free() }
        }
    }
}
