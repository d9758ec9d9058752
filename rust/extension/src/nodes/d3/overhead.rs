use super::enemy_horde::EnemyHorde;
use super::length::{self, Distance, Length};
use super::sign_board::SignBoard;
use crate::enemy::NodeView;
use crate::enemy::combat::health;
use crate::nodes::signs::{Signs, Style};
use crate::nodes::{checks, siblings};
use crate::space::d3;
use crate::space::d3::to_core;
use crate::support::scene;
use crate::support::vitals::Vitals;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::horde::Gauge;
use glam::Vec3;
use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::rc::{Rc, Weak};

/// A bar is this far above the head, in metres.
const GAP: f32 = 0.3;
// 2D: const GAP: f32 = 0.12;
/// Its body is looked at again after this many seconds.
const REVIEW_TIME: f32 = 0.5;

/// The one body that it is on.
struct Bearer {
    vitals: Weak<Vitals>,
    /// Its brain, if that takes time to notice a target.
    watcher: Weak<NodeView>,
    /// From the body's origin to the top of its head, in metres.
    height: f32,
    age: f32,
}

/// A health bar, damage numbers and a suspicion meter, over a body or over every member of a horde.
///
/// Add it beside a brain or an `AIHealth`, or under an `EnemyHorde`. It finds the top of the head, and its own
/// `position.y` is added to that. All that it shows is one draw call.
// 2D: /// `position.y` is added to that. It is drawn over the level.
///
/// ```gdscript
/// func add_boss_bar(boss: Node3D) -> void:
///     var overhead := AIOverhead.new()
///     overhead.bar_width = 2.5
// 2D: ///     overhead.bar_width = 64.0
///     overhead.hide_when_full = false
///     boss.add_child(overhead)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AIOverhead {
    /// Shows how much health is left, and in white what has just been lost.
    #[export]
    #[init(val = true)]
    show_health_bar: bool,
    /// The bar shows only once it has been hurt.
    #[export]
    #[init(val = true)]
    hide_when_full: bool,
    /// In metres. Far signs are drawn a little larger than life, so that they can be read.
    // 2D: /// The width of the health bar, in pixels.
    #[export(range = (0.2, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.0)]
    // 2D: #[init(val = 20.0)]
    bar_width: f64,
    /// That of the health that is left.
    #[export]
    #[init(val = Color::from_rgb(0.92, 0.2, 0.18))]
    bar_color: Color,
    /// Shows the health that each hit takes, as a whole number that floats up.
    #[export]
    #[init(val = true)]
    show_damage_numbers: bool,
    /// That of the damage numbers.
    #[export]
    #[init(val = Color::from_rgb(1.0, 0.96, 0.82))]
    number_color: Color,
    /// For one that has a `detection_time`: a question mark that fills, and then an exclamation mark.
    #[export]
    #[init(val = true)]
    show_suspicion: bool,
    /// Nothing shows from further than this, in metres.
    #[export(range = (1.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 45.0)]
    // 2D: #[init(val = 1500.0)]
    max_distance: f64,
    bearer: Option<Bearer>,
    signs: Signs,
    board: SignBoard,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AIOverhead {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if scene::in_editor() => {}
            Node3DNotification::READY => siblings::when_complete(self.to_gd(), |this, _| {
                checks::warn_in_play(this.instance_id(), &this.bind().check_setup())
            }),
            Node3DNotification::ENTER_TREE => {
                (self.bearer, self.signs) = Default::default();
                self.base_mut().set_process_internal(true);
            }
            Node3DNotification::INTERNAL_PROCESS => {
                self.read(self.base().get_process_delta_time() as f32);
                self.draw();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIOverhead {
    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        checks::pack(checks::list([(
            !siblings::exist(&self.base()) && EnemyHorde::above(&self.base()).is_none(),
            "Its parent has no health, so it shows nothing. Put it beside a brain or an AIHealth, or under an EnemyHorde.",
        )]))
    }

    #[func]
    fn set_bar_width(&mut self, value: f64) {
        self.bar_width = checks::number::<Length<100>>(self.base().instance_id(), "bar_width", value)
            .unwrap_or(self.bar_width);
    }

    #[func]
    fn set_max_distance(&mut self, value: f64) {
        self.max_distance = checks::number::<Distance>(self.base().instance_id(), "max_distance", value)
            .unwrap_or(self.max_distance);
    }
}

impl Bearer {
    fn of(body: &Gd<Node3D>) -> Self {
        let view = NodeView::on(body);
        let vitals = view.as_deref().and_then(health::known).or_else(|| Vitals::of(body));
        let watcher = view.filter(|view| view.profile().config.senses.detection_time > 0.0);
        Self {
            vitals: vitals.as_ref().map(Rc::downgrade).unwrap_or_default(),
            watcher: watcher.as_ref().map(Rc::downgrade).unwrap_or_default(),
            height: d3::top_of(body),
            age: 0.0,
        }
    }
}

impl AIOverhead {
    fn style(&self) -> Style {
        Style {
            bar: self.show_health_bar.then_some((self.bar_color, !self.hide_when_full)),
            bar_width: length::metres(self.bar_width),
            number_color: self.show_damage_numbers.then_some(self.number_color),
            shows_suspicion: self.show_suspicion,
            max_distance: length::metres(self.max_distance),
        }
    }

    fn read(&mut self, delta: f32) {
        let rise = self.base().get_position().y;
        // 2D: let rise = -d2::metres(self.base().get_position().y);
        let (style, lift) = (self.style(), Vec3::Y * (GAP + rise));
        let lifted = |gauge: Gauge| Gauge { head: gauge.head + lift, ..gauge };
        let Some(horde) = EnemyHorde::above(&self.base()) else {
            let gauge = self.own_gauge(delta);
            return self.signs.update(gauge.into_iter().map(lifted), &style, delta);
        };
        let eyes = d3::viewpoints_on(&self.base());
        let is_near =
            |feet: Vec3| eyes.iter().any(|eye| eye.distance_squared(feet) < style.max_distance.powi(2));
        let to_next_tick = 1.0 - Engine::singleton().get_physics_interpolation_fraction();
        let lag = (to_next_tick * self.base().get_physics_process_delta_time()) as f32;
        let (parts, signs) = (EnemyHorde::parts_of(&horde), &mut self.signs);
        parts.view.horde.with(|horde| signs.update(horde.gauges(lag, is_near).map(lifted), &style, delta));
    }

    fn own_gauge(&mut self, delta: f32) -> Option<Gauge> {
        let mut body = self.base().get_parent()?.try_cast::<Node3D>().ok()?;
        // 2D: let body = self.base().get_parent()?.try_cast::<Node2D>().ok()?;
        self.bearer.take_if(|bearer| bearer.age > REVIEW_TIME || bearer.vitals.strong_count() == 0);
        let bearer = self.bearer.get_or_insert_with(|| Bearer::of(&body));
        bearer.age += delta;
        let origin = body.get_global_transform_interpolated().origin;
        // 2D: let origin = body.get_global_position();
        Some(Gauge {
            id: EnemyId(0),
            health: bearer.vitals.upgrade()?.get(),
            head: to_core(origin) + Vec3::Y * bearer.height,
            size: 1.0,
            suspicion: bearer.watcher.upgrade().map_or(0.0, |view| view.brain(|brain| brain.suspicion())),
        })
    }

    fn draw(&mut self) {
        let (mut board, this) = (std::mem::take(&mut self.board), self.base().clone());
        let (signs, width) = (std::mem::take(&mut self.signs), length::metres(self.bar_width));
        // Adding a child notifies it.
        let guard = self.base_mut();
        board.show(this, &signs, width);
        drop(guard);
        (self.board, self.signs) = (board, signs);
    }
}
