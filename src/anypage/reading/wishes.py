"""What the spans that are not printed ask for: size, colours, style, parts and emphasis."""

import re
from collections.abc import Sequence
from typing import cast, get_args

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.addresses import map_parts, strings_of, walk
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Device, Item, Wishes, plain
from anypage.core.errors import InputError
from anypage.reading.feedback import feedback_in, without_feedback
from anypage.reading.values import PERCENT, has_money, values_in
from anypage.reading.words import fold, meaning, meanings, other_words, word_set
from anypage.resources.catalog.categories import categories
from anypage.resources.catalog.styles import find_style

_MOST_STYLES = 2
_MOST_COLOURS = 4
_MOST_ROWS = 60  # blank ones; more cannot be written on
_GENERAL_STYLES = ("bold", "modern", "minimalist")  # in "loud 70s" the other word tells more
_LARGEST_INCHES = 48  # "5x7" is in inches and "600x800" in pixels
# A count of pages that is only a guide or a limit: "about 6 slides", "two pages at most".
_ROUGH = re.compile(
    r"\b(?:about|around|roughly|approx\w*|max\w*|up to|more than|under|or|maybe|\d+ ?(?:-|to)) ?"
    r"(?!one|1 )\w+ (?:pages|slides)|(?:pages|slides),? (?:max|at most|or so|tops)",
    re.IGNORECASE,
)
_HEX = re.compile(r"#([0-9a-f]{6}|[0-9a-f]{3})\b", re.IGNORECASE)
_PAPER = re.compile(r"(?<![a-z\d])[aа] ?([0-7])(?!\d)")  # with a Latin or a Cyrillic letter
_UNIT = r"(px|pixels?|mm|cm|in(?:ch(?:es)?)?|\"|ft|feet|foot|m)?(?![a-wyz])"
_LENGTH = rf"(\d{{1,5}}(?:[.,]\d{{1,2}})?) ?{_UNIT}(?: wide)?"
_SIDES = re.compile(rf"(?<![\d.,]){_LENGTH} ?(?:x|×|\*|by|х|por|sur) ?{_LENGTH}")
_TURNED = re.compile("-(?:landscape|portrait)$")
_UNITS = {"p": "", "i": "in", '"': "in", "f": "ft"}
_MILLIMETRES = {"mm": 1, "cm": 10, "m": 1000, "in": 25.4, "ft": 304.8}
_SMALL = {"in": 7, "cm": 17.8, "mm": 178}  # up to these, a piece is made at 300 dpi
_LETTER_LANGUAGES = ("en",)  # elsewhere the usual sheet is A4
_HOOKED = (
    "sale flyer", "coupon", "gift voucher", "display ad", "for sale flyer", "rental flyer",
    "real-estate flyer", "hiring poster", "grand opening flyer", "lost pet poster",
)  # fmt: skip


def wanted(wish: str) -> str:
    """A wish without what it refuses: "blue, not pink" asks only for blue."""
    clauses = []
    for clause in re.split(r"[,;](?!\d)", wish):
        words = re.split(r"(?i)\b(?:instead of|rather than)\b", clause)[0].split()
        stop = next(
            (n for n, word in enumerate(words) if fold(word) in word_set("negations")), None
        )
        clauses.append(" ".join(words[:stop]))
    return ", ".join(clauses)


def wishes_of(
    looks: Sequence[str], parts: Sequence[str], talk: Sequence[str], category: str, lang: str
) -> Wishes:
    """The wishes in `look` spans and in `parts`, the `feature` and `kind` spans.

    Some are plain wherever the writer's `talk` has them: "landscape", "low ink", "two pages".
    """
    feedback = feedback_in(looks, [*parts, *talk])
    look = ", ".join(wanted(without_feedback(each)) for each in looks)
    everything = ", ".join((*looks, *parts))
    colours = [_hex(found) for found in _HEX.findall(look)] + meanings("colours", look)
    devices = [key for key in meanings("features", everything) if key in get_args(Device)]
    devices += meanings("devices", ", ".join(map(wanted, talk)))
    devices += feedback.devices
    turns = [key for key in meanings("sizes", ", ".join(talk)) if key == "landscape"]
    layout = ", ".join(part for part in parts if not meaning("features", part))
    papers = (found[0] for found in _PAPER.finditer(everything.lower()))
    sized = ", ".join((look, layout, *papers, *turns))
    pages = count_of("pages", "page", [*looks, *parts, *talk])
    return Wishes(
        styles=tuple(dict.fromkeys((*_styles(look), *feedback.styles)))[:_MOST_STYLES],
        colors=tuple(dict.fromkeys(colours))[:_MOST_COLOURS],
        size=_size(sized, category, lang),
        pages=0 if _ROUGH.search(", ".join((everything, *talk))) else min(pages, limits.MAX_PAGES),
        devices=tuple(cast(Device, key) for key in dict.fromkeys(devices)),
    )


def _hex(digits: str) -> str:
    return "#" + (digits if len(digits) == 6 else "".join(2 * d for d in digits)).lower()


def count_of(table: str, key: str, wishes: Sequence[str]) -> int:
    """The number before a word that means `key`, as in "20 rows" or "five slides"; else 0."""
    for wish in wishes:
        words = re.findall(r"\d{1,4}|[^\W\d]+", wish)
        for n, word in enumerate(words[1:], 1):
            if key not in meanings(table, word):
                continue
            for earlier in reversed(words[max(n - 2, 0) : n]):
                number = earlier if earlier.isdigit() else meaning("counts", earlier)
                # "Six to a page" and "A4 page" count no pages.
                is_count = earlier is words[n - 1] or len(words[n - 1]) > 3
                if number and is_count and not _PAPER.search(f"{words[n - 2]}{earlier}".lower()):
                    return int(number)
    return 0


def rows_in(wishes: Sequence[str]) -> int:
    """How many blank rows are asked for."""
    return min(count_of("features", "rows", wishes), _MOST_ROWS)


def _styles(look: str) -> tuple[str, ...]:
    words = re.findall(r"[\w-]+|,", look.replace("'", ""))
    found = meanings("styles", look)
    for word, following in zip(words, [*words[1:], ""], strict=False):
        is_shade = word.lower() in ("dark", "light", "soft", "baby", "bright", "warm")
        # "Dark green" asks for no dark style, and the French "noir" for no film.
        is_size = word.isalpha() and fold(word) not in other_words("sizes", look)
        if not meaning("colours", following if is_shade else word) and not is_size:
            found += filter(None, [_style(f"{word} {following}") or _style(word)])
    ranked = sorted(dict.fromkeys(found), key=lambda name: name in _GENERAL_STYLES)
    return tuple(filter(_style, ranked))[:_MOST_STYLES]


def _style(words: str) -> str:
    try:
        return find_style(words).name
    except InputError:
        return ""


def _size(wishes: str, category: str, lang: str) -> str:
    """The size that is asked for, as `Canvas.parse` reads it."""
    named = meanings("sizes", wishes)
    turn = next((key for key in named if key in ("landscape", "portrait")), "")
    usual = categories()[category].size if category in categories() else "a4"
    shapes = sorted((key for key in named if key != turn), key=lambda key: key == "post")
    size = _measured(wishes.lower())
    # "Instagram" gives a size only to a page that would otherwise be paper.
    if not size and shapes and (shapes[0] != "post" or usual in ("letter", "a4", "a3", "a5")):
        size = shapes[0]
    if not size and usual == "letter" and lang.partition("-")[0] not in _LETTER_LANGUAGES:
        size = "a4"
    if not (size or turn):
        return ""
    try:
        canvas = Canvas.parse(size := size or usual)
    except InputError:
        return ""
    if not turn or (canvas.width > canvas.height) == (turn == "landscape"):
        return size
    return (
        f"{_TURNED.sub('', size)}-{turn}"
        if size[0].isalpha()
        else f"{canvas.height}x{canvas.width}@{canvas.dpi:g}"
    )


def _measured(wishes: str) -> str:
    if found := _SIDES.search(wishes):
        width, height = (float(found[n].replace(",", ".")) for n in (1, 3))
        usual = found[4] or found[2] or ("in" if max(width, height) <= _LARGEST_INCHES else "px")
        first, unit = (
            own if own in ("mm", "cm", "m") else _UNITS[own[0]]
            for own in (found[2] or usual, usual)
        )
        if first and unit:  # "3m x 80cm"
            width *= _MILLIMETRES[first] / _MILLIMETRES[unit]
        is_small = unit in _SMALL and max(width, height) <= _SMALL[unit]
        return f"{width:g}x{height:g}{unit}{'@300' if is_small else ''}"
    return f"a{paper[1]}" if (paper := _PAPER.search(wishes)) else ""


def with_featured(content: Content, wish: str, before: str) -> Content:
    """The item that `wish` picks made to stand out: by its name, by its place ("the middle one"),
    or else as the last one named in `before`, the text that leads up to the wish.
    """
    lists = [block.items for block in content.blocks if len(block.items) > 1]
    lists.sort(key=lambda items: not any(item.value and item.title for item in items))
    names = [(item, fold(_name(item))) for items in lists for item in items if _name(item)]
    named = [pair for pair in names if re.search(rf"(?<!\w){re.escape(pair[1])}(?!\w)", fold(wish))]
    place = meaning("ordinals", wish)
    if named:
        target = max(named, key=lambda pair: len(pair[1]))[0]
    elif place and lists:
        at = len(lists[0]) // 2 if place == "middle" else int(place)
        target = lists[0][min(at, len(lists[0]) - 1)]
    elif earlier := [pair for pair in names if pair[1] in fold(before)]:
        target = max(earlier, key=lambda pair: fold(before).rfind(pair[1]))[0]
    else:
        return content
    return _marked(content, target, "featured")


def _name(item: Item) -> str:
    return plain(item.title or item.label or item.text or (item.cells[0] if item.cells else ""))


def with_hook(content: Content) -> Content:
    """On a page that sells or seeks, the deal, price, reward or phone made its hook."""
    title = plain(content.title)
    is_chosen = any(item.hook for block in content.blocks for item in block.items)
    if is_chosen or content.category not in _HOOKED or has_money(title) or PERCENT.search(title):
        return content

    def of(*roles: str) -> list[Item]:
        return [item for b in content.blocks if b.role in roles for item in walk(b.items)]

    def words(item: Item) -> str:
        return " ".join(map(plain, (item.label, item.title, item.value, item.text)))

    deals = [i for i in of("offer") if has_money(words(i)) or PERCENT.search(words(i))]
    prices = [item for item in of("facts") if item.kind == "price"]
    found = deals or prices[: len(prices) == 1 or content.category != "sale flyer"]
    if content.category == "lost pet poster":
        found = [
            item for item in of("facts", "offer") if "reward" in meanings("labels", words(item))
        ]
        found = found or [item for item in of("contacts") if item.kind == "phone"]
    return _marked(content, found[0], "hook") if found else content


def with_first_seen(content: Content, addresses: Sequence[str]) -> Content:
    """An identified content with the first of these texts' items as its hook, if it has none."""
    items = [item for block in content.blocks for item in block.items]
    named = [item for item in items if f"{item.id}.value" in addresses]
    is_free = named and not any(item.hook for item in items)
    return _marked(content, named[0], "hook") if is_free else content


def _marked(content: Content, target: Item, flag: str) -> Content:
    """An identified content with one of an item's flags set."""
    return map_parts(
        content, lambda part: replace(part, **{flag: True}) if part.id == target.id else part
    )


def with_qr(content: Content, *, on_back: bool = False) -> Content:
    """The content with a QR code, if it has a link or a network for one to lead to."""
    kinds = {item.kind for block in content.blocks for item in walk(block.items)}
    code = Item()
    if not kinds & {"link", "network"}:  # but a link may stand in a sentence
        texts = strings_of(content)
        links = (text[a:b] for text in texts for kind, a, b in values_in(text) if kind == "link")
        if not (link := next(links, "")):
            return content
        code = Item(encodes=link if "://" in link else f"https://{link}")
    blocks = list(content.blocks)
    at = next((n for n, block in enumerate(blocks) if block.place == "footer"), len(blocks))
    is_on_back = any(b.place == "back" and any(i.kind == "link" for i in b.items) for b in blocks)
    if on_back:
        at, is_on_back = len(blocks), True
    blocks.insert(at, Block("qr", items=(code,), place="back" if is_on_back else "body"))
    return replace(content, blocks=tuple(blocks))
