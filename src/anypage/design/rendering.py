"""A template, a theme and one sheet of content become a Page."""

import math
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.resources import files
from types import FrameType
from typing import Any, NamedTuple

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment, SandboxedEnvironment
from markupsafe import Markup

from anypage import dialect
from anypage.art.subjects import subject_svg
from anypage.core.content import Block, plain
from anypage.core.document import Design, Page
from anypage.core.errors import InputError
from anypage.design.devices import without_cells
from anypage.design.forms import SMALL, unit_of
from anypage.design.job import Job
from anypage.design.library import OWN, Template
from anypage.design.slots import Sheet, Sizes, Slots
from anypage.design.theme import Theme, variables
from anypage.dialect.font_stacks import FontPinner, own_families
from anypage.resources import fonts
from anypage.resources.icons import icon_shapes

_STYLE = re.compile(r"<style>(.*?)</style>", re.DOTALL)
_COMMENT = re.compile(r"/\*.*?\*/\s*", re.DOTALL)
_SECTION = re.compile(r"/\* == ([a-z ]+) == \*/")
_OWN_SECONDS = 5.0  # of CPU time, for a user's template to write one page
_OPTIONS: dict[str, Any] = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
_MATHS = {
    "sin": math.sin,
    "cos": math.cos,
    "pi": math.pi,
    "sqrt": math.sqrt,
    "min": min,
    "max": max,
}


class Plan(NamedTuple):
    """One way of setting a job."""

    job: Job
    template: Template
    design: Design
    theme: Theme

    @property
    def text_px(self) -> float:
        """The size of body text at a scale of 1."""
        return self.template.text * unit_of(self.job.canvas)

    @property
    def least_scale(self) -> float:
        return self.job.form.least_px(self.job.canvas) / self.text_px

    @property
    def most_scale(self) -> float:
        return max(self.template.grow, 1.15 * self.least_scale)


class Rendered(NamedTuple):
    """A page, and the blocks that its template put in its flow."""

    page: Page
    flowed: tuple[Block, ...]


def render(plan: Plan, sheet: Sheet, sizes: Sizes = Sizes()) -> Rendered:  # noqa: B008
    """The page for one sheet. Without solved `sizes`, it is a trial for the browser to solve."""
    job, canvas = plan.job, plan.job.canvas
    slots = Slots(job, plan.design, plan.theme, sheet, sizes)
    names = slots.names()
    parts = _part("parts").make_module(names)
    names |= {name: macro for name, macro in vars(parts).items() if not name.startswith("_")}
    written = _written(plan.template, names)
    roles = frozenset(block.role for block in job.content.blocks)
    # Fallback fonts follow the whole text, so that all the pages have one style sheet.
    css = "\n".join((_base_css(roles), variables(plan.theme), *_STYLE.findall(written)))
    classes = ["page on-paper", job.shape, plan.design.arrangement, "uncased" * plan.theme.uncased]
    classes += ["first" if sheet.number == 1 else "later", sheet.slide and f"slide-{sheet.slide}"]
    html = _part("page").render(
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
    return Rendered(dialect.parse(html, canvas, assets=job.assets | slots.drawn), slots.flowed)


def _written(template: Template, names: dict[str, Any]) -> str:
    if template.name != OWN:
        return _compiled(template.source, own=False).render(names)
    try:
        with _limited(_OWN_SECONDS):
            return _compiled(template.source, own=True).render(names)
    except InputError:
        raise
    except Exception as error:  # a template can raise whatever an expression can
        where = f" on line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise InputError(f"The design fails{where}: {error}; see docs/templates.md.") from error


@contextmanager
def _limited(seconds: float) -> Iterator[None]:
    """Stop this thread's work after `seconds`: Jinja's sandbox does not bound nested loops."""
    deadline, before = time.thread_time() + seconds, sys.gettrace()

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if time.thread_time() > deadline:
            raise TimeoutError(f"it ran for more than {seconds:g} s")
        return trace if frame.f_code.co_filename == "<template>" else None

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


class _Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's sandbox, which also refuses the operators that can fill memory in one step."""

    intercepted_binops = frozenset(("*", "**"))

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if operator == "**":
            return math.pow(left, right)
        sizes = (
            len(side) if isinstance(side, str | list | tuple) else abs(side)
            for side in (left, right)
        )
        if math.prod(sizes) > 1e15 or (
            not isinstance(left, int | float) or not isinstance(right, int | float)
        ):
            raise ValueError("only numbers of an ordinary size can be multiplied")
        return SandboxedEnvironment.call_binop(self, context, operator, left, right)


@cache
def _environment(*, own: bool) -> jinja2.Environment:
    kind = _Sandbox if own else jinja2.Environment
    environment = kind(undefined=jinja2.StrictUndefined, **_OPTIONS)
    environment.globals.update(_MATHS, subject_svg=subject_svg, icon_shapes=_icon)
    environment.filters["without_cells"] = without_cells
    return environment


@lru_cache(maxsize=256)
def _compiled(source: str, *, own: bool) -> jinja2.Template:
    return _environment(own=own).from_string(source)


@cache
def _part(name: str) -> jinja2.Template:
    return _compiled(
        files(__package__).joinpath("parts", f"{name}.html").read_text("utf-8"), own=False
    )


def _icon(name: str) -> Markup:
    try:
        return Markup(icon_shapes(name))
    except KeyError:
        raise InputError(f"There is no icon {name[:40]!r}; use a name from lucide.dev.") from None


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
