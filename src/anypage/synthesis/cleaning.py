"""Why a page is kept out of the dataset: the paper's four rules, then ours."""

from collections.abc import Iterator
from typing import Literal

from anypage.core.fault import errors
from anypage.core.layout import Layout
from anypage.quality import inspect
from anypage.quality.strict import dialect_faults

#: `paper` applies the paper's four rules alone.
Cleaning = Literal["all", "paper"]

#: Every reason for a rejection, in the order that the stages apply them, with its stage.
REASONS = {
    "metadata": ("metadata", "the document could not be read or annotated"),
    "no-page": ("code", "no whole page was written"),
    "body-size": ("clean", "the body is not the size asked for (the paper's rule 1)"),
    "image-tag": ("clean", "an `img` lacks its placeholder or its `alt` (rule 2)"),
    "zero-height": ("clean", "an element has no height (rule 3)"),
    "overflow": ("clean", "content reaches beyond the canvas (rule 4)"),
    "dialect": ("clean", "other tags, text outside a `p`, absolute positions or a CSS picture"),
    "unsound": ("clean", "any other error that `anypage check` reports"),
    "image": ("images", "the image source gave no picture"),
    "error": ("render", "the page made a stage or the browser fail"),
    "duplicate": ("deduplicate", "an earlier page has nearly the same words in the same places"),
    "crossing": ("deduplicate", "it shares a subject with rows of two different splits"),
}
_OURS = ("dialect", "unsound")
_REASON_OF_FAULT = {
    "dialect-body-size": "body-size",
    "dialect-alt": "image-tag",
    "dialect-src": "image-tag",
    "picture-missing": "image-tag",
    "page-too-tall": "overflow",
    "page-too-wide": "overflow",
    "text-off-canvas": "overflow",
}
# The paper asks for these but keeps pages without them, and they spoil none of the three tasks.
_TOLERATED = ("dialect-display", "dialect-flex")
_FITTABLE = {"body-size", "zero-height", "overflow", "unsound"}


def broken_rules(layout: Layout, cleaning: Cleaning = "all") -> dict[str, str]:
    """Each rule that a page breaks, with one instance. The Layout needs `STRICT_STYLES`."""
    found = dict(reversed(list(_breaches(layout))))
    applied = (reason for reason in REASONS if cleaning == "all" or reason not in _OURS)
    return {reason: found[reason] for reason in applied if reason in found}


def is_fittable(reasons: dict[str, str]) -> bool:
    """Whether changing lengths alone might answer all these reasons."""
    return bool(reasons) and _FITTABLE.issuperset(reasons)


def _breaches(layout: Layout) -> Iterator[tuple[str, str]]:
    for fault in errors([*dialect_faults(layout), *inspect(layout)]):
        if fault.code not in _TOLERATED:
            other = "dialect" if fault.code.startswith("dialect-") else "unsound"
            reason = _REASON_OF_FAULT.get(fault.code, other)
            yield reason, f"{fault.code}: {fault.element}: {fault.message}"
    canvas = layout.canvas
    if layout.scroll_width > canvas.width + 1 or layout.scroll_height > canvas.height + 1:
        yield "overflow", f"its screenshot would be {layout.scroll_width}x{layout.scroll_height}"
    for index, node in enumerate(layout.nodes):
        if not node.box.h:
            yield "zero-height", f"{layout.describe(index)} has no height"
