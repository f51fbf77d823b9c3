"""Listing what the catalog offers, and showing its designs."""

import io
from pathlib import Path
from typing import Any

from anypage.core.canvas import NAMED_SIZES, Canvas
from anypage.core.errors import InputError
from anypage.core.files import StrPath, write_all
from anypage.resources import fonts
from anypage.resources.catalog.categories import categories
from anypage.resources.catalog.styles import styles

# The sheet of designs, in pixels: a square for each picture, with its name beneath.
_CELL, _GAP, _LABEL, _COLUMNS = 360, 28, 34, 6
_PAPER, _INK = "#e9e9ec", "#1d1d22"


def catalog(*outputs: StrPath) -> dict[str, list[dict[str, Any]]]:
    """The categories, designs, styles, named sizes and fonts, as JSON values.

    Each of `outputs`, a .png or .jpg file, gets a picture of every design.
    """
    from anypage.design.library import designs

    if outputs:
        _write_sheet(list(designs()), [Path(output) for output in outputs])
    return {
        "categories": [
            {"name": c.name, "form": c.form, **_size(Canvas.parse(c.size)), "styles": [*c.styles]}
            for c in categories().values()
        ],
        "designs": [
            {"name": name, "summary": d.summary, "categories": [*d.categories], "moods": [*d.moods]}
            for name, d in designs().items()
        ],
        "styles": [{"name": s.name, "description": s.description} for s in styles().values()],
        "sizes": [{"name": name, **_size(canvas)} for name, canvas in NAMED_SIZES.items()],
        "fonts": [{"name": name, "kind": kind} for name, kind in fonts.FAMILIES.items()],
    }


def _size(canvas: Canvas) -> dict[str, float]:
    return {"width": canvas.width, "height": canvas.height, "dpi": canvas.dpi}


def _write_sheet(names: list[str], paths: list[Path]) -> None:
    from PIL import Image, ImageDraw, ImageFont, ImageOps

    from anypage.browser import screenshots
    from anypage.design.samples import sample_page
    from anypage.resources.font_files import face_subset

    formats = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
    for path in paths:
        if path.suffix.lower() not in formats:
            raise InputError(f"Cannot show the designs in {path}; name a .png or .jpg file.")
    columns = min(_COLUMNS, len(names))
    step_x, step_y = _CELL + _GAP, _CELL + _LABEL + _GAP
    rows = -(-len(names) // columns)
    sheet = Image.new("RGB", (columns * step_x + _GAP, rows * step_y + _GAP), _PAPER)
    face = face_subset(fonts.nearest_face(fonts.DEFAULT, 600, False), "")
    font, draw = ImageFont.truetype(io.BytesIO(face), _LABEL // 2), ImageDraw.Draw(sheet)
    shots = screenshots([sample_page(name) for name in names], scale=0.5, kind="jpeg")
    for index, (name, shot) in enumerate(zip(names, shots, strict=True)):
        picture = ImageOps.contain(Image.open(io.BytesIO(shot)), (_CELL, _CELL))
        middle = _GAP + index % columns * step_x + _CELL // 2
        foot = _GAP + index // columns * step_y + _CELL
        sheet.paste(picture, (middle - picture.width // 2, foot - picture.height))
        draw.text((middle, foot + _LABEL // 2), name, _INK, font, anchor="mm")
    files = {path: io.BytesIO() for path in paths}
    for path, buffer in files.items():
        sheet.save(buffer, formats[path.suffix.lower()], quality=90)
    write_all({path: buffer.getvalue() for path, buffer in files.items()})
