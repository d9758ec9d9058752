//! Reads and writes `enemy_ai.gdextension`.

use crate::platform::Platform;
use anyhow::{Context, Result};

/// The files in `bin` that it names.
pub fn libraries(manifest: &str) -> impl Iterator<Item = &str> {
    manifest.lines().filter_map(|line| line.split('"').nth(1)?.strip_prefix("bin/"))
}

pub fn entry_symbol(manifest: &str) -> Result<&str> {
    let symbol = manifest.lines().find_map(|line| line.strip_prefix("entry_symbol")?.split('"').nth(1));
    symbol.context("the manifest has no entry symbol")
}

/// The same manifest, naming these libraries and no others.
pub fn with_libraries(manifest: &str, files: &[String]) -> Result<String> {
    let (before, rest) = manifest.split_once("[libraries]").context("the manifest has no libraries")?;
    let after = rest.find("\n[").map_or("", |start| &rest[start..]);
    let mut lines = String::new();
    for file in files {
        let (_, key) = Platform::of_library(file).with_context(|| {
            let names = Platform::SHIPPED.map(Platform::library).join(", ");
            format!("the manifest has no place for {file}. Libraries have names like {names}")
        })?;
        lines += &format!("{key} = \"bin/{file}\"\n");
    }
    Ok(format!("{before}[libraries]\n\n{lines}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANIFEST: &str = include_str!("../../../../godot-project/addons/enemy_ai/enemy_ai.gdextension");

    #[test]
    fn the_manifest_lists_exactly_the_platforms_that_are_built() {
        assert_eq!(with_libraries(MANIFEST, &Platform::SHIPPED.map(Platform::library)).unwrap(), MANIFEST);
    }

    #[test]
    fn a_packaged_manifest_lists_only_the_libraries_at_hand() {
        let packaged = with_libraries(MANIFEST, &["libenemy_ai.macos.arm64.dylib".into()]).unwrap();
        assert_eq!(libraries(&packaged).collect::<Vec<_>>(), ["libenemy_ai.macos.arm64.dylib"]);
        assert_eq!(entry_symbol(&packaged).unwrap(), "enemy_ai_init");
        assert!(packaged.contains("[icons]"));
        assert!(with_libraries(MANIFEST, &["notes.txt".into()]).is_err());
    }
}
