"""A screenshot with a page's faults drawn on it."""

import io
from collections.abc import Sequence

from anypage.browser import screenshots
from anypage.core.document import Page
from anypage.core.fault import Fault
from anypage.core.pictures import encode_image, open_image
from anypage.resources.font_files import face_file
from anypage.resources.fonts import Face

_COLORS = {"error": "#e11d48", "warning": "#b45309"}
_MAT = "#e5e7eb"


def draw_faults(page: Page, faults: Sequence[Fault]) -> bytes:
    """A PNG of the whole page on a mat, with its canvas outlined and each fault boxed and named."""
    from PIL import Image, ImageDraw, ImageFont

    shot = open_image(next(screenshots([page], full_page=True)))
    canvas = page.canvas
    unit = max(2, round((canvas.width * canvas.height) ** 0.5 / 450))
    mat = 14 * unit
    picture = Image.new("RGB", (shot.width + 2 * mat, shot.height + 2 * mat), _MAT)
    picture.paste(shot, (mat, mat))
    draw = ImageDraw.Draw(picture)
    font = ImageFont.truetype(io.BytesIO(face_file(Face("Inter", 600, False))), 6 * unit)
    draw.rectangle((mat, mat, mat + canvas.width, mat + canvas.height), outline="#111827")
    taken: set[tuple[float, float]] = set()
    for fault in faults:
        color, x, y = _COLORS[fault.severity], float(mat), float(mat)
        if box := fault.box:
            x, y = mat + box.x, mat + box.y
            draw.rectangle((x, y, x + box.w, y + box.h), outline=color, width=unit)
        width = font.getlength(fault.code) + 2 * unit
        x = min(max(x, 0), picture.width - width)
        y = min(max(y, 8 * unit), picture.height)
        while (x, y) in taken:
            y += 8 * unit
        taken.add((x, y))
        draw.rectangle((x, y - 8 * unit, x + width, y), fill=color)
        draw.text((x + unit, y - 4 * unit), fault.code, "white", font, anchor="lm")
    return encode_image(picture).data
