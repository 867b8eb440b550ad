//! The text form, for dumps and tests.
//!
//! ```text
//! wave_size 32
//! block0:
//!   %0 = compare.lt_u bool input.lane:b32, 0x4:b32
//!   store.shared:4:align4 void 0x0:b32, word.32:b32 if %0
//!   jump block1
//! block1: from block0
//!   return
//! ```

use std::fmt;

use rustc_hash::FxHashMap;

use super::{Block, BlockData, Exit, Function, Inst, Op, Type, Value};

impl fmt::Display for Function {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Numbered in order of appearance, so that the text does not show how the function came about.
        let results = self.placed().filter(|&value| self[value].ty != Type::Void);
        let numbers: FxHashMap<Value, usize> = results.enumerate().map(|(number, value)| (value, number)).collect();
        let name = |value: Value| match (self[value].op, numbers.get(&value)) {
            (_, Some(number)) => format!("%{number}"),
            (Op::Const(bits), _) => format!("{bits:#x}:{}", self[value].ty),
            (op, _) => format!("{op}:{}", self[value].ty),
        };

        writeln!(out, "wave_size {}\nwaves {}", self.wave_size, self.waves)?;
        let optional = [
            ("shared_bytes", self.shared_bytes),
            ("scratch_bytes", self.scratch_bytes),
            ("flushes_f32", self.flushes_f32.into()),
        ];
        for (key, number) in optional.into_iter().filter(|&(_, number)| number != 0) {
            writeln!(out, "{key} {number}")?;
        }
        if !self.vars.is_empty() {
            writeln!(out, "vars {}", list(&self.vars))?;
        }
        for table in &self.tables {
            writeln!(out, "table {}", list(table))?;
        }
        for block in self.block_ids() {
            let BlockData { insts, exit, preds } = &self[block];
            match preds.is_empty() {
                true if block != Block::ENTRY && insts.is_empty() && *exit == Exit::Return => continue,
                true => writeln!(out, "{block}:")?,
                false => writeln!(out, "{block}: from {}", list(preds))?,
            }
            for &value in insts {
                let inst = &self[value];
                let result = if inst.ty == Type::Void { String::new() } else { format!("{} = ", name(value)) };
                let line =
                    format!("  {result}{} {} {}", inst.op, inst.ty, list(inst.args.iter().map(|&arg| name(arg))));
                let guard = inst.guard.map(|guard| format!(" if {}", name(guard))).unwrap_or_default();
                let origin = if inst.origin == 0 { String::new() } else { format!(" ; at {:#x}", inst.origin) };
                writeln!(out, "{}{guard}{origin}", line.trim_end())?;
            }
            match *exit {
                Exit::Jump(to) => writeln!(out, "  jump {to}")?,
                Exit::Branch(condition, yes, no) => writeln!(out, "  branch {}, {yes}, {no}", name(condition))?,
                Exit::Return => writeln!(out, "  return")?,
            }
        }
        Ok(())
    }
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Reads the text form. Value names are free, and `;` starts a comment.
pub fn parse(text: &str) -> Result<Function, String> {
    let mut parser = Parser { function: Function::new(32), names: FxHashMap::default(), block: Block::ENTRY };
    for (number, line) in text.lines().enumerate() {
        let code = line.split(';').next().unwrap_or_default();
        let words: Vec<&str> = code.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        parser.line(&words).ok_or_else(|| format!("line {}: cannot read `{}`", number + 1, line.trim()))?;
    }
    Ok(parser.function)
}

struct Parser<'a> {
    function: Function,
    names: FxHashMap<&'a str, Value>,
    block: Block,
}

fn parse_all<T: std::str::FromStr>(words: &[&str]) -> Option<Vec<T>> {
    words.iter().map(|word| word.parse().ok()).collect()
}

impl<'a> Parser<'a> {
    fn line(&mut self, words: &[&'a str]) -> Option<()> {
        match *words {
            [] => {}
            ["wave_size", number] => self.function.wave_size = number.parse().ok()?,
            ["waves", number] => self.function.waves = number.parse().ok()?,
            ["shared_bytes", number] => self.function.shared_bytes = number.parse().ok()?,
            ["scratch_bytes", number] => self.function.scratch_bytes = number.parse().ok()?,
            ["flushes_f32", number] => self.function.flushes_f32 = number != "0",
            ["vars", ref types @ ..] => self.function.vars = parse_all(types)?,
            ["table", ref entries @ ..] => self.function.tables.push(parse_all(entries)?),
            ["return"] => {}
            ["jump", to] => self.function[self.block].exit = Exit::Jump(self.block(to)?),
            ["branch", condition, yes, no] => {
                self.function[self.block].exit = Exit::Branch(self.value(condition)?, self.block(yes)?, self.block(no)?)
            }
            [label] => self.block = self.block(label.strip_suffix(':')?)?,
            [label, "from", ref preds @ ..] => {
                self.block = self.block(label.strip_suffix(':')?)?;
                self.function[self.block].preds = preds.iter().map(|pred| self.block(pred)).collect::<Option<_>>()?;
            }
            [name, "=", ref rest @ ..] => {
                let value = self.value(name.starts_with('%').then_some(name)?)?;
                self.function[value] = self.inst(rest)?;
                self.function[self.block].insts.push(value);
            }
            _ => {
                let inst = self.inst(words)?;
                let value = self.function.add_inst(inst);
                self.function[self.block].insts.push(value);
            }
        }
        Some(())
    }

    fn inst(&mut self, words: &[&'a str]) -> Option<Inst> {
        let (words, guard) = match *words {
            [ref rest @ .., "if", guard] => (rest, Some(self.value(guard)?)),
            _ => (words, None),
        };
        let [op, ty, args @ ..] = words else { return None };
        let args = args.iter().map(|arg| self.value(arg)).collect::<Option<_>>()?;
        Some(Inst { op: op.parse().ok()?, ty: ty.parse().ok()?, args, guard, origin: 0 })
    }

    fn block(&mut self, word: &str) -> Option<Block> {
        let block: Block = word.parse().ok()?;
        while self.function.blocks.len() <= block.index() {
            self.function.add_block();
        }
        Some(block)
    }

    fn value(&mut self, word: &'a str) -> Option<Value> {
        if word.starts_with('%') {
            // A phi can name a value before its line. One that never gets a line fails verification.
            let unwritten = || self.function.add_inst(Inst::new(Op::Phi, Type::Void, &[]));
            return Some(*self.names.entry(word).or_insert_with(unwritten));
        }
        let (leaf, ty) = word.split_once(':')?;
        let op = match leaf.strip_prefix("0x") {
            Some(digits) => Op::Const(u64::from_str_radix(digits, 16).ok()?),
            None => leaf.parse().ok().filter(|op: &Op| op.is_leaf())?,
        };
        Some(self.function.leaf(op, ty.parse().ok()?))
    }
}
