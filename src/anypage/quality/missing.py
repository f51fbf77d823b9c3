"""Faults for what was removed from a page and would have shown."""

from collections.abc import Iterator

from anypage.core.fault import Fault
from anypage.core.layout import Layout, MissingKind
from anypage.resources.web_libraries import INSTALL_COMMAND

_FAULTS: dict[MissingKind, tuple[str, str]] = {
    "style": (
        "style-missing",
        "{} cannot be read; put the CSS in a <style> element, or in a file beside the page",
    ),
    "library": ("style-missing", f"{{}} is not installed; run `{INSTALL_COMMAND}`"),
    "script": (
        "script-not-run",
        "{} would have added to what shows, and scripts are not run; write its result as HTML",
    ),
    "embed": ("embed-missing", "{} cannot be shown; replace it with an <img> or inline SVG"),
    "picture": (
        "picture-missing",
        "{} cannot be shown; put it beside the page as PNG, JPEG, WebP or SVG",
    ),
}


def missing_faults(layout: Layout) -> Iterator[Fault]:
    """An error that names each thing that the page lacks."""
    for missing in dict.fromkeys(layout.missing):
        code, message = _FAULTS[missing.kind]
        node = missing.node
        element, box = layout.describe(node), layout.nodes[node].box
        yield Fault(code, message.format(missing.name), "error", node, element, 1, "", box)


def is_unstyled(layout: Layout) -> bool:
    """Whether a style sheet is missing, so that the layout is not the author's to repair."""
    return any(missing.kind in ("style", "library") for missing in layout.missing)
