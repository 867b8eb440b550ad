"""Where things are in a checkout."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = ROOT / "scripts"
CONFORMANCE = ROOT / "conformance"
TARGET = ROOT / "target"
DIST_LIB = TARGET / "dist" / "lib"
# Resolved, because conda prefixes record their own path and clones may share one cache through a link.
CACHE = (ROOT / ".cache").resolve()
SDK = CACHE / "sdk"
HIPCC = CACHE / "bin" / "hipcc-amd"
PROGRAMS = TARGET / "programs"
# A folder written by scripts/pack has a checkout's layout, with everything built and no tools.
PACKED_MARK = "PACKED"
PACKED = (ROOT / PACKED_MARK).exists()
