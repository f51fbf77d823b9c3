"""`anypage export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import anypage
from anypage.cli import options
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="file",
        help="HTML files; several become one document",
    )
    options.add_size(parser, "the size that it states")
    options.add_output(parser, required=True)
    options.add_image_source(parser, "a plain gradient")


def run(args: Namespace) -> int:
    return deliver(
        args, lambda: anypage.export(args.files, size=args.size, image_source=args.image_source)
    )
