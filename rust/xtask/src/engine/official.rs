//! The official release, checked against its published checksum.

use crate::{files, process};
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const VERSION: &str = "4.6.3-stable";

pub struct Release {
    archive: String,
    executable: String,
}

impl Release {
    pub fn for_this_machine() -> Result<Self> {
        let named = |platform: &str| format!("Godot_v{VERSION}_{platform}");
        let (platform, executable) = match (OS, ARCH) {
            ("linux", "x86_64") => ("linux.x86_64", named("linux.x86_64")),
            ("linux", "aarch64") => ("linux.arm64", named("linux.arm64")),
            ("windows", "x86_64") => ("win64.exe", named("win64_console.exe")),
            ("windows", "aarch64") => ("windows_arm64.exe", named("windows_arm64_console.exe")),
            ("macos", _) => ("macos.universal", "Godot.app/Contents/MacOS/Godot".into()),
            _ => bail!("there is no official build for {OS} on {ARCH}"),
        };
        Ok(Self { archive: named(platform) + ".zip", executable })
    }

    pub fn executable_in(&self, folder: &Path) -> PathBuf {
        folder.join(&self.executable)
    }

    pub fn fetch(&self, releases: &str, folder: &Path) -> Result<PathBuf> {
        eprintln!("Fetching Godot {VERSION} into {}", folder.display());
        let downloads = tempfile::tempdir()?;
        let download = |name: &str| {
            let path = downloads.path().join(name);
            // curl ships with Windows and macOS, shows progress, and knows the system's proxy.
            let flags = ["--fail", "--location", "--progress-bar", "--output"];
            process::run(
                Command::new("curl").args(flags).arg(&path).arg(format!("{releases}/{VERSION}/{name}")),
            )
            .map(|()| path)
        };
        let sums = std::fs::read_to_string(download("SHA512-SUMS.txt")?)?;
        let published = sums
            .lines()
            .find_map(|line| line.trim_end().strip_suffix(&self.archive)?.split_whitespace().next());
        let published =
            published.with_context(|| format!("no checksum is published for {}", self.archive))?;
        let archive = download(&self.archive)?;
        let actual = format!("{:x}", Sha512::digest(std::fs::read(&archive)?));
        ensure!(
            actual.eq_ignore_ascii_case(published),
            "{} does not match its published checksum",
            self.archive
        );
        files::empty_folder(folder)?;
        files::unzip(&archive, folder)?;
        Ok(self.executable_in(folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;

    /// Fetches from a server on loopback that answers a checksum list, then an archive.
    fn fetch_with(checksum: impl Fn(&[u8]) -> String, folder: &Path) -> Result<PathBuf> {
        let release = Release::for_this_machine().unwrap();
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(
            release.executable.as_str(),
            zip::write::SimpleFileOptions::default().unix_permissions(0o755),
        )
        .unwrap();
        zip.write_all(b"the engine").unwrap();
        let archive = zip.finish().unwrap().into_inner();
        let sums = format!("00  Godot_v{VERSION}_other.zip\n{}  {}\n", checksum(&archive), release.archive);
        let files = [("SHA512-SUMS.txt".to_string(), sums.into_bytes()), (release.archive.clone(), archive)];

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
        release.fetch(&address, folder)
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
