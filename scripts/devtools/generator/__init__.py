"""Writes random kernels that have exactly one right result. See docs/testing.md."""
