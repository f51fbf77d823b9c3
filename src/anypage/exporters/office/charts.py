"""A block's labels and values as a native chart, with the workbook that holds its data."""

import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from anypage.core.colors import contrast
from anypage.core.content import Item, plain
from anypage.core.layout import RGB
from anypage.core.numbers import number_in
from anypage.exporters.office.ooxml import filled
from anypage.exporters.office.theme import BLACK, WHITE, hex_of

# A number that a cell's format can write again exactly, with what stands before and after it.
_FORMATTED = re.compile(r'([^\d"\\-]*)((?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(\.\d+)?)([^\d"\\]*)')


class Point(NamedTuple):
    label: str
    value: float
    written: str  # the value in the user's words
    number_format: str  # empty if no format gives those words


class Chart(NamedTuple):
    """`colors` repeat from point to point. Without any, the theme's accents are used."""

    kind: str  # bar (lying), column, line or donut
    name: str
    points: tuple[Point, ...]
    ink: RGB
    size_pt: float
    colors: tuple[RGB, ...] = ()

    @property
    def summary(self) -> str:
        """What a screen reader says of it."""
        return "; ".join(f"{point.label}: {point.written}" for point in self.points)

    def xml(self, workbook_id: str) -> bytes:
        """The chart part."""
        colors = [hex_of(color) for color in self.colors]
        ground = max((BLACK, WHITE), key=lambda end: contrast(end, self.ink))
        values = {
            "chart": self,
            "ink": hex_of(self.ink),
            "ground": hex_of(ground),
            "colors": colors,
        }
        return filled("office/chart.xml", workbook_id=workbook_id, **values)

    def workbook(self) -> bytes:
        """The data, for "Edit Data". Labels stay text, even those that look like formulas."""
        import xlsxwriter  # type: ignore[import-untyped]

        buffer = io.BytesIO()
        with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
            sheet = book.add_worksheet("Sheet1")
            sheet.write_string(0, 1, self.name)
            for row, point in enumerate(self.points, 1):
                sheet.write_string(row, 0, point.label)
                shown = book.add_format({"num_format": point.number_format or "General"})
                sheet.write_number(row, 1, point.value, shown)
        return buffer.getvalue()


def points_of(items: Sequence[Item]) -> tuple[Point, ...]:
    """The items as points; none unless every value has a number."""
    labels, values = [plain(i.label) for i in items], [plain(i.value) for i in items]
    numbers = [number_in(value) for value in values]
    if None in numbers:
        return ()
    forms = [form for value in values if (form := _FORMATTED.fullmatch(value))]
    digits = [float(form[2].replace(",", "")) for form in forms]
    # "$1.2m" beside "$3m" charts as 1.2 and 3, but not beside "$900k".
    scales = {round(float(n or 0) / d, 6) for n, d in zip(numbers, digits, strict=False) if d}
    if len(forms) == len(values) and len(scales) <= 1 and min(scales, default=1) > 0:
        return tuple(map(Point, labels, digits, values, map(_number_format, forms)))
    return tuple(map(Point, labels, (float(n or 0) for n in numbers), values, [""] * len(values)))


def _number_format(form: re.Match[str]) -> str:
    before, digits, fraction, after = form.groups("")
    number = ("#,##0" if "," in digits else "0") + re.sub(r"\d", "0", fraction)
    return (f'"{before}"' if before else "") + number + (f'"{after}"' if after else "")
