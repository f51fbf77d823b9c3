"""Wishes given in words beside a source or a page: a covering note, or a round of feedback."""

import re
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.addresses import identified, map_parts
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Device, Figure, Item, Wishes
from anypage.core.document import Design, Document, Override
from anypage.core.errors import InputError
from anypage.core.fault import Fault
from anypage.core.reading import Reading
from anypage.core.requests import Look
from anypage.design.emphasis import STEPS
from anypage.design.traits import traits_of
from anypage.pipeline.looks import in_family
from anypage.pipeline.telling import NOT_ACTED_ON, OBEYED, named
from anypage.reading.covering_notes import Clause, covering_note, to_enlarge, with_part
from anypage.reading.sums import with_sums
from anypage.reading.wishes import wishes_of

_Part = TypeVar("_Part", Block, Item, Figure)
_LONGEST = 4000  # characters
_FACT_STEP = 1.5
_LEAST_SCALE, _MOST_SCALE = 0.4, 3.0
_NEXT_STEP = "For other changes, edit what `anypage read` writes."
_SWAP = 'To change words, write: change "this" to "that"; or edit what `anypage read` writes.'
#: A device puts an end to the others of its group.
_RIVALS: tuple[set[Device], ...] = (
    {"arrow-left", "arrow-right", "arrow-up", "arrow-down"},
    {"one-column", "two-columns", "three-columns"},
    {"large-photo", "small-photo", "no-photo"},
    {"large-photo", "no-art"},
    {"large-title", "small-title"},
    {"large-logo", "small-logo"},
    {"dark", "bright", "low-ink"},
    {"bright", "greyscale"},
)
_OF_THE_TITLE = re.compile(r"\b(?:as the title|headline)\b")  # a reader's doubt, which a title ends
_OF_A_PHOTO = ("large-photo", "small-photo")


def wished(reading: Reading, look: Look, words: str, like: Document | None) -> tuple[Reading, Look]:
    """The reading and look of a new page, perhaps `like` another, with the wishes in `words`.

    Raises InputError if none of the words ask for anything.
    """
    reading, clauses = _read(reading, words, look.category or reading.content.category)
    kind = next((clause.category for clause in clauses if clause.category), "")
    if kind and not look.category:
        reading = replace(reading, content=replace(reading.content, category=kind))
    reading, new = _granted(reading, look, clauses, like.design if like else None, is_new=True)
    look = _yielding(in_family(look, like, reading.content) if like else look, new)
    return reading, _resized(look, new, clauses, reading.content)


def wished_again(reading: Reading, look: Look, words: str, page: Document) -> tuple[Reading, Look]:
    """As `wished` for a page's own content. It keeps its design if that can grant them."""
    like = page.design
    reading, clauses = _read(reading, words, reading.content.category)
    if like and _slides(reading.content) != _slides(page.content):
        like = replace(like, pages=0)
    reading, new = _granted(reading, look, clauses, like)
    if like and page.content and (kin := in_family(look, page, reading.content).like):
        like = replace(like, name=kin.name, theme=kin.theme)
    look = _yielding(replace(look, like=like), new)
    return reading, _resized(look, new, clauses, reading.content)


def wishes_in(words: str, content: Content, canvas: Canvas | None) -> Wishes:
    """The look that some words ask of a content."""
    return _joined(_read(Reading(content), words, content.category)[1], content, canvas)


def _slides(content: Content | None) -> int:
    return sum(block.new_page for block in content.blocks) if content else 0


def _read(reading: Reading, words: str, category: str) -> tuple[Reading, list[Clause]]:
    """The reading with a note's changes to its words, and what else the note asks for."""
    limits.enforce(len(words), _LONGEST, "characters in the wish", "keep to the look")
    changed, clauses = covering_note(words, reading.content, category)
    if not changed.done and not any(clause.asks for clause in clauses):
        if changed.unclear:
            raise InputError(f"{' '.join(changed.unclear)} {_SWAP}")
        raise InputError(
            f"The wish {words.strip()[:60]!r} is not understood. A wish may ask for colours, a "
            "size, pages, columns, a chart, a QR code, a bigger title, text, logo or photo, no "
            "photo, darker, brighter, black and white, low ink, or a style such as "
            f"elegant or playful. {_SWAP}"
        )
    faults = [Fault("unclear-correction", f"{why} {_SWAP}", unit="") for why in changed.unclear]
    if changed.done:
        content, wrong_sums = with_sums(changed.content)
        others = (fault for fault in reading.faults if fault.code != "wrong-sum")
        reading = replace(reading, content=content, faults=(*others, *wrong_sums))
    done = [Clause(told, part="amended") for told in changed.done]
    return replace(reading, faults=(*reading.faults, *faults)), [*done, *clauses]


def _joined(clauses: Sequence[Clause], content: Content, canvas: Canvas | None) -> Wishes:
    asked = [clause.wishes for clause in clauses]
    size = next((wishes.size for wishes in reversed(asked) if wishes.size), "")
    if turn := next((clause.turn for clause in clauses if clause.turn), ""):
        size = _turned(size or canvas or content.wishes.size, turn, content.category)
    looks = [style for wishes in asked for style in wishes.styles]
    devices = dict.fromkeys(device for wishes in asked for device in wishes.devices)
    return Wishes(
        styles=wishes_of(looks, (), (), "", "en").styles,  # the most telling comes first
        colors=tuple(dict.fromkeys(color for wishes in asked for color in wishes.colors)),
        size=size,
        pages=max(wishes.pages for wishes in asked),
        devices=tuple(d for d in devices if d != "bright" or "dark" not in devices),
    )


def _turned(size: str | Canvas, turn: str, category: str) -> str:
    if not size:
        return wishes_of([turn], (), (), category, "en").size
    canvas = Canvas.parse(size)
    width, height = sorted((canvas.width, canvas.height), reverse=turn == "landscape")
    return f"{width}x{height}@{canvas.dpi:g}"


def _granted(
    reading: Reading,
    look: Look,
    clauses: Sequence[Clause],
    like: Design | None,
    *,
    is_new: bool = False,
) -> tuple[Reading, Wishes]:
    """The reading with all that can be granted and notes of what was, and the look to give it."""
    content, done, unmet, notes = identified(reading.content), list[str](), [], []
    new = _joined(clauses, content, look.canvas)
    photos = _photos(reading)
    has_logo = look.brand.logo or (like and like.brand.logo) or len(photos) < len(reading.pictures)
    lacking = [
        *(() if photos else _OF_A_PHOTO),
        *(() if has_logo else ("large-logo", "small-logo")),
    ]
    if new.colors and look.brand.colors:
        notes.append("The brand's colours win over those wished for; leave --brand out for those.")
    colors = () if look.brand.colors else new.colors
    new = replace(new, colors=colors, devices=tuple(d for d in new.devices if d not in lacking))
    for clause in clauses:
        content, part = with_part(content, clause)
        if facts := dict.fromkeys(to_enlarge(content, clause).values()):
            part = f"larger {' and '.join(facts)}"
        if clause.part == "hide" and not part:
            part = _hidden_already(reading, clause)
        if clause.part == "design" and is_new:
            part = "a new design"
        if clause.part == "logo" and has_logo:
            part = "the logo"
        is_kind = bool(clause.category) and clause.category == (look.category or content.category)
        done += filter(None, [part, f"as {clause.category}" if is_kind else ""])
        is_lacking = set(clause.wishes.devices) & set(lacking) or (
            clause.wishes.colors and not colors
        )
        is_met = part or is_kind or clause.turn or (clause.wishes != Wishes() and not is_lacking)
        if not is_met or (clause.part and not part):
            unmet.append(f'"{clause.words}"')
    done = list(dict.fromkeys((*named(new), *done)))
    notes[:0] = [f"{OBEYED}{'; '.join(done)}."] if done else []
    notes += [f"{NOT_ACTED_ON}{', '.join(unmet)}. {_NEXT_STEP}"] if unmet else []
    content = replace(content, wishes=_over(content.wishes, new))
    is_titled = content.title != reading.content.title
    earlier = (note for note in reading.notes if not (is_titled and _OF_THE_TITLE.search(note)))
    reading = replace(reading, content=content, notes=(*earlier, *notes))
    return _without(reading, photos) if "no-photo" in new.devices else reading, new


def _hidden_already(reading: Reading, clause: Clause) -> str:
    """A column that the clause names, and that the sheet's reader has left out unasked."""
    notes = (re.match(r"The columns? (.+?) (?:is|are) left out", note) for note in reading.notes)
    names = (found[1] for found in notes if found and found[1].lower() in clause.words.lower())
    return next((f"no {name} column" for name in names), "")


def _over(own: Wishes, new: Wishes) -> Wishes:
    """A content's wishes, with new ones in place of those that they contradict."""
    ended = {device for group in _RIVALS if group & set(new.devices) for device in group}
    ended |= {"greyscale"} if new.colors else set()
    is_fun = "playful" in new.styles
    ended |= {"no-art"} if is_fun else {"bright"} if new.styles else set()
    devices = (*(d for d in own.devices if d not in ended), *new.devices)
    return replace(
        own,
        styles=new.styles or own.styles,
        mood="playful" if is_fun else own.mood,
        colors=new.colors or own.colors,
        size=new.size or own.size,
        pages=new.pages or own.pages,
        # A photo is removed once, so that one which is added later stays.
        devices=tuple(dict.fromkeys(d for d in devices if d != "no-photo")),
    )


def _photos(reading: Reading) -> set[str]:
    kinds = {figure.image: figure.kind for figure in reading.content.figures}
    return {
        name
        for name, asset in reading.pictures.items()
        if (kind := kinds.get(name, "auto")) == "photo"
        or (kind == "auto" and traits_of(asset).kind != "logo")
    }


def _without(reading: Reading, photos: set[str]) -> Reading:
    """The reading without these pictures and their captions."""
    content = reading.content
    blocks = []
    for block in content.blocks:
        if block.role != "picture":
            blocks.append(block)
        elif (kept := tuple(i for i in block.items if i.image not in photos)) or block.heading:
            blocks.append(replace(block, items=kept, role="picture" if kept else "paragraph"))
    figures = tuple(figure for figure in content.figures if figure.image not in photos)

    def bare(part: _Part) -> _Part:
        return replace(part, image="") if getattr(part, "image", "") in photos else part

    content = map_parts(replace(content, blocks=tuple(blocks), figures=figures), bare)
    pictures = {name: asset for name, asset in reading.pictures.items() if name not in photos}
    return replace(reading, content=content, pictures=pictures, pictures_asked=())


def _yielding(look: Look, new: Wishes) -> Look:
    """The look without whatever it keeps of an earlier design that would defeat a wish."""
    look = replace(look, canvas=Canvas.parse(new.size) if new.size else look.canvas)
    if (like := look.like) is None:
        return replace(look, colors=new.colors)
    if new.styles:  # a brand's colours and type stay, so it takes another design to show a style
        like = replace(like, name="", arrangement="", style="", theme="", palette=0, colors=())
    if new.colors:
        like = replace(like, brand=replace(like.brand, colors=()))
    if set(new.devices) - {*STEPS, "dark", "bright", "greyscale"}:
        like = replace(like, arrangement="")
    if new.pages:
        like = replace(like, pages=0)
    return replace(look, like=like, colors=new.colors)


def _resized(look: Look, new: Wishes, clauses: Sequence[Clause], content: Content) -> Look:
    """The look with an override for each part that is to change size."""
    steps = dict(STEPS[device] for device in new.devices if device in STEPS)
    steps |= {address: _FACT_STEP for clause in clauses for address in to_enlarge(content, clause)}
    if not steps:
        return look
    like = look.like or Design("", seed=look.seed)
    overrides = dict(like.overrides)
    for part, step in steps.items():
        scale = overrides.get(part, Override()).scale * step  # each round goes a step further
        overrides[part] = Override(min(max(scale, _LEAST_SCALE), _MOST_SCALE))
    return replace(look, like=replace(like, overrides=overrides))
