"""Joins pieces into records: as the tagger says, unless that gives a record that cannot be."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from anypage.core.numbers import number_in
from anypage.dialect.placeholders import FIELD
from anypage.reading.records import (
    HEAD,
    STOP,
    VALUES,
    Piece,
    Record,
    bridges,
    is_bulleted,
    number_of,
    phrase,
)
from anypage.reading.words import fold, word_set

_BREAK = re.compile(r"[,;，、；|/·•]")
_LONGEST_LABEL = 4  # words
_LONGEST_SIZE = 2  # words: "large", "2 scoops"
_WORDY = {"text", "note", "offer"}
_SIZE_ROLES = ("label", "desc", "value")


def records_of(pieces: Iterable[Piece], *, is_prose: bool = False) -> list[Record]:
    """The pieces as records, with each point under its item.

    In a page of prose, such as a letter, a sentence is kept whole with the values in it.
    """
    listed = list(pieces)
    punctuates = _punctuates(listed)
    listed = _with_labels_whole(_with_sentences_whole(_rejoined(listed)) if punctuates else listed)
    groups: list[list[Piece]] = []
    for piece, following in zip(listed, [*listed[1:], None], strict=False):
        if groups and not piece.alone:
            piece = _recast(groups[-1], piece, following, punctuates)
        if groups and _joins(groups, piece, following):
            groups[-1].append(piece)
            continue
        clause = []
        if groups and not (piece.alone or _is_parted(piece) or len(piece.gap.split()) > 1):
            clause = _led_up_to(groups[-1], piece, punctuates, is_prose)
            if punctuates and not clause:
                clause = _gone_on_from(groups[-1], piece, following)
        if clause:
            groups[-1] = clause
        else:
            groups.append([piece])
    records: list[Record] = []
    for group in groups:
        record = Record(tuple(group))
        if records and _is_point(records[-1], record):
            records[-1].points.append(record)
        else:
            records.append(record)
    return records


def _punctuates(pieces: Sequence[Piece]) -> bool:
    """Whether this writer parts things with more than a space, so that a bare space joins them."""
    pairs = ((a, b) for a, b in pairwise(pieces) if not b.joined and not b.alone)
    gaps = ["." if STOP.match(before.text[-1]) else piece.gap for before, piece in pairs]
    return 2 * gaps.count(" ") <= len(gaps) > 0


def _rejoined(pieces: list[Piece]) -> list[Piece]:
    """The pieces, with the halves of a phrase that the tagger broke put together again.

    Three or more that are alike, with only spaces between, are a list and are left alone.
    """
    whole: list[Piece] = []
    for n, piece in enumerate(pieces):
        is_listed = any(
            pieces[k].gap == " " and pieces[k].role == pieces[k - 1].role == piece.role
            for k in (n - 1, n + 1)
            if 0 < k < len(pieces)
        )
        following = pieces[n + 1] if n + 1 < len(pieces) else None
        if n and piece.gap == " " and not is_listed and _is_half(whole[-1], piece, following):
            whole[-1] = replace(whole[-1], text=f"{whole[-1].text} {piece.text}", end=piece.end)
        else:
            whole.append(piece)
    return whole


def _runs_on(piece: Piece) -> bool:
    """Whether only a few plain words stand between it and the piece before."""
    return not piece.alone and bridges(piece.gap) and not re.search(r"[^\w ']|  ", piece.gap)


def _merged(pieces: list[Piece]) -> Piece:
    return replace(pieces[0], text=phrase(pieces), end=pieces[-1].end)


def _with_sentences_whole(pieces: list[Piece]) -> list[Piece]:
    """Two texts in one clause, and any values between: "water is off" "on Monday" "for repairs"."""
    whole: list[Piece] = []
    opened = None  # where in `whole` this clause's first text is
    for piece in pieces:
        if not _runs_on(piece) or piece.role not in ("text", "note", "date", "time", "place"):
            opened = None
        whole.append(piece)
        if piece.role not in ("text", "note"):
            continue
        # After a bare space, only a text in lower case that follows a value is sure to go on.
        goes_on = piece.gap != " " or (opened != len(whole) - 2 and not piece.text[0].isupper())
        if opened is not None and goes_on:
            whole[opened:] = [_merged(whole[opened:])]
        opened = len(whole) - 1
    return whole


def _with_labels_whole(pieces: list[Piece]) -> list[Piece]:
    """All the labels that lead up to a value in its clause are one: "Forms" from "Colin"."""
    whole: list[Piece] = []
    for piece in pieces:
        while piece.role in VALUES and not piece.alone and "\n" not in piece.gap and whole[1:]:
            if not (whole[-2].role == whole[-1].role == "label" and _runs_on(whole[-1])):
                break
            whole[-2:] = [_merged(whole[-2:])]
        whole.append(piece)
    return whole


def _is_half(before: Piece, piece: Piece, following: Piece | None) -> bool:
    if piece.alone or STOP.match(before.text[-1]):
        return False
    if before.role == piece.role == "item":
        has_value = following is not None and following.joined and following.role in VALUES
        is_for_all = fold(piece.text) in word_set("all")
        return (has_value and not before.joined and not is_for_all) or piece.text[0] in "(+"
    if before.role == piece.role in ("price", "value"):  # "£2" and "per head"
        return not re.search(r"\d", piece.text) and piece.text.islower()
    if before.role == piece.role == "date":  # "must end" and "31 May"
        return not re.search(r"\d", before.text)
    if before.role == "title" and piece.role == "place":  # the last word of a name
        return before.text.istitle() and piece.text.istitle() and piece.text.isalpha()
    is_scrap = min(len(before.text.split()), len(piece.text.split())) <= _LONGEST_SIZE
    dangles = fold(before.text).split()[-1] in word_set("dangling")
    is_start = piece.text[0].isupper() and before.text[0].isupper()
    return {before.role, piece.role} <= _WORDY and (dangles or (is_scrap and not is_start))


def _is_parted(piece: Piece) -> bool:
    return bool(STOP.search(piece.gap) or _BREAK.search(piece.gap))


def _recast(group: list[Piece], piece: Piece, following: Piece | None, punctuated: bool) -> Piece:
    """The piece in the role that its place beside `group` gives it; it may age the last price."""
    roles = [each.role for each in group]
    if piece.role == "field" and FIELD.search(piece.text):
        return replace(piece, role="sub")  # it will be filled in for the reader, not by them
    if piece.role == "brand" and roles == ["label"]:
        return replace(piece, role="value")  # "From: Hive & Honey" names one of two parties
    if piece.role == "desc" and roles == ["label"] and not (following and following.joined):
        return replace(piece, role="value")  # "churn" "down to 2%"
    if piece.role == "item" and piece.joined and roles[-2:] in (["date", "item"], ["time", "item"]):
        return replace(piece, role="desc") if piece.gap == " " else piece
    if piece.role == roles[-1] == "price" and "was" not in roles and _is_cut(group[-1], piece):
        group[-1] = replace(group[-1], role="was")
    is_tail = piece.gap == " " and (
        piece.joined or fold(piece.text).partition(" ")[0] in word_set("dangling")
    )
    if piece.role == "label" and roles[-1] == "contact" and is_tail:  # "by" 3 May, "any time"
        is_next = following is not None and following.role == "contact"
        return piece if is_next else replace(piece, role="desc", joined=True)
    is_priced = following is not None and following.role == "price" and following.joined
    if piece.role == "item" == roles[0] and is_priced and _is_size(group, piece, punctuated):
        return replace(piece, role="label", joined=True)
    return piece


def _is_cut(first: Piece, second: Piece) -> bool:
    """Whether two prices are an old and a new one: they fall, with a word such as "now" between."""
    old, new = number_in(first.text), number_in(second.text)
    return bool(old and new and old > new and fold(second.gap).strip(" ,") in word_set("now"))


def _is_size(group: list[Piece], piece: Piece, punctuated: bool) -> bool:
    """ "Gelato - 1 scoop 3 / 2 scoops 5", "latte small 3.10 large 3.60"."""
    if len(piece.text.split()) > _LONGEST_SIZE:
        return False
    if len(group) == 1:
        return (piece.joined or piece.text[0].isdigit()) and piece.gap.strip() in ("-", "–", ":")
    named, price = group[-2:]
    is_size = named.role in _SIZE_ROLES and len(named.text.split()) <= _LONGEST_SIZE
    goes_on = piece.gap.strip(" ") == "/" or (piece.gap == " " and punctuated)
    return is_size and price.role == "price" and goes_on


def _joins(groups: list[list[Piece]], piece: Piece, following: Piece | None) -> bool:
    roles = [each.role for each in groups[-1]]
    if piece.role in (*HEAD, "heading", "point") or roles[0] in (*HEAD, "heading"):
        return False
    alone = Record((piece,))
    if piece.role in ("item", "text") and (number_of(alone) or is_bulleted(alone)):
        return False
    if piece.joined:
        return not _starts_anew(roles, piece, following)
    leads = following is not None and following.joined
    if roles == ["label"]:
        ends_line = "\n" in piece.gap and ":" not in piece.gap and groups[-1][0].gap == ", "
        if ends_line or (leads and following and (piece.role, following.role) == ("date", "value")):
            return False  # a remark of its own, or the name of a series
        is_value = piece.role in ("item", "text", "note") and not leads
        is_value = is_value or (piece.role == "note" and piece.gap == " ")
        return piece.role in (*VALUES, "desc") or is_value
    earlier = [each.role for each in groups[-2]] if len(groups) > 1 else []
    if roles in (["value"], ["price"]) and earlier == [*roles, piece.role]:
        return piece.role in ("label", "item") and not leads  # as in the pair before
    opens_next = leads and following is not None and following.role in ("item", "label")
    if opens_next or STOP.search(piece.gap):
        return False
    if piece.role == "desc" or "was" in (piece.role, roles[-1]):
        return piece.role in ("desc", "price", "was") and ("item" in roles or roles[-1] in VALUES)
    if piece.role == "time":
        return roles[-1] in ("date", "contact") and "time" not in roles
    if piece.role == "date":  # "closed" "Sunday"
        return roles == ["time"] and groups[-1][0].text.isalpha()
    # After several things without prices, a price is for the whole: "21 gears, new tyres £140".
    is_unpriced = roles[0] == "item" and "price" not in roles and earlier != ["item"]
    return piece.role == "price" and is_unpriced and not _is_parted(piece)


def _starts_anew(roles: list[str], piece: Piece, following: Piece | None) -> bool:
    """Whether a piece that the tagger joined to these roles must open a record of its own."""
    if piece.role == "item":
        return "item" in roles
    if piece.role == "label" and roles == ["label"]:
        return piece.gap == ", "
    # The record's last two roles come round again: "7am yoga, 6pm yin".
    if following and roles[-2:] == [piece.role, following.role] and piece.role != following.role:
        is_size = "item" in roles[:-2] and "price" in roles[-2:]
        if not is_size and roles[0] != "item":
            return True
    if piece.alone or not STOP.search(piece.gap):
        return False
    is_repeat = piece.role in ("price", "value", "label") and piece.role in roles
    is_repeat = is_repeat and ". " in piece.gap and ".." not in piece.gap
    is_stray = piece.role in ("contact", "price") and not {"label", "item"} & set(roles)
    return is_repeat or is_stray or "text" in roles


def _led_up_to(group: list[Piece], piece: Piece, punctuates: bool, is_prose: bool) -> list[Piece]:
    """The group with a value that its words lead up to in the same clause; else nothing."""
    first = group[0]
    if is_prose and first.role == "text" and piece.role in (*VALUES, "text"):
        return [*group, piece] if punctuates and {piece.role, group[-1].role} != {"text"} else []
    if len(group) > 1 or piece.role not in VALUES:
        return []
    words = fold(first.text).split()
    dangles = words[-1] in word_set("dangling")
    if piece.role == "contact" and first.role in ("text", "offer") and (punctuates or dangles):
        return [replace(first, role="label"), piece]  # "book on example.com"
    if first.role not in ("text", "offer", "item") or not (punctuates or dangles):
        return []
    if first.role == "text" and len(words) + dangles <= _LONGEST_LABEL:
        return [replace(first, role="label"), piece]
    is_its_own = (first.role, piece.role) in (("offer", "price"), ("item", "date"))
    is_dated = first.role == "text" and re.search(r"\d", first.text)  # so it is no main event
    is_its_own = is_its_own or bool(is_dated and piece.role == "place" and piece.text[0].islower())
    return [first, piece] if dangles or is_its_own else []


def _gone_on_from(group: list[Piece], piece: Piece, following: Piece | None) -> list[Piece]:
    """A value with the words that go on from it after a bare space; else nothing."""
    roles = [each.role for each in group]
    leads = following is not None and following.joined and following.gap.isspace()
    if piece.gap != " " or leads or roles[-1] not in VALUES or "item" in roles:
        return []
    if piece.role == "label" and roles[-1] in ("value", "price"):  # "£8 concessions"
        return [*group, piece] if following is None or following.gap not in (" ", ": ") else []
    if piece.role == "item" and roles in (["value"], ["price"]):  # "200g flour"
        return [*group, piece]
    is_remark = piece.role in ("text", "note") and len(piece.text.split()) <= _LONGEST_LABEL
    is_lone = roles[:-1] in ([], ["label"])
    return [*group, replace(piece, role="desc")] if is_remark and is_lone else []


def _is_point(before: Record, record: Record) -> bool:
    if not before.of("item"):
        return False
    if record.role == "point":
        return True
    if len(record.pieces) > 1 or record.role not in ("item", "text", "desc"):
        return False
    if is_bulleted(record):  # under an unbulleted line that has dates or a price
        return bool(before.of("date", "price")) and not is_bulleted(before)
    # "Family £8: newsletter, free events"
    goes_on = bool(before.points) or record.gap.strip() in (":", "：")
    return goes_on and bool(before.of("price")) and not STOP.search(record.gap)
