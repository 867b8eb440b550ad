//! The intermediate representation: SSA that describes what one wave does.
//!
//! Control flow belongs to the wave: all lanes take every branch together. Each value has one copy per lane, and every
//! instruction runs in all lanes unless it has a guard. Types are bit widths; the operation says how to read the bits.
//! [`verify`] lists the invariants.

#![forbid(unsafe_code)]

#[macro_use]
mod builder;
mod cfg;
pub mod check;
mod exact;
mod features;
mod format;
mod function;
mod history;
mod inst;
pub mod launch;
mod leaves;
pub mod matrix;
#[cfg(test)]
pub mod model;
mod op;
mod packed;
mod retry;
mod text;
pub mod texture;
mod types;
mod uniformity;
mod users;
mod verify;

pub use builder::{Builder, Emit, Operand};
pub use cfg::{Cfg, Dominators, Loops};
pub use exact::{Exact, Exactly, Rounding};
pub use features::Features;
pub use format::Format;
pub use function::{BlockData, Function};
pub use inst::{Args, Block, Exit, Inst, Value, Var};
pub use op::{Access, AtomicOp, Cond, FloatCond, ImageOp, Input, Op, Order, Scope, Space, View};
pub use retry::Retry;
pub use text::parse;
pub use types::Type;
pub use uniformity::{Level, Uniformity};
pub use users::Users;
pub use verify::verify;
