//! Games in a browser. `cargo xtask web` serves the demo.

mod browser;
mod export;
mod server;

pub use browser::Browser;
pub use export::Exporter;
pub use server::Server;

use crate::engine;
use crate::project::Project;
use anyhow::Result;

/// The one that Godot's editor serves on. A browser keeps the saves of each port apart.
const PORT: u16 = 8060;

pub fn serve_demo() -> Result<()> {
    let exporter = Exporter::find(&engine::find_or_fetch()?)?;
    Project::checkout()?;
    let project = Project::scratch("web-demo", &["project.godot", "addons", "demo"])?;
    let folder = exporter.export(&project, "demo")?;
    let server = Server::start(&folder, PORT)?;
    println!(
        "The demo is at {}, and its files are in {}. Ctrl+C ends this.",
        server.address(),
        folder.display()
    );
    loop {
        std::thread::park();
    }
}
