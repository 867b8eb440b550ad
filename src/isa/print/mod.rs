//! The disassembler. Its text is llvm-objdump's, so that the two can be compared, and it is made from the decoded
//! fields alone, so that the comparison checks them.

mod immediates;
mod memory;
mod operands;
mod scalar;
mod vector;

use std::fmt::{self, Display, Formatter};

use super::syntax::Encoding;
use super::{Detail, Instruction, Operand, Space};

impl Instruction {
    /// The mnemonic in this generation's spelling, without a suffix for the encoding.
    pub fn mnemonic(&self) -> String {
        let prefix = match self.memory().map(|memory| memory.space) {
            Some(Space::Flat) => "flat_",
            Some(Space::Global) => "global_",
            Some(Space::Scratch) => "scratch_",
            _ => "",
        };
        [prefix, self.syntax.row.name(self.syntax.generation)].concat()
    }
}

impl Display for Instruction {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.mnemonic())?;
        let mut line = Line { out, has_operand: false };
        match (self.syntax.encoding, &self.detail) {
            (Encoding::Scalar, _) => scalar::print(&mut line, self),
            (Encoding::Image { listed }, Detail::Image(image)) => memory::print_image(&mut line, self, image, listed),
            (Encoding::Memory | Encoding::BothOffsets, _) => memory::print(&mut line, self),
            (Encoding::CacheControl(cache), _) => memory::print_cache(&mut line, self, cache),
            _ => vector::print(&mut line, self),
        }
    }
}

/// What follows a mnemonic: operands with commas between them, then modifiers with spaces.
struct Line<'a, 'b> {
    out: &'a mut Formatter<'b>,
    has_operand: bool,
}

impl Line<'_, '_> {
    fn item(&mut self, item: impl Display) -> fmt::Result {
        let separator = if std::mem::replace(&mut self.has_operand, true) { ", " } else { " " };
        write!(self.out, "{separator}{item}")
    }

    /// Writes the operand, without modifiers, if it is present.
    fn operand(&mut self, operand: &Operand) -> fmt::Result {
        if operand.is_present() { self.item(operands::Bare(operand)) } else { Ok(()) }
    }

    fn modifier(&mut self, text: impl Display) -> fmt::Result {
        write!(self.out, " {text}")
    }

    fn modifier_if(&mut self, condition: bool, text: impl Display) -> fmt::Result {
        if condition { self.modifier(text) } else { Ok(()) }
    }

    /// Writes `name:[a,b,...]`.
    fn list(&mut self, name: &str, values: impl IntoIterator<Item = impl Into<u32>>) -> fmt::Result {
        write!(self.out, " {name}:[")?;
        for (index, value) in values.into_iter().enumerate() {
            write!(self.out, "{}{}", if index == 0 { "" } else { "," }, value.into())?;
        }
        self.out.write_str("]")
    }
}
