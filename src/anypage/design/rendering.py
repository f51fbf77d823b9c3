"""A template, a theme and one portion of content become a Page."""

import re
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

from anypage import dialect
from anypage.core.content import Block, plain
from anypage.core.document import Design, Page
from anypage.design.claims import Claims
from anypage.design.forms import SMALL, unit_of
from anypage.design.job import Job
from anypage.design.library import Template
from anypage.design.pictures import Pictures
from anypage.design.portions import Portion, Sizes
from anypage.design.slots import slots
from anypage.design.templating import part, write
from anypage.design.texts import Texts
from anypage.design.theme import Theme, variables
from anypage.dialect.font_stacks import FontPinner, own_families
from anypage.resources import fonts

_SPARSE = 500  # characters; with fewer, type may outgrow what a design was drawn for
_ROOM_TO_SHRINK = 1.16
_STYLE = re.compile(r"<style>(.*?)</style>", re.DOTALL)
_COMMENT = re.compile(r"/\*.*?\*/\s*", re.DOTALL)
_SECTION = re.compile(r"/\* == ([a-z ]+) == \*/")


class Plan(NamedTuple):
    """One way of setting a job."""

    job: Job
    template: Template
    design: Design
    theme: Theme

    @property
    def text_px(self) -> float:
        """The size of body text at a scale of 1."""
        drawn = self.template.text * unit_of(self.job.canvas)
        # Where the least size is the larger, artwork must still be able to give way.
        return max(drawn, _ROOM_TO_SHRINK * self.job.form.least_px(self.job.canvas))

    @property
    def least_scale(self) -> float:
        return self.job.form.least_px(self.job.canvas) / self.text_px

    @property
    def most_scale(self) -> float:
        largest_px = self.template.grow * self.template.text * unit_of(self.job.canvas)
        if self.template.pages in ("one", "flow") and len(self.job.text) < 2 * _SPARSE:
            sparseness = (_SPARSE / max(1, self.job.characters)) ** 0.35
            largest_px *= max(1.0, min(self.job.form.swells, sparseness))
        return max(1.0, largest_px / self.text_px)


class Rendered(NamedTuple):
    """A page, and the blocks that its template put in its flow."""

    page: Page
    flowed: tuple[Block, ...]


def render(plan: Plan, portion: Portion, sizes: Sizes = Sizes()) -> Rendered:  # noqa: B008
    """The page for one portion. Without solved `sizes`, it is a trial for the browser to solve."""
    job, canvas = plan.job, plan.job.canvas
    claims, pictures = Claims(job, portion), Pictures(job, plan.design, plan.theme, sizes)
    texts = Texts(
        job, plan.design, portion, sizes, claims, two_tone=".turn" in plan.template.source
    )
    written = write(plan.template, slots(job, plan.design, portion, claims, texts, pictures))
    roles = frozenset(block.role for block in job.content.blocks)
    # Fallback fonts follow the whole text, so that all the pages have one style sheet.
    css = "\n".join((_base_css(roles), variables(plan.theme), *_STYLE.findall(written)))
    classes = ["page on-paper", job.shape, plan.design.arrangement, "uncased" * plan.theme.uncased]
    classes += [
        "first" if portion.number == 1 else "later",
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
        body=Markup(_STYLE.sub("", written).strip()),
    )
    return Rendered(dialect.parse(html, canvas, assets=job.assets | pictures.drawn), claims.flowed)


@lru_cache(maxsize=256)
def _base_css(roles: frozenset[str]) -> str:
    """The shared rules for the document's roles, in a layer that a design's own outrank."""
    folder = files(__package__).joinpath("css")
    common, *sections = _SECTION.split(folder.joinpath("blocks.css").read_text("utf-8"))
    used = (
        css
        for names, css in zip(sections[::2], sections[1::2], strict=True)
        if roles & set(names.split())
    )
    css = "".join((folder.joinpath("page.css").read_text("utf-8"), common, *used))
    return "@layer parts{\n" + _COMMENT.sub("", css).replace("\n\n", "\n") + "}"
