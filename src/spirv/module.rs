//! The words of a SPIR-V module, section by section, with its types and constants made once each.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Capability, Decoration, GLOp, Op, StorageClass};

pub type Id = u32;

/// SPIR-V 1.5, which Vulkan 1.2 takes.
const VERSION: u32 = 0x0001_0500;
const GLSL: Id = 1;
const MAIN: Id = 2;
/// Those that open and close the function.
const FUNCTION_WORDS: usize = 6;

#[derive(Default)]
pub struct Module {
    ids: Id,
    capabilities: BTreeSet<u32>,
    extensions: BTreeSet<&'static str>,
    modes: Vec<u32>,
    decorations: Vec<u32>,
    globals: Vec<u32>,
    interface: Vec<Id>,
    locals: Vec<u32>,
    code: Vec<u32>,
    made: FxHashMap<(Op, SmallVec<[u32; 4]>), Id>,
    /// Nearly every instruction asks for a scalar type: `bool`, an integer or a float, by the logarithm of its width.
    scalars: [[Option<Id>; 7]; 2],
    numbers: FxHashMap<(Id, u64), Id>,
    /// The open block, if there is one.
    pub label: Option<Id>,
}

#[inline]
fn push(section: &mut Vec<u32>, op: Op, head: &[u32], tail: &[u32]) {
    section.push(((1 + head.len() + tail.len()) as u32) << 16 | op as u32);
    // They are too short for a call of `memcpy` to pay.
    for &word in head {
        section.push(word);
    }
    for &word in tail {
        section.push(word);
    }
}

fn string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

impl Module {
    pub fn id(&mut self) -> Id {
        self.ids += 1;
        MAIN + self.ids
    }

    pub fn require(&mut self, capability: Capability) {
        self.capabilities.insert(capability as u32);
    }

    /// For a capability that the `spirv` crate predates.
    pub fn require_numbered(&mut self, capability: u32) {
        self.capabilities.insert(capability);
    }

    pub fn requires(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    pub fn extension(&mut self, name: &'static str) {
        self.extensions.insert(name);
    }

    pub fn mode(&mut self, mode: u32, operands: &[u32]) {
        push(&mut self.modes, Op::ExecutionMode, &[MAIN, mode], operands);
    }

    pub fn decorate(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        push(&mut self.decorations, Op::Decorate, &[target, decoration as u32], operands);
    }

    /// A type that is distinct from all others, and so can be decorated.
    pub fn new_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.id();
        push(&mut self.globals, op, &[id], operands);
        id
    }

    pub fn ty(&mut self, op: Op, operands: &[u32]) -> Id {
        if let Some(&id) = self.made.get(&(op, operands.into())) {
            return id;
        }
        let id = self.new_type(op, operands);
        self.made.insert((op, operands.into()), id);
        id
    }

    #[inline]
    pub fn bool(&mut self) -> Id {
        self.scalar(false, 1)
    }

    #[inline]
    pub fn uint(&mut self, bits: u32) -> Id {
        self.scalar(false, bits)
    }

    #[inline]
    pub fn float(&mut self, bits: u32) -> Id {
        self.scalar(true, bits)
    }

    #[inline]
    fn scalar(&mut self, is_float: bool, bits: u32) -> Id {
        let (row, column) = (usize::from(is_float), bits.trailing_zeros() as usize);
        let id = self.scalars[row][column].unwrap_or_else(|| self.declare_scalar(is_float, bits));
        *self.scalars[row][column].insert(id)
    }

    fn declare_scalar(&mut self, is_float: bool, bits: u32) -> Id {
        match (is_float, bits) {
            (_, 1) => return self.ty(Op::TypeBool, &[]),
            (false, 8) => self.require(Capability::Int8),
            (false, 16) => self.require(Capability::Int16),
            (false, 64) => self.require(Capability::Int64),
            (true, 16) => self.require(Capability::Float16),
            (true, 64) => self.require(Capability::Float64),
            _ => {}
        }
        if is_float { self.ty(Op::TypeFloat, &[bits]) } else { self.ty(Op::TypeInt, &[bits, 0]) }
    }

    /// A vector of 32-bit words.
    pub fn words(&mut self, count: u32) -> Id {
        let word = self.uint(32);
        self.ty(Op::TypeVector, &[word, count])
    }

    pub fn array(&mut self, element: Id, length: u32) -> Id {
        let length = self.u32(length.max(1));
        self.ty(Op::TypeArray, &[element, length])
    }

    /// A block whose one member is an array with this stride.
    pub fn array_block(&mut self, element: Id, stride: u32, length: u32) -> Id {
        let length = self.u32(length.max(1));
        let array = self.new_type(Op::TypeArray, &[element, length]);
        self.decorate(array, Decoration::ArrayStride, &[stride]);
        self.block(array, &[])
    }

    /// A block with one member, which has these decorations.
    pub fn block(&mut self, member: Id, decorations: &[Decoration]) -> Id {
        let block = self.new_type(Op::TypeStruct, &[member]);
        decorations.iter().for_each(|&it| push(&mut self.decorations, Op::MemberDecorate, &[block, 0, it as u32], &[]));
        self.decorate(block, Decoration::Block, &[]);
        push(&mut self.decorations, Op::MemberDecorate, &[block, 0, Decoration::Offset as u32, 0], &[]);
        block
    }

    pub fn pointer(&mut self, class: StorageClass, to: Id) -> Id {
        self.ty(Op::TypePointer, &[class as u32, to])
    }

    /// A constant, or an undefined value.
    pub fn constant(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let key = (op, [ty].iter().chain(operands).copied().collect());
        if let Some(&id) = self.made.get(&key) {
            return id;
        }
        let id = self.id();
        push(&mut self.globals, op, &[ty, id], operands);
        self.made.insert(key, id);
        id
    }

    /// A constant of a number type that is this many bits wide.
    pub fn number(&mut self, ty: Id, width: u32, bits: u64) -> Id {
        if let Some(&id) = self.numbers.get(&(ty, bits)) {
            return id;
        }
        let id = self.constant(Op::Constant, ty, &[bits as u32, (bits >> 32) as u32][..width.div_ceil(32) as usize]);
        self.numbers.insert((ty, bits), id);
        id
    }

    pub fn u32(&mut self, bits: u32) -> Id {
        let ty = self.uint(32);
        self.number(ty, 32, bits.into())
    }

    pub fn global(&mut self, class: StorageClass, ty: Id, initial: Option<Id>) -> Id {
        let (pointer, id) = (self.pointer(class, ty), self.id());
        push(&mut self.globals, Op::Variable, &[pointer, id, class as u32], initial.as_slice());
        self.interface.push(id);
        id
    }

    pub fn local(&mut self, ty: Id) -> Id {
        let (pointer, id) = (self.pointer(StorageClass::Function, ty), self.id());
        push(&mut self.locals, Op::Variable, &[pointer, id, StorageClass::Function as u32], &[]);
        id
    }

    /// An instruction with a result.
    pub fn op(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.op_as(id, op, ty, operands);
        id
    }

    pub fn op_as(&mut self, id: Id, op: Op, ty: Id, operands: &[u32]) {
        push(&mut self.code, op, &[ty, id], operands);
    }

    /// An operation on a word and a constant.
    pub fn word_op(&mut self, op: Op, word: Id, constant: u32) -> Id {
        let (ty, constant) = (self.uint(32), self.u32(constant));
        self.op(op, ty, &[word, constant])
    }

    pub fn test(&mut self, op: Op, operands: &[u32]) -> Id {
        let bool = self.bool();
        self.op(op, bool, operands)
    }

    pub fn glsl(&mut self, op: GLOp, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        push(&mut self.code, Op::ExtInst, &[ty, id, GLSL, op as u32], operands);
        id
    }

    /// An instruction with no result.
    pub fn act(&mut self, op: Op, operands: &[u32]) {
        push(&mut self.code, op, operands, &[]);
    }

    pub fn open(&mut self, label: Id) {
        self.act(Op::Label, &[label]);
        self.label = Some(label);
    }

    /// Ends the open block, if there is one, and gives its label.
    pub fn close(&mut self, op: Op, operands: &[u32]) -> Option<Id> {
        let label = self.label.take()?;
        self.act(op, operands);
        Some(label)
    }

    /// The whole module. The code must begin with the first block's label.
    pub fn finish(mut self) -> Vec<u32> {
        let void = self.ty(Op::TypeVoid, &[]);
        let signature = self.ty(Op::TypeFunction, &[void]);
        let mut out = vec![spirv::MAGIC_NUMBER, VERSION, 0, self.id(), 0];
        self.capabilities.iter().for_each(|&capability| push(&mut out, Op::Capability, &[capability], &[]));
        self.extensions.iter().for_each(|name| push(&mut out, Op::Extension, &[], &string(name)));
        push(&mut out, Op::ExtInstImport, &[GLSL], &string("GLSL.std.450"));
        let is_vulkan = self.requires(Capability::VulkanMemoryModel);
        let memory = if is_vulkan { spirv::MemoryModel::Vulkan } else { spirv::MemoryModel::GLSL450 };
        let model = [spirv::AddressingModel::PhysicalStorageBuffer64 as u32, memory as u32];
        push(&mut out, Op::MemoryModel, &model, &[]);
        let entry = [spirv::ExecutionModel::GLCompute as u32, MAIN];
        push(&mut out, Op::EntryPoint, &entry, &[string("main"), self.interface].concat());
        let sections = [&self.modes, &self.decorations, &self.globals, &self.locals, &self.code];
        out.reserve(sections.iter().map(|words| words.len()).sum::<usize>() + FUNCTION_WORDS);
        sections[..3].iter().for_each(|words| out.extend_from_slice(words));
        push(&mut out, Op::Function, &[void, MAIN, 0, signature], &[]);
        let (first_label, code) = self.code.split_at(2);
        [first_label, &self.locals, code].into_iter().for_each(|words| out.extend_from_slice(words));
        push(&mut out, Op::FunctionEnd, &[], &[]);
        out
    }
}
