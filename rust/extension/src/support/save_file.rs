//! A save in a JSON file, which is whole at every moment.

use super::save::{self, LoadError};
use godot::classes::file_access::ModeFlags;
use godot::classes::{Engine, FileAccess, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;
use godot::tools::GFile;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A file that a game has written itself, from `save_world()`, has none.
const CHECKSUM: &str = "checksum";
const BUFFER_BYTES: usize = 1 << 16;

struct Checksum(crc32fast::Hasher);

impl Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn checksum(saved: &Value) -> Value {
    let mut sum = Checksum(crc32fast::Hasher::new());
    serde_json::to_writer(&mut sum, saved).map_or(Value::Null, |()| sum.0.finalize().into())
}

/// The engine's own rename first deletes the old file on Windows, so this goes through the system.
fn replace(path: &Path, beside: &Path, saved: &Value) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = BufWriter::with_capacity(BUFFER_BYTES, File::create(beside)?);
    serde_json::to_writer(&mut file, saved)?;
    file.into_inner()?.sync_all()?;
    fs::rename(beside, path)
}

/// A browser has its files in memory, and the engine stores them only after a write of its own.
fn keep_in_browser() {
    if cfg!(target_family = "wasm")
        && let Some(mut bridge) = Engine::singleton().get_singleton("JavaScriptBridge")
    {
        bridge.call("force_fs_sync", &[]);
    }
}

pub fn write(path: &GString, mut saved: Value) -> Result<(), LoadError> {
    let global = PathBuf::from(ProjectSettings::singleton().globalize_path(path).to_string());
    if !global.is_absolute() || global.file_name().is_none() || path.ends_with("/") {
        let problem = format!("\"{path}\" is no place for a file. Pass a path such as user://save.json.");
        return Err(LoadError::new(Error::ERR_FILE_BAD_PATH, problem));
    }
    saved[CHECKSUM] = checksum(&saved);
    let beside = global.with_added_extension("tmp");
    replace(&global, &beside, &saved).map(|()| keep_in_browser()).map_err(|error| {
        _ = fs::remove_file(&beside);
        let is_forbidden = error.kind() == ErrorKind::PermissionDenied;
        LoadError::new(
            if is_forbidden { Error::ERR_FILE_NO_PERMISSION } else { Error::ERR_FILE_CANT_WRITE },
            format!("\"{path}\" cannot be written: {error}. Choose a place under user://, on a disk that has room."),
        )
    })
}

pub fn read<T: DeserializeOwned>(class: &str, path: &GString) -> Result<T, LoadError> {
    let file = GFile::open(path, ModeFlags::READ).map_err(|_| match FileAccess::file_exists(path) {
        true => LoadError::new(
            Error::ERR_FILE_CANT_OPEN,
            format!("\"{path}\" cannot be opened. Check who may read it."),
        ),
        false => {
            LoadError::new(Error::ERR_FILE_NOT_FOUND, format!("there is no file \"{path}\". Save one first."))
        }
    })?;
    let damaged = |problem: String| {
        LoadError::new(
            Error::ERR_INVALID_DATA,
            format!("\"{path}\" is damaged: {problem}. Load another save."),
        )
    };
    let mut saved: Value =
        serde_json::from_reader(BufReader::with_capacity(BUFFER_BYTES, file)).map_err(|error| {
            damaged(if error.is_eof() {
                "it is cut short".into()
            } else {
                format!("it is not JSON ({error})")
            })
        })?;
    save::check_label(class, |key| saved[key].clone())?;
    let sum = saved.as_object_mut().and_then(|fields| fields.remove(CHECKSUM));
    if sum.is_some_and(|sum| sum != checksum(&saved)) {
        return Err(damaged("it does not match its checksum".into()));
    }
    save::parse(saved)
}
