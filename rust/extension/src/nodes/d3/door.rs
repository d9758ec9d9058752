use super::volume_box;
use crate::nodes::unbound::Unbound;
use crate::space::d3::navigation::volumes::Volume;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::rc::Rc;

/// Marks a doorway. While it is shut, enemies open it, break it down or go another way.
///
/// Bake the navmesh with the doorway open, and fill the doorway with this box. Your game moves the
// 2D: /// Fill the doorway with this box. A tile or a static body in it is taken for the door. Your game moves the
/// door and sets `is_open`. An enemy with `opens_doors` walks up, sends `open_requested` and waits.
/// One with `breaks_doors` attacks the door's parent, if that has an `AIHealth`. For all others a
/// shut door is a wall.
///
/// ```gdscript
/// func open_for_enemies(door: AIDoor, animations: AnimationPlayer) -> void:
///     door.open_requested.connect(func(_body: Node3D) -> void: animations.play(&"open"))
///     animations.animation_finished.connect(func(_name: StringName) -> void: door.is_open = true)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AIDoor {
    /// The size of the box, in metres. It is centred on the node, and turns and scales with it.
    #[export]
    #[var(get, set)]
    size: PhantomVar<Vector3>,
    /// Everyone walks through. A door whose parent's health is 0 also counts as open.
    #[export]
    #[var(get, set)]
    is_open: PhantomVar<bool>,
    /// No enemy asks for it to be opened. It can still be broken down.
    #[export]
    #[var(get = is_locked, set)]
    locked: PhantomVar<bool>,
    #[init(val = Volume::door(Vector3::new(2.0, 2.0, 0.2)))]
    // 2D: #[init(val = Volume::door(Vector2::new(32.0, 16.0)))]
    volume: Rc<Volume>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AIDoor {
    fn on_notification(&mut self, what: Node3DNotification) {
        volume_box::notify(&self.volume, || self.base().clone(), what);
    }
}

#[godot_api]
impl AIDoor {
    /// An enemy has walked up to the shut door, and waits. It is sent for each enemy, on that enemy's multiplayer
    /// authority, and again every 3 s while the door stays shut.
    #[signal]
    fn open_requested(body: Gd<Node3D>);

    /// `is_open` has changed. A load or another peer can change it too, so move the door's leaf from here.
    #[signal]
    fn toggled(is_open: bool);

    #[func]
    fn get_size(&self) -> Vector3 {
        self.volume.size.get()
    }

    #[func]
    fn set_size(&self, size: Vector3) {
        volume_box::set_size(&self.volume, self.base().instance_id(), size);
    }

    #[func]
    fn get_is_open(&self) -> bool {
        !self.volume.is_blocked.get()
    }

    #[func(gd_self)]
    fn set_is_open(this: impl Unbound<Self>, is_open: bool) {
        let this = this.handle();
        let was_shut = this.bind().volume.is_blocked.replace(!is_open);
        if was_shut == is_open {
            this.signals().toggled().emit(is_open);
        }
    }

    #[func]
    fn is_locked(&self) -> bool {
        self.volume.is_locked.get()
    }

    #[func]
    fn set_locked(&self, locked: bool) {
        self.volume.is_locked.set(locked);
    }
}
