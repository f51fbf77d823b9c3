"""What the tagger says of a text, and the format of labelled examples (docs/reader.md)."""

import re
from collections.abc import Iterator

from msgspec import Struct

from anypage.core.content import Mood, Subject
from anypage.core.errors import InputError

#: Roles whose words go on the page.
PRINTED = (
    "title", "sub", "kicker", "brand", "heading", "item", "desc", "point", "price", "was", "date",
    "time", "place", "contact", "value", "label", "text", "offer", "note", "field",
)  # fmt: skip
#: Roles whose words are not printed, but say what to make.
OBEYED = ("kind", "look", "picture", "feature", "write")

_HEADER = re.compile(r"^# ([^|\n]+) \| ([\w-]+)[ \t]*\n", re.MULTILINE)
_MARK = re.compile(r"\[(\+?)(\w+) ([^\[\]\n]+)\]")


class Span(Struct, frozen=True):
    """The characters `text[start:end]`, on one line, and the part that they play."""

    role: str
    start: int
    end: int
    joined: bool = False  # belongs to the record of the printed span before it
    confidence: float = 1.0


class Tagging(Struct, frozen=True):
    """A text's spans, in order and not overlapping, and what the text is as a whole."""

    spans: tuple[Span, ...]
    category: str = ""  # from the catalog; empty if it is none of them
    lang: str = "en"
    mood: Mood = ""
    subject: Subject = ""
    confidence: float = 1.0  # in the choice of title, or of having none
    doubtful: tuple[tuple[int, int], ...] = ()  # stretches dropped or kept without confidence


def parse_labelled(text: str) -> Iterator[tuple[str, Tagging]]:
    """Each example in a labelled file: the text as typed, and its labels."""
    before, *parts = _HEADER.split(text.replace("\r\n", "\n"))
    if before.strip():
        raise InputError("Start each example with a line such as '# event poster | en'.")
    for category, lang, marked in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        typed, spans = _unmark(marked.strip())
        yield typed, Tagging(spans, "" if category == "other" else category, lang)


def write_labelled(text: str, tagging: Tagging) -> str:
    """One example in the format that `parse_labelled` reads."""
    parts, at = [f"# {tagging.category or 'other'} | {tagging.lang}\n"], 0
    for span in tagging.spans:
        join = "+" if span.joined else ""
        parts += [text[at : span.start], f"[{join}{span.role} {text[span.start : span.end]}]"]
        at = span.end
    return "".join([*parts, text[at:], "\n"])


def _unmark(marked: str) -> tuple[str, tuple[Span, ...]]:
    text, spans, at = "", [], 0
    for mark in _MARK.finditer(marked):
        join, role, words = mark.groups()
        if role not in PRINTED + OBEYED:
            roles = ", ".join(PRINTED + OBEYED)
            raise InputError(f"{mark[0]} has an unknown role; use one of {roles}.")
        text += marked[at : mark.start()]
        spans.append(Span(role, len(text), len(text) + len(words), bool(join)))
        text += words
        at = mark.end()
    return text + marked[at:], tuple(spans)
