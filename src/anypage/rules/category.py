"""Infers the kind of page from what a text calls it and from the words it uses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from anypage.core.canvas import Canvas
from anypage.resources.catalog.categories import (
    Category,
    categories,
    categories_by_name,
    name_key,
)

_SAMPLE_CHARS = 4000
_LONGEST_NAME = 4  # words
_SHORTEST_ENDING = 6  # letters of a name that may end a compound: "Sommerfestplakat"
_LONG_CHARS = 700
_SMALL_FORMS = ("cover", "card", "label", "ticket", "banner", "social", "invitation", "certificate")
_MASTHEAD = re.compile(r"\b(?:news|gazette|times|herald|chronicle|digest)\W*$", re.IGNORECASE)
_NO_MONTH = (
    r"(?<!Jan|Feb|Mar|Apr|May|Aug|Oct|Nov|Dec|ber|ary|Day)(?<!June|July|Sept|arch|pril|Week)"
)
#: What lines may look like, how many it takes, the forms that this suggests with the plainest
#: category among them, and what it is worth against one telling word. The first that holds counts.
_SHAPES = (
    (re.compile(r"^\W*(?:(?:sub)?total\b(?! time)|gesamt)", re.I), 1, ("invoice",), "invoice", 2.0),
    (
        re.compile(r"^\W*\d[\d/ .,]*(?:g|ml|lbs?|cups?|tb?sp|el|tl)\b(?!.*[$€£])", re.I),
        2,
        ("recipe",),
        "recipe card",
        2.0,
    ),
    (re.compile(r"^[-* ]*(?:\[[ xX]?\]|☐)"), 3, ("planner",), "checklist", 2.0),
    (
        re.compile(
            r"(?:[$€£¥₹] ?\d[\d.,]*(?:/\w+)?|\d ?(?:[€円元원₪]|ر\.س|د\.إ|ريال|درهم|руб\.?|zł|kr)"
            r"|\d[.,]\d\d|\.{3} ?\d+"
            r"|[a-z)]" + _NO_MONTH + r"[ |]+\d\d?(?: / \d\d?)?)[*|) ]*$"
        ),
        3,
        ("menu", "price-list"),
        "price list",
        2.0,
    ),
    (
        re.compile(
            r"(?:19|20)\d\d ?(?:[-–]|to|bis|à|a) ?(?:\w+ )?(?:20\d\d|pres|now|heute|actu|auj)", re.I
        ),
        2,
        ("resume",),
        "resume",
        2.0,
    ),
    (
        re.compile(r".{140}"),
        3,
        ("newsletter", "report", "letter", "brochure"),
        "one-page report",
        2.0,
    ),
    (re.compile(r"^[-*| ]*\d\d?(?:[:.h]\d\d|\s?[ap]m)"), 5, ("schedule",), "event schedule", 2.0),
    (
        re.compile(r"\d(?: ?[ap]m\b|:\d\d| uhr|h\d\d)|day,? \d", re.IGNORECASE),
        1,
        ("poster", "invitation", "sign"),
        "event flyer",
        0.45,
    ),
    (re.compile("^## "), 2, ("report",), "one-page report", 1.0),
)


class Mention(NamedTuple):
    """A category's name in a text, with its place."""

    category: Category
    start: int
    end: int


def mentions(text: str) -> Iterator[Mention]:
    """The category names in a sentence, from left to right, the longest at each place."""
    known = categories_by_name()
    words = list(re.finditer(r"[^\W_]+", text[:400]))
    keys = [name_key(word[0]) for word in words]
    index = 0
    while index < len(words):
        is_asked_for = index < 3 and keys[index + 1 : index + 2] == ["for"]
        for size in range(min(_LONGEST_NAME, len(words) - index), 0, -1):
            key = " ".join(keys[index : index + size])
            category = known.get(key) or _by_plural(key, is_asked_for or size > 1)
            if category := category or (_by_ending(key) if size == 1 else None):
                yield Mention(category, words[index].start(), words[index + size - 1].end())
                break
        index += size


def _by_plural(words: str, is_clear: bool) -> Category | None:
    """ "Business cards", or "tickets for" at the start. Elsewhere "tickets" is mostly a price."""
    is_clear |= words in ("flyers", "posters", "invitations", "invites", "certificates")
    return categories_by_name().get(words.removesuffix("s")) if is_clear else None


def _by_ending(word: str) -> Category | None:
    """The category named by the end of a long compound, or of a phrase written without spaces."""
    known = categories_by_name()
    if not word.isascii() and word[0] >= "\u3040":
        return next((c for name, c in known.items() if name[0] >= "\u3040" and name in word), None)
    endings = (word[start:] for start in range(5, min(len(word), 40) - _SHORTEST_ENDING + 1))
    return next((known[ending] for ending in endings if ending in known), None)


def refine(named: Category, text: str) -> Category:
    """A more particular category, if `named` stands for its family: a flyer about bedrooms."""
    family = [c for c in categories().values() if _noun(c) == _noun(named)]
    if not _stands_for_family(named):
        return named
    if named.form == "poster":  # people say "flyer" and "poster" for the same things
        family += [
            c
            for c in categories().values()
            if c.form == "poster" and c not in family and not _stands_for_family(c)
        ]
    scores = _scores(family, text)
    # Words common to the whole family speak for its head, so they must not outvote the others.
    scores[named.name] = 0.5 if named.form in ("poster", "invitation") else scores[named.name] + 0.5
    return max(family, key=lambda category: scores[category.name])


def guess_category(text: str, canvas: Canvas | None = None, unfit: Sequence[str] = ()) -> Category:
    """The likeliest category of a text that asks for none, on `canvas` and of no `unfit` form."""
    known = categories()
    scores = _scores(known.values(), text)
    lines = [line[:200] for line in text[:_SAMPLE_CHARS].splitlines() if line.strip()]
    for line in lines[:4]:
        for mention in mentions(line):
            is_phrase = " " in line[mention.start : mention.end]
            is_early = line is lines[0] and "." not in line[: mention.start]
            if len(line.split()) <= (6 if line is lines[0] else 3) or (
                is_early and (is_phrase or mention.end - mention.start > 6)
            ):
                scores[refine(mention.category, text).name] += 2.5 if line is lines[0] else 1.5
    scores["newsletter"] += 2.5 * bool(len(lines) > 4 and _MASTHEAD.search(lines[0]))
    for shape, fewest, forms, plainest, worth in _SHAPES:
        if sum(bool(shape.search(line)) for line in lines) >= fewest:
            for category in known.values():
                scores[category.name] += worth * (category.form in forms)
            scores[plainest] += 0.3
            break
    if canvas:
        scores = {name: score + _size_score(known[name], canvas) for name, score in scores.items()}
    for category in known.values() if len(text) > _LONG_CHARS or "\n## " in text else ():
        scores[category.name] -= 2.0 * (category.form in _SMALL_FORMS)
    if len(lines) > 4 and sum(bool(re.search(r"\d\W*$|[$€£¥].{0,20}$", x)) for x in lines) < 2:
        for category in known.values():  # a bakery in the news is no menu
            scores[category.name] -= 1.1 * (category.form in ("menu", "price-list", "invoice"))
    is_long = len(text) > _LONG_CHARS and not canvas
    scores["one-page report" if is_long else "event flyer"] += 1.2 if is_long else 0.6
    return max((c for c in known.values() if c.form not in unfit), key=lambda c: scores[c.name])


def _size_score(category: Category, canvas: Canvas) -> float:
    usual = Canvas.parse(category.size)
    ratio = canvas.width * usual.height / (canvas.height * usual.width)
    mismatch = max(ratio, 1 / ratio)
    if mismatch < 1.03:
        return 0.6 + 0.3 * (usual.width == canvas.width)
    return 0.0 if mismatch < 1.45 else -min(4.0, mismatch)


def _stands_for_family(category: Category) -> bool:
    return category is categories_by_name().get(_noun(category))


def _noun(category: Category) -> str:
    return category.name.rsplit(" ", 1)[-1]


def _scores(among: Iterable[Category], text: str) -> dict[str, float]:
    """How many of each category's words occur. A phrase counts for more than a word."""
    sample = f" {name_key(text[:_SAMPLE_CHARS].replace('%', ' % '))} "
    return {
        category.name: sum(
            1.0 + 0.8 * (" " in word.strip()) for word in _words(category.name) if word in sample
        )
        for category in among
    }


@cache
def _words(name: str) -> frozenset[str]:
    """A category's words between spaces, apart from those of scripts that have none."""
    keys = map(name_key, categories()[name].words)
    return frozenset(key if key[0] >= "\u3040" else f" {key} " for key in keys)
