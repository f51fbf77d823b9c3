"""Content for synthetic pages: the labelled briefs that the reader is trained on.

Their spans are already marked, so they become Content without the reader's encoder.
"""

import csv
import random
import re
from collections import Counter
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import NamedTuple, cast

from msgspec.structs import replace

from anypage.core.content import Content, Mood, Subject
from anypage.dataset.diversity import SUBJECT_WORDS
from anypage.quality.goal import words_in
from anypage.reading.briefs import read_tagged
from anypage.reading.tagger.labels import PRINTED, Tagging, parse_labelled
from anypage.resources.catalog.categories import Category, categories, categories_by_name, name_key

_FEWEST_SPANS = 3  # printed ones; a page of fewer teaches nothing about layout
_SEVERAL_PAGES = ("presentation", "carousel", "trifold brochure")  # a row is one page
_NEAR = 0.6  # of the best likeness to the user's metadata; any brief this near may be taken
_WORD = re.compile(r"[^\W\d]{3,}")


class Brief(NamedTuple):
    """What someone asked for, as typed, and its labels."""

    text: str
    tagging: Tagging

    def said(self, role: str) -> list[str]:
        """The words of each span with this role."""
        return [self.text[s.start : s.end] for s in self.tagging.spans if s.role == role]

    def subjects(self) -> tuple[str, ...]:
        """What no other split may see: the brief, its title unless generic, and its sentences."""
        printed = (self.text[s.start : s.end] for s in self.tagging.spans if s.role in PRINTED)
        titles = (
            title for title in self.said("title") if name_key(title) not in categories_by_name()
        )
        return self.text, *titles, *(t for t in printed if len(words_in(t)) >= SUBJECT_WORDS)

    def content(self, category: str = "") -> Content:
        """What the page should say. `category` overrides the brief's own."""
        return read_tagged(self.text, self.tagging, category=category).content


@cache
def briefs() -> tuple[Brief, ...]:
    """Every brief that gives a headline and all the words of one page of a known category."""
    folder = files("anypage") / "training" / "reader"
    by_file = {
        PurePath(file.name).stem: list(map(Brief._make, parse_labelled(file.read_text("utf-8"))))
        for file in sorted((folder / "briefs").iterdir(), key=lambda file: file.name)
    }
    occasions = (folder / "occasions.tsv").read_text("utf-8").splitlines()[1:]
    for name, index, mood, subject in csv.reader(occasions, delimiter="\t"):
        if own := by_file.get(PurePath(name).stem):
            text, tagging = own[int(index)]
            tagging = replace(tagging, mood=cast(Mood, mood), subject=cast(Subject, subject))
            own[int(index)] = Brief(text, tagging)
    return tuple(brief for own in by_file.values() for brief in own if _is_whole(brief))


def brief_for(page: int, seed: int) -> Brief:
    """The brief of a run's page. All are used once, in a seeded order, before any comes again."""
    order = _shuffled(seed)
    return order[page % len(order)]


def nearest_brief(category: Category, about: str, seed: int) -> Brief:
    """A brief of the category, or else of its form, that shares rare words with `about`."""
    wanted = set(_WORD.findall(about.casefold()))

    chance = random.Random(seed)
    related = [b for b in briefs() if categories()[b.tagging.category].form == category.form]
    pool = [b for b in related if b.tagging.category == category.name] or related or briefs()
    shared = [wanted.intersection(_WORD.findall(brief.text.casefold())) for brief in pool]
    counts = Counter(word for words in shared for word in words)
    # A rare word tells more of the subject than a common one.
    likeness = [sum(1 / counts[word] for word in words) for words in shared]
    least = _NEAR * max(likeness)
    return chance.choice([b for b, like in zip(pool, likeness, strict=True) if like >= least])


@cache
def _shuffled(seed: int) -> list[Brief]:
    return random.Random(seed).sample(briefs(), len(briefs()))


def _is_whole(brief: Brief) -> bool:
    roles = [span.role for span in brief.tagging.spans]
    return (
        brief.tagging.category in categories()
        and brief.tagging.category not in _SEVERAL_PAGES
        and "title" in roles
        and "write" not in roles
        and "{{" not in brief.text  # a template's fields
        and sum(role in PRINTED for role in roles) >= _FEWEST_SPANS
    )
