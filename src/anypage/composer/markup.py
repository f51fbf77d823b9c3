"""The strict dialect's three elements, written one to a line."""

from functools import lru_cache
from html import escape


def div(classes: str, *children: str, style: str = "", block: str = "") -> str:
    """A container, or nothing if it would be empty. `block` names the role of a block's root."""
    inside = "\n".join(filter(None, children))
    if not inside:
        return ""
    mark = f' data-block="{block}"' if block else ""
    return f'<div class="{_tidy(classes)}"{mark}{_style(style)}>\n{inside}\n</div>'


def shape(classes: str, style: str = "") -> str:
    """An empty element that only paints or takes up room."""
    return f'<div class="{_tidy(classes)}"{_style(style)}></div>'


def p(classes: str, text: str, attributes: str = "") -> str:
    """A paragraph that holds `text` as text."""
    return f'<p class="{_tidy(classes)}"{attributes}>{escaped(text)}</p>'


def img(classes: str, src: str, alt: str, style: str = "", *, art: bool = False) -> str:
    """A picture. `art` marks one that the composer drew, which an editor may recolour or drop."""
    source = f'src="{escaped(src)}" alt="{escaped(alt)}"'
    return f'<img class="{_tidy(classes)}" {source}{_style(style)}{" data-art" * art}>'


def escaped(text: str) -> str:
    """`text` as it may stand on one line of markup, in an element or an attribute."""
    return escape(text).replace("\n", "&#10;")


def indented(markup: str) -> str:
    """Markup from this module, with each line indented by its depth."""
    lines, depth = [], 0
    for line in markup.split("\n"):
        depth -= line == "</div>"
        lines.append("  " * depth + line)
        depth += line.startswith("<div") and not line.endswith("</div>")
    return "\n".join(lines)


def px(length: float) -> str:
    """A length in whole pixels; what is more than nothing stays at least one."""
    return f"{round(length) or int(length > 0)}px"


def wide(width: float) -> str:
    """A declaration of width."""
    return f"width:{px(width)}"


def tall(height: float) -> str:
    """A declaration of least height."""
    return f"min-height:{px(height)}"


def sized(width: float, height: float) -> str:
    """Declarations of width and height."""
    return f"{wide(width)};height:{px(height)}"


@lru_cache(maxsize=2048)
def _tidy(classes: str) -> str:
    return " ".join(dict.fromkeys(classes.split()))


def _style(style: str) -> str:
    return f' style="{style}"' if style else ""
