"""Whether a model's page says what the user gave it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import unescape

from msgspec.structs import replace

from anypage.core.addresses import parts_of, strings_of
from anypage.core.content import Content, Item, plain
from anypage.core.fault import Fault, Severity
from anypage.core.layout import Layout
from anypage.dialect.placeholders import placeholder_size
from anypage.quality.placement import placement

_ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]+@|@(?=\w))?[\w-]+(?:\.[a-z][\w-]+)+|(?<!\w)@\w+")
_NUMBER = re.compile(r"\d+")
_YEAR = re.compile(r"(?:19|20)\d\d")
_THOUSANDS = re.compile(r"(?<=\d)[,.' ](?=\d{3}(?!\d))")
_WORD = re.compile(r"[\u0e00-\u0eff\u2e80-\u9fff]|[^\W_\u0e00-\u0eff\u2e80-\u9fff]+")
_QUOTED = re.compile(r'"([^"\n]+)"|“([^“”\n]+)”|„([^„“\n]+)“|«([^«»\n]+)»|「([^「」\n]+)」')
# What chat templates put round a call to a tool, and their control tokens.
_TOOL_MARKUP = re.compile(
    r"</?(?:\w+:)?(?:tool_(?:call|use|response)s?|function(?:_calls?)?|invoke|parameter)(?=[\s>=])"
    r"|<[|\uff5c][^\s<>]{2,40}[|\uff5c]>|\[TOOL_CALLS\]"
)
_EXACT_KINDS = ("date", "time", "price", "phone", "email", "link", "handle", "code", "total")
# The rest are ours. Rewording a brief keeps most of its longer words, though not their endings.
_STEM, _SHORT_WORD = 5, 3
_KEPT_SHARE = 0.5
_FEWEST_WORDS = 8  # of a whole brief; with fewer, it only names a subject
_FEWEST_IN_TEXT = 3
_QUOTATION_WORDS = 4  # a shorter one may be the name of a style
_MOST_NAMED = 8


def facts_in(text: str) -> set[str]:
    """The numbers, e-mail and web addresses and handles in a text, however they are dressed."""
    plain = _plain(text).replace("www.", "")
    numbers = _NUMBER.findall(_THOUSANDS.sub("", _ADDRESS.sub(" ", plain)))
    return {*_ADDRESS.findall(plain), *(number.lstrip("0") for number in numbers)} - {""}


def words_of(text: str) -> set[str]:
    """A text's words in lower case; in scripts without spaces, its characters."""
    return set(_WORD.findall(_plain(text)))


def page_text(layout: Layout) -> str:
    """All that a page says, a paragraph to a line."""
    paragraphs: dict[int, list[str]] = {}
    for text in layout.texts:
        paragraphs.setdefault(text.block, []).append(text.text)
    return "\n".join(" ".join(parts) for parts in paragraphs.values())


def element_faults(texts: Sequence[str], pictures: Sequence[str], layout: Layout) -> list[Fault]:
    """For `compose`: elements that are absent, reworded or repeated, and any that were added."""
    faults = [*_placement_faults(layout, texts, pictures)]
    given = words_of(" ".join(texts))
    added = [
        f'the text "{text.text}"'
        for text in layout.texts
        if words_of(text.text) and not words_of(text.text) & given
    ]
    added += [f'the picture "{p.alt}"' for p in layout.pictures if placeholder_size(p.src)]
    message = "{} is not one of the given elements"
    return faults + [_fault("element-added", message.format(name), "warning") for name in added]


def wording_faults(texts: Sequence[str], pictures: Sequence[str], layout: Layout) -> list[Fault]:
    """For a finished text: any part of it that the page changes or leaves out."""
    return [f for f in _placement_faults(layout, texts, pictures) if f.code == "element-missing"]


def printed_texts(content: Content) -> list[str]:
    """Each line that the content prints, without placeholders and the captions of QR codes."""
    shown = replace(content, blocks=tuple(b for b in content.blocks if b.role != "qr"))
    lines = (line.strip() for text in strings_of(shown) for line in text.split("\n"))
    return [line for line in lines if line[:1] + line[-1:] not in ("", "[]")]


def brief_faults(brief: str, content: Content, printed: str) -> list[Fault]:
    """For a brief, which a model may reword: the quotations, facts and matter that it lost.

    `content` is the reader's own reading of the brief, and `printed` is all that the pages say.
    """
    texts = printed_texts(content)
    items = (part for part in parts_of(content) if isinstance(part, Item))
    exact = {plain(item.value) for item in items if item.kind in _EXACT_KINDS}
    return [
        *_quotation_faults(brief, texts, printed),
        *_fact_faults(texts, exact, printed),
        *_matter_faults(texts, brief, printed),
    ]


def copy_faults(source: str, layout: Layout) -> list[Fault]:
    """For `derender`: a page that lacks most of the words that were read in its `source`."""
    wanted = _stems(source)
    missing = wanted - _stems(page_text(layout))
    if len(wanted) < _FEWEST_IN_TEXT or len(missing) <= (1 - _KEPT_SHARE) * len(wanted):
        return []
    examples = ", ".join([w for w in _WORD.findall(source) if _stems(w) & missing][:_MOST_NAMED])
    message = f"the page lacks most of the screenshot's words ({examples}); copy its text exactly"
    return [Fault("unlike-source", message, amount=len(missing), unit="words")]


def leak_faults(html: str, asked: str) -> list[Fault]:
    """Markup of a call to a tool inside a page, unless the request itself holds it."""
    asked = unescape(asked).replace("\\u003c", "<")
    found = [markup for markup in _TOOL_MARKUP.findall(unescape(html)) if markup not in asked]
    message = "the page holds the markup of a tool call ({}); send the page alone, and call no tool"
    return [_fault("tool-markup", message.format(markup.strip("</"))) for markup in found[:1]]


def _quotation_faults(brief: str, texts: Sequence[str], printed: str) -> Iterator[Fault]:
    kept, shown = _letters(" ".join(texts)), _letters(printed)
    for quotation in dict.fromkeys("".join(groups) for groups in _QUOTED.findall(brief)):
        letters = _letters(quotation)
        is_copy = letters in kept or len(_WORD.findall(quotation)) >= _QUOTATION_WORDS
        if is_copy and letters not in shown:
            yield _fault(
                "element-missing", f'"{quotation}" is missing or was changed; it must be exact'
            )


def _fact_faults(texts: Sequence[str], exact: set[str], printed: str) -> Iterator[Fault]:
    # A price may be set in pieces, and a list of numbers may read as one with thousands.
    readings = printed, printed.replace(" ", ""), printed.replace(" ", "\n")
    shown = {fact for reading in readings for fact in facts_in(reading)}
    shown |= {fact[2:].lstrip("0") for fact in shown if _YEAR.fullmatch(fact)}  # as in 2018-22
    for text in texts:
        if facts_in(text) - shown:
            severity: Severity = "error" if text in exact else "warning"
            yield _fault("fact-missing", f'"{text}" is not on the page', severity)


def _matter_faults(texts: Sequence[str], brief: str, printed: str) -> Iterator[Fault]:
    """Texts of which little remains. Together they are an error if little of the whole does."""
    given, shown = _stems(brief), _stems(printed)
    stems = {text: _stems(text) & given for text in texts}  # the reader adds labels of its own
    every = set[str]().union(*stems.values())
    is_gutted = len(every) >= _FEWEST_WORDS and len(every & shown) < _KEPT_SHARE * len(every)
    for text, own in stems.items():
        is_long = len(own) >= _FEWEST_IN_TEXT
        if (is_long or is_gutted) and len(own & shown) < _KEPT_SHARE * len(own):
            severity: Severity = "error" if is_gutted else "warning"
            yield _fault("content-missing", f'the page does not say "{text}"', severity)


def _stems(text: str) -> set[str]:
    words = words_of(text)
    return {word[:_STEM] for word in words if len(word) > _SHORT_WORD or word >= "\u0e00"}


def _letters(text: str) -> str:
    return "".join(_WORD.findall(_plain(text)))


def _placement_faults(
    layout: Layout, texts: Iterable[str], pictures: Iterable[str]
) -> Iterator[Fault]:
    placed = placement(layout, texts, pictures)
    for name in placed.missing:
        yield _fault("element-missing", f'"{name}" is missing or was changed; it must be exact')
    for name in placed.repeated:
        yield _fault("element-repeated", f'"{name}" appears more often than it was given')


def _fault(code: str, message: str, severity: Severity = "error") -> Fault:
    return Fault(code, message, severity, amount=1, unit="elements")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
