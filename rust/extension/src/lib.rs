//! The Godot side of Enemy AI. It reads the scene, lets `enemy-ai-core` decide, and acts.

mod body;
mod convert;
mod editor;
mod navigation;
mod nodes;
mod pawn;
mod profiles;
mod report;
mod runtime;
mod saved;
mod scene;
mod server;
mod spawner;

#[expect(unsafe_code, reason = "the engine's entry point")]
mod entry {
    use godot::prelude::*;

    struct EnemyAi;

    #[gdextension(entry_symbol = enemy_ai_init)]
    unsafe impl ExtensionLibrary for EnemyAi {
        fn on_stage_deinit(stage: InitStage) {
            if matches!(stage, InitStage::MainLoop | InitStage::Scene) {
                crate::runtime::shut_down();
            }
        }
    }
}
