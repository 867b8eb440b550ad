"""Creates a conda prefix with py-rattler. Runs as a child process that has py-rattler on its path."""

import argparse
import asyncio
import os
from pathlib import Path

import rattler  # type: ignore[import-not-found]


async def create(prefix: Path, downloads: Path, specs: list[str], dependencies: bool) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    if not dependencies:
        names = {spec.split("=")[0] for spec in specs}
        records = [record for record in records if record.name.normalized in names]
    await rattler.install(records, target_prefix=prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("downloads", type=Path)
    parser.add_argument("--no-deps", action="store_true")
    parser.add_argument("specs", nargs="+")
    options = parser.parse_args()
    asyncio.run(create(options.prefix, options.downloads, options.specs, not options.no_deps))
    # py-rattler's worker threads can crash an interpreter that is shutting down.
    os._exit(0)
