"""What to tell the user of a reading, once its pictures and brand are known."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from anypage.core.addresses import strings_of
from anypage.core.canvas import Canvas
from anypage.core.content import Content, Wishes
from anypage.core.document import Brand
from anypage.core.reading import Reading
from anypage.core.requests import Look

#: How a note begins that repeats a clause of `left_out`.
LOST = "Left out, and nowhere on the page is its "
#: How the notes begin that list the instructions which were followed, and those which were not.
OBEYED, NOT_ACTED_ON = "Obeyed: ", "Not acted on: "
_NAMES = {
    "large-type": "larger text", "large-title": "larger title", "small-title": "smaller title",
    "large-logo": "larger logo", "small-logo": "smaller logo", "large-photo": "larger photo",
    "small-photo": "smaller photo", "greyscale": "black and white", "no-art": "no artwork",
    "tabs": "tear-off tabs", "clear-foot": "room at the foot",
}  # fmt: skip
_BARE_PRICE = re.compile(r"(?<![\d.,])\d+[.,]\d\d(?![\d%]|[.,]\d)")
_SHORTEST_LINE = 4  # characters; a shorter one is in a clause by chance
_FACTS = {"email": "e-mail address", "phone": "phone number"}


def with_notes(reading: Reading, look: Look) -> Reading:
    """The reading with its lost facts first, and a note of the pictures that it still lacks."""
    names = [name.lower() for name in reading.pictures]
    has_logo = bool(names or look.brand.logo or (look.like and look.like.brand.logo))
    has_photo = any("logo" not in name for name in names)
    unmet = [
        w for w in reading.pictures_asked if not (has_logo if "logo" in w.lower() else has_photo)
    ]
    quoted = ", ".join(f'"{words}"' for words in unmet)
    notes = [*reading.notes, *([f"For {quoted}, give a picture with --image."] if unmet else [])]
    notes += font_notes(look.brand)
    page = "\n".join(strings_of(reading.content)) if reading.left_out else ""
    feet = _lines_given(reading.left_out, page)
    followed = [f'"{words}"' for words in (*_followed(reading, look), *feet)]
    followed += [note.removeprefix(OBEYED)[:-1] for note in notes if note.startswith(OBEYED)]
    notes = [note for note in notes if not note.startswith(OBEYED)]
    notes[:0] = [f"{OBEYED}{'; '.join(followed)}."] if followed else []
    rests = (c if any(f in c for f in feet) else _unprinted(c, page) for c in reading.left_out)
    left_out = list(filter(None, rests))
    lost = {clause: facts for clause in left_out if (facts := [*_lost(clause, page)])}
    return replace(
        reading,
        left_out=tuple(sorted(left_out, key=lambda clause: clause not in lost)),
        notes=(*(f"{LOST}{' or '.join(facts)}: {c}" for c, facts in lost.items()), *notes),
    )


def _lines_given(talk: Sequence[str], page: str) -> list[str]:
    """The talk that gives a line for the foot, which the page has."""
    if not talk:
        return []
    from anypage.reading.rewording import rewordings_in

    lines = rewordings_in("\n".join(talk))[0]
    return [line.asked for line in lines if line.place == "foot" and line.new in page]


def _unprinted(clause: str, page: str) -> str:
    """A clause without those of its words that are on the page after all, where they are many."""
    rest = clause
    for line in sorted(page.splitlines(), key=len, reverse=True):
        if len(line) >= _SHORTEST_LINE and line in rest:
            rest = re.sub(rf"(?<!\w){re.escape(line)}(?!\w)", "…", rest)
    is_signed = rest.endswith(". …")
    has_lost_figures = re.findall(r"\d", rest) != re.findall(r"\d", clause)
    if not (is_signed or has_lost_figures or len(rest) < len(clause) / 2):
        return clause
    rest = re.sub(r"…(?:\W*…)+", "…", rest)
    return rest.removesuffix(" …" if is_signed else "") if re.search(r"\w", rest) else ""


def page_limit(reading: Reading, wish: str) -> int:
    """The most pages that a wish or the source's own talk allows; 0 if there is no limit."""
    if not (words := "\n".join((wish, *reading.left_out)).strip()):
        return 0
    from anypage.reading.covering_notes import most_pages

    return most_pages(words)


def font_notes(brand: Brand) -> list[str]:
    """A note for each of a brand's fonts that another stands in for."""
    return [
        f"The brand's font {asked!r} is set in {used}, the nearest that `anypage catalog` lists."
        for asked, used in brand.substituted
    ]


def unexplained(left_out: Sequence[str], notes: Sequence[str]) -> list[str]:
    """The clauses that no note repeats, without the instructions in them that were obeyed."""
    lost = [note for note in notes if note.startswith(LOST)]
    clauses = [c for c in left_out if not any(note.endswith(f": {c}") for note in lost)]
    obeyed = [w for note in notes if note.startswith(OBEYED) for w in re.findall('"(.+?)"', note)]
    for words in obeyed:
        pattern = rf"(?:,? (?:and|with|also) |, )?(?<!\w){re.escape(words)}(?!\w)"
        clauses = [re.sub(pattern, "", c).strip(" ,.;:") if words in c else c for c in clauses]
    if not obeyed:
        return clauses
    from anypage.reading.covering_notes import is_filler

    rests = (", ".join(p for p in c.split(", ") if not is_filler(p)) for c in clauses)
    return list(filter(None, rests))


def named(wishes: Wishes) -> list[str]:
    """Each wish in a few words."""
    return [
        *(f"{style} style" for style in wishes.styles[:1]),
        *(f"colour {color}" for color in wishes.colors),
        *([f"size {wishes.size}"] if wishes.size else []),
        *([f"{wishes.pages} page(s)"] if wishes.pages else []),
        *(_NAMES.get(device, device.replace("-", " ")) for device in wishes.devices),
    ]


def _followed(reading: Reading, look: Look) -> Iterator[str]:
    """The words of the source's talk that ask for something, all of which the content has."""
    if not reading.left_out:
        return
    from anypage.reading.covering_notes import clauses_of

    content = reading.content
    for clause in clauses_of("\n".join(reading.left_out), content.category):
        asked, own = clause.wishes, content.wishes
        canvas = look.canvas or (Canvas.parse(own.size) if own.size else None)
        is_turned = canvas and (canvas.width > canvas.height) == (clause.turn == "landscape")
        arrows = {device for device in own.devices if device.startswith("arrow-")}
        checks = (
            len(arrows) < 2 or not arrows & set(asked.devices),  # none is tied to its own words
            set(asked.devices) <= set(own.devices),
            "no-photo" not in asked.devices or not reading.pictures,
            set(asked.styles[:1]) <= set(own.styles) and not (asked.styles and look.styles),
            set(asked.colors) <= set(own.colors) and not (asked.colors and look.brand.colors),
            not asked.size or (canvas and _is_size(canvas, asked.size)),
            asked.pages in (0, look.pages or own.pages),
            not clause.turn or is_turned,
            clause.category in ("", content.category),
            not clause.part
            or _has_part(content, clause.part)
            or (clause.part == "logo" and look.brand.logo),
            "letterhead" not in clause.words.lower()
            or "letter" in (look.category or content.category),
        )
        if (clause.asks and all(checks)) or (
            not clause.asks and _is_given(clause.words, reading, look)
        ):
            yield clause.words


def _is_given(words: str, reading: Reading, look: Look) -> bool:
    """Whether they only ask for the kind of page, or for a brand or photo, that it has."""
    from anypage.reading.structure.documents import category_named_in
    from anypage.reading.words import fold, word_set

    given = {
        r"logo": look.brand.logo or any("logo" in name.lower() for name in reading.pictures),
        r"(?:brand|house|usual) \w+|brand\w*|colou?rs|fonts": look.brand.colors,
        r"(?:\w+ )?(?:photo|picture|image)s?(?: attached)?": reading.pictures,
    }
    rest = fold(words)
    for pattern in (pattern for pattern, is_there in given.items() if is_there):
        rest = re.sub(rf"(?<!no )\b(?!no |without )(?:{pattern})\b", "", rest)
    others = [word for word in re.findall(r"[\w']+", rest) if word not in word_set("wish_fillers")]
    is_kind = len(others) == 1 and category_named_in(others[0]) in (reading.content.category,)
    return (rest != fold(words) and not others) or is_kind


def _is_size(canvas: Canvas, size: str) -> bool:
    """Whether it is that size, either way up."""
    return sorted(map(round, canvas.size_pt)) == sorted(map(round, Canvas.parse(size).size_pt))


def _has_part(content: Content, part: str) -> bool:
    return part in ("as-typed", "design", "page-limit", "page-numbers") or any(
        part in (block.role, block.shape)
        or (part == "numbered" and block.role in ("steps", "questions"))
        or (part == "enlarge" and any(item.hook for item in block.items))
        or (part == "highlight" and any(item.featured for item in block.items))
        for block in content.blocks
    )


def _lost(clause: str, page: str) -> Iterator[str]:
    """Each price, date, time or contact of a clause that is not on the page, with its kind."""
    from anypage.reading.values import values_in

    values = [(str(kind), start, end) for kind, start, end in values_in(clause)]
    bare = (found.span() for found in _BARE_PRICE.finditer(clause))
    values += [("price", a, b) for a, b in bare if not any(s < b and a < e for _, s, e in values)]
    for kind, start, end in values:
        marks = r"\s*".join(map(re.escape, "".join(clause[start:end].split())))
        if not re.search(rf"(?<!\d){marks}(?!\d|[.,]\d*[1-9])", page, re.IGNORECASE):
            yield f"{_FACTS.get(kind, kind)} ({clause[start:end]})"
