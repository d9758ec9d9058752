//! The official release, checked against its published checksum.

use crate::{files, process};
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const VERSION: &str = "4.6.3-stable";

pub struct Release {
    archive: String,
    executable: String,
    /// The export template's file, with `KIND` for "debug" or "release".
    template: &'static str,
}

impl Release {
    pub fn for_this_machine() -> Result<Self> {
        let named = |platform: &str| format!("Godot_v{VERSION}_{platform}");
        let (platform, executable, template) = match (OS, ARCH) {
            ("linux", "x86_64") => ("linux.x86_64", named("linux.x86_64"), "linux_KIND.x86_64"),
            ("linux", "aarch64") => ("linux.arm64", named("linux.arm64"), "linux_KIND.arm64"),
            ("windows", "x86_64") => ("win64.exe", named("win64_console.exe"), "windows_KIND_x86_64.exe"),
            ("windows", "aarch64") => {
                ("windows_arm64.exe", named("windows_arm64_console.exe"), "windows_KIND_arm64.exe")
            }
            ("macos", _) => ("macos.universal", "Godot.app/Contents/MacOS/Godot".into(), "macos.zip"),
            _ => bail!("there is no official build for {OS} on {ARCH}"),
        };
        Ok(Self { archive: named(platform) + ".zip", executable, template })
    }

    pub fn executable_in(&self, folder: &Path) -> PathBuf {
        folder.join(&self.executable)
    }

    pub fn fetch(&self, releases: &str, folder: &Path) -> Result<PathBuf> {
        eprintln!("Fetching Godot {VERSION} into {}", folder.display());
        let downloads = tempfile::tempdir()?;
        let archive = download_checked(releases, &self.archive, downloads.path())?;
        files::empty_folder(folder)?;
        files::unzip(&archive, folder)?;
        Ok(self.executable_in(folder))
    }

    /// The templates of all platforms come in one archive, of which this system's are kept.
    pub fn fetch_template(&self, releases: &str, folder: &Path, kind: &str) -> Result<PathBuf> {
        let place = |kind| format!("templates/{}", self.template.replace("KIND", kind));
        if !folder.join(place(kind)).exists() {
            eprintln!("Fetching Godot's export templates (over 1 GB) into {}", folder.display());
            let downloads = tempfile::tempdir()?;
            let archive = download_checked(releases, &templates_archive(), downloads.path())?;
            let mut archive = zip::ZipArchive::new(File::open(archive)?)?;
            for name in ["debug", "release"].map(place) {
                let mut template = Vec::new();
                archive
                    .by_name(&name)
                    .with_context(|| format!("cannot find {name}"))?
                    .read_to_end(&mut template)?;
                files::write(&folder.join(name), template)?;
            }
        }
        Ok(folder.join(place(kind)))
    }
}

fn templates_archive() -> String {
    format!("Godot_v{VERSION}_export_templates.tpz")
}

fn download_checked(releases: &str, name: &str, folder: &Path) -> Result<PathBuf> {
    // curl ships with Windows and macOS, shows progress, and knows the system's proxy.
    process::require(
        Command::new("curl").arg("--version"),
        "curl",
        "Get it with your system's package manager",
    )?;
    let download = |name: &str| {
        let (path, flags) = (folder.join(name), ["--fail", "--location", "--progress-bar", "--output"]);
        process::run(Command::new("curl").args(flags).arg(&path).arg(format!("{releases}/{VERSION}/{name}")))
            .map(|()| path)
    };
    let sums = std::fs::read_to_string(download("SHA512-SUMS.txt")?)?;
    let published =
        sums.lines().find_map(|line| line.trim_end().strip_suffix(name)?.split_whitespace().next());
    let published = published.with_context(|| format!("no checksum is published for {name}"))?;
    let (archive, mut hasher) = (download(name)?, Sha512::new());
    std::io::copy(&mut File::open(&archive)?, &mut hasher)?;
    let actual = format!("{:x}", hasher.finalize());
    ensure!(actual.eq_ignore_ascii_case(published), "{name} does not match its published checksum");
    Ok(archive)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;

    /// Starts a server on loopback that answers a checksum list, then an archive. Returns its address.
    fn serve(name: String, entries: &[String], checksum: impl Fn(&[u8]) -> String) -> String {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for entry in entries {
            zip.start_file(entry.as_str(), zip::write::SimpleFileOptions::default().unix_permissions(0o755))
                .unwrap();
            zip.write_all(b"the engine").unwrap();
        }
        let archive = zip.finish().unwrap().into_inner();
        let sums = format!("00  Godot_v{VERSION}_other.zip\n{}  {name}\n", checksum(&archive));
        let files = [("SHA512-SUMS.txt".to_string(), sums.into_bytes()), (name, archive)];

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for ((name, body), connection) in files.into_iter().zip(listener.incoming()) {
                let mut connection = connection.unwrap();
                let request: Vec<_> = BufReader::new(&connection)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty())
                    .collect();
                assert!(request[0].starts_with(&format!("GET /{VERSION}/{name} ")), "{request:?}");
                write!(connection, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
                connection.write_all(&body).unwrap();
            }
        });
        address
    }

    fn fetch_with(checksum: impl Fn(&[u8]) -> String, folder: &Path) -> Result<PathBuf> {
        let release = Release::for_this_machine().unwrap();
        release.fetch(
            &serve(release.archive.clone(), std::slice::from_ref(&release.executable), checksum),
            folder,
        )
    }

    #[test]
    fn the_templates_are_fetched_once_and_only_those_of_this_system_are_kept() {
        let (release, folder) = (Release::for_this_machine().unwrap(), tempfile::tempdir().unwrap());
        let mut entries = ["debug", "release"].map(|kind| release.template.replace("KIND", kind)).to_vec();
        entries.dedup();
        entries.push("web_debug.zip".into());
        let entries: Vec<_> = entries.iter().map(|name| format!("templates/{name}")).collect();
        let address =
            serve(templates_archive(), &entries, |archive| format!("{:x}", Sha512::digest(archive)));
        for kind in ["debug", "release"] {
            let template = release.fetch_template(&address, folder.path(), kind).unwrap();
            assert_eq!(std::fs::read(template).unwrap(), b"the engine");
        }
        assert_eq!(files::list(folder.path()).unwrap().len(), entries.len() - 1);
    }

    #[test]
    fn a_release_that_matches_its_checksum_is_unpacked() {
        let folder = tempfile::tempdir().unwrap();
        let godot = fetch_with(|archive| format!("{:x}", Sha512::digest(archive)), folder.path()).unwrap();
        assert_eq!(std::fs::read(&godot).unwrap(), b"the engine");
        #[cfg(unix)]
        assert_ne!(std::os::unix::fs::MetadataExt::mode(&godot.metadata().unwrap()) & 0o100, 0);
    }

    #[test]
    fn a_damaged_release_is_refused_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let error =
            fetch_with(|_| format!("{:x}", Sha512::digest(b"something else")), folder.path()).unwrap_err();
        assert!(error.to_string().contains("does not match"), "{error}");
        assert!(files::list(folder.path()).unwrap().is_empty());
    }
}
