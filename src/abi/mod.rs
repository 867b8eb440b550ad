//! HIP's C types and constants.
