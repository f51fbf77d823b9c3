"""Draw docs/images/gallery.jpg from the briefs in examples/gallery, with default settings."""

import io
from itertools import accumulate
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter

import anypage
from anypage.browser import screenshots

ROOT = Path(__file__).parent.parent
WIDTH, GAP, ROWS = 2000, 22, 3
GROUND, SHADOW = "#eceae5", "#a9a59c"


def picture_of(brief: Path) -> Image.Image:
    result = anypage.make(brief)
    if not result.sound:
        raise SystemExit(f"{brief.name} is not sound: {result.faults[0].message}")
    scale = min(1.0, 900 / result.page.canvas.height)
    return Image.open(io.BytesIO(next(screenshots([result.page], scale=scale)))).convert("RGB")


def justified(pictures: list[Image.Image]) -> list[Image.Image]:
    """Pictures at the one height at which they fill a row."""
    height = (WIDTH - GAP * (len(pictures) + 1)) / sum(p.width / p.height for p in pictures)
    sizes = [(round(p.width / p.height * height), round(height)) for p in pictures]
    return [
        p.resize(size, Image.Resampling.LANCZOS) for p, size in zip(pictures, sizes, strict=True)
    ]


def main() -> None:
    """The briefs in order, in rows of like length."""
    pictures = [*map(picture_of, sorted((ROOT / "examples/gallery").iterdir()))]
    ends = list(accumulate(picture.width / picture.height for picture in pictures))
    numbers = [min(ROWS - 1, int(ROWS * (end - 0.4) / ends[-1])) for end in ends]
    rows = [
        justified([p for p, number in zip(pictures, numbers, strict=True) if number == row])
        for row in range(ROWS)
    ]
    places, y = [], GAP
    for row in rows:
        x = GAP
        for picture in row:
            places.append((picture, x, y))
            x += picture.width + GAP
        y += row[0].height + GAP
    sheet = Image.new("RGB", (WIDTH, y), GROUND)
    for picture, x, y in places:
        ImageDraw.Draw(sheet).rectangle(
            (x, y + 3, x + picture.width, y + picture.height + 3), SHADOW
        )
    sheet = sheet.filter(ImageFilter.GaussianBlur(5))
    for picture, x, y in places:
        sheet.paste(picture, (x, y))
    sheet.save(ROOT / "docs/images/gallery.jpg", quality=86, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
