//! Passes the values of phis through variables, which the driver turns back into SSA form.
//!
//! Only jumps run between an edge and the block that it leads to, so all blocks share the same few variables. With one for
//! each phi, a driver's work grows with phis times blocks, and NVIDIA's compiler gives up at some 3,000 phis.

use rustc_hash::FxHashMap;
use spirv::Op as S;

use super::module::Id;
use super::writer::Writer;
use crate::ir::{Block, Function, Op, Type, Value};

pub struct Phis {
    /// By value.
    places: Vec<Place>,
    /// By place and slot.
    variables: FxHashMap<(Place, usize), Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    /// The phi is the nth of its type in its block.
    Shared(Type, u32),
    /// The phi is one of its own arguments, and keeps its value on those edges with no store.
    Own(Value),
}

impl Phis {
    pub fn new(function: &Function) -> Self {
        let mut places: Vec<Place> = function.values().map(Place::Own).collect();
        let mut counts = FxHashMap::<Type, u32>::default();
        for block in function.block_ids() {
            counts.clear();
            for phi in function.phis(block).filter(|phi| !function[*phi].args.contains(phi)) {
                let count = counts.entry(function[phi].ty).or_default();
                places[phi.index()] = Place::Shared(function[phi].ty, *count);
                *count += 1;
            }
        }
        Self { places, variables: FxHashMap::default() }
    }
}

impl Writer<'_> {
    fn phi_variable(&mut self, phi: Value, slot: usize) -> Id {
        let (place, ty) = (self.phis.places[phi.index()], self.type_of(phi));
        *self.phis.variables.entry((place, slot)).or_insert_with(|| self.out.local(ty))
    }

    /// Gives the phis of `to` their values.
    pub fn edge(&mut self, from: Block, to: Block) {
        self.block = from;
        let function = self.function;
        let edge = function.edge_index(from, to);
        for phi in function.phis(to) {
            let arg = function[phi].args[edge];
            // The mask passes count on an undefined `bool` being false.
            if arg == phi || function[arg].op == Op::Undef && function[arg].ty != Type::Bool {
                continue;
            }
            for slot in self.slots_of(phi) {
                let (variable, value) = (self.phi_variable(phi, slot), self.bits(arg, slot));
                self.out.act(S::Store, &[variable, value]);
            }
        }
    }

    pub fn take_phi(&mut self, phi: Value, slot: usize) -> Id {
        let (ty, variable) = (self.type_of(phi), self.phi_variable(phi, slot));
        let value = self.out.op(S::Load, ty, &[variable]);
        // The driver would else keep the value alive along the ways to the next phi that store nothing.
        if self.phis.places[phi.index()] != Place::Own(phi) {
            let nothing = self.out.constant(S::Undef, ty, &[]);
            self.out.act(S::Store, &[variable, nothing]);
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::ir::{Features, parse};

    /// How many variables the shader of a row of diamonds has.
    fn variables(diamonds: u32) -> usize {
        let mut text = String::from("block0:\n%v0 = add b32 word.0:b32, 0x1:b32\n");
        for n in 0..diamonds {
            let (top, side, end, next) = (2 * n, 2 * n + 1, 2 * n + 2, n + 1);
            writeln!(text, "%c{n} = compare.eq bool %v{n}, word.1:b32\nbranch %c{n}, block{side}, block{end}").unwrap();
            writeln!(text, "block{side}: from block{top}\njump block{end}").unwrap();
            writeln!(text, "block{end}: from block{top}, block{side}\n%v{next} = phi b32 %v{n}, {n:#x}:b32").unwrap();
        }
        let spirv = crate::spirv::write(&parse(&(text + "return")).unwrap(), &Features::generic(32)).unwrap().spirv;
        let starts = std::iter::successors(Some(5), |&at| Some(at + (*spirv.get(at)? >> 16) as usize));
        starts.filter(|&at| spirv.get(at).is_some_and(|&word| word & 0xffff == S::Variable as u32)).count()
    }

    #[test]
    fn more_blocks_take_no_more_variables() {
        assert_eq!([0, 50].map(variables), [variables(1) - 1, variables(1)]);
    }
}
