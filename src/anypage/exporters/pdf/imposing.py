"""Where small pages go on a sheet. Lengths are points from the sheet's bottom left corner."""

from collections.abc import Sequence
from typing import NamedTuple

from anypage.core.canvas import Canvas
from anypage.core.errors import InputError

PT_PER_MM = 72 / 25.4
# Office printers leave about 4 mm unprinted, and the cut marks need a little more.
_MARGIN = 6 * PT_PER_MM
# Paper sizes are whole millimetres, so two halves may miss their sheet by one.
_SLACK = 1.2 * PT_PER_MM

Size = tuple[float, float]


class Grid(NamedTuple):
    """Equal cells centred on a sheet, `gap` apart. With `turned`, pages lie on their side."""

    sheet: Size
    cell: Size
    columns: int
    rows: int
    gap: float
    turned: bool

    @property
    def places(self) -> int:
        return self.columns * self.rows

    @property
    def margins(self) -> Size:
        """The paper beside the cells and below them."""
        width = self.columns * (self.cell[0] + self.gap) - self.gap
        height = self.rows * (self.cell[1] + self.gap) - self.gap
        return (self.sheet[0] - width) / 2, (self.sheet[1] - height) / 2

    def corner(self, place: int, back: bool = False) -> Size:
        """A cell's bottom left corner. The back is the sheet turned over from left to right."""
        row, column = divmod(place, self.columns)
        column = self.columns - 1 - column if back else column
        x = self.margins[0] + column * (self.cell[0] + self.gap)
        return x, self.margins[1] + (self.rows - 1 - row) * (self.cell[1] + self.gap)

    def note(self, sides: int) -> str:
        """How to print the sheets."""
        edge = "long" if self.sheet[0] <= self.sheet[1] else "short"
        duplex = f", on both sides, flipped on the {edge} edge" if sides == 2 else ""
        edgeless = " The pages reach the paper's edge." if min(self.margins) < _SLACK else ""
        return f"A sheet holds {self.places}. Print at actual size (100%){duplex}.{edgeless}"


def impose(sizes: Sequence[Size], sheet: Canvas, bleed_mm: float) -> Grid:
    """The grid that holds most pages. Raises InputError if they differ in size, or none fits."""
    size, gap = sizes[0], 2 * bleed_mm * PT_PER_MM
    if any(abs(a - b) > _SLACK for other in sizes for a, b in zip(size, other, strict=True)):
        raise InputError("Pages of different sizes cannot share a sheet; export each size alone.")

    def grids(margin: float) -> list[Grid]:
        rooms = [side - 2 * margin for side in sheet.size_pt]
        return [
            Grid(
                sheet.size_pt,
                (w, h),
                int(rooms[0] // (w + gap)),
                int(rooms[1] // (h + gap)),
                gap,
                t,
            )
            for (w, h), t in ((size, False), (size[::-1], True))
        ]

    # Halves and quarters of the sheet, such as A6 on A4, need no margin to be cut from.
    exact = [grid for grid in grids(-_SLACK / 2) if max(grid.margins) < _SLACK and not gap]
    best = max([*grids(_MARGIN), *exact], key=lambda grid: grid.places)
    if not best.places:
        page, paper = (" x ".join(f"{n / PT_PER_MM:.0f}" for n in s) for s in (size, best.sheet))
        raise InputError(
            f"A page of {page} mm does not fit a sheet of {paper} mm with its margins and bleed; "
            "choose a larger sheet."
        )
    return best
