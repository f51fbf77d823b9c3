"""Draws designs on one contact sheet, each under the conditions that it must bear.

    python scripts/design_sheet.py concert-sunset menu-bistro -o sheet.png
    python scripts/design_sheet.py menu-bistro --cases own,dense+brand,photo --photos DIR

Faults and refusals are printed, with the scale at which each page was solved.
"""

import argparse
import io
from pathlib import Path

from msgspec.structs import replace
from PIL import Image

from anypage import browser, quality
from anypage.core.addresses import identified, texts_of, with_texts
from anypage.core.canvas import Canvas
from anypage.core.content import plain
from anypage.core.document import Brand
from anypage.core.errors import InputError
from anypage.core.pictures import read_picture
from anypage.core.requests import Look
from anypage.design import design
from anypage.design.library import find_design
from anypage.design.samples import sample

CASES = "own sparse dense long photo photos brand palette rtl cjk other:SAMPLE size:SIZE"
SCRIPTS = {
    "rtl": "مهرجان الربيع في حديقة المدينة مع الموسيقى ",
    "cjk": "春の音楽祭と市民公園のマルシェ",
}
LOGO = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 40">
<circle cx="20" cy="20" r="18" fill="#0b5d4b"/>
<path d="M48 8h66v9H48zM48 23h44v9H48z" fill="#0b5d4b"/></svg>"""


def job_for(name, case, photos):
    """The content, pictures and look for one case; several may be joined by `+`."""
    content, pictures, look = identified(sample(find_design(name).sample)), {}, Look(design=name)
    for part in case.split("+"):
        kind, _, value = part.partition(":")
        if kind == "other":
            content = identified(sample(value))
        elif kind == "size":
            look = replace(look, canvas=Canvas.parse(value))
        elif kind == "sparse":
            few = tuple(replace(b, items=b.items[:2]) for b in content.blocks[:1])
            content = replace(content, blocks=few, subtitle="", brand="")
        elif kind in ("dense", "long"):
            more = content.blocks * (1 if kind == "dense" else 6)
            more = more if kind == "long" else more[: len(more) // 2 + 1]
            title = f"{plain(content.title)} and Neighbourhood Celebration"
            content = replace(content, blocks=content.blocks + more, title=title)
        elif kind in ("photo", "photos"):
            chosen = photos[len(name) % len(photos) :] + photos
            pictures = {
                p.name: read_picture(p.read_bytes()) for p in chosen[: 1 if kind == "photo" else 3]
            }
        elif kind == "brand":
            brand = Brand(("#0b5d4b", "#f2a541"), "Lora", "Lato", read_picture(LOGO))
            look = replace(look, brand=brand)
        elif kind == "palette":
            look = replace(look, seed=int(value or 1))
        elif kind in SCRIPTS:
            shrink = 0.5 if kind == "cjk" else 0.9
            words = {
                address: (SCRIPTS[kind] * 60)[: round(len(plain(text)) * shrink) + 1]
                for address, text in texts_of(content).items()
                if not any(map(str.isdigit, plain(text)))
            }
            content = with_texts(content, words)
    return content, pictures, look


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("designs", nargs="+")
    parser.add_argument("--cases", default="own", help=f"any of {CASES}")
    parser.add_argument("--photos", type=Path, help="a folder of JPEG photos")
    parser.add_argument("--height", type=int, default=520, help="of each page on the sheet")
    parser.add_argument("--pages", type=int, default=8, help="the most to draw of one document")
    parser.add_argument("-o", "--output", default="sheet.png")
    args = parser.parse_args()
    photos = sorted(args.photos.glob("*.jpg")) if args.photos else []
    tiles = []
    for name in args.designs:
        for case in args.cases.split(","):
            try:
                draft = design(*job_for(name, case, photos))[0]
            except InputError as error:
                print(f"{name} {case}: REFUSED: {error}")
                continue
            pages = draft.document.pages[: args.pages]
            faults = [
                fault for layout in browser.measure(pages) for fault in quality.inspect(layout)
            ]
            made = draft.provenance
            print(
                f"{name} {case}: {made['skeleton']}, scale {made['scale']}",
                *faults[:4],
                sep="\n    ",
            )
            canvas = pages[0].canvas
            scale = min(args.height / canvas.height, 1.25 * args.height / canvas.width)
            tiles += [
                Image.open(io.BytesIO(b))
                for b in browser.screenshots(pages, scale=scale, kind="jpeg")
            ]
    contact_sheet(tiles).save(args.output)


def contact_sheet(tiles, width=2000, gap=12):
    """Pictures in rows, on grey."""
    places, x, y, row = [], gap, gap, 0
    for tile in tiles:
        if x + tile.width + gap > width and row:
            x, y, row = gap, y + row + gap, 0
        places.append((x, y))
        x, row = x + tile.width + gap, max(row, tile.height)
    sheet = Image.new("RGB", (width, y + row + gap), "#8a8a8a")
    for tile, place in zip(tiles, places, strict=True):
        sheet.paste(tile, place)
    return sheet


if __name__ == "__main__":
    main()
