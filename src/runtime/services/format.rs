//! Formats one call of `printf`. Its arguments come as 8-byte words, and its strings in place, padded to whole words.

use std::ffi::CStr;

use crate::util::log;
use crate::util::os_stdio::{self, Conversion, FLAGS};

/// Widths, precisions and one call's text stop here. A few bytes of format could ask for gigabytes.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// The arguments that are not yet used. They come from a kernel, so nothing about them is trusted.
pub struct Arguments<'a>(pub &'a [u8]);

impl<'a> Arguments<'a> {
    pub fn word(&mut self) -> Option<u64> {
        let (word, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u64::from_le_bytes(*word))
    }

    pub fn text(&mut self) -> Option<&'a CStr> {
        let text = CStr::from_bytes_until_nul(self.0).ok()?;
        self.0 = self.0.get((text.count_bytes() + 1).next_multiple_of(8)..).unwrap_or_default();
        Some(text)
    }
}

/// The text, up to the first conversion that is malformed, has no argument or is past the limit.
pub fn format(mut format: &[u8], mut arguments: Arguments) -> Vec<u8> {
    let mut out = Vec::new();
    loop {
        out.extend(take_while(&mut format, |byte| byte != b'%'));
        if !take(&mut format, b'%') || convert(&mut out, &mut format, &mut arguments).is_none() {
            return out;
        }
    }
}

fn take_while<'a>(text: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let (taken, rest) = text.split_at(text.iter().position(|&byte| !wanted(byte)).unwrap_or(text.len()));
    *text = rest;
    taken
}

fn take(text: &mut &[u8], byte: u8) -> bool {
    text.strip_prefix(&[byte]).map(|rest| *text = rest).is_some()
}

/// A width or a precision.
fn number(format: &mut &[u8], arguments: &mut Arguments) -> Option<i32> {
    if take(format, b'*') {
        return Some(arguments.word()? as i32);
    }
    let digits = take_while(format, |byte| byte.is_ascii_digit());
    digits.iter().try_fold(0i32, |number, digit| number.checked_mul(10)?.checked_add((digit - b'0').into()))
}

/// Prints the conversion whose `%` has just been read.
fn convert(out: &mut Vec<u8>, format: &mut &[u8], arguments: &mut Arguments) -> Option<()> {
    if take(format, b'%') {
        out.push(b'%');
        return Some(());
    }
    let flags = take_while(format, |byte| FLAGS.contains(&byte));
    let width = number(format, arguments)?;
    let precision = if take(format, b'.') { number(format, arguments)? } else { -1 };
    if out.len() + width.unsigned_abs().max(precision.max(0) as u32) as usize > MAX_TEXT_BYTES {
        log::notice("a kernel's printf asks for more than 1 MiB of text in one call, so the rest of it is lost");
        return None;
    }
    let unused_bits = match take_while(format, |byte| b"hljztL".contains(&byte)) {
        b"hh" => 56,
        b"h" => 48,
        b"" => 32,
        _ => 0,
    };
    let letter = *format.split_off_first()?;
    let value = match letter {
        b'd' | b'i' => Conversion::Integer(letter, ((arguments.word()? << unused_bits) as i64 >> unused_bits) as u64),
        b'o' | b'u' | b'x' | b'X' => Conversion::Integer(letter, arguments.word()? << unused_bits >> unused_bits),
        b'c' => Conversion::Character(arguments.word()? as u8),
        b'p' => Conversion::Pointer(arguments.word()?),
        b's' => Conversion::Text(arguments.text()?),
        // The pointer is the device's, so AMD's runtime stores nothing either.
        b'n' => return arguments.word().map(drop),
        _ => Conversion::Float(letter, f64::from_bits(arguments.word()?)),
    };
    os_stdio::format(out, flags, width, precision, value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str, words: &[u64]) -> String {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        String::from_utf8(format(text.as_bytes(), Arguments(&bytes))).unwrap()
    }

    #[test]
    fn a_bad_call_ends_its_text() {
        assert_eq!(printed("a %d b %d c", &[1]), "a 1 b ");
        assert_eq!(printed("a %1$s b", &[1]), "a ");
        assert_eq!(printed("a %99999999999d b", &[1]), "a ");
        assert_eq!(printed("no end: %s.", &[u64::MAX]), "no end: ");
        assert_eq!(printed("100%", &[]), "100");
    }

    #[test]
    fn a_call_cannot_ask_for_gigabytes() {
        assert_eq!(printed("a %2000000000d b", &[1]), "a ");
        assert_eq!(printed("a %.*f b", &[2_000_000_000, 0]), "a ");
        assert_eq!(printed("a %*d b", &[i32::MIN as u64, 0]), "a ");
        assert_eq!(printed(&"%400000d".repeat(5), &[0; 5]).len(), 800_000);
    }

    #[test]
    fn a_count_is_skipped_and_a_length_is_applied() {
        assert_eq!(printed("%n%hhd %hu %d %ld", &[8, 0x1ff, 0x1_0002, 1 << 32, 1 << 32]), "-1 2 0 4294967296");
    }
}
