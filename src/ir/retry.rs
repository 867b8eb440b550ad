//! Loops that a wave leaves when all its lanes have succeeded.

use super::{AtomicOp, Block, Builder, Emit, Exit, Op, Space, Type, Value};

/// An emitter that appends to a block, and can go on in another.
pub trait Retry: Emit {
    fn block(&mut self) -> &mut Block;

    /// `attempt` is given the lanes that are still trying, and what each last saw, which is 0 at first. It gives what they
    /// see now, and which of them must go on. The emitter is left after the loop, with what they saw last.
    fn retry(
        &mut self,
        guard: Option<Value>,
        ty: Type,
        attempt: impl FnOnce(&mut Self, Value, Value) -> (Value, Value),
    ) -> Value {
        let (seen, waiting) = (self.function().add_var(ty), self.function().add_var(Type::Bool));
        nest!(self, set(seen, constant(ty, 0)));
        let guard = guard.unwrap_or_else(|| self.bool(true));
        self.set(waiting, guard);
        let (body, after) = (self.function().add_block(), self.function().add_block());
        let before = std::mem::replace(self.block(), body);
        self.function().move_exit(before, after);
        self.function().set_exit(before, Exit::Jump(body));
        let (last, trying) = (self.get(seen), self.get(waiting));
        let (now, failed) = attempt(self, trying, last);
        self.set(seen, now);
        self.set(waiting, failed);
        let again = self.any(failed);
        self.function().set_exit(body, Exit::Branch(again, body, after));
        *self.block() = after;
        now
    }

    /// Stores `update` of the old value by compare-and-swap, and gives the old value.
    fn update_by_swapping(
        &mut self,
        (space, address): (Space, Value),
        guard: Option<Value>,
        ty: Type,
        update: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        self.retry(guard, ty, |b, trying, expected| {
            let args = [address, update(b, expected), expected];
            let seen = b.guarded(trying, |b| b.emit(Op::Atomic(AtomicOp::CompareSwap, space), ty, &args));
            let old = b.select(trying, seen, expected);
            (old, b.ne(old, expected))
        })
    }
}

impl Retry for Builder<'_> {
    fn block(&mut self) -> &mut Block {
        &mut self.block
    }
}
