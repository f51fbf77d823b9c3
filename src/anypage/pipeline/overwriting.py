"""No output replaces an input that it cannot reproduce."""

import re
from collections.abc import Iterable, Sequence
from html import unescape
from itertools import zip_longest
from pathlib import Path

from anypage.core.errors import InputError
from anypage.core.files import read_text
from anypage.dialect.saved import strip_additions
from anypage.exporters.html import document_html
from anypage.pipeline.opening import Markup, open_markup

_EMBEDDED = re.compile(r";base64,[\w+/=]+")
_NOT_TEXT = re.compile(r"<style\b[^<]*|<[^<>]*>", re.IGNORECASE)
# What opening a page may take from it, most telling first, and what a user would call each.
_PARTS = {
    "its <{}> element": r"(?i)<(?!(?:html|head|body|meta)\b)([a-z][\w-]*)",
    "its {} attribute": r"(?i)<[^<>]*?\s(on[a-z]+|srcset)\s*=",
    "its {} rules": r"(?i)(@import|@media|@page)\b",
    "its link to {}": r"""(?i)(?:href\s*=\s*["']?|url\(\s*["']?(?=https?:|//))([^\s"'<>)]+)""",
}


def refuse_overwriting(
    outputs: Sequence[Path], inputs: Iterable[Path], originals: Sequence[Path | None] = ()
) -> None:
    """Raise InputError if an output is an input, under any name or through any link.

    An output may replace the page of which it is a new version, given at its index in `originals`,
    provided that opening that page took nothing from it.
    """
    read = {_identity(path) for path in inputs} - {None}
    for output, original in zip_longest(outputs, originals):
        if (identity := _identity(output)) not in read:
            continue
        if original is None or _identity(original) != identity:
            raise InputError(f"{output} is an input, and would be lost; choose another name.")
        if lost := _lost_from(original):
            raise InputError(f"Replacing {output} would lose {lost}; choose another name.")


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _lost_from(path: Path) -> str:
    """The first thing that a page would lose by being opened and saved, if any."""
    html = read_text(path)
    report = open_markup(Markup(html, path.parent))
    again = document_html(report.document, report.layouts)
    before, after = (_EMBEDDED.sub("", strip_additions(text)) for text in (html, again))
    for name, pattern in _PARTS.items():
        had, has = (set(re.findall(pattern, unescape(text).lower())) for text in (before, after))
        if gone := had - has:
            return name.format(min(gone)[:60])
    had, has = (set(re.findall(r"\w+", unescape(_NOT_TEXT.sub(" ", t)))) for t in (before, after))
    return f'words such as "{min(had - has)[:60]}"' if had - has else ""
