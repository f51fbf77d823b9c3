"""Dispatching to a command, and turning errors into exit codes."""

import argparse
import atexit
import gc
import io
import logging
import sys
from collections.abc import Sequence
from importlib import import_module

from anypage.core.errors import AnypageError

COMMANDS = {
    "make": "design a document from a brief, Markdown, Word or PowerPoint",
    "read": "show what is understood of a source, as Markdown to edit",
    "compose": "design a page from loose texts and images",
    "derender": "turn a picture or PDF into an editable document",
    "check": "list the faults of documents",
    "fit": "repair a document until it is sound",
    "resize": "set a document on another canvas",
    "restyle": "set a document in another style, design or brand",
    "revise": "change a document by instruction, through a model",
    "export": "write documents as HTML, PNG, JPEG, PDF, PPTX or DOCX",
    "fill": "make a page for each row of a spreadsheet",
    "catalog": "list categories, designs, styles, sizes and fonts",
    "score": "give one page's metrics and rewards",
    "eval": "compare systems on a task",
    "synth": "synthesise a training dataset",
    "train": "fine-tune a model, mine hard cases, run HARL or export for another trainer",
    "serve": "open the studio and the HTTP API",
    "mcp": "serve assistants over the Model Context Protocol",
}
_EXIT_CODES = "Exit codes: 0 sound, 1 faults remain, 2 bad input, 3 the browser or model failed."
# At the default of 700, collecting garbage takes a tenth of a short command.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
_INTERRUPTED = 130


def build_parser(command: str | None = None) -> argparse.ArgumentParser:
    """The parser, with the arguments of `command` alone, so that only its module is loaded."""
    description = "Designed, editable documents that never overflow."
    parser = argparse.ArgumentParser("anypage", description=description, epilog=_EXIT_CODES)
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        child = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name == command:
            import_module(f"anypage.cli.{name}").add_arguments(child)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    if argv is None:
        argv = sys.argv[1:]
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # or Python would search all that is left for garbage
    parser = build_parser(argv[0] if argv else None)
    args = parser.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"anypage {version('anypage')}")
        return 0
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # faults quote text of any script
    log, handler = logging.getLogger("anypage"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    log.propagate = False
    try:
        return int(import_module(f"anypage.cli.{args.command}").run(args))
    except AnypageError as error:
        print(f"anypage: {error}", file=sys.stderr)
        return error.exit_code
    except (KeyboardInterrupt, BrokenPipeError):
        return _INTERRUPTED
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)
        log.propagate = True
