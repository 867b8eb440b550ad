#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hipvk_fuzz::archive(bytes));
