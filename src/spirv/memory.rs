//! Loads, stores, fences and barriers.
//!
//! They are written in the Vulkan memory model. A driver without it gets GLSL's, in which all device memory of a kernel
//! that writes any is declared coherent.

use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, GLOp, MemoryAccess, MemorySemantics, Op as S, StorageClass};

use super::Error;
use super::module::Id;
use super::writer::Writer;
use crate::ir::{Access, Function, Inst, Op, Order, Scope, Space, Type, Value};

/// The variables behind each space, made at first use.
#[derive(Default)]
pub struct Memory {
    /// The aliased views of LDS, by element type.
    views: FxHashMap<Id, Id>,
    scratch: FxHashMap<usize, Id>,
    tables: FxHashMap<u32, Id>,
    /// In GLSL's model: the block that declares an element coherent, by its type and whether it is volatile too.
    blocks: FxHashMap<(Id, bool), Id>,
    /// An atomic store looks like a plain one, so in a kernel that reads others' stores, any may be one.
    stores_coherently: bool,
    writes_global: bool,
    /// Added to addresses where the driver would run a load from a uniform one even in a branch that is not taken.
    pub varying_zero: Option<Id>,
    has_surfaces: bool,
}

impl Memory {
    pub fn new(function: &Function) -> Self {
        let has = |test: fn(Op) -> bool| {
            function.placed().map(|value| function[value].op).any(|op| op.space() == Some(Space::Global) && test(op))
        };
        Self {
            stores_coherently: has(|op| matches!(op, Op::Load(access) if access.coherent)),
            has_surfaces: has(|op| matches!(op, Op::Image(..))),
            writes_global: has(Op::has_effect),
            ..Self::default()
        }
    }
}

/// What one SPIR-V access reads or writes.
#[derive(Clone, Copy)]
pub struct Element {
    pub ty: Id,
    pub bytes: u32,
    /// Whether it must reach memory each time it runs.
    pub coherent: bool,
}

impl Writer<'_> {
    pub fn load(&mut self, access: Access, inst: &Inst, slot: usize) -> Result<Id, Error> {
        let element = self.element(access, inst)?;
        let operands = self.operands(access, MemoryAccess::MAKE_POINTER_VISIBLE);
        let mut pieces = Vec::new();
        for offset in (0..access.bytes.into()).step_by(element.bytes as usize) {
            let pointer = self.pointer(access.space, inst.args[0], offset, element, slot);
            pieces.push(self.out.op(S::Load, element.ty, &[&[pointer], operands.as_slice()].concat()));
        }
        let word = self.out.uint(32);
        Ok(match *pieces {
            [narrow] if access.bytes < 4 => self.out.op(S::UConvert, word, &[narrow]),
            [whole] => whole,
            _ => self.join(inst.ty, &pieces),
        })
    }

    pub fn store(&mut self, mut access: Access, inst: &Inst, slot: usize) -> Result<(), Error> {
        access.coherent |= access.space == Space::Global && self.memory.stores_coherently;
        let element = self.element(access, inst)?;
        let operands = self.operands(access, MemoryAccess::MAKE_POINTER_AVAILABLE);
        let data = self.bits(inst.args[1], slot);
        for offset in (0..access.bytes.into()).step_by(element.bytes as usize) {
            let piece = match access.bytes {
                ..4 => self.out.op(S::UConvert, element.ty, &[data]),
                bytes if u32::from(bytes) == element.bytes => data,
                bytes => self.word_of(Type::of_bytes(bytes.into()), data, offset / 4),
            };
            let pointer = self.pointer(access.space, inst.args[0], offset, element, slot);
            self.out.act(S::Store, &[&[pointer, piece], operands.as_slice()].concat());
        }
        Ok(())
    }

    /// The whole access where Vulkan allows that, else one word of it.
    fn element(&mut self, access: Access, inst: &Inst) -> Result<Element, Error> {
        let Access { space, bytes, align, coherent } = access;
        let has_views = space == Space::Shared && self.features.explicit_shared_layout;
        let whole = match space {
            Space::Global | Space::Constant => bytes != 8 || align >= 8,
            _ => has_views && bytes != 12 && align >= bytes,
        };
        if space == Space::Flat || align < bytes.min(4) || !whole && bytes < 4 {
            return Err(Error::NotLowered(inst.op));
        }
        let bytes = if whole { bytes.into() } else { 4 };
        let narrow = match (bytes, space) {
            (1, Space::Shared) => Some(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR),
            (2, Space::Shared) => Some(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR),
            (1, _) => Some(Capability::StorageBuffer8BitAccess),
            (2, _) => Some(Capability::StorageBuffer16BitAccess),
            _ => None,
        };
        narrow.into_iter().for_each(|capability| self.out.require(capability));
        let ty = if bytes <= 8 { self.out.uint(8 * bytes) } else { self.out.words(bytes / 4) };
        Ok(Element { ty, bytes, coherent })
    }

    /// `reach` is how a coherent access gets past the caches.
    fn operands(&mut self, access: Access, reach: MemoryAccess) -> Vec<u32> {
        let (mut flags, scope) = match access.space {
            Space::Global => (MemoryAccess::ALIGNED | MemoryAccess::NON_PRIVATE_POINTER, Scope::Device),
            Space::Shared => (MemoryAccess::NON_PRIVATE_POINTER, Scope::Group),
            Space::Constant => (MemoryAccess::ALIGNED, Scope::Device),
            Space::Scratch | Space::Flat => return Vec::new(),
        };
        let mut operands = Vec::from_iter(flags.contains(MemoryAccess::ALIGNED).then_some(u32::from(access.align)));
        if access.coherent {
            flags |= MemoryAccess::VOLATILE | MemoryAccess::NON_PRIVATE_POINTER | reach;
            operands.extend(self.features.memory_model.then(|| self.scope_id(scope)));
        }
        if !self.features.memory_model {
            flags &= MemoryAccess::ALIGNED | MemoryAccess::VOLATILE;
        }
        operands.insert(0, flags.bits());
        operands
    }

    pub fn scope_id(&mut self, scope: Scope) -> Id {
        self.out.u32(match scope {
            Scope::Wave => spirv::Scope::Subgroup,
            Scope::Group => spirv::Scope::Workgroup,
            Scope::Device => spirv::Scope::Device,
        } as u32)
    }

    /// A pointer to the element `offset` bytes past an address. Only LDS and scratch take an offset that is not 0,
    /// apart from the second word of a pair.
    pub fn pointer(&mut self, space: Space, address: Value, offset: u32, element: Element, slot: usize) -> Id {
        if !matches!(space, Space::Shared | Space::Scratch) {
            let mut address = self.bits(address, slot);
            let offset = self.features.address_bias.wrapping_add(offset.into());
            if offset != 0 {
                let wide = self.out.uint(64);
                let offset = self.out.number(wide, 64, offset);
                address = self.out.op(S::IAdd, wide, &[address, offset]);
            }
            if let Some(zero) = self.memory.varying_zero {
                let wide = self.out.uint(64);
                let zero = self.out.op(S::UConvert, wide, &[zero]);
                address = self.out.op(S::IAdd, wide, &[address, zero]);
            }
            let pointer = self.out.pointer(StorageClass::PhysicalStorageBuffer, element.ty);
            if self.features.memory_model || !(element.coherent || space == Space::Global && self.memory.writes_global)
            {
                return self.out.op(S::ConvertUToPtr, pointer, &[address]);
            }
            let decorations = &[Decoration::Coherent, Decoration::Volatile][..1 + usize::from(element.coherent)];
            let blocks = self.memory.blocks.entry((element.ty, element.coherent));
            let block = *blocks.or_insert_with(|| self.out.block(element.ty, decorations));
            let (to_block, member) = (self.out.pointer(StorageClass::PhysicalStorageBuffer, block), self.out.u32(0));
            let block = self.out.op(S::ConvertUToPtr, to_block, &[address]);
            return self.out.op(S::AccessChain, pointer, &[block, member]);
        }
        let index = self.index(address, offset, element.bytes, slot);
        if space == Space::Scratch {
            let array = self.out.array(element.ty, self.function.scratch_bytes.div_ceil(4));
            let variable = *self.memory.scratch.entry(slot).or_insert_with(|| self.out.local(array));
            let pointer = self.out.pointer(StorageClass::Function, element.ty);
            return self.out.op(S::AccessChain, pointer, &[variable, index]);
        }
        let (view, pointer) = (self.view(element), self.out.pointer(StorageClass::Workgroup, element.ty));
        let member = self.features.explicit_shared_layout.then(|| self.out.u32(0));
        self.out.op(S::AccessChain, pointer, &[&[view], member.as_slice(), &[index]].concat())
    }

    /// The constant part is added last, so that the driver can put it in the instruction.
    fn index(&mut self, address: Value, offset: u32, stride: u32, slot: usize) -> Id {
        let (mut base, mut constant) = self.function.split_offset(address);
        if !constant.is_multiple_of(stride.into()) || !self.is_at_hand(base, address) {
            (base, constant) = (address, 0);
        }
        // Shifts are arithmetic: either part may be negative.
        let constant = ((constant as u32).wrapping_add(offset) as i32 >> stride.ilog2()) as u32;
        let base = self.bits(base, slot);
        let mut scaled = self.out.word_op(S::ShiftRightArithmetic, base, stride.ilog2());
        if let Some(zero) = self.memory.varying_zero.filter(|_| self.function.as_const(address).is_none()) {
            let word = self.out.uint(32);
            scaled = self.out.op(S::IAdd, word, &[scaled, zero]);
        }
        self.out.word_op(S::IAdd, scaled, constant)
    }

    fn view(&mut self, element: Element) -> Id {
        if let Some(&view) = self.memory.views.get(&element.ty) {
            return view;
        }
        let length = self.function.shared_bytes.next_multiple_of(16) / element.bytes;
        let view = if self.features.explicit_shared_layout {
            self.out.extension("SPV_KHR_workgroup_memory_explicit_layout");
            self.out.require(Capability::WorkgroupMemoryExplicitLayoutKHR);
            let block = self.out.array_block(element.ty, element.bytes, length);
            let view = self.out.global(StorageClass::Workgroup, block, None);
            self.out.decorate(view, Decoration::Aliased, &[]);
            view
        } else {
            let array = self.out.array(element.ty, length);
            self.out.global(StorageClass::Workgroup, array, None)
        };
        self.memory.views.insert(element.ty, view);
        view
    }

    pub fn table_entry(&mut self, table: u32, inst: &Inst, slot: usize) -> Id {
        let (word, entries) = (self.out.uint(32), &self.function.tables[table as usize]);
        let variable = *self.memory.tables.entry(table).or_insert_with(|| {
            let array = self.out.array(word, entries.len() as u32);
            let entries: Vec<Id> = entries.iter().map(|&entry| self.out.u32(entry)).collect();
            let contents = self.out.constant(S::ConstantComposite, array, &entries);
            self.out.global(StorageClass::Private, array, Some(contents))
        });
        // A lane whose result nothing uses may hold any index.
        let (index, last) = (self.bits(inst.args[0], slot), self.out.u32(entries.len() as u32 - 1));
        let index = self.out.glsl(GLOp::UMin, word, &[index, last]);
        let pointer = self.out.pointer(StorageClass::Private, word);
        let entry = self.out.op(S::AccessChain, pointer, &[variable, index]);
        self.out.op(S::Load, word, &[entry])
    }

    pub fn synchronise(&mut self, op: Op) {
        let (shared, mut global) = (MemorySemantics::WORKGROUP_MEMORY, MemorySemantics::UNIFORM_MEMORY);
        global.set(MemorySemantics::IMAGE_MEMORY, self.memory.has_surfaces);
        // On NVIDIA, naming device memory adds a fence to a barrier that has ordered it already.
        let names_global =
            self.memory.writes_global && (self.memory.has_surfaces || !self.features.barriers_order_memory);
        let (order, scope, storage) = match op {
            Op::Fence(order, scope) => (order, scope, shared | global),
            Op::Lockstep(space) => (Order::Both, Scope::Wave, if space == Space::Shared { shared } else { global }),
            _ => (Order::Both, Scope::Group, if names_global { shared | global } else { shared }),
        };
        let mut order = match order {
            Order::Acquire => MemorySemantics::ACQUIRE | MemorySemantics::MAKE_VISIBLE,
            Order::Release => MemorySemantics::RELEASE | MemorySemantics::MAKE_AVAILABLE,
            Order::Both => {
                MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::MAKE_VISIBLE | MemorySemantics::MAKE_AVAILABLE
            }
        };
        if !self.features.memory_model {
            order -= MemorySemantics::MAKE_VISIBLE | MemorySemantics::MAKE_AVAILABLE;
        }
        let (scope, semantics) = (self.scope_id(scope), self.out.u32((order | storage).bits()));
        // A driver that switches subgroups at barriers runs each in step anyway, and would switch at this one too.
        match op {
            Op::Barrier => self.out.act(S::ControlBarrier, &[scope, scope, semantics]),
            Op::Lockstep(_) if self.features.subgroups_progress => {
                self.out.act(S::ControlBarrier, &[scope, scope, semantics])
            }
            _ => self.out.act(S::MemoryBarrier, &[scope, semantics]),
        }
    }
}
