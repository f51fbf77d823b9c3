"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from typing import Any

SIZE_HELP = "1275x1650, 210x297mm, a4, a4-landscape, letter, story, ..."


def add_json(parser: ArgumentParser) -> None:
    """`--json`."""
    parser.add_argument("--json", action="store_true", help="print the outcome as JSON")


def add_size(parser: ArgumentParser, default: str) -> None:
    """`--size`, whose absence means `default`."""
    parser.add_argument("--size", help=f"the canvas: {SIZE_HELP} (default: {default})")


def add_output(parser: ArgumentParser, *, required: bool = False) -> None:
    """`-o`, repeatable, and `--json`."""
    text = "a file to write: .html, .png, .jpg, .pdf or .pptx; repeatable"
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        required=required,
        metavar="OUT",
        help=text if required else f"{text} (default: a new .html file here)",
    )
    add_json(parser)


def add_seed(parser: ArgumentParser) -> None:
    """`--seed`."""
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same result")


def add_image_source(parser: ArgumentParser, default: str = "art") -> None:
    """`--image-source`."""
    parser.add_argument(
        "--image-source",
        metavar="SOURCE",
        help="what fills image placeholders: art, a folder, diffusers:MODEL or openai:MODEL "
        f"(default: {default})",
    )


def add_look(parser: ArgumentParser) -> None:
    """The design choices of `make` and `compose`."""
    parser.add_argument("--category", default="", help="the kind of page (default: inferred)")
    parser.add_argument(
        "--style", action="append", default=[], help="a style; repeatable (default: inferred)"
    )
    add_size(parser, "inferred")
    parser.add_argument("--brand", metavar="FILE", help="colours, fonts and logo, as JSON or TOML")
    parser.add_argument("--variants", type=int, default=1, metavar="N", help="how many designs")
    add_seed(parser)


def look(args: Namespace) -> dict[str, Any]:
    """What `add_look` read, as keyword arguments."""
    names = ("category", "size", "brand", "variants", "seed")
    return {"styles": args.style, **{name: getattr(args, name) for name in names}}
