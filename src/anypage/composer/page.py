"""One candidate while it is being set: its lengths, and the content that is yet to be placed."""

import math
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from anypage.composer import lettering
from anypage.composer.content import RIGHT_TO_LEFT, Content, Picture
from anypage.composer.estimates import Estimate, estimate
from anypage.composer.markup import p, px
from anypage.composer.stylesheet import Metrics
from anypage.composer.subject import Subject
from anypage.composer.theme import Theme
from anypage.composer.treatments import Treatment
from anypage.core.canvas import Canvas
from anypage.core.outline import Block
from anypage.quality import min_text_size
from anypage.resources.catalog.categories import Category
from anypage.resources.catalog.forms import Form

#: Where photos after the first go. With "badge", one of them stands in as a logo does.
Extras = Literal["collage", "gallery", "badge"]
_PLACEHOLDER = re.compile(r"\[[^\[\]\d][^\[\]]+\]")
# Capitals would change the meaning of an address, a handle, a code, a field or a unit.
_CASE_MATTERS = re.compile(
    r"[@#_]\w|://|\w\.[a-z]{2,}\b|\{\{|[a-z][A-Z\d]|[A-Z]{2}[a-z]|\d[a-z]{4}|\d ?[mkµ]?[glm]\b"
)
_LONG_WORD = re.compile(rf"\S{{{lettering.LONGEST_WORD + 1}}}")

_FULL_DENSITY = 0.115  # characters times the square of their size, as a share of the page


class Job(NamedTuple):
    """What every candidate for one page shares."""

    content: Content
    canvas: Canvas
    category: Category
    form: Form
    decorate: bool
    seed: int
    subject: Subject

    @property
    def side(self) -> float:
        """The canvas's mean side; a long strip counts as no more than 3.4 times its breadth."""
        width, height = self.canvas.width, self.canvas.height
        return min(math.sqrt(width * height), 3.4 * min(width, height))

    @property
    def least_unit(self) -> float:
        """The least body text that we set: 9 px, 4.5 pt in print, and above `check`'s floor."""
        return max(9.0, 4.5 * self.canvas.dpi / 72, 1.2 * min_text_size(self.canvas))

    @property
    def usual_unit(self) -> float:
        """The size of body text at scale 1."""
        return max(self.side * self.form.text * self.thinness, 1.25 * self.least_unit)

    @property
    def thinness(self) -> float:
        """From 1 for a document with enough to say, to 1.4 for one whose type must grow."""
        form = self.form
        if form.display or form.award:
            return 1.0
        rows = sum(len(block.rows) + len(block.items) for block in self.content.blocks)
        density = (len(self.content.text) + 5 * rows + 1) * form.text**2
        return float(min(1.15 if form.packed else 1.4, max(1.0, (_FULL_DENSITY / density) ** 0.35)))

    @property
    def thin(self) -> bool:
        return self.thinness > 1.12

    @property
    def landscape(self) -> bool:
        return self.canvas.width > 1.15 * self.canvas.height

    @property
    def led_by_data(self) -> bool:
        """Whether it is a wide page on which a chart or a grid needs all the height there is."""
        return self.landscape and any(
            b.role in ("chart", "week", "table") for b in self.content.blocks
        )


class Plan(NamedTuple):
    """The choices that make one candidate; `prior` is how well they suit the job unseen."""

    skeleton: str
    theme: Theme
    treatments: Mapping[str, tuple[str, ...]]  # by role, in order of preference
    columns: int
    extras: Extras
    prior: float
    stretch: float = 1.0  # how far vertical spacing opens to take up what type cannot


class Spot(NamedTuple):
    """Where a part of the page will stand."""

    width: float
    surface: str = "paper"
    centred: bool = False

    def sized(self, width: float) -> "Spot":
        return self._replace(width=max(1.0, width))


class Drawing(NamedTuple):
    """An illustration to be drawn once its box is known."""

    name: str  # as `motifs.draw` knows it
    surface: str


class Sheet:
    """A plan at one scale. Skeletons take photos, logos and blocks from it until none is left."""

    def __init__(self, job: Job, plan: Plan, scale: float, aspects: Mapping[str, float]) -> None:
        self.job, self.plan, self.scale, self.aspects = job, plan, scale, aspects
        self.theme, self.style, self.form = plan.theme, plan.theme.style, job.form
        self.outline = job.content.outline
        self.width, self.height = job.canvas.width, job.canvas.height
        body, subhead = (
            lettering.apparent_scale(self.theme.faces[name].family) for name in ("body", "subhead")
        )
        grown = min(scale, job.form.growth + 0.62 * (scale - job.form.growth))
        size = job.usual_unit * grown
        self.unit = max(job.least_unit, size * body)
        self.subhead_unit = max(0.75 * job.least_unit, size) * subhead
        self.gutter = size * self.style.air * (0.55 + 0.45 * min(scale, 1)) * scale / grown
        self.space = self.gutter * plan.stretch
        roomy = job.side * job.form.margin * self.style.air**0.6 * min(1.15, 0.45 + 0.55 * scale)
        self.margin = round(min(roomy, 0.11 * min(self.width, self.height)))
        self.edge = min(job.side * 0.024, 0.06 * min(self.width, self.height))  # frames and trims
        self.blocks = list(job.content.blocks)
        self.photos, self.logos = list(job.content.photos), list(job.content.logos)
        self.badges: list[Picture] = []
        if plan.extras == "badge" and self.photos:
            self.badges.append(self.photos.pop(min(1, len(self.photos) - 1)))
        self.thin, self.landscape = job.thin, job.landscape
        self.brand, self.kicker = self.outline.brand, self.outline.kicker
        self.assets = dict(job.content.assets)
        self.drawings: dict[str, Drawing] = {}
        self.sizes: dict[str, float] = {}
        self.lengths: dict[str, float] = {
            "time": 0,
            "amount": 0,
            "plate": 6 * self.unit,
        }  # constants for the style sheet that parts work out
        self.treatments: dict[str, str] = {}
        self.shouted = False  # whether some block has had the page's one box of strong colour

    def inside(self, width: float = 0, surface: str = "paper", centred: bool = False) -> Spot:
        """The spot within the margins of a column, or of the whole page."""
        return Spot(max(1.0, (width or self.width) - 2 * self.margin), surface, centred)

    def take(
        self, wanted: Callable[[Block], bool] = lambda _: True, most: int | None = None
    ) -> list[Block]:
        """Remove and return the blocks that are `wanted`, or the first `most` of them."""
        taken = [i for i, block in enumerate(self.blocks) if wanted(block)][:most]
        return [self.blocks.pop(i - count) for count, i in enumerate(taken)]

    def take_body(self) -> list[Block]:
        """Remove and return every block but the footer's."""
        return self.take(lambda block: block.place != "footer")

    def take_items(self, index: int, count: int) -> Block:
        """Remove and return the first `count` items of a block, with its heading."""
        block = self.blocks[index]
        rest = replace(block, heading="", items=block.items[count:])
        self.blocks[index : index + 1] = [rest] * bool(rest.items)
        return replace(block, items=block.items[:count])

    def estimate(self, block: Block, wish: str = "") -> Estimate:
        """A block's treatment and measures, under the plan or under a `wish` that suits it."""
        preferred = self.plan.treatments.get(block.role, ())
        columns = 1 if self.thin and len(block.items) < 7 else self.plan.columns
        found = estimate(block, ("strap", wish, *preferred), columns)
        if found.treatment.name == "callout" and block == self.job.content.blocks[0]:
            return estimate(block, ("lead",), columns)  # it opens the page
        return found

    def columns_in(self, block: Block, treatment: Treatment, width: float) -> int:
        """How many columns a block's items take in `width` pixels."""
        ems = width / self.unit
        if block.role == "facts" and self.form.display and self.width < 1.7 * self.height:
            ems /= 1.25  # a poster's facts take a second row before they shrink
        return self.estimate(block, treatment.name).columns(ems)

    def text(self, classes: str, text: str, level: int = 0) -> str:
        """A paragraph, or nothing for a blank. With a `level` it is a heading."""
        return _paragraph(classes, text, level, self.job.content.right_to_left, self.job.decorate)

    def set_size(self, selector: str, size: float) -> None:
        """Give a selector a font size. If several parts ask, the smallest serves them all."""
        self.sizes[selector] = min(size, self.sizes.get(selector, size))

    def metrics(self) -> Metrics:
        """The lengths for this page's style sheet."""
        start, end = ("right", "left") if self.job.content.right_to_left else ("left", "right")
        smallest = math.ceil(0.86 * self.job.least_unit)
        constants = {
            "margin": px(self.margin),
            "edge": px(self.edge),
            "radius": px(self.style.radius * self.unit),
            "pill": px(self.unit * (9 if self.style.radius >= 0.4 else self.style.radius)),
            "rule": px(self.style.rule * self.unit),
            "hair": px(0.045 * self.unit),
            "label-size": px(
                max(smallest, self.unit * (0.76 if self.theme.faces["label"].caps else 0.92))
            ),
            "start": start,
            "end": end,
            **{name: px(length) for name, length in self.lengths.items()},
        }
        units = {"rem": self.unit, "rcap": self.subhead_unit, "rlh": self.space, "rch": self.gutter}
        return Metrics(units, smallest, constants)


@lru_cache(maxsize=4096)
def _paragraph(classes: str, text: str, level: int, right_to_left: bool, decorate: bool) -> str:
    if not text.strip():
        return ""
    attributes = f' role="heading" aria-level="{level}"' if level else ""
    if right_to_left and not RIGHT_TO_LEFT.search(text):
        attributes += ' dir="ltr"'
    marks = (
        ("placeholder", decorate and _PLACEHOLDER.search(text)),
        ("verbatim", _CASE_MATTERS.search(text)),
        ("unbroken", _LONG_WORD.search(text)),
        ("lines", "\n" in text.strip()),
    )
    return p(" ".join([classes, *(name for name, on in marks if on)]), text.strip(), attributes)
