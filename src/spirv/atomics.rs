//! Atomic updates: one instruction where Vulkan has it, else a compare-and-swap loop.

use spirv::{Capability, Decoration, GLOp, Op as S};

use super::Error;
use super::memory::Element;
use super::module::Id;
use super::writer::Writer;
use crate::ir::{AtomicOp, Inst, Scope, Space, Type};

fn native(op: AtomicOp) -> Option<S> {
    Some(match op {
        AtomicOp::Swap => S::AtomicExchange,
        AtomicOp::Add => S::AtomicIAdd,
        AtomicOp::Sub => S::AtomicISub,
        AtomicOp::MinS => S::AtomicSMin,
        AtomicOp::MinU => S::AtomicUMin,
        AtomicOp::MaxS => S::AtomicSMax,
        AtomicOp::MaxU => S::AtomicUMax,
        AtomicOp::And => S::AtomicAnd,
        AtomicOp::Or => S::AtomicOr,
        AtomicOp::Xor => S::AtomicXor,
        _ => return None,
    })
}

impl Writer<'_> {
    pub fn atomic(&mut self, op: AtomicOp, space: Space, inst: &Inst, slot: usize) -> Result<Id, Error> {
        let features = self.features;
        let (scope, has_wide, has_floats) = match space {
            Space::Global | Space::Constant => (Scope::Device, features.buffer_int64_atomics, true),
            Space::Shared => {
                let views = features.explicit_shared_layout;
                (Scope::Group, features.shared_int64_atomics && views, views)
            }
            Space::Scratch | Space::Flat => return Err(Error::NotLowered(inst.op)),
        };
        if inst.ty == Type::B64 {
            has_wide.then_some(()).ok_or(Error::Lacks("64-bit atomics"))?;
            self.out.require(Capability::Int64Atomics);
        }
        let (ty, bytes) = (self.bits_type(inst.ty), inst.ty.bits() / 8);
        let (scope, relaxed) = (self.scope_id(scope), self.out.u32(0));

        if op == AtomicOp::FAdd && bytes == 4 && features.float32_atomic_add && has_floats {
            self.out.extension("SPV_EXT_shader_atomic_float_add");
            self.out.require(Capability::AtomicFloat32AddEXT);
            let (float, addend) = (self.out.float(32), self.float(inst.args[1], slot));
            let pointer = self.pointer(space, inst.args[0], 0, Element { ty: float, bytes, coherent: false }, slot);
            let old = self.out.op(S::AtomicFAddEXT, float, &[pointer, scope, relaxed, addend]);
            return Ok(self.out.op(S::Bitcast, ty, &[old]));
        }
        let args: Vec<Id> = inst.args[1..].iter().map(|&arg| self.bits(arg, slot)).collect();
        let pointer = self.pointer(space, inst.args[0], 0, Element { ty, bytes, coherent: false }, slot);
        if let Some(op) = native(op) {
            return Ok(self.out.op(op, ty, &[pointer, scope, relaxed, args[0]]));
        }
        if op == AtomicOp::CompareSwap {
            return Ok(self.out.op(
                S::AtomicCompareExchange,
                ty,
                &[pointer, scope, relaxed, relaxed, args[0], args[1]],
            ));
        }

        let first = self.out.op(S::AtomicLoad, ty, &[pointer, scope, relaxed]);
        let [top, done, seen] = [(); 3].map(|()| self.out.id());
        let before = self.out.close(S::Branch, &[top]).unwrap_or(top);
        self.out.open(top);
        let old = self.out.op(S::Phi, ty, &[first, before, seen, top]);
        let new = self.updated(op, inst.ty, old, &args);
        self.out.op_as(seen, S::AtomicCompareExchange, ty, &[pointer, scope, relaxed, relaxed, new, old]);
        let swapped = self.out.test(S::IEqual, &[seen, old]);
        self.out.act(S::LoopMerge, &[done, top, 0]);
        self.out.close(S::BranchConditional, &[swapped, done, top]);
        self.out.open(done);
        Ok(seen)
    }

    /// The value that an update with no instruction of its own writes.
    fn updated(&mut self, op: AtomicOp, width: Type, old: Id, args: &[Id]) -> Id {
        let ty = self.bits_type(width);
        let out = &mut self.out;
        let (zero, one, x) = (out.number(ty, width.bits(), 0), out.number(ty, width.bits(), 1), args[0]);
        match op {
            AtomicOp::Increment => {
                let (wraps, next) = (out.test(S::UGreaterThanEqual, &[old, x]), out.op(S::IAdd, ty, &[old, one]));
                out.op(S::Select, ty, &[wraps, zero, next])
            }
            AtomicOp::Decrement => {
                // 0 wraps to the largest value, so one minimum covers both cases.
                let previous = out.op(S::ISub, ty, &[old, one]);
                out.glsl(GLOp::UMin, ty, &[previous, x])
            }
            AtomicOp::SubClamp => {
                let larger = out.glsl(GLOp::UMax, ty, &[old, x]);
                out.op(S::ISub, ty, &[larger, x])
            }
            AtomicOp::Insert => {
                let others = out.op(S::Not, ty, &[x]);
                let kept = out.op(S::BitwiseAnd, ty, &[old, others]);
                out.op(S::BitwiseOr, ty, &[kept, args[1]])
            }
            _ => {
                let float = out.float(width.bits());
                let both = [old, x].map(|bits| out.op(S::Bitcast, float, &[bits]));
                let result = match op {
                    AtomicOp::FMin => out.glsl(GLOp::NMin, float, &both),
                    AtomicOp::FMax => out.glsl(GLOp::NMax, float, &both),
                    _ => out.op(S::FAdd, float, &both),
                };
                out.decorate(result, Decoration::NoContraction, &[]);
                out.op(S::Bitcast, ty, &[result])
            }
        }
    }
}
