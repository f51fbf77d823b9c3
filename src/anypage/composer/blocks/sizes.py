"""The font size of a block's main field: its treatment's own, or less where the words need it."""

from anypage.composer import lettering
from anypage.composer.estimates import ems_of
from anypage.composer.grouping import SEPARATORS
from anypage.composer.page import Sheet
from anypage.composer.treatments import Treatment
from anypage.core.outline import Block


def of_main(page: Sheet, block: Block, treatment: Treatment, width: float) -> float:
    """The size for items that each have a column of `width`."""
    face, large = page.theme.faces[treatment.face], treatment.face == "subhead"
    if treatment.shape == "line" and any(item.value for item in block.items):
        width *= 0.72
    elif treatment.shape == "headline":
        width *= 0.55
    usual = size = _usual(page, block, treatment)
    for item in block.items:
        text = getattr(item, treatment.main).strip()
        if not text or (not large and len(text) >= 48):
            continue
        one, two, many = (lettering.size_to_fit(text, face, width, lines) for lines in (1, 2, 6))
        if large:
            least = min(0.75 * usual, 1.2 * page.unit) if len(text) < 26 else 0.75 * usual
            size = min(size, one if one > least else max(min(two, 0.8 * usual), page.unit))
        size = min(size, max(many if " " in text else one, 0.7 * page.unit))
    return size


def of_row(page: Sheet, block: Block, treatment: Treatment, width: float) -> float:
    """The size at which one row of facts, each as wide as it needs, fills at most `width`."""
    faces, size = page.theme.faces, _usual(page, block, treatment)
    widths = [
        (
            lettering.width_of(item.value, faces["subhead"]),
            max(
                0.76 * lettering.width_of(item.label, faces["label"]),
                min(12, 0.9 * ems_of(item.text)),
            ),
        )
        for item in block.items
    ]
    room = width - 2 * page.unit * (len(widths) - 1) - 2
    least = 0.85 * page.unit
    while size > least and sum(max(v * size, rest * page.unit) for v, rest in widths) > room:
        size *= 0.96
    return size


def _usual(page: Sheet, block: Block, treatment: Treatment) -> float:
    if block.role == "contacts" and page.form.display and len(block.items) < 3:
        return page.unit * (1.25 if all(len(item.value) < 34 for item in block.items) else 0.95)
    alone = all(other == block or other.place == "footer" for other in page.job.content.blocks)
    if block.role == "quote" and page.form.display and alone:
        return 1.3 * treatment.size * page.unit
    if treatment.face != "subhead":
        afar = (
            page.form.display
            and block.role in ("paragraph", "list", "checklist", "steps")
            and block.place != "footer"
        )
        short = all(len(item.text) < 90 for item in block.items)
        return treatment.size * page.unit * (1.18 if afar and short else 1)
    size = treatment.size * page.subhead_unit
    if block.role != "facts" or not page.form.display or block.place == "footer":
        return size
    if all(len(item.value) < 4 for item in block.items):  # a row and a seat
        return 1.8 * size
    # The few facts of a poster are what its reader came for.
    facts = (item for b in page.job.content.blocks if b.role == "facts" for item in b.items)
    count = sum(item.value not in SEPARATORS for item in facts)
    size *= 1 + max(0.0, 0.62 - 0.09 * count) * (0.45 if page.form.couple else 1)
    return min(size, max(1.2 * page.unit, 0.55 * page.sizes.get(".title", size * 2)))
