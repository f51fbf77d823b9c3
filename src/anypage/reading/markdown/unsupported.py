"""What other programs make of Markdown and anypage does not, so that the user is told."""

import re
from collections.abc import Iterator, Sequence

from anypage.core.runs import runs_in
from anypage.reading.markdown.front_matter import Settings
from anypage.reading.structure.pieces import Piece, descend

_AS_TYPED = {
    r"(?<![\w:]):[a-z][a-z0-9_+-]{1,40}:(?![\w:])": "paste the emoji itself",
    r"\$\$?(?=[^$\n]{0,200}(?:\\[a-zA-Z]|[\^_][\w{]))[^$\n]{1,200}\$\$?(?!\d)": (
        "formulas are not typeset, so use the symbols themselves or a picture"
    ),
}


def notes_on(pieces: Sequence[Piece], settings: Settings) -> Iterator[str]:
    """A note for each of emoji codes, formulas and a table of contents, if there are any."""
    shown = (piece for piece in descend(pieces) if piece.tag not in ("code", "notes"))
    words = "\n".join(run.text for piece in shown for run in runs_in(piece.text) if not run.code)
    for pattern, advice in _AS_TYPED.items():
        if found := re.search(pattern, words):
            yield f"{found[0]} is printed as typed; {advice}."
    for key in ("toc", "table-of-contents"):
        if str(settings.get(key)).lower() in ("true", "yes"):
            yield f"No table of contents is made, although the front matter has `{key}`."
