"""`anypage read`."""

import sys
from argparse import ArgumentParser, Namespace

import anypage
from anypage.cli import options
from anypage.cli.presenting import listed


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser, "source")
    options.add_category(parser)
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="OUT",
        help="a .md or .json file to write, with its pictures; repeatable (default: print it)",
    )
    parser.add_argument("--json", action="store_true", help="print the content as JSON")


def run(args: Namespace) -> int:
    from anypage.core.content_json import to_json
    from anypage.core.fault import errors
    from anypage.reading.markdown import write_markdown

    reading = anypage.read(options.source(args.source), *args.output, category=args.category)
    lines = [f"left out: {clause}" for clause in reading.left_out]
    lines += [f"note: {note}" for note in reading.notes]
    if reading.pictures and not args.output:
        lines.append("note: Pictures are only named here; with -o they are saved beside the text.")
    sys.stderr.writelines(f"{line}\n" for line in (*lines, *listed(reading.faults)))
    if args.output and not args.json:
        print(*args.output, sep="\n")
    else:
        text = f"{to_json(reading.content)}\n" if args.json else write_markdown(reading.content)
        # Redirected, this is a file that `make` takes back, whatever the terminal's encoding.
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
    return 1 if errors(reading.faults) else 0
