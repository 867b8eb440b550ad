//! Verified IR to a SPIR-V compute shader.
//!
//! One subgroup runs one wave. Where the subgroup is narrower, each invocation holds several lanes, and the code for a
//! value that differs between lanes is written once for each of those *slots*: lane `slot * subgroup size + invocation`.
//! Where it is wider than 32, the other invocations are idle: they take every branch and compute what is uniform, but
//! they neither vote nor access memory for a lane.
//!
//! The function must have been lowered: no variables, no flat or unaligned accesses, and reducible control flow.

#![forbid(unsafe_code)]

mod arithmetic;
mod atomics;
mod flow;
mod header;
mod image;
mod lanes;
mod matrix;
mod memory;
mod module;
mod nesting;
mod phis;
mod slots;
mod structure;
mod writer;

use crate::ir::{Cfg, Features, Function, Loops};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("it needs {0}, which this Vulkan device lacks")]
    Lacks(&'static str),
    #[error("it needs {needed} {what}, and this Vulkan device has {limit}")]
    Limit { what: &'static str, needed: u32, limit: u32 },
    #[error("its control flow nests too deeply")]
    TooDeep,
    #[error("`{0}` was not lowered")]
    NotLowered(crate::ir::Op),
}

pub struct Output {
    pub spirv: Vec<u32>,
    /// The words of the launch block that the push constants hold, in order.
    pub push_words: Vec<u32>,
}

pub fn write(function: &Function, features: &Features) -> Result<Output, Error> {
    let cfg = Cfg::new(function);
    let loops = Loops::new(function, &cfg);
    let (body, is_pinned) = nesting::fit(structure::build(function, &cfg, &loops, features), features)?;
    let mut writer = writer::Writer::new(function, features, &loops);
    let push_words = writer.begin(is_pinned)?;
    writer.body(&body)?;
    Ok(Output { spirv: writer.finish()?, push_words })
}
