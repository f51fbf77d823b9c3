"""The kind of page: the user's own word for it, where that says more than the tagger's guess."""

import re
from collections.abc import Sequence

from anypage.core.fault import Fault
from anypage.reading.context import MENU_FORMS
from anypage.reading.marked import Marked
from anypage.reading.records import STOP
from anypage.reading.structure.documents import category_named_in
from anypage.reading.structure.letters import is_greeting
from anypage.reading.structure.sections import form_of
from anypage.reading.tagger.labels import PRINTED, Span
from anypage.reading.words import fold, meaning, meanings, word_set
from anypage.resources.catalog.categories import categories

# Forms that are never a sheet of paper on a wall, which "poster", "flyer" and "sign" all mean.
_NO_SHEETS = ("banner", "social", "cover", "card", "ticket", "label", "slide")
_COUNTED = re.compile(r"(?i)\b(?:[2-9]|two|three|four|five) (?:\w+ )?(\w+)s\b")
_LONGEST_OPENING = 80  # characters


def opening_of(text: str, spans: Sequence[Span]) -> str:
    """The first sentence, as far as the first printed words: it asks for the page."""
    end = next((span.start for span in spans if span.role in PRINTED), len(text))
    sentences = [part for part in STOP.split(text[:end]) if re.search(r"\w", part)]
    return sentences[0][:_LONGEST_OPENING] if sentences else ""


def category_of(guess: str, marked: Marked, opening: str) -> str:
    """The category, from the tagger's `guess`, the words marked as its kind, and the opening."""
    kinds = [marked.words(span) for span in marked.spans if span.role == "kind"]
    # Beside another word for the page, a "deck" is more likely of wood.
    asked = re.sub(r"\bdeck\b", "", _before_subject(opening)) if kinds else _before_subject(opening)
    if paged := meaning("paged", " ".join(kinds)) or meaning("paged", asked):
        return paged
    if not kinds and form_of(guess) != "letter" and _is_letter(marked.text, opening, guess):
        return "business letter"
    own = max(kinds, key=lambda kind: len(category_named_in(kind)) and len(kind), default="")
    named = category_named_in(own)
    if not (named and guess in categories()):
        return named or guess
    form, guessed = categories()[named].form, categories()[guess].form
    telling = [word for word in fold(own).split() if word not in word_set("sheets")]
    if named != category_named_in(fold(own).split()[-1]) or fold(own).split()[-1] in telling:
        return guess if form == guessed and set(telling) <= set(guess.split()) else named
    # Only a general word, such as "poster" or "slide", is known.
    is_sheet = form in ("poster", "sign")
    disagrees = guessed in _NO_SHEETS if is_sheet else form in ("slide", "social", "banner")
    disagrees = disagrees or (
        is_sheet and guessed in MENU_FORMS and marked.roles.count("price") < 2
    )
    return named if disagrees and form != guessed else guess


def _is_letter(text: str, opening: str, guess: str) -> bool:
    """Whether a request asks for headed paper, or the lines below it greet someone."""
    _, *lines = text.splitlines()
    is_headed = form_of(category_named_in(opening)) == "letter" or "headed paper" in fold(opening)
    is_greeted = any(is_greeting(line) and line[:1].isupper() for line in lines[:-2])
    return bool(lines) and (is_headed or (is_greeted and form_of(guess) == "sign"))


def _before_subject(opening: str) -> str:
    """In "a poster for our new deck", what follows the word for the page is its subject."""
    words = fold(opening).replace(",", " ").split()
    general = (n for n, word in enumerate(words) if word in word_set("sheets"))
    return " ".join(words[: next(general, len(words)) + 2])


def several_pieces(text: str) -> list[Fault]:
    """A fault if a brief lists different pieces: "3 signs, one saying..., and one..."."""
    count = _COUNTED.search(text, 0, _LONGEST_OPENING)
    is_counted = count and count[1].lower() in word_set("sheets")
    are_listed = len(re.findall(r"(?i)(?:[,.:;] |and )(?:one|another) \w", text)) > 1
    arrows = {wish for wish in meanings("devices", text) if wish.startswith("arrow")}
    if not is_counted or not (are_listed or len(arrows) > 1):
        return []
    message = "The brief asks for several different pieces, and they are mixed on the page"
    return [Fault("several-pieces", f"{message}; make each from a brief of its own.", unit="")]
