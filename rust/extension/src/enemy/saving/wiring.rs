//! The signal connections that a game has made to and from an enemy, moved over to its copy.

use crate::support::convert::lookup;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;

type Copies = FxHashMap<InstanceId, Gd<Node>>;

struct Connection {
    emitter: InstanceId,
    signal: StringName,
    callable: Callable,
    flags: u32,
}

pub(super) struct Wiring(Vec<Connection>);

impl Wiring {
    /// Each pair is a node and its copy.
    pub fn of(pairs: &[(Gd<Node>, Gd<Node>)], copies: &Copies) -> Self {
        let mut connections = Vec::new();
        for (original, _) in pairs {
            for signal in original.get_signal_list().iter_shared().filter_map(|signal| signal.get("name")) {
                let outgoing = original.get_signal_connection_list(&StringName::from(&signal.stringify()));
                connections.extend(outgoing.iter_shared().filter_map(|it| Connection::copy(&it, copies)));
            }
            let incoming = original.get_incoming_connections();
            let from_outside =
                |it: &Connection| !copies.values().any(|copy| copy.instance_id() == it.emitter);
            connections.extend(
                incoming.iter_shared().filter_map(|it| Connection::copy(&it, copies)).filter(from_outside),
            );
        }
        Self(connections)
    }

    /// Call it after `_ready`, which makes some of them again.
    pub fn connect(&self) {
        for Connection { emitter, signal, callable, flags } in
            self.0.iter().filter(|it| it.callable.is_valid())
        {
            let emitter = lookup::<Object>(Some(*emitter))
                .filter(|it| it.has_signal(signal) && !it.is_connected(signal, callable));
            emitter
                .into_iter()
                .for_each(|mut emitter| _ = emitter.call("connect", vslice![*signal, *callable, *flags]));
        }
    }
}

impl Connection {
    /// `None` for one that the engine, the addon or a lambda of the enemy's own makes by itself.
    fn copy(entry: &AnyDictionary, copies: &Copies) -> Option<Self> {
        let (signal, callable) = (
            entry.get("signal")?.try_to::<Signal>().ok()?,
            entry.get("callable")?.try_to::<Callable>().ok()?,
        );
        let (flags, receiver, emitter) =
            (entry.get("flags")?.try_to::<u32>().ok()?, callable.object()?, signal.object_id()?);
        let method = callable.method_name().filter(|method| receiver.has_method(method));
        let is_scripted = receiver.get_script().is_some() || receiver.is_class("Script");
        let (is_inside, is_lambda) = (copies.contains_key(&receiver.instance_id()), method.is_none());
        let is_stored = u64::from(flags) & ConnectFlags::PERSIST.ord() != 0;
        let is_own_lambda = is_lambda
            && (is_inside
                || copies.values().any(|copy| {
                    copy.get_script().is_some_and(|it| it.instance_id() == receiver.instance_id())
                }));
        (is_stored || !is_lambda || is_scripted && !is_own_lambda).then_some(())?;

        let copy_of = |value: Variant| {
            value.object_id().and_then(|id| copies.get(&id)).map_or(value.clone(), Gd::to_variant)
        };
        let asked = callable.to_variant();
        let bound: VarArray =
            asked.call("get_bound_arguments", &[]).to::<AnyArray>().iter_shared().map(copy_of).collect();
        let callable = match method {
            Some(method) => {
                let plain =
                    Callable::from_object_method(&copy_of(receiver.to_variant()).to::<Gd<Object>>(), &method);
                let with_bound = if bound.is_empty() { plain } else { plain.bindv(&bound) };
                let unbound = asked.call("get_unbound_arguments_count", &[]).to::<i64>() as usize;
                if unbound > 0 { with_bound.unbind(unbound) } else { with_bound }
            }

            None => callable,
        };
        let emitter = copies.get(&emitter).map_or(emitter, Gd::instance_id);
        Some(Self { emitter, signal: signal.name(), callable, flags })
    }
}
