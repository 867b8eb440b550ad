//! Just enough of a SPIR-V assembler for the built-in shaders.

use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use crate::vulkan::Adapter;

/// Every built-in shader takes this many 64-bit push constants.
pub const PARAMETERS: usize = 6;

pub type Id = u32;

/// A compute shader under construction, positioned inside `main`.
#[derive(Default)]
pub struct Assembler {
    pub boolean: Id,
    pub u32: Id,
    pub u64: Id,
    pub f32: Id,
    pub u32x4: Id,
    /// The GLSL.std.450 instruction set.
    pub glsl: Id,
    main: Id,
    parameters: Id,
    invocation: Id,
    address_bias: u64,
    last_id: Id,
    /// Those beyond what all shaders have.
    capabilities: Vec<u32>,
    extensions: Vec<u32>,
    decorations: Vec<u32>,
    globals: Vec<u32>,
    code: Vec<u32>,
}

fn append(section: &mut Vec<u32>, op: Op, parts: &[&[u32]]) {
    let operands = parts.concat();
    section.push((operands.len() as u32 + 1) << 16 | op as u32);
    section.extend(operands);
}

fn string(text: &str) -> Vec<u32> {
    let mut words = vec![0; text.len() / 4 + 1];
    text.bytes().enumerate().for_each(|(at, byte)| words[at / 4] |= u32::from(byte) << (at % 4 * 8));
    words
}

impl Assembler {
    pub fn new(adapter: &Adapter) -> Self {
        let mut a = Self { address_bias: adapter.address_bias, ..Self::default() };
        (a.glsl, a.main, a.parameters, a.invocation) = (a.id(), a.id(), a.id(), a.id());
        a.boolean = a.declare(Op::TypeBool, &[]);
        [a.u32, a.u64] = [32, 64].map(|bits| a.declare(Op::TypeInt, &[bits, 0]));
        a.f32 = a.declare(Op::TypeFloat, &[32]);
        a.u32x4 = a.declare(Op::TypeVector, &[a.u32, 4]);

        let block = a.declare(Op::TypeStruct, &[a.u64; PARAMETERS]);
        append(&mut a.decorations, Op::Decorate, &[&[block, Decoration::Block as u32]]);
        for member in 0..PARAMETERS as u32 {
            append(&mut a.decorations, Op::MemberDecorate, &[&[block, member, Decoration::Offset as u32, member * 8]]);
        }
        a.variable(a.parameters, StorageClass::PushConstant, block);
        let u32x3 = a.declare(Op::TypeVector, &[a.u32, 3]);
        a.variable(a.invocation, StorageClass::Input, u32x3);
        let built_in = [a.invocation, Decoration::BuiltIn as u32, BuiltIn::GlobalInvocationId as u32];
        append(&mut a.decorations, Op::Decorate, &[&built_in]);

        let void = a.declare(Op::TypeVoid, &[]);
        let signature = a.declare(Op::TypeFunction, &[void]);
        a.emit(Op::Function, &[void, a.main, 0, signature]);
        let entry = a.id();
        a.emit(Op::Label, &[entry]);
        a
    }

    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn require(&mut self, capabilities: &[u32]) {
        self.capabilities.extend(capabilities);
    }

    pub fn extend(&mut self, extension: &str, capabilities: &[u32]) {
        append(&mut self.extensions, Op::Extension, &[&string(extension)]);
        self.require(capabilities);
    }

    pub fn declare(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.id();
        append(&mut self.globals, op, &[&[id], operands]);
        id
    }

    /// Declares the type of bytes, for a driver that can store them.
    pub fn byte(&mut self) -> Id {
        self.require(&[Capability::Int8 as u32, Capability::StorageBuffer8BitAccess as u32]);
        self.declare(Op::TypeInt, &[8, 0])
    }

    /// Declares the type of 64-bit floats, for a driver that has them.
    pub fn double(&mut self) -> Id {
        self.require(&[Capability::Float64 as u32]);
        self.declare(Op::TypeFloat, &[64])
    }

    fn variable(&mut self, id: Id, class: StorageClass, kind: Id) {
        let pointer = self.declare(Op::TypePointer, &[class as u32, kind]);
        append(&mut self.globals, Op::Variable, &[&[pointer, id, class as u32]]);
    }

    pub fn constant(&mut self, value: u32) -> Id {
        let id = self.id();
        append(&mut self.globals, Op::Constant, &[&[self.u32, id, value]]);
        id
    }

    /// Adds an instruction exactly as given.
    pub fn emit(&mut self, op: Op, operands: &[u32]) {
        append(&mut self.code, op, &[operands]);
    }

    /// Adds an instruction that has a result of type `kind`.
    pub fn value(&mut self, op: Op, kind: Id, operands: &[u32]) -> Id {
        let id = self.id();
        append(&mut self.code, op, &[&[kind, id], operands]);
        id
    }

    /// Forbids the driver to split or fuse the operation.
    pub fn exact(&mut self, id: Id) {
        append(&mut self.decorations, Op::Decorate, &[&[id, Decoration::NoContraction as u32]]);
    }

    fn element(&mut self, variable: Id, class: StorageClass, kind: Id, index: u32) -> Id {
        let (pointer, index) = (self.declare(Op::TypePointer, &[class as u32, kind]), self.constant(index));
        let element = self.value(Op::AccessChain, pointer, &[variable, index]);
        self.value(Op::Load, kind, &[element])
    }

    pub fn parameters(&mut self) -> [Id; PARAMETERS] {
        std::array::from_fn(|index| self.element(self.parameters, StorageClass::PushConstant, self.u64, index as u32))
    }

    /// The invocation's global index along x.
    pub fn index(&mut self) -> Id {
        self.element(self.invocation, StorageClass::Input, self.u32, 0)
    }

    fn pointer(&mut self, kind: Id, mut address: Id) -> Id {
        if self.address_bias != 0 {
            let (bias, halves) = (self.id(), [self.address_bias as u32, (self.address_bias >> 32) as u32]);
            append(&mut self.globals, Op::Constant, &[&[self.u64, bias], &halves]);
            address = self.value(Op::IAdd, self.u64, &[address, bias]);
        }
        let pointer = self.declare(Op::TypePointer, &[StorageClass::PhysicalStorageBuffer as u32, kind]);
        self.value(Op::ConvertUToPtr, pointer, &[address])
    }

    /// A pointer to the first element of an array.
    pub fn array_pointer(&mut self, kind: Id, stride: u32, address: Id) -> Id {
        let array = self.declare(Op::TypeRuntimeArray, &[kind]);
        let block = self.declare(Op::TypeStruct, &[array]);
        append(&mut self.decorations, Op::Decorate, &[&[array, Decoration::ArrayStride as u32, stride]]);
        append(&mut self.decorations, Op::Decorate, &[&[block, Decoration::Block as u32]]);
        append(&mut self.decorations, Op::MemberDecorate, &[&[block, 0, Decoration::Offset as u32, 0]]);
        let (whole, zero) = (self.pointer(block, address), self.constant(0));
        let pointer = self.declare(Op::TypePointer, &[StorageClass::PhysicalStorageBuffer as u32, kind]);
        self.value(Op::AccessChain, pointer, &[whole, zero, zero])
    }

    pub fn load(&mut self, kind: Id, address: Id, alignment: u32) -> Id {
        let pointer = self.pointer(kind, address);
        self.value(Op::Load, kind, &[pointer, spirv::MemoryAccess::ALIGNED.bits(), alignment])
    }

    pub fn store(&mut self, kind: Id, address: Id, alignment: u32, value: Id) {
        let pointer = self.pointer(kind, address);
        self.emit(Op::Store, &[pointer, value, spirv::MemoryAccess::ALIGNED.bits(), alignment]);
    }

    /// A relaxed update of a word, which gives its old value.
    pub fn atomic(&mut self, op: Op, address: Id, operand: Id) -> Id {
        let (pointer, scope) = (self.pointer(self.u32, address), self.constant(spirv::Scope::Device as u32));
        let relaxed = self.constant(0);
        self.value(op, self.u32, &[pointer, scope, relaxed, operand])
    }

    /// Runs `body` only where `condition` holds.
    pub fn when(&mut self, condition: Id, body: impl FnOnce(&mut Self)) {
        let (then, merge) = (self.id(), self.id());
        self.emit(Op::SelectionMerge, &[merge, 0]);
        self.emit(Op::BranchConditional, &[condition, then, merge]);
        self.emit(Op::Label, &[then]);
        body(self);
        self.emit(Op::Branch, &[merge]);
        self.emit(Op::Label, &[merge]);
    }

    /// The SPIR-V 1.5 module, with `invocations` in each workgroup.
    pub fn finish(mut self, invocations: u32) -> Vec<u32> {
        use Capability::*;
        self.emit(Op::Return, &[]);
        self.emit(Op::FunctionEnd, &[]);
        let mut module = vec![spirv::MAGIC_NUMBER, 0x0001_0500, 0, self.last_id + 1, 0];
        for capability in [Shader, Int64, PhysicalStorageBufferAddresses, GroupNonUniformBallot] {
            append(&mut module, Op::Capability, &[&[capability as u32]]);
        }
        self.capabilities.iter().for_each(|&capability| append(&mut module, Op::Capability, &[&[capability]]));
        module.extend(&self.extensions);
        append(&mut module, Op::ExtInstImport, &[&[self.glsl], &string("GLSL.std.450")]);
        let is_vulkan = self.capabilities.contains(&(VulkanMemoryModel as u32));
        let model = if is_vulkan { spirv::MemoryModel::Vulkan } else { spirv::MemoryModel::GLSL450 };
        let models = [spirv::AddressingModel::PhysicalStorageBuffer64 as u32, model as u32];
        append(&mut module, Op::MemoryModel, &[&models]);
        let entry = [spirv::ExecutionModel::GLCompute as u32, self.main];
        append(&mut module, Op::EntryPoint, &[&entry, &string("main"), &[self.parameters, self.invocation]]);
        let size = [self.main, spirv::ExecutionMode::LocalSize as u32, invocations, 1, 1];
        append(&mut module, Op::ExecutionMode, &[&size]);
        [module, self.decorations, self.globals, self.code].concat()
    }
}
