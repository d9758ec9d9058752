//! Reads a library's headers, to find what would keep it from loading on a player's machine.

use super::inspect_web;
use crate::cross::GLIBC;
use crate::platform::{Arch, Os, Platform};
use anyhow::{Context, Result, ensure};
use object::read::macho::{FatArch, MachOFatFile32, MachOFile64};
use object::{Architecture, BinaryFormat, File, ImportFlags, NameOrOrdinal, Object, ObjectKind};
use object::{Endianness, ObjectSection, macho};
use sha2::{Digest, Sha256};

type SignatureCommand = macho::LinkeditDataCommand<Endianness>;

/// The parts of glibc, and the unwinder that glibc itself needs.
const LINUX_LIBRARIES: &str = "\
    libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1 libutil.so.1 libgcc_s.so.1
    ld-linux-x86-64.so.2 ld-linux-aarch64.so.1";
/// Windows 10, the oldest that Godot runs on, also has the `api-ms-win-` sets of its core and C runtime.
const WINDOWS_LIBRARIES: &str = "\
    advapi32.dll bcrypt.dll bcryptprimitives.dll kernel32.dll msvcrt.dll ntdll.dll ucrtbase.dll user32.dll
    userenv.dll ws2_32.dll";
const APPLE_LIBRARIES: &str =
    "/usr/lib/libSystem.B.dylib /usr/lib/libiconv.2.dylib /usr/lib/libcharset.1.dylib";
const ANDROID_LIBRARIES: &str = "libc.so libm.so libdl.so liblog.so";

/// Each one completes a sentence that starts with the library's name.
pub fn faults(library: &[u8], platform: Platform, entry_symbol: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for arch in platform.arch.parts() {
        let part = if platform.arch == Arch::Universal { slice(library, arch) } else { Ok(library) };
        match part.and_then(|part| faults_of_part(part, Platform { arch, ..platform }, entry_symbol)) {
            Ok(found) => faults.extend(found),
            Err(error) => {
                faults.push(format!("is no {} library for {}: {error}", platform.os.tag(), arch.tag()))
            }
        }
    }
    faults.dedup();
    faults
}

fn architecture(arch: Arch) -> Architecture {
    if arch == Arch::Arm64 { Architecture::Aarch64 } else { Architecture::X86_64 }
}

fn slice(universal: &[u8], arch: Arch) -> Result<&[u8]> {
    let slices = MachOFatFile32::parse(universal).context("it is not universal")?.arches();
    let slice = slices.iter().find(|slice| slice.architecture() == architecture(arch));
    Ok(slice.context("that part is missing")?.data(universal)?)
}

fn faults_of_part(data: &[u8], platform: Platform, entry_symbol: &str) -> Result<Vec<String>> {
    let (format, symbol) = match platform.os {
        Os::Web => return inspect_web::faults(data, entry_symbol),
        Os::Linux | Os::Android => (BinaryFormat::Elf, entry_symbol.into()),
        Os::Windows => (BinaryFormat::Pe, entry_symbol.into()),
        Os::Mac | Os::Ios => (BinaryFormat::MachO, format!("_{entry_symbol}")),
    };
    let file = File::parse(data)?;
    let found = (file.format(), file.architecture(), file.kind());
    ensure!(found == (format, architecture(platform.arch), ObjectKind::Dynamic), "it is {found:?}");

    let mut faults = Vec::new();
    let exports = file.exports()?.collect::<Result<Vec<_>, _>>()?;
    if !exports.iter().any(|export| export.name() == NameOrOrdinal::Name(symbol.as_bytes())) {
        faults.push(format!("does not export {entry_symbol}"));
    }
    for library in file.import_libraries()? {
        let name = String::from_utf8_lossy(library?.name());
        if !is_always_there(&name, platform.os) {
            faults.push(format!("imports {name}, which a player may not have"));
        }
    }
    if let Some(needed) = newest_glibc(&file)?.filter(|needed| needed[..] > GLIBC[..]) {
        let needed: Vec<_> = needed.iter().map(u32::to_string).collect();
        faults.push(format!("needs glibc {}, where Godot needs {}.{}", needed.join("."), GLIBC[0], GLIBC[1]));
    }
    // Xcode signs a library for iOS with its game.
    if let (File::MachO64(file), Os::Mac) = (&file, platform.os) {
        match signature_command(file)? {
            Some(command) => faults.extend(
                check_signature(file, command).err().map(|error| format!("has a broken signature: {error}")),
            ),
            None if platform.arch == Arch::Arm64 => {
                faults.push("is not signed, as Apple silicon demands".into())
            }
            None if !has_room_for_signature(file) => {
                faults.push("has no room in its header to be signed".into())
            }
            None => {}
        }
    }
    Ok(faults)
}

fn is_always_there(library: &str, os: Os) -> bool {
    let is_in = |list: &str| list.split_whitespace().any(|known| known.eq_ignore_ascii_case(library));
    match os {
        Os::Linux => is_in(LINUX_LIBRARIES),
        Os::Mac | Os::Ios => is_in(APPLE_LIBRARIES),
        Os::Android => is_in(ANDROID_LIBRARIES),
        Os::Web => false,
        Os::Windows => {
            is_in(WINDOWS_LIBRARIES)
                || ["api-ms-win-core-", "api-ms-win-crt-"].iter().any(|set| library.starts_with(set))
        }
    }
}

fn newest_glibc(file: &File) -> Result<Option<Vec<u32>>> {
    let mut newest = None;
    for import in file.imports()? {
        if let ImportFlags::Elf { version: Some(version), .. } = import?.flags() {
            let number = str::from_utf8(version)?.strip_prefix("GLIBC_");
            newest = newest.max(number.map(|number| number.split('.').flat_map(str::parse).collect()));
        }
    }
    Ok(newest)
}

fn signature_command<'a>(file: &MachOFile64<'a>) -> Result<Option<&'a SignatureCommand>> {
    let mut commands = file.macho_load_commands()?;
    let found = std::iter::from_fn(|| commands.next().ok()?)
        .find(|command| command.cmd() == macho::LC_CODE_SIGNATURE);
    Ok(found.map(|command| command.data()).transpose()?)
}

/// Without it, signing overwrites the start of the code.
fn has_room_for_signature(file: &MachOFile64) -> bool {
    let header = file.macho_header();
    let needed =
        size_of_val(header) + header.sizeofcmds.get(file.endian()) as usize + size_of::<SignatureCommand>();
    file.sections().filter_map(|section| section.file_range()).all(|(start, _)| start >= needed as u64)
}

/// macOS ends a process that loads a page which was changed after signing, as by stripping.
fn check_signature(file: &MachOFile64, command: &SignatureCommand) -> Result<()> {
    let data = file.data();
    let signature = command.code_signature(file.endian(), data)?;
    let mut blobs = signature.blobs();
    let directory = std::iter::from_fn(|| blobs.next().ok()?)
        .filter_map(|blob| blob.code_directory().ok()?)
        .find(|directory| directory.header().hash_type == macho::CS_HASHTYPE_SHA256)
        .context("it has no SHA-256 hashes")?;
    let code = data.get(..directory.code_limit() as usize).context("it is cut short")?;
    let page_size =
        1_usize.checked_shl(directory.header().page_size.into()).context("its pages are too large")?;
    for (index, page) in (0..).zip(code.chunks(page_size)) {
        ensure!(directory.code_hash(index)? == &Sha256::digest(page)[..], "it was changed after signing");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{files, process};

    /// A library for this system that exports `start`.
    fn library(flags: &[&str]) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let (source, output) = (folder.path().join("sample.rs"), folder.path().join("sample.library"));
        files::write(&source, "#[no_mangle] pub extern \"C\" fn start() { println!() }").unwrap();
        let mut rustc = process::in_workspace("rustc");
        process::run(rustc.arg("--crate-type=cdylib").args(flags).arg(source).arg("-o").arg(&output))
            .unwrap();
        std::fs::read(output).unwrap()
    }

    fn has(faults: Vec<String>, text: &str) -> bool {
        faults.iter().any(|fault| fault.contains(text))
    }

    #[test]
    fn a_library_must_be_for_its_platform_and_export_the_entry_symbol() {
        let (library, host) = (library(&[]), Platform::host().unwrap());
        for text in ["is no", "does not export", "sign"] {
            assert!(!has(faults(&library, host, "start"), text), "{text}");
        }
        assert!(has(faults(&library, host, "begin"), "does not export begin"));
        assert!(has(faults(&library[..200], host, "start"), "is no"));
        for other in Platform::SHIPPED.into_iter().filter(|platform| *platform != host) {
            assert!(has(faults(&library, other, "start"), "is no"), "{other:?}");
        }
    }

    #[test]
    fn a_library_must_not_import_one_that_only_developers_have() {
        assert!(has(faults(&library(&["-Cprefer-dynamic"]), Platform::host().unwrap(), "start"), "std-"));
        for runtime in ["VCRUNTIME140.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll"] {
            assert!(!is_always_there(runtime, Os::Windows), "{runtime}");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_newest_glibc_that_a_program_needs_is_found() {
        let program = std::env::current_exe().unwrap();
        let listed =
            process::output(std::process::Command::new("readelf").arg("--version-info").arg(&program));
        let listed = listed.unwrap();
        let versions = listed.split_whitespace().filter_map(|word| word.strip_prefix("GLIBC_2."));
        let minor = versions.filter_map(|minor| minor.parse().ok()).max().unwrap();
        let program = std::fs::read(program).unwrap();
        assert_eq!(newest_glibc(&File::parse(&program[..]).unwrap()).unwrap(), Some(vec![2, minor]));
        assert_eq!(has(faults(&program, Platform::host().unwrap(), "main"), "needs glibc"), minor > GLIBC[1]);
    }
}
