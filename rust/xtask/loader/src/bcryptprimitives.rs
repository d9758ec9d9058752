//! Rust's standard library gets random numbers from `bcryptprimitives.dll`. Every Windows 10 has it,
//! but Wine 8.0 does not, so the tests bring this one. It is never shipped.
#![cfg(windows)]
#![expect(unsafe_code, reason = "it stands in for a system library")]

#[link(name = "advapi32")]
unsafe extern "system" {
    #[link_name = "SystemFunction036"]
    fn RtlGenRandom(buffer: *mut u8, length: u32) -> u8;
}

#[unsafe(no_mangle)]
unsafe extern "system" fn ProcessPrng(buffer: *mut u8, length: usize) -> i32 {
    // SAFETY: the caller provides `length` bytes.
    u32::try_from(length).map_or(0, |length| unsafe { RtlGenRandom(buffer, length) }.into())
}

// The linker will not export a name unasked that the standard library also imports.
std::arch::global_asm!(".section .drectve", ".ascii \" -export:ProcessPrng\"", ".text");
