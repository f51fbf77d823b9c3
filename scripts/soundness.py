"""Set every category in three styles, and list each page that has a fault or lacks a text."""

import itertools

from anypage.browser import measure
from anypage.composer import design
from anypage.core.requests import Look, MakeRequest
from anypage.quality import inspect
from anypage.quality.placement import placement
from anypage.quality.strict import STRICT_STYLES, dialect_faults
from anypage.resources.catalog.categories import categories
from anypage.resources.catalog.styles import styles
from anypage.rules import read_brief
from anypage.rules.result import strings_of


def problems_of(category: str, style: str) -> list[str]:
    outline = read_brief(MakeRequest(category, look=Look(category))).outline
    (draft,) = design(outline, {}, Look(category, (style,)), effort="quick")
    (layout,) = measure([draft.page], styles=STRICT_STYLES)
    excused = "half-empty" if categories()[category].form == "letter" else None  # rightly short
    faults = [f.message for f in inspect(layout) + dialect_faults(layout) if f.code != excused]
    return faults + [
        f"{text!r} is missing" for text in placement(layout, strings_of(outline)).missing
    ]


def main() -> int:
    turns = itertools.cycle(styles())
    pages = [(category, next(turns)) for category in categories() for _ in range(3)]
    flawed = 0
    for category, style in pages:
        if problems := problems_of(category, style):
            flawed += 1
            print(f"{category}, {style}: {'; '.join(problems)}")
    print(f"{len(pages) - flawed} of {len(pages)} pages are sound and complete")
    return int(flawed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
