"""Joins pieces into records: as the tagger says, unless that gives a record that cannot be."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from anypage.reading.records import HEAD, STOP, VALUES, Piece, Record, is_bulleted, number_of
from anypage.reading.values import FIELD
from anypage.reading.words import fold, word_set

_BREAK = re.compile(r"[,;，、；|/]")
_NAMED_PART = re.compile(r"[.\n] ?[^\W\d]+ \d\d?:\s*$")  # ". Table 2:"
_LONGEST_LABEL = 4  # words
_LONGEST_SIZE = 2  # words: "large", "2 scoops"
_SIZE_ROLES = ("label", "desc", "value")


def records_of(pieces: Iterable[Piece]) -> list[Record]:
    """The pieces as records, with each point under its item."""
    listed = list(pieces)
    is_punctuated = _is_punctuated(listed)
    groups: list[list[Piece]] = []
    for piece, following in zip(listed, [*listed[1:], None], strict=False):
        if groups and not piece.alone:
            piece = _recast(groups[-1], piece, following, is_punctuated)
        if groups and _joins(groups, piece, following):
            groups[-1].append(piece)
        elif groups and is_punctuated and (clause := _one_clause(groups[-1], piece, following)):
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


def _is_punctuated(pieces: Sequence[Piece]) -> bool:
    """Whether this writer parts things with punctuation, so that a lack of it means something."""
    gaps = [piece.gap for piece in pieces[1:] if not piece.joined and not piece.alone]
    return 2 * sum(bool(STOP.search(gap) or _BREAK.search(gap)) for gap in gaps) >= len(gaps) > 0


def _is_parted(piece: Piece) -> bool:
    return bool(STOP.search(piece.gap) or _BREAK.search(piece.gap))


def _recast(group: list[Piece], piece: Piece, following: Piece | None, punctuated: bool) -> Piece:
    """The piece in the role that its place beside `group` gives it."""
    roles = [each.role for each in group]
    if piece.role == "field" and FIELD.fullmatch(piece.text):
        return replace(piece, role="sub")  # it will be filled in for the reader, not by them
    if piece.role == "brand" and roles == ["label"]:
        return replace(piece, role="value")  # "From: Hive & Honey" names one of two parties
    if piece.role in ("brand", "sub") and piece.joined and roles in (["date"], ["time"]):
        return replace(piece, role="item")
    if piece.role == "desc" and roles[0] == "point" and _is_parted(piece):
        return replace(piece, role="point")
    is_priced = following is not None and following.role == "price" and following.joined
    if piece.role == "item" == roles[0] and is_priced and _is_size(group, piece, punctuated):
        return replace(piece, role="label", joined=True)
    return piece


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
    group = groups[-1]
    roles = [each.role for each in group]
    if piece.role in (*HEAD, "heading", "point") or roles[0] in (*HEAD, "heading"):
        return False
    alone = Record((piece,))
    if piece.role in ("item", "text") and (number_of(alone) or is_bulleted(alone)):
        return False
    if piece.joined:
        if piece.role == "item":
            return "item" not in roles
        is_next_pair = following is not None and following.role == roles[-1]
        is_repeat = piece.role in ("price", "value") and piece.role in roles and not piece.alone
        starts_again = is_repeat and bool(re.search(r"\.\s", piece.gap))
        starts_again = starts_again or bool(_NAMED_PART.search(piece.gap))
        return not starts_again and not (piece.role == roles[0] != roles[-1] and is_next_pair)
    leads = following is not None and following.joined
    if roles == ["label"]:
        is_value = piece.role in ("item", "text", "note") and not leads
        return piece.role in (*VALUES, "desc") or is_value
    if roles == ["value"] and piece.role == "label" and len(groups) > 1:
        return [each.role for each in groups[-2]] == ["value", "label"]  # as the figure before
    opens_next = leads and following is not None and following.role in ("item", "label")
    if opens_next or STOP.search(piece.gap):
        return False
    if piece.role == "desc" or "was" in (piece.role, roles[-1]):
        return piece.role in ("desc", "price", "was") and ("item" in roles or roles[-1] in VALUES)
    if piece.role == "time":
        return roles[-1] == "date" and "time" not in roles
    is_unpriced = roles[0] == "item" and "price" not in roles
    return piece.role == "price" and is_unpriced and not _is_parted(piece)


def _one_clause(group: list[Piece], piece: Piece, following: Piece | None) -> list[Piece]:
    """The group with the piece, if no punctuation parts them and they read as one statement."""
    first = group[0]
    if _is_parted(piece) or len(piece.gap.split()) > 1 or piece.alone:
        return []
    if len(group) == 1 and first.role in ("text", "offer") and piece.role in VALUES:
        words = fold(first.text).split()
        dangles = words[-1] in word_set("dangling")
        is_label = len(words) + dangles <= _LONGEST_LABEL and first.role == "text"
        if is_label or (dangles and piece.role == "contact"):  # "book on example.com"
            return [replace(first, role="label"), piece]
        return [first, piece] if dangles else []
    if piece.gap != " " or (following is not None and following.joined):
        return []
    if [each.role for each in group[:-1]] not in ([], ["label"]) or group[-1].role not in VALUES:
        return []
    if piece.role == "item" and len(group) == 1 and first.role in ("value", "price"):
        return [first, piece]  # "200g flour"
    is_remark = piece.role in ("text", "note") and len(piece.text.split()) <= _LONGEST_LABEL
    return [*group, replace(piece, role="desc")] if is_remark else []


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
