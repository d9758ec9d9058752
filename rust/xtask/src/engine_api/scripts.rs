//! The GDScript side: each name that some version of the engine has must be in all of them. A name
//! that none has is ours, or a mistake that Godot reports itself.
//!
//! Types are followed through declarations, casts and the engine's results. Where a receiver's type is
//! lost, its member must be one of ours, or one that no class has gained or lost.

use super::VERSIONS;
use super::api::{Api, GLOBAL};
use crate::files;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;
use tree_sitter::{Node, Parser, Tree};

static APIS: LazyLock<Vec<Api>> =
    LazyLock::new(|| VERSIONS.iter().map(|(version, json)| Api::read(version, json)).collect());

/// The names that a script has declared, each with its type. An unknown type is empty.
type Scope<'a> = HashMap<&'a str, &'a str>;

struct Checker<'a> {
    source: &'a str,
    /// The members that our own scripts declare.
    ours: &'a BTreeSet<&'a str>,
    /// By line.
    faults: BTreeSet<(usize, String)>,
}

fn parse(source: &str) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_gdscript::LANGUAGE.into()).unwrap();
    parser.parse(source, None).unwrap()
}

fn declared_in(source: &str) -> Vec<&str> {
    let tree = parse(source);
    let names =
        children(tree.root_node()).into_iter().filter_map(|member| member.child_by_field_name("name"));
    // The others may be the engine's virtual methods.
    names.map(|name| &source[name.byte_range()]).filter(|name| !name.starts_with('_')).collect()
}

fn faults(source: &str, ours: &BTreeSet<&str>) -> Vec<String> {
    let tree = parse(source);
    if tree.root_node().has_error() {
        return vec![" this script cannot be parsed".into()];
    }
    let mut checker = Checker { source, ours, faults: BTreeSet::new() };
    checker.visit(tree.root_node(), &mut Scope::new());
    checker.faults.iter().map(|(line, fault)| format!("{line}: {fault}")).collect()
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn is_engine_class(name: &str) -> bool {
    APIS.iter().any(|api| api.classes.contains_key(name))
}

impl<'a> Checker<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn report(&mut self, node: Node, fault: String) {
        self.faults.insert((node.start_position().row + 1, fault));
    }

    /// Checks a node and all below it, and returns its type.
    fn visit(&mut self, node: Node, scope: &mut Scope<'a>) -> &'a str {
        let (parts, field) = (children(node), |name| node.child_by_field_name(name));
        match node.kind() {
            "identifier" => return self.name(node, None, scope),
            "attribute" => return self.attribute(&parts, scope),
            "call" if parts[0].kind() == "identifier" => {
                self.visit(parts[1], scope);
                return self.name(parts[0], Some(children(parts[1]).len()), scope);
            }
            "type" | "parenthesized_expression" => return self.visit(parts[0], scope),
            "binary_operator" if field("op").is_some_and(|operator| operator.kind() == "as") => {
                self.visit(parts[0], scope);
                return self.visit(parts[1], scope);
            }
            "subscript" if node.parent().is_some_and(|parent| parent.kind() == "type") => {
                self.visit(parts[1], scope);
                return self.visit(parts[0], scope);
            }
            "source" | "class_definition" => self.class(node, &mut scope.clone()),
            "function_definition" | "constructor_definition" | "lambda" | "set_body" => {
                if let Some(name) = field("name").filter(|name| self.text(*name).starts_with('_')) {
                    self.member(name, scope["self"], None);
                }
                self.visit_all(&parts, &mut scope.clone());
            }
            "variable_statement"
            | "const_statement"
            | "for_statement"
            | "typed_parameter"
            | "default_parameter"
            | "typed_default_parameter" => self.declare(node, scope),
            "parameters" => {
                for part in parts {
                    if part.kind() == "identifier" {
                        self.declare(part, scope)
                    } else {
                        _ = self.visit(part, scope)
                    }
                }
            }
            // In `{key = value}` the key is a string.
            "pair" if node.child(1).is_some_and(|sign| sign.kind() == "=") => {
                self.visit_all(&parts[1..], scope)
            }
            "annotation" | "enumerator" => self.visit_all(&parts[1..], scope),
            "string" => return "String",
            _ => self.visit_all(&parts, scope),
        }
        ""
    }

    fn visit_all(&mut self, nodes: &[Node], scope: &mut Scope<'a>) {
        nodes.iter().for_each(|node| _ = self.visit(*node, scope));
    }

    fn class(&mut self, node: Node, scope: &mut Scope<'a>) {
        let members = children(node.child_by_field_name("body").unwrap_or(node));
        let extends = node.child_by_field_name("extends").or_else(|| {
            members.iter().find_map(|member| match member.kind() {
                "extends_statement" => Some(*member),
                "class_name_statement" => member.child_by_field_name("extends"),
                _ => None,
            })
        });
        let base = extends.map_or("RefCounted", |extends| self.text(children(extends)[0]));
        scope.extend([("self", base), ("super", base)]);
        // Members can be used above their declarations, and functions see every variable.
        let names = members.iter().filter_map(|member| member.child_by_field_name("name"));
        scope.extend(names.map(|name| (self.text(name), "")));
        let (variables, rest): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|member| member.kind().ends_with("_statement"));
        self.visit_all(&[extends.into_iter().collect(), variables, rest].concat(), scope);
    }

    fn declare(&mut self, node: Node, scope: &mut Scope<'a>) {
        let mut visit =
            |field| node.child_by_field_name(field).map(|part| (part.kind(), self.visit(part, scope)));
        let kind = match (visit("type"), visit("value"), visit("right")) {
            (Some(("type", declared)), ..) => declared,
            (Some(_), Some((_, inferred)), _) => inferred,
            _ => "",
        };
        let name = node.child_by_field_name("name").or(node.named_child(0)).unwrap_or(node);
        scope.insert(self.text(name), kind);
        let bodies: Vec<_> =
            ["body", "setget"].iter().filter_map(|field| node.child_by_field_name(field)).collect();
        self.visit_all(&bodies, scope);
    }

    /// A name with no receiver.
    fn name(&mut self, node: Node, arguments: Option<usize>, scope: &Scope<'a>) -> &'a str {
        let name = self.text(node);
        let is_global = APIS.iter().any(|api| api.member(GLOBAL, name).is_some());
        match scope.get(name) {
            Some(kind) => kind,
            None => self.member(node, if is_global { GLOBAL } else { scope["self"] }, arguments),
        }
    }

    fn attribute(&mut self, parts: &[Node], scope: &mut Scope<'a>) -> &'a str {
        let mut kind = self.visit(parts[0], scope);
        for part in &parts[1..] {
            let (name, arguments) =
                (part.named_child(0).unwrap_or(*part), part.child_by_field_name("arguments"));
            self.visit_all(arguments.as_slice(), scope);
            kind = match part.kind() {
                "attribute_call" if self.text(name) == "new" => kind,
                "attribute_call" => self.member(name, kind, arguments.map(|list| children(list).len())),
                "attribute_subscript" => {
                    self.member(name, kind, None);
                    ""
                }
                _ => self.member(name, kind, None),
            };
        }
        kind
    }

    fn member(&mut self, node: Node, class: &str, arguments: Option<usize>) -> &'a str {
        let name = self.text(node);
        let Some(known) = APIS.iter().find_map(|api| api.member(class, name)) else {
            if !self.ours.contains(name) {
                self.member_of_unknown_class(node);
            }
            return "";
        };
        for api in APIS.iter() {
            let version = api.version;
            match api.member(class, name).map(|member| member.arguments.clone().zip(arguments)) {
                None => self.report(node, format!("Godot {version} has no {class}.{name}")),
                Some(Some((allowed, count))) if !allowed.contains(&count) => {
                    self.report(
                        node,
                        format!("in Godot {version}, {class}.{name} does not take {count} arguments"),
                    );
                }
                Some(_) => {}
            }
        }
        if is_engine_class(&known.kind) { &known.kind } else { "" }
    }

    fn member_of_unknown_class(&mut self, node: Node) {
        let name = self.text(node);
        let classes = APIS.iter().flat_map(|api| &api.classes);
        let owners: BTreeSet<_> =
            classes.filter(|(_, class)| class.members.contains_key(name)).map(|(owner, _)| owner).collect();
        for api in APIS.iter() {
            // A class that is new as a whole is reported where the script names it.
            let lacks =
                |owner: &&&String| api.classes.contains_key(**owner) && api.member(owner, name).is_none();
            if let Some(owner) = owners.iter().find(lacks) {
                let advice = "If that is not the receiver's class, give the receiver a type";
                self.report(node, format!("Godot {} has no {owner}.{name}. {advice}", api.version));
            }
        }
    }
}

#[test]
fn every_script_uses_only_what_every_version_has() {
    let project = files::root().join("godot-project");
    let mut scripts = files::list(&project).unwrap();
    scripts.retain(|file| file.extension().is_some_and(|kind| kind == "gd"));
    scripts.retain(|file| ["addons", "demo", "examples"].iter().any(|folder| file.starts_with(folder)));
    assert!(!scripts.is_empty());
    let sources: Vec<_> =
        scripts.iter().map(|file| std::fs::read_to_string(project.join(file)).unwrap()).collect();
    let ours = sources.iter().flat_map(|source| declared_in(source)).collect();
    let mut report = String::new();
    for (script, source) in scripts.iter().zip(&sources) {
        for fault in faults(source, &ours) {
            report += &format!("\n{}:{fault}", script.display());
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn a_newer_name_is_found_however_it_is_reached() {
    let uses = [
        ("EditorInterface.set_object_edited(self, true)", "4.5 has no EditorInterface.set_object_edited"),
        ("get_tree().change_scene_to_node(self)", "4.5 has no SceneTree.change_scene_to_node"),
        ("tree.change_scene_to_node(self)", "4.5 has no SceneTree.change_scene_to_node"),
        ("var t := get_tree(); t.change_scene_to_node(self)", "4.5 has no SceneTree.change_scene_to_node"),
        ("things[0].change_scene_to_node(self)", "give the receiver a type"),
        ("things.map(func(t: SceneTree) -> void: t.change_scene_to_node(self))", "4.5 has no SceneTree."),
        ("add_child(TwoBoneIK3D.new())", "4.5 has no @GlobalScope.TwoBoneIK3D"),
        ("Performance.add_custom_monitor(&\"a\", f, [], 0)", "does not take 4 arguments"),
        ("var = (", "cannot be parsed"),
    ];
    let check = |line| {
        let script = format!("extends Node\nfunc f(things: Array) -> void:\n\t{line}\nvar tree: SceneTree\n");
        faults(&script, &declared_in("func reset() -> void: pass\n").into_iter().collect())
    };
    for (line, fault) in uses {
        assert!(check(line).iter().any(|found| found.contains(fault)), "{line}: {:?}", check(line));
    }
    for line in ["tree.change_scene_to_file(name)", "print({change_scene_to_node = 1})", "things[0].reset()"]
    {
        assert_eq!(check(line), [""; 0]);
    }
}
