"""`anypage revise`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import anypage
from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an HTML file")
    parser.add_argument("instruction", help="what to change")
    options.add_size(parser, "the size that it states")
    options.add_output(parser)
    add_model_options(parser)
    options.add_image_source(parser)


def run(args: Namespace) -> int:
    return deliver(
        args,
        lambda: anypage.revise(
            args.file,
            args.instruction,
            model=model_settings(args),
            size=args.size,
            image_source=args.image_source,
        ),
        f"{args.file.stem} revised",
    )
