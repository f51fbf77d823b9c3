"""The lines of an XLSX workbook's tabs, with each cell as Excel shows it."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from anypage.core import limits
from anypage.core.cell_formats import CellFormats
from anypage.core.errors import InputError
from anypage.core.sheet_lines import Broken, Line

_UNCALCULATED = "holds a formula with no saved result; open the sheet and save it again"
_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_STYLES = "xl/styles.xml"
# A control character, as ECMA-376 escapes it (22.9.2.19).
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f])_")
# A sum down one column, or over a column of a table.
_COLUMN_SUM = re.compile(
    r"(?:SUM\(|SUBTOTAL\((?:9|109),)(?:\$?(?P<column>[A-Z]+)\$?\d+:\$?(?P=column)\$?\d+"
    r"|\w*\[[^\[\]@]+\])\)"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, OSError, ValueError, SyntaxError, TypeError)


class Workbook:
    """An open workbook. `tabs` are all its tabs' names, and `active` the one that was in view."""

    def __init__(self, data: bytes, name: str, locale: str | None = None) -> None:
        import openpyxl

        self.name = name
        with self._reading():
            archive = zipfile.ZipFile(io.BytesIO(data))
            size = sum(member.file_size for member in archive.infolist())
            limits.enforce(size, 5 * limits.MAX_FILE_BYTES, f"unpacked bytes in {name}", "split it")
            self._book = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
            self._is_stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
            styled = _STYLES in archive.namelist()
            styles = fromstring(archive.read(_STYLES)) if styled else Element("styleSheet")
            self._formats = CellFormats(styles, self._book.epoch, locale)
            self.tabs: list[str] = [tab.title for tab in self._book.worksheets]
            self.visible = [t for t in self.tabs if self._book[t].sheet_state == "visible"]
            active = getattr(self._book.active, "title", "")
            self.active: str = active if active in self.visible else self.visible[0]

    @property
    def notes(self) -> list[str]:
        """What the user should know about the cells that were last read."""
        return self._formats.notes

    def top(self, tab: str, count: int) -> list[Line]:
        """A tab's first lines that are not blank."""
        with self._reading():
            return list(islice(self._parsed(self._parser(tab)), count))

    def lines(self, tab: str) -> list[Line]:
        """A tab's lines that are not blank, up to just past the limit on rows.

        A cell that is merged downwards gives its value to each of those lines.
        """
        self._formats.notes.clear()
        with self._reading():
            parser = self._parser(tab)
            lines = list(islice(self._parsed(parser), limits.MAX_ROWS + 2))
        places = {line.number: index for index, line in enumerate(lines)}
        for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
            if (index := places.get(merged.min_row)) is None:
                continue
            value = lines[index].cells[merged.min_col - 1 : merged.min_col]
            for line in lines[index + 1 : index + 1 + merged.max_row - merged.min_row]:
                if value and line.number <= merged.max_row:
                    line.cells.extend([""] * (merged.min_col - len(line.cells)))
                    line.cells[merged.min_col - 1] = value[0]
        return lines

    def _parser(self, tab: str) -> Any:
        # openpyxl's streaming interface omits hidden rows and merged cells, and gives a formula or
        # its result but not both. The parser beneath it has all of these in one pass.
        from openpyxl.worksheet._reader import WorkSheetParser

        class Parser(WorkSheetParser):  # type: ignore[misc]
            def parse_cell(self, element: Element) -> Any:
                return super().parse_cell(element) | {"formula": element.findtext(f"{_MAIN}f")}

        sheet = self._book[tab]
        return Parser(sheet._get_source(), sheet._shared_strings, data_only=True)

    def _parsed(self, parser: Any) -> Iterator[Line]:
        for number, cells in parser.parse():
            hidden = parser.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true")
            if shown := {cell["column"]: text for cell in cells if (text := self._shown(cell))}:
                texts = [shown.get(column, "") for column in range(1, max(shown) + 1)]
                yield Line(number, texts, hidden, any(_adds_up(cell) for cell in cells))

    def _shown(self, cell: dict[str, Any]) -> str:
        value = cell["value"]
        if cell["data_type"] == "e":
            return Broken(f"shows {value}; correct the formula")
        # Programs that cannot calculate save no result, or a 0 and a request to Excel to redo it.
        lacks_result = value is None or (self._is_stale and value == 0)
        if cell["formula"] is not None and cell["data_type"] == "n" and lacks_result:
            return Broken(_UNCALCULATED)
        if value is None:
            return ""
        if isinstance(value, str):
            text = _ESCAPED.sub(lambda escaped: chr(int(escaped[1], 16)), value)
            return "\n".join(text.splitlines()).strip()
        try:
            return self._formats.show(value, cell["style_id"] or 0)
        except (ValueError, ArithmeticError, LookupError):
            return Broken(f"holds {value}, which its number format cannot show; change either")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            # openpyxl warns of features that it would lose on saving, and nothing is saved.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                yield
        except _DAMAGE as error:
            message = f"{self.name} is not a readable workbook; save it as XLSX or CSV."
            raise InputError(message) from error


def _adds_up(cell: dict[str, Any]) -> bool:
    """Whether a cell is the sum of its own column. A running total sums another."""
    from openpyxl.utils import get_column_letter

    if not (found := _COLUMN_SUM.fullmatch(cell["formula"] or "")):
        return False
    if found["column"] is None:
        return found[0].startswith("SUBTOTAL")
    return bool(found["column"] == get_column_letter(cell["column"]))
