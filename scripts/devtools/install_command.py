"""Installs pinned development tools into .cache or, with --prefix, hipvk itself."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path

from . import runtime, tree
from .install import COMPONENTS, DEFAULT, ensure
from .paths import CACHE


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="components:\n" + "\n".join(f"  {name:12} {part.about}" for name, part in COMPONENTS.items()),
    )
    add = parser.add_argument
    add("components", nargs="*", metavar="COMPONENT", help=f"default: {' '.join(DEFAULT)}; with --prefix, none")
    add("--prefix", type=Path, metavar="DIR", help="build hipvk and install it here, laid out as ROCm is")
    add("--force", action="store_true", help="with --prefix: replace files that are not hipvk's, a real ROCm's too")
    runtime.add_library_options(parser)
    options = parser.parse_args()
    for name in options.components:
        if name not in COMPONENTS:
            parser.error(f"no component is named {name}; choose from {', '.join(COMPONENTS)}")
    if not options.prefix and (options.force or options.debug or options.library):
        parser.error("--force, --debug and --library need --prefix")
    if options.components or not options.prefix:
        ensure(*(options.components or DEFAULT))
        print(f"Ready. To use the tools in a shell: . {shlex.quote(str(CACHE / 'env.sh'))}")
    if options.prefix:
        prefix: Path = options.prefix.expanduser().resolve()
        if not options.force:
            tree.refuse_rocm(prefix)
        with tree.staged(runtime.library(options).parent) as staged:
            tree.install(staged, prefix, options.force)
        print(f"Installed in {prefix}. To run a program: {shlex.quote(str(prefix / 'bin/hipvk'))} run PROGRAM")
    return 0
