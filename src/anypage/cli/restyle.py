"""`anypage restyle`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import anypage
from anypage.cli import options
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, help="an HTML file; with no option it gets another design"
    )
    options.add_wish(parser)
    options.add_theme(parser, "its own")
    options.add_output(parser)


def run(args: Namespace) -> int:
    look, wish = options.theme(args), "\n".join(args.wish)
    stem = f"{args.file.stem} restyled"
    return deliver(args, lambda: anypage.restyle(args.file, wish=wish, **look), stem)
