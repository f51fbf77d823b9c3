"""Reads single lines that have a shape of their own: a dish and its price, a time and a talk."""

import re

from anypage.core.outline import Item
from anypage.engines.reading.brief.amounts import BARE_PRICE, PRICE
from anypage.engines.reading.brief.wording import unbracket
from anypage.engines.reading.text import Hit, Text

_LEADER = r"(?: ?[.…_·-]){3,} ?|…+| ?[:|=] | [-/] |, "
_DASH = r" - | -- | \| | · |: "
_WHEN = (
    r"(?:{DATE},? )?{TIME}|{DATE}|{PERIOD}|{year}|{ordinal_unit} \d{1,2}"
    r"|\d\d?․\d\d(?:{until}\d\d?․\d\d)?"
)
_LONGEST_NAME = 9  # words
_TAG = r"\(((?:{diet}[‚/ ]*){1,4})\)"


def title_and_text(line: Text, bold: str = "") -> tuple[str, str]:
    """A line split after its bold words, or else at its first dash or colon."""
    if (
        bold
        and len(bold) < len(line)
        and (bold[-1] in ":." or not line[len(bold) :].match(" (?-i:[a-z])"))
    ):
        return bold.rstrip(":. "), line[len(bold) :].drop_start("[.:]").trim().raw
    hit = line.search(_DASH)
    if hit and hit.before and hit.after and hit.before.word_count <= 7:
        return hit.before.raw, hit.after.raw
    return line.raw, ""


def priced_row(line: Text, bold: str = "", *, allow_bare: bool = False) -> Item | None:
    """ "Dish - description .... $12", "Dish $12 description" or "$12 Dish"."""
    hit = _only_price(line, allow_bare)
    if hit is None:
        return None
    name = hit.before.drop_end(rf"{_LEADER}|[.…_]+|(?<= ){{price_link}}").drop_end("[.…_ ]+").trim()
    after = hit.after.drop_start("[.…_]+")
    if not name:
        name, after = after.drop_start("{for} "), after[:0]
    if not name or name.search("{DATE}.*{TIME}|{ADDRESS}|^(?:{seat_label}|{not_priced})$"):
        return None
    note = ""
    if tag := after.fullmatch(_TAG):
        note, after = tag[1].raw, after[:0]
    elif tag := name.search(f"{_TAG}$"):
        note, name = tag[1].raw, tag.before
    title, text = (name.raw, unbracket(after).raw) if after else _dish(name, bold)
    item = Item(title=title, text=text, value=unbracket(hit[0]).raw, note=note)
    return item if len(title.split()) <= _LONGEST_NAME else None


def _only_price(line: Text, allow_bare: bool) -> Hit | None:
    """The line's price, unless it has several or is about a deal."""
    hits = list(line.finditer(rf"\({PRICE}\)|{PRICE}(?:,? {{MONEY}}){{0,3}}"))
    if not hits:
        ending = r"(?=$| - |(?<=[․‚]\d\d) )" if allow_bare else "$"
        start = "(?<=[ .:…_])" if allow_bare else r"(?:(?<=[.…_]{2} )|(?<=[.…_]{2})|(?<=… ))"
        hits = list(line.finditer(rf"{start}(?:{BARE_PRICE}|{{free}}){ending}"))[-1:]
    if len(hits) != 1 or line.search("{deal}"):
        return None
    has_another = hits[0].before.search(rf"{BARE_PRICE}(?:,| {{and}} |(?<=[․‚]\d\d) (?!{{unit}}))")
    return None if has_another else hits[0]


def _dish(name: Text, bold: str) -> tuple[str, str]:
    title, text = title_and_text(name, bold)
    if not text and (
        hit := name.fullmatch(r"(.+?) \(([^()]{12,})\)") or name.fullmatch("([^,]+), (.+ .+)")
    ):
        return hit[1].raw, hit[2].raw
    return title, text


def schedule_row(line: Text) -> Item | None:
    """ "9:00 Welcome - Ana Ruiz (Room 2)"."""
    hit = line.fullmatch(rf"(<when>{_WHEN})(?:{_LEADER}|:| )(<what>.+)")
    if not hit or not hit["what"] or hit["what"].match("{at} |{in} |{since} |{verb} |{tail}$"):
        return None
    if hit["what"].has("TIME") and (day := hit["when"].match("{DATE}")):
        return Item(label=day[0].raw, title=line[day.found.end() :].trim().raw)
    what, note = hit["what"], ""
    if room := what.fullmatch(r"(.+) \(([^()]{1,24})\)"):
        what, note = room[1], room[2].raw
    title, text = title_and_text(what)
    return Item(label=hit["when"].raw, title=title, text=text, note=note)


def timed_row(line: Text) -> Item | None:
    """ "Velvet Comet - 10:30 PM"."""
    hit = line.fullmatch(
        r"(<what>[^:\ue001-\ue00c]{2,60}?)(?: {at}| -|[.…]{3,})? \(?(<when>{TIME})\)?"
    )
    return Item(label=hit["when"].raw, title=hit["what"].raw) if hit else None


def chart_row(line: Text) -> Item | None:
    """ "Showers: 34%"."""
    hit = line.fullmatch(
        rf"(<label>.{{1,40}}?)(?:{_LEADER}| )(?!{{year}}$)(<value>{{quantity}}(?: ?\w{{1,3}})?)"
    )
    if not hit or hit["label"].word_count > 5 or hit["label"].has("MONEY", "PERCENT"):
        return None
    return Item(label=hit["label"].raw, value=hit["value"].raw)


def figure_row(line: Text) -> Item | None:
    """ "4,150 active chargers - up from 3,530"."""
    hit = line.fullmatch(r"(?!{year} )(<value>{quantity}):? (<rest>.{2,120})")
    if not hit or not hit["rest"]:
        return None
    label, text = title_and_text(hit["rest"])
    return Item(value=hit["value"].raw, label=label, text=text)


def field_labels(line: Text) -> list[str]:
    """The labels in "Name: ______  Date: ______"."""
    if not re.search(r"_{3}|\.{6}$", line.mask) or not line.search(r"[_.]{3}$"):
        return []
    return [part.raw for part in line.split(r"[_.]{3,}") if part.search(r"\w")]
