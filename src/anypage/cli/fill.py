"""`anypage fill`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from anypage.cli import options
from anypage.cli.presenting import print_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("template", type=Path, help="an HTML document with {{column}} fields")
    parser.add_argument("rows", type=Path, help="a CSV or XLSX file with a header row")
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        required=True,
        metavar="OUT",
        help="'out/{column}.pdf' (or .png, .jpg, .html, .pptx, .docx) for a file a row; "
        "all.pdf or all.pptx for one file; repeatable",
    )
    add = parser.add_argument
    add("--tab", metavar="NAME", help="a workbook's tab, by name or number (default: the open one)")
    add("--encoding", metavar="NAME", help="a CSV file's encoding, such as windows-1252")
    add(
        "--locale",
        metavar="REGION",
        help="the region of a workbook's short dates and separators, such as en_GB "
        "(default: this computer's)",
    )
    options.add_printing(parser)
    options.add_size(parser, "the body's size")
    options.add_json(parser)


def run(args: Namespace) -> int:
    from anypage.pipeline.filling import fill

    settings = ("size", "tab", "encoding", "locale", "bleed", "sheet")
    outcome = fill(args.template, args.rows, *args.output, **{n: vars(args)[n] for n in settings})
    if args.json:
        print_json(
            {
                "sound": outcome.sound,
                "files": list(map(str, outcome.files)),
                "pages": outcome.pages,
                "fitted": outcome.fitted,
                "problems": [problem._asdict() for problem in outcome.problems],
                "blanks": outcome.blanks,
                "notes": outcome.notes,
            }
        )
    else:
        summary = f"{outcome.pages:,} page(s), {outcome.fitted:,} row(s) fitted"
        notes = (f"note: {note}" for note in outcome.notes)
        print(*notes, *outcome.problems, summary, sep="\n", file=sys.stderr)
        print(*outcome.files, sep="\n")
    return 0 if outcome.sound else 1
