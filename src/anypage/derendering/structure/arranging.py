"""Arranging loose regions into nested stacks and rows, in reading order.

This is a recursive XY cut. Its one hard question is whether text on both sides of a gutter is two
columns, which must reflow apart, or the rows of a table, which must stay level.
"""

from collections import Counter
from itertools import pairwise
from statistics import median
from typing import Literal

from anypage.derendering.frames import bounds
from anypage.derendering.structure.regions import Region
from anypage.derendering.structure.tables import with_lists, with_tables

Axis = Literal["x", "y"]
Band = list[Region]
_OVERLAP_PX = 3.0  # neighbours may overlap by this much


def arrange(regions: list[Region]) -> Region:
    """One region that holds them all."""
    if len(regions) == 1:
        return regions[0]
    bands = _split(regions, "y")
    if len(bands) > 1:
        return _stack(_sections(bands))
    columns = _split(regions, "x")
    return _row(columns) if len(columns) > 1 else _untangle(regions)


def _extent(region: Region, axis: Axis) -> tuple[float, float]:
    box = region.box
    return (box.x, box.right) if axis == "x" else (box.y, box.bottom)


def _split(regions: list[Region], axis: Axis) -> list[Band]:
    """The regions in groups that a straight cut across `axis` parts."""
    groups: list[Band] = []
    reach = float("-inf")
    for region in sorted(regions, key=lambda region: _extent(region, axis)):
        start, stop = _extent(region, axis)
        thinnest = min(stop - start, reach - _extent(groups[-1][0], axis)[0]) if groups else 0
        if start >= reach - min(_OVERLAP_PX, thinnest / 2):
            groups.append([])
        groups[-1].append(region)
        reach = max(reach, stop)
    return groups


def _flat(bands: list[Band]) -> Band:
    return [region for band in bands for region in band]


def _gaps(groups: list[Band], axis: Axis) -> list[float]:
    return [
        min(_extent(b, axis)[0] for b in after) - max(_extent(b, axis)[1] for b in before)
        for before, after in pairwise(groups)
    ]


def _stack(children: list[Region]) -> Region:
    flat = [part for c in children for part in (c.children if c.kind == "stack" else [c])]
    return Region.group("stack", with_lists(with_tables(flat)))


def _row(columns: list[Band]) -> Region:
    """Columns side by side. An icon or a number stays with the text that it is much nearer to."""
    gaps = _gaps(columns, "x")
    if len(columns) > 2 and any(len(_split(column, "y")) > 2 for column in columns):
        widths = [bounds([region.box for region in column]).w for column in columns]
        merged = [columns[0]]
        for n, column in enumerate(columns[1:]):
            if min(widths[n : n + 2]) < 0.3 * max(widths[n : n + 2]) and gaps[n] < 0.5 * max(gaps):
                merged[-1] = merged[-1] + column
            else:
                merged.append(column)
        columns = merged if len(merged) > 1 else columns
    return Region.group("row", [arrange(column) for column in columns])


def _sections(bands: list[Band]) -> list[Region]:
    """Bands from the top down, with the tallest run that shares a gutter arranged as one."""
    best: tuple[float, int, int] = (0, 0, 0)
    start = 0
    while start < len(bands):
        stop = _run_end(bands, start)
        if stop > start + 1:
            best = max(best, (bounds([b.box for b in _flat(bands[start:stop])]).h, start, stop))
        start = max(start + 1, stop - 1) if stop - start > 12 else start + 1
    _, start, stop = best
    if not stop:
        return [arrange(band) for band in bands]
    return [*_sections(bands[:start]), *_columned(bands[start:stop]), *_sections(bands[stop:])]


def _gutters(regions: list[Region]) -> list[float]:
    """A place within each clear channel that runs down between the regions."""
    columns = _split(regions, "x")
    return [
        min(region.box.x for region in after) - gap / 2
        for after, gap in zip(columns[1:], _gaps(columns, "x"), strict=True)
    ]


def _run_end(bands: list[Band], start: int) -> int:
    """The end of the run of bands from `start` that a gutter parts, or `start` if there is none."""
    regions, stop = list(bands[start]), start
    opens_beside = len(_split(regions, "x")) > 1
    for at in range(start + 1, len(bands)):
        regions += bands[at]
        gutters = _gutters(regions)
        if not gutters:
            break
        # Regions that merely alternate from side to side are not columns.
        if opens_beside or len(_split(bands[at], "x")) > 1 or stop > start:
            stop = at + 1
        if not opens_beside and stop == start and at > start + 1:
            break
    if (
        not opens_beside
        and stop > start
        and not _heads_a_column(bands[start], bands[start + 1 : stop])
    ):
        return start
    return start + _without_tail(bands[start:stop]) if stop > start else start


def _without_tail(bands: list[Band]) -> int:
    """How many bands of a run to keep: a heading that merely fits under one column is not in it."""
    columns = _split(_flat(bands), "x")
    ends = sorted(max(region.box.bottom for region in column) for column in columns)
    top = min(region.box.y for region in bands[0])
    for at, gap in enumerate(_gaps(bands, "y"), 1):
        first = min(bands[at], key=lambda region: region.box.y)
        alone = len(ends) > 1 and first.box.y > ends[-2]
        near = 1.5 * first.paragraph.style.size if first.paragraph else 0
        if (
            alone
            and gap > near
            and (len(bands) - at < 3 or first.box.y - top > 0.7 * (ends[-1] - top))
        ):
            return at
    return len(bands)


def _heads_a_column(band: Band, below: list[Band]) -> bool:
    """Whether a lone region starts one column, and is not a heading over all of them."""
    first = _split(_flat([band, *below]), "x")[0]
    near = bool(band[0].paragraph) and _gaps([band, below[0]], "y")[0] < 0.8 * band[0].box.h
    return near or band[0] not in first


def _columned(bands: list[Band]) -> list[Region]:
    """Bands that share gutters: as sections, as columns, or as the rows of a table."""
    gaps = _gaps(bands, "y")
    widest = max(range(len(gaps)), key=gaps.__getitem__)
    others = gaps[:widest] + gaps[widest + 1 :]
    sizes = [p.style.size for region in _flat(bands) for p in region.paragraphs] or [16]
    usual = max(median(others), median(sizes)) if others else 1.5 * median(sizes)
    if gaps[widest] > 2.2 * usual:
        return [*_sections(bands[: widest + 1]), *_sections(bands[widest + 1 :])]
    free, tabular = [], False
    columns = _split(_flat(bands), "x")
    for at, x in enumerate(_gutters(_flat(bands)), 1):
        left, right = columns[at - 1 : at + 1]
        # The figures at the ends of a chart's bars each seem a column of their own.
        tabular = _is_tabular(bands, columns, at) or (
            tabular and len(right) == 1 and right[0].box.h < 2 * median(b.box.h for b in left)
        )
        free += [] if tabular else [x]
    if free:
        columns = [[] for _ in range(len(free) + 1)]
        for region in _flat(bands):
            columns[sum(x < region.box.x + region.box.w / 2 for x in free)].append(region)
        return [Region.group("row", [arrange(column) for column in columns if column])]
    return [arrange(row) for row in _table_rows(bands)]


def _is_tabular(bands: list[Band], columns: list[Band], at: int) -> bool:
    """Whether a column pairs up, row by row, with the one before it."""
    sides = columns[at - 1], columns[at]
    sparse, dense = sorted(sides, key=len)

    def level(a: Region, b: Region) -> bool:
        return (
            a.box.y < b.box.y + b.box.h / 2 < a.box.bottom
            or b.box.y < a.box.y + a.box.h / 2 < b.box.bottom
        )

    rows = sum(any(region in sparse for region in band) for band in bands)
    paired = sum(any(level(region, other) for other in dense) for region in sparse)
    if rows < 2 or paired < 0.8 * len(sparse):
        return False
    if all(region.kind != "text" for region in sparse) or all(b.kind != "text" for b in dense):
        return True
    lengths = [median(sum(len(p.text) for p in b.paragraphs) for b in side) for side in sides]
    leads = len(columns) > 3 and at > 1 and lengths[0] <= 14 < lengths[1] and 2 * at == len(columns)
    short = [side for side, length in zip(sides, lengths, strict=True) if length <= 14]
    return not leads and any(map(_is_uniform, short))


def _is_uniform(column: Band) -> bool:
    """Whether most cells of a column look alike, as a label above its value does not."""
    looks = Counter(
        region.paragraph.style if region.paragraph else region.kind for region in column
    )
    return max(looks.values()) > max(1, 0.6 * len(column))


def _table_rows(bands: list[Band]) -> list[Band]:
    """Each band with the lesser lines under it, such as a dish's description."""
    gaps = _gaps(bands, "y")
    fullest = max(len(_split(band, "x")) for band in bands)
    rows = [bands[0]]
    for band, gap, following in zip(bands[1:], gaps, [*gaps[1:], max(gaps)], strict=True):
        if len(_split(band, "x")) < fullest and gap < 0.8 * following:
            rows[-1] = rows[-1] + band
        else:
            rows.append(band)
    return rows if len(rows) > 1 else bands


def _untangle(regions: list[Region]) -> Region:
    """Regions that no straight cut parts: graphics move to layers of their own until one does."""
    flow, lifted = list(regions), []
    while _is_tangled(flow):
        graphics = [region for region in flow if not region.paragraphs]
        graphics = graphics or [region for region in flow if region.kind != "text"]
        if not graphics:
            break
        lifted.append(max(graphics, key=lambda region: (_overlaps(region, flow), region.box.area)))
        flow.remove(lifted[-1])
    if not lifted:
        ordered = sorted(regions, key=lambda region: region.box.y + region.box.h / 2)
        cut = max(range(1, len(flow)), key=lambda n: _gaps([ordered[:n], ordered[n:]], "y"))
        return _stack([arrange(ordered[:cut]), arrange(ordered[cut:])])
    for region in lifted[-2::-1]:  # those that were not in the way stay with their neighbours
        if not _is_tangled([*flow, region]):
            flow.append(region)
            lifted.remove(region)
    lifted.sort(key=lambda region: region.depth)
    covered = [region for region in flow if region.kind != "text"]
    over = [
        b for b in lifted if _overlaps(b, [other for other in covered if other.depth < b.depth])
    ]
    under = [region for region in lifted if region not in over]
    return Region.group("layers", [*under, arrange(flow), *over])


def _is_tangled(regions: list[Region]) -> bool:
    return len(regions) > 1 and len(_split(regions, "y")) == len(_split(regions, "x")) == 1


def _overlaps(region: Region, others: list[Region]) -> int:
    return sum(
        other is not region and region.box.intersection(other.box).area > 0 for other in others
    )
