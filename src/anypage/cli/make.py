"""`anypage make`."""

from argparse import ArgumentParser, Namespace

import anypage
from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.cli.presenting import deliver


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser, "brief")
    parser.add_argument(
        "--image", action="append", default=[], metavar="FILE", help="a photo or logo; repeatable"
    )
    options.add_wish(parser)
    options.add_look(parser)
    options.add_output(parser)
    add_model_options(parser)
    options.add_image_source(parser)


def run(args: Namespace) -> int:
    return deliver(args, lambda: _made(args), sources=args.image, names_kind=not args.category)


def _made(args: Namespace) -> "anypage.Result":
    from anypage.pipeline.sources import category_for

    source, look = options.source(args.brief), options.look(args)
    if not any(look.get(choice) for choice in ("category", "size", "design")):
        look["category"] = category_for(source, args.output)
    return anypage.make(
        source,
        images=args.image,
        wish="\n".join(args.wish),
        model=model_settings(args),
        image_source=args.image_source,
        **look,
    )
