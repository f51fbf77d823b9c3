"""Schedules: times down one side, and what happens at each beside it."""

from msgspec.structs import replace

from anypage.composer import lettering
from anypage.composer.blocks import items
from anypage.composer.blocks.lists import grid
from anypage.composer.estimates import ems_of
from anypage.composer.markup import div, shape
from anypage.composer.page import Sheet, Spot
from anypage.composer.treatments import Treatment
from anypage.core.outline import Block, Item


def slots(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """A row for each time, with items that share it abreast. In a narrow spot the time is above."""
    columns = page.columns_in(content, treatment, spot.width)
    room, strong = spot.width / columns, page.theme.faces["strong"]
    widest = max((lettering.width_of(item.label, strong) for item in content.items), default=0)
    # The short dates of a timeline are its headings.
    dated = treatment.name == "timeline" and widest < 3 and len(content.items) < 9
    if dated:
        ems = (lettering.width_of(i.label, page.theme.faces["subhead"]) for i in content.items)
        widest = 1.65 * max(ems, default=0) * page.subhead_unit / page.unit
    longest = max((ems_of(item.title + item.value) for item in content.items), default=0)
    beside = room >= (min(13, 1.2 * longest + 3) + min(widest, 6)) * page.unit
    page.set_size(f".schedule.as-{treatment.name} .name", treatment.size * page.unit)
    if beside:
        page.lengths["time"] = max(page.lengths["time"], min(widest * page.unit + 2, 0.4 * room))
    rows = []
    # Among sessions that mostly have speakers or rooms, one without is a break.
    detailed = sum(bool(item.text or item.note) for item in content.items) > len(content.items) / 2
    by_time = _by_time(content)
    # Where the audience mostly splits into tracks, the sessions for everyone stand out.
    plenary = [s[0] for s in by_time if len(s) == 1 and (s[0].text or s[0].note)]
    split = sum(len(slot) for slot in by_time if len(slot) > 1)
    for slot in by_time:
        tone = "deep" if detailed and slot[0] in plenary and len(plenary) < split else ""
        tracks = enumerate(slot, 1) if len(slot) > 1 else [(0, slot[0])]
        sessions = (
            _session(page, item, treatment, spot, _kind(item, track, tone, detailed))
            for track, item in tracks
        )
        abreast = " row" * (len(slot) > 1 and room > 14 * page.unit * len(slot))
        time = page.text("time" + " dated" * dated, slot[0].label) or shape("time") * (
            bool(widest) and beside
        )
        dot = shape("dot") * (bool(treatment.marker) and beside)
        rows.append(div("slot" + " row" * beside, time, dot, div(f"sessions{abreast}", *sessions)))
    return grid(rows, columns, in_rows=False)


def _by_time(content: Block) -> list[list[Item]]:
    found: list[list[Item]] = []
    for item in content.items:
        if item.label.strip() or not found or not found[-1][0].label.strip():
            found.append([])
        found[-1].append(item)
    return found


def _kind(item: Item, track: int, tone: str, detailed: bool) -> str:
    """The classes that tell a session from others: parallel tracks differ in tint."""
    if track:
        return f"track-{track} on-tone-{(track - 1) % 3 + 1}"
    if tone:
        return f"on-{tone}"
    return "interval" * (detailed and not (item.text or item.note))


def _session(page: Sheet, item: Item, treatment: Treatment, spot: Spot, kind: str) -> str:
    """One item. A short note on a parallel session names its track, and so stands first."""
    track = item.note * (kind.startswith("track") and len(item.note) < 28)
    words = items.line(page, replace(item, label="", note="" if track else item.note))
    classes = f"tile {kind}" if treatment.tiled else kind * (kind == "interval")
    picture = items.picture_of(page, item, spot, "thumb")
    return div(f"item {classes}", page.text("note", track), picture, *words)
