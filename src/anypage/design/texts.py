"""The elements that show a content's texts, each marked with its address."""

from markupsafe import Markup

from anypage.core.addresses import HEAD_FIELDS, ITEM_FIELDS, fingerprint
from anypage.core.content import Block, Figure, Item, Text, plain
from anypage.core.document import Design, Override
from anypage.design.claims import Claims
from anypage.design.inline import Capitals, case_class, continues, headline, inline, spaced
from anypage.design.job import RIGHT_TO_LEFT, Job
from anypage.design.portions import Portion, Sizes
from anypage.design.translations import translations

_FIELDS = (*ITEM_FIELDS, "heading", "header", "caption", "cells")
_NAMES = ("place", "date")  # kinds whose every word takes a capital in English
_VERBATIM = ("email", "link", "handle", "code", "network", "password")
_LOOSE = ("paragraph", "facts", "offer", "note")  # roles whose lines may go on from the one above
_WORDED = ("certificate", "invitation")  # forms whose head is one sentence
_LONGEST_INITIALS = 3
_NEVER_CUT = 170  # characters; pieces.py makes no shorter part of a text
_LONGEST_PHONE = 18  # characters; a longer value holds more than a number, and may wrap
_LONGEST_NAME = 6  # words; a longer title is a sentence
_LONGEST_PERIOD = 13  # characters after a plan's price, such as "a month"


class Texts:
    """Prints the texts of one page. With `two_tone`, the title's second part is marked."""

    def __init__(
        self,
        job: Job,
        design: Design,
        portion: Portion,
        sizes: Sizes,
        claims: Claims,
        *,
        two_tone: bool,
    ) -> None:
        self._job, self._design, self._portion, self._sizes = job, design, portion, sizes
        self._claims, self._two_tone = claims, two_tone
        self._right_to_left = job.right_to_left
        self._copies = 0
        self._other_titles = {run[0].id for run in translations(job.blocks)}
        blocks = (*portion.blocks, *(portion.flow or ()))
        # Code must keep its case, and a figure's words read on from it.
        self._as_typed = {i.id for b in blocks if b.role in ("code", "figures") for i in b.items}
        self._as_typed |= {total.id for b in blocks for total in b.totals if _is_initials(total)}
        # "This certifies that", a name, "has completed": the lines under such a title read on.
        self._is_one_sentence = job.category.form == "certificate"
        self._title_reads_on = bool(job.content.lead_in) or job.category.form in _WORDED
        # The lines of an address in a letter belong together; those on a poster are separate news.
        prose = () if job.form.flows else (b for b in blocks if b.role == "paragraph")
        self._prose = {item.id for block in prose for item in block.items}
        self._loose = {i.id for b in blocks if b.role in _LOOSE and not b.heading for i in b.items}

    def line(self, field: str, fit: float = 0, most: float = 0, css: str = "") -> Markup:
        """Claim and print one line of the head. It prints nothing a second time."""
        text = self._claims.head_line(field)
        is_name = field in ("title", "brand") and len(plain(text).split()) <= _LONGEST_NAME
        is_name = is_name and self._job.content.lang.startswith("en")
        capitals: Capitals = "none" if field == "lead_in" else "all" if is_name else "first"
        if field == "subtitle" and (self._title_reads_on or continues(text)):
            capitals = "none"
        tag, css = "h1" if field == "title" else "p", f"{field.replace('_', '-')} {css}"
        return self._element(tag, css, field, text, capitals, fit, most)

    def text(
        self, part: Block | Item | Figure | None, field: str, css: str = "", tag: str = "p",
        fit: float = 0, most: float = 0,
    ) -> Markup:  # fmt: skip
        """Print one text of a block, item or picture; `field` may be `cells.2` or `header.0`."""
        if not part:
            return Markup()
        kind = part.kind if isinstance(part, Item) and field == "value" else ""
        is_name = kind == "person" or (kind in _NAMES and self._job.content.lang.startswith("en"))
        capitals: Capitals = "all" if is_name else "none" if kind in _VERBATIM else "first"
        if field == "heading" and part.id in self._other_titles:
            css += " second-title"
        if kind in _VERBATIM:
            css += " verbatim"
        text = _field(part, field)
        if field == "value" and not isinstance(text, str) and all(run.bold for run in text):
            css += " stressed"
        if kind == "phone" and len(plain(text)) <= _LONGEST_PHONE:
            css += " is-whole"
        is_charge = field == "cells.0" and self._job.category.form == "invoice"
        if (field.startswith("cells") and not is_charge) or part.id in self._as_typed:
            capitals = "none"
        if field == "text" and isinstance(part, Item) and _reads_on(part):
            capitals = "none"  # it reads on from the value: "40%", "off everything"
        if capitals == "first" and isinstance(part, Item) and field in ("text", "value", "title"):
            follows = self._is_one_sentence or continues(text)
            if (follows and part.id in self._loose) or (field == "value" and part.label):
                capitals = "none"
        return self._element(tag, css, f"{part.id}.{field}", text, capitals, fit, most)

    def copy(
        self,
        part: Block | Item | str | None,
        field: str = "",
        css: str = "",
        fit: float = 0,
        most: float = 0,
    ) -> Markup:
        """Repeat a text on purpose, as on a tab or in a running head. `compose` repeats nothing."""
        if not part or not self._design.decorate:
            return Markup()
        if isinstance(part, str):
            address, text = part, getattr(self._job.content, part) if part in HEAD_FIELDS else ""
        else:
            address, text = f"{part.id}.{field}", _field(part, field)
        return self._element("p", css, address, text, "first", fit, most, copy=True)

    def _element(
        self, tag: str, css: str, address: str, text: Text, capitals: Capitals, fit: float,
        most: float, *, copy: bool = False,
    ) -> Markup:  # fmt: skip
        if not text:
            return Markup()
        begun, key = address in self._portion.printed, address
        if copy or (begun and ".head" in address):
            self._copies += 1
            marks, key = Markup('data-copy="{}"').format(address), f"{address}#{self._copies}"
        else:
            marks = Markup('data-text="{}" data-continued' if begun else 'data-text="{}"').format(
                address
            )
        if address in ("title", "subtitle") or address.endswith(".heading"):
            words = headline(text, two_tone=self._two_tone and address == "title" and not copy)
        else:
            words = spaced(text) if address.rpartition(".")[0] in self._prose else inline(text)
        if "<span" in words and not (copy or begun) and len(plain(text)) <= _NEVER_CUT:
            marks += Markup(' data-set="{}"').format(fingerprint(text))
        if self._design.decorate and not begun:
            css = f"{css} {case_class(text, capitals)}"
        if self._right_to_left and not RIGHT_TO_LEFT.search(plain(text)):
            words = Markup('<span dir="ltr">{}</span>').format(words)
        elif not self._right_to_left and runs_leftward(text):
            words = Markup('<span dir="rtl">{}</span>').format(words)
        scale = self._design.overrides.get(address, Override()).scale
        if fit and key in self._sizes.fitted:
            marks += Markup(' style="font-size:{:.1f}px"').format(self._sizes.fitted[key])
        elif fit:
            marks += Markup(' data-fit="{} {:g} {:g}"').format(key, fit * scale, most * scale)
            marks += Markup(" data-resized" if scale != 1 else "")
        elif key in self._sizes.openers:
            marks += Markup(' style="break-before:column"')
        if scale != 1 and not (fit and scale > 1):
            words = Markup('<span style="font-size:{:g}em">{}</span>').format(
                scale if not fit else scale**0.5, words
            )
        css = f"{css} fitted" if fit else css
        return Markup('<{0} class="{1}" {2}>{3}</{0}>').format(
            tag, " ".join(css.split()), marks, words
        )


def initials(text: Text, most: int = 2) -> str:
    """The first letters of a name, for a monogram. A field or placeholder has none."""
    words = [word for word in plain(text).split() if word[0].isalpha()]
    named = [word for word in words if word[0].isupper()] or words
    return "" if plain(text)[:1] in "[{" else "".join(word[0] for word in named[:most]).upper()


def _field(part: Block | Item | Figure, field: str) -> Text:
    name, _, index = field.partition(".")
    if name not in _FIELDS:
        raise ValueError(f"there is no text called {field!r}")
    value = getattr(part, name)
    text: Text = (value[int(index)] if int(index) < len(value) else "") if index else value
    return text


def runs_leftward(text: Text) -> bool:
    """Whether it is mostly Arabic or Hebrew, whose full stop belongs at the left."""
    words = plain(text)
    return 2 * len(RIGHT_TO_LEFT.findall(words)) > sum(map(str.isalpha, words))


def _is_initials(total: Item) -> bool:
    """Whether a total is named by the initials of a tax, such as "vat 20%"."""
    return len(plain(total.label or total.title).partition(" ")[0]) <= _LONGEST_INITIALS


def _reads_on(item: Item) -> bool:
    """Whether an item's text goes on from its value, and does not describe its title."""
    return bool(item.value) and (
        not item.title or (bool(item.items) and len(item.text) <= _LONGEST_PERIOD)
    )
