//! Builds for other systems.

mod desktops;
mod phones;
mod rust;
pub mod web;

pub use desktops::{GLIBC, Toolchain};
pub use rust::output;

use crate::platform::{Os, Platform};
use anyhow::Result;
use std::path::Path;

/// Builds the release library of a platform into a folder.
pub fn build_library(platform: Platform, folder: &Path) -> Result<()> {
    match platform.os {
        Os::Linux | Os::Windows | Os::Mac => {
            Toolchain::set_up(&[platform])?.build_libraries(&[platform], folder)
        }
        Os::Web => web::build(folder),
        Os::Android => phones::build_for_android(folder),
        Os::Ios => phones::build_for_ios(folder),
    }
}
