use godot::classes::{EditorPlugin, GDExtensionManager, IEditorPlugin, Script};
use godot::prelude::*;

/// Starts the editor's scripts, so that there is no plugin to enable in the project's settings.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct EnemyAIEditorPlugin {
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
            self.base_mut().add_child(&plugin);
        }
    }
}

// Only a hidden function of godot-rust gives the help as it was written: `--doctool` and
// `--dump-extension-api-with-docs` leave an extension's text out, and the language server rewrites it.
// So this is in the development build alone, and the shipped library does not depend on it.
#[cfg(debug_assertions)]
#[godot_api]
impl EnemyAIEditorPlugin {
    /// The F1 help of each class, as XML. The manual's class reference is made from it.
    #[func]
    fn get_help() -> PackedStringArray {
        godot::docs::__gather_xml_docs().map(|page| GString::from(&page)).collect()
    }
}
