//! What happens when the engine loads and unloads the library.
#![expect(unsafe_code, reason = "the engine's entry point")]

use godot::classes::Os;
use godot::prelude::*;

struct EnemyAi;

#[gdextension(entry_symbol = enemy_ai_init)]
unsafe impl ExtensionLibrary for EnemyAi {
    fn on_stage_init(stage: InitStage) {
        if !cfg!(target_family = "wasm") {
            keep_quiet_about_help(stage);
        }
        if stage == InitStage::MainLoop {
            crate::network::start();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if matches!(stage, InitStage::MainLoop | InitStage::Scene) {
            crate::network::shut_down();
            crate::runtime::shut_down();
            crate::space::shut_down();
        }
    }
}

/// One library serves the editor and exported games, so it carries its F1 help into the games. The one for
/// the web has no help, and no environment to set.
fn keep_quiet_about_help(stage: InitStage) {
    /// godot-rust's list of the start-up warnings that it should keep to itself.
    const SUPPRESSED_WARNINGS: &str = "GDRUST_SUPPRESSED_WARNINGS";
    const HELP_IN_EXPORT: &str = ",RegisterDocsInExport";
    let os = Os::singleton();
    let listed = os.get_environment(SUPPRESSED_WARNINGS).to_string();
    // The warning comes between these two stages. Afterwards the game's environment is as it was.
    match (stage, listed.strip_suffix(HELP_IN_EXPORT)) {
        (InitStage::Servers, _) => os.set_environment(SUPPRESSED_WARNINGS, &(listed + HELP_IN_EXPORT)),
        (InitStage::Scene, Some("")) => os.unset_environment(SUPPRESSED_WARNINGS),
        (InitStage::Scene, Some(before)) => os.set_environment(SUPPRESSED_WARNINGS, before),
        _ => {}
    }
}
