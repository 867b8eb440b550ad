//! IR to IR.

#![forbid(unsafe_code)]
