"""`anypage resize`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import anypage
from anypage.cli import options
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an HTML file")
    parser.add_argument("--size", required=True, help=f"the new canvas: {options.SIZE_HELP}")
    options.add_output(parser)


def run(args: Namespace) -> int:
    stem = f"{args.file.stem} {args.size}"
    return deliver(args, lambda: anypage.resize(args.file, args.size), stem)
