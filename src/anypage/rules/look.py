"""Completes a Look from the category and from what a brief says to the designer."""

import re

from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.errors import InputError
from anypage.core.outline import Outline
from anypage.core.requests import Look
from anypage.resources.catalog.categories import Category
from anypage.resources.catalog.styles import find_style
from anypage.rules.lexicon import Lexicon, entries, fold, lexicon_for

_THEMED_FORMS = ("poster", "ticket", "social", "invitation", "brochure")
_MOST_STYLES = 2
_MOST_COLOURS = 4
_LARGEST_INCHES = 48  # "5x7" is in inches and "600x800" in pixels


def complete_look(look: Look, category: Category, wishes: str, outline: Outline) -> Look:
    """`look` with its blanks filled in. What the caller chose always stands."""
    lexicon = lexicon_for(outline.lang)
    wanted = lexicon.pattern("{negation} (?:{degree} )?\\S+").sub(" ", fold(wishes).lower())
    return replace(
        look,
        category=category.name,
        styles=look.styles or _styles(wanted, lexicon) or _themed(outline, category, lexicon),
        colors=look.colors or _colours(wanted, lexicon),
        canvas=look.canvas or _canvas(wanted, category, lexicon),
    )


def _styles(wishes: str, lexicon: Lexicon) -> tuple[str, ...]:
    words = re.findall(r"[\w-]+", wishes.replace("'", ""))
    found = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        pair = f"{word} {following}"
        if lexicon.pattern_for("{colour}", pair).fullmatch(pair):
            continue  # "dark green" asks for no dark style
        if style := names_style(pair) or names_style(_english_mood(word, lexicon)):
            found.append(style)
    # "Loud 70s": the general word comes first and the telling one last.
    ranked = sorted(dict.fromkeys(found), key=lambda name: name in ("bold", "modern", "minimalist"))
    return tuple(ranked[:_MOST_STYLES])


def _themed(outline: Outline, category: Category, lexicon: Lexicon) -> tuple[str, ...]:
    """The style that an event's subject suggests, else those of its category."""
    head = fold(" ".join((outline.kicker, outline.title, outline.subtitle)))
    for style, words in lexicon.mapping("themes").items() if category.form in _THEMED_FORMS else ():
        if lexicon.pattern_for(rf"\b(?:{'|'.join(entries(words))})\b", head).search(head):
            return (style,)
    return category.styles


def names_style(words: str) -> str:
    """The style that these words call for, if any."""
    try:
        return find_style(words).name
    except InputError:
        return ""


def _english_mood(word: str, lexicon: Lexicon) -> str:
    stems = lexicon.mapping("moods").items()
    return next((style for stem, style in stems if word.startswith(stem)), word)


def _colours(wishes: str, lexicon: Lexicon) -> tuple[str, ...]:
    named = lexicon.mapping("colours")
    found = []
    for word in lexicon.pattern_for("{colour}|{hex_colour}", wishes).findall(wishes):
        stems = [name for name in named if word.startswith(name)]
        found.append(named[max(stems, key=len)] if stems else word)
    return tuple(dict.fromkeys(found))[:_MOST_COLOURS]


def _canvas(wishes: str, category: Category, lexicon: Lexicon) -> Canvas:
    if size := lexicon.pattern_for("{size}", wishes).search(wishes):
        canvas = Canvas.parse(_size_name(size[0]))
    elif lexicon.pattern_for("{square}", wishes).search(wishes):
        canvas = Canvas.parse("square")
    elif category.size == "letter" and lexicon.lang != "en":
        canvas = Canvas.parse("a4")
    else:
        canvas = Canvas.parse(category.size)
    short, long = sorted((canvas.width, canvas.height))
    if lexicon.pattern_for("{landscape}", wishes).search(wishes):
        return Canvas(long, short, canvas.dpi)
    if lexicon.pattern_for("{portrait}", wishes).search(wishes):
        return Canvas(short, long, canvas.dpi)
    return canvas


def _size_name(size: str) -> str:
    if paper := re.search(r"a\d|letter|legal|tabloid", size):
        return paper[0]
    width, height = re.findall(r"[\d.]+", size)
    unit = re.search(r"px|cm|mm|in", size.replace('"', "in").replace("pixels", "px"))
    plain = "in" if max(float(width), float(height)) <= _LARGEST_INCHES else "px"
    return f"{width}x{height}{unit[0] if unit else plain}"
