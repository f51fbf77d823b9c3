"""A Text as inline markup. Its characters never change; spans only guide case and line breaks."""

import re
from functools import lru_cache
from typing import Literal

from markupsafe import Markup, escape

from anypage.core.content import Run, Text, plain

#: Which words typed in lower case are shown with a capital.
Capitals = Literal["none", "first", "all"]

_LONG_WORD = 34  # characters; a longer run may break anywhere, or it would shrink the whole page
_SHORTEST_WORD = 2
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_GUIDED = re.compile(
    r"(?P<field>\{\{[^{}]+\}\})"
    r"|(?P<placeholder>\[[^\[\]\n]{2,80}\])"
    rf"|(?P<address>[!-,.-~]{{{_LONG_WORD},}}|[!-~]*(?:\w@\w|://|www\.|\w\w\.[a-z]{{2,}}\b)[!-~]*|[@#]\w+)"
    r"|(?P<whole>(?<![\w.,:])(?:(?:at|from|by|um|ab) )?(?:\d[\d.:]*(?:[ap]m)?[-–])?\d[\d.,:]*"
    r" ?(?:[ap]\.?m\b\.?|[AP]M\b|[%€£$]|Uhr\b)"
    r"|\(?\+?\b\d{2,5}\)?(?:[ -]\d{2,6}){2,3}\b|\b0\d{3,4} \d{5,7}\b"
    r"|(?:\b\w{1,16})? [-–—](?= ))"
    rf"|(?P<day>(?<![\w.,:])\d\d?(?:st|nd|rd|th)? {_MONTH}|\b{_MONTH} \d\d?\b(?![.:]\d| ?[ap]m))"
    r"|(?P<unit>(?<![\w.,])\d[\d.,]* ?(?:[kMGm]?Wh?|mAh|[kMG]?Hz|[mck]?[mg]|m[lL]|kcal|°[CF])\b"
    r"|\b\d+0s\b)"
    # A line breaks around a short bracket, a date before its time or a street with its number,
    # sooner than inside one.
    r"|(?P<aside>\([^()\n]{1,18}\)|^[^\W\d][\w ,]{5,26} \d{4},?(?= (?:at )?\d)"
    r"|(?:^|(?<=, ))\d{1,5}[a-z]?(?: [A-Z][a-z]+){2,3}(?:,|$))"
)
# Words that stay small inside a name, in the languages that capitalise names word by word.
_PARTICLES = frozenset(
    "a an and at by for from in of on or the to with de del des di du da do e el en et la le les y "
    "van von der den und".split()
)
_STOP = re.compile(r"[-–—]|.*[:!?,]|.{4,}\.")  # a shorter word with a full stop is "Dr." or "St."
_TAGS = (("bold", "strong"), ("italic", "em"), ("strike", "s"), ("code", "code"))


@lru_cache(maxsize=4096)
def inline(text: Text) -> Markup:
    """Escaped markup for a text, with its emphasis, links and line breaks."""
    markup = _guided(text) if isinstance(text, str) else "".join(map(_run, text))
    # In an element that a design has made a flex row, each part would otherwise be a column.
    return Markup(f"<span>{markup}</span>" if "<" in markup else markup)


def turned(title: Text) -> Markup:
    """A title with its last words marked, for a design to set in a second colour or weight."""
    if not isinstance(title, str) or re.search(r"[\[{]", title):
        return inline(title)
    # They start after a stop if there is one, or else after a common word: never inside a name.
    gaps = [(gap[1], gap[2], gap.end()) for gap in re.finditer(r"(\S+)(\s+)(?![-–—\s])", title)]
    ends = [end for word, space, end in gaps if "\n" in space or _STOP.fullmatch(word)]
    if not ends and any(word.islower() and word not in _PARTICLES for word in title.split()):
        ends = [end for word, _, end in gaps if word.islower()]
    if not ends:
        return inline(title)
    cut = min(ends, key=lambda end: abs(end - 0.62 * len(title)))
    return Markup(
        f'<span>{_guided(title[:cut])}<span class="turn">{_guided(title[cut:])}</span></span>'
    )


def case_class(text: Text, capitals: Capitals) -> str:
    """The class that shows capitals where a text was typed without them, if it needs one."""
    words = plain(text).split()
    if capitals == "none" or not words or not (words[0][0].islower() and words[0].islower()):
        return ""
    if _GUIDED.match(words[0]) or (len(words) == 1 and len(words[0]) < _SHORTEST_WORD):
        return ""  # an address, or a unit
    is_name = capitals == "all" and plain(text).islower() and _PARTICLES.isdisjoint(words[1:])
    return "capitals" if is_name else "capital"


def _run(run: Run) -> str:
    markup = _guided(run.text)
    for style, tag in _TAGS:
        if getattr(run, style):
            markup = f"<{tag}>{markup}</{tag}>"
    return f'<a href="{escape(run.link)}">{markup}</a>' if run.link else markup


def _guided(text: str) -> str:
    parts, done = [], 0
    for match in _GUIDED.finditer(text):
        if match.lastgroup != "field":
            css = "is-whole" if match.lastgroup == "day" else f"is-{match.lastgroup}"
            if match.lastgroup == "address" and len(match[0]) >= _LONG_WORD:
                css += " long"
            parts += [escape(text[done : match.start()])]
            parts += [Markup('<span class="{}">{}</span>').format(css, match[0])]
            done = match.end()
    return "".join([*parts, escape(text[done:])]).replace("\n", "<br>")
