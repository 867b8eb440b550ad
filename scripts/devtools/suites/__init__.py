"""Runs outside test suites, as Debian built them, on hipvk and on a runtime that runs no kernel."""
