"""Word paragraphs that are headings by their look alone: their size, capitals or underline."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from anypage.reading.structure.lines import MAX_VALUE_CHARS, ends_in_stop, record_of, without_period
from anypage.reading.values import has_money

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
#: The size of text for which no style names one.
_DEFAULT_PT = 10.0
#: People set headings of one rank a point apart by accident.
_RANK_STEP_PT = 2
#: A title may have a logo's line or a kicker above it.
_TITLE_WITHIN = 3
_MAX_STYLE_DEPTH = 10
_FEW_LINES = 3


class _Look(NamedTuple):
    size_pt: float
    is_bold: bool
    is_marked: bool  # by underline or capitals


def with_headings(document: Any, styles: Element) -> Any:
    """mammoth's document, in which paragraphs that look like headings have the style of one.

    Bold type alone says less, since it also marks dishes and jobs; `structure` judges that.
    """
    from mammoth import documents, transforms

    named = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
    every = transforms.get_descendants_of_type(document, documents.Paragraph)
    shown = [paragraph for paragraph in every if _words(paragraph).strip()]
    looks = {id(paragraph): _look(paragraph, named, styles) for paragraph in shown}
    sizes: Counter[float] = Counter()
    for paragraph in shown:
        sizes[looks[id(paragraph)].size_pt] += len(_words(paragraph))
    body_pt = max(sizes, key=sizes.__getitem__, default=0)
    in_rows = {
        id(paragraph)
        for row in transforms.get_descendants_of_type(document, documents.TableRow)
        for cell in row.children
        if len(row.children) > 1 and len(cell.children) == 1
        for paragraph in cell.children
    }
    found = [
        paragraph
        for paragraph in shown
        if id(paragraph) not in in_rows and _stands_out(paragraph, looks[id(paragraph)], body_pt)
    ]
    priced = {id(paragraph) for paragraph in found if has_money(_words(paragraph))}
    # A headline may hold a sum, if it opens a story and most lines of its look hold none.
    lead = Counter[_Look]()
    for paragraph in found:
        lead[looks[id(paragraph)]] += -1 if id(paragraph) in priced else 1
    stories = {id(own) for own, after in pairwise(shown) if len(_words(after)) > MAX_VALUE_CHARS}
    found = [
        own
        for own in found
        if id(own) not in priced or (id(own) in stories and lead[looks[id(own)]] > 0)
    ]
    for paragraph, name in _styles(found, shown, looks):
        paragraph.style_id, paragraph.style_name, paragraph.numbering = None, name, None
    return document


def _words(element: Any) -> str:
    own = {"Tab": "\t", "Break": "\n"}.get(type(element).__name__, getattr(element, "value", ""))
    return own + "".join(map(_words, getattr(element, "children", ())))


def _look(paragraph: Any, named: dict[str | None, Element], styles: Element) -> _Look:
    """What all of a paragraph's words share, from their own settings or else their style's."""
    from mammoth import documents, transforms

    usual = (s for s in named.values() if s.get(f"{W}default") and s.get(f"{W}type") == "paragraph")
    chain, style = list[Element](), named.get(paragraph.style_id, next(usual, None))
    while style is not None and len(chain) < _MAX_STYLE_DEPTH:
        chain.append(style)
        style = named.get(_setting([style], "basedOn") or "")
    chain += styles.findall(f"{W}docDefaults/{W}rPrDefault")
    half_points = _setting(chain, f"rPr/{W}sz") or ""
    size_pt = int(half_points) / 2 if half_points.isdigit() else _DEFAULT_PT
    is_bold, is_capitals = (
        _setting(chain, f"rPr/{W}{tag}") not in (None, "0", "false") for tag in ("b", "caps")
    )
    runs = transforms.get_descendants_of_type(paragraph, documents.Run)
    runs = [run for run in runs if _words(run).strip()]
    return _Look(
        min((run.font_size or size_pt for run in runs), default=size_pt),
        is_bold or all(run.is_bold for run in runs),
        is_capitals or all(r.is_underline or r.is_all_caps or r.is_small_caps for r in runs),
    )


def _setting(chain: list[Element], path: str) -> str | None:
    found = (style.find(f"{W}{path}") for style in chain)
    return next((own.get(f"{W}val", "") for own in found if own is not None), None)


def _level(paragraph: Any) -> int:
    """The depth of a paragraph that has a heading's style, or else 0."""
    name, _, depth = (paragraph.style_name or "").lower().partition(" ")
    return int(depth) if name == "heading" and depth.isdigit() else 0


def _stands_out(paragraph: Any, look: _Look, body_pt: float) -> bool:
    words, style = _words(paragraph).strip(), (paragraph.style_name or "").lower()
    has_role = _level(paragraph) or any(n in style for n in ("title", "caption", "quote", "toc"))
    is_larger = look.size_pt >= body_pt + (1 if look.is_bold else _RANK_STEP_PT)
    if has_role or not (is_larger or (look.is_marked and look.size_pt >= body_pt)):
        return False
    if len(words) > MAX_VALUE_CHARS * (2 if is_larger else 1) or ends_in_stop(words):
        return False
    record = record_of(words)
    is_record = record and (record.role in ("contacts", "fields") or not is_larger)
    is_job = "\t" in words and without_period(words)[1]
    is_point = paragraph.numbering and not paragraph.numbering.is_ordered
    return not (is_record or is_job or is_point or "\n" in words)


def _leads_text(below: list[Any], large: set[int], size: Callable[[Any], float]) -> bool:
    paragraphs = list(takewhile(lambda paragraph: id(paragraph) not in large, below))
    has_prose = any(len(_words(own)) > MAX_VALUE_CHARS or own.numbering for own in paragraphs)
    return has_prose or (len(paragraphs) == _FEW_LINES and len(set(map(size, paragraphs))) == 1)


def _styles(
    found: list[Any], shown: list[Any], looks: dict[int, _Look]
) -> Iterator[tuple[Any, str]]:
    """Each paragraph that stands out, with the style that its size gives it among the others."""

    def size(paragraph: Any) -> float:
        return looks[id(paragraph)].size_pt

    places = {id(paragraph): number for number, paragraph in enumerate(shown)}
    styled = [paragraph for paragraph in shown if _level(paragraph)]
    title = next((p for p in shown if (p.style_name or "").lower() == "title"), None)
    first = max(found, key=size, default=None)
    if title is None and first is not None and places[id(first)] < _TITLE_WITHIN:
        peers = [p for p in (*found, *styled) if p is not first and size(p) >= size(first)]
        if not peers or first is shown[0]:
            title = first
            yield title, "Title"
    top = places[id(title)] if title is not None else -1
    counts = Counter(looks[id(paragraph)] for paragraph in found)
    headings, found_ids = [], set(map(id, found))
    for paragraph in found:
        place = places[id(paragraph)]
        is_single = counts[looks[id(paragraph)]] == 1
        if place == top + 1 and title is not None and is_single:
            yield paragraph, "Subtitle"
        elif top < place < len(shown) - 1 and (place or not is_single):
            # A large line above another as large is display type, as on a poster.
            after = shown[place + 1]
            if size(after) < size(paragraph) or id(after) not in found_ids:
                headings.append(paragraph)
    # One line of its kind above a few short ones is display type too.
    counts = Counter(looks[id(own)] for own in headings)
    headings = [
        own
        for own in headings
        if styled
        or counts[looks[id(own)]] > 1
        or _leads_text(shown[places[id(own)] + 1 :][:_FEW_LINES], found_ids, size)
    ]
    ranks = sorted({size(paragraph) for paragraph in headings}, reverse=True)
    steps = [smaller for larger, smaller in pairwise(ranks) if larger - smaller >= _RANK_STEP_PT]
    for paragraph in headings:
        nearest = min(styled, key=lambda other: abs(size(other) - size(paragraph)), default=None)
        level = _level(nearest) if nearest else 2 + sum(size(paragraph) <= step for step in steps)
        yield paragraph, f"Heading {min(level, 6)}"
