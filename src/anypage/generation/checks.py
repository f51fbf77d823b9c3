"""Whether a model's page says what the user gave it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from anypage.core.fault import Fault, Severity
from anypage.core.layout import Layout
from anypage.dialect.placeholders import placeholder_size
from anypage.quality.placement import placement

_ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]+@|@(?=\w))?[\w-]+(?:\.[a-z][\w-]+)+|(?<!\w)@\w+")
_NUMBER = re.compile(r"\d+")
_YEAR = re.compile(r"(?:19|20)\d\d")
_THOUSANDS = re.compile(r"(?<=\d)[,.' ](?=\d{3}(?!\d))")
_WORD = re.compile(r"[\u0e00-\u0eff\u2e80-\u9fff]|[^\W_\u0e00-\u0eff\u2e80-\u9fff]+")


def facts_in(text: str) -> set[str]:
    """The numbers, e-mail and web addresses and handles in a text, however they are dressed."""
    plain = _plain(text).replace("www.", "")
    numbers = _NUMBER.findall(_THOUSANDS.sub("", _ADDRESS.sub(" ", plain)))
    return {*_ADDRESS.findall(plain), *(number.lstrip("0") for number in numbers)} - {""}


def words_of(text: str) -> set[str]:
    """A text's words in lower case; in scripts without spaces, its characters."""
    return set(_WORD.findall(_plain(text)))


def page_text(layout: Layout) -> str:
    """All that a page says, a paragraph to a line."""
    paragraphs: dict[int, list[str]] = {}
    for text in layout.texts:
        paragraphs.setdefault(text.block, []).append(text.text)
    return "\n".join(" ".join(parts) for parts in paragraphs.values())


def element_faults(texts: Sequence[str], pictures: Sequence[str], layout: Layout) -> list[Fault]:
    """For `compose`: elements that are absent, reworded or repeated, and any that were added."""
    faults = [*_placement_faults(layout, texts, pictures)]
    given = words_of(" ".join(texts))
    added = [
        f'the text "{text.text}"'
        for text in layout.texts
        if words_of(text.text) and not words_of(text.text) & given
    ]
    added += [f'the picture "{p.alt}"' for p in layout.pictures if placeholder_size(p.src)]
    message = "{} is not one of the given elements"
    return faults + [_fault("element-added", message.format(name), "warning") for name in added]


def wording_faults(texts: Sequence[str], pictures: Sequence[str], layout: Layout) -> list[Fault]:
    """For a finished text: any part of it that the page changes or leaves out."""
    return [f for f in _placement_faults(layout, texts, pictures) if f.code == "element-missing"]


def fact_faults(texts: Sequence[str], pictures: Sequence[str], layout: Layout) -> list[Fault]:
    """For a brief, which a model may reword: pictures, numbers and addresses that it lost."""
    printed = page_text(layout)
    # A price may be set in pieces, and a list of numbers may read as one with thousands.
    readings = printed, printed.replace(" ", ""), printed.replace(" ", "\n")
    shown = {fact for reading in readings for fact in facts_in(reading)}
    shown |= {fact[2:].lstrip("0") for fact in shown if _YEAR.fullmatch(fact)}  # as in 2018-22
    lost = [text for text in texts if facts_in(text) - shown]
    faults = [_fault("fact-missing", f'"{text}" is not on the page', "warning") for text in lost]
    return wording_faults((), pictures, layout) + faults


def _placement_faults(
    layout: Layout, texts: Iterable[str], pictures: Iterable[str]
) -> Iterator[Fault]:
    placed = placement(layout, texts, pictures)
    for name in placed.missing:
        yield _fault("element-missing", f'"{name}" is missing or was changed; it must be exact')
    for name in placed.repeated:
        yield _fault("element-repeated", f'"{name}" appears more often than it was given')


def _fault(code: str, message: str, severity: Severity = "error") -> Fault:
    return Fault(code, message, severity, amount=1, unit="elements")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
