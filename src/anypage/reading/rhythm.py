"""Finds the records in loose texts by their rhythm: a number, day or time that comes round again.

The tagger judges each text by itself; a list shows its records better by what repeats in it.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec.structs import replace

from anypage.reading.records import VALUES, Piece
from anypage.reading.values import kind_of
from anypage.reading.words import calendar_names, fold, named_in

_NUMBERED = re.compile(r"([^\W\d]+ )?(\d\d?)[.):]?")  # "2", "Week 02"
_USUAL_RECORD = 4  # texts: a day, a time, a class and its teacher
_LONGEST_RECORD = 10  # a time, and three rooms that each have a talk and a speaker
_SURE = 4  # records, from which their rhythm counts for more than the tagger's roles
_LONGEST_MARK = 24  # characters
_HEAD_REACH = 6  # texts after the title, beyond which a kicker or subtitle belongs to the body
_DETAILS = ("date", "time", "price", "contact")


def in_step(pieces: list[Piece], lang: str) -> tuple[list[Piece], set[int]]:
    """The pieces in the roles that their rhythm gives them, and which of them are in a list."""
    pieces = _by_neighbours(pieces)
    marks = [_mark(piece, lang) for piece in pieces]
    listed: set[int] = set()
    for kind in ("count", "date", "time", "value"):
        for chain in _chains(pieces, marks, kind, listed):
            spans = _records(pieces, marks, chain, kind)
            if not spans:
                continue
            whole = range(spans[0].start, spans[-1].stop)
            role = kind if kind != "count" else "date" if " " in pieces[chain[0]].text else "value"
            has_captions = kind == "value" and any(pieces[n].role == "label" for n in whole)
            for mark, span in zip(chain, spans, strict=True):
                record = list(
                    _recast(pieces, span, mark, role, "label" if has_captions else "item")
                )
                if [piece.role for piece in record] == ["value", "date"]:  # a point of a series
                    record = [replace(record[1], joined=False), replace(record[0], joined=True)]
                pieces[span.start : span.stop] = record
            listed.update(whole)
            _set_apart(pieces, whole, listed)
    return _with_head_near(pieces), listed


def _mark(piece: Piece, lang: str) -> str:
    """The kind of value that it is, if that could open a record."""
    kind = kind_of(piece.text) or "date" * (fold(piece.text) in calendar_names("days", lang))
    if kind in ("date", "time"):
        return kind
    is_figure = len(piece.text) <= _LONGEST_MARK and (
        re.search(r"\d", piece.text) or named_in("days", piece.text, lang)
    )
    return piece.role if is_figure and piece.role in ("date", "time", "value") else ""


def _chains(pieces: list[Piece], marks: list[str], kind: str, listed: set[int]) -> list[list[int]]:
    """Runs of marks of one kind, each near enough to the last to open the next record."""
    chains: list[list[int]] = []
    for n, piece in enumerate(pieces):
        is_mark = _NUMBERED.fullmatch(piece.text) if kind == "count" else marks[n] == kind
        if not is_mark or n in listed:
            continue
        if chains and _goes_on(pieces, marks, chains[-1], n, kind):
            chains[-1].append(n)
        else:
            chains.append([n])
    fewest = 2 if kind in ("date", "time") else 3
    return [c for c in chains if len(c) >= fewest and listed.isdisjoint(range(c[0], c[-1]))]


def _goes_on(pieces: list[Piece], marks: list[str], chain: list[int], at: int, kind: str) -> bool:
    last = chain[-1]
    if not 2 <= at - last <= _LONGEST_RECORD:
        return False
    roles = [piece.role for piece in pieces[last + 1 : at]]
    between = marks[last + 1 : at]
    if "block" in roles or between.count("time") > 1 or ("title" in roles and len(chain) < _SURE):
        return False
    if kind == "count":
        old, new = (_NUMBERED.fullmatch(pieces[n].text) for n in (last, at))
        return bool(old and new and old[1] == new[1] and int(old[2]) + 1 == int(new[2]))
    if "heading" in roles:
        return False
    if kind == "value":
        is_even = len(chain) < 2 or at - last == last - chain[-2]
        return is_even and len(roles) < 3 and marks[last + 1 : last + 2] == marks[at + 1 : at + 2]
    is_labelled = roles[-1] == "label" and not re.search(r": \S", pieces[at - 1].text)
    return not is_labelled and "date" not in between


def _records(pieces: list[Piece], marks: list[str], chain: list[int], kind: str) -> list[range]:
    """The texts of each mark's record; nothing if the chain is no list."""
    steps = [b - a for a, b in pairwise(chain)]
    step, first = min(steps), chain[0]
    is_sure = len(chain) >= _SURE or kind == "count"
    if not is_sure and max(steps) > _USUAL_RECORD:
        return []
    if kind == "count" and int(re.sub(r"\D", "", pieces[first].text)) > 1:
        return []
    if kind == "date" and all(marks[n + 1] == "value" for n in chain[:-1]):
        return []  # a series of figures
    if kind != "count" and first and _is_named_before(pieces, marks, chain):
        names = {pieces[n + 1].role for n in chain[:-1]}
        is_even = len(chain) > 2 and max(steps) == step <= min(3, first + 1) and names == {"item"}
        spans = [range(n + 1 - step, n + 1) for n in chain]
        return spans if is_even and pieces[spans[0].start].role in ("item", "heading") else []
    end = chain[-1] + 1
    while end < min(chain[-1] + step, len(pieces)) and pieces[end].role not in ("block", "title"):
        end += 1
    return [range(a, b) for a, b in pairwise([*chain, end])]


def _is_named_before(pieces: list[Piece], marks: list[str], chain: list[int]) -> bool:
    """Whether marks end their records: the texts before the first and the second are alike."""
    first, second = chain[0] - 1, chain[1] - 1
    is_alike = pieces[first].text.isupper() == pieces[second].text.isupper()
    is_name = pieces[first].role in ("item", "desc", "label") or marks[first] == "date"
    return is_name and is_alike and marks[first] == marks[second]


def _recast(pieces: list[Piece], span: range, mark: int, role: str, name: str) -> Iterator[Piece]:
    """One record: its mark, a name and details. Each of several rooms opens a session."""
    others = [pieces[n] for n in span if n != mark]
    has_rooms = sum(p.role == "place" for p in others) > 1 and others[0].role == "place"
    has_words = any(piece.role not in ("place", *_DETAILS) for piece in others)
    has_points = sum(piece.role == "point" for piece in others) > 1
    is_named = False
    for n in span:
        piece, opens = pieces[n], n == span.start
        if n == mark:
            own = role
        elif piece.role in _DETAILS or (piece.role == "point" and has_points and is_named):
            own = piece.role
        elif piece.role == "place" and has_words and (is_named or has_rooms):
            own, opens = "place", has_rooms and is_named
            is_named = is_named and not opens
        elif is_named:
            own = "desc"
        else:
            own, is_named = name, True
        yield replace(piece, role=own, joined=not opens)


def _set_apart(pieces: list[Piece], span: range, listed: set[int]) -> None:
    """Keeps out of a list its name, the page's own date and place, and a last word after it."""
    at = span.start - 1
    if at > 0 and at not in listed and pieces[at].role in ("label", "item"):
        is_name = pieces[at].role == "label" or pieces[at].text.isupper()
        if is_name and not re.search(r": \S", pieces[at].text):
            pieces[at] = replace(pieces[at], role="heading", joined=False)
    for n in range(span.start - 1, -1, -1):
        if n in listed or pieces[n].role not in ("date", "time", "place"):
            break
        pieces[n] = replace(pieces[n], joined=False)
    if span.stop == len(pieces) - 1 and pieces[-1].role == "item":
        pieces[-1] = replace(pieces[-1], role="text", joined=False)


def _by_neighbours(given: list[Piece]) -> list[Piece]:
    """Roles that the texts on either side rule out, put right."""
    pieces: list[Piece] = []
    for role, group in groupby(given, key=lambda piece: piece.role):
        run = list(group)  # so many headings with nothing under them are a list
        is_list = role == "heading" and len(run) > 3
        pieces += [replace(piece, role="item") for piece in run] if is_list else run
    for n in range(1, len(pieces) - 1):
        before, piece, after = pieces[n - 1 : n + 2]
        is_priced = after.role == "price" and after.joined
        is_described = (before.role, piece.role) in (("item", "text"), ("heading", "desc"))
        is_inside = after.role == "point" and before.role in ("item", "date")
        if is_priced and is_described:
            pieces[n - 1] = replace(before, role="item")
        if (is_priced and is_described) or (is_inside and piece.role in ("brand", "sub")):
            pieces[n] = replace(piece, role="desc", joined=True)
    return pieces


def _with_head_near(pieces: list[Piece]) -> list[Piece]:
    """A kicker or subtitle far down the page heads the text after it, and stays there."""
    title = max((n for n, piece in enumerate(pieces) if piece.role == "title"), default=0)
    for n in range(title + _HEAD_REACH + 1, len(pieces) - 1):
        if pieces[n].role in ("kicker", "sub"):
            heads = pieces[n + 1].role in ("text", *VALUES) and not pieces[n].joined
            pieces[n] = replace(pieces[n], role="heading" if heads else "text")
    return pieces
