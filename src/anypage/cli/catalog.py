"""`anypage catalog`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

import anypage
from anypage.cli import options
from anypage.cli.presenting import print_json

_COLUMNS: dict[str, Callable[[dict[str, Any]], str]] = {
    "categories": lambda c: f"{c['width']}x{c['height']}".ljust(11) + ", ".join(c["styles"]),
    "designs": lambda design: design["summary"],
    "styles": lambda style: style["description"],
    "sizes": lambda size: f"{size['width']}x{size['height']} at {size['dpi']:g} dpi",
    "fonts": lambda font: font["kind"],
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="PICTURE", help="show every design in this .png or .jpg file"
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    catalog = anypage.catalog(*filter(None, [args.output]))
    if args.json:
        print_json(catalog)
        return 0
    if args.output:
        print(args.output)
        return 0
    for section, entries in catalog.items():
        width = max(len(entry["name"]) for entry in entries)
        print(f"{section.capitalize()} ({len(entries)})")
        for entry in entries:
            print(f"  {entry['name']:{width}}  {_COLUMNS[section](entry)}")
        print()
    return 0
