"""A template, a theme and one portion of content become a Page."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from anypage import dialect
from anypage.core.content import Block, Device, plain
from anypage.core.document import Design, Page
from anypage.design.claims import Claims
from anypage.design.forms import SMALL, unit_of
from anypage.design.job import Job
from anypage.design.library import Template, leaf
from anypage.design.pictures import Pictures
from anypage.design.portions import Portion, Sizes
from anypage.design.sections import has_long_lists, length
from anypage.design.slots import slots
from anypage.design.templating import part, write
from anypage.design.texts import Texts
from anypage.design.theme import Theme, variables
from anypage.dialect.font_stacks import FontPinner, own_families
from anypage.resources import fonts

_SPARSE = 500  # characters; with fewer, type may outgrow what a design was drawn for
_SPARSE_SLIDE = 350
_BOOKLET_TEXT = 3.7  # hundredths of the mean side: 18 pt on A5
_LARGE_TYPE = 2.0  # how much further type may grow when it is asked to
_CLEAR_FOOT = 0.2  # of the height
_ROOM_TO_SHRINK = 1.16
_IMPOSED: tuple[Device, ...] = ("low-ink", "large-type", "clear-foot", "greyscale")
_STACKED_ACCENTS = re.compile("[\u1ea0-\u1ef9]|[\u0300-\u036f]{2}")
_STYLE = re.compile(r"<style>(.*?)</style>", re.DOTALL)
_COMMENT = re.compile(r"/\*.*?\*/\s*", re.DOTALL)
_SECTION = re.compile(r"/\* == ([a-z -]+) == \*/")


class Plan(NamedTuple):
    """One way of setting a job."""

    job: Job
    template: Template
    design: Design
    theme: Theme
    pinned: frozenset[str] = frozenset()  # the blocks that the design may not move

    def of(self, portion: Portion) -> "Plan":
        """The plan that sets a portion: behind a front, a plain leaf in the same theme."""
        return self._replace(template=leaf()) if portion.leaf else self

    @property
    def text_px(self) -> float:
        """The size of body text at a scale of 1."""
        drawn = self.template.text * unit_of(self.job.canvas)
        # Where the least size is the larger, artwork must still be able to give way.
        return max(drawn, _ROOM_TO_SHRINK * self.job.form.least_px(self.job.canvas))

    @property
    def least_scale(self) -> float:
        return self.job.form.least_px(self.job.canvas) / self.text_px

    def most_scale(self, portion: Portion) -> float:
        """The largest scale. Type outgrows the design where a page has little to say."""
        job = self.job
        largest_px = self.template.grow * self.template.text * unit_of(job.canvas)
        if portion.slide:
            sparse, characters = _SPARSE_SLIDE, length(portion.blocks)
            is_cover = portion.slide in ("title", "section")
            characters = sparse if is_cover else characters
        else:
            sparse = _SPARSE * (2 if job.form.flows or job.form.ordered else 1)
            characters = job.front_characters if self.template.pages == "one" else job.characters
        if portion.leaf and portion.total > 2:
            largest_px = min(largest_px, _BOOKLET_TEXT * unit_of(job.canvas))
        if not portion.leaf:
            largest_px *= max(1.0, min(job.form.swells, (sparse / max(1, characters)) ** 0.35))
        return max(1.0, largest_px / self.text_px) * (_LARGE_TYPE if job.wants("large-type") else 1)


class Rendered(NamedTuple):
    """A page, and the blocks that its template put in its flow."""

    page: Page
    flowed: tuple[Block, ...]


def written(
    plan: Plan,
    portion: Portion,
    sizes: Sizes = Sizes(),  # noqa: B008
) -> tuple[str, Claims, Pictures]:
    """What the design writes for one portion, what it claimed, and the pictures that it drew."""
    job = plan.job
    if _clears_foot(plan):
        job = job._replace(canvas=replace(job.canvas, height=job.canvas.height - _foot_px(plan)))
    claims, pictures = (
        Claims(job, portion, plan.pinned),
        Pictures(job, plan.design, plan.theme, sizes),
    )
    texts = Texts(
        job, plan.design, portion, sizes, claims, two_tone=".turn" in plan.template.source
    )
    names = slots(job, plan.design, portion, claims, texts, pictures)
    names |= {"shape": plan.job.shape, "reference": job.reference, "sober": job.is_sober}
    return write(plan.template, names), claims, pictures


def render(plan: Plan, portion: Portion, sizes: Sizes = Sizes()) -> Rendered:  # noqa: B008
    """The page for one portion. Without solved `sizes`, it is a trial for the browser to solve."""
    plan = plan.of(portion)
    job, canvas = plan.job, plan.job.canvas
    markup, claims, pictures = written(plan, portion, sizes)
    roles = frozenset(block.role for block in job.content.blocks)
    # Fallback fonts follow the whole text, so that all the pages have one style sheet.
    imposed = frozenset(_imposed(plan))
    rules = (_base_css(roles, imposed), variables(plan.theme), *_STYLE.findall(markup))
    css = "\n".join((*rules, _paged_css(plan.template.pages)))
    classes = ["page on-paper", job.shape, plan.design.arrangement, "uncased" * plan.theme.uncased]
    classes += [
        *sorted(imposed),
        "first" if portion.number == 1 else "later",
        f"aired air-{portion.air}" if portion.air else "",
        "long-lists" if has_long_lists(job.blocks) else "",
        portion.slide and f"slide-{portion.slide}",
    ]
    html = part("page").render(
        lang=job.content.lang,
        rtl=job.right_to_left,
        name=" ".join((plain(job.content.title) or job.text[:60] or "Page").split()),
        css=Markup(FontPinner(own_families(css), fonts.fallbacks_for(job.text)).pin(css)),
        classes=" ".join(filter(None, classes)),
        canvas=canvas,
        unit=unit_of(canvas),
        text=plan.text_px,
        least=SMALL * job.form.least_px(canvas),
        scale=sizes.scale,
        foot=_foot_px(plan) if _clears_foot(plan) else 0,
        body=Markup(_STYLE.sub("", markup).strip()),
    )
    return Rendered(dialect.parse(html, canvas, assets=job.assets | pictures.drawn), claims.flowed)


def _imposed(plan: Plan) -> Iterator[str]:
    """The sections of imposed.css that the job calls for, and the design does not draw."""
    job, template = plan.job, plan.template
    yield from (d for d in _IMPOSED if job.wants(d) and d not in template.devices)
    if job.has_place("translation") and "translation" not in template.places:
        yield "translated"
    if plan.pinned:
        yield "in-order"
    if _stacks_accents(job.text):
        yield "accented"


@lru_cache(maxsize=4)
def _stacks_accents(text: str) -> bool:
    """Cached, since every page of a long document asks about its whole text."""
    return _STACKED_ACCENTS.search(text) is not None


def _clears_foot(plan: Plan) -> bool:
    return plan.job.wants("clear-foot") and "clear-foot" not in plan.template.devices


def _foot_px(plan: Plan) -> int:
    return round(_CLEAR_FOOT * plan.job.canvas.height)


@lru_cache(maxsize=256)
def _base_css(roles: frozenset[str], imposed: frozenset[str]) -> str:
    """The shared rules for the document's roles, in a layer that a design's own outrank."""
    css = "".join((_sheet("page", roles), _sheet("blocks", roles), _sheet("imposed", imposed)))
    return "@layer parts{\n" + _COMMENT.sub("", css).replace("\n\n", "\n") + "}"


@cache
def _paged_css(pages: str) -> str:
    """The rules that share out the room in every flow or deck, over a design's own."""
    return _COMMENT.sub("", _sheet(pages, frozenset())) if pages in ("flow", "deck") else ""


def _sheet(name: str, wanted: frozenset[str]) -> str:
    """A style sheet's opening rules, and those of its sections that are wanted."""
    source = files(__package__).joinpath("css", f"{name}.css").read_text("utf-8")
    common, *sections = _SECTION.split(source)
    pairs = zip(sections[::2], sections[1::2], strict=True)
    return common + "".join(css for names, css in pairs if wanted & set(names.split()))
