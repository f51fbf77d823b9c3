"""Built-in illustration: a subject and a palette become flat vector art, offline and at once."""

import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import Literal, NamedTuple

from anypage.art.motifs import abstract, marks, plants, scenes, stills
from anypage.art.motifs.inks import Inks, lightness
from anypage.art.motifs.sketch import Sketch
from anypage.core.document import Asset
from anypage.resources.icons import by_word, icon_for, icons_for, mentions

Kind = Literal["scene", "geometric", "pattern", "botanical", "emblem", "icon", "portrait"]
DEFAULT_PALETTE = ("#fbf7f0", "#1f5f6b", "#f0a04b", "#d9644a")
_PETS = ("cat", "dog", "paw-print")
_ICON_SIDE = 100  # px; a scene is lost in anything smaller
_LIGHT_TEXT = 0.6
_MARK_SIDE = 400
_OPENING_WORDS = 5

MOTIFS: dict[str, Callable[[Sketch], None]] = {
    motif.__name__: motif
    for motif in (
        *(scenes.mountains, scenes.forest, scenes.hills, scenes.house, scenes.sea, scenes.beach),
        *(scenes.lighthouse, scenes.desert, scenes.city, scenes.space, scenes.stage),
        *(stills.meal, stills.coffee, stills.bread, stills.drinks, stills.wine, stills.cake),
        *(stills.party, stills.books, stills.room, stills.record, plants.foliage, plants.flowers),
        *(stills.bedroom, stills.kitchen, stills.office, stills.people),
        *(stills.pizza, stills.burger),
        *(abstract.tiles, abstract.sunburst, abstract.waves, abstract.track, abstract.circuit),
        *(abstract.pattern, abstract.spotlight),
        *(marks.icon, marks.emblem, marks.seal, marks.portrait, marks.bars),
    )
}


class _Vocabulary(NamedTuple):
    """motifs.toml, with each table of words turned round for `mentions`."""

    kinds: dict[str, list[str]]
    night: dict[str, str]
    sedate: dict[str, str]
    forms: dict[str, str]
    subjects: dict[str, str]


def draw_art(
    subject: str,
    width: int,
    height: int,
    palette: Sequence[str] = (),
    seed: int = 0,
    kind: Kind | None = None,
    *,
    text_color: str = "",
) -> Asset:
    """An SVG illustration of `subject`, with no words in it. Equal arguments give equal bytes.

    `palette` is #rrggbb colours: the page's background, its main colour, an accent and any more.
    With a `text_color`, the picture is darkened or lightened so that such text reads on it.
    """
    random = Random(f"{seed}:{subject}")
    motif = _choose(subject, max(width, height), kind, random)
    is_scene = MOTIFS[motif].__module__ != marks.__name__
    light_text = bool(text_color) and lightness(text_color) > _LIGHT_TEXT
    night = is_scene and (light_text or any(mentions(subject, _vocabulary().night)))
    if len(palette) < 2:
        palette = [*palette, *DEFAULT_PALETTE[len(palette) :]]
    icons = icons_for(subject) or list(filter(None, [icon_for(subject)]))
    sketch = Sketch(width, height, Inks.of(palette, night=night), random, icons)
    MOTIFS[motif](sketch)
    if text_color and is_scene:
        veil, opacity = (sketch.inks.deep, 0.5) if light_text else (sketch.inks.white, 0.62)
        sketch.rect(-1, -1, sketch.w + 2, sketch.h + 2, veil, opacity=opacity)
    return sketch.to_asset()


def motif_for(subject: str) -> str | None:
    """The motif that depicts `subject`, or None if no word of it suggests one."""
    votes = Counter(mentions(subject, _vocabulary().subjects))
    if "lighthouse" in votes:  # it always comes with more words about the sea
        return "lighthouse"
    if any(mentions(subject, _vocabulary().sedate)):
        del votes["stage"]
    return max(votes, key=votes.__getitem__, default=None)


def is_mark(subject: str, width: int, height: int) -> bool:
    """Whether a picture is a logo, icon, seal or portrait, for which no photo can stand in."""
    longest = max(width, height)
    return longest <= _ICON_SIDE or _form(subject, longest) is not None


def _form(subject: str, longest: int) -> str | None:
    # Late in the description of a large picture, "logo" or "pattern" is only a detail of it.
    opening = subject if longest <= _MARK_SIDE else " ".join(subject.split()[:_OPENING_WORDS])
    return next(mentions(opening, _vocabulary().forms), None)


def _choose(subject: str, longest: int, kind: Kind | None, random: Random) -> str:
    shown, kinds = motif_for(subject), _vocabulary().kinds
    if kind == "scene" and shown and MOTIFS[shown].__module__ != abstract.__name__:
        return shown
    if kind:
        return shown if shown in kinds[kind] else random.choice(kinds[kind])
    if form := _form(subject, longest):
        return "spotlight" if form == "portrait" and icon_for(subject) in _PETS else form
    if longest <= _ICON_SIDE:
        return "icon"
    if shown:
        return shown
    return random.choice(
        ("spotlight", "spotlight", "sunburst") if icons_for(subject) else ("tiles", "waves")
    )


@cache
def _vocabulary() -> _Vocabulary:
    tables = tomllib.loads(files(__package__).joinpath("motifs.toml").read_text("utf-8"))
    moods = ({name: tables[name]} for name in ("night", "sedate"))
    words = *moods, tables["forms"], tables["subjects"]
    return _Vocabulary(tables["kinds"], *map(by_word, words))
