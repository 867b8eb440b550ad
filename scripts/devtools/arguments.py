"""The options that several commands share."""

from __future__ import annotations

import argparse

from .programs import CORES


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a positive whole number")
    return int(text)


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", type=positive, default=CORES, help="processes at a time (default: one a core)")


def add_gpu(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gpu", action="store_true", help="offer the machine's Vulkan drivers, not only lavapipe")
