"""`anypage fit`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import anypage
from anypage.cli import options
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an HTML file")
    options.add_size(parser, "the size that it states")
    options.add_output(parser)


def run(args: Namespace) -> int:
    return deliver(args, lambda: anypage.fit(args.file, size=args.size), f"{args.file.stem} fitted")
