"""`anypage compose`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import anypage
from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("elements", type=Path, help="JSON with width, height, texts and images")
    parser.add_argument("--unordered", action="store_true", help="the texts are in no order")
    options.add_look(parser)
    options.add_output(parser)
    add_model_options(parser)


def run(args: Namespace) -> int:
    return deliver(
        args,
        lambda: anypage.compose(
            args.elements,
            unordered=args.unordered,
            model=model_settings(args),
            **options.look(args),
        ),
        args.elements.stem,
    )
