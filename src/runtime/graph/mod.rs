//! Graphs: their structure, their capture from streams, and their instances.
//!
//! A [`Graph`] only describes work. An [`Instance`] is a snapshot of one, in which each node is lowered to the commands
//! that a stream would run. Its plan puts those commands in order and records them once.
//!
//! A user object's destructor may call HIP, so graphs and instances are dropped under no lock.

mod branches;
pub mod capture;
mod dot;
mod edges;
mod instance;
mod kernel;
pub mod memory;
mod operation;
mod plan;
mod structure;
mod transfer;
pub mod user_object;
mod words;

pub use instance::{Instance, Mismatch};
pub use kernel::{Attributes, Kernel};
pub use operation::Operation;
pub use structure::{Graph, Node};
pub use transfer::{Description, Memcpy, Memset};
pub use words::Words;
