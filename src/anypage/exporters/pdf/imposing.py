"""Where small pages go on a sheet. Lengths are points from the sheet's bottom left corner."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from anypage.core.canvas import Canvas
from anypage.core.errors import InputError
from anypage.core.label_stock import LabelStock
from anypage.exporters.files import Paper, Tents

PT_PER_MM = 72 / 25.4
# Office printers leave about 4 mm unprinted, and the cut marks need a little more.
_MARGIN = 6 * PT_PER_MM
# Paper sizes are whole millimetres, so two halves may miss their sheet by one.
_SLACK = 1.2 * PT_PER_MM

Size = tuple[float, float]


class Grid(NamedTuple):
    """Equal cells centred on a sheet, `gaps` apart. With `turned`, pages lie on their side."""

    sheet: Size
    cell: Size
    columns: int
    rows: int
    gaps: Size
    turned: bool
    finish: Literal["cut", "peel", "fold", "tent"] = "cut"

    @property
    def bleed(self) -> float:
        return self.gaps[0] / 2 if self.finish == "cut" else 0

    @property
    def places(self) -> int:
        return self.columns * self.rows

    @property
    def margins(self) -> Size:
        """The paper beside the cells and below them."""
        width = self.columns * (self.cell[0] + self.gaps[0]) - self.gaps[0]
        height = self.rows * (self.cell[1] + self.gaps[1]) - self.gaps[1]
        return (self.sheet[0] - width) / 2, (self.sheet[1] - height) / 2

    def corner(self, place: int, back: bool = False) -> Size:
        """A cell's bottom left corner. The back is the sheet turned over from left to right."""
        row, column = divmod(place, self.columns)
        column = self.columns - 1 - column if back else column
        x = self.margins[0] + column * (self.cell[0] + self.gaps[0])
        return x, self.margins[1] + (self.rows - 1 - row) * (self.cell[1] + self.gaps[1])

    def sides(self, pieces: int) -> int:
        """How many sides of the paper are printed, for pieces of so many."""
        return {"cut": pieces, "peel": 1, "tent": 1, "fold": 2}[self.finish]

    def note(self, sides: int) -> str:
        """How to print the sheets."""
        sides = self.sides(sides)
        edge = "long" if self.sheet[0] <= self.sheet[1] else "short"
        duplex = f", on both sides, flipped on the {edge} edge" if sides == 2 else ""
        if self.finish == "fold":
            paper = _in_mm(self.sheet)
            return f"Print on paper of {paper} mm{duplex}; then stack the sheets and fold them."
        if self.finish == "tent":
            return f"A sheet holds {self.places}. Print at actual size (100%), cut, and fold."
        edgeless = " The pages reach the paper's edge." if min(self.margins) < _SLACK else ""
        return f"A sheet holds {self.places}. Print at actual size (100%){duplex}.{edgeless}"


def impose(sizes: Sequence[Size], sheet: Paper, bleed_mm: float) -> Grid:
    """The grid that holds most pages. Raises InputError if they differ in size, or none fits."""
    size, gap = sizes[0], 2 * bleed_mm * PT_PER_MM
    if any(abs(a - b) > _SLACK for other in sizes for a, b in zip(size, other, strict=True)):
        raise InputError("Pages of different sizes cannot share a sheet; export each size alone.")
    if isinstance(sheet, LabelStock):
        return _labels(size, sheet)
    if isinstance(sheet, Tents):
        return impose([(size[0], 2 * size[1])], sheet.paper, 0)._replace(finish="tent")
    if not isinstance(sheet, Canvas):
        return Grid((2 * size[0], size[1]), size, 2, 1, (0, 0), turned=False, finish="fold")

    def grids(margin: float) -> list[Grid]:
        rooms = [side - 2 * margin for side in sheet.size_pt]
        return [
            Grid(
                sheet.size_pt,
                (w, h),
                int(rooms[0] // (w + gap)),
                int(rooms[1] // (h + gap)),
                (gap, gap),
                t,
            )
            for (w, h), t in ((size, False), (size[::-1], True))
        ]

    # Halves and quarters of the sheet, such as A6 on A4, need no margin to be cut from.
    exact = [grid for grid in grids(-_SLACK / 2) if max(grid.margins) < _SLACK and not gap]
    best = max([*grids(_MARGIN), *exact], key=lambda grid: grid.places)
    if not best.places:
        page, paper = _in_mm(size), _in_mm(best.sheet)
        raise InputError(
            f"A page of {page} mm does not fit a sheet of {paper} mm with its margins and bleed; "
            "choose a larger sheet."
        )
    return best


def booklet_order(count: int) -> list[int | None]:
    """For each folded sheet, the pages outside left, inside right, outside right and inside left.

    That is two pieces, each a front and its back. None is a blank page that makes up a sheet.
    """
    total = -(-count // 4) * 4
    pages = [
        n for at in range(0, total // 2, 2) for n in (total - 1 - at, total - 2 - at, at, at + 1)
    ]
    return [page if page < count else None for page in pages]


def _labels(size: Size, stock: LabelStock) -> Grid:
    cell, gaps = ((a * PT_PER_MM, b * PT_PER_MM) for a, b in (stock.label_mm, stock.gaps_mm))
    for turned, sides in ((False, size), (True, size[::-1])):
        if all(abs(a - b) <= _SLACK for a, b in zip(sides, cell, strict=True)):
            sheet = Canvas.parse(stock.paper).size_pt
            return Grid(sheet, cell, *stock.counts, gaps, turned, finish="peel")
    raise InputError(
        f"A page of {_in_mm(size)} mm does not match labels of {_in_mm(cell)} mm; make or resize "
        f"it with --size avery-{stock.code}."
    )


def _in_mm(size: Size) -> str:
    return " x ".join(f"{side / PT_PER_MM:.0f}" for side in size)
