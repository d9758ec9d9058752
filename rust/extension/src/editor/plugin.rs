use crate::support::convert::lookup;
use godot::classes::{Control, EditorPlugin, GDExtensionManager, IEditorPlugin, InputEvent, Script};
use godot::prelude::*;

/// Starts the editor's scripts, so that there is no plugin to enable in the project's settings.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct EnemyAIEditorPlugin {
    script: Option<InstanceId>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for EnemyAIEditorPlugin {
    fn enter_tree(&mut self) {
        // The user may have moved the addon's folder.
        let manifests = GDExtensionManager::singleton().get_loaded_extensions();
        let manifest = manifests.as_slice().iter().find(|path| path.get_file() == "enemy_ai.gdextension");
        let script = manifest
            .and_then(|path| try_load::<Script>(&path.get_base_dir().path_join("editor/plugin.gd")).ok());
        if let Some(plugin) = script.and_then(|mut script| script.call("new", &[]).try_to::<Gd<Node>>().ok())
        {
            self.script = Some(plugin.instance_id());
            self.base_mut().add_child(&plugin);
        }
    }

    // The editor asks only this plugin about its 2D view.
    fn handles(&self, object: Gd<Object>) -> bool {
        self.ask("has_gizmo_2d", object.to_variant())
    }

    fn forward_canvas_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        self.ask("draw_gizmos_2d", overlay.to_variant());
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        let (script, _lets_it_call_back) = (self.script, self.base_mut());
        lookup::<Object>(script)
            .is_some_and(|mut script| script.call("drag_gizmos_2d", vslice![event]).booleanize())
    }
}

impl EnemyAIEditorPlugin {
    fn ask(&self, method: &str, argument: Variant) -> bool {
        lookup::<Object>(self.script).is_some_and(|mut script| script.call(method, &[argument]).booleanize())
    }
}

// Only a hidden function of godot-rust gives the help as it was written: `--doctool` and
// `--dump-extension-api-with-docs` leave an extension's text out, and the language server rewrites it.
// So this is in the development build alone, and the shipped library does not depend on it.
#[cfg(all(debug_assertions, not(target_family = "wasm")))]
#[godot_api]
impl EnemyAIEditorPlugin {
    /// The F1 help of each class, as XML. The manual's class reference is made from it.
    #[func]
    fn get_help() -> PackedStringArray {
        godot::docs::__gather_xml_docs().map(|page| GString::from(&page)).collect()
    }
}
