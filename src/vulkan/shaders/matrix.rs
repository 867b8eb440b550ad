//! The shader that shows where a driver keeps the elements of its cooperative matrices.

use spirv::{Capability, CooperativeMatrixOperands, MemoryAccess, Op};

use super::assembler::{Assembler, Id};
use crate::util::matrix::{BRAIN_CAPABILITIES, Factor};
use crate::vulkan::Adapter;

/// The room for each matrix.
pub const AREA_BYTES: usize = 1024;
/// A workgroup's areas: A, B and C element by element of each invocation, the three again row by row, D as the first
/// three are, and the number of elements that an invocation holds of each of A, B and C.
pub const AREAS: usize = 8;

/// Each workgroup is one subgroup. It reads its first three areas and writes the rest. The parameter is their address.
pub fn layouts(adapter: &Adapter, factor: Factor, [m, n, k]: [u32; 3]) -> Vec<u32> {
    let (mut a, lanes) = (Assembler::new(adapter), adapter.limits.subgroup_size);
    a.extend("SPV_KHR_cooperative_matrix", &[Capability::CooperativeMatrixKHR as u32]);
    a.require(&[Capability::VulkanMemoryModel, Capability::StorageBuffer16BitAccess].map(|each| each as u32));
    let byte = a.byte();
    let [narrow, wide] = match factor {
        Factor::F16 => {
            a.require(&[Capability::Float16 as u32]);
            [a.declare(Op::TypeFloat, &[16]), a.f32]
        }
        Factor::BF16 => {
            a.extend("SPV_KHR_bfloat16", &BRAIN_CAPABILITIES);
            [a.declare(Op::TypeFloat, &[16, 0]), a.f32]
        }
        Factor::I8 => [8, 32].map(|bits| a.declare(Op::TypeInt, &[bits, 1])),
        Factor::U8 => [byte, a.u32],
    };
    let [start, ..] = a.parameters();
    let (index, size) = (a.index(), a.constant(lanes));
    let [group, lane] = [Op::UDiv, Op::UMod].map(|op| a.value(op, a.u32, &[index, size]));
    let start = step(&mut a, start, group, (AREAS * AREA_BYTES) as u32);
    let one = a.constant(1);
    let area = |a: &mut Assembler, number: u32| step(a, start, one, number * AREA_BYTES as u32);
    let own = |a: &mut Assembler, number: u32, length: u32, bytes: u32| -> Vec<Id> {
        let area = area(a, number);
        let first = step(a, area, lane, length * bytes);
        (0..length).map(|at| step(a, first, one, at * bytes)).collect()
    };

    let made = [(0, narrow, m, k), (1, narrow, k, n), (2, wide, m, n)].map(|(role, element, rows, columns)| {
        let (length, bytes) = (rows * columns / lanes, factor.width(role as usize) / 8);
        let [scope, rows, columns, usage, by_rows] =
            [spirv::Scope::Subgroup as u32, rows, columns, role, 0].map(|number| a.constant(number));
        let kind = a.declare(Op::TypeCooperativeMatrixKHR, &[element, scope, rows, columns, usage]);
        let mut matrix = a.value(Op::Undef, kind, &[]);
        for (at, address) in (0..).zip(own(&mut a, role, length, bytes)) {
            let value = a.load(element, address, bytes);
            matrix = a.value(Op::CompositeInsert, kind, &[value, matrix, at]);
        }
        let address = area(&mut a, 3 + role);
        let pointer = a.array_pointer(element, bytes, address);
        a.emit(Op::CooperativeMatrixStoreKHR, &[pointer, matrix, by_rows, columns, MemoryAccess::ALIGNED.bits(), 16]);
        let (held, address) = (a.value(Op::CooperativeMatrixLengthKHR, a.u32, &[kind]), own(&mut a, 7, 3, 4));
        a.store(a.u32, address[role as usize], 4, held);
        (matrix, kind)
    });
    let signs = CooperativeMatrixOperands::all() - CooperativeMatrixOperands::SATURATING_ACCUMULATION_KHR;
    let signs = (factor == Factor::I8).then_some(signs.bits());
    let operands = [&made.map(|(matrix, _)| matrix), signs.as_slice()].concat();
    let product = a.value(Op::CooperativeMatrixMulAddKHR, made[2].1, &operands);
    for (at, address) in (0..).zip(own(&mut a, 6, m * n / lanes, 4)) {
        let value = a.value(Op::CompositeExtract, wide, &[product, at]);
        a.store(wide, address, 4, value);
    }
    a.finish(lanes)
}

/// `address + count * bytes`.
fn step(a: &mut Assembler, address: Id, count: Id, bytes: u32) -> Id {
    let bytes = a.constant(bytes);
    let offset = a.value(Op::IMul, a.u32, &[count, bytes]);
    let offset = a.value(Op::UConvert, a.u64, &[offset]);
    a.value(Op::IAdd, a.u64, &[address, offset])
}
