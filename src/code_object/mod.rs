//! Fat binaries and AMDGPU code objects.

#![forbid(unsafe_code)]
