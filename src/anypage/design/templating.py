"""Running templates: the catalog's as they are, and a user's own in a sandbox."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from types import FrameType
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from anypage.core.errors import InputError
from anypage.core.files import cache_dir
from anypage.design.devices import without_cells
from anypage.design.library import LEAF, OWN, Template
from anypage.resources.icons import icon_shapes

_OWN_SECONDS = 5.0  # of CPU time, for a user's template to write one page
_LARGEST_PRODUCT = 1e15
_OPTIONS: dict[str, Any] = {
    "autoescape": True,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "undefined": jinja2.StrictUndefined,
}
_MATHS = {name: getattr(math, name) for name in ("sin", "cos", "pi", "sqrt")}


def part(name: str) -> jinja2.Template:
    """A template in parts/."""
    return _catalog().get_template(f"parts/{name}.html")


def write(template: Template, names: dict[str, Any]) -> str:
    """What a design writes, given these names and the shared macros."""
    macros = vars(part("parts").make_module(names))
    names = names | {name: macro for name, macro in macros.items() if not name.startswith("_")}
    if template.name == LEAF:
        return part(LEAF).render(names)
    if template.name != OWN:
        return _catalog().get_template(f"designs/{template.name}.html").render(names)
    try:
        with _limited(_OWN_SECONDS):
            return _own(template.source).render(names)
    except InputError:
        raise
    except Exception as error:  # a template can raise whatever an expression can
        where = f" on line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise InputError(f"The design fails{where}: {error}; see docs/templates.md.") from error


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiling takes longer than designing a page, so it is kept wherever that is possible."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            cache_dir("designs").mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)


class _Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's sandbox, which also refuses the operators that can fill memory in one step."""

    intercepted_binops = frozenset(("*", "**"))

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if operator == "**":
            return math.pow(left, right)
        numbers = isinstance(left, int | float) and isinstance(right, int | float)
        if not numbers or abs(left * right) > _LARGEST_PRODUCT:
            raise ValueError("only numbers of an ordinary size can be multiplied")
        return left * right


@cache
def _catalog() -> jinja2.Environment:
    loader = jinja2.PackageLoader(__package__, "")
    compiled = _Compiled(str(cache_dir("designs")))
    return _furnished(
        jinja2.Environment(loader=loader, bytecode_cache=compiled, auto_reload=False, **_OPTIONS)
    )


@lru_cache(maxsize=16)
def _own(source: str) -> jinja2.Template:
    return _furnished(_Sandbox(**_OPTIONS)).from_string(source)


def _furnished(environment: jinja2.Environment) -> jinja2.Environment:
    environment.globals.update(_MATHS, min=min, max=max, icon_shapes=_icon)
    environment.filters["without_cells"] = without_cells
    return environment


def _icon(name: str) -> Markup:
    try:
        return Markup(icon_shapes(name))
    except KeyError:
        raise InputError(f"There is no icon {name[:40]!r}; use a name from lucide.dev.") from None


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
