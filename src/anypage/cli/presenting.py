"""Saving a command's result and telling the user about it."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anypage.core.fault import Fault
    from anypage.pipeline.result import Result

_MOST_LISTED = {"error": 20, "warning": 3}


def deliver(
    args: Namespace,
    produce: Callable[[], "Result"],
    stem: str = "",
    *,
    sources: Sequence[str | Path] = (),
    names_kind: bool = False,
) -> int:
    """Produce a result, write `args.output`, report, and return the exit code.

    Without outputs, it writes a new HTML file named after `stem` or the page's largest text. An
    output that is wrong, or is one of `sources`, is refused before any work is done.
    `names_kind` also tells which kind of page was inferred.
    """
    from anypage.browser import warm_up

    warm_up()
    from anypage.core.files import unused_path
    from anypage.exporters.files import Printing, kind_of
    from anypage.pipeline.overwriting import refuse_overwriting

    Printing.of(args.bleed, args.sheet, [kind_of(output) for output in args.output])
    refuse_overwriting([Path(output) for output in args.output], map(Path, sources))
    result = produce()
    outputs = args.output or [unused_path(Path(), stem or result.title)]
    files = result.save(*outputs, bleed=args.bleed, sheet=args.sheet)
    if args.json:
        pages = result.page_summaries()
        print_json({"sound": result.sound, "files": list(map(str, files)), "pages": pages})
    else:
        content = result.documents[0].document.content
        if names_kind and content and content.category:
            print(f"made as: {content.category} (--category names another kind)", file=sys.stderr)
        _explain(result)
        print(*files, sep="\n")
    return 0 if result.sound else 1


def print_json(value: object) -> None:
    """Print a value as indented JSON."""
    print(json.dumps(value, indent=2))


def listed(faults: "Sequence[Fault]", pages: int = 1) -> list[str]:
    """A line for each fault, errors first. A long run of one kind is counted, not listed."""
    kinds: dict[str, list[Fault]] = {}
    for fault in sorted(faults, key=lambda fault: fault.severity != "error"):
        kinds.setdefault(fault.code, []).append(fault)
    lines = []
    for code, kind in kinds.items():
        most = _MOST_LISTED[kind[0].severity]
        lines += [
            f"page {fault.page}: {fault}" if pages > 1 else str(fault) for fault in kind[:most]
        ]
        if len(kind) > most:
            lines.append(f"and {len(kind) - most:,} more of {code}; --json lists all")
    return lines


def _explain(result: "Result") -> None:
    from anypage.pipeline.telling import LOST, OBEYED, unexplained

    documents = result.documents
    shared = [note for note in result.notes if all(note in other.notes for other in documents)]
    lines = [note for note in shared if note.startswith(LOST)]
    lines += [f"obeyed: {note.removeprefix(OBEYED)}" for note in shared if note.startswith(OBEYED)]
    lines += [f"left out: {clause}" for clause in unexplained(result.left_out, shared)]
    lines += [f"note: {note}" for note in shared if not note.startswith((LOST, OBEYED))]
    for number, document in enumerate(documents, 1):
        prefix = f"document {number}: " if len(documents) > 1 else ""
        lines += [f"{prefix}note: {note}" for note in document.notes if note not in shared]
        lines += [prefix + line for line in listed(document.faults, len(document.layouts))]
    for line in lines:
        print(line, file=sys.stderr)
