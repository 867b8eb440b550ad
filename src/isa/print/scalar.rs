//! The operands of scalar ALU and program control instructions.

use std::fmt;

use super::{Line, immediates};
use crate::isa::tables::Form;
use crate::isa::{Detail, Generation, Instruction, Op, Wait};

pub fn print(line: &mut Line, instruction: &Instruction) -> fmt::Result {
    let row = instruction.syntax.row;
    let generation = instruction.syntax.generation;
    let sources = &instruction.src[..row.source_count()];
    let immediate = sources.last().and_then(|source| source.constant()).unwrap_or(0) as u16;
    line.operand(&instruction.dst)?;
    match (row.form, &instruction.detail) {
        (_, Detail::Target(target)) => line.item((target.wrapping_sub(instruction.next_address()) / 4) as u16),
        (Form::Wait, Detail::Wait(wait)) => print_wait(line, wait, generation),
        (Form::WaitFor(_), Detail::Wait(wait)) => {
            line.operand(&instruction.src[0])?;
            line.item(format_args!("{:#x}", wait.vm.or(wait.vs).or(wait.lgkm).or(wait.exp).unwrap_or(0)))
        }
        (_, &Detail::HardwareRegister { id, offset, width }) => {
            line.item(immediates::hardware_register(id, offset, width, generation))?;
            line.operand(&instruction.src[0])
        }
        (Form::Immediate | Form::Hex | Form::StoreCount(_), _) => {
            if matches!(instruction.op, Op::s_cmp { .. }) {
                line.operand(&instruction.src[0])?;
            }
            line.item(format_args!("{immediate:#x}"))
        }
        (Form::Optional, _) => line.modifier_if(immediate != 0, immediate),
        (Form::Message, _) => line.item(immediates::message(immediate, generation)),
        (Form::Dependencies, _) => line.item(immediates::dependencies(immediate, generation)),
        (Form::IndexMode, _) => {
            sources[..sources.len() - 1].iter().try_for_each(|source| line.operand(source))?;
            line.item(immediates::index_mode(immediate))
        }
        (Form::Delay, _) => line.item(immediates::delay(immediate)),
        _ => sources.iter().enumerate().try_for_each(|(index, source)| match (row.form, index, source.constant()) {
            (Form::Accumulate, _, _) if index + 1 == sources.len() => Ok(()),
            (Form::LiteralFactor, 1, Some(bits)) | (Form::LiteralAddend, 2, Some(bits)) => {
                line.item(format_args!("{bits:#x}"))
            }
            _ => line.operand(source),
        }),
    }
}

fn print_wait(line: &mut Line, wait: &Wait, generation: Generation) -> fmt::Result {
    if *wait == Wait::default() {
        return line
            .modifier(format_args!("vmcnt(63) expcnt(7) lgkmcnt({})", if generation.is_gfx9() { 15 } else { 63 }));
    }
    for (name, count) in [("vmcnt", wait.vm), ("expcnt", wait.exp), ("lgkmcnt", wait.lgkm)] {
        if let Some(count) = count {
            line.modifier(format_args!("{name}({count})"))?;
        }
    }
    Ok(())
}
