"""The top of the hierarchy: brand, kicker, title and what stays with them."""

import re

from anypage.composer import blocks, flow, lettering, photos
from anypage.composer.markup import div, shape
from anypage.composer.page import Sheet, Spot
from anypage.resources import fonts
from anypage.resources.catalog.styles import Typeface

# Parts of a title that only join the others, and are set small between them.
_JOINERS = frozenset("the a an and & + of und et y e le la el der die das for to with vs x".split())
_NAME = r"[A-ZÀ-Þ][\w'’-]+(?: [A-ZÀ-Þ][\w-]+){0,2}"
_COUPLE = re.compile(rf"({_NAME}) (&|and|und|et|y) ({_NAME})")


def brand_line(page: Sheet, spot: Spot) -> str:
    """Take the logos and the brand's name: side by side, or stacked on a tall, centred page."""
    name, page.brand = page.text("brand", page.brand), ""
    classes = "identity" + " centred" * spot.centred + " row" * (page.landscape or not spot.centred)
    return div(classes, photos.logos(page, spot), name)


def head(page: Sheet, spot: Spot, emphasis: float = 1.0, *, height: float = 0.0) -> str:
    """Take the head and its lead blocks. The title is at most `height` tall, if that is given."""
    marks = len(page.logos) + len(page.badges)
    least = 36 if page.form.display else 28
    roomy = page.landscape and not spot.centred and spot.width > least * page.unit
    if marks and roomy and not page.brand:  # beside the title, a logo costs no height
        identity = brand_line(page, spot.sized(0.3 * spot.width))
        spot = spot.sized(spot.width - min(0.3 * spot.width, 7 * page.unit * marks))
        top = [div("flanking row", identity, _titles(page, spot, emphasis, height))]
    else:
        top = [_praise(page, spot), top_line(page, spot), _titles(page, spot, emphasis, height)]
    return div("head", *top, *_lead(page, spot))


def top_line(page: Sheet, spot: Spot) -> str:
    """Take the brand, and the kicker if it fits beside it: stacked, the two would look alike."""
    words = f"{page.brand} mmm {page.kicker}"
    marks = 4.5 * (len(page.logos) + len(page.badges))
    fits = (lettering.width_of(words, page.theme.faces["label"]) + marks) * page.unit < spot.width
    paired = page.brand.strip() and page.kicker.strip() and "\n" not in words
    if not (paired and fits) or page.form.award or (spot.centred and marks):
        return brand_line(page, spot)
    dress = _dress_of_kicker(page, spot) if page.style.kicker == "filled" else ""
    kicker, page.kicker = page.text(f"kicker {dress}", page.kicker), ""
    bead = shape("bead") * (spot.centred and not dress)
    return div("top-line row" + " lone" * spot.centred, brand_line(page, spot), bead, kicker)


def _praise(page: Sheet, spot: Spot) -> str:
    """Take a short quotation to the top of a cover, so that its credit is far from the author."""
    if not any(page.estimate(block).treatment.name == "byline" for block in page.blocks):
        return ""
    quotes = page.take(lambda b: b.role == "quote" and sum(len(i.text) for i in b.items) < 90, 1)
    return div("praise", *flow.stack(page, quotes, spot))


def _titles(page: Sheet, spot: Spot, emphasis: float, height: float) -> str:
    outline = page.outline
    # On a crowded poster, the title gives way before the details do.
    growth = page.scale ** (1.3 if page.form.display and page.scale < 1 else 0.8)
    most = max(page.job.side * page.form.title * emphasis * growth, 1.7 * page.unit)
    if page.form.packed and outline.title.endswith(","):  # a letter's greeting
        most = 1.4 * page.unit
    share = 0.55 if page.job.category.form == "banner" else 0.4
    height = height or min(most * 2.6, page.height * share * emphasis * max(1, page.scale) ** 0.4)
    if page.form.award and page.kicker.strip():
        kicker, title = _award(page, spot, most, height)
    else:
        width = spot.width * (0.9 if spot.centred and page.landscape else 1)
        title = _title(page, "title", page.theme.faces["display"], width, height, most)
        kicker = _kicker(page, spot)
    flourished = " flourished" * _has_flourish(page, outline.lead_in)
    # A divider opens a bare head or closes a centred one; it never parts a title from its subtitle.
    divider = _divider(page) * (bool(title) and not page.landscape)
    bare = not (outline.kicker or outline.brand or outline.lead_in or page.job.content.logos)
    return div(
        "titles" + " centred" * spot.centred,
        divider * (bare and not spot.centred),
        *kicker,
        page.text(f"lead-in{flourished}", outline.lead_in),
        *title,
        _subtitle(page, spot),
        divider * (spot.centred and not (page.form.couple and outline.subtitle)),
        block="title",
    )


def _kicker(page: Sheet, spot: Spot) -> list[str]:
    """The kicker's parts, on one line if they fit. It grows with the title, if it is short."""
    kicker, face = page.kicker, page.theme.faces["label"]
    dress = _dress_of_kicker(page, spot) if "\n" not in kicker and len(kicker) < 32 else ""
    parts = [page.text(f"kicker {dress}", part) for part in kicker.split("\n")]
    fitting = lettering.size_to_fit(kicker.replace("\n", " mm "), face, spot.width, 1)
    if kicker.strip():
        grown = min(
            0.2 * page.sizes.get(".title", 0), (1.15 if dress else 1.5) * page.unit, 0.8 * fitting
        )
        page.set_size(".titles .kicker", max(0.86 * page.unit, grown))
    return [div("kickers row", *parts)] if len(parts) > 1 and fitting > page.unit else parts


def _dress_of_kicker(page: Sheet, spot: Spot) -> str:
    dress = page.style.kicker
    if dress == "filled":
        return f"dressed on-{page.theme.against(spot.surface, 'accent-2')}"
    plain = dress == "plain" or (dress == "ruled" and (page.landscape or not spot.centred))
    return "" if plain else f"dressed kicker-{dress}"


def _subtitle(page: Sheet, spot: Spot) -> str:
    """The subtitle, sized between the title and the text, and on one line if that costs little."""
    text = page.outline.subtitle
    if len(text) > 70 or not text.strip():
        return page.text("standfirst", text)
    size = min(max(0.25 * page.sizes.get(".title", 0), 1.3 * page.unit), 1.9 * page.unit)
    # Under a title in plain ink, a few words of subtitle carry the accent, unless a kicker does.
    flush = not (page.form.display or spot.centred or page.kicker)
    accented = len(text) < 42 and (page.form.award or flush)
    face = page.theme.faces["strong" if accented else "body"]
    one, two = (lettering.size_to_fit(text, face, spot.width, n) for n in (1, 2))
    page.set_size(
        ".subtitle",
        min(size, one if one > 1.12 * page.unit else min(max(two, page.unit), 1.4 * page.unit)),
    )
    return page.text("subtitle" + " accented" * accented, text)


def _lead(page: Sheet, spot: Spot) -> list[str]:
    """The blocks that stay with the title. A few contacts make one quiet line."""
    lead = page.take(lambda block: block.place == "lead")
    if all(b.role == "contacts" for b in lead) and blocks.line_length(page, lead) < spot.width:
        return [blocks.inline(page, lead, spot, "byline" + " lone" * spot.centred)]
    return flow.stack(page, lead, spot)


def _title(
    page: Sheet, name: str, face: Typeface, width: float, height: float, most: float
) -> list[str]:
    """The title's parts at one size, the largest that the box allows."""
    parts = [part.strip() for part in page.outline.title.split("\n") if part.strip()]
    if page.form.couple and page.job.decorate and (couple := _COUPLE.fullmatch(page.outline.title)):
        parts = list(couple.groups())
    major = [part for part in parts if part.casefold() not in _JOINERS] or parts
    if not parts:
        return []
    if fonts.FAMILIES[face.family] in ("script", "condensed"):
        most *= 1.22
    width *= 0.94 if fonts.FAMILIES[face.family] == "script" or face.italic else 1
    if page.form.display and len(parts) == 1 and len(parts[0]) < 10:
        most *= 1.3  # one short word needs more size to hold a page
    share = height / (len(major) + 0.45 * (len(parts) - len(major)))
    size = min(lettering.headline_size(part, face, width, share, most) for part in major)
    page.set_size(f".{name}", size)
    if len(major) < len(parts):
        page.set_size(".joiner", max(page.unit, 0.5 * size))
    tail = " descends" * (not face.caps and bool(set(parts[-1][-14:]) & set("gjpqy")))
    upstaged = page.plan.skeleton == "strip" and any(
        b.role == "offer" for b in page.job.content.blocks
    )
    loud = " loud" * ((page.form.display and not upstaged) or name != "title")
    two_tone = name == "title" and page.style.effect == "none" and major == parts
    return [
        page.text(
            name + loud * (part is major[0] or not two_tone) + tail * (part is parts[-1]), part, 1
        )
        if part in major
        else page.text("joiner", part)
        for part in parts
    ]


def _award(page: Sheet, spot: Spot, most: float, height: float) -> tuple[list[str], list[str]]:
    """The kicker as the name of the document, and the title as its recipient's."""
    first, *rest = page.kicker.strip().split("\n")
    display = page.theme.faces["display"]
    page.set_size(
        ".award", lettering.headline_size(first, display, 0.92 * spot.width, 1.15 * most, most)
    )
    title = _title(page, "recipient", page.theme.faces["flourish"], spot.width, height * 0.6, most)
    return [page.text("award", first, 2), *(page.text("kicker", part) for part in rest)], title


def _has_flourish(page: Sheet, text: str) -> bool:
    return (
        bool(page.style.flourish) and len(text) < 28 and not page.form.award and not text.isupper()
    )


def _divider(page: Sheet) -> str:
    kind = page.style.divider
    if kind == "diamond":
        return div("divider row", shape("flank"), shape("diamond"), shape("flank"))
    if kind == "dots":
        return div("divider row", *[shape("bead")] * 3)
    return "" if kind == "none" else shape(f"divider-{kind}")
