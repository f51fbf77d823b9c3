"""Seeded random outlines, pictures and canvases for the composer."""

import itertools
import random
from typing import get_args

from PIL import Image, ImageDraw

from anypage.core.canvas import NAMED_SIZES, Canvas
from anypage.core.outline import Block, Figure, Item, Outline, Role
from anypage.core.pictures import encode_image
from anypage.core.requests import Look, MakeRequest
from anypage.rules import read_brief

WORDS = (
    "harbour lantern of the autumn market fresh & <b> workshop Zusammenarbeit café in community "
    'garden "quoted" evening with river studio 42 seasonal programme a bread north'
).split()
VALUES = ("$12", "€1,250.00", "7:30 PM", "12 June 2027", "hello@example.com", "34%", "555-0142")
USUAL_FIELDS = {
    "paragraph": "text",
    "list": "text",
    "checklist": "text",
    "priced": "title text value",
    "facts": "label value",
    "figures": "value label",
    "chart": "label value",
    "steps": "title text",
    "schedule": "label title text",
    "entries": "title value text points",
    "cards": "title text",
    "table": "label value",
    "week": "",
    "quote": "text label",
    "contacts": "value",
    "signatures": "title text",
    "fields": "label",
    "tags": "text",
    "offer": "title value",
    "qr": "value label",
    "note": "text",
}


def photo(seed=0, size=(320, 240)):
    """Coloured noise, which no one would take for a logo."""
    data = random.Random(seed).randbytes(3 * 24 * 24)
    noise = Image.frombytes("RGB", (24, 24), data).resize(size, Image.Resampling.BICUBIC)
    return encode_image(noise, lossy=True)


def logo(color="#101010", size=(300, 100)):
    image = Image.new("RGBA", size)
    ImageDraw.Draw(image).ellipse((5, 5, size[0] - 5, size[1] - 5), fill=color)
    return encode_image(image)


def strings_in(outline):
    """Every string that must be printed."""
    found = [*outline.title.split("\n"), *outline.kicker.split("\n"), outline.brand]
    found += [outline.lead_in, outline.subtitle, *(figure.caption for figure in outline.figures)]
    for block in outline.blocks:
        found.append(block.heading)
        for cell in itertools.chain(block.header, *block.rows):
            found += cell.split("\n")
        for item in block.items:
            value = "" if block.role == "qr" else item.value
            found += [item.label, item.title, item.text, value, item.note, *item.points]
    return [text for text in found if text]


def random_canvas(rng):
    if rng.random() < 0.6:
        return rng.choice(list(NAMED_SIZES.values()))
    return Canvas(rng.randint(300, 2400), rng.randint(250, 2400))


def random_outline(rng, most_blocks=5):
    """An outline and its pictures. Now and then an item has fields that its role does not read."""

    def words(low, high):
        return " ".join(rng.choices(WORDS, k=rng.randint(low, high)))

    def maybe(text, chance=0.5):
        return text if rng.random() < chance else ""

    pictures = {}

    def picture():
        key = f"picture {len(pictures)}.png"
        shape = rng.choice(((320, 240), (200, 320), (480, 200)))
        pictures[key] = (
            logo(f"#1010{len(pictures):02x}") if rng.random() < 0.2 else photo(len(pictures), shape)
        )
        return key

    def item(role, odd):
        every = {
            "label": words(1, 2),
            "title": words(1, 3),
            "text": words(1, 2) if role == "tags" else words(2, 40 if role == "paragraph" else 9),
            "value": rng.choice(VALUES),
            "note": words(1, 2),
            "points": (words(3, 9), words(3, 9)),
        }
        names = rng.sample(list(every), rng.randint(1, 6)) if odd else USUAL_FIELDS[role].split()
        image = picture() if odd and rng.random() < 0.2 else ""
        return Item(**{n: every[n] for n in names}, number=rng.uniform(0, 99), image=image)

    def block():
        role, odd = rng.choice(get_args(Role)), rng.random() < 0.15
        count = rng.randint(1, 2 if role in ("offer", "qr", "quote", "paragraph", "table") else 5)
        items = tuple(item(role, odd) for _ in range(count * (role != "week")))
        across = rng.randint(2, 4) * (role in ("table", "week"))
        rows = [tuple(maybe(words(1, 2), 0.9) for _ in range(across)) for _ in range(across + 1)]
        place = rng.choices(("body", "lead", "aside", "footer"), (12, 1, 2, 1))[0]
        return Block(role, maybe(words(1, 3)), items, rows[0], tuple(rows[1:]), place)

    blocks = tuple(block() for _ in range(rng.randint(0, most_blocks)))
    count = rng.choice((0, 0, 0, 1, 1, 2, 3, 5, 12))
    figures = tuple(Figure(picture(), caption=maybe(words(2, 5), 0.1)) for _ in range(count))
    head = [maybe(words(1, 3)), maybe(words(1, 4)), maybe(words(2, 3), 0.2), maybe(words(2, 12))]
    return Outline(words(1, 6), *head, blocks, figures), pictures


def outline_for(category):
    """What the reader makes of a brief that only names a category: its slots as placeholders."""
    return read_brief(MakeRequest(category.name, look=Look(category.name))).outline
