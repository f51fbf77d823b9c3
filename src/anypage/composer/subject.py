"""What a page is about, as far as an illustration can show it."""

from collections import Counter
from typing import NamedTuple

from anypage.art.art import motif_for
from anypage.composer.content import Content
from anypage.resources.catalog.categories import Category
from anypage.resources.catalog.forms import Form
from anypage.resources.icons import icons_for, mentions, vocabularies

# Of the built-in art, these are patterns and not pictures of anything.
_PATTERNS = (None, "circuit", "sunburst", "tiles", "track", "waves")


class Subject(NamedTuple):
    """Either may be missing: a wrong picture is worse than none."""

    icon: str | None = None
    scene: str = ""  # words for `images.art.draw_art`


def subject_of(content: Content, category: Category, form: Form) -> Subject:
    """The subject by a vote in which the head counts for more than the rest."""
    if not form.art:
        return Subject()
    if category.icons:
        named = (name for name in icons_for(content.text[:2000]) if name in category.icons)
        return Subject(next(named, category.icons[-1]))
    outline = content.outline
    # A book's cover is not about books.
    kind = category.name * (category.form != "cover")
    head = " . ".join((outline.title, outline.subtitle, outline.kicker, outline.brand, kind))
    votes = Counter(mentions(head, vocabularies()[0]))
    votes.update(
        [name for name in mentions(content.text[:2000], vocabularies()[0]) if name in votes]
    )
    # In a tie the later word wins, since "Iron & Oak Barbers" is about its last.
    titled = list(mentions(outline.title, vocabularies()[0]))
    icon = max(votes, key=lambda name: (votes[name], titled[-1:] == [name]), default=None)
    fixed = _fixed_subject(category, outline.title)
    words = f"{fixed} {fixed} {head}"
    return Subject(icon, "" if motif_for(words) in _PATTERNS else words)


def _fixed_subject(category: Category, title: str) -> str:
    """Only a title's last word can choose: "Banana Bread" is bread, "Bread Salad" a dish."""
    choices, named = category.subject.split(), motif_for(title.rpartition(" ")[2])
    return next((word for word in choices if motif_for(word) == named), "".join(choices[:1]))
