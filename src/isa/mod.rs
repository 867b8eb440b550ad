//! AMD machine code.

#![forbid(unsafe_code)]
