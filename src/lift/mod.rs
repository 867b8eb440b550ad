//! Machine code to IR.

#![forbid(unsafe_code)]
