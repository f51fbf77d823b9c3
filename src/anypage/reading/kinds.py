"""The kind of page: the user's own word for it, where that says more than the tagger's guess."""

import re
from collections.abc import Sequence

from anypage.reading.records import STOP
from anypage.reading.structure.documents import category_named_in
from anypage.reading.tagger.labels import PRINTED, Span
from anypage.reading.words import fold, meaning, word_set
from anypage.resources.catalog.categories import categories

# Forms that are never a sheet of paper on a wall, which "poster", "flyer" and "sign" all mean.
_NO_SHEETS = ("banner", "social", "cover", "card", "ticket", "label", "slide")
_LONGEST_OPENING = 80  # characters


def opening_of(text: str, spans: Sequence[Span]) -> str:
    """The first sentence, as far as the first printed words: it asks for the page."""
    end = next((span.start for span in spans if span.role in PRINTED), len(text))
    sentences = [part for part in STOP.split(text[:end]) if re.search(r"\w", part)]
    return sentences[0][:_LONGEST_OPENING] if sentences else ""


def category_of(guess: str, kinds: Sequence[str], opening: str) -> str:
    """The category, from the tagger's `guess`, the words marked as `kinds` and the opening."""
    if paged := meaning("paged", " ".join(kinds)) or meaning("paged", _before_subject(opening)):
        return paged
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
    return named if disagrees and form != guessed else guess


def _before_subject(opening: str) -> str:
    """In "a poster for our new deck", what follows the word for the page is its subject."""
    words = fold(opening).replace(",", " ").split()
    general = (n for n, word in enumerate(words) if word in word_set("sheets"))
    return " ".join(words[: next(general, len(words)) + 2])
