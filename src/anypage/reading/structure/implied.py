"""Structure that is typed by hand and not marked: captions, and lines that act as headings."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from anypage.core.content import plain
from anypage.core.runs import cut, runs_in, unbolded
from anypage.reading.structure.lines import MAX_VALUE_CHARS, record_of, without_period
from anypage.reading.structure.pieces import Piece

#: A caption that says it is one.
NUMBERED_CAPTION = re.compile(
    r"(?:fig\w*|tab\w*|chart|photo|foto|plate|exhibit|abb\w*|рис\w*|табл\w*|図|图|表)\.? ?"
    r"\d+(?:[.-]\d+)*\s*[:：.–—-]\s*\S",
    re.IGNORECASE,
)
#: Pandoc's mark for a table's caption, which is not printed.
_PANDOC = re.compile(r"(?:[Tt]able)?:\s+")
_NOTHING = Piece("rule")


def with_captions(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces with each caption given to its picture, or as small print beside its table."""
    kept: list[Piece] = []
    for piece, after in pairwise([*pieces, _NOTHING]):
        before = kept[-1] if kept else _NOTHING
        words, beside = plain(piece.text), {before.tag, after.tag}
        if piece.tag == "paragraph" and "table" in beside and (mark := _PANDOC.match(words)):
            piece = Piece("small", cut(piece.text, mark.end()))
        elif piece.tag == "caption" or (
            piece.tag == "paragraph"
            and beside & {"table", "picture"}
            and NUMBERED_CAPTION.match(words)
        ):
            if before.tag == "picture" and not before.text and after.tag != "table":
                piece = replace(kept.pop(), text=piece.text)
            else:
                piece = Piece("small", piece.text)
        kept.append(piece)
    return kept


def is_logo(picture: Piece) -> bool:
    """Whether a picture's file name or alt text says that it is the logo."""
    name = "" if picture.image.startswith("data:") else picture.image.rpartition("/")[2]
    return bool(re.search(r"(?<![a-z])logo(?![a-z])", f"{name} {picture.alt}".lower()))


def with_bold_headings(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces with each short bold line that leads some text as a heading.

    It is a peer of the heading before it, unless bold lines begin right under that heading.
    """
    kept, level = list(pieces[:1]), max(2, pieces[0].level) if pieces else 2
    is_styled = any(piece.tag == "heading" and piece.level for piece in pieces)
    for piece, after in pairwise([*pieces[1:], _NOTHING]):
        is_text = after.tag == "paragraph" and not _is_bold(after)
        is_prose = is_text and (is_styled or len(plain(after.text)) > MAX_VALUE_CHARS)
        if _is_label(piece) and _is_bold(piece) and (is_prose or _is_listed(after)):
            level += kept[-1].tag == "heading" and kept[-1].level > 0
            piece = Piece("heading", piece.text, level=level)
        elif piece.tag == "heading":
            level = piece.level or 2
        kept.append(piece)
    return kept


def with_headed_lists(pieces: Sequence[Piece]) -> list[Piece]:
    """A deck's pieces, with the short lines above a slide's several lists as their headings."""
    kept: list[Piece] = []
    for _, run in groupby(pieces, lambda piece: piece.tag == "break"):
        slide = list(run)
        level = max((piece.level for piece in slide if piece.tag == "heading"), default=2)
        heads = {
            n
            for n, (piece, after) in enumerate(pairwise(slide))
            if after.tag == "list" and _is_label(piece)
        }
        kept += (
            Piece("heading", piece.text, level=level + 1)
            if n in heads and len(heads) > 1
            else piece
            for n, piece in enumerate(slide)
        )
    return kept


def _is_bold(piece: Piece) -> bool:
    return unbolded(piece.text) != piece.text


def _is_listed(piece: Piece) -> bool:
    """Whether a piece is a list, a table, or a dated job that opens in bold."""
    is_job = runs_in(piece.text)[0].bold and bool(without_period(piece.text)[1])
    return piece.tag in ("list", "table") or is_job


def _is_label(piece: Piece) -> bool:
    """Whether a piece is a few words that are no sentence, price, fact or dated job."""
    words = plain(piece.text)
    is_short = piece.tag == "paragraph" and len(words) <= MAX_VALUE_CHARS and "\n" not in words
    if not is_short or words.endswith((".", ",", "!")):
        return False
    return not record_of(piece.text) and not without_period(piece.text)[1]
