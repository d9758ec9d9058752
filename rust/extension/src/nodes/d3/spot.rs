use crate::network;
use crate::nodes::carrying::Carrier;
use crate::nodes::checks;
use crate::nodes::fixture_state::{self, FixtureState, Stateful};
use crate::resources::conditions;
use crate::resources::values::{Amount, UpTo};
use crate::runtime::fixtures::{self, Fixture, SpotUse};
use crate::runtime::{self, actor_names};
use crate::space::d3;
use crate::support::convert::{is_in_bounds, lookup};
use crate::support::{report, scene};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::world::spots::{Spot, SpotId};
use godot::classes::node::ProcessMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D, PhysicsBody3D};
use godot::prelude::*;
use std::sync::Arc;

/// A game has this many seconds to set the facts that a condition reads.
const GRACE_TIME: f64 = 2.0;

/// A bed, a bench, a workbench, a bell or an item: a place that one enemy at a time can use.
///
/// Put it where the user's feet belong, with its -Z the way that the user faces. It may be off the navmesh, such as on a bed: the
/// user then walks to the floor beside it, and gets on from there.
///
/// ```gdscript
/// func furnish(bed: Node3D, villagers: EnemyProfile) -> void:
///     var spot := AISpot.new()
///     spot.activity = &"sleep"
///     spot.use_time = 20.0
///     bed.add_child(spot)
///     villagers.activities = ["sleep"]
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Marker3D)]
pub struct AISpot {
    /// What is done here, such as `sit` or `work`. An enemy whose profile lists it in `activities` comes by itself. On a spot for
    /// `sleep` it sees nothing.
    #[export]
    #[var(set)]
    activity: StringName,
    /// How long one use takes, in seconds. At 0 the user stays for as long as `condition` holds.
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 5.0)]
    use_time: f64,
    /// As that of an `AITransition`, such as `hour >= 22 or hour < 6`. The spot is used only while it holds, and then before any
    /// spot that has none.
    #[export]
    #[var(set)]
    condition: GString,
    /// When off, its user leaves, and nobody comes.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// For a bell: a use to the end sends the user's faction to the user's target, or to its last clue. The user stands before it.
    #[export]
    #[var(set)]
    raises_alarm: bool,
    /// For an item: a use to the end picks it up, with all nodes under it. It falls when its carrier dies or goes.
    #[export]
    #[var(set)]
    portable: bool,
    /// The animation that repeats while it is used. If it is empty, one that fits `activity` is looked for.
    #[export_group(name = "Animation")]
    #[export]
    #[var(set)]
    clip: StringName,
    /// Plays once while the user gets on.
    #[export]
    #[var(set)]
    enter_clip: StringName,
    /// Plays once while the user gets off.
    #[export]
    #[var(set)]
    exit_clip: StringName,
    /// How long getting on takes, and getting off, in seconds. Their clips are fitted to it.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.6)]
    settle_time: f64,
    user: Option<ActorId>,
    carrier: Option<Carrier>,
    is_in_play: bool,
    base: Base<Marker3D>,
}

#[godot_api]
impl IMarker3D for AISpot {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification::*;
        match what {
            ENTER_WORLD if !scene::in_editor() => self.enter(),
            EXIT_WORLD if self.is_in_play => self.leave(),
            TRANSFORM_CHANGED if self.carrier.is_none() => self.note_edit(),
            ENABLED | DISABLED => self.note_edit(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AISpot {
    /// Someone has begun to get on it. For a member of a horde, `body` is that horde. All its signals come on every peer.
    #[signal]
    fn entered(body: Option<Gd<Node3D>>);
    /// Its user has got off, died or gone. `body` is `null` for one that has been freed.
    #[signal]
    fn left(body: Option<Gd<Node3D>>);
    /// It is `portable`, and someone has picked it up.
    #[signal]
    fn taken(body: Option<Gd<Node3D>>);
    /// It lies where its carrier has last stood.
    #[signal]
    fn dropped(body: Option<Gd<Node3D>>);

    /// Who is on it, or `null`.
    #[func]
    fn get_user(&self) -> Option<Gd<Node3D>> {
        actor_names::node_of(self.user?)?.try_cast().ok()
    }

    /// Who carries it, or `null`.
    #[func]
    fn get_carrier(&self) -> Option<Gd<Node3D>> {
        actor_names::node_of(self.carrier?.id)?.try_cast().ok()
    }

    /// Makes its carrier, if it has one, let go of it in the next physics tick.
    #[func]
    fn drop_item(&self) {
        self.carrier.into_iter().for_each(|carrier| carrier.tell(false));
    }

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        checks::pack(self.mistakes(false))
    }

    #[func]
    fn set_activity(&mut self, value: StringName) {
        self.activity = value;
        self.note_edit();
    }

    #[func]
    fn set_use_time(&mut self, value: f64) {
        self.use_time =
            checks::number::<Amount>(self.base().instance_id(), "use_time", value).unwrap_or(self.use_time);
        self.note_edit();
    }

    #[func]
    fn set_condition(&mut self, value: GString) {
        self.condition = value;
        self.note_edit();
    }

    #[func]
    fn set_enabled(&mut self, value: bool) {
        self.enabled = value;
        self.note_edit();
    }

    #[func]
    fn set_raises_alarm(&mut self, value: bool) {
        self.raises_alarm = value;
        self.note_edit();
    }

    #[func]
    fn set_portable(&mut self, value: bool) {
        self.portable = value;
        self.note_edit();
    }

    #[func]
    fn set_clip(&mut self, value: StringName) {
        self.clip = value;
        self.note_edit();
    }

    #[func]
    fn set_enter_clip(&mut self, value: StringName) {
        self.enter_clip = value;
        self.note_edit();
    }

    #[func]
    fn set_exit_clip(&mut self, value: StringName) {
        self.exit_clip = value;
        self.note_edit();
    }

    #[func]
    fn set_settle_time(&mut self, value: f64) {
        self.settle_time = checks::number::<UpTo<60>>(self.base().instance_id(), "settle_time", value)
            .unwrap_or(self.settle_time);
        self.note_edit();
    }
}

impl AISpot {
    fn id(&self) -> SpotId {
        SpotId(self.base().instance_id().to_i64() as u64)
    }

    fn note_edit(&self) {
        self.is_in_play.then(|| fixtures::mark_changed(self.base().instance_id()));
    }

    fn enter(&mut self) {
        let id = self.base().instance_id();
        self.is_in_play = true;
        self.base_mut().set_notify_transform(true);
        fixture_state::enter(id);
        fixtures::after(GRACE_TIME, id, |id| {
            let mistakes = lookup::<Self>(Some(id)).map(|this| this.bind().mistakes(true));
            mistakes.iter().flatten().for_each(|mistake| report::warn_once(id, mistake));
        });
    }

    fn leave(&mut self) {
        let id = self.id();
        self.is_in_play = false;
        self.carrier.take().into_iter().for_each(|carrier| carrier.tell(false));
        network::withdraw(self.base().instance_id());
        runtime::for_each_world(move |context| context.sim.borrow_mut().scenery.spots.set(id, None));
    }

    fn mistakes(&self, has_settled: bool) -> Vec<String> {
        let mut mistakes = checks::list([
            (
                Symbol::plain_spelling(&self.activity.to_string()).is_none(),
                "Nobody uses it, because it has no activity. Set one of 1 to 64 letters.",
            ),
            (
                self.portable && !scene::descendants::<PhysicsBody3D>(&self.base()).is_empty(),
                "Its carrier would collide with the physics body under it. Leave only meshes and areas there.",
            ),
        ]);
        mistakes.extend(match conditions::parse(&self.condition.to_string()) {
            Ok(condition) => condition
                .and_then(|it| conditions::unknown_fact(&it, has_settled))
                .map(|clause| format!("It {clause}")),
            Err(cause) => Some(format!("Nobody uses it, because {cause}")),
        });
        mistakes
    }

    fn read(&self) -> Option<Spot> {
        let (node, activity) = (d3::spatial(self.to_gd()), Symbol::plain(&self.activity.to_string())?);
        let clip = |name: &StringName| (!name.is_empty()).then(|| Symbol::exact(&name.to_string())).flatten();
        // A paused game keeps its spots, and a part of a level that is switched off does not.
        let mode = scene::ancestry(node.node())
            .map(|it| it.get_process_mode())
            .find(|mode| *mode != ProcessMode::INHERIT);
        Some(Spot {
            activity,
            at: node.position()?,
            yaw: Some(node.yaw()).filter(|yaw| yaw.is_finite())?,
            use_time: self.use_time as f32,
            settle_time: self.settle_time as f32,
            condition: conditions::parse(&self.condition.to_string()).ok()?.map(Arc::new),
            clips: [&self.enter_clip, &self.clip, &self.exit_clip].map(clip),
            is_for_sleep: &*activity.name() == "sleep",
            raises_alarm: self.raises_alarm,
            is_portable: self.portable,
            is_enabled: self.enabled && self.carrier.is_none() && mode != Some(ProcessMode::DISABLED),
        })
    }

    /// Returns the last one.
    fn set_carrier(&mut self, id: Option<ActorId>) -> Option<Carrier> {
        let last = std::mem::replace(&mut self.carrier, id.map(|id| Carrier { id, feet: None }));
        last.into_iter().for_each(|last| last.tell(false));
        self.carrier.into_iter().for_each(|carrier| carrier.tell(true));
        runtime::set_ticker(self.base().instance_id(), id.map(|_| Self::follow_carrier as _));
        self.note_edit();
        last
    }

    fn follow_carrier(id: InstanceId, _: f32) {
        let carried = lookup::<Self>(Some(id)).and_then(|this| Some((this.clone(), this.bind().carrier?)));
        let Some((mut this, mut carrier)) = carried else { return runtime::set_ticker(id, None) };
        let (item, is_authority) = (d3::spatial(this.clone()), scene::is_authority(&this) != Some(false));
        match carrier.hands(&item, is_authority) {
            Some((at, yaw)) => {
                // 2D: Some((at, _)) => {
                this.bind_mut().carrier = Some(carrier);
                item.put(at, yaw, false);
                // 2D: item.put(at, item.yaw(), false);
            }
            None if is_authority => {
                this.bind_mut().set_carrier(None);
                carrier.feet.into_iter().for_each(|feet| item.put(feet, item.yaw(), true));
                Self::announce(&this, "dropped", Some(carrier.id));
            }
            None => {}
        }
    }

    fn announce(this: &Gd<Self>, signal: &str, about: Option<ActorId>) {
        if let Some(actor) = about.filter(|_| this.is_instance_valid()) {
            this.clone().emit_signal(signal, vslice![actor_names::node_of(actor)]);
        }
    }

    fn restore(node: Gd<Node>, state: FixtureState) -> Option<()> {
        let FixtureState::Spot { enabled, user, carrier, pose } = state else { return None };
        let [user, carrier] = [user, carrier].map(|name| actor_names::find(&node, &name?));
        let (mut this, is_authority) =
            (node.clone().cast::<Self>(), scene::is_authority(&node) != Some(false));
        this.bind_mut().set_enabled(enabled);
        let last_carrier = this.bind_mut().set_carrier(carrier).map(|last| last.id);
        if let Some((origin, yaw)) = pose.filter(|pose| is_in_bounds(pose.0) && pose.1.is_finite()) {
            let item = d3::spatial(this.clone());
            (item.position() != Some(origin)).then(|| item.put(origin, yaw, true));
        }
        // After a load, the simulation tells of its user.
        let last_user = if is_authority { user } else { std::mem::replace(&mut this.bind_mut().user, user) };
        for (signals, last, now) in
            [(["left", "entered"], last_user, user), (["dropped", "taken"], last_carrier, carrier)]
        {
            signals
                .into_iter()
                .zip([last, now])
                .filter(|_| last != now)
                .for_each(|(signal, actor)| Self::announce(&this, signal, actor));
        }
        Some(())
    }
}

#[godot_dyn]
impl Fixture for AISpot {
    fn furnish(&mut self) {
        if let Some(world) = (self.is_in_play && self.base().is_inside_tree())
            .then(|| d3::spatial(self.to_gd()).world())
            .flatten()
        {
            let (id, spot) = (self.id(), self.read());
            runtime::with_world(world, |context| context.sim.borrow_mut().scenery.spots.set(id, spot))
                .unwrap_or_else(|| self.note_edit());
        }
    }

    fn note_use(&mut self, deed: SpotUse) -> Option<(&'static str, ActorId)> {
        Some(match deed {
            SpotUse::Entered(user) => ("entered", *self.user.insert(user)),
            SpotUse::Left(user) => ("left", self.user.take_if(|known| *known == user)?),
            SpotUse::Taken(user) => {
                self.is_in_play.then(|| self.set_carrier(Some(user)))?;
                ("taken", user)
            }
        })
    }
}

#[godot_dyn]
impl Stateful for AISpot {
    fn state(&self) -> FixtureState {
        let (node, lies) = (d3::spatial(self.to_gd()), self.portable && self.carrier.is_none());
        let [user, carrier] =
            [self.user, self.carrier.map(|it| it.id)].map(|actor| actor_names::name_of(&node, actor?));
        let pose = node
            .position()
            .filter(|_| lies)
            .map(|origin| (origin, node.yaw()))
            .filter(|pose| pose.1.is_finite());
        FixtureState::Spot { enabled: self.enabled, user, carrier, pose }
    }

    fn restorer(&self) -> fn(Gd<Node>, FixtureState) -> Option<()> {
        Self::restore
    }
}
