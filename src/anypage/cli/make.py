"""`anypage make`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import anypage
from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("brief", help="free text, a Markdown or text file, or - for standard input")
    parser.add_argument(
        "--image", action="append", default=[], metavar="FILE", help="a photo or logo; repeatable"
    )
    options.add_look(parser)
    options.add_output(parser)
    add_model_options(parser)
    options.add_image_source(parser)


def run(args: Namespace) -> int:
    return deliver(
        args,
        lambda: anypage.make(
            _brief(args.brief),
            images=args.image,
            model=model_settings(args),
            image_source=args.image_source,
            **options.look(args),
        ),
    )


def _brief(argument: str) -> str | Path:
    """A mistyped file name is an error, not a one-word brief."""
    from anypage.core.files import decode_text

    if argument == "-":
        return decode_text(sys.stdin.buffer.read(), "Standard input")
    named = re.fullmatch(r"\S+\.(md|markdown|txt)", argument, re.IGNORECASE)
    # Unlike Path.is_file, this does not raise when a long brief is no valid name.
    return Path(argument) if named or os.path.isfile(argument) else argument  # noqa: PTH113
