"""`anypage check`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from anypage.cli import options
from anypage.cli.presenting import listed, print_json
from anypage.core.errors import AnypageError, InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="file", help="HTML files")
    options.add_size(parser, "the size that each states")
    parser.add_argument("--strict", action="store_true", help="add the paper's dialect rules")
    parser.add_argument("-o", "--output", type=Path, metavar="PNG", help="draw the faults here")
    options.add_json(parser)


def run(args: Namespace) -> int:
    from anypage.browser import warm_up

    warm_up()
    from anypage.core.files import recording_reads, write_all
    from anypage.exporters.files import numbered
    from anypage.pipeline.overwriting import refuse_overwriting

    if args.output and args.output.suffix.lower() != ".png":
        raise InputError(f"Cannot draw faults in {args.output}; name a .png file.")
    with recording_reads() as inputs:
        code, pages, drawings = _check(args)
    if args.output and code < 2:
        paths = numbered(args.output, len(drawings))
        refuse_overwriting(paths, inputs)
        write_all(dict(zip(paths, drawings, strict=True)))
    if args.json:
        print_json({"sound": code == 0, "pages": pages})
    return code


def _check(args: Namespace) -> tuple[int, list[dict[str, object]], list[bytes]]:
    """Report on each file as it is done. Gives the exit code, and each page's JSON and drawing."""
    from anypage.exporters.marked import draw_faults
    from anypage.pipeline.checking import check_each

    code = 0
    pages: list[dict[str, object]] = []
    drawings: list[bytes] = []
    outcomes = check_each(args.files, size=args.size, strict=args.strict)
    for number, (file, outcome) in enumerate(zip(args.files, outcomes, strict=True), 1):
        origin = {"file": str(file), "document": number}
        if isinstance(outcome, AnypageError):
            code = max(code, outcome.exit_code)
            pages.append({**origin, "sound": False, "error": str(outcome)})
            where = "" if str(file) in str(outcome) else f"{file}: "
            print(f"anypage: {where}{outcome}", file=sys.stderr)
            continue
        code = max(code, 0 if outcome.sound else 1)
        if args.output:
            drawings += (draw_faults(page.page, page.faults) for page in outcome.pages)
        if args.json:
            pages += (summary | origin for summary in outcome.page_summaries())
        else:
            count = len(outcome.layouts)
            size = f"{count} pages, {outcome.canvas}" if count > 1 else outcome.canvas
            print(f"{file}: {'sound' if outcome.sound else 'not sound'} ({size})")
            sys.stdout.writelines(f"  {fault}\n" for fault in listed(outcome.faults, count))
    return code, pages, drawings
