"""A Text as inline markup. Its characters never change; spans only guide case and line breaks."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from markupsafe import Markup, escape

from anypage.core.content import Run, Text, plain
from anypage.core.unbroken import SPAN, UNBROKEN

#: Which words typed in lower case are shown with a capital.
Capitals = Literal["none", "first", "all"]

_LONG_WORD = 34  # characters; a longer run may break anywhere, or it would shrink the whole page
_SHORTEST_WORD = 2
_LONGEST_TIE = 16, 22  # characters, in a short and a long title; more would make it much smaller
_SHORT_OPENER = 4  # characters; "END / OF SEASON" is worse than "END OF / SEASON"
_LONGEST_PHRASE = 30
_SHORT_TEXT = 90  # characters; the breaks of a longer text are those of prose, and pass unnoticed
_LONG_TITLE = 130
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_NAME = r"[A-ZÀ-ÞĀ-ŽА-Я][^\W\d]+"
_HAN = "\u3400-\u9fff"
_STOPS = "，。、；：！？）」』”"  # no line of Chinese may start with one
_AFTER_SMALL = "|".join(rf"(?<=\b[a-z]{{{letters}}} )" for letters in range(2, 11))
_COMPOUND = r"(?<![\w-])(?=[\w-]{3,13}(?![\w-]))\w+(?:-\w+)+"
_GUIDES = (
    r"(?P<field>\{\{[^{}]+\}\})"
    r"|(?P<placeholder>\[[^\[\]\n]{2,80}\])"
    rf"|(?P<address>[!-,.-~]{{{_LONG_WORD},}}|[!-~]*(?:\w@\w|://|www\.|\w\w\.[a-z]{{2,}}\b)[!-~]*|[@#]\w+)"
    rf"|(?P<day>(?<![\w.,:])(?:\d\d?[-–])?\d\d?(?:st|nd|rd|th)? {_MONTH}"
    rf"|\b{_MONTH} \d\d?(?:[-–]\d\d?)?\b(?![.:]\d| ?[ap]m))"
    r"|(?P<unit>(?<![\w.,])\d[\d.,]* ?(?:[kMGm]?Wh?|mAh|[kMG]?Hz|[mck]?[mg]|m[lL]|kcal|°[CF])\b"
    r"(?<!\dh)|\b\d+0s\b)"
    rf"|(?P<span>(?!\d\d? [-–aà] \d){SPAN.pattern}(?! {_MONTH}))"
    rf"|(?P<whole>(?:\b(?:at|from|by|um|ab|à) )?(?:{UNBROKEN.pattern})(?: [-–—](?= ))?"
    r"|(?:\b\w{1,16})? [-–—](?= )|(?:\b\w{1,14}) [:;!?»]|« \w{1,14})"
    # A line breaks around a short bracket, a date before its time or a street with its number,
    # sooner than inside one.
    r"|(?P<aside>\([^()\n]{1,26}\)|^[^\W\d][\w ,]{5,26} \d{4},?(?= (?:at )?\d)"
    rf"|(?<![\w.,:/-])\d{{1,5}}[a-z]?(?:,? [a-z]{{3,9}}(?: [a-z]{{2,3}}){{0,2}}(?= {_NAME},))?"
    rf"(?: {_NAME}){{1,3}}(?:,|\.?$))"
    rf"|(?P<stop>[{_HAN}][{_STOPS}]+)"
)
_GUIDED = re.compile(_GUIDES)
# In a short text, a compound stays whole, and a number stays with the word that it belongs to.
_GUIDED_CLOSELY = re.compile(
    rf"{_GUIDES}|(?P<tied>{_COMPOUND}"
    rf"|\b{_NAME}(?<!\w{{13}}) (?:\d{{1,3}}[A-Za-z]?|[A-Z]\d?)(?=[,.)]?$|[,:] )"
    rf"|(?<![\w.,:$€£])\d\d?(?:\.|er|º)? (?:de )?(?![{_HAN}])[^\W\d]{{3,10}}\b(?![-.@]\w| {_NAME})"
    r"|\b(?:Dr|Mr|Mrs|Ms|Prof|St|Sr|Sra|Mme|Rev|Fr|No|Nr)\.? \w{1,12}\b(?![-.@]\w)"
    rf"|(?<![{_HAN}\u3040-\u30ff])[{_HAN}]{{2,6}}(?![{_HAN}\u3040-\u30ff])[{_STOPS}]*)"
    # Two words with capitals after one without are a name: "walk to Mill Lane".
    rf"|(?P<name>(?={_NAME})(?:{_AFTER_SMALL}|(?<=[{_HAN}] ))"
    rf"{_NAME}(?: &)? {_NAME}(?![\w'’-]| {_NAME}| \d|[.@]\w)[,.!?:;]?)"
)
_INSIDE_ASIDE = re.compile(rf"(?P<whole>{UNBROKEN.pattern}(?: [-–](?= ))?|{_COMPOUND})")
_CLASSES: dict[str | None, str] = {
    "day": "is-whole", "tied": "is-whole", "stop": "is-whole",
    "span": "is-aside", "name": "is-aside",
}  # fmt: skip
_ARTICLES = frozenset("a an the el la le les los las il lo un una une der die das het een".split())
# Words that stay small inside a name, and that lean on the word after them.
_PARTICLES = _ARTICLES | frozenset(
    "and at by for from in of on or the to with de del des di du da do dos e en et y à au aux al "
    "con para por per van von den und für im am zum zur mit och og i w z na в и на с &".split()
)
# Where one part of a title ends. A short word with a full stop is "Dr." or "St.".
_SEAM = re.compile(r"(?:[:!?]|[^\W\d]{5}\.| [-–—|·•]) +(?=\S)|[：！？](?=\S)|\n")
# A bare number goes with its neighbour: "May 1, 2027", "42, rue Haute".
_PHRASE_END = re.compile(
    r"(?:(?<=[^\d][,;])|(?<=\D\d\d[,;])|(?<= \d[,;])|(?<= [·•|/])) (?!\d+(?:,|$))"
)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
# How each script is set, by the first of these that a text has.
_SCRIPTS = (
    (re.compile("[\u3040-\u30ff]"), 'class="is-japanese" lang="ja"'),
    (re.compile("[\uac00-\ud7af]"), 'class="is-korean"'),
    (re.compile(f"[{_HAN}]"), 'class="is-chinese"'),
    (re.compile("^[^A-Za-z]*[\u0600-\u0eff]"), 'class="is-tall"'),
)
_TAGS = (("bold", "strong"), ("italic", "em"), ("strike", "s"), ("code", "code"))


@lru_cache(maxsize=4096)
def inline(text: Text) -> Markup:
    """Escaped markup for a text, with its emphasis, links and line breaks."""
    is_short = max(map(len, plain(text).split("\n"))) <= _SHORT_TEXT
    guides = _GUIDED_CLOSELY if is_short else _GUIDED
    if isinstance(text, str):
        return _wrapped(_phrased(text) if _are_details(text) else _guided(text, guides), text)
    return _wrapped("".join(_run(run, guides) for run in text), plain(text))


def spaced(text: Text) -> Markup:
    """A paragraph whose typed lines stand apart if they may wrap, so that each is seen to start."""
    lines = text.split("\n") if isinstance(text, str) else []
    if len(lines) < 2 or max(map(len, lines)) <= _LONGEST_PHRASE:
        return inline(text)
    apart = (f'<span class="is-line">{inline(line)}</span>' for line in lines)
    return Markup(f"<span>{'<br>'.join(apart)}</span>")


@lru_cache(maxsize=1024)
def headline(text: Text, *, two_tone: bool = False) -> Markup:
    """A title or heading, which breaks at a colon, dash or stop first, and never after "of".

    With `two_tone`, what follows that seam is marked for a second colour or weight.
    """
    if not isinstance(text, str) or len(text) > _LONG_TITLE or re.search(r"[\[{]", text):
        return inline(text)
    seams = [seam.end() for seam in _SEAM.finditer(text)]
    # Boxes in a line follow the page's direction, which may not be that of their words.
    if not seams and _are_details(text):
        return inline(text)
    if not seams or _RIGHT_TO_LEFT.search(text):
        return _wrapped(_tied(text), text)
    cut = min(seams, key=lambda end: (text[end - 1] != "\n", abs(end - len(text) / 2)))
    first = text[:cut].rstrip()
    between = text[len(first) : cut].replace("\n", "<br>")
    css = "is-part turn" if two_tone else "is-part"
    opening = f'<span class="is-part">{_tied(first)}</span>'
    return _wrapped(f'{opening}{between}<span class="{css}">{_tied(text[cut:])}</span>', text)


def case_class(text: Text, capitals: Capitals) -> str:
    """The class that shows capitals where a text was typed without them, if it needs one."""
    words = plain(text).split()
    if capitals == "none" or not words or not (words[0][0].islower() and words[0].islower()):
        return ""
    guide = _GUIDED.match(words[0])
    if guide or _is_abbreviation(words[0]) or len(plain(text)) < _SHORTEST_WORD:
        return ""  # an address, or a unit
    is_name = capitals == "all" and plain(text).islower() and _PARTICLES.isdisjoint(words[1:])
    return "capitals" if is_name and not any(map(_is_abbreviation, words)) else "capital"


def continues(text: Text) -> bool:
    """Whether a text opens as the rest of a sentence does: "for reading", "with Ann Lee"."""
    return plain(text).partition(" ")[0] in _PARTICLES - _ARTICLES


def _is_abbreviation(word: str) -> bool:
    """Whether one capital would make it look misspelt, as it would "hst" or "c/o"."""
    is_spelt_out = re.fullmatch(r"[b-df-hj-np-tv-xz]{2,5}\W?|\w[/.]\w\b.*", word)
    return bool(is_spelt_out) and word.rstrip(".") not in ("dr", "mr", "mrs", "ms", "st")


def _wrapped(markup: str, words: str) -> Markup:
    script = next((f" {marks}" for letters, marks in _SCRIPTS if letters.search(words)), "")
    # In an element that a design has made a flex row, each part would otherwise be a column.
    return Markup(f"<span{script}>{markup}</span>" if script or "<" in markup else markup)


def _are_details(text: str) -> bool:
    """Whether it is a few particulars and no sentence: "Sat 12 June, 6-9pm, Old Hall"."""
    phrases = _PHRASE_END.split(text)
    is_plain = not re.search(r"[\[{(\n]|\w{4}[.!?]$", text) and not _RIGHT_TO_LEFT.search(text)
    is_short = len(text) <= _SHORT_TEXT and max(map(len, phrases)) <= _LONGEST_PHRASE
    return len(phrases) > 1 and is_short and is_plain and any(map(str.isdigit, text))


def _phrased(text: str) -> str:
    """Markup that breaks between its phrases sooner than inside one."""
    phrases = (_guided(phrase, _GUIDED_CLOSELY) for phrase in _PHRASE_END.split(text))
    return " ".join(f'<span class="is-part">{phrase}</span>' for phrase in phrases)


def _tied(text: str) -> str:
    """Markup in which each small word stays on the line of the word that follows it."""
    found = list(_GUIDED_CLOSELY.finditer(text))
    guided = [match.span() for match in found]
    names = {match.start() for match in found if match.lastgroup == "name"}
    words = list(re.finditer(r"\S+", text))
    most = min(max(_LONGEST_TIE[0], len(text) // 2), _LONGEST_TIE[1])
    ties: list[tuple[int, int]] = []
    for word, following in reversed(list(pairwise(words))):
        # A capital marks a word that counts, as in "Drop In Clinic" or "Plan A Meeting".
        is_small = word[0] in _PARTICLES or (
            word[0].lower() in _PARTICLES and (word is words[0] or text.isupper())
        )
        strands = 0 < word.start() <= _SHORT_OPENER and words[0][0].lower() not in _PARTICLES
        if not is_small or strands or any(start <= word.start() < end for start, end in guided):
            continue
        end = max([following.end()] + [b for a, b in guided + ties if a <= following.start() < b])
        tie = text[word.start() : end]
        fits = len(tie) <= (_LONGEST_TIE[0] - 1 if following.start() in names else most)
        if fits and "\n" not in tie and not any(a < end < b for a, b in guided):
            ties = [(word.start(), end), *(own for own in ties if own[0] >= end)]
    parts, done = [], 0
    for start, end in ties:
        tied = _guided(text[start:end], _GUIDED)
        parts += [
            _guided(text[done:start], _GUIDED_CLOSELY),
            f'<span class="is-whole">{tied}</span>',
        ]
        done = end
    return "".join([*parts, _guided(text[done:], _GUIDED_CLOSELY)])


def _run(run: Run, guides: re.Pattern[str]) -> str:
    markup = _guided(run.text, guides)
    for style, tag in _TAGS:
        if getattr(run, style):
            markup = f"<{tag}>{markup}</{tag}>"
    return f'<a href="{escape(run.link)}">{markup}</a>' if run.link else markup


def _guided(text: str, guides: re.Pattern[str]) -> str:
    parts, done = [], 0
    for match in guides.finditer(text):
        if match.lastgroup != "field":
            css = _CLASSES.get(match.lastgroup, f"is-{match.lastgroup}")
            words = Markup(_guided(match[0], _INSIDE_ASIDE)) if css == "is-aside" else match[0]
            if match.lastgroup == "address" and len(match[0]) >= _LONG_WORD:
                css += " long"
            parts += [escape(text[done : match.start()])]
            parts += [Markup('<span class="{}">{}</span>').format(css, words)]
            done = match.end()
    return "".join([*parts, escape(text[done:])]).replace("\n", "<br>")
