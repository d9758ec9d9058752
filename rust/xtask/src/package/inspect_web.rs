//! Finds what would keep a WebAssembly module from loading in Godot's template without threads.

use anyhow::{Result, ensure};
use wasmparser::{Parser, Payload, TypeRef};

/// Each one completes a sentence that starts with the library's name.
pub(super) fn faults(module: &[u8], entry_symbol: &str) -> Result<Vec<String>> {
    let (mut is_side_module, mut has_entry, mut faults) = (false, false, Vec::new());
    for section in Parser::new(0).parse_all(module) {
        match section? {
            Payload::CustomSection(section) => is_side_module |= section.name() == "dylink.0",
            Payload::ExportSection(exports) => {
                has_entry = exports.into_iter().flatten().any(|export| export.name == entry_symbol)
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    let need = match import.ty {
                        TypeRef::Memory(memory) if memory.shared => "threads",
                        TypeRef::Tag(_) => "exceptions",
                        _ if import.name.starts_with("invoke_") => "exceptions",
                        _ => continue,
                    };
                    faults.push(format!("needs {need}, which the template lacks"));
                }
            }
            _ => {}
        }
    }
    ensure!(is_side_module, "it is no side module of Emscripten");
    faults.extend((!has_entry).then(|| format!("does not export {entry_symbol}")));
    Ok(faults)
}

#[test]
fn a_module_must_be_a_side_module_with_the_entry_symbol_and_no_threads_or_exceptions() {
    let section = |id: u8, body: &[u8]| [&[id, body.len() as u8], body].concat();
    let (side, start) = (section(0, b"\x08dylink.0"), section(7, b"\x01\x05start\0\0"));
    let importing = |import: &[u8]| section(2, &[b"\x01\x03env\x01x", import].concat());
    let check = |sections: &[&[u8]]| faults(&[b"\0asm\x01\0\0\0", &sections.concat()[..]].concat(), "start");
    let (memory, shared_memory, tag) =
        (importing(&[2, 0, 1]), importing(&[2, 3, 1, 1]), importing(&[4, 0, 0]));
    assert!(check(&[&side, &memory, &start]).unwrap().is_empty());
    assert!(check(&[&memory, &start]).is_err());
    assert_eq!(check(&[&side, &memory]).unwrap(), ["does not export start"]);
    assert_eq!(check(&[&side, &shared_memory, &start]).unwrap(), ["needs threads, which the template lacks"]);
    assert_eq!(check(&[&side, &tag, &start]).unwrap(), ["needs exceptions, which the template lacks"]);
}
