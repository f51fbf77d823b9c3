"""A request, such as "make this an elegant menu:", on the line above or below a Markdown body."""

import re

from msgspec.structs import replace

from anypage.core.addresses import strings_of
from anypage.core.content import Content, Wishes, plain
from anypage.reading.structure.documents import category_named_in
from anypage.reading.structure.pieces import Piece
from anypage.resources.catalog.styles import styles

#: A longer paragraph is the document's own.
MAX_REQUEST_CHARS = 240
#: "Dinner menu" above a title is a kicker.
MIN_REQUEST_WORDS = 3


def is_request(text: str) -> bool:
    """Whether a text is a brief: one plain paragraph, or one that opens with talk."""
    first = text.strip().partition("\n")[0]
    if first.startswith(("*", "_", ">", "- ")):
        return False
    if "**" not in text and (first[:1].islower() or not re.search(r"\n\s*\n", text.strip())):
        return True
    words = first.split()
    is_talk = len(words) >= MIN_REQUEST_WORDS and any(word.islower() for word in words)
    opening = re.split(r"[.!?]\s", first)[0]
    return is_talk and bool(category_named_in(opening))


def without_requests(
    pieces: list[Piece], known: Content
) -> tuple[list[Piece], Content, tuple[str, ...]]:
    """The pieces without the requests, what those ask for, and their words.

    Only a line that names a kind of page or a style, or is punctuated as talk, is shown to the
    reader of briefs. It is a request only if that reader would print less than half of it, or if
    it leads up to the body with a colon.
    """
    requests: list[Piece] = []
    opens = [piece.tag for piece in pieces[:2]] in (
        ["paragraph", "heading"],
        ["paragraph", "table"],
    )
    for piece in pieces[:1] * opens + pieces[1:][-1:]:
        line, is_first = plain(piece.text), piece is pieces[0]
        words = re.findall(r"\w+", line.casefold())
        if piece.tag != "paragraph" or len(line) > MAX_REQUEST_CHARS:
            continue
        named = category_named_in(line) if is_first else ""
        is_talk = is_first and (line.endswith((":", "?")) or line[:1].islower())
        asks = named or is_talk or styles().keys() & set(words)
        if not asks or len(words) < MIN_REQUEST_WORDS or (not is_first and "\n" in line):
            continue
        from anypage.reading.briefs import read_brief

        asked = read_brief(line).content
        printed = sum(len(text) for text in strings_of(asked) if text.casefold() in line.casefold())
        if is_first:
            is_asked = 2 * printed < len(line) or bool(named and line.endswith(":"))
        else:
            is_asked = not printed and bool(asked.wishes.styles)
        if is_asked:
            wishes = asked.wishes if known.wishes == Wishes() else known.wishes
            category = known.category or (named and (asked.category or named))
            known = replace(known, category=category, wishes=wishes)
            requests.append(piece)
    kept = [piece for piece in pieces if not any(piece is request for request in requests)]
    return kept, known, tuple(plain(request.text) for request in requests)
