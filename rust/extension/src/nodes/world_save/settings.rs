//! The properties of a brain or of a profile as plain data, for what a load may have to make afresh.

use crate::support::{paths, save};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use godot::classes::ClassDb;
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The only resources that a save may make. None of them can hold a script's code.
const CLASSES: [&str; 6] = ["EnemyProfile", "FleeProfile", "AIAttack", "AIPhase", "AIEffect", "AIVariant"];

/// A phase holds a profile, that holds attacks, and those hold effects.
const DEEPEST: usize = 4;

/// Every name in these types is part of the saved format.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Settings {
    class: String,
    properties: BTreeMap<String, Setting>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Setting {
    /// The engine's own bytes for it, in Base64.
    Plain(String),
    Node(String),
    File(String),
    /// A resource that has no file: its place among the save's settings.
    Listed(usize),
    List(Vec<Setting>),
}

fn stored_properties(class: &str) -> Vec<String> {
    let is_stored = |entry: &VarDictionary| {
        entry
            .get("usage")
            .and_then(|it| it.try_to::<u32>().ok())
            .is_some_and(|it| u64::from(it) & PropertyUsageFlags::STORAGE.ord() != 0)
    };
    let all = ClassDb::singleton().class_get_property_list_ex(class).no_inheritance(true).done();
    all.iter_shared().filter(is_stored).filter_map(|entry| Some(entry.get("name")?.to_string())).collect()
}

pub(super) struct Writer {
    root: Gd<Node>,
    pub listed: Vec<Settings>,
    places: FxHashMap<Settings, usize>,
    resources: FxHashMap<InstanceId, usize>,
    properties: FxHashMap<String, Vec<String>>,
}

impl Writer {
    pub fn new(root: &Gd<Node>) -> Self {
        Self {
            root: root.clone(),
            listed: Vec::new(),
            places: FxHashMap::default(),
            resources: FxHashMap::default(),
            properties: FxHashMap::default(),
        }
    }

    /// Returns their place in the list. What is `within` a scene or a body comes with that, and is left out.
    pub fn add(&mut self, object: &Gd<Object>, within: Option<&Gd<Node>>) -> usize {
        let class = object.get_class().to_string();
        let names = self.properties.entry(class.clone()).or_insert_with(|| stored_properties(&class)).clone();
        let is_set = |name: &String| {
            within.is_some()
                || object.get(name) != ClassDb::singleton().class_get_property_default_value(&class, name)
        };
        let property = |name: String| self.setting(&object.get(&name), within).map(|setting| (name, setting));
        let settings =
            Settings { properties: names.into_iter().filter(is_set).filter_map(property).collect(), class };
        *self.places.entry(settings).or_insert_with_key(|settings| {
            self.listed.push(settings.clone());
            self.listed.len() - 1
        })
    }

    /// `None` for what a save cannot hold, or need not.
    pub fn setting(&mut self, value: &Variant, within: Option<&Gd<Node>>) -> Option<Setting> {
        if let Ok(items) = value.try_to::<AnyArray>() {
            return items
                .iter_shared()
                .map(|item| self.setting(&item, within))
                .collect::<Option<_>>()
                .map(Setting::List);
        }
        if let Ok(node) = value.try_to::<Gd<Node>>() {
            within.is_none_or(|body| *body != node && !body.is_ancestor_of(&node)).then_some(())?;
            return paths::between(&self.root, &node).map(Setting::Node);
        }
        let Ok(resource) = value.try_to::<Gd<Resource>>() else {
            let value = if value.get_type() == VariantType::OBJECT { &Variant::nil() } else { value };
            return Some(Setting::Plain(BASE64_STANDARD.encode(var_to_bytes(value).as_slice())));
        };
        let path = resource.get_path().to_string();
        match path.split_once("::") {
            None if path.starts_with("res://") => return Some(Setting::File(path)),
            Some((file, _)) if within.is_some_and(|body| body.get_scene_file_path() == file) => return None,
            _ => CLASSES.iter().any(|class| resource.get_class() == *class).then_some(())?,
        }
        let place = self
            .resources
            .get(&resource.instance_id())
            .copied()
            .unwrap_or_else(|| self.add(&resource.clone().upcast(), None));
        self.resources.insert(resource.instance_id(), place);
        Some(Setting::Listed(place))
    }
}

pub(super) struct Reader<'a> {
    root: Gd<Node>,
    listed: &'a [Settings],
    made: FxHashMap<usize, Variant>,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(root: &Gd<Node>, listed: &'a [Settings]) -> Self {
        Self { root: root.clone(), listed, made: FxHashMap::default(), depth: 0 }
    }

    pub fn give(&mut self, place: usize, object: &mut Gd<Object>) -> Option<()> {
        let settings =
            self.listed.get(place).filter(|settings| object.get_class() == settings.class.as_str())?;
        for name in stored_properties(&settings.class) {
            let value = settings.properties.get(&name).and_then(|setting| self.value_before(setting, place));
            value
                .filter(|value| *value != object.get(&name))
                .into_iter()
                .for_each(|value| object.set(&name, &value));
        }
        Some(())
    }

    pub fn value(&mut self, setting: &Setting) -> Option<Variant> {
        self.value_before(setting, self.listed.len())
    }

    /// Settings name only those before them, so that none can hold itself.
    fn value_before(&mut self, setting: &Setting, end: usize) -> Option<Variant> {
        Some(match setting {
            Setting::Plain(text) => bytes_to_var(&PackedByteArray::from(BASE64_STANDARD.decode(text).ok()?)),
            Setting::Node(path) => paths::follow(&self.root, path)?.to_variant(),
            Setting::File(path) => save::load_resource::<Resource>(path)?.to_variant(),
            Setting::List(items) => items
                .iter()
                .map(|item| self.value_before(item, end))
                .collect::<Option<VarArray>>()?
                .to_variant(),
            Setting::Listed(place) => self.made.get(place).cloned().or_else(|| self.make(*place, end))?,
        })
    }

    fn make(&mut self, place: usize, end: usize) -> Option<Variant> {
        let class = &self.listed[..end].get(place).filter(|_| self.depth < DEEPEST)?.class;

        let resource = CLASSES.contains(&class.as_str()).then(|| ClassDb::singleton().instantiate(class))?;
        self.made.insert(place, resource.clone());
        self.depth += 1;
        self.give(place, &mut resource.to());
        self.depth -= 1;
        Some(resource)
    }
}
