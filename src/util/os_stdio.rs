//! The C library's standard streams and its formatting, so that a kernel's output is like the program's own.

use std::ffi::{CStr, c_char, c_int};

unsafe extern "C" {
    #[cfg(unix)]
    static mut stdout: *mut libc::FILE;
    #[cfg(unix)]
    static mut stderr: *mut libc::FILE;
    #[cfg(windows)]
    fn __acrt_iob_func(index: u32) -> *mut libc::FILE;
    /// MinGW's own follows C99, and that of msvcrt.dll does not.
    #[cfg_attr(all(windows, target_env = "gnu"), link_name = "__mingw_snprintf")]
    fn snprintf(to: *mut c_char, room: usize, format: *const c_char, ...) -> c_int;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandardStream {
    Output,
    Error,
}

/// Writes after all that the program has printed, and flushes. As with `printf`, a failure stays in the stream.
pub fn write(stream: StandardStream, bytes: &[u8]) {
    // SAFETY: the standard streams lock themselves, and `bytes` is readable.
    unsafe {
        #[cfg(windows)]
        let (stdout, stderr) = (__acrt_iob_func(1), __acrt_iob_func(2));
        let file = if stream == StandardStream::Output { stdout } else { stderr };
        libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), file);
        libc::fflush(file);
    }
}

/// A value, with the letter of the conversion that prints it.
#[derive(Clone, Copy)]
pub enum Conversion<'a> {
    Integer(u8, u64),
    Float(u8, f64),
    Character(u8),
    Pointer(u64),
    Text(&'a CStr),
}

/// The flags that may follow a `%`.
pub const FLAGS: &[u8] = b"-+ #0'";

/// Appends what `printf` makes of one conversion. A negative precision is none. Gives `None` if that fails.
pub fn format(out: &mut Vec<u8>, flags: &[u8], width: c_int, precision: c_int, value: Conversion) -> Option<()> {
    let ending = match value {
        Conversion::Integer(letter, _) if b"diouxX".contains(&letter) => &[b'l', b'l', letter][..],
        Conversion::Float(letter, _) if b"aAeEfFgG".contains(&letter) => &[letter],
        Conversion::Character(_) => b"c",
        Conversion::Pointer(_) => b"p",
        Conversion::Text(_) => b"s",
        _ => return None,
    };
    let flags: Vec<u8> = FLAGS.iter().copied().filter(|flag| flags.contains(flag)).collect();
    let specification = [b"%", &flags[..], b"*.*", ending, b"\0"].concat();
    let print = |place: &mut [u8]| {
        let (to, room, format) = (place.as_mut_ptr().cast::<c_char>(), place.len(), specification.as_ptr().cast());
        // SAFETY: the format is one conversion, which takes two integers and then a value of this type.
        let length = unsafe {
            match value {
                Conversion::Integer(_, bits) => snprintf(to, room, format, width, precision, bits),
                Conversion::Float(_, number) => snprintf(to, room, format, width, precision, number),
                Conversion::Character(byte) => snprintf(to, room, format, width, precision, c_int::from(byte)),
                Conversion::Pointer(bits) => snprintf(to, room, format, width, precision, bits as *const u8),
                Conversion::Text(text) => snprintf(to, room, format, width, precision, text.as_ptr()),
            }
        };
        usize::try_from(length).ok()
    };
    let (start, length) = (out.len(), print(&mut [])?);
    out.try_reserve(length + 1).ok()?;
    out.resize(start + length + 1, 0);
    print(&mut out[start..]);
    out.pop().map(drop)
}
