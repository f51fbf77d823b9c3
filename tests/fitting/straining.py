"""Ways to break a sound page, shared by the tests and the benchmark."""

import re
from pathlib import Path

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.browser import measure, open_page
from anypage.core.canvas import Canvas
from anypage.fitting import fit
from anypage.quality import is_sound

#: Sound pages written in other ways than the paper's dialect.
HABITS = sorted((Path(__file__).parent / "habits").glob("*.html"))


def longer(page, times):
    """Each text of two words or more, at `times` its length."""

    def repeat(match):
        words = match[1].split()
        count = round(len(words) * times) if len(words) > 1 else len(words)
        return ">" + " ".join((words * int(times + 1))[:count]) + "<" if words else match[0]

    head, body = page.html.split("<body", 1)
    return replace(page, html=f"{head}<body{re.sub(r'>([^<>]+)<', repeat, body)}")


def bigger(page, times):
    """Each type size that is stated in px or pt, times `times`."""
    sizes = r"(font(?:-size)?:[^;}\"]*?)([\d.]+)(px|pt)"
    html = re.sub(sizes, lambda m: f"{m[1]}{float(m[2]) * times:.1f}{m[3]}", page.html)
    return replace(page, html=html)


def shorter(page, share):
    """The same page on a canvas of `share` of the height."""
    canvas = page.canvas
    return replace(page, canvas=Canvas(canvas.width, round(canvas.height * share), canvas.dpi))


def narrower(page, share):
    """The same page on a canvas of `share` of the width."""
    canvas = page.canvas
    return replace(page, canvas=Canvas(round(canvas.width * share), canvas.height, canvas.dpi))


def type_kept(before, after):
    """The mean share of its size that a character keeps."""
    sizes = {text.node: text.size for text in after.texts}
    kept = sum(len(t.text) * min(1, sizes[t.node] / t.size) for t in before.texts)
    return kept / sum(len(t.text) for t in before.texts)


def content(page):
    """A page's words and pictures."""
    body = LexborHTMLParser(page.html).body
    return body.text(), [(image.attrs["src"], image.attrs["alt"]) for image in body.css("img")]


def opened(path):
    """The page in a file."""
    return open_page(path.read_text("utf-8"))[0]


def repaired(page):
    """An unsound page fitted, which must make it sound and keep its content."""
    assert not is_sound(measure([page])[0])
    fitted = fit(page)
    assert is_sound(measure([fitted.page])[0]), fitted.faults
    assert content(fitted.page) == content(page)
    assert fitted.changes and not fitted.advice
    return fitted
