"""A block's markup under its treatment."""

from collections.abc import Callable

from anypage.composer.blocks import lists, offers, schedules, tables
from anypage.composer.blocks.lines import inline, line_length
from anypage.composer.blocks.offers import sticker
from anypage.composer.markup import div, shape
from anypage.composer.page import Sheet, Spot
from anypage.composer.treatments import Treatment
from anypage.core.outline import Block

__all__ = ["block", "inline", "line_length", "sticker"]

_BUILDERS: dict[str, Callable[[Sheet, Block, Treatment, Spot], str]] = {
    "slots": schedules.slots,
    "strap": lists.strap,
    "feature": lists.feature,
    "tags": lists.run_on,
    "offer": offers.offers,
    "qr": offers.codes,
    "table": tables.table,
    "week": tables.week,
    "bars": tables.bars,
    "shares": tables.shares,
    "columns": tables.columns,
}


def block(
    page: Sheet,
    content: Block,
    spot: Spot,
    *,
    railed: bool = False,
    wish: str = "",
    panelled: bool = False,
) -> str:
    """A block set in `spot`, in the treatment of its plan or of `wish`.

    If `railed`, its heading stands beside the spot and not above it. If `panelled`, it stands on
    a panel, unless it brings its own.
    """
    treatment = page.estimate(content, wish).treatment
    if not wish:
        treatment = page.estimate(content, _for_spot(page, content, treatment, spot)).treatment
    page.treatments[content.role] = treatment.name
    panel = ""
    strapped = treatment.name == "strap" and page.form.display and spot.surface == "paper"
    strapped = strapped and page.style.rule >= 0.06 and content.place == "body"
    boxes = (b for b in page.job.content.blocks if b.role == "offer" and b.place != "footer")
    strapped = strapped and (page.treatments.get("offer") == "sticker" or not any(boxes))
    if strapped or treatment.name == "callout" or (panelled and _suits_a_panel(content, treatment)):
        panel, spot = _panel(page, treatment, spot)
    body = _BUILDERS.get(treatment.shape, lists.listed)(page, content, treatment, spot)
    centred = spot.centred or treatment.name in ("centred", "pull")
    classes = f"block {content.role} as-{treatment.name} {panel}" + " railed" * railed
    classes += " fills" * (_can_grow(content, treatment) and not page.form.packed and not railed)
    classes += " centred" * centred + " flush" * (centred and treatment.flush)
    return div(classes, _heading(page, content.heading, centred, railed), body, block=content.role)


def _can_grow(content: Block, treatment: Treatment) -> bool:
    """Whether a block has rules or tiles, and so keeps its shape when it is made taller."""
    if treatment.tiled:
        return content.role in ("list", "schedule", "cards", "steps")
    ruled = content.role in ("list", "checklist", "priced", "table")
    long = len(content.items) + len(content.rows) > 2
    return ruled and long and treatment.name in ("ruled", "striped")


def _suits_a_panel(content: Block, treatment: Treatment) -> bool:
    own = treatment.tiled or treatment.shape in ("offer", "table", "week", "tags", "strap", "qr")
    return (not own or content.role == "tags") and content.role not in ("note", "signatures")


def _panel(page: Sheet, treatment: Treatment, spot: Spot) -> tuple[str, Spot]:
    """A panel's classes and the spot within it."""
    inner = spot.sized(spot.width - 2.8 * page.unit)
    if treatment.shape == "strap":
        loud, page.shouted = page.theme.against(spot.surface, "accent-2"), True
        return f"tile banner centred on-{loud}", inner._replace(surface=loud)
    return "tile panel", inner


def _for_spot(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """The treatment that does the same work in the style, and the spot's width and alignment."""
    if treatment.name == "alone" and (spot.centred or spot.width < 16 * page.unit):
        return "row"
    if (
        treatment.name in ("panel", "outline")
        and content.place == "footer"
        and spot.surface != "paper"
    ):
        return "bare"  # the band is its box
    # A filled panel is too heavy among hairlines, and would compete with another.
    if treatment.name == "panel" and (page.style.rule < 0.06 or page.shouted):
        return "outline"
    weekly = any(other.role == "week" for other in page.job.content.blocks)
    if treatment.name == "pills" and weekly and not tables.key_of(page):
        return "inline"  # pills would be taken for a key to the week's tints
    if treatment.name == "callout" and spot.width < 16 * page.unit:
        return "plain"
    if content.role == "cards" and treatment.tiled and page.style.card == "open":
        return "ruled"
    if not spot.centred:
        return "barred" if treatment.name == "pull" else treatment.name
    if content.role == "facts" and treatment.name == "stack" and len(content.items) > 3:
        return "row"
    return "plain" if treatment.name == "bullets" else treatment.name


def _heading(page: Sheet, text: str, centred: bool, railed: bool) -> str:
    """A section's heading with the style's ornament."""
    # Typed in capitals, a heading is louder than its face expects.
    shouted = " typed-caps" * (text.isupper() and not page.theme.faces["subhead"].caps)
    tab = " on-accent-2" * (page.style.heading == "tab")
    words = page.text(f"heading{shouted}{tab}", text, 2)
    if words and page.style.heading == "flanked" and not railed:
        return div("flanked row", shape("flank") * centred, words, shape("flank"))
    return words
