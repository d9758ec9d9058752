//! `loader LIBRARY SYMBOL` succeeds if the system loads the library, runs its initialisers and finds
//! the symbol in it.
#![expect(unsafe_code, reason = "loading a library runs its code")]

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, symbol] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: loader LIBRARY SYMBOL".into());
    };
    // SAFETY: the library is our own, and the symbol is never called.
    unsafe {
        let library = libloading::Library::new(path)?;
        library.get::<unsafe extern "C" fn()>(symbol.as_bytes())?;
        Ok(library.close()?)
    }
}
