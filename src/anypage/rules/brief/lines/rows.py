"""Reads single lines that have a shape of their own: a dish and its price, a time and a talk."""

import re

from anypage.core.outline import Item
from anypage.rules.brief.amounts import BARE_PRICE, PRICE
from anypage.rules.brief.wording import unbracket
from anypage.rules.entities import mark
from anypage.rules.text import Hit, Text

_LEADER = r"(?: ?[.…_·-]){3,} ?|…+| ?[:|=·] | [-/] |, "
_DASH = r" - | -- | \| | · |: "
_WHEN = (
    r"(?:{DATE},? )?{TIME}|{DATE}|{PERIOD}|{year}|{ordinal_unit} \d{1,2}|noon|midnight"
    r"|\d\d?․\d\d(?:{until}\d\d?․\d\d)?"
)
_LONGEST_NAME = 9  # words
_TAG = r"[(\[](?:{diet}[‚,/ ]*){1,4}[)\]]|(?<= )(?:(?=(?-i:[A-Z]{2}|V\b)){diet}[,/ ]*){1,4}$"
LONE_PRICE = rf"{PRICE}|{{number}}"
DATED = rf"(?:{_WHEN})(?:{_LEADER}|:| ).+"
#: A price in each of several sizes: "cup 7, bowl 11" or "$8 glass / $30 bottle".
_SIZED = (
    "(?<= ){portion}:? (?:PRICE)(?:[ ,/|·]+{portion}:? (?:PRICE)){1,3}"
    "|(?:PRICE) {portion}(?:[ ,/|·]+(?:PRICE) {portion}){1,3}"
)


def title_and_text(line: Text, bold: str = "") -> tuple[str, str]:
    """A line split after its bold words, or else at its first dash or colon."""
    if (
        bold
        and line.raw.startswith(bold)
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
    if after and not after.search(r"\w"):  # a chilli or a star marks the dish
        name, after = mark(f"{name.raw} {after.raw}", line.lexicon), after[:0]
    name, after, note = _without_tag(name, after)
    bold = bold.replace(f" {note}", "") if note else bold
    title, text = (name.raw, "") if after and not name.search(_DASH) else _dish(name, bold)
    text = " · ".join(filter(None, (text, unbracket(after).raw)))
    if note.startswith(("(", "[")):  # brackets read best beside the name
        title, note = f"{title} {note}", ""
    item = Item(title=title, text=text, value=_divided(unbracket(hit[0])), note=note)
    return item if len(title.split()) <= _LONGEST_NAME else None


def _divided(prices: Text) -> str:
    """ "Cup 7 bowl 11" with a dot between its sizes."""
    if not prices.match("{portion} ") or prices.search(",| [/|·] "):
        return prices.raw
    return " · ".join(hit[0].raw for hit in prices.finditer(r"{portion}:? \S+(?= |$)|\S+"))


def _without_tag(name: Text, after: Text) -> tuple[Text, Text, str]:
    """A dietary mark is taken from beside the name, or from after the price."""
    if tag := after.fullmatch(rf"{_TAG}|((?=(?-i:[A-Z]{{2}}|V$))(?:{{diet}}[,/ ]*){{1,4}})"):
        return name, after[:0], tag[0].raw
    tag = name.search(_TAG)
    if not tag or not tag.before or not name[tag.found.end() :].match(f"$|{_DASH}"):
        return name, after, ""
    bare = mark(tag.before.raw + name.raw[tag.found.end() :], name.lexicon)
    return bare, after, tag[0].raw


def _only_price(line: Text, allow_bare: bool) -> Hit | None:
    """The line's price, unless it has several or is about a deal. Brackets hold remarks."""
    remark = rf"\((?!{PRICE}\))[^()]*\)"
    blanked = line.lexicon.pattern(remark).sub(lambda found: "¤" * len(found[0]), line.mask)
    open_text = Text(line.raw, blanked, line.lexicon)
    is_bare = not open_text.has("MONEY")
    if open_text.search("{deal}") or (is_bare and line.has("MONEY") and not allow_bare):
        return None
    sized = _SIZED.replace("PRICE", "{number}" if is_bare and allow_bare else "{MONEY}")
    hits = list(open_text.finditer(sized)) or list(
        open_text.finditer(rf"\({PRICE}\)|(?:(?<= )-)?{PRICE}(?:(?:,| ·)? {{MONEY}}){{0,3}}")
    )
    if not hits:
        ending = r"(?=$| [-·|] | ¤+$|(?<=[․‚]\d\d) |(?<=- free) )" if allow_bare else "$"
        start = "(?<=[ .:…_])" if allow_bare else r"(?:(?<=[.…_]{2} )|(?<=[.…_]{2})|(?<=… ))"
        price = rf"\d+[․‚]\d\d(?:(?: [·|])? \d+[․‚]\d\d){{1,3}}|{BARE_PRICE}|{{free}}"
        hits = list(open_text.finditer(rf"{start}(?:{price}){ending}"))[-1:]
    if len(hits) != 1:
        return None
    has_another = hits[0].before.search(
        rf"{BARE_PRICE}(?:,| {{and}} |(?<=[․‚]\d\d) (?!{{unit}}))(?<!\d{{4}},)"
    )
    return None if has_another else Hit(line, hits[0].found)


def _dish(name: Text, bold: str) -> tuple[str, str]:
    title, text = title_and_text(name, bold)
    if text and not re.search(r"\w", text):
        return name.raw, ""
    if not text and (
        hit := name.fullmatch(r"(.+?) \(([^()]{12,})\)")
        or name.fullmatch("([^,]+), (?!{capitalised} (?:{or}|{and}) )(.+ .+)")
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
    if len(cells := what.split(" [·|] ")) > 1:  # a talk, its speaker and its room
        note = note or (cells.pop().raw if len(cells) > 2 else "")
        title, text = cells[0].raw, " · ".join(cell.raw for cell in cells[1:])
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
    hit = line.fullmatch(
        r"(?!{year} )(<value>{quantity}(?: {short_unit}(?= ))?):? (<rest>.{2,120})"
    )
    if not hit or not hit["rest"]:
        return None
    label, text = title_and_text(hit["rest"])
    return Item(value=hit["value"].raw, label=label, text=text)


def field_labels(line: Text) -> list[str]:
    """The labels in "Name: ______  Date: ______"."""
    if not re.search(r"_{3}|\.{6}$", line.mask) or not line.search(r"[_.]{3}$"):
        return []
    return [part.raw for part in line.split(r"[_.]{3,}") if part.search(r"\w")]
