"""Puts together the loose texts that a designer set apart, but that read as one."""

import re

from msgspec.structs import replace

from anypage.reading.records import HEAD, VALUES, Piece
from anypage.reading.values import kind_of
from anypage.reading.words import calendar_names, fold, word_set

_SEPARATOR = re.compile(r"[/|•·∙●◦▪–—-]{1,2}")
_LONGEST_PART = 4  # words in one line of a title, or on one side of a separator
_MOST_LINES = 5  # of a title


def made_whole(pieces: list[Piece], lang: str) -> list[Piece]:
    """The pieces, with a split date or title as one."""
    return _with_head_whole(_with_dates_whole(pieces, lang))


def joined(first: Piece, second: Piece, between: str = " ") -> Piece:
    """Two neighbours as one piece, in the role of the first."""
    return replace(first, text=first.text + between + second.text, end=second.end)


def _is_short(piece: Piece) -> bool:
    return len(piece.text.split()) <= _LONGEST_PART


def _date_parts(piece: Piece, lang: str) -> list[str]:
    """Which parts of a date its words are; none if it has any other word."""
    parts = []
    for word in re.findall(r"[^\s,.]+", fold(piece.text)):
        if re.fullmatch(r"(?:19|20)\d\d", word):
            parts.append("year")
        elif re.fullmatch(r"[0-3]?\d(?:st|nd|rd|th|er)?", word):
            parts.append("number")
        elif units := [unit for unit in ("months", "days") if word in calendar_names(unit, lang)]:
            parts.append(units[0])
        else:
            return []
    return parts


def _with_dates_whole(pieces: list[Piece], lang: str) -> list[Piece]:
    whole: list[Piece] = []
    at = 0
    while at < len(pieces):
        parts: list[str] = []
        end = at
        while end < len(pieces) and (own := _date_parts(pieces[end], lang)):
            if set(own) & set(parts):
                break
            parts, end = parts + own, end + 1
        run = pieces[at:end]
        # A month beside a number may be a chart's bar, unless the tagger saw a date in both.
        is_sure = len(parts) > 2 or all(piece.role == "date" for piece in run)
        if run[1:] and is_sure and {"months", "number"} <= set(parts):
            text = " ".join(piece.text for piece in run)
            whole.append(replace(run[0], role="date", text=text, end=run[-1].end))
            at = end
        else:
            whole.append(pieces[at])
            at += 1
    return whole


def with_separators_tied(pieces: list[Piece]) -> list[Piece]:
    """A separator joins two texts that are alike. Otherwise it stays with the wordier one."""
    whole: list[Piece] = []
    for piece in pieces:
        if not whole or piece.block or not _is_separator(whole[-1]):
            whole.append(piece)
            continue
        mark = whole.pop()
        is_free = whole and not whole[-1].block and not whole[-1].text.startswith(mark.text)
        before = whole[-1] if is_free else None
        if before and _are_alike(before, piece, mark):
            whole[-1] = joined(joined(before, mark), piece)
        elif before and piece.role in (*VALUES, "title", "heading"):
            whole[-1:] = [joined(before, mark), piece]
        else:
            whole.append(replace(piece, text=f"{mark.text} {piece.text}", start=mark.start))
    if whole[1:] and _is_separator(whole[-1]) and not whole[-2].block:
        whole[-2:] = [joined(whole[-2], whole[-1])]
    return whole


def _is_separator(piece: Piece) -> bool:
    return not piece.block and bool(_SEPARATOR.fullmatch(piece.text.strip()))


def _are_alike(before: Piece, after: Piece, mark: Piece) -> bool:
    roles = {before.role, after.role}
    is_alike = roles <= {"date", "time", "place"} or (len(roles) == 1 and "contact" not in roles)
    last = before.text.rpartition(mark.text)[2]
    return is_alike and _is_short(after) and len(last.split()) <= _LONGEST_PART


def _with_head_whole(pieces: list[Piece]) -> list[Piece]:
    whole: list[Piece] = []
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        before = whole[-1] if whole else None
        # A link in lower case is inside a title only after a name: not in "presented" "to" "Ann".
        is_inside = before and before.role != "title" and not _is_opening(before.text)
        has_start = whole[1:] and _is_wording(whole[-2]) and _is_name(whole[-2].text)
        if before and _is_one_title(before, piece, following) and (has_start or not is_inside):
            confidence = max(p.confidence for p in (before, piece) if p.role == "title")
            whole[-1] = replace(joined(before, piece, "\n"), role="title", confidence=confidence)
            if is_inside:
                whole[-2:] = [replace(joined(whole[-2], whole[-1], "\n"), role="title")]
        elif before and before.role == piece.role == "kicker" and _is_link(piece.text.split()[0]):
            whole[-1] = joined(before, piece)  # "Certificate" "of Merit"
        else:
            whole.append(piece)
    return whole


def _is_link(text: str, words: str = "joining") -> bool:
    return fold(text).strip() in word_set(words) | word_set("pairing")


def _is_opening(link: str) -> bool:
    return link[0].isupper() and not _is_link(link, "dangling")


def _is_name(text: str) -> bool:
    return not any(word[0].islower() for word in text.split())


def _is_wording(piece: Piece) -> bool:
    return _is_short(piece) and not kind_of(piece.text) and not piece.text.endswith((".", ":"))


def _is_one_title(before: Piece, piece: Piece, following: Piece | None) -> bool:
    """Whether they are lines of one title: both are marked so, or one cannot stand alone."""
    lines = before.text.split("\n")
    if not _is_wording(piece) or len(lines) >= _MOST_LINES:
        return False
    if before.role != "title":
        return piece.role == "title" and _is_link(before.text)
    if piece.role == "title" or _is_link(lines[-1]):
        return True
    if _is_link(piece.text, "pairing"):
        return following is not None and _is_wording(following)
    # A title that is set a word to a line goes on while the words do.
    is_stacked = len(lines) > 1 and not any(" " in line for line in (*lines, piece.text))
    is_free = piece.role in (*HEAD, "item", "text") and not (following and following.joined)
    is_pair = len(lines) > 2 and _is_link(lines[-2], "pairing")
    return is_stacked and is_free and not is_pair and piece.text.isupper() == lines[-1].isupper()
