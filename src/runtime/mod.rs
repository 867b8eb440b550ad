//! HIP's rules.
