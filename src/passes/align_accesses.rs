//! Makes every load and store aligned. AMD's hardware takes any address, and Vulkan only aligned ones.
//!
//! An access stays whole where known bits prove its alignment, and otherwise where a test at run time finds it. The
//! other lanes take narrower accesses. Afterwards, scratch is accessed by single words alone, and so is other memory
//! below 4 bytes where the driver has no such narrow accesses.

use rustc_hash::FxHashSet;

use super::analysis::{AlignedWords, Bits, KnownBits, hostcall_addresses};
use super::edit::rewrite;
use crate::ir::{Access, AtomicOp, Builder, Cond, Emit, Features, Function, Op, Space, Type, Value};

/// `hostcall` is the word of the launch block that holds the address of the hostcall buffer, if the kernel has one.
pub fn align_accesses(function: &mut Function, aligned: &AlignedWords, hostcall: Option<u32>, features: &Features) {
    let in_buffer = hostcall.map(|word| hostcall_addresses(function, word)).unwrap_or_default();
    align(function, aligned, &in_buffer, features, |_| true);
}

pub fn align_scratch(function: &mut Function) {
    align(function, &[], &FxHashSet::default(), &Features::generic(32), |space| space == Space::Scratch);
}

fn align(
    function: &mut Function,
    aligned: &AlignedWords,
    in_hostcall_buffer: &FxHashSet<Value>,
    features: &Features,
    wanted: impl Fn(Space) -> bool,
) {
    let known = KnownBits::new(function, aligned);
    let mut pending = vec![false; function.value_count()];
    function.placed().for_each(|value| pending[value.index()] = function[value].op.space().is_some_and(&wanted));
    // Addresses are judged before any is replaced by a value that the analysis has not seen.
    let judge = |value: Value| {
        let (address, mut bits) = (function[value].args[0], known.of(function[value].args[0]));
        // Its fields are naturally aligned, and compilers inline dozens of accesses to them for each `printf`.
        if let (Op::Load(access) | Op::Store(access), true) =
            (function[value].op, in_hostcall_buffer.contains(&address))
        {
            bits.zeros |= u64::from(access.bytes.min(4) - 1) & !bits.ones;
        }
        bits
    };
    let facts: Vec<Option<Bits>> =
        function.values().map(|value| pending[value.index()].then(|| judge(value))).collect();
    rewrite(function, |b, value| {
        let (Op::Load(access) | Op::Store(access)) = b.function[value].op else { return None };
        let inst = b.function[value].clone();
        let bits = facts[value.index()]?;
        let guard = inst.guard.unwrap_or_else(|| b.bool(true));
        let words_only = match access.space {
            Space::Shared => !features.explicit_shared_layout,
            Space::Scratch => true,
            // A wider store that is not aligned needs bytes too.
            _ => !features.storage8 || access.bytes == 2 && !features.storage16,
        };
        let mut access = Access { align: 1 << bits.trailing_zeros().min(4), ..access };
        if access.space == Space::Global && features.unaligned_global_memory && !(words_only && access.bytes < 4) {
            access.align = access.align.max(access.bytes.next_power_of_two());
        }
        let site = Site { access, address: inst.args[0], data: inst.args.get(1).copied(), guard, words_only };
        Some(b.guarded(None, |b| site.emit(b, bits)))
    });
}

/// A load, or with `data` a store.
#[derive(Clone, Copy)]
struct Site {
    access: Access,
    address: Value,
    data: Option<Value>,
    guard: Value,
    words_only: bool,
}

impl Site {
    fn emit(mut self, b: &mut Builder, known: Bits) -> Value {
        let Access { space, bytes, align, .. } = self.access;
        if space == Space::Constant && align < 4 {
            self.address = b.and(self.address, !3);
            return self.aligned(4).whole(b);
        }
        let best = match space {
            Space::Constant | Space::Scratch => bytes.min(4),
            _ if bytes == 12 => 4,
            // An access of 8 bytes may be an atomic one, which must not be split. At 16, whole is just faster.
            _ => bytes,
        };
        self.by_alignment(b, best, known)
    }

    fn aligned(self, align: u8) -> Self {
        Self { access: Access { align: align.max(self.access.align), ..self.access }, ..self }
    }

    fn by_alignment(self, b: &mut Builder, best: u8, known: Bits) -> Value {
        if self.access.align >= best {
            return self.whole(b);
        }
        // Loads need no second test: their fallback serves whole words too.
        let lesser = |site: Site, b: &mut Builder| match best > 4 && (site.data.is_some() || site.access.align >= 4) {
            true => site.by_alignment(b, 4, known),
            false => site.unaligned(b),
        };
        let mask = u64::from(best) - 1;
        if known.ones & mask != 0 {
            return lesser(self, b);
        }
        let low = b.part(self.address, 0);
        let rest = b.and(low, mask);
        let fits = b.compare(Cond::Eq, rest, 0);
        let misfits = b.not(fits);
        let fast = Site { guard: b.and(self.guard, fits), ..self.aligned(best) }.whole(b);
        let slow = lesser(Site { guard: b.and(self.guard, misfits), ..self }, b);
        if self.data.is_some() { fast } else { b.select(fits, fast, slow) }
    }

    /// The part of this access that starts `offset` bytes in.
    fn piece(self, b: &mut Builder, offset: u8, bytes: u8) -> Site {
        let data = self.data.map(|data| {
            let word = b.part(data, usize::from(offset / 4));
            b.shr(word, u64::from(offset % 4 * 8))
        });
        let access = Access { bytes, align: bytes, ..self.access };
        Site { access, address: b.add(self.address, u64::from(offset)), data, ..self }
    }

    /// An access whose alignment is enough.
    fn whole(self, b: &mut Builder) -> Value {
        let Access { space, bytes, .. } = self.access;
        b.guarded(self.guard, |b| match self.data {
            _ if bytes < 4 && self.words_only => self.within_word(b),
            _ if bytes > 4 && space == Space::Scratch => {
                let words: Vec<Value> = (0..bytes / 4).map(|index| self.piece(b, 4 * index, 4).whole(b)).collect();
                if self.data.is_some() { words[0] } else { b.concat(&words) }
            }
            Some(data) => b.emit(Op::Store(self.access), Type::Void, &[self.address, data]),
            None => b.emit(Op::Load(self.access), Type::of_bytes(bytes.into()), &[self.address]),
        })
    }

    /// Loads the aligned word that holds the byte at `offset`.
    fn word_at(self, b: &mut Builder, offset: u8) -> Site {
        let byte = b.add(self.address, u64::from(offset));
        Site { access: Access { bytes: 4, align: 4, ..self.access }, address: b.and(byte, !3), data: None, ..self }
    }

    /// How many bits into its word the access starts.
    fn bit_offset(self, b: &mut Builder) -> Value {
        let low = b.part(self.address, 0);
        let byte = b.and(low, 3);
        b.shl(byte, 3)
    }

    fn within_word(self, b: &mut Builder) -> Value {
        let (word, shift) = (self.word_at(b, 0), self.bit_offset(b));
        let ones = b.b32((1 << (8 * self.access.bytes)) - 1);
        let Some(data) = self.data else {
            let loaded = word.whole(b);
            let shifted = b.shr(loaded, shift);
            return b.and(shifted, ones);
        };
        let data = b.and(data, ones);
        let (mask, bits) = (b.shl(ones, shift), b.shl(data, shift));
        word.insert(b, mask, bits)
    }

    /// Changes the masked bits of the word that this site loads.
    fn insert(self, b: &mut Builder, mask: Value, bits: Value) -> Value {
        if self.access.space != Space::Scratch {
            return b.emit(Op::Atomic(AtomicOp::Insert, self.access.space), Type::B32, &[self.address, mask, bits]);
        }
        let (old, others) = (self.whole(b), b.not(mask));
        let kept = b.and(old, others);
        Site { data: Some(b.or(kept, bits)), ..self }.whole(b)
    }

    /// Shifts whole words of data into the words that they touch.
    fn across_words(self, b: &mut Builder, data: Value) -> Value {
        let (bytes, shift, zero) = (self.access.bytes, self.bit_offset(b), b.b32(0));
        let (count, all) = (usize::from(bytes / 4), b.b32(u32::MAX));
        let offsets = (0..bytes).step_by(4).chain([bytes - 1]);
        let mut lower = [zero; 2];
        let stores = offsets.enumerate().map(|(index, offset)| {
            let upper = if index < count { [all, b.part(data, index)] } else { [zero; 2] };
            let [mask, bits] = [0, 1].map(|at| nest!(b, part(shl(pair(lower[at], upper[at]), shift), 1)));
            lower = upper;
            self.word_at(b, offset).insert(b, mask, bits)
        });
        stores.last().unwrap_or(zero)
    }

    /// Stores byte by byte, where the driver can. Loads the words that the access touches, and shifts its bytes out of them.
    fn unaligned(self, b: &mut Builder) -> Value {
        let bytes = self.access.bytes;
        b.guarded(self.guard, |b| {
            if let Some(data) = self.data.filter(|_| self.words_only && bytes >= 4) {
                return self.across_words(b, data);
            }
            if self.data.is_some() {
                let stores: Vec<Value> = (0..bytes).map(|offset| self.piece(b, offset, 1).whole(b)).collect();
                return stores[0];
            }
            let offsets = (0..bytes).step_by(4).chain([bytes - 1]);
            let words: Vec<Value> = offsets.map(|offset| self.word_at(b, offset).whole(b)).collect();
            let shift = self.bit_offset(b);
            let result = words.windows(2).map(|pair| {
                let both = b.concat(pair);
                let shifted = b.shr(both, shift);
                let low = b.part(shifted, 0);
                b.and(low, (1 << (8 * bytes.min(4))) - 1)
            });
            let result: Vec<Value> = result.collect();
            b.concat(&result)
        })
    }
}
