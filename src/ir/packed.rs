//! The packed form, for the disk cache. Unlike the text form it keeps the numbers of values, which passes order by.

use rustc_hash::FxHashMap;

use super::leaves::Leaves;
use super::{Block, BlockData, Exit, Function, Inst, Op, Type, Value};
use crate::util::packing::{Packer, Unpacker};

fn pack_values<'a>(out: &'a mut Packer, values: &[Value]) -> &'a mut Packer {
    out.list(values, |out, value| out.index(value.index()))
}

fn value(from: &mut Unpacker) -> Option<Value> {
    from.number().map(Value::new)
}

fn block(from: &mut Unpacker) -> Option<Block> {
    from.number().map(Block::new)
}

impl Function {
    pub fn pack(&self) -> Vec<u8> {
        // Every field is named, so that a new one cannot be left out.
        let Self {
            insts,
            leaves: _,
            history: _,
            blocks,
            vars,
            tables,
            wave_size,
            flushes_f32,
            waves,
            shared_bytes,
            scratch_bytes,
        } = self;
        let mut out = Packer::default();
        out.number(*wave_size).number(*flushes_f32).number(*waves).number(*shared_bytes).number(*scratch_bytes);
        out.list(vars, |out, ty| out.text(&ty.to_string())).list(tables, |out, table| out.words(table));

        // An operation and its type are spelled out where they first appear.
        let mut forms = FxHashMap::default();
        out.list(insts, |out, Inst { op, ty, args, guard, origin }| {
            let count = forms.len();
            let form = *forms.entry((*op, *ty)).or_insert(count);
            out.index(form);
            if form == count {
                out.text(&op.to_string()).text(&ty.to_string());
            }
            pack_values(out, args).index(guard.map_or(0, |guard| guard.index() + 1));
            if op.space().is_some() { out.number(*origin) } else { out }
        });
        out.list(blocks, |out, BlockData { insts, exit, preds }| {
            pack_values(out, insts).list(preds, |out, pred| out.index(pred.index()));
            match *exit {
                Exit::Return => out.index(0),
                Exit::Jump(to) => out.index(1).index(to.index()),
                Exit::Branch(condition, yes, no) => {
                    out.index(2).index(condition.index()).index(yes.index()).index(no.index())
                }
            }
        });
        out.0
    }

    /// Reads what [`Self::pack`] wrote in the same build.
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let from = &mut Unpacker(bytes);
        let (wave_size, flushes_f32) = (from.number()?, from.flag()?);
        let (waves, shared_bytes, scratch_bytes) = (from.number()?, from.number()?, from.number()?);
        let (vars, tables) = (from.list(|from| from.text()?.parse().ok())?, from.list(Unpacker::words)?);

        let mut forms: Vec<(Op, Type)> = Vec::new();
        let insts: Vec<Inst> = from.list(|from| {
            let form: usize = from.number()?;
            if form == forms.len() {
                forms.push((from.text()?.parse().ok()?, from.text()?.parse().ok()?));
            }
            let &(op, ty) = forms.get(form)?;
            Some(Inst {
                op,
                ty,
                args: from.list(value)?,
                guard: from.number::<usize>()?.checked_sub(1).map(Value::new),
                origin: if op.space().is_some() { from.number()? } else { 0 },
            })
        })?;
        let leaves = Leaves::among(&insts);
        let blocks = from.list(|from| {
            let (insts, preds) = (from.list(value)?, from.list(block)?);
            let exit = match from.number::<u8>()? {
                0 => Exit::Return,
                1 => Exit::Jump(block(from)?),
                _ => Exit::Branch(value(from)?, block(from)?, block(from)?),
            };
            Some(BlockData { insts, exit, preds })
        })?;
        let history = Default::default();
        Some(Self {
            insts,
            leaves,
            history,
            blocks,
            vars,
            tables,
            wave_size,
            flushes_f32,
            waves,
            shared_bytes,
            scratch_bytes,
        })
    }

    /// Whether the packed form holds all of this function.
    pub fn survives_packing(&self) -> bool {
        Self::unpack(&self.pack()).is_some_and(|copy| copy == *self)
    }
}
