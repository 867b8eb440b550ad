//! The operands and modifiers of memory and texture instructions.

use std::fmt;

use super::operands::Bare;
use super::{Line, immediates};
use crate::isa::syntax::Encoding;
use crate::isa::tables::{Form, buffer_formats};
use crate::isa::{
    AtomicOp, CachePolicy, Dimension, Generation, Image, ImageKind, Instruction, Location, Memory, Op, Operand, Space,
    Type,
};

pub fn print(line: &mut Line, instruction: &Instruction) -> fmt::Result {
    let Some(memory) = instruction.memory() else { return line.operand(&instruction.dst) };
    match memory.space {
        _ if instruction.op == Op::s_prefetch => return print_prefetch(line, instruction, memory),
        _ if matches!(instruction.op, Op::global_inv | Op::global_wb | Op::global_wbinv) => Ok(()),
        Space::Scalar | Space::ScalarBuffer => print_scalar(line, instruction, memory),
        Space::Lds | Space::Gds => print_data_share(line, instruction, memory),
        Space::Flat | Space::Global | Space::Scratch => print_flat(line, instruction, memory),
        Space::Buffer => print_buffer(line, instruction, memory),
    }?;
    print_cache(line, instruction, memory.cache)
}

/// Two operands in consecutive registers as one; either may be absent.
fn joined(first: &Operand, second: &Operand) -> Operand {
    let location = if first.is_present() { first.location } else { second.location };
    Operand::new(location, Type::untyped(first.ty.dwords() + second.ty.dwords()))
}

/// The data of the encodings that have one field for both directions.
fn data(instruction: &Instruction) -> Operand {
    let [first, second, _] = &instruction.src;
    if first.is_present() { joined(first, second) } else { instruction.dst }
}

fn print_offset(line: &mut Line, name: &str, offset: i32) -> fmt::Result {
    line.modifier_if(offset != 0, format_args!("{name}:{offset}"))
}

pub fn print_cache(line: &mut Line, instruction: &Instruction, cache: CachePolicy) -> fmt::Result {
    let is_scalar =
        instruction.memory().is_some_and(|memory| matches!(memory.space, Space::Scalar | Space::ScalarBuffer));
    let names = match instruction.syntax.generation {
        Generation::Gfx12 => return print_scope(line, instruction.op, cache),
        // These keep the earlier names.
        _ if is_scalar => ["glc", "slc", "dlc"],
        Generation::Gfx90a => ["glc", "slc", "scc"],
        Generation::Gfx942 => ["sc0", "nt", "sc1"],
        _ => ["glc", "slc", "dlc"],
    };
    [cache.glc, cache.slc, cache.dlc].into_iter().zip(names).try_for_each(|(set, name)| line.modifier_if(set, name))
}

fn print_scope(line: &mut Line, op: Op, CachePolicy { scope, hint, .. }: CachePolicy) -> fmt::Result {
    let kind = match op {
        Op::atomic { .. } | Op::image { kind: ImageKind::Atomic(..), .. } => "ATOMIC",
        Op::store { .. } | Op::store_addtid | Op::store_format { .. } | Op::image { kind: ImageKind::Store, .. } => {
            "STORE"
        }
        _ => "LOAD",
    };
    match (kind, usize::from(hint)) {
        (_, 0) => Ok(()),
        ("ATOMIC", 4..) if scope < CachePolicy::DEVICE_SCOPE => line.modifier(format_args!("th:TH_ATOMIC_{hint:#x}")),
        ("ATOMIC", hint) => {
            let names = ["", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "CASCADE_RT", "CASCADE_NT", "CASCADE_NT"];
            line.modifier(format_args!("th:TH_ATOMIC_{}", names[hint]))
        }
        ("LOAD", 7) => line.modifier("th:0x7"),
        (_, 3) if scope == CachePolicy::SYSTEM_SCOPE => line.modifier(format_args!("th:TH_{kind}_BYPASS")),
        ("LOAD", 3) => line.modifier("th:TH_LOAD_LU"),
        (_, hint) => {
            let names = ["", "NT", "HT", "RT_WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"];
            line.modifier(format_args!("th:TH_{kind}_{}", names[hint]))
        }
    }?;
    line.modifier_if(scope != 0, format_args!("scope:SCOPE_{}", ["CU", "SE", "DEV", "SYS"][usize::from(scope)]))
}

fn signed_hex(offset: i32) -> String {
    format!("{}{:#x}", if offset < 0 { "-" } else { "" }, offset.unsigned_abs())
}

fn print_prefetch(line: &mut Line, instruction: &Instruction, memory: &Memory) -> fmt::Result {
    line.operand(&memory.sbase)?;
    line.item(signed_hex(memory.offset))?;
    if memory.soffset.is_present() { line.operand(&memory.soffset) } else { line.item("null") }?;
    line.operand(&instruction.src[0])
}

fn print_scalar(line: &mut Line, instruction: &Instruction, memory: &Memory) -> fmt::Result {
    line.operand(&data(instruction))?;
    line.operand(&memory.sbase)?;
    line.operand(&memory.soffset)?;
    let (offset, generation) = (signed_hex(memory.offset), instruction.syntax.generation);
    match (memory.soffset.is_present(), memory.offset) {
        (true, 0) if instruction.syntax.encoding != Encoding::BothOffsets => Ok(()),
        (true, _) => line.modifier(format_args!("offset:{offset}")),
        (false, 0) if !generation.is_gfx9() && !generation.is_gfx12() => line.item("null"),
        (false, _) => line.item(offset),
    }
}

fn print_data_share(line: &mut Line, instruction: &Instruction, memory: &Memory) -> fmt::Result {
    let [mut first, mut second, _] = instruction.src;
    let compares = matches!(instruction.op, Op::atomic { op: AtomicOp::CompareSwap, .. });
    if compares && !instruction.syntax.generation.is_gfx11_or_later() {
        std::mem::swap(&mut first, &mut second);
    }
    [instruction.dst, memory.vaddr, first, second].iter().try_for_each(|operand| line.operand(operand))?;
    match instruction.op {
        Op::load_pair { bytes } | Op::store_pair { bytes } | Op::swap_pair { bytes } => {
            let scale = i32::from(bytes) * if instruction.syntax.row.form == Form::Stride64 { 64 } else { 1 };
            print_offset(line, "offset0", memory.offset / scale)?;
            print_offset(line, "offset1", memory.offset1 / scale)
        }
        Op::ds_swizzle_b32 if memory.offset != 0 => {
            line.modifier(format_args!("offset:{}", immediates::swizzle(memory.offset as u16)))
        }
        _ => print_offset(line, "offset", memory.offset),
    }?;
    line.modifier_if(memory.space == Space::Gds, "gds")
}

fn print_flat(line: &mut Line, instruction: &Instruction, memory: &Memory) -> fmt::Result {
    line.operand(&instruction.dst)?;
    if !matches!(instruction.op, Op::load_addtid | Op::store_addtid) {
        line.item(Bare(&memory.vaddr))?;
    }
    line.operand(&joined(&instruction.src[0], &instruction.src[1]))?;
    if memory.space != Space::Flat {
        line.item(Bare(&memory.sbase))?;
    }
    print_offset(line, "offset", memory.offset)
}

fn print_buffer(line: &mut Line, instruction: &Instruction, memory: &Memory) -> fmt::Result {
    const DEFAULT_FORMAT: u8 = 1;
    line.operand(&data(instruction))?;
    line.item(Bare(&joined(&memory.vindex, &memory.vaddr)))?;
    line.operand(&memory.sbase)?;
    line.operand(&memory.soffset)?;
    if let Some(format) = memory.format.filter(|&format| format != DEFAULT_FORMAT) {
        let gfx11 = instruction.syntax.generation.is_gfx11_or_later();
        match if gfx11 { buffer_formats::GFX11 } else { buffer_formats::GFX10 }.get(usize::from(format)) {
            Some(name) => line.modifier(format_args!("format:[BUF_FMT_{name}]")),
            None => line.modifier(format_args!("format:{format}")),
        }?;
    }
    line.modifier_if(memory.vindex.is_present(), "idxen")?;
    line.modifier_if(memory.vaddr.is_present(), "offen")?;
    print_offset(line, "offset", memory.offset)
}

pub fn print_image(line: &mut Line, instruction: &Instruction, image: &Image, listed: u8) -> fmt::Result {
    line.operand(&data(instruction))?;
    let addresses: Vec<String> = (1..=listed)
        .zip(image.addresses)
        .map(|(position, register)| {
            let count = if position == listed { image.address_count - listed + 1 } else { 1 };
            Bare(&Operand::new(Location::Vgpr(register), Type::untyped(count))).to_string()
        })
        .collect();
    match addresses.as_slice() {
        [run] => line.item(run),
        list => line.item(format_args!("[{}]", list.join(", "))),
    }?;
    line.operand(&image.resource)?;
    line.operand(&image.sampler)?;
    line.modifier_if(image.dmask != 0, format_args!("dmask:{:#x}", image.dmask))?;
    let dimension = match image.dimension {
        Dimension::D1 => "1D",
        Dimension::D2 => "2D",
        Dimension::D3 => "3D",
        Dimension::Cube => "CUBE",
        Dimension::D1Array => "1D_ARRAY",
        Dimension::D2Array => "2D_ARRAY",
        Dimension::D2Msaa => "2D_MSAA",
        Dimension::D2MsaaArray => "2D_MSAA_ARRAY",
    };
    let gfx9 = instruction.syntax.generation.is_gfx9();
    line.modifier_if(!gfx9, format_args!("dim:SQ_RSRC_IMG_{dimension}"))?;
    line.modifier_if(image.unorm, "unorm")?;
    print_cache(line, instruction, image.cache)?;
    let layered = gfx9 && image.dimension == Dimension::D1Array;
    [
        (image.r128, "r128"),
        (image.a16, "a16"),
        (image.tfe, "tfe"),
        (image.lwe, "lwe"),
        (layered, "da"),
        (image.d16, "d16"),
    ]
    .into_iter()
    .try_for_each(|(set, name)| line.modifier_if(set, name))
}
