"""`anypage score`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.cli.presenting import print_json
from anypage.evaluation.metrics import CLIP_MODEL, metric


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an HTML page")
    parser.add_argument(
        "--against", type=Path, metavar="REFERENCE", help="the HTML page that it should look like"
    )
    parser.add_argument(
        "--elements", type=Path, metavar="JSON", help="the texts and images that it should hold"
    )
    options.add_size(parser, "the body's size")
    add_clip(parser)
    parser.add_argument(
        "--intention", default="", help="what it is for: for the reward, and --model to rate"
    )
    options.add_json(parser)
    add_model_options(parser)


def add_clip(parser: ArgumentParser) -> None:
    """`--clip`, which `eval` shares."""
    parser.add_argument(
        "--clip",
        nargs="?",
        const=CLIP_MODEL,
        metavar="MODEL",
        help=f"compare looks with {CLIP_MODEL}, or with another image encoder; downloads it",
    )


def run(args: Namespace) -> int:
    from anypage.browser import warm_up

    warm_up()
    from anypage.evaluation.scoring import score

    scores = score(
        args.file,
        against=args.against,
        elements=args.elements,
        size=args.size,
        clip=args.clip,
        # ANYPAGE_MODEL names a writer of pages, which is not thereby asked to judge them.
        model=model_settings(args) if args.model else None,
        intention=args.intention,
    )
    if args.json:
        print_json(scores)
    else:
        for name, value in scores.items():
            print(f"{metric(name).label:<14} {value:.{metric(name).digits}f}")
    return 0
