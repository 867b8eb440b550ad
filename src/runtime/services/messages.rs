//! Joins the hostcalls of one `printf` into a message, and prints it.
//!
//! A call brings a descriptor and up to seven words. The answer is the next call's descriptor, or what `printf` returns.

use rustc_hash::FxHashMap;

use super::format::{Arguments, format};
use super::output;
use crate::util::os_stdio::StandardStream;

// The fields of a descriptor.
const BEGINS: u64 = 1;
const ENDS: u64 = 2;
const LENGTH_SHIFT: u32 = 5;
const ID_SHIFT: u32 = 8;

/// The bytes of each unfinished message.
#[derive(Default)]
pub struct Messages {
    open: FxHashMap<u64, Vec<u8>>,
    last_id: u64,
}

impl Messages {
    /// Gives `None` for a call that fits no message.
    pub fn receive(&mut self, [descriptor, words @ ..]: [u64; 8]) -> Option<u64> {
        let mut id = descriptor >> ID_SHIFT;
        if descriptor & BEGINS != 0 {
            self.last_id += 1;
            id = self.last_id;
            self.open.insert(id, Vec::new());
        }
        let words = &words[..(descriptor >> LENGTH_SHIFT & 7) as usize];
        self.open.get_mut(&id)?.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        if descriptor & ENDS == 0 { Some(id << ID_SHIFT) } else { print(&self.open.remove(&id)?) }
    }
}

/// A message is a word that chooses the stream, the format, and the arguments.
fn print(message: &[u8]) -> Option<u64> {
    let mut arguments = Arguments(message);
    let stream = *[StandardStream::Output, StandardStream::Error].get(arguments.word()? as usize)?;
    let text = format(arguments.text()?.to_bytes(), arguments);
    let length = text.len() as u64;
    output::add(stream, text);
    Some(length)
}
