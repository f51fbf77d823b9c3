"""The stages that need the browser: screening a draft, and rendering it into an entry."""

import json
from collections.abc import Sequence
from importlib.metadata import version

import msgspec
from msgspec.structs import asdict, replace

from anypage.browser import measure, screenshots
from anypage.core.document import Page
from anypage.core.layout import Layout
from anypage.core.pictures import SVG
from anypage.dataset.flat import FLAT_STYLES
from anypage.dataset.rows import complete_row, number_pictures
from anypage.dataset.schema import Row
from anypage.dataset.writing import Entry
from anypage.dialect.sources import replace_sources
from anypage.quality.strict import STRICT_STYLES
from anypage.synthesis.attempts import Attempt
from anypage.synthesis.cleaning import Cleaning, broken_rules, is_fittable
from anypage.synthesis.traits import traits_of

_VERSION = version("anypage")
_STYLES = tuple({*STRICT_STYLES, *FLAT_STYLES})


def screen(attempts: Sequence[Attempt], *, cleaning: Cleaning, repair: bool) -> list[Attempt]:
    """Apply the cleaning rules while pictures are placeholders, so none is drawn for a reject."""
    # A page with nothing to draw or repair is judged only once, when it is rendered.
    judged = _judged([a for a in attempts if repair or _has_pictures_to_draw(a.draft)], cleaning)
    broken = [attempt for attempt in judged if repair and is_fittable(attempt.reasons)]
    latest = {attempt.number: attempt for attempt in (*attempts, *judged)}
    if broken:
        latest |= {a.number: a for a in _judged(_fitted(broken), cleaning) if not a.reasons}
    return list(latest.values())


def render(attempts: Sequence[Attempt], *, cleaning: Cleaning, renders: bool) -> list[Attempt]:
    """Clean each finished page, and give those that pass their row and screenshot."""
    documents = [number_pictures(attempt.draft) for attempt in attempts]
    layouts = measure(documents, styles=_STYLES)
    verdicts = [broken_rules(layout, cleaning) for layout in layouts]
    clean = [page for page, reasons in zip(documents, verdicts, strict=True) if not reasons]
    shots = screenshots(clean if renders else [])
    return [
        replace(attempt, reasons=reasons)
        if reasons
        else _finished(attempt, document, layout, next(shots, b""))
        for attempt, document, layout, reasons in zip(
            attempts, documents, layouts, verdicts, strict=True
        )
    ]


def _has_pictures_to_draw(page: Page) -> bool:
    # A placeholder stands in as an SVG, and the NUL is in no parsed page.
    return "\0" in replace_sources(page, lambda _, asset: "\0" if asset.mime == SVG else "")


def _fitted(broken: Sequence[Attempt]) -> list[Attempt]:
    from anypage.fitting import fit_many

    return [
        replace(attempt, document=fix.page, repaired=True).noting(
            broke=list(attempt.reasons), repairs=fix.changes
        )
        for attempt, fix in zip(broken, fit_many([a.draft for a in broken]), strict=True)
    ]


def _judged(attempts: Sequence[Attempt], cleaning: Cleaning) -> list[Attempt]:
    layouts = measure([attempt.draft for attempt in attempts], styles=STRICT_STYLES)
    return [
        replace(
            attempt, reasons=broken_rules(layout, cleaning), zooms=_zooms(attempt.draft, layout)
        )
        for attempt, layout in zip(attempts, layouts, strict=True)
    ]


def _zooms(document: Page, layout: Layout) -> dict[str, float]:
    zooms: dict[str, float] = {}
    for picture in layout.pictures:
        if asset := document.assets.get(picture.src):
            zoom = max(picture.box.w / asset.width, picture.box.h / asset.height)
            zooms[picture.src] = max(zoom, zooms.get(picture.src, 0))
    return zooms


def _finished(attempt: Attempt, document: Page, layout: Layout, shot: bytes) -> Attempt:
    traits = traits_of(layout)
    facts = {"seed": attempt.seed, "structure": traits.structure, "anypage": _VERSION}
    row = Row(
        idx=attempt.idx,
        page_id=attempt.page_id,
        variation=attempt.variation,
        html=document.html,
        meaning=msgspec.json.encode(attempt.meaning).decode() if attempt.meaning else "",
        repaired=attempt.repaired,
        provenance=json.dumps(attempt.provenance | facts, ensure_ascii=False),
        **asdict(attempt.metadata),
    )
    pictures = tuple(asset.data for asset in document.assets.values())
    entry = Entry(complete_row(row, document, layout), shot, pictures)
    return replace(attempt, document=replace(document, assets={}), entry=entry, traits=traits)
