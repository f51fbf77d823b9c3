"""`anypage check`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from anypage.cli import options
from anypage.cli.presenting import listed, print_json
from anypage.core.errors import AnypageError, InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="file", help="HTML pages")
    options.add_size(parser, "each body's size")
    parser.add_argument("--strict", action="store_true", help="add the paper's dialect rules")
    parser.add_argument("-o", "--output", type=Path, metavar="PNG", help="draw the faults here")
    options.add_json(parser)


def run(args: Namespace) -> int:
    from anypage.browser import warm_up

    warm_up()
    from anypage.core.files import write_all
    from anypage.exporters.files import numbered
    from anypage.exporters.marked import draw_faults
    from anypage.pipeline.checking import check_each

    if args.output and args.output.suffix.lower() != ".png":
        raise InputError(f"Cannot draw faults in {args.output}; name a .png file.")
    code, pages, drawings = 0, [], []
    outcomes = check_each(args.files, size=args.size, strict=args.strict)
    for file, outcome in zip(args.files, outcomes, strict=True):
        if isinstance(outcome, AnypageError):
            code = max(code, outcome.exit_code)
            pages.append({"file": str(file), "sound": False, "error": str(outcome)})
            where = "" if str(file) in str(outcome) else f"{file}: "
            print(f"anypage: {where}{outcome}", file=sys.stderr)
            continue
        code = max(code, 0 if outcome.sound else 1)
        if args.output:
            drawings.append(draw_faults(outcome.page, outcome.faults))
        if args.json:
            pages.append({"file": str(file), **outcome.summary()})
        else:
            print(f"{file}: {'sound' if outcome.sound else 'not sound'} ({outcome.canvas})")
            sys.stdout.writelines(f"  {fault}\n" for fault in listed(outcome.faults))
    if args.output and code < 2:
        write_all(dict(zip(numbered(args.output, len(drawings)), drawings, strict=True)))
    if args.json:
        print_json({"sound": code == 0, "pages": pages})
    return code
