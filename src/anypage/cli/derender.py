"""`anypage derender`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import anypage
from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="a PNG, JPEG, WebP or PDF")
    parser.add_argument("--page", type=int, metavar="N", help="one page of a PDF (default: all)")
    options.add_size(parser, "the source's")
    options.add_output(parser)
    add_model_options(parser)
    options.add_image_source(parser, "the page's own pictures")


def run(args: Namespace) -> int:
    return deliver(
        args,
        lambda: anypage.derender(
            args.source,
            page=args.page,
            size=args.size,
            model=model_settings(args),
            image_source=args.image_source,
        ),
        args.source.stem,
        sources=[args.source],
    )
