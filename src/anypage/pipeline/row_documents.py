"""A template's document for each row: filled in, and set again or fitted where it must be."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from msgspec.structs import replace

from anypage.browser import measure
from anypage.core.addresses import texts_in, walk
from anypage.core.content import Block, Content, plain
from anypage.core.document import Asset, Document
from anypage.core.errors import InputError
from anypage.core.layout import Box, Layout
from anypage.dialect.content_fields import content_fields, content_pictures, filled_content
from anypage.dialect.fields import Cells, Template, fields_of, substitute, ticked
from anypage.dialect.vanishing import pruned_content, pruned_page, removed
from anypage.fitting import fit_series
from anypage.pipeline.designing import can_redesign, redesigned
from anypage.pipeline.report import Report, on_pages

_WIDEST_MARGIN = 0.08  # of the shorter side; a wider gap is spare room
_PATTERNS_KEPT = 32  # of empty cells; most sheets have two or three
_MARGIN_KEPT = 0.8
_OVERHANG_EM = 0.3  # letter-spacing and a space at the end of a line may hang out
_BREAKS = re.compile(r"[\s\u00ad\u0e00-\u0e7f\u2010-\u2014\u2e80-\ud7ff\uff00-\uffef-]")


class Made(NamedTuple):
    """One row's document. `advice` says what to do about any error that is left."""

    report: Report
    fitted: bool = False
    advice: str = ""


class Form:
    """A document with `{{column}}` fields. With `same_length`, no row may gain or lose a page."""

    def __init__(self, template: Report, *, same_length: bool = False) -> None:
        document = template.document
        self._margins = [_margins(layout) for layout in template.layouts]
        self.document, self._same_length = document, same_length
        self._templates = [Template(page) for page in document.pages]
        #: Each field's column key, with its name as written.
        self.fields = {k: name for page in self._templates for k, name in page.fields.items()}
        self.fields |= fields_of("\n".join(document.notes))
        #: The keys of those that ask whether a cell is ticked.
        self.ticks = {key for page in self._templates for key in page.ticks}
        self._pruned = lru_cache(maxsize=_PATTERNS_KEPT)(self._without)
        content = document.content
        self.fields |= content_fields(content) if content else {}
        self._is_designed = can_redesign(document)
        codes = {code for page in self._templates for code in page.codes}
        self._draws_values = content is not None and _draws_values(content, codes)
        if self._draws_values and not self._is_designed:
            raise InputError(
                "The template draws a chart, sum or QR code from its fields, and was changed by "
                "hand so that it cannot be drawn again; put such CSS in a <style> of its own."
            )

    def pictures(self, cells: Cells) -> list[str]:
        """The picture files that a row names."""
        content = self.document.content
        named = [name for page in self._templates for name in page.pictures(cells)]
        return named + (content_pictures(content, cells) if content else [])

    def filled(self, cells: Cells, load: Callable[[str], Asset]) -> Document:
        """The document with a row's cells in its pages, content and notes, and nothing resized."""
        before = self.document
        empty = frozenset(key for key, cell in cells.items() if not cell.strip())
        unticked = frozenset(key for key in self.ticks if not ticked(cells[key]))
        templates, content = self._pruned(empty, unticked)
        pages = tuple(page.fill(cells, load) for page in templates)
        after = replace(
            before, pages=pages, notes=tuple(substitute(n, cells) for n in before.notes)
        )
        if content is None:
            return after
        pictures = {key: asset for key, asset in before.pictures.items() if not fields_of(key)}
        pictures |= {name: load(name) for name in content_pictures(content, cells)}
        return replace(after, content=filled_content(content, cells), pictures=pictures)

    def _without(
        self, empty: frozenset[str], unticked: frozenset[str]
    ) -> tuple[list[Template], Content | None]:
        """The pages and content without the lines that go with these cells."""
        before = self.document.content
        if not (empty or unticked):
            return self._templates, before
        cells = {k: "" if k in empty else "no" if k in unticked else "yes" for k in self.fields}
        content = before and pruned_content(before, cells)
        gone = removed(before, content) if before and content else ()
        return [Template(pruned_page(page, cells, gone)) for page in self.document.pages], content

    def finished(self, documents: Sequence[Document]) -> list[Made | InputError]:
        """Filled documents, measured and made sound, or for each why it cannot be made.

        A designed one that fits as it stands is left so, which is quick and keeps a set alike.
        """
        if not self._is_designed:
            return [*self._fitted(documents)]
        if self._draws_values:
            return [self._set_again(document) for document in documents]
        layouts = iter(measure([page for document in documents for page in document.pages]))
        reports = (Report.of(d, list(islice(layouts, len(d.pages)))) for d in documents)
        return [Made(report) if self._fits(report) else self._rescued(report) for report in reports]

    def _fits(self, report: Report) -> bool:
        """Whether a filled document is sound, keeps the template's margins and holds each word."""
        kept = (
            gap >= _MARGIN_KEPT * usual.get(edge, 0)
            for own, usual in zip(map(_margins, report.layouts), self._margins, strict=True)
            for edge, gap in own.items()
        )
        is_whole = not any(_breaks_word(own) or _overhangs(own) for own in report.layouts)
        return report.sound and all(kept) and is_whole

    def _rescued(self, report: Report) -> Made:
        """Set again; failing that in the template's own design, fitted; failing that, either."""
        again = self._set_again(report.document)
        if isinstance(again, Made) and again.report.sound and self._is_alike(again.report.document):
            return again._replace(fitted=True)
        (fitted,) = self._fitted([report.document])
        if isinstance(again, Made) and again.report.sound and not fitted.report.sound:
            return again._replace(fitted=True)
        return fitted

    def _set_again(self, document: Document) -> Made | InputError:
        try:
            result = redesigned(self.document, content=document.content, pictures=document.pictures)
        except InputError as error:
            return error
        if self._same_length and len(result.layouts) != len(document.pages):
            return InputError(
                f"it takes {len(result.layouts)} page(s), so fronts and backs would not match on "
                "the sheets; shorten its cells."
            )
        return Made(result.reports[0], advice="Shorten its cells.")

    def _is_alike(self, document: Document) -> bool:
        ours, theirs = (
            (d.design and d.design.name, len(d.pages)) for d in (self.document, document)
        )
        return ours == theirs

    def _fitted(self, documents: Sequence[Document]) -> list[Made]:
        series = [
            fit_series([document.pages[number] for document in documents], page)
            for number, page in enumerate(self.document.pages)
        ]
        return [
            Made(
                Report(
                    replace(document, pages=tuple(fit.page for fit in fits)),
                    tuple(fit.layout for fit in fits),
                    on_pages(fit.faults for fit in fits),
                ),
                fitted=any(fit.changes for fit in fits),
                advice=next((fit.advice for fit in fits if fit.advice), ""),
            )
            for document, *fits in zip(documents, *series, strict=True)
        ]


def _margins(layout: Layout) -> dict[tuple[str, int], float]:
    """How far text and pictures keep from the page's sides, and the top and foot of each box.

    Boxes and pictures go by their classes. A gap counts up to the width of a generous margin.
    """
    canvas = layout.canvas
    widest = _WIDEST_MARGIN * min(canvas.width, canvas.height)
    found: dict[tuple[str, int], float] = {}
    parts = [("", text.block, text.lines) for text in layout.texts]
    for picture in layout.pictures:
        own = layout.nodes[picture.node]
        if own.tag == "img":
            parts.append((f"img {own.classes} in ", picture.node, (picture.box,)))
    for kind, index, lines in parts:
        frames = {"": Box(0, 0, canvas.width, canvas.height)}
        node = layout.nodes[index]
        while node.parent >= 0 and "box" not in node.classes.split():
            node = layout.nodes[node.parent]
        frames.setdefault(node.classes, node.box)
        for (name, frame), line in product(frames.items(), lines):
            gaps = (
                line.x - frame.x, line.y - frame.y,
                frame.right - line.right, frame.bottom - line.bottom,
            )  # fmt: skip
            for side in (1, 3) if name else range(4):
                edge = kind + name, side
                found[edge] = max(0, min(gaps[side], found.get(edge, widest)))
    return found


def _breaks_word(layout: Layout) -> bool:
    """Whether a text takes more lines than it has places to break."""
    return any(len(text.lines) > len(_BREAKS.findall(text.text)) + 1 for text in layout.texts)


def _overhangs(layout: Layout) -> bool:
    """Whether a word is wider than its element, and so runs on over whatever is beside it."""
    return any(
        line.w > layout.nodes[text.block].box.w + _OVERHANG_EM * text.size
        for text in layout.texts
        for line in text.lines
    )


def _draws_values(content: Content, codes: set[str]) -> bool:
    """Whether the design works something out from a field, so that filling is not enough.

    `codes` are the texts of the QR codes that the pages fill by themselves.
    """

    def has_fields(block: Block) -> bool:
        texts = (text for item in walk(block.items) for _, text in texts_in(item))
        return any(fields_of(plain(text)) for text in texts)

    filled = [block for block in content.blocks if has_fields(block)]
    is_summed = any(i.derived for b in filled for i in walk((*b.items, *b.totals)))
    own = [i.encodes or plain(i.value) for b in content.blocks if b.role == "qr" for i in b.items]
    is_encoded = any(fields_of(text) and text not in codes for text in own)
    followed = any(
        item.kind in ("network", "password", "link", "email", "phone")
        and fields_of(plain(item.value))
        for block in filled
        for item in walk(block.items)
    )
    is_drawn = any(block.role in ("chart", "calendar") for block in filled)
    return is_drawn or is_summed or is_encoded or (followed and not all(own))
