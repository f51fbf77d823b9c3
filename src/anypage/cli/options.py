"""Options that several commands share."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

SIZE_HELP = "1275x1650, 210x297mm, 8x3ft, 16:9, a4, a4-landscape, letter, story, ..."
# A brief may well end with a link to a page or a picture's name, but hardly with one of these.
_SPACED_NAME = re.compile(
    r"[^\n,;!?]{1,200}\.(md|markdown|txt|json|docx|pptx|xlsx|csv)", re.IGNORECASE
)


def add_json(parser: ArgumentParser) -> None:
    """`--json`."""
    parser.add_argument("--json", action="store_true", help="print the outcome as JSON")


def add_size(parser: ArgumentParser, default: str) -> None:
    """`--size`, whose absence means `default`."""
    parser.add_argument("--size", help=f"the canvas: {SIZE_HELP} (default: {default})")


def add_output(parser: ArgumentParser, *, required: bool = False) -> None:
    """`-o`, repeatable, with the options for a printer and `--json`."""
    text = "a file to write: .html, .png, .jpg, .pdf, .pptx or .docx; repeatable"
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        required=required,
        metavar="OUT",
        help=text if required else f"{text} (default: a new .html file here)",
    )
    add_printing(parser)
    add_json(parser)


def add_printing(parser: ArgumentParser) -> None:
    """`--bleed` and `--sheet`."""
    parser.add_argument(
        "--bleed",
        default="0",
        metavar="LENGTH",
        help="in a PDF, extend the artwork past the trim and add crop marks: 3mm, 0.125in",
    )
    parser.add_argument(
        "--sheet",
        metavar="SIZE",
        help="in a PDF, put several small pages on each sheet: a4, letter, labels such as "
        "avery-5163 or avery-L7160, a4-tent for folded cards, or booklet",
    )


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


def add_source(parser: ArgumentParser, name: str) -> None:
    """The argument that `source` interprets."""
    parser.add_argument(
        name,
        help="free text; a .md, .txt, .json, .docx, .pptx, .xlsx, .csv, .html, .pdf or picture "
        "file; or - for standard input",
    )


def source(argument: str) -> str | Path | tuple[str, bytes]:
    """Text, a path or standard input. A mistyped file name is an error, not a one-word brief."""
    from anypage.core import limits
    from anypage.pipeline.sources import SUFFIXES

    if argument == "-":
        data = sys.stdin.buffer.read(limits.MAX_FILE_BYTES + 1)
        limits.enforce(len(data), limits.MAX_FILE_BYTES, "bytes of input", "supply less")
        return ("Standard input", data) if data else ""
    # Unlike Path.is_file, this does not raise when a long brief is no valid name.
    is_file = os.path.isfile(argument)  # noqa: PTH113
    is_word = not re.search(r"\s", argument) and argument.lower().endswith(SUFFIXES)
    is_name = is_word or _SPACED_NAME.fullmatch(argument)
    return Path(argument) if is_file or is_name else argument


def add_theme(parser: ArgumentParser, default: str) -> None:
    """The choices that `restyle` shares with `make`; the absence of one means `default`."""
    parser.add_argument(
        "--style", action="append", default=[], help=f"a style; repeatable (default: {default})"
    )
    parser.add_argument(
        "--design",
        metavar="NAME|FILE",
        help=f"a catalog design, or a template of your own (default: {default})",
    )
    parser.add_argument(
        "--brand", metavar="FILE", help="colours, fonts, logo and letterhead, as JSON or TOML"
    )
    parser.add_argument("--variants", type=int, default=1, metavar="N", help="how many designs")
    add_seed(parser)


def theme(args: Namespace) -> dict[str, Any]:
    """What `add_theme` read, as keyword arguments."""
    names = ("design", "brand", "variants", "seed")
    return {"styles": args.style, **{name: getattr(args, name) for name in names}}


def add_wish(parser: ArgumentParser) -> None:
    """`--wish`."""
    parser.add_argument(
        "--wish",
        action="append",
        default=[],
        metavar="TEXT",
        help="a covering note or feedback, as typed: 'darker, title bigger', 'black and white', "
        "'sales as a chart', 'soup is £6 now'; repeatable",
    )


def add_category(parser: ArgumentParser) -> None:
    """`--category`."""
    parser.add_argument("--category", default="", help="the kind of page (default: inferred)")


def add_look(parser: ArgumentParser) -> None:
    """The design choices of `make` and `compose`."""
    add_category(parser)
    parser.add_argument(
        "--size",
        action="append",
        help=f"the canvas: {SIZE_HELP}; repeat it for a campaign in one design (default: inferred)",
    )
    parser.add_argument(
        "--pages",
        type=int,
        metavar="N",
        help="how many pages (default: what the content calls for)",
    )
    parser.add_argument(
        "--like", type=Path, metavar="PAGE", help="a saved page whose design to use"
    )
    add_theme(parser, "inferred")


def look(args: Namespace) -> dict[str, Any]:
    """What `add_look` read, as keyword arguments."""
    names = ("category", "size", "pages", "like")
    return theme(args) | {name: getattr(args, name) for name in names}
